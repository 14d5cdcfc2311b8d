// Noise in three dimensions, which has no seam anywhere on a globe.
import { hash } from "../../noise/lattice.js";

const { PI, cos, sin, sqrt } = Math;

const directionCount = 256;
const cosines = Float64Array.from({ length: directionCount }, (_, at) => cos((2 * PI * at) / directionCount));
/** Unit vectors, spread evenly along a spiral. */
const gradients = Float64Array.from({ length: 3 * directionCount }, (_, at) => {
    const index = Math.floor(at / 3);
    const z = (2 * index + 1) / directionCount - 1;
    const angle = index * PI * (3 - sqrt(5));
    return [sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z][at % 3];
});

/** What the functions read: x, y and z, and for furrows the unit vector across them. Numbers in arguments would be boxed. */
export const input = new Float64Array(6);
/** Where they leave their result: the value, and its slope along x, y and z. */
export const out = new Float64Array(4);

const strideX = 0x2c1b3c6d;
const strideY = 0x297a2d39;
const strideZ = 0x1b873593;

/** One of 256 values for the sum of a lattice point's strides. */
function pick(key: number): number {
    return Math.imul(key ^ (key >>> 15), 0x85ebca6b) >>> 24;
}

const keyOf = (x: number, y: number, z: number, seed: number): number =>
    (Math.imul(x, strideX) + Math.imul(y, strideY) + Math.imul(z, strideZ) + seed) | 0;

/** A seed for one use of the noise. */
export const seedFor = (seed: number, use: number): number => hash(use, 1, seed) >> 2;

/** Gradient noise from about −1 to 1, with features one unit across. */
export function solidNoise(seed: number): void {
    const cellX = Math.floor(input[0]);
    const cellY = Math.floor(input[1]);
    const cellZ = Math.floor(input[2]);
    const u = input[0] - cellX;
    const v = input[1] - cellY;
    const w = input[2] - cellZ;
    const fadeU = u * u * u * (u * (6 * u - 15) + 10);
    const fadeV = v * v * v * (v * (6 * v - 15) + 10);
    const fadeW = w * w * w * (w * (6 * w - 15) + 10);
    const riseU = 30 * u * u * (u - 1) * (u - 1);
    const riseV = 30 * v * v * (v - 1) * (v - 1);
    const riseW = 30 * w * w * (w - 1) * (w - 1);
    const key = keyOf(cellX | 0, cellY | 0, cellZ | 0, seed);
    let value = 0;
    let slopeX = 0;
    let slopeY = 0;
    let slopeZ = 0;
    // The cell's four edges along x, each already blended.
    for (let edge = 0; edge < 4; edge++) {
        const j = edge & 1;
        const k = edge >> 1;
        const start = (key + (-j & strideY) + (-k & strideZ)) | 0;
        const from = 3 * pick(start);
        const to = 3 * pick((start + strideX) | 0);
        const turnX = gradients[to] - gradients[from];
        const turnY = gradients[to + 1] - gradients[from + 1];
        const turnZ = gradients[to + 2] - gradients[from + 2];
        const step = turnX * u + turnY * (v - j) + turnZ * (w - k) - gradients[to];
        const line = gradients[from] * u + gradients[from + 1] * (v - j) + gradients[from + 2] * (w - k) + fadeU * step;
        const weightV = 1 - fadeV + j * (2 * fadeV - 1);
        const weightW = 1 - fadeW + k * (2 * fadeW - 1);
        value += weightV * weightW * line;
        slopeX += weightV * weightW * (gradients[from] + fadeU * turnX + riseU * step);
        slopeY += weightW * (weightV * (gradients[from + 1] + fadeU * turnY) + (2 * j - 1) * riseV * line);
        slopeZ += weightV * (weightW * (gradients[from + 2] + fadeU * turnZ) + (2 * k - 1) * riseW * line);
    }
    out[0] = 1.9 * value;
    out[1] = 1.9 * slopeX;
    out[2] = 1.9 * slopeY;
    out[3] = 1.9 * slopeZ;
}

/** As the flat `furrows`, with sharp crests. Their slope, which runs across them, is left in `out[1]`. */
export function solidFurrows(seed: number): void {
    const cellX = Math.floor(input[0]);
    const cellY = Math.floor(input[1]);
    const cellZ = Math.floor(input[2]);
    const u = input[0] - cellX;
    const v = input[1] - cellY;
    const w = input[2] - cellZ;
    const fadeU = u * u * (3 - 2 * u);
    const fadeV = v * v * (3 - 2 * v);
    const fadeW = w * w * (3 - 2 * w);
    const key = keyOf(cellX | 0, cellY | 0, cellZ | 0, seed);
    let cosine = 0;
    let sine = 0;
    for (let corner = 0; corner < 8; corner++) {
        const i = corner & 1;
        const j = (corner >> 1) & 1;
        const k = corner >> 2;
        const offset = pick((key + (-i & strideX) + (-j & strideY) + (-k & strideZ)) | 0);
        const phase = 1024 + offset + directionCount * (input[3] * (u - i) + input[4] * (v - j) + input[5] * (w - k));
        const step = phase | 0;
        const angle = (phase - step) * ((2 * PI) / directionCount);
        const stepCosine = cosines[step & 255];
        const stepSine = cosines[(step + 192) & 255];
        const weight = (i ? fadeU : 1 - fadeU) * (j ? fadeV : 1 - fadeV) * (k ? fadeW : 1 - fadeW);
        cosine += weight * (stepCosine - stepSine * angle);
        sine += weight * (stepSine + stepCosine * angle);
    }
    const rounding = 0.02;
    const strength = sqrt(cosine * cosine + sine * sine) + 1e-9;
    const fall = sqrt(0.5 - (0.5 * cosine) / strength + rounding);
    out[0] = 2.4 * strength * (0.64 + rounding - fall);
    out[1] = (-1.2 * PI * sine) / fall;
}
