import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";

/** Moves a point along the world's y, whatever the transform of the parent in whose space it is. */
export function moveUp(point: Vector3, parent: Node | null, rise: number): void {
    const toLocal = parent?.getWorldMatrix().clone().invert();
    if (toLocal) {
        point.addInPlace(Vector3.TransformNormal(new Vector3(0, rise, 0), toLocal));
    } else {
        point.y += rise;
    }
}
