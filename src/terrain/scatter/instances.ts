import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createMapPoint } from "../../core/mapping.js";
import { matrixIndex, matrixLength } from "../../core/scatter/cell.js";
import type { ScatterField } from "../../core/scatter/field.js";
import type { Surface } from "../surface/surface.js";

/** One of a scatter's instances, in the world, at its full size. */
export interface IScatterInstance {
    /** Its foot, on the ground that queries give. */
    readonly position: Vector3;
    readonly rotationQuaternion: Quaternion;
    readonly scale: number;
}

/** The instances of a field that are within `radius` of the upright line through a point. */
export function instancesNear(
    surface: Surface,
    field: ScatterField,
    center: Vector3,
    radius: number,
): IScatterInstance[] {
    const { mapping } = surface;
    const { side } = field.grid;
    const [matrix, point, way] = [new Matrix(), createMapPoint(), new Vector3()];
    const up = mapping.upToRef(center, new Vector3());
    const instances: IScatterInstance[] = [];
    for (const { isShown, count, matrices, column, row } of field.slots) {
        for (let at = 0; isShown && at < count * matrixLength; at += matrixLength) {
            point[0] = column * side[0] + matrices[at + matrixIndex.x];
            point[1] = row * side[1] + matrices[at + matrixIndex.y];
            point[2] = matrices[at + matrixIndex.height];
            mapping.toWorld(point, way).subtractInPlace(center);
            if (Vector3.CrossToRef(way, up, way).lengthSquared() <= radius * radius) {
                const position = mapping.toWorld(surface.findAt(point)?.point ?? point, new Vector3());
                const scale = Math.hypot(matrices[at + 4], matrices[at + 5], matrices[at + 6]);
                for (let axis = 0; axis < 3; axis++) {
                    const { x, y, z } = mapping
                        .tiltInPlace(point, way.fromArray(matrices, at + 4 * axis))
                        .scaleInPlace(1 / (scale || 1));
                    matrix.setRowFromFloats(axis, x, y, z, 0);
                }
                instances.push({ position, rotationQuaternion: Quaternion.FromRotationMatrix(matrix), scale });
            }
        }
    }
    return instances;
}
