import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";

/** Moves a node or a camera along the world's y, whatever its parent's transform. */
export function moveUp(node: Node & { position: Vector3 }, rise: number): void {
    const toLocal = node.parent?.computeWorldMatrix(true).clone().invert();
    if (toLocal) {
        node.position.addInPlace(Vector3.TransformNormal(new Vector3(0, rise, 0), toLocal));
    } else {
        node.position.y += rise;
    }
}
