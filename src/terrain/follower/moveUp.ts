import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";

/** A step in the world, in the space of a parent. */
export function stepWithin(parent: Node | null, step: Vector3): Vector3 {
    return parent ? Vector3.TransformNormal(step, parent.getWorldMatrix().clone().invert()) : step;
}

/** Moves a point by a step in the world, whatever the transform of the parent in whose space it is. */
export function moveUp(point: Vector3, parent: Node | null, rise: Vector3): void {
    point.addInPlace(stepWithin(parent, rise));
}
