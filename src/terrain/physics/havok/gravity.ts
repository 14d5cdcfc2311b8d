import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { HavokPhysicsWithBindings, HP_BodyId } from "@babylonjs/havok";
import { listen } from "../../../core/listen.js";
import type { Surface } from "../../surface/surface.js";
import type { Holds } from "./holds.js";
import type { IRegion, Plugin } from "./internals.js";

/** Ground that draws bodies against its up. */
export interface IAttractor {
    readonly surface: Surface;
    strength(): number;
}

/** Of their shared gravity. A body that differs from it by more would creep sideways within each step. */
const mostSpread = 0.05;

const [position, shared] = [new Vector3(), new Vector3()];
const falling: HP_BodyId[] = [];
const pulls: Vector3[] = [];

/** While a scene has planets, each dynamic body falls towards the nearest, and the scene's own gravity does not act. */
export class Gravity {
    private readonly attractors = new Set<IAttractor>();

    public constructor(
        private readonly plugin: Plugin,
        private readonly api: HavokPhysicsWithBindings,
        private readonly holds: Holds,
    ) {
        const step = plugin._hknp.HP_World_Step.bind(plugin._hknp);
        plugin._hknp.HP_World_Step = (world, seconds) => {
            const region = this.attractors.size > 0 && plugin._worldRegions.find((each) => each.world === world);
            if (!region) {
                return step(world, seconds);
            }
            api.HP_World_SetGravity(world, this.accelerate(region, seconds).asArray());
            const result = step(world, seconds);
            api.HP_World_SetGravity(world, region.gravity);
            return result;
        };
    }

    /** Returns what removes it. */
    public add(attractor: IAttractor): () => void {
        return listen(this.attractors, attractor);
    }

    /** The one whose height 0 a point is least far above. */
    public nearestTo(point: Vector3): IAttractor | null {
        let nearest = null;
        let least = Infinity;
        for (const attractor of this.attractors) {
            const altitude = this.attractors.size > 1 ? attractor.surface.mapping.altitudeOf(point) : 0;
            if (!nearest || altitude < least) {
                nearest = attractor;
                least = altitude;
            }
        }
        return nearest;
    }

    public pullToRef(point: Vector3, result: Vector3): Vector3 | null {
        const nearest = this.nearestTo(point);
        return nearest && nearest.surface.mapping.upToRef(point, result).scaleInPlace(-nearest.strength());
    }

    /**
     * Havok has one gravity for a world, under which landings are calmest. This returns the bodies' mean where they all fall
     * much the same way, and otherwise none. Each body gets the rest of its step's worth of speed at once.
     */
    private accelerate(region: IRegion, seconds: number): Vector3 {
        const { api } = this;
        const count = this.findFalling(region);
        shared.setAll(0);
        for (let at = 0; at < count; at++) {
            pulls[at].scaleAndAddToRef(1 / count, shared);
        }
        for (let at = 0; at < count; at++) {
            if (Vector3.Distance(pulls[at], shared) > mostSpread * shared.length()) {
                shared.setAll(0);
            }
        }
        for (let at = 0; at < count; at++) {
            const id = falling[at];
            const gain = pulls[at].subtractInPlace(shared).scaleInPlace(seconds * api.HP_Body_GetGravityFactor(id)[1]);
            api.HP_Body_SetLinearVelocity(
                id,
                gain.addInPlaceFromFloats(...api.HP_Body_GetLinearVelocity(id)[1]).asArray(),
            );
        }
        return shared;
    }

    /** Fills `falling` and `pulls`, and returns how many there are. Bodies that sleep or wait are left alone. */
    private findFalling(region: IRegion): number {
        const { api, plugin } = this;
        let count = 0;
        for (const { body, index } of plugin._bodies.values()) {
            const data = plugin._getPluginReference(body, index);
            const id = data.hpBodyId;
            const falls =
                data.worldRegion === region &&
                !this.holds.has(data) &&
                api.HP_Body_GetMotionType(id)[1] === api.MotionType.DYNAMIC &&
                api.HP_Body_GetActivationState(id)[1] === api.ActivationState.ACTIVE;
            if (falls) {
                position.fromArray(api.HP_Body_GetQTransform(id)[1][0]).addInPlace(region.floatingOrigin);
                this.pullToRef(position, (pulls[count] ??= new Vector3()));
                falling[count++] = id;
            }
        }
        return count;
    }
}
