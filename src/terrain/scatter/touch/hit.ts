import type { IScatterInstance } from "../instances.js";
import type { TerrainScatter } from "../terrainScatter.js";

/** An instance that something has touched, and whose it is. */
export interface IScatterHit {
    /** The scatter that has it. */
    readonly scatter: TerrainScatter;
    /** As it stood when it was touched. */
    readonly instance: IScatterInstance;
}

declare module "@babylonjs/core/Collisions/pickingInfo.js" {
    interface PickingInfo {
        /** The instance of a `TerrainScatter` that was hit, if one was. */
        instance?: IScatterInstance;
        /** The scatter that `instance` belongs to. */
        scatter?: TerrainScatter;
    }
}
