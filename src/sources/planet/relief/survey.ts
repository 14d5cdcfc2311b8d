import { axisAlong, axisOf, signOf } from "../../../core/planet/cube.js";
import { cellAngleOf, upsOf, type IFacePatch } from "../facePatch.js";
import { createGround, type Ground } from "./carve.js";
import { halfSideOf, middleOf, offsetsOf, surveyReach } from "./sharedNodes.js";

/** The original's heights in one of the patches that `patchesSharing` gives. */
export interface IKnownHeights {
    readonly patch: IFacePatch;
    readonly heights: Float32Array;
}

/** Samples this many metres apart show slopes as they are. Those further apart show less, as valleys fall between them. */
const trueSpacing = 20;

/** Adds what one face's grid shows around a sample: the slope along the body's axes, and the steepness squared. */
function look(
    { patch, heights }: IKnownHeights,
    ups: Float64Array,
    at: number,
    radius: number,
    sum: Float64Array,
): void {
    const { columns } = patch;
    const riseAlong = (step: number, across: number): number => {
        const rise = (from: number): number => heights[from + step] - heights[from - step];
        return (rise(at - across) + 2 * rise(at) + rise(at + across)) / 4;
    };
    const [riseX, riseY] = [riseAlong(1, columns), riseAlong(columns, 1)];
    // The grid's lines are not square to each other, so the slope is solved for.
    let [xx, xy, yy] = [0, 0, 0];
    const way = (step: number, axis: number): number => ups[3 * (at + step) + axis] - ups[3 * (at - step) + axis];
    for (let axis = 0; axis < 3; axis++) {
        xx += way(1, axis) ** 2;
        xy += way(1, axis) * way(columns, axis);
        yy += way(columns, axis) ** 2;
    }
    const scale = 1 / (xx * yy - xy * xy) / radius;
    for (let axis = 0; axis < 3; axis++) {
        sum[axis] +=
            scale * ((yy * riseX - xy * riseY) * way(1, axis) + (xx * riseY - xy * riseX) * way(columns, axis));
    }
    // Unlike the slope, this is not 0 on a crest or on a valley's floor.
    const far = radius * cellAngleOf(patch) * surveyReach;
    for (const step of [1, -1, columns, -columns]) {
        sum[3] += ((heights[at + surveyReach * step] - heights[at]) / far) ** 2 / 2;
    }
}

/**
 * The ground at the original's samples. One on an edge takes the mean of what the faces that share it show, in their
 * order, so that each of them gets the same bits.
 */
export function surveyNodes(nodes: IFacePatch, known: readonly IKnownHeights[], radius: number): Ground {
    const ground = createGround(nodes.columns * nodes.rows);
    const gain = Math.max(1, Math.sqrt((radius * cellAngleOf(nodes)) / trueSpacing));
    const half = halfSideOf(nodes);
    const views = known.map((each) => {
        const { face, left, bottom } = each.patch;
        const [x, y] = [middleOf(nodes, face, 0) - left, middleOf(nodes, face, 1) - bottom];
        return { each, face, x, y, ups: upsOf(each.patch, true) };
    });
    const sum = new Float64Array(4);
    for (let node = 0; node < ground[0].length; node++) {
        const offsets = offsetsOf(
            nodes,
            nodes.left + (node % nodes.columns),
            nodes.bottom + Math.floor(node / nodes.columns),
        );
        let count = 0;
        sum.fill(0);
        for (const { each, face, x, y, ups } of views) {
            if (offsets[axisOf(face)] === signOf(face) * half) {
                const at = (y + offsets[axisAlong(face, 1)]) * each.patch.columns + x + offsets[axisAlong(face, 0)];
                look(each, ups, at, radius, sum);
                count++;
                ground[0][node] = face === nodes.face ? each.heights[at] : ground[0][node];
            }
        }
        const steepness = gain * Math.sqrt(sum[3] / count);
        const limit = 1 / Math.sqrt(1 + steepness * steepness);
        for (let axis = 0; axis < 3; axis++) {
            ground[1 + axis][node] = (limit * gain * sum[axis]) / count;
        }
        ground[4][node] = limit * steepness;
    }
    return ground;
}
