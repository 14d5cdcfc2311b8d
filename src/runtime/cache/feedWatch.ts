import type { Mapping } from "../../core/mapping.js";
import { ValueWatch } from "../valueWatch.js";
import type { ICachePlan } from "./cachePlan.js";

const origin = [0, 0, 0];
const spot = { x: 0, y: 0, z: 0 };

export class FeedWatch extends ValueWatch {
    /** Whether the values and textures of the blocks that feed a cache, or the terrain's place, differ from last time. */
    public takeChange(plan: ICachePlan, mapping: Mapping, seaLevel: number): boolean {
        this.noteBlocks(plan.feed, plan.material);
        this.note(seaLevel);
        this.noteValue(plan.isLocal || mapping.toWorld(origin, spot));
        for (let axis = 0; axis < 3; axis++) {
            this.note(mapping.scale[axis]);
        }
        return this.endRound();
    }
}
