import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import { abortError, check, checkOptions } from "../../core/checks.js";
import type { EditWatcher } from "../../core/edits/callQueue.js";
import { withBoxLoadedAsync } from "../../core/loadBox.js";
import type { Mapping } from "../../core/mapping.js";
import type { ClipmapTerrain } from "../clipmapTerrain.js";
import type { ClipmapPlanet } from "../planet/clipmapPlanet.js";
import type { IScatterHit } from "../scatter/touch/hit.js";
import { surfaceOf, type Surface } from "../surface/surface.js";
import { checkRadius } from "../surface/retention.js";
import { boxesUnder } from "./footing.js";
import type { IAttractor } from "./havok/gravity.js";
import { Havok } from "./havok/havok.js";
import { InstanceColliders } from "./instances/instanceColliders.js";
import { Lifter } from "./lifter.js";
import { Newcomers } from "./newcomers.js";
import { mostCells, Patches } from "./patches.js";
import type { ColliderTarget } from "./colliderTarget.js";
import { createRiders, longestStep, lookAhead, type Rider } from "./rider.js";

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
    /**
     * Meshes let a ball roll more smoothly than height fields, the default, but are slower to make and less exact. A
     * planet has only meshes.
     */
    shape?: "heightField" | "mesh";
    /** A planet's, in metres a second squared. By default as strong as the scene's, whose place it takes. */
    gravity?: number;
}

/** At this radius, 32 bits tell positions apart to 8 mm. */
const largestWithoutRegions = 1e5;

/**
 * Gives a terrain or a planet Physics V2 colliders, in patches around all that moves, and its scatters' instances
 * theirs. A planet also gets gravity.
 */
export class TerrainColliders {
    /** Hears of each static body, of a patch or an instance, as it is made, for collision filters and callbacks. */
    public readonly onBodyCreatedObservable = new Observable<PhysicsBody>();
    /** Removes the colliders, and lets go of the bodies that wait for heights. Disposing the terrain does so too. */
    public readonly dispose: () => void;

    private readonly surface: Surface;
    private readonly engine: PhysicsEngine;
    private readonly options: Required<Omit<ITerrainCollidersOptions, "gravity">>;
    private readonly attractor: IAttractor | null;
    private readonly havok: Havok;
    private readonly patches: Patches;
    private readonly instances: InstanceColliders;
    private readonly newcomers: Newcomers;
    private readonly lifter: Lifter;
    private readonly isRadiusAsked: boolean;
    /** `radius` is undefined for one that has none of its own. */
    private readonly targets = new Map<ColliderTarget, { riders: Rider[]; radius?: number }>();
    private readonly disposal = new AbortController();
    /** Where the terrain was when each target that is new since the last update was made or followed. */
    private births: WeakMap<ColliderTarget, Mapping> | null = null;
    /** Whether all targets have been tracked since the last update, and since the last of them was made. */
    private isSurveyed = false;

    public constructor(terrain: ClipmapTerrain | ClipmapPlanet, options: ITerrainCollidersOptions = {}) {
        const surface = (this.surface = surfaceOf(terrain));
        checkOptions(options);
        this.engine = surface.scene.getPhysicsEngine?.() as PhysicsEngine;
        if (this.engine?.getPluginVersion() !== 2) {
            throw new Error("TerrainColliders need Physics V2. Call scene.enablePhysics with a HavokPlugin first.");
        }
        const { follow = [], followAllBodies = true, radius = 8 * surface.mapping.cellSize } = options;
        const { curvature } = surface.mapping;
        const { friction = 0.5, restitution = 0, shape = curvature ? "mesh" : "heightField", gravity } = options;
        this.options = { follow, followAllBodies, radius, friction, restitution, shape };
        this.isRadiusAsked = options.radius !== undefined;
        checkRadius(surface, radius, mostCells);
        check(friction >= 0, "friction", "0 or more", friction);
        check(restitution >= 0, "restitution", "0 or more", restitution);
        check(shape === "heightField" || shape === "mesh", "shape", '"heightField" or "mesh"', shape);
        check(Array.isArray(follow), "follow", "an array", follow);
        check(!curvature || shape === "mesh", "shape", '"mesh" on a planet, as height fields are flat', shape);
        if (gravity !== undefined) {
            check(curvature > 0, "gravity", "left out for a terrain, which has the scene's", gravity);
            check(Number.isFinite(gravity) && gravity >= 0, "gravity", "a number of 0 or more", gravity);
        }
        this.havok = Havok.Of(this.engine);
        if (curvature && curvature < 1 / largestWithoutRegions && !this.havok.hasRegions) {
            throw new Error(
                `A planet with a radius of ${Math.round(1 / curvature / 1000)} km is too large for Havok's 32-bit floats. ` +
                    "Create the engine with useLargeWorldRendering: true (a NullEngine's scene with useFloatingOrigin: " +
                    "true), and the HavokPlugin without disableWorldRegions, or keep to a radius of 100 km.",
            );
        }
        this.attractor = curvature ? { surface, strength: () => gravity ?? this.engine.gravity.length() } : null;
        const announce = (body: PhysicsBody): void => void this.onBodyCreatedObservable.notifyObservers(body);
        this.patches = new Patches(surface, this.havok, this.options, announce);
        this.instances = new InstanceColliders(terrain, surface, this.havok, announce);
        this.newcomers = new Newcomers(surface, this.patches);
        this.lifter = new Lifter(this.newcomers, this.patches, this.options, this.havok);
        follow.forEach((target) => this.follow(target));
        this.dispose = surface.own(() => {
            this.disposal.abort(abortError("TerrainColliders"));
            observers.forEach((observer) => observer.remove(true));
            stops.forEach((stop) => stop());
            this.targets.forEach((_, target) => this.unfollow(target));
            this.patches.dispose();
            this.instances.dispose();
            this.lifter.dispose();
        });
        const observers = [
            surface.scene.onBeforePhysicsObservable.add(() => this.update()),
            this.havok.onNewBodyObservable.add((body) => this.noteBirth(body)),
        ];
        const watcher: EditWatcher = (box) => (this.survey(), this.newcomers.expect(box));
        const stops = surface.source.pendingEdits.map((edits) => edits.watch(watcher));
        if (this.attractor) {
            stops.push(this.havok.gravity.add(this.attractor));
        }
        this.update();
    }

    /** The static bodies that there are now, of the ground and of instances. */
    public get bodies(): PhysicsBody[] {
        const bodies: PhysicsBody[] = [];
        this.patches.all.forEach((patch) => bodies.push(...patch.bodies.values()));
        return [...bodies, ...this.instances.bodies];
    }

    /** The instance that a body of a collision or a query stands for, and its scatter. `null` for any other body. */
    public getInstanceOf(body: PhysicsBody | null | undefined): IScatterHit | null {
        return body ? this.instances.find(body) : null;
    }

    /** What a body falls by at a point, for character controllers: the nearest planet's gravity, or else the scene's. */
    public getGravity(position: Vector3, result = new Vector3()): Vector3 {
        check(Number.isFinite(position?.x + position?.y + position?.z), "position", "a finite Vector3", position);
        return this.havok.gravity.pullToRef(position, result) ?? result.copyFrom(this.engine.gravity);
    }

    /** Keeps colliders within `radius` of a character controller, a body, a node or a point. */
    public follow(target: ColliderTarget, radius?: number): void {
        const isTarget = ["checkSupport", "getMotionType", "getScene", "z"].some((key) => key in Object(target));
        check(isTarget, "The target", "a character controller, a body, a node or a Vector3", target);
        checkRadius(this.surface, radius === undefined ? this.options.radius : radius, mostCells);
        const riders = this.targets.get(target)?.riders ?? createRiders(target, this.surface.scene, this.havok);
        this.targets.set(target, { riders, radius });
        this.noteBirth(target);
    }

    public unfollow(target: ColliderTarget): void {
        this.targets.get(target)?.riders.forEach((rider) => {
            rider.hold?.(false);
            this.newcomers.delete(rider);
        });
        this.targets.delete(target);
    }

    /** Resolves when there are colliders around all the targets, where they are now, with the edits called so far. */
    public async whenReadyAsync(): Promise<void> {
        const { signal } = this.disposal;
        this.update();
        const loads = [this.instances.whenAtHandAsync(signal)];
        const { source } = this.surface;
        this.patches.all.forEach(({ box }) =>
            loads.push(
                withBoxLoadedAsync(source, 0, box, signal, () => {}),
                source.whenChangedAsync(box, signal),
            ),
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
        this.patches.beginUpdate();
        this.instances.beginUpdate(this.patches.hasMoved);
        this.findBodies();
        const isLoading = this.surface.source.pendingEdits.some((edits) => edits.isLoading());
        this.forEachRider((rider, target, radius) => {
            this.track(rider, target);
            this.carry(rider, radius, isLoading);
        });
        if (this.lifter.hasWork) {
            this.lifter.lift([...this.targets.values()].flatMap(({ riders }) => riders));
        }
        this.patches.endUpdate();
        this.instances.endUpdate();
        this.newcomers.endUpdate();
        this.births = null;
        this.isSurveyed = false;
    }

    private noteBirth(target: ColliderTarget): void {
        if (!this.births?.has(target)) {
            (this.births ??= new WeakMap()).set(target, this.surface.mapping.clone());
        }
        this.isSurveyed = false;
    }

    /** Before an edit, finds what has been made or teleported, and so was put on the ground as it was without it. */
    private survey(): void {
        const { isSurveyed } = this;
        if (this.surface.scene.getPhysicsEngine() !== this.engine) {
            return;
        }
        if (!isSurveyed) {
            this.findBodies();
        }
        this.forEachRider(
            (rider, target) => (!isSurveyed || rider.canTeleport) && rider.key && this.track(rider, target),
        );
        this.isSurveyed = true;
    }

    private forEachRider(visit: (rider: Rider, target: ColliderTarget, radius?: number) => void): void {
        this.targets.forEach(({ riders, radius }, target) => {
            const { isDisposed } = target as { isDisposed?: boolean | (() => boolean) };
            if (typeof isDisposed === "function" ? isDisposed.call(target) : isDisposed) {
                this.unfollow(target);
            } else {
                riders.forEach((rider) => visit(rider, target, radius));
            }
        });
    }

    private track(rider: Rider, target: ColliderTarget): void {
        const { isNew } = rider;
        const isTeleported = rider.track(this.surface.mapping);
        if (rider.standUp && this.attractor && this.attractor === this.havok.gravity.nearestTo(rider.position)) {
            rider.standUp();
        }
        if (rider.lift && isNew) {
            this.newcomers.add(rider, this.births?.get(target));
        } else if (rider.lift && isTeleported) {
            this.newcomers.addTeleported(rider);
            this.lifter.forget(rider);
            rider.clearance = NaN;
        }
    }

    private findBodies(): void {
        for (const body of this.engine.getBodies()) {
            const known = this.targets.get(body);
            const isFollowed =
                known || (this.options.followAllBodies && body.getMotionType() !== PhysicsMotionType.STATIC);
            if (isFollowed && known?.riders.length !== (body.numInstances || 1)) {
                this.unfollow(body);
                this.targets.set(body, { ...known, riders: createRiders(body, this.surface.scene, this.havok) });
            }
        }
    }

    private carry(rider: Rider, ownRadius: number | undefined, isLoading: boolean): void {
        const radius = ownRadius ?? this.options.radius;
        const { surface, patches } = this;
        const { position, velocity } = rider;
        // It may have been put where an edit that still waits will make room for it.
        const isEarly =
            this.newcomers.has(rider) && boxesUnder(rider, patches.place).some((box) => surface.source.willChange(box));
        const isSupported = patches.cover(rider, longestStep, 0) && !isEarly;
        patches.cover(rider, lookAhead, radius);
        const lateHeight = this.instances.cover(rider, radius, this.isRadiusAsked || ownRadius !== undefined);
        this.lifter.watch(rider, isSupported);
        const ground = surface.findUnder(position);
        rider.clearance = patches.place.altitudeOf(position) - (ground ? surface.heightOf(ground) : NaN);
        // What flies high above a coarse level has no need to wait for the finest.
        const doubt = 4 * 2 ** (ground?.cell.level ?? 0) * Math.abs(patches.place.scale[0]);
        const isHigh = rider.clearance > rider.size + velocity.length() * longestStep + doubt + lateHeight;
        rider.hold?.(isLoading || isEarly || !((isSupported && lateHeight === 0) || isHigh));
    }
}
