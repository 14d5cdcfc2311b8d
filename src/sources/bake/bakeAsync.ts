import { checkOptions } from "../../core/checks.js";
import { gatherCorners, planGrid, type IBakeOptions } from "../../core/distanceField/bake.js";
import { BakedShape, type IBakedShape } from "../../core/distanceField/bakedShape.js";
import { JobRunner } from "../workers/jobRunner.js";

/** Options for `BakeDistanceFieldAsync`. */
export interface IAsyncBakeOptions extends IBakeOptions {
    /** Rejects the promise, and drops the work that has not started. */
    signal?: AbortSignal;
}

/** Enough to show progress and to keep a few workers busy. Each job gets a copy of the mesh. */
const jobCount = 8;

const runner = /* @__PURE__ */ new JobRunner(
    () => import("./generated/bake.worker.js"),
    () => import("./bake.jobs.js"),
);
let bakeCount = 0;

/** `BakeDistanceField` in workers, or a part at a time on this thread where there are none. The mesh is copied at once. */
export async function BakeDistanceFieldAsync(
    positions: ArrayLike<number>,
    indices: ArrayLike<number> | null,
    options: IAsyncBakeOptions = {},
): Promise<IBakedShape> {
    const { resolution, onProgress, signal } = checkOptions(options);
    const corners = gatherCorners(positions, indices);
    const plan = planGrid(corners, resolution);
    const shape = new BakedShape(plan);
    const bakeId = bakeCount++;
    const layers = Math.ceil(plan.resolution / jobCount);
    let cellsDone = 0;
    await Promise.all(
        Array.from({ length: Math.ceil(plan.resolution / layers) }, async (_, index) => {
            const start = index * layers;
            const end = Math.min(start + layers, plan.resolution);
            const distances = await runner.runAsync("bakeLayers", { bakeId, corners, plan, start, end }, { signal });
            shape.distances.set(distances, start * plan.resolution ** 2);
            cellsDone += distances.length;
            onProgress?.(cellsDone / shape.distances.length);
        }),
    );
    return shape;
}
