import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Quaternion, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { standUpInPlace } from "../surface/upright.js";
import { stepWithin } from "./moveUp.js";

/** Turns a node's y axis, or a camera's up vector, to a direction of the world. */
export function standUp(node: Camera | TransformNode, up: Vector3): void {
    const ownUp = stepWithin(node.parent, up).normalizeToNew();
    if (!("upVector" in node)) {
        standUpInPlace((node.rotationQuaternion ??= Quaternion.FromEulerVector(node.rotation)), ownUp);
    } else if (!node.upVector.equalsWithEpsilon(ownUp, 1e-6)) {
        node.upVector = ownUp;
    }
}
