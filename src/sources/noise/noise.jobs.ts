import { furrows, gradientNoise, kept, out, seedBits } from "./lattice.js";

const { min, sqrt } = Math;

/**
 * Ranges between winding valleys, then octaves of gullies. Each octave runs down the slope that the larger ones left,
 * so gullies branch as water cuts them, and flat ground stays smooth.
 */
function heightAt(x: number, z: number, spacing: number, seed: number): number {
    let land = 0;
    let slopeX = 0;
    let slopeZ = 0;
    for (let octave = 0, size = 11_000, weight = 0.62; octave < 3; octave++, size /= 2.13, weight /= 2.1) {
        const amount = weight * kept(size / 2, spacing);
        gradientNoise(x / size + 0.37, z / size + 0.61, seed + octave);
        // The first octave folds into valleys, the others into ridges.
        const fold = sqrt(out[0] * out[0] + (octave ? 0.002 : 0.006));
        const signed = octave ? -1.5 * amount : 1.5 * amount;
        land += signed * (fold - 0.3);
        // The slope that steers the gullies turns gently at a fold, or they would tear there.
        const turn = (signed * out[0]) / sqrt(out[0] * out[0] + 0.07) / size;
        slopeX += turn * out[1];
        slopeZ += turn * out[2];
    }

    // Low ground levels out into valley floors.
    const raised = land + 0.21;
    const softened = sqrt(raised * raised + 0.012);
    const relief = (raised + softened) / 2;
    const steepening = (3900 * (relief / softened)) / (1 + 0.5 * relief) ** 2;
    let height = (3900 * relief) / (1 + 0.5 * relief);
    slopeX *= steepening;
    slopeZ *= steepening;

    const ruggedness = min(1, 0.1 + 3.5 * relief);
    for (
        let octave = 3, size = 1500, depth = 0.12;
        size > 2 * spacing && size > 1;
        octave++, size /= 2.07, depth *= 0.8
    ) {
        const slope = sqrt(slopeX * slopeX + slopeZ * slopeZ) + 1e-9;
        const amount = depth * kept(size, spacing) * ruggedness;
        const cut = (amount * slope * slope) / (slope * slope + 0.09);
        furrows(x / size, z / size, -slopeZ / slope, slopeX / slope, 0.02, seed + octave);
        height += cut * size * out[0];
        slopeX += cut * out[1];
        slopeZ += cut * out[2];
        gradientNoise((0.8 * x + 0.6 * z) / size, (0.8 * z - 0.6 * x) / size, seed - octave);
        height += 0.032 * kept(size, spacing) * ruggedness * size * out[0];
    }
    return height;
}

/** A square of heights, whose first sample has the index (column, row) on a level of the given spacing. */
export function mountains(tile: {
    seed: number;
    column: number;
    row: number;
    size: number;
    spacing: number;
}): Float32Array {
    const { column, row, size, spacing } = tile;
    const seed = seedBits(tile.seed);
    const heights = new Float32Array(size * size);
    for (let y = 0; y < size; y++) {
        for (let x = 0; x < size; x++) {
            heights[y * size + x] = heightAt((column + x) * spacing, (row + y) * spacing, spacing, seed);
        }
    }
    return heights;
}
