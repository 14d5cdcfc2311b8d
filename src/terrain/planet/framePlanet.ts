import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Box } from "../../core/box.js";
import { check } from "../../core/checks.js";
import { clamp } from "../../core/clamp.js";
import { faceCount } from "../../core/planet/cube.js";
import { latitudeOf, longitudeOf, lonLatToUp } from "../../core/planet/ellipsoid.js";
import { focusPosition } from "../../runtime/focus.js";
import { halt } from "../framing/halt.js";
import { aim, spreadOf } from "../framing/lens.js";
import type { IGroundBounds } from "../framing/survey.js";
import { fitClipPlanes } from "./clipPlanes.js";
import { isGeospatial } from "./geospatialCameras.js";
import type { PlanetSurface } from "./planetSurface.js";

/** Along a face's side, at the level that is read. */
const surveyCells = 32;
/** Over a pole, north would not be up. */
const highestLatitude = 80;
const margin = 1.04;

export async function framePlanetAsync(surface: PlanetSurface, camera: Camera): Promise<IGroundBounds> {
    const isAimable = isGeospatial(camera) || typeof (camera as TargetCamera)?.setTarget === "function";
    check(isAimable, "camera", "a free, universal, arc-rotate or geospatial camera", camera);
    const highest = await findHighestAsync(surface);
    const { mapping } = surface;
    const reach = mapping.body.radius + Math.max(highest, mapping.seaLevel);
    const distance = reach * Math.hypot(1, margin / Math.min(...spreadOf(camera)));
    const target = Vector3.FromArray(mapping.center);
    const place = new Float64Array(3);
    mapping.placeUnder(focusPosition(camera, surface.scene), place);
    lonLatToUp(longitudeOf(place), clamp(latitudeOf(place), -highestLatitude, highestLatitude), place);
    if (isGeospatial(camera)) {
        halt(camera);
        // It looks down towards the world's origin, wherever the planet is.
        const outward = target.equals(Vector3.ZeroReadOnly)
            ? mapping.turnToWorld(place, new Vector3())
            : target.normalizeToNew();
        const radius = distance - mapping.body.radius;
        camera.limits.radiusMax = Math.max(camera.limits.radiusMax, radius);
        Object.assign(camera, {
            center: outward.scale(mapping.body.radius).addInPlace(target),
            yaw: 0,
            pitch: 0,
            radius,
        });
    } else {
        const north = mapping.turnToWorld([0, 0, 1], new Vector3());
        const toLocal = camera.parent?.computeWorldMatrix(true).clone().invert();
        const up = toLocal ? Vector3.TransformNormal(north, toLocal).normalize() : north;
        camera.upVector = up.clone();
        const eye = mapping.turnToWorld(place, new Vector3()).scaleInPlace(distance).addInPlace(target);
        aim(camera as TargetCamera, { eye, target, range: distance + reach });
        if (!("rebuildAnglesAndRadius" in camera)) {
            rollUpTo(camera as TargetCamera, up);
        }
    }
    fitClipPlanes(surface, camera);
    const half = new Vector3().setAll(reach);
    return { min: target.subtract(half), max: target.add(half) };
}

/** A free camera overwrites its `upVector` from its rotation: whenever its roll changes, or in every frame. */
function rollUpTo(camera: TargetCamera, up: Vector3): void {
    if (camera.rotationQuaternion || camera.updateUpVectorFromRotation) {
        const lookAt = camera.getScene().useRightHandedSystem ? Matrix.LookAtRH : Matrix.LookAtLH;
        const turn = Quaternion.FromRotationMatrix(lookAt(camera.position, camera.target, up).invert());
        camera.rotationQuaternion?.copyFrom(turn);
        turn.toEulerAnglesToRef(camera.rotation);
    }
    camera.upVector.copyFrom(up);
    camera.getViewMatrix(true);
}

/** As a coarse level has it. */
async function findHighestAsync(surface: PlanetSurface): Promise<number> {
    const {
        source,
        mapping: { cube },
    } = surface;
    const level = Math.log2(cube.cells / surveyCells);
    const highests = Array.from({ length: faceCount }, (_, face) => {
        const box = cube.boxToRef(face, level, 0, true, new Box());
        const measure = (): number => {
            const heights = new Float32Array(box.cellCount);
            source.read(level, box, heights);
            return Math.max(...heights);
        };
        return surface.withBoxAsync(level, box, measure);
    });
    return Math.max(...(await Promise.all(highests)));
}
