import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPhysicsWithBindings, HP_BodyId, HP_CollectorId, HP_WorldId } from "@babylonjs/havok";
import type { IPose } from "./havok.js";
import { noBody } from "./internals.js";

/** A shape somewhere in the world. */
export interface ISolid extends IPose {
    readonly shape: PhysicsShape;
}

export interface IBounds {
    readonly min: Vector3;
    readonly max: Vector3;
}

const mostHits = 16;

/** Moves one shape against another along y, in a Havok world of its own, where nothing else gets in the way. */
export class Sweeper {
    private readonly world: HP_WorldId;
    private readonly obstacle: HP_BodyId;
    private readonly nearest: HP_CollectorId;
    private readonly several: HP_CollectorId;

    public constructor(private readonly api: HavokPhysicsWithBindings) {
        this.world = api.HP_World_Create()[1];
        this.obstacle = api.HP_Body_Create()[1];
        this.nearest = api.HP_QueryCollector_Create(1)[1];
        this.several = api.HP_QueryCollector_Create(mostHits)[1];
    }

    public boundsOf({ shape, position, rotation }: ISolid): IBounds {
        const box = this.api.HP_Shape_GetBoundingBox(shape._pluginData, [[0, 0, 0], rotation.asArray()])[1];
        const [min, max] = box.map((corner) => Vector3.FromArray(corner).addInPlace(position));
        return { min, max };
    }

    /**
     * Where `solid` first meets `obstacle`, on its way between two heights that count from its own. NaN if it does not.
     * @param leastTilt leaves out contacts whose normals have less y than this
     */
    public sweep(solid: ISolid, from: number, to: number, obstacle: ISolid, leastTilt = 0): number {
        const { api, world } = this;
        const collector = leastTilt > 0 ? this.several : this.nearest;
        const offset = obstacle.position.subtract(solid.position).asArray();
        api.HP_Body_SetShape(this.obstacle, obstacle.shape._pluginData);
        api.HP_Body_SetQTransform(this.obstacle, [offset, obstacle.rotation.asArray()]);
        api.HP_World_AddBody(world, this.obstacle, false);
        api.HP_World_ShapeCastWithCollector(world, collector, [
            solid.shape._pluginData,
            solid.rotation.asArray(),
            [0, from, 0],
            [0, to, 0],
            false,
            noBody,
        ]);
        let first = Infinity;
        for (let index = api.HP_QueryCollector_GetNumHits(collector)[1] - 1; index >= 0; index--) {
            const [fraction, , contact] = api.HP_QueryCollector_GetShapeCastResult(collector, index)[1];
            first = Math.abs(contact[4][1]) >= leastTilt ? Math.min(first, fraction) : first;
        }
        api.HP_World_RemoveBody(world, this.obstacle);
        return first < Infinity ? from + first * (to - from) : NaN;
    }

    public dispose(): void {
        const { api } = this;
        api.HP_QueryCollector_Release(this.nearest);
        api.HP_QueryCollector_Release(this.several);
        api.HP_Body_Release(this.obstacle);
        api.HP_World_Release(this.world);
    }
}
