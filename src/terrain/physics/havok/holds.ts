import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { HavokPhysicsWithBindings, HP_BodyId, HP_WorldId } from "@babylonjs/havok";
import type { IBodyData, Plugin } from "./internals.js";

/**
 * Stops time for bodies. They are parked only while Havok steps, so their owners read and set their true velocity and
 * gravity, and any number of terrains can hold the same one.
 */
export class Holds {
    private readonly holders = new Map<IBodyData, Set<object>>();

    public constructor(
        private readonly plugin: Plugin,
        private readonly api: HavokPhysicsWithBindings,
    ) {
        plugin._hknp.HP_World_Step = (world, seconds) => {
            const restorers = this.holders.size > 0 ? this.parkAll(world) : null;
            const result = api.HP_World_Step(world, seconds);
            restorers?.forEach((restore) => restore());
            return result;
        };
        // A force acts over time, and would build up speed for as long as the wait lasts.
        const [applyForce, applyTorque] = [plugin.applyForce.bind(plugin), plugin.applyTorque.bind(plugin)];
        plugin.applyForce = (body, force, location, instance) =>
            this.forEachFree(body, instance, (each) => applyForce(body, force, location, each));
        plugin.applyTorque = (body, torque, instance) =>
            this.forEachFree(body, instance, (each) => applyTorque(body, torque, each));
    }

    public has(data: IBodyData): boolean {
        return this.holders.has(data);
    }

    public add(data: IBodyData, holder: object): void {
        this.holders.set(data, (this.holders.get(data) ?? new Set()).add(holder));
    }

    public remove(data: IBodyData, holder: object): void {
        const holders = this.holders.get(data);
        if (holders?.delete(holder) && holders.size === 0) {
            this.holders.delete(data);
            if (this.exists(data)) {
                // Standing still has sent it to sleep.
                this.api.HP_Body_SetActivationState(data.hpBodyId, this.api.ActivationState.ACTIVE);
            }
        }
    }

    private exists({ hpBodyId }: IBodyData): boolean {
        return this.plugin._bodies.has(hpBodyId?.[0]);
    }

    private forEachFree(body: PhysicsBody, instance: number | undefined, apply: (instance?: number) => void): void {
        const end = instance === undefined ? body.numInstances || 1 : instance + 1;
        for (let each = instance ?? 0; each < end; each++) {
            if (!this.holders.has(this.plugin._getPluginReference(body, each))) {
                apply(each);
            }
        }
    }

    private parkAll(world: HP_WorldId): (() => void)[] {
        return [...this.holders.keys()]
            .filter((data) => data.worldRegion.world === world && this.exists(data))
            .map(({ hpBodyId }) => this.park(hpBodyId));
    }

    private park(id: HP_BodyId): () => void {
        const { api } = this;
        const pose = api.HP_Body_GetQTransform(id)[1];
        const gravity = api.HP_Body_GetGravityFactor(id)[1];
        const linear = api.HP_Body_GetLinearVelocity(id)[1];
        const angular = api.HP_Body_GetAngularVelocity(id)[1];
        api.HP_Body_SetGravityFactor(id, 0);
        api.HP_Body_SetLinearVelocity(id, [0, 0, 0]);
        api.HP_Body_SetAngularVelocity(id, [0, 0, 0]);
        return () => {
            // Something may have pushed it towards the ground that is not there yet.
            api.HP_Body_SetQTransform(id, pose);
            api.HP_Body_SetGravityFactor(id, gravity);
            api.HP_Body_SetLinearVelocity(id, linear);
            api.HP_Body_SetAngularVelocity(id, angular);
        };
    }
}
