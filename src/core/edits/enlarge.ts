// Reads edits at a level finer than the one that they were made at.
import { Box } from "../box.js";
import type { SparsePyramid } from "./sparsePyramid.js";

const support = new Box();
/** Four points along x, four along y, and then how far between the middle two to go, and the result. */
const points = new Float64Array(10);
const [alongX, alongY, share, result] = [0, 4, 8, 9];

/** The samples that a box of a level `scale` times finer is interpolated from. Valid until the next call. */
export function supportOf({ min, max }: Box, scale: number): Box {
    for (let axis = 0; axis < 2; axis++) {
        support.min[axis] = Math.floor(min[axis] / scale) - 1;
        support.max[axis] = Math.floor((max[axis] - 1) / scale) + 3;
    }
    return support;
}

/** The samples of a level `scale` times finer that are interpolated from a box. */
export function reachOf({ min, max }: Box, scale: number): Box {
    return new Box().set(
        (min[0] - 2) * scale + 1,
        (min[1] - 2) * scale + 1,
        (max[0] + 1) * scale,
        (max[1] + 1) * scale,
    );
}

/** A Catmull-Rom spline that is held between its two ends, so that flat ground stays flat up to its rim. */
function interpolate(first: number): void {
    const t = points[share];
    const from = points[first + 1];
    const to = points[first + 2];
    const leaving = (to - points[first]) / 2;
    const arriving = (points[first + 3] - from) / 2;
    const bend = 3 * (to - from) - 2 * leaving - arriving + t * (leaving + arriving - 2 * (to - from));
    points[result] = Math.min(Math.max(from + t * (leaving + t * bend), Math.min(from, to)), Math.max(from, to));
}

/** As `SparseGrid.layOver`, for a box of a level `scale` times finer than the pyramid's finest. Allocates nothing. */
export function layEnlarged(
    { finest, bounds }: SparsePyramid,
    scale: number,
    box: Box,
    target: Float32Array,
    isMask: boolean,
): void {
    const { min, max } = box;
    if (!finest.touches(supportOf(box, scale))) {
        return;
    }
    for (let y = min[1], at = 0; y < max[1]; y++) {
        const row = Math.floor(y / scale);
        for (let column = support.min[0], x = min[0]; column < support.max[0]; column++) {
            const inside = Math.min(Math.max(column, bounds.min[0]), bounds.max[0] - 1);
            for (let tap = 0; tap < 4; tap++) {
                const line = Math.min(Math.max(row - 1 + tap, bounds.min[1]), bounds.max[1] - 1);
                points[alongY + tap] = finest.get(inside, line);
            }
            points[share] = y / scale - row;
            interpolate(alongY);
            for (let tap = 0; tap < 4; tap++) {
                points[alongX + tap] = points[tap < 3 ? alongX + tap + 1 : result];
            }
            // This was the last of the four columns around the cell that starts two before it.
            for (; x < max[0] && x < (column - 1) * scale; x++, at++) {
                points[share] = x / scale - (column - 2);
                interpolate(alongX);
                target[at] += isMask ? -points[result] * target[at] : points[result];
            }
        }
    }
}
