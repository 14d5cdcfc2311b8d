import { axisAlong, axisOf, Cube, signOf } from "../../core/planet/cube.js";
import type { IPatch } from "../patch.js";

/** A patch in the grid of one face of a cube. */
export interface IFacePatch extends IPatch {
    readonly cells: number;
    readonly face: number;
}

/** The angle across a cell of a patch's level, in the middle of a face. */
export const cellAngleOf = ({ cells, level }: IFacePatch): number => (Math.PI / 2 / cells) * 2 ** level;

/** The tangent of the angle from a face's middle to one of a level's columns (0) or rows (1). */
function tangentAt(patch: IFacePatch, hasPoints: boolean, along: number, index: number): number {
    const cube = new Cube(patch.cells);
    const offset = (index + (hasPoints ? 0 : 0.5)) * 2 ** patch.level - cube.middle(patch.face, along);
    // Samples of levels coarser than a face can lie outside its slot.
    return cube.tangentOf(Math.max(-cube.cells, Math.min(offset, cube.cells)));
}

/** The places at pairs of tangents, three numbers each, x fastest. They have the bits that `Cube.upToRef` gives. */
function upsAt(face: number, xs: ArrayLike<number>, ys: ArrayLike<number>): Float64Array {
    const ups = new Float64Array(3 * xs.length * ys.length);
    const [outward, alongX, alongY, sign] = [axisOf(face), axisAlong(face, 0), axisAlong(face, 1), signOf(face)];
    for (let row = 0, at = 0; row < ys.length; row++) {
        for (let column = 0; column < xs.length; column++, at += 3) {
            ups[at + outward] = sign;
            ups[at + alongX] = xs[column];
            ups[at + alongY] = ys[row];
            const length = Math.sqrt(ups[at] * ups[at] + ups[at + 1] * ups[at + 1] + ups[at + 2] * ups[at + 2]);
            ups[at] /= length;
            ups[at + 1] /= length;
            ups[at + 2] /= length;
        }
    }
    return ups;
}

export function upAt(patch: IFacePatch, hasPoints: boolean, column: number, row: number): Float64Array {
    return upsAt(patch.face, [tangentAt(patch, hasPoints, 0, column)], [tangentAt(patch, hasPoints, 1, row)]);
}

/** The places of all of a patch's samples. */
export function upsOf(patch: IFacePatch, hasPoints: boolean): Float64Array {
    const tangents = (along: number, first: number, length: number): Float64Array =>
        Float64Array.from({ length }, (_, at) => tangentAt(patch, hasPoints, along, first + at));
    return upsAt(patch.face, tangents(0, patch.left, patch.columns), tangents(1, patch.bottom, patch.rows));
}

/** Nine places of a patch, among which are the extremes of its latitudes, and away from a pole of its longitudes. */
export function outlineOf(patch: IFacePatch, hasPoints: boolean): Float64Array[] {
    const tangents = (along: number, first: number, length: number): number[] => {
        const [low, high] = [first, first + length - 1].map((index) => tangentAt(patch, hasPoints, along, index));
        return [low, Math.max(low, Math.min(0, high)), high];
    };
    const ups = upsAt(patch.face, tangents(0, patch.left, patch.columns), tangents(1, patch.bottom, patch.rows));
    return Array.from({ length: 9 }, (_, at) => ups.subarray(3 * at, 3 * at + 3));
}

/** The patch, `levels` coarser, that a patch is interpolated from, and `margin` more samples all round. */
export function supportOf(patch: IFacePatch, levels: number, margin = 0): IFacePatch {
    const coarser = (index: number): number => Math.floor(index / 2 ** levels);
    const [left, bottom] = [coarser(patch.left) - 2 - margin, coarser(patch.bottom) - 2 - margin];
    const columns = coarser(patch.left + patch.columns - 1) + 4 + margin - left;
    const rows = coarser(patch.bottom + patch.rows - 1) + 4 + margin - bottom;
    return { ...patch, level: patch.level + levels, left, bottom, columns, rows };
}
