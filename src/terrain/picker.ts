import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { HeightRay } from "../core/heightRay.js";
import type { TextureClipmap } from "../runtime/textureClipmap.js";
import type { Ground } from "./ground.js";

/** Casts rays at a terrain, also for Babylon's own picking, to which its mesh alone is a point. */
export class Picker {
    private readonly caster: HeightRay;

    /** @param reach how far the rings of an endless terrain reach, in cells */
    public constructor(
        private readonly ground: Ground,
        private readonly mesh: Mesh,
        private readonly heights: TextureClipmap,
        reach: number,
    ) {
        this.caster = new HeightRay(ground.query, Math.max(reach, 4096));
        ground.own(this.caster.dispose);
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
        const { ground, caster } = this;
        const { origin, unit } = ground.frame;
        ground.frame.toSamples(from.x, from.z, caster.origin)[2] = (from.y - origin[1]) / unit[1];
        caster.direction.set([along.x / unit[0], along.z / unit[2], along.y / unit[1]]);
        const info = new PickingInfo();
        const t = caster.cast(length);
        if (t >= 0) {
            info.hit = true;
            info.distance = t * along.length();
            info.pickedPoint = along.scale(t).addInPlace(from);
            info.pickedMesh = this.mesh;
            info.faceId = info.subMeshFaceId = 0;
            // As on any mesh, the normal faces the ray.
            const normal = ground.normalToRef();
            normal.scaleInPlace(normal.dot(along) > 0 ? -1 : 1);
            info.getNormal = (inWorld) =>
                inWorld ? normal.clone() : normal.multiply(this.mesh.absoluteScaling).normalize();
            const { virtualSize, uvShift } = this.heights._stack.layout;
            const [u, v] = ground.query.point.map((sample, axis) => (sample + uvShift) / virtualSize[axis]);
            info.getTextureCoordinates = () => new Vector2(u, v);
        }
        return info;
    }
}
