import { Observable } from "@babylonjs/core/Misc/observable.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import { Box } from "../../core/box.js";
import { abortError, check, checkOptions } from "../../core/checks.js";
import { GridMap } from "../../core/gridMap.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import type { ClipmapTerrain } from "../clipmapTerrain.js";
import { groundOf, type Ground } from "../ground.js";
import { checkRadius } from "../retention.js";
import { ColliderPatch } from "./colliderPatch.js";
import { patchSize } from "./patchShapes.js";
import { createRiders, type ColliderTarget, type Rider } from "./rider.js";

export interface ITerrainCollidersOptions {
    /** Character controllers, nodes and points to follow. `follow` adds more. */
    follow?: readonly ColliderTarget[];
    /** Whether every body of the scene that is not static is followed too. True by default. */
    followAllBodies?: boolean;
    /** How far around each target there are colliders, in world units. 8 cells by default, and at most 256. */
    radius?: number;
    /** 0.5 by default. */
    friction?: number;
    /** 0 by default. */
    restitution?: number;
    /** Meshes let a ball roll more smoothly than height fields, the default, but are slower to make and less exact. */
    shape?: "heightField" | "mesh";
}

const mostCells = 256;
/** Babylon's longest step, and how far ahead heights are fetched, in seconds. */
const [longestStep, lookAhead] = [0.1, 0.5];
/** A patch that nothing is near lasts this many updates, in case something comes back. */
const patience = 60;

const box = new Box();

/** Gives a terrain Physics V2 colliders, in patches around all that moves. */
export class TerrainColliders {
    /** Hears of each patch's static body as it is made, for collision filters and callbacks. */
    public readonly onBodyCreatedObservable = new Observable<PhysicsBody>();
    /** Removes the colliders, and lets go of the bodies that wait for heights. Disposing the terrain does so too. */
    public readonly dispose: () => void;

    private readonly ground: Ground;
    private readonly engine: PhysicsEngine;
    private readonly options: Required<ITerrainCollidersOptions>;
    private readonly patches = new GridMap<ColliderPatch>();
    /** `radius` is undefined for a body that was found in the scene. */
    private readonly targets = new Map<ColliderTarget, { riders: Rider[]; radius?: number }>();
    private readonly disposal = new AbortController();
    /** The terrain's transform when the patches were made. */
    private readonly placement = new Float64Array(6);
    private updates = 0;

    public constructor(terrain: ClipmapTerrain, options: ITerrainCollidersOptions = {}) {
        const ground = (this.ground = groundOf(terrain));
        checkOptions(options);
        this.engine = ground.scene.getPhysicsEngine?.() as PhysicsEngine;
        if (this.engine?.getPluginVersion() !== 2) {
            throw new Error("TerrainColliders need Physics V2. Call scene.enablePhysics with a HavokPlugin first.");
        }
        const cell = Math.min(Math.abs(ground.frame.unit[0]), Math.abs(ground.frame.unit[2]));
        const { follow = [], followAllBodies = true, radius = 8 * cell } = options;
        const { friction = 0.5, restitution = 0, shape = "heightField" } = options;
        this.options = { follow, followAllBodies, radius, friction, restitution, shape };
        checkRadius(ground, radius, mostCells);
        check(friction >= 0, "friction", "0 or more", friction);
        check(restitution >= 0, "restitution", "0 or more", restitution);
        check(shape === "heightField" || shape === "mesh", "shape", '"heightField" or "mesh"', shape);
        check(Array.isArray(follow), "follow", "an array", follow);
        follow.forEach((target) => this.follow(target));
        this.dispose = ground.own(() => {
            this.disposal.abort(abortError("TerrainColliders"));
            observer.remove(true);
            this.targets.forEach((_, target) => this.unfollow(target));
            this.patches.forEach((patch) => patch.dispose());
            this.patches.clear();
        });
        const observer = ground.scene.onBeforePhysicsObservable.add(() => this.update());
        this.update();
    }

    /** The static bodies that there are now. */
    public get bodies(): PhysicsBody[] {
        const bodies: PhysicsBody[] = [];
        this.patches.forEach(({ body }) => body && bodies.push(body));
        return bodies;
    }

    /** Keeps colliders within `radius` of a character controller, a body, a node or a point. */
    public follow(target: ColliderTarget, radius = this.options.radius): void {
        const isTarget = ["checkSupport", "getMotionType", "getScene", "z"].some((key) => key in Object(target));
        check(isTarget, "The target", "a character controller, a body, a node or a Vector3", target);
        checkRadius(this.ground, radius, mostCells);
        const riders = this.targets.get(target)?.riders ?? createRiders(target, this.ground.scene);
        this.targets.set(target, { riders, radius });
    }

    public unfollow(target: ColliderTarget): void {
        this.targets.get(target)?.riders.forEach((rider) => rider.hold?.(false));
        this.targets.delete(target);
    }

    /** Resolves when there are colliders around all the targets, where they are now. */
    public async whenReadyAsync(): Promise<void> {
        const { signal } = this.disposal;
        const loads: Promise<void>[] = [];
        this.update();
        this.patches.forEach(({ box }) =>
            loads.push(withBoxLoadedAsync(this.ground.surface, 0, box, signal, () => {})),
        );
        await Promise.all(loads);
        signal.throwIfAborted();
        this.update();
    }

    /** Runs before each of the scene's physics steps. Call it yourself only if you step the physics engine yourself. */
    public update(): void {
        if (this.disposal.signal.aborted) {
            return;
        }
        this.updates++;
        this.followTerrain();
        this.findBodies();
        this.targets.forEach(({ riders, radius = this.options.radius }, target) => {
            const { isDisposed } = target as { isDisposed?: boolean | (() => boolean) };
            if (typeof isDisposed === "function" ? isDisposed.call(target) : isDisposed) {
                this.targets.delete(target);
            } else {
                riders.forEach((rider) => this.carry(rider, radius));
            }
        });
        this.patches.forEach((patch, column, row) => {
            if (this.updates - patch.lastWanted > (patch.isStale ? 0 : patience)) {
                patch.dispose();
                this.patches.delete(column, row);
            }
        });
    }

    private followTerrain(): void {
        const { origin, unit } = this.ground.frame;
        if (this.placement.some((value, at) => value !== (at < 3 ? origin[at] : unit[at - 3]))) {
            this.placement.set([...origin, ...unit]);
            this.patches.forEach((patch) => (patch.isStale = true));
        }
    }

    private findBodies(): void {
        for (const body of this.options.followAllBodies ? this.engine.getBodies() : []) {
            const known = this.targets.get(body);
            const isMoving = known || body.getMotionType() !== PhysicsMotionType.STATIC;
            if (isMoving && known?.riders.length !== (body.numInstances || 1)) {
                this.unfollow(body);
                this.targets.set(body, { ...known, riders: createRiders(body, this.ground.scene) });
            }
        }
    }

    private carry(rider: Rider, radius: number): void {
        const { ground } = this;
        const { position, velocity, footing } = rider;
        rider.measure();
        const isSupported = this.cover(rider, longestStep, 0);
        this.cover(rider, lookAhead, radius);

        // A height field is a thin sheet: what the ground rises past would fall for ever.
        const rise = (Number.isNaN(footing.y) ? NaN : (ground.heightAt(footing.x, footing.z) ?? NaN)) - footing.y;
        const height = ground.heightAt(position.x, position.z) ?? NaN;
        const clearance = position.y - height;
        const { level } = ground.query;
        if (rise > 0 && clearance < rider.size) {
            rider.lift?.(Math.min(rise, rider.size - clearance));
        }
        footing.set(position.x, level === 0 && clearance + (rise || 0) >= 0 ? height : NaN, position.z);

        // What flies high above a coarse level has no need to wait for the finest.
        const doubt = 4 * 2 ** level * Math.abs(ground.frame.unit[0]);
        rider.hold?.(!isSupported && !(clearance > rider.size + velocity.length() * longestStep + doubt));
    }

    /** Makes the patches within `margin` of a rider's way in the next `seconds`, and says whether all are there. */
    private cover({ position, velocity, size }: Rider, seconds: number, margin: number): boolean {
        const { ground, patches } = this;
        const { unit } = ground.frame;
        const most = mostCells * Math.min(Math.abs(unit[0]), Math.abs(unit[2]));
        const way = Math.max(Math.abs(velocity.x), Math.abs(velocity.z)) * (seconds / 2);
        // A very fast body gets only the first part of its way, or it would need thousands of patches.
        const share = (seconds / 2) * Math.min(1, most / 8 / way);
        const reach = Math.min(size + margin + Math.min(way, most / 8), most);
        const { min, max } = ground.boxToRef(
            position.x + velocity.x * share,
            position.z + velocity.z * share,
            reach,
            box,
        );
        const [left, bottom, right, top] = [min[0], min[1], max[0] - 1, max[1] - 1];
        let isCovered = true;
        for (let row = Math.floor(bottom / patchSize); row * patchSize < top; row++) {
            for (let column = Math.floor(left / patchSize); column * patchSize < right; column++) {
                const patch =
                    patches.get(column, row) ?? patches.set(column, row, new ColliderPatch(ground, column, row));
                patch.lastWanted = this.updates;
                if (patch.isStale && patch.build(this.options) && patch.body) {
                    this.onBodyCreatedObservable.notifyObservers(patch.body);
                }
                isCovered &&= patch.isBuilt;
            }
        }
        return isCovered;
    }
}
