import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import { Matrix, Vector3, type Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MapPoint } from "../../core/mapping.js";
import type { RayCaster, Surface } from "./surface.js";

/** Casts rays at a terrain, also for Babylon's own picking, to which its mesh alone is a point. */
export class Picker {
    private readonly cast: RayCaster;

    /** @param reach how far the rings of an endless terrain reach, in cells */
    public constructor(
        private readonly surface: Surface,
        private readonly mesh: Mesh,
        private readonly toUV: (point: MapPoint) => Vector2,
        reach: number,
    ) {
        this.cast = surface.createCaster(reach);
        mesh.intersects = ({ origin, direction, length }) => {
            const world = mesh.getWorldMatrix();
            const from = Vector3.TransformCoordinates(origin, world);
            return this.pick(from, Vector3.TransformNormal(direction, world), length);
        };
    }

    public pickWithRay(ray: Ray): PickingInfo {
        return Object.assign(this.pick(ray.origin, ray.direction, ray.length), { ray });
    }

    private pick(from: Vector3, along: Vector3, length: number): PickingInfo {
        const hit = this.cast(from, along, length);
        const info = new PickingInfo();
        if (hit) {
            info.hit = true;
            info.distance = hit.distance * along.length();
            info.pickedPoint = along.scale(hit.distance).addInPlace(from);
            info.pickedMesh = this.mesh;
            info.faceId = info.subMeshFaceId = 0;
            // As on any mesh, the normal faces the ray.
            const normal = this.surface.normalOf(hit);
            normal.scaleInPlace(normal.dot(along) > 0 ? -1 : 1);
            info.getNormal = (inWorld) =>
                inWorld
                    ? normal.clone()
                    : Vector3.TransformNormal(normal, Matrix.Transpose(this.mesh.getWorldMatrix())).normalize();
            info.getTextureCoordinates = () => this.toUV(hit.point);
        }
        return info;
    }
}
