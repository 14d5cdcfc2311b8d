// A sample of a face is also three whole numbers, its offsets from the cube's centre along the body's axes. One that
// lies on the line of an edge has the same three in both faces' grids, also beyond a corner.
import { axisAlong, axisOf, Cube, faceCount, signOf } from "../../../core/planet/cube.js";
import type { IFacePatch } from "../facePatch.js";

export const halfSideOf = ({ cells, level }: IFacePatch): number => cells / 2 ** (level + 1);

/** The column (0) or row (1) of a face's middle. */
export const middleOf = ({ cells, level }: IFacePatch, face: number, along: number): number =>
    new Cube(cells).middle(face, along) / 2 ** level;

export function offsetsOf(patch: IFacePatch, column: number, row: number): number[] {
    const { face } = patch;
    const offsets = [0, 0, 0];
    offsets[axisOf(face)] = signOf(face) * halfSideOf(patch);
    offsets[axisAlong(face, 0)] = column - middleOf(patch, face, 0);
    offsets[axisAlong(face, 1)] = row - middleOf(patch, face, 1);
    return offsets;
}

/** For each face whose grid has some of a patch's samples, in their order: those, and `margin` more all round. */
export function patchesSharing(patch: IFacePatch, margin: number): IFacePatch[] {
    const first = offsetsOf(patch, patch.left, patch.bottom);
    const last = offsetsOf(patch, patch.left + patch.columns - 1, patch.bottom + patch.rows - 1);
    return Array.from({ length: faceCount }, (_, face) => face).flatMap((face) => {
        const plane = signOf(face) * halfSideOf(patch);
        const axes = [axisAlong(face, 0), axisAlong(face, 1)];
        const [left, bottom] = axes.map((axis, along) => middleOf(patch, face, along) + first[axis] - margin);
        const [columns, rows] = axes.map((axis) => last[axis] - first[axis] + 1 + 2 * margin);
        const isShared = first[axisOf(face)] <= plane && last[axisOf(face)] >= plane;
        return isShared ? [{ ...patch, face, left, bottom, columns, rows }] : [];
    });
}

/** How far around a sample the ground is looked at, to choose its relief. */
export const surveyReach = 2;
