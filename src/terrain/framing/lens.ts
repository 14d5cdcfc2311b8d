import type { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { halt } from "./halt.js";

/** Where a camera is to stand and look, in world space, and how far it has to see. */
export interface IShot {
    eye: Vector3;
    target: Vector3;
    range: number;
}

/** The most that a 24-bit depth buffer spans before distant ridges show through each other. */
const depthRatio = 100_000;

/** Half of the view's width and height, at a distance of 1. */
export function spreadOf(camera: Camera): [x: number, y: number] {
    const ratio = camera.getEngine().getAspectRatio(camera);
    // A canvas that is not laid out yet has no shape.
    const aspect = ratio > 0 && ratio < Infinity ? ratio : 1;
    const spread = Math.tan(camera.fov / 2);
    return camera.fovMode === Camera.FOVMODE_VERTICAL_FIXED ? [spread * aspect, spread] : [spread, spread / aspect];
}

export function aim(camera: TargetCamera, { eye, target, range }: IShot): void {
    halt(camera);
    const toLocal = camera.parent?.computeWorldMatrix(true).clone().invert();
    const [from, to] = [eye, target].map((point) => (toLocal ? Vector3.TransformCoordinates(point, toLocal) : point));
    if ("rebuildAnglesAndRadius" in camera) {
        const orbiting = camera as ArcRotateCamera;
        // In place, as the target may be a clipmap's focus. A target that is a mesh's position is not ours to move.
        orbiting.setTarget(orbiting.targetHost ? to : orbiting.target.copyFrom(to), false, true);
        orbiting.setPosition(from);
    } else {
        camera.position.copyFrom(from);
        camera.setTarget(to);
    }
    // The view's units are the parent's.
    const distance = Vector3.Distance(from, to);
    camera.maxZ = (range * distance) / Vector3.Distance(eye, target);
    camera.minZ = camera.maxZ / depthRatio;
    if (camera.mode === Camera.ORTHOGRAPHIC_CAMERA) {
        const [x, y] = spreadOf(camera).map((spread) => spread * distance);
        Object.assign(camera, { orthoLeft: -x, orthoRight: x, orthoBottom: -y, orthoTop: y });
    }
    camera.getViewMatrix(true);
}
