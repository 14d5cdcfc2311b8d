import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

const [axis, turn] = [new Vector3(), new Quaternion()];

/** Turns a rotation's y axis to a direction of length 1 by the shortest way, which keeps its heading. */
export function standUpInPlace(rotation: Quaternion, up: Vector3): Quaternion {
    // From nearly upside down, the first turn is only a half turn about some axis.
    for (let count = 0; count < 2; count++) {
        axis.set(0, 1, 0).applyRotationQuaternionInPlace(rotation);
        Quaternion.FromUnitVectorsToRef(axis, up, turn).multiplyToRef(rotation, rotation).normalize();
    }
    return rotation;
}
