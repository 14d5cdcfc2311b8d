import { upsample } from "../../detail/upsample.js";
import { kept } from "../../noise/lattice.js";
import { cellAngleOf, supportOf, upsOf, type IFacePatch } from "../facePatch.js";
import { input, out, seedFor, solidFurrows, solidNoise } from "./solidNoise.js";

const { min, sqrt } = Math;

/** For each of a patch's samples: the height, its slope along the body's three axes, and a ruggedness from 0 to 1. */
export type Ground = Float64Array[];

export const createGround = (count: number): Ground => Array.from({ length: 5 }, () => new Float64Array(count));

/** Small landforms, in octaves. Lengths are in the unit of the heights. */
export interface IRelief {
    readonly seed: number;
    readonly radius: number;
    /** The size of the first octave. */
    readonly largest: number;
    /** How steep the first octaves' hills are, for ground that has none of its own for gullies to wind round. */
    readonly lumps: number;
}

/** Below this size, even ground that is barely rugged rolls a little. */
const largestRoll = 200;

/** Octaves of at least `smoothSize` samples are worked out at every 2^`sparseLevels`th, and interpolated. */
const [smoothSize, sparseLevels] = [24, 2];

export const spacingOf = (patch: IFacePatch, { radius }: IRelief): number => radius * cellAngleOf(patch);

/**
 * Adds the octaves with sizes from `below` down to `above`. Each runs down the slope that the larger ones left, so
 * gullies branch as water cuts them.
 */
export function carve(
    ground: Ground,
    ups: Float64Array,
    relief: IRelief,
    spacing: number,
    below = Infinity,
    above = 0,
): void {
    const [heights, slopesX, slopesY, slopesZ, ruggednesses] = ground;
    for (let octave = 0, size = relief.largest; size > 2 * spacing && size > above; octave++, size /= 2.07) {
        const share = size <= below ? kept(size, spacing) : 0;
        const depth = 0.12 * 0.8 ** octave;
        const [furrowSeed, rollSeed] = [seedFor(relief.seed, 2 * octave), seedFor(relief.seed, 2 * octave + 1)];
        const frequency = relief.radius / size;
        const lumps = 0.032 + relief.lumps * 0.6 ** octave;
        const leastRoll = 0.008 / (1 + size / largestRoll);
        for (let at = 0; at < heights.length && share > 0; at++) {
            const ruggedness = ruggednesses[at];
            if (!(ruggedness > 0)) {
                continue;
            }
            const x = ups[3 * at];
            const y = ups[3 * at + 1];
            const z = ups[3 * at + 2];
            // The lattice is turned, or it would lie flat along the ground at the poles.
            input[0] = frequency * (0.36 * x + 0.48 * y - 0.8 * z);
            input[1] = frequency * (0.6 * y - 0.8 * x);
            input[2] = frequency * (0.48 * x + 0.64 * y + 0.6 * z);
            solidNoise(rollSeed);
            const roll = share * (lumps * ruggedness + leastRoll * min(1, 300 * ruggedness));
            heights[at] += roll * size * out[0];
            slopesX[at] += roll * (0.36 * out[1] - 0.8 * out[2] + 0.48 * out[3]);
            slopesY[at] += roll * (0.48 * out[1] + 0.6 * out[2] + 0.64 * out[3]);
            slopesZ[at] += roll * (0.6 * out[3] - 0.8 * out[1]);

            const acrossX = y * slopesZ[at] - z * slopesY[at];
            const acrossY = z * slopesX[at] - x * slopesZ[at];
            const acrossZ = x * slopesY[at] - y * slopesX[at];
            const square = acrossX * acrossX + acrossY * acrossY + acrossZ * acrossZ;
            const toUnit = 1 / (sqrt(square) + 1e-12);
            input[3] = toUnit * (0.36 * acrossX + 0.48 * acrossY - 0.8 * acrossZ);
            input[4] = toUnit * (0.6 * acrossY - 0.8 * acrossX);
            input[5] = toUnit * (0.48 * acrossX + 0.64 * acrossY + 0.6 * acrossZ);
            solidFurrows(furrowSeed);
            // Gullies end where the ground is level, and their direction turns.
            const cut = (share * depth * ruggedness * square) / (square + 0.09 * ruggedness * ruggedness + 1e-12);
            const turn = cut * out[1] * toUnit;
            heights[at] += cut * size * out[0];
            slopesX[at] += turn * acrossX;
            slopesY[at] += turn * acrossY;
            slopesZ[at] += turn * acrossZ;
        }
    }
}

/** Interpolates from a coarser patch. Along a face's edge, that reads only the edge. */
export function enlarge(
    values: Float64Array,
    from: IFacePatch,
    { level, left, bottom, columns, rows }: IFacePatch,
): Float64Array {
    const scale = 2 ** (from.level - level);
    const part = { scale, left: left - from.left * scale, bottom: bottom - from.bottom * scale, columns, rows };
    return upsample(values, from.columns, part);
}

/**
 * A patch's heights, with all the relief that its level can show.
 * @param groundOf Gives the ground under the relief, which has no feature smaller than the first octave.
 */
export function carvePatch(
    patch: IFacePatch,
    relief: IRelief,
    groundOf: (patch: IFacePatch, ups: Float64Array) => Ground,
): Float64Array {
    const spacing = spacingOf(patch, relief);
    const split = smoothSize * spacing;
    const ups = upsOf(patch, true);
    let ground: Ground;
    if (relief.largest > split) {
        const sparse = supportOf(patch, sparseLevels);
        const sparseUps = upsOf(sparse, true);
        const large = groundOf(sparse, sparseUps);
        carve(large, sparseUps, relief, spacing, Infinity, split);
        ground = large.map((values) => enlarge(values, sparse, patch));
    } else {
        ground = groundOf(patch, ups);
    }
    carve(ground, ups, relief, spacing, split);
    return ground[0];
}
