export const noiseSize = 256;

/**
 * The ground's noise is read twice, with this many repeats in a period, and sheared so as not to streak down cliffs. The
 * broad read shifts the fine one, whose repeats would otherwise line up when seen from high above.
 */
export const noiseLayout = { broad: 2, fine: 29, shearX: 0.7, shearZ: -0.6, warp: 0.6 } as const;

let pixels: Uint8Array | undefined;

/** The lattice's cells along a side, in each octave of the first three channels, and in the fourth. */
const octaves = [4, 8, 16, 32, 64];
const shuffleCells = 32;

function latticeValue(x: number, y: number, seed: number): number {
    let hash = Math.imul(x + 1, 0x9e3779b1) ^ Math.imul(y + 1, 0x85ebca6b) ^ Math.imul(seed + 1, 0xc2b2ae35);
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
    hash = Math.imul(hash ^ (hash >>> 12), 0x297a2d39);
    return (hash >>> 8) / 2 ** 23 - 1;
}

/** Adds smooth noise, from −1 to 1, to one channel. Each octave is shifted, so that no lattice lines up with another. */
function addOctave(sums: Float32Array, channel: number, cells: number, amplitude: number): void {
    const seed = 4 * cells + channel;
    const side = cells + 1;
    const lattice = Float32Array.from({ length: side * side }, (_, at) =>
        latticeValue((at % side) % cells, Math.floor(at / side) % cells, seed),
    );
    const along = Array.from({ length: noiseSize }, (_, texel) => {
        const position = (((texel + 37 * seed) % noiseSize) * cells) / noiseSize;
        const part = position % 1;
        return { cell: Math.floor(position), ease: part * part * (3 - 2 * part) };
    });
    along.forEach((row, y) =>
        along.forEach(({ cell, ease }, x) => {
            const at = row.cell * side + cell;
            const low = lattice[at] + ease * (lattice[at + 1] - lattice[at]);
            const high = lattice[at + side] + ease * (lattice[at + side + 1] - lattice[at + side]);
            sums[4 * (y * noiseSize + x) + channel] += amplitude * (low + row.ease * (high - low));
        }),
    );
}

/** A texture that repeats: three channels of fractal noise, and a smooth one that says how to shift a layer's tiles. */
export const layerNoise = (): Uint8Array => (pixels ??= createNoise());

/** Writes three channels of noise at a point of the pattern; the twin of the shader's `groundNoise`. */
export function groundNoiseToRef(point: Float64Array, result: Float64Array): Float64Array {
    const { broad, fine, shearX, shearZ, warp } = noiseLayout;
    const u = point[0] + shearX * point[1];
    const v = point[2] + shearZ * point[1];
    for (let channel = 0; channel < 3; channel++) {
        result[channel] = read(broad * u, broad * v, channel);
    }
    const fineU = fine * v + warp * result[0];
    const fineV = fine * u + warp * result[1];
    for (let channel = 0; channel < 3; channel++) {
        result[channel] = 2 * (result[channel] + read(fineU, fineV, (channel + 1) % 3) - 1);
    }
    return result;
}

function read(u: number, v: number, channel: number): number {
    const texels = layerNoise();
    const x = (u - Math.floor(u) + 1) * noiseSize - 0.5;
    const y = (v - Math.floor(v) + 1) * noiseSize - 0.5;
    let sum = 0;
    for (let corner = 0; corner < 4; corner++) {
        const column = (x | 0) + (corner & 1);
        const row = (y | 0) + (corner >> 1);
        const texel = texels[4 * ((row % noiseSize) * noiseSize + (column % noiseSize)) + channel];
        sum += texel * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
    }
    return sum / 255;
}

function createNoise(): Uint8Array {
    const sums = new Float32Array(4 * noiseSize * noiseSize);
    for (const channel of [0, 1, 2]) {
        octaves.forEach((cells, octave) => addOctave(sums, channel, cells, 0.5 * 0.8 ** octave));
    }
    addOctave(sums, 3, shuffleCells, 1);
    return new Uint8Array(Uint8ClampedArray.from(sums, (sum) => 127.5 * (sum + 1)).buffer);
}
