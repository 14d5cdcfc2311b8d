import type { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import type { Box } from "../../core/box.js";
import { checkKeys } from "../../core/checkKeys.js";
import { check, checkInteger, checkPositive } from "../../core/checks.js";
import type { Mapping } from "../../core/mapping.js";
import { unspread } from "../surface/unspread.js";
import type { IMeshSize } from "./meshOptions.js";

/** Along each side. Beyond this, handing the buffers to the GPU alone would be a long task. */
const mostCells = 1024;

/** What differs between a piece of flat ground and one of round. */
export interface IPiece {
    readonly level: number;
    /** The cells of that level that may belong to it: a box for each face that has any. The first holds its middle. */
    readonly boxes: Box[];
    /** The map point that the mesh's own coordinates count from. */
    readonly middle: ArrayLike<number>;
    /** The rectangle's width and depth, over which uvs run from 0 to 1. */
    readonly size: readonly number[];
    /** Writes how far east and north of the rectangle's centre a map point is, or along x and z, in world units. */
    chart(x: number, y: number, target: Float32Array, at: number): void;
    /** Whether it reaches a cell, given where in `charted` two corners of the cell's left side are. By default it does. */
    reaches?(charted: Float32Array, lower: number, upper: number): boolean;
    /** For a map point that several faces have, a name that they share. */
    seamAt?(x: number, y: number): string | undefined;
    /** What stands the mesh's own y upright. */
    turnOf?(mapping: Mapping): Quaternion;
}

/**
 * Refuses unknown options. A point may have been spread into them, so a y is let through where it means nothing.
 * @param place the options that say where the piece is
 */
export function readOptions<T extends IMeshSize>(asked: T, place: string[]): T {
    const options = unspread(asked);
    const named: Record<string, unknown> = { ...(options as object) };
    delete named.y;
    checkKeys("A mesh", named, [...place, "width", "depth", "level"]);
    return options;
}

/** Gives the level. */
export function checkSize({ width, depth, level = 0 }: IMeshSize, coarsest: number): number {
    checkPositive("width", width);
    checkPositive("depth", depth);
    checkInteger("level", level, 0, coarsest);
    return level;
}

/** @param cells of level 0, along the piece's longer side */
export function checkCellCount(cells: number, level: number): void {
    const finest = Math.ceil(Math.log2(cells / mostCells) - 1e-9);
    const expected = `${finest} or more for a piece this large, as a mesh has at most ${mostCells} cells a side`;
    check(level >= finest, "level", expected, level);
}
