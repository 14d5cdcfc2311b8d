import { slotCount } from "../core/scatter/cell.js";
import { prefixes } from "./displacement.js";
import { ringNames } from "./rings.js";
import { stackNames } from "./stackState.js";

/** The index of each vector in a scatter's `$State` array. Positions are in q, as in stackState.ts. */
export const scatterIndex = {
    /** The focus's q (xz) and height (y). */
    focus: 0,
    /** Shares of the range in a sample along x, in a unit of height, and in a sample along y. */
    scale: 1,
    /** The matrix from one part of the user's mesh to an instance. */
    part: 2,
    /** For each slot: its cell's corner (xy), and how far its instances have grown (z). */
    slots: 6,
} as const;

export const scatterStateLength = scatterIndex.slots + slotCount;

const { rings, heights, scatter } = prefixes;

export const scatterNames = { state: `${scatter}State`, rings: ringNames(rings), heights: stackNames(heights) };
