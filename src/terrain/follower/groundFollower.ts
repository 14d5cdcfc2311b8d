import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { check, checkFinite, checkOptions } from "../../core/checks.js";
import { focusPosition } from "../../runtime/focus.js";
import type { ClipmapTerrain } from "../clipmapTerrain.js";
import type { ClipmapPlanet } from "../planet/clipmapPlanet.js";
import { surfaceOf, type Surface } from "../surface/surface.js";
import { retain } from "../surface/retention.js";
import { moveUp } from "./moveUp.js";
import { Orbit } from "./orbit.js";
import { standUp } from "./standUp.js";
import { Trail } from "./trail.js";

export interface IGroundFollowerOptions {
    /** The distance to keep from the ground, in world units. 2 for a camera and 0 for any other node by default. */
    height?: number;
    /** Whether to stay at exactly that height, rather than at least. An orbiting camera walks by its target. */
    walk?: boolean;
    /** Whether the node starts in a cave. False by default. */
    isUnderground?: boolean;
    /** On a planet: whether the node's y axis, or a camera's `upVector`, is turned to local up. As `walk` by default. */
    upright?: boolean;
}

/** What crosses a hole climbs the other side if its feet are no further than this under it, and its eye is above it. */
const highestStep = 0.5;
/** A limit on its radius draws an orbiting camera in as it is raised, so one raise may not be enough. */
const mostRaises = 16;

const up = new Vector3();

/**
 * Keeps a camera or a node above a terrain or a planet with its sea, or walking on it, except over a hole, in a cave and
 * outside the terrain.
 */
export class GroundFollower {
    /** Whether to stay at exactly `height`, rather than at least. */
    public walk: boolean;
    /** Stops following. Disposing the node or the terrain does so too. */
    public readonly dispose: () => void;

    private readonly surface: Surface;
    private readonly trail: Trail;
    private readonly orbit: Orbit | null;
    private readonly targetTrail: Trail;
    private readonly upright?: boolean;
    private distance = 0;
    /** How far an orbiting camera was last raised. */
    private lift = 0;

    public constructor(
        terrain: ClipmapTerrain | ClipmapPlanet,
        private readonly node: Camera | TransformNode,
        options: IGroundFollowerOptions = {},
    ) {
        const surface = (this.surface = surfaceOf(terrain));
        check(!!node?.getScene && !!node.position, "The second argument", "a camera or a transform node", node);
        check(
            !("flyToAsync" in node),
            "The second argument",
            "no GeospatialCamera, which a planet keeps above ground",
            node,
        );
        this.height = checkOptions(options).height ?? ("globalPosition" in node ? 2 : 0);
        this.walk = options.walk ?? false;
        this.upright = options.upright;
        this.orbit = "rebuildAnglesAndRadius" in node ? new Orbit(node as ArcRotateCamera) : null;
        this.trail = new Trail(surface);
        this.targetTrail = new Trail(surface);
        this.isUnderground = options.isUnderground ?? false;
        const retention = retain(surface, node, 4 * Math.abs(surface.mapping.scale[0]));
        this.dispose = surface.own(() => {
            retention.release();
            observers.forEach((observer) => observer?.remove(true));
        });
        const update = (): void => this.update();
        const observers = [
            // Inputs and animations then act on the camera's own angles.
            this.orbit && surface.scene.onBeforeAnimationsObservable.add(() => this.orbit!.restore()),
            surface.scene.onBeforeRenderObservable.add(update),
            // Again after the observers that may have moved the node, but before the terrain follows it.
            surface.scene.onBeforeRenderTargetsRenderObservable.add(update, undefined, true),
            (node as TransformNode).onDisposeObservable.add(this.dispose),
        ];
        update();
    }

    /** The distance to keep from the ground. */
    public get height(): number {
        return this.distance;
    }

    public set height(height: number) {
        checkFinite("height", height);
        this.distance = height;
    }

    /** Whether the node, or an orbiting camera's target, has gone under the ground through a hole. Set it to teleport there. */
    public get isUnderground(): boolean {
        return (this.orbit ? this.targetTrail : this.trail).isUnderground;
    }

    public set isUnderground(isUnderground: boolean) {
        for (const trail of [this.trail, this.targetTrail]) {
            Object.assign(trail, { isUnderground, isOverHole: false }).last.setAll(NaN);
        }
    }

    private get step(): number {
        return Math.max(highestStep - this.height, 0);
    }

    /** Runs before each frame. Call it yourself only where no frames are drawn. */
    public update(): void {
        const { node, orbit, trail } = this;
        node.parent?.computeWorldMatrix(true);
        if (orbit) {
            this.updateOrbit(orbit);
        } else {
            this.standUpAt(null);
            trail.goTo(this.locate(), this.step);
            const rise = this.riseOf(trail);
            if (rise > 0 || (rise < 0 && this.walk)) {
                moveUp(node.position, node.parent, this.upAt(trail.last, rise));
                trail.last.copyFrom(this.locate());
            }
        }
    }

    private updateOrbit(orbit: Orbit): void {
        const { node, surface, trail, targetTrail } = this;
        orbit.restore();
        // Also brings up to date a target that follows a mesh.
        this.locate();
        this.standUpAt(orbit.target);
        targetTrail.goTo(orbit.target, this.step);
        const targetRise = this.walk && orbit.ownsTarget && this.riseOf(targetTrail);
        if (targetRise) {
            const move = this.upAt(targetTrail.last, targetRise);
            moveUp((node as ArcRotateCamera).target, node.parent, move);
            targetTrail.last.addInPlace(move);
        }

        // It passes a hole at the height at which it was seen.
        const own = this.locate().clone();
        trail.goTo(own.add(this.upAt(own, this.lift)), this.step);
        trail.isUnderground ||= targetTrail.isUnderground && trail.clearance < this.lift;
        let rise = trail.isOverHole ? this.lift : this.riseOf(trail) + this.lift;
        for (let turn = 0; turn < mostRaises && rise > 1e-6; turn++) {
            orbit.raise(this.upAt(own, rise));
            rise = this.height - surface.clearanceOf(this.locate());
        }
        const { mapping } = surface;
        this.lift = mapping.altitudeOf(trail.last.copyFrom(this.locate())) - mapping.altitudeOf(own);
    }

    /** @param point whose up counts, if not the node's own place */
    private standUpAt(point: Readonly<Vector3> | null): void {
        if ((this.upright ?? this.walk) && this.surface.mapping.curvature) {
            standUp(this.node, this.upAt(point ?? this.locate(), 1));
        }
    }

    /** A step upward at a point. Valid until the next call. */
    private upAt(point: Readonly<Vector3>, rise: number): Vector3 {
        return this.surface.mapping.upToRef(point, up).scaleInPlace(rise);
    }

    /** How far the end of a trail is under the height to keep. NaN where it is left alone. */
    private riseOf({ isUnderground, clearance }: Trail): number {
        return isUnderground ? NaN : this.height - clearance;
    }

    /** Where the node is. Brings its matrices up to date for this frame. */
    private locate(): Readonly<Vector3> {
        return focusPosition(this.node, this.surface.scene);
    }
}
