import type { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import type { HavokPhysicsWithBindings } from "@babylonjs/havok";
import { Gravity } from "./gravity.js";
import { Holds } from "./holds.js";
import { reachOf, type IBodyData, type IRegion, type Plugin } from "./internals.js";
import { askAllRegions } from "./regionQueries.js";

/** Where something is, in world space. */
export interface IPose {
    readonly position: Vector3;
    readonly rotation: Quaternion;
}

const adapters = new WeakMap<Plugin, Havok>();

/** What colliders need of Havok beyond Babylon's public methods. All the terrains of a scene share it. */
export class Havok {
    public readonly api: HavokPhysicsWithBindings;
    public readonly holds: Holds;
    public readonly gravity: Gravity;
    /** Hears of each body from its constructor, before it has a shape. */
    public readonly onNewBodyObservable = new Observable<PhysicsBody>();

    /** Ground, which stays in the region of the bodies that stand on it. */
    private readonly pinned = new WeakSet<IBodyData>();

    private constructor(private readonly plugin: Plugin) {
        this.api = plugin._hknp;
        // The module may serve other scenes too, so the hooks go on an object of this plugin's own.
        plugin._hknp = Object.create(this.api);
        this.holds = new Holds(plugin, this.api);
        this.gravity = new Gravity(plugin, this.api, this.holds);
        askAllRegions(plugin, this.api);
        const changeRegion = plugin._reRegionBodyPluginData.bind(plugin);
        plugin._reRegionBodyPluginData = (data) => void (this.pinned.has(data) || changeRegion(data));
        for (const name of ["initBody", "initBodyInstances"] as const) {
            const init = plugin[name].bind(plugin) as (body: PhysicsBody, ...rest: unknown[]) => void;
            plugin[name] = (body: PhysicsBody, ...rest: unknown[]) => {
                init(body, ...rest);
                this.onNewBodyObservable.notifyObservers(body);
            };
        }
        // Babylon would go on listing a joint that it has released.
        plugin._hknp.HP_Constraint_Release = (joint) => {
            plugin._constraintToBodyIdPair.delete(joint[0]);
            return this.api.HP_Constraint_Release(joint);
        };
    }

    public static Of(engine: PhysicsEngine): Havok {
        const plugin = engine.getPhysicsPlugin() as unknown as Plugin;
        if (!adapters.has(plugin)) {
            adapters.set(plugin, new Havok(plugin));
        }
        return adapters.get(plugin)!;
    }

    /** Whether far bodies get origins of their own. */
    public get hasRegions(): boolean {
        return this.plugin._areFloatingOriginWorldRegionsEnabled();
    }

    public dataOf(body: PhysicsBody, instance?: number): IBodyData {
        return this.plugin._getPluginReference(body, instance);
    }

    /** The two ends of each joint that is switched on. */
    public listJoints(): IBodyData[][] {
        const { _bodies: bodies, _constraintToBodyIdPair: pairs } = this.plugin;
        return [...pairs].flatMap(([joint, ids]) => {
            const ends = ids.flatMap((id) => bodies.get(id) ?? []);
            const isOn = ends.length === 2 && this.api.HP_Constraint_GetEnabled([joint])[1];
            return isOn ? [ends.map(({ body, index }) => this.dataOf(body, index))] : [];
        });
    }

    /** The region that a new body at a point would be in. */
    public regionAt(position: Vector3): IRegion {
        return this.plugin._getOrCreateWorldRegion(position);
    }

    public isWithin({ floatingOrigin }: IRegion, position: Vector3): boolean {
        return !this.hasRegions || position.equalsWithEpsilon(floatingOrigin, reachOf(this.plugin));
    }

    /** Makes now the teleport and the change of region that the next step would, and reads the outcome. */
    public locate(body: PhysicsBody, instance: number | undefined, { position, rotation }: IPose): IRegion {
        const { plugin } = this;
        const data = this.dataOf(body, instance);
        if (!instance && body.getPrestepType() === PhysicsPrestepType.TELEPORT) {
            plugin.setPhysicsBodyTransformation(body, body.transformNode);
        }
        if (this.hasRegions) {
            plugin._reRegionBodyPluginData(data);
        }
        const pose = this.api.HP_Body_GetQTransform(data.hpBodyId)[1];
        position.fromArray(pose[0]).addInPlace(data.worldRegion.floatingOrigin);
        rotation.fromArray(pose[1]);
        return data.worldRegion;
    }

    /** Moves a body up without changing its velocity, and wakes it. */
    public raise(body: PhysicsBody, instance: number | undefined, rise: number, up: Vector3): void {
        const { api } = this;
        const { hpBodyId } = this.dataOf(body, instance);
        if (rise > 0) {
            const pose = api.HP_Body_GetQTransform(hpBodyId)[1];
            pose[0] = up
                .scale(rise)
                .addInPlaceFromFloats(...pose[0])
                .asArray();
            api.HP_Body_SetQTransform(hpBodyId, pose);
            // The step would take the body back to its node.
            if (!body.disablePreStep) {
                this.plugin.sync(body);
            }
        }
        api.HP_Body_SetActivationState(hpBodyId, api.ActivationState.ACTIVE);
    }

    /** Puts a static body somewhere in a region, and keeps it in that region. */
    public pin(body: PhysicsBody, region: IRegion, { position, rotation }: IPose): void {
        const { api } = this;
        const data = this.dataOf(body);
        const node = body.transformNode;
        // Until the next step, queries would not find a body that has moved within its world.
        api.HP_World_RemoveBody(data.worldRegion.world, data.hpBodyId);
        api.HP_Body_SetQTransform(data.hpBodyId, [
            position.subtract(region.floatingOrigin).asArray(),
            rotation.asArray(),
        ]);
        api.HP_World_AddBody(region.world, data.hpBodyId, false);
        data.worldRegion = region;
        this.pinned.add(data);
        node.position.copyFrom(position);
        node.rotationQuaternion!.copyFrom(rotation);
        node.computeWorldMatrix(true);
    }
}
