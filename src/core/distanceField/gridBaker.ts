import type { IGridPlan } from "./bakedShape.js";
import { countInsideVotes } from "./insideVotes.js";
import { TriangleTree } from "./triangleTree.js";

/** Of six rays. A sheet wins at most three, and a tube with both ends open wins four. */
const votesForInside = 4;

/** Fills a grid one layer of z at a time, so that the work can be shared out. */
export class GridBaker {
    private readonly tree: TriangleTree;
    private readonly votes: Uint8Array;

    public constructor(
        corners: Float64Array,
        private readonly plan: IGridPlan,
    ) {
        const inCells = corners.map((value, index) => (value - plan.origin[index % 3]) / plan.spacing[index % 3]);
        this.tree = new TriangleTree(corners);
        this.votes = countInsideVotes(inCells, plan.resolution);
    }

    /** Writes layer `z` to the start of `target`. */
    public bakeLayer(z: number, target: Float32Array): void {
        const { resolution, origin, spacing } = this.plan;
        const votes = this.votes.subarray(z * resolution ** 2);
        for (let y = 0; y < resolution; y++) {
            for (let step = 0; step < resolution; step++) {
                // To and fro, so that each point is next to the last.
                const x = y & 1 ? resolution - 1 - step : step;
                const at = x + resolution * y;
                const distance = this.tree.distance(
                    origin[0] + x * spacing[0],
                    origin[1] + y * spacing[1],
                    origin[2] + z * spacing[2],
                );
                target[at] = votes[at] >= votesForInside ? -distance : distance;
            }
        }
    }
}
