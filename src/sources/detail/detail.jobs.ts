import type { ISpacing } from "../../core/source.js";
import { ease } from "../ease.js";
import { seedBits } from "../noise/lattice.js";
import { reliefAt, Site } from "./relief.js";
import { upsample, type IFinePart } from "./upsample.js";
import { findLand } from "./water.js";

export interface IDetailJob {
    /** The original's samples in `known`, lowest row first. */
    samples: Float32Array;
    /** Left, bottom, right and top, in the original's samples. */
    known: number[];
    /** The same for all that the tile depends on, which may reach beyond the source's edges. */
    around: number[];
    /** The tile, counted from the corner of `around`. */
    part: IFinePart;
    spacing: ISpacing;
    seed: number;
    strength: number;
}

/** The heights in `around`. Beyond the source's edges, the slope continues. */
function extend({ samples, known, around }: IDetailJob): Float64Array {
    const [width, height] = [around[2] - around[0], around[3] - around[1]];
    const [left, bottom, right, top] = known.map((edge, at) => edge - around[at % 2]);
    const heights = new Float64Array(width * height);
    const continueLine = (start: number, stride: number, first: number, end: number, count: number): void => {
        for (let at = start + (first - 1) * stride; at >= start; at -= stride) {
            heights[at] = 2 * heights[at + stride] - heights[at + 2 * stride];
        }
        for (let at = start + end * stride; at < start + count * stride; at += stride) {
            heights[at] = 2 * heights[at - stride] - heights[at - 2 * stride];
        }
    };
    for (let y = bottom, from = 0; y < top; y++) {
        heights.set(samples.subarray(from, (from += right - left)), y * width + left);
        continueLine(y * width, 1, left, right, width);
    }
    for (let x = 0; x < width; x++) {
        continueLine(x, width, bottom, top, height);
    }
    return heights;
}

/** The ground's slope at each sample, along the axis of `stride`, averaged over three lines along `across`. */
function slopes(heights: Float64Array, stride: number, across: number, metres: number): Float64Array {
    const result = new Float64Array(heights.length);
    const rise = (at: number): number => heights[at + stride] - heights[at - stride];
    for (let at = stride + across; at < heights.length - stride - across; at++) {
        result[at] = (rise(at - across) + 2 * rise(at) + rise(at + across)) / (8 * metres);
    }
    return result;
}

/**
 * One tile of a level finer than the original's. The relief has the smooth surface through its own values at the
 * original samples taken out of it. So it is 0 there, and yet as rough beside a sample as anywhere else.
 */
export function refine(job: IDetailJob): Float32Array {
    const { around, part, spacing, strength } = job;
    const { scale, left, bottom, columns, rows } = part;
    const width = around[2] - around[0];
    const heights = extend(job);
    const land = findLand(heights, width);
    const seed = seedBits(job.seed);
    const cell = Math.max(spacing.x, spacing.z);
    const step = 1 / scale;
    const site = new Site();
    const reliefIn = (x: number, y: number, ground: Float64Array[], at: number): number => {
        site.x = (around[0] + x) * (spacing.x / cell);
        site.z = (around[1] + y) * (spacing.z / cell);
        site.height = ground[0][at] / cell;
        site.slopeX = ground[1][at];
        site.slopeZ = ground[2][at];
        return reliefAt(site, step, seed);
    };

    const coarse = [heights, slopes(heights, 1, width, spacing.x), slopes(heights, width, 1, spacing.z)];
    const atSamples = new Float64Array(heights.length);
    for (let y = Math.floor(bottom * step) - 2; y < (bottom + rows) * step + 3; y++) {
        for (let x = Math.floor(left * step) - 2; x < (left + columns) * step + 3; x++) {
            atSamples[y * width + x] = reliefIn(x, y, coarse, y * width + x);
        }
    }
    const fine = coarse.map((values) => upsample(values, width, part));
    const drift = upsample(atSamples, width, part);

    const result = new Float32Array(columns * rows);
    for (let row = 0, at = 0; row < rows; row++) {
        const y = (bottom + row) * step;
        const v = ease(y - (y | 0));
        for (let column = 0; column < columns; column++, at++) {
            const x = (left + column) * step;
            const u = ease(x - (x | 0));
            const low = (y | 0) * width + (x | 0);
            const below = land[low] + u * (land[low + 1] - land[low]);
            const above = land[low + width] + u * (land[low + width + 1] - land[low + width]);
            const amount = strength * cell * (below + v * (above - below));
            if (u === 0 && v === 0) {
                result[at] = heights[low];
            } else {
                result[at] = fine[0][at] + (amount && amount * (reliefIn(x, y, fine, at) - drift[at]));
            }
        }
    }
    return result;
}
