import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { HavokPhysicsWithBindings, HP_BodyId, HP_CollectorId, HP_WorldId } from "@babylonjs/havok";
import { standUpInPlace } from "../../surface/upright.js";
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

/** A shape with its bounds in the world, and with the heights of its bottom and its top over its position. */
export interface IPlaced extends IBounds {
    readonly rider: ISolid;
    readonly up: Vector3;
    readonly bottom: number;
    readonly top: number;
}

const mostHits = 16;

/** Moves one shape against another along its up, in a Havok world of its own, where nothing else gets in the way. */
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

    public place<T extends ISolid>(rider: T, up: Vector3): IPlaced & { rider: T } {
        const { shape, position, rotation } = rider;
        const boxAt = (turn: Quaternion): number[][] =>
            this.api.HP_Shape_GetBoundingBox(shape._pluginData, [[0, 0, 0], turn.asArray()])[1];
        const box = boxAt(rotation);
        const [min, max] = box.map((corner) => Vector3.FromArray(corner).addInPlace(position));
        const level =
            up.y === 1 ? box : boxAt(standUpInPlace(Quaternion.Identity(), up).conjugate().multiply(rotation));
        return { rider, up, min, max, bottom: level[0][1], top: level[1][1] };
    }

    /**
     * Where a shape first meets `obstacle`, on its way between two heights that count from its own. NaN if it does not.
     * @param leastTilt leaves out contacts whose normals have less of up than this
     */
    public sweep({ rider: solid, up }: IPlaced, from: number, to: number, obstacle: ISolid, leastTilt = 0): number {
        const { api, world } = this;
        const collector = leastTilt > 0 ? this.several : this.nearest;
        const offset = obstacle.position.subtract(solid.position).asArray();
        api.HP_Body_SetShape(this.obstacle, obstacle.shape._pluginData);
        api.HP_Body_SetQTransform(this.obstacle, [offset, obstacle.rotation.asArray()]);
        api.HP_World_AddBody(world, this.obstacle, false);
        api.HP_World_ShapeCastWithCollector(world, collector, [
            solid.shape._pluginData,
            solid.rotation.asArray(),
            up.scale(from).asArray(),
            up.scale(to).asArray(),
            false,
            noBody,
        ]);
        let first = Infinity;
        for (let index = api.HP_QueryCollector_GetNumHits(collector)[1] - 1; index >= 0; index--) {
            const [fraction, , contact] = api.HP_QueryCollector_GetShapeCastResult(collector, index)[1];
            first = Math.abs(up.dot(Vector3.FromArray(contact[4]))) >= leastTilt ? Math.min(first, fraction) : first;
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
