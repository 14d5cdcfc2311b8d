import type { IGridPlan } from "../../core/distanceField/bakedShape.js";
import { GridBaker } from "../../core/distanceField/gridBaker.js";

// The jobs of one bake share a baker where they meet the same worker. Weakly, so that none outlives its bake for long.
let last: { bakeId: number; baker: WeakRef<GridBaker> } | undefined;

/** The distances in the layers from `start` up to `end`. */
export function bakeLayers(job: {
    bakeId: number;
    corners: Float64Array;
    plan: IGridPlan;
    start: number;
    end: number;
}): Float32Array {
    const { bakeId, corners, plan, start, end } = job;
    const baker = (last?.bakeId === bakeId && last.baker.deref()) || new GridBaker(corners, plan);
    last = { bakeId, baker: new WeakRef(baker) };
    const distances = new Float32Array((end - start) * plan.resolution ** 2);
    for (let z = start; z < end; z++) {
        baker.bakeLayer(z, distances.subarray((z - start) * plan.resolution ** 2));
    }
    return distances;
}
