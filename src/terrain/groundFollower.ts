import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { check, checkFinite, checkOptions } from "../core/checks.js";
import { focusPosition } from "../runtime/focus.js";
import type { ClipmapTerrain } from "./clipmapTerrain.js";
import { groundOf, type Ground } from "./ground.js";
import { moveUp } from "./moveUp.js";
import { retain } from "./retention.js";

export interface IGroundFollowerOptions {
    /** The distance to keep from the ground, in world units. 2 for a camera and 0 for any other node by default. */
    height?: number;
    /** Whether to stay at exactly that height, rather than at least. An orbiting camera walks by its target. */
    walk?: boolean;
}

/** Keeps a camera or a node above a terrain, or walking on it. Over a hole and outside the terrain it is left alone. */
export class GroundFollower {
    /** The distance to keep from the ground. */
    public height: number;
    /** Whether to stay at exactly that height, rather than at least. */
    public walk: boolean;
    /** Stops following. Disposing the node or the terrain does so too. */
    public readonly dispose: () => void;

    private readonly ground: Ground;

    public constructor(
        terrain: ClipmapTerrain,
        private readonly node: Camera | TransformNode,
        options: IGroundFollowerOptions = {},
    ) {
        const ground = (this.ground = groundOf(terrain));
        check(!!node?.getScene && !!node.position, "The second argument", "a camera or a transform node", node);
        this.height = checkOptions(options).height ?? ("globalPosition" in node ? 2 : 0);
        this.walk = options.walk ?? false;
        checkFinite("height", this.height);
        const retention = retain(ground, node, 4 * Math.abs(ground.frame.unit[0]));
        this.dispose = ground.own(() => {
            retention.release();
            observers.forEach((observer) => observer?.remove(true));
        });
        const update = (): void => this.update();
        const observers = [
            ground.scene.onBeforeRenderObservable.add(update),
            // Again after the observers that may have moved the node, but before the terrain follows it.
            ground.scene.onBeforeRenderTargetsRenderObservable.add(update, undefined, true),
            (node as TransformNode).onDisposeObservable.add(this.dispose),
        ];
        update();
    }

    /** Runs before each frame. Call it yourself only where no frames are drawn. */
    public update(): void {
        const { node, ground, height } = this;
        const orbiter = "rebuildAnglesAndRadius" in node ? (node as ArcRotateCamera) : null;
        if (orbiter && this.walk) {
            const { target } = orbiter;
            target.y = (ground.heightAt(target.x, target.z) ?? target.y - height) + height;
        }
        const { x, y, z } = focusPosition(node, ground.scene);
        const rise = (ground.heightAt(x, z) ?? NaN) + height - y;
        if (rise > 0 || (rise < 0 && this.walk && !orbiter)) {
            moveUp(node, rise);
            orbiter?.rebuildAnglesAndRadius();
            // Brings the node's matrices up to date for this frame.
            focusPosition(node, ground.scene);
        }
    }
}
