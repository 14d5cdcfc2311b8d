import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { MapPoint } from "../../core/mapping.js";
import { toSteps } from "../../core/scatter/filler.js";
import type { PatchLayout } from "../../core/scatter/layout.js";
import type { Chart } from "../../runtime/chart.js";
import { fadingShare, scatterIndex, scatterNames, scatterStateLength } from "../../shaders/scatter.js";
import type { AddressList } from "./addressList.js";
import type { IDrawnBand } from "./levelBands.js";

/** The uniforms of one view of a scatter. */
export class ScatterState {
    public readonly values = new Float32Array(4 * scatterStateLength(true));
    /** The entries of the next draw, with room for the most that any shader takes. */
    public readonly list = this.values.subarray(4 * scatterIndex.list);

    /** `values`, cut after each number of vectors, so that a draw sends no more than it uses. */
    private readonly cuts: Float32Array[] = [];

    public follow(focus: MapPoint, { mapping, uniforms, corner }: Chart, layout: PatchLayout, poolSize: number): void {
        const { values } = this;
        const { unit, placer } = layout;
        for (let axis = 0; axis < 2; axis++) {
            const rounded = Math.round(focus[axis] / unit[axis]) * unit[axis];
            values[4 * scatterIndex.focus + 2 * axis] = toSteps(focus[axis], unit[axis]);
            values[4 * scatterIndex.steps + axis] = rounded - corner[axis] - uniforms.anchor[axis];
            values[4 * scatterIndex.steps + 2 + axis] = unit[axis];
        }
        values[4 * scatterIndex.focus + 1] = focus[2];
        values[4 * scatterIndex.focus + 3] = mapping.scale[2];
        values[4 * scatterIndex.reach] = unit[0] * Math.abs(mapping.scale[0]);
        values[4 * scatterIndex.reach + 1] = placer.rules.range;
        values[4 * scatterIndex.reach + 2] = placer.rules.thinFrom;
        values[4 * scatterIndex.reach + 3] = poolSize;
    }

    public setBand({ near, far }: IDrawnBand): void {
        const { values } = this;
        const at = 4 * scatterIndex.band;
        values[at] = near > 0 ? near * (1 - fadingShare / 2) : -1;
        values[at + 1] = near > 0 ? 1 / (near * fadingShare) : 1;
        values[at + 2] = far < Infinity ? far * (1 - fadingShare / 2) : 0;
        values[at + 3] = 1 / (far * fadingShare);
    }

    public setList(at: number, { values }: AddressList, from: number, count: number): void {
        if (count > 0) {
            this.list.set(values.subarray(from, from + count), at);
        }
    }

    public setBatch(paged: number, instances: number, copies: number, vertices: number): void {
        const { values } = this;
        const at = 4 * scatterIndex.batch;
        values[at] = paged;
        values[at + 1] = instances;
        values[at + 2] = copies;
        values[at + 3] = vertices;
    }

    public bind(effect: Effect, entries: number): void {
        const vectors = scatterIndex.list + ((entries + 3) >> 2);
        effect.setFloatArray4(scatterNames.state, (this.cuts[vectors] ??= this.values.subarray(0, 4 * vectors)));
    }
}
