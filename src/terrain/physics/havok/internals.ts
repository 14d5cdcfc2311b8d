import type { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { CastingResult } from "@babylonjs/core/Physics/castingResult.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { ContactPoint, HavokPhysicsWithBindings, HP_BodyId, HP_CollectorId, HP_WorldId } from "@babylonjs/havok";

/**
 * With a floating origin, Babylon keeps far bodies in separate Havok worlds, each with its own origin. Regions overlap,
 * so two bodies at one place can be in different ones.
 */
export interface IRegion {
    readonly world: HP_WorldId;
    readonly floatingOrigin: Vector3;
    readonly gravity: [number, number, number];
}

/** A body, or one of its thin instances. */
export interface IBodyData {
    readonly hpBodyId: HP_BodyId;
    worldRegion: IRegion;
}

/** Babylon's plugin, with the private members that colliders use. */
export type Plugin = Pick<
    HavokPlugin,
    "applyForce" | "applyTorque" | "initBody" | "initBodyInstances" | "setPhysicsBodyTransformation" | "sync"
> & {
    _hknp: HavokPhysicsWithBindings;
    readonly _bodies: Map<bigint, { body: PhysicsBody; index: number }>;
    readonly _constraintToBodyIdPair: Map<bigint, [bigint, bigint]>;
    readonly _worldRegions: IRegion[];
    readonly _floatingOriginWorldRadius: number;
    /** It has room for one hit. */
    readonly _queryCollector: HP_CollectorId;
    _areFloatingOriginWorldRegionsEnabled(): boolean;
    _getOrCreateWorldRegion(position: Vector3): IRegion;
    _getPluginReference(body: PhysicsBody, instance?: number): IBodyData;
    _reRegionBodyPluginData(data: IBodyData): void;
    _populateHitData(contact: ContactPoint, result: CastingResult): void;
};

/** A character controller's private members: how its shape is turned in its own queries, and the node of its body. */
export interface ICharacterData {
    readonly _orientation: Quaternion;
    readonly _transformNode: TransformNode;
}

export const noBody: HP_BodyId = [0n];

/** How far from its origin a region can have anything. Bodies leave at 1.2 times its radius, and ground lies around them. */
export const reachOf = (plugin: Plugin): number => 2 * plugin._floatingOriginWorldRadius;
