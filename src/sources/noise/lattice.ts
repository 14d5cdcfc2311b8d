const { PI, cos, floor, imul, max, min, sqrt } = Math;

const directionCount = 256;
const cosines = Float64Array.from({ length: directionCount }, (_, at) => cos((2 * PI * at) / directionCount));

/** 32 well-mixed bits for a lattice point. */
export function hash(x: number, z: number, seed: number): number {
    let bits = imul(x, 0x2c1b3c6d) ^ imul(z, 0x297a2d39) ^ seed;
    bits = imul(bits ^ (bits >>> 15), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return bits ^ (bits >>> 16);
}

/** A user's seed as a small integer. All 64 bits count, so that 0.25 and 0.5 are different seeds. */
export function seedBits(seed: number): number {
    const [low, high] = new Int32Array(Float64Array.of(seed + 0).buffer);
    return hash(low, high, 1) >> 2;
}

/** How much of a feature `size` across a level keeps: none of what it would alias. */
export function kept(size: number, spacing: number): number {
    return min(1, max(0, size / spacing / 2 - 1));
}

/** Where the noise functions leave their result: the value, and its slope along x and z. */
export const out = new Float64Array(3);

/** Gradient noise from about −1 to 1, with features one unit across. */
export function gradientNoise(x: number, z: number, seed: number): void {
    const cellX = floor(x);
    const cellZ = floor(z);
    const u = x - cellX;
    const v = z - cellZ;
    const fadeU = u * u * u * (u * (6 * u - 15) + 10);
    const fadeV = v * v * v * (v * (6 * v - 15) + 10);
    const fadeSlopeU = 30 * u * u * (u - 1) * (u - 1);
    const fadeSlopeV = 30 * v * v * (v - 1) * (v - 1);
    let value = 0;
    let slopeX = 0;
    let slopeZ = 0;
    for (let corner = 0; corner < 4; corner++) {
        const i = corner & 1;
        const j = corner >> 1;
        const bits = hash((cellX + i) | 0, (cellZ + j) | 0, seed);
        const gradientX = cosines[bits & 255];
        const gradientZ = cosines[(bits + 192) & 255];
        const plane = gradientX * (u - i) + gradientZ * (v - j);
        const weightU = i ? fadeU : 1 - fadeU;
        const weightV = j ? fadeV : 1 - fadeV;
        value += weightU * weightV * plane;
        slopeX += weightV * (weightU * gradientX + (2 * i - 1) * fadeSlopeU * plane);
        slopeZ += weightU * (weightV * gradientZ + (2 * j - 1) * fadeSlopeV * plane);
    }
    out[0] = 1.5 * value;
    out[1] = 1.5 * slopeX;
    out[2] = 1.5 * slopeZ;
}

/**
 * Furrows from −1 to 1, one unit apart, that follow each other along the unit vector (acrossX, acrossZ). Each lattice
 * point starts its own wave, so the furrows fork and merge. Their crests are sharp, up to `rounding`.
 */
export function furrows(x: number, z: number, acrossX: number, acrossZ: number, rounding: number, seed: number): void {
    const cellX = floor(x);
    const cellZ = floor(z);
    const u = x - cellX;
    const v = z - cellZ;
    const fadeU = u * u * (3 - 2 * u);
    const fadeV = v * v * (3 - 2 * v);
    let cosine = 0;
    let sine = 0;
    for (let corner = 0; corner < 4; corner++) {
        const i = corner & 1;
        const j = corner >> 1;
        const offset = hash((cellX + i) | 0, (cellZ + j) | 0, seed) & 255;
        const phase = 1024 + offset + directionCount * (acrossX * (u - i) + acrossZ * (v - j));
        const step = phase | 0;
        const angle = ((phase - step) * 2 * PI) / directionCount;
        const stepCosine = cosines[step & 255];
        const stepSine = cosines[(step + 192) & 255];
        const weight = (i ? fadeU : 1 - fadeU) * (j ? fadeV : 1 - fadeV);
        cosine += weight * (stepCosine - stepSine * angle);
        sine += weight * (stepSine + stepCosine * angle);
    }
    // The wave is cos(t) times its strength, and `fall` is |sin(t / 2)|, which has a corner on the crest.
    const strength = sqrt(cosine * cosine + sine * sine) + 1e-9;
    const fall = sqrt(0.5 - (0.5 * cosine) / strength + rounding);
    const slope = (-PI * sine) / fall;
    out[0] = 2 * strength * (0.64 + rounding - fall);
    out[1] = slope * acrossX;
    out[2] = slope * acrossZ;
}
