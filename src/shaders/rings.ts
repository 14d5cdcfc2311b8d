import { maxPieces, maxRings } from "../core/ringLayout.js";

/** The index of each vector in the rings' `$Frame` array, which places them. Positions are in q, as in stackState.ts. */
export const frameIndex = {
    /** The anchor's world position (xyz), and the level at which a sample covers two pixels at a depth of 1 (w). */
    anchor: 0,
    /** World units in a sample along x, in a unit of height, and in a sample along z (xyz); `$LateLevel` (w). */
    scale: 1,
    /** Samples in a unit of uv (xy), and the anchor in those samples (zw). */
    uv: 2,
} as const;

/** The index of each vector in the rings' `$State` array, which only vertices read. */
export const ringIndex = {
    /** The focus (xy), the patch's size in cells, and the rings' radius. */
    layout: 0,
    /** The lowest (xy) and highest (zw) q that is drawn. */
    extent: 1,
    /** Each ring's corner, as a multiple of its cell (xy) plus a rest (zw): either alone is exact in float32. */
    corners: 2,
    /** The instances that each entry of `pieces` stands for (x): 1 if they are quarters, and 4 if they are whole. */
    listing: 2 + maxRings,
    /** What to draw, four entries to a vector, as `encodePiece` and `encodeQuarter` give them. */
    pieces: 3 + maxRings,
} as const;

export const ringFrameLength = frameIndex.uv + 1;
export const ringStateLength = ringIndex.pieces + Math.ceil(maxPieces / 4);

export type IRingNames = Readonly<Record<"state" | "frame", string>>;
export const ringNames = (prefix: string): IRingNames => ({ state: `${prefix}State`, frame: `${prefix}Frame` });

export function encodePiece(level: number, column: number, row: number, shiftX: number, shiftY: number): number {
    return column | (row << 2) | (shiftX << 4) | (shiftY << 5) | (level << 8);
}

export const levelOfPiece = (piece: number): number => piece >> 8;

/** @param quarter 1 for the eastern half of a piece, plus 2 for the northern */
export const encodeQuarter = (piece: number, quarter: number): number => piece | (quarter << 6);

export const ringState = (name: keyof typeof ringIndex): string => `$State[${ringIndex[name]}]`;
export const frame = (name: keyof typeof frameIndex): string => `$Frame[${frameIndex[name]}]`;

export const ringRadius = `${ringState("layout")}.w`;
