import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PlanetMapping } from "../../../core/planet/planetMapping.js";

const [north, position] = [new Vector3(), new Vector3()];
const [squash, view] = [Matrix.Identity(), new Matrix()];
const ownNorth = [0, 0, 1];

/**
 * An `Atmosphere` is a sphere around the origin. This gives what it reads of a camera, in a space that is centred on
 * the planet and stretched along its axis into that sphere. So the two have one horizon, from any place and height.
 * The result is good until the next call.
 */
export function sphereView(camera: Camera, mapping: PlanetMapping): Camera {
    const polarShare = Math.sqrt(1 - mapping.body.eccentricitySquared);
    const { x, y, z } = mapping.turnToWorld(ownNorth, north);
    const { center } = mapping;
    camera.globalPosition.subtractFromFloatsToRef(center[0], center[1], center[2], position);
    north.scaleAndAddToRef((1 / polarShare - 1) * Vector3.Dot(position, north), position);
    const less = polarShare - 1;
    squash.setRowFromFloats(0, 1 + less * x * x, less * x * y, less * x * z, 0);
    squash.setRowFromFloats(1, less * y * x, 1 + less * y * y, less * y * z, 0);
    squash.setRowFromFloats(2, less * z * x, less * z * y, 1 + less * z * z, 0);
    return {
        minZ: camera.minZ,
        globalPosition: position,
        getViewMatrix: () => squash.multiplyToRef(camera.getViewMatrix(), view),
        getProjectionMatrix: () => camera.getProjectionMatrix(),
        getForwardRayToRef: camera.getForwardRayToRef.bind(camera),
        // With no floating origin, it would take the ground for a plane.
        getScene: () => ({ floatingOriginMode: true, getEngine: () => camera.getEngine() }),
    } as unknown as Camera;
}
