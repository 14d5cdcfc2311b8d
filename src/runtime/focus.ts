import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** What a clipmap keeps its finest detail around: a point, a node, or, if `null`, the active camera. */
export type Focus = Vector3 | Node | null;

/** A scene that a frame graph draws has no active camera between its passes. */
export function mainCamera(scene: Scene): Camera | null {
    return scene.activeCameras?.[0] ?? scene.activeCamera ?? scene.frameGraph?.findMainCamera() ?? null;
}

/** Where a focus is now, in world space. With no focus and no camera, that is the origin. */
export function focusPosition(focus: Focus, scene: Scene): Readonly<Vector3> {
    const target = focus ?? mainCamera(scene);
    if (!target) {
        return Vector3.ZeroReadOnly;
    }
    if (!("getScene" in target)) {
        return target;
    }
    if ("globalPosition" in target) {
        target.parent?.computeWorldMatrix(true);
        // Brings `globalPosition` up to date, which keeps all 64 bits where a matrix may not.
        (target as Camera).getViewMatrix();
        return (target as Camera).globalPosition;
    }
    target.computeWorldMatrix(true);
    return (target as TransformNode).getAbsolutePosition?.() ?? target.getWorldMatrix().getTranslation();
}
