import { cellsInRange } from "./lattice.js";
import type { CompleteRules } from "./rules.js";

// An instance's rank is its place in its cell's order, from 0 to 1, and its grade is the fourth root of that. Towards the
// range, instances go by rank. Beyond `thinFrom`, one of grade g goes at `thinFrom` / g, which leaves as many again in all.

/** Instances are gone at distances spread over this last share of the range, and each shrinks over `shrinkingShare`. */
export const thinningShare = 0.3;
export const shrinkingShare = 0.1;
/** One that goes sooner shrinks over this share of its own distance. */
export const earlyShrinkingShare = 0.2;

/** A patch is split while the focus is nearer than this many of its sides. */
export const splitWithin = cellsInRange / 2;

/** Instances are placed this much before they are due, and in steps of this ratio. */
const [lead, stepRatio] = [0.96, 1.2];

export const gradeOf = (index: number, capacity: number): number =>
    Math.sqrt(Math.sqrt(Math.max(index + 0.5, 0) / capacity));

/** The rank below which instances show from a distance. */
export function rankWithin({ range, thinFrom }: CompleteRules, distance: number): number {
    const grade = thinFrom / distance;
    return Math.min((1 - distance / range) / thinningShare, grade * grade * grade * grade);
}

/** The share of its candidates that a patch holds at a distance. */
export function heldShare({ thinFrom }: CompleteRules, distance: number): number {
    const steps = (4 * Math.log((lead * distance) / thinFrom)) / Math.log(stepRatio);
    return steps >= 1 ? stepRatio ** -Math.floor(steps) : 1;
}

/** The side of the widest patches, in world units. No instance shows from farther than `cellsInRange` of them. */
export function rootSizeOf({ range, thinFrom }: CompleteRules, capacity: number): number {
    const farthest = thinFrom / gradeOf(0, capacity);
    return range / cellsInRange / 2 ** Math.max(Math.floor(Math.log2(range / farthest)), 0);
}
