import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshShape } from "../../../core/meshShape.js";
import type { IScatterInstance } from "../instances.js";
import type { IPart } from "../parts.js";

export interface IModelHit {
    readonly instance: IScatterInstance;
    readonly distance: number;
    readonly part: number;
    /** In the instance's space. */
    readonly point: Vector3;
}

/** The triangles of a scatter's finest level, for rays whose directions have a length of 1. */
export class ModelShape {
    private readonly shapes: MeshShape[];

    public constructor(private readonly parts: readonly IPart[]) {
        this.shapes = parts.map(({ vertexData }) => new MeshShape(vertexData.positions!, vertexData.indices!));
    }

    /** Where a ray first meets an instance, from either side, if that is within its length. */
    public cast({ origin, direction, length }: Ray, instance: IScatterInstance): IModelHit | null {
        const { position, rotationQuaternion, scale } = instance;
        const back = rotationQuaternion.conjugate();
        const [from, along] = [origin.subtract(position), direction].map((each) =>
            each.applyRotationQuaternion(back).scaleInPlace(1 / scale),
        );
        const distances = this.shapes.map((shape) => shape.cast(from.asArray(), along.asArray(), 0, length));
        const distance = Math.min(...distances);
        const point = along.scaleInPlace(distance).addInPlace(from);
        return distance < length ? { instance, distance, part: distances.indexOf(distance), point } : null;
    }

    public describe({ instance, distance, part, point }: IModelHit, { origin, direction }: Ray): PickingInfo {
        const shape = this.shapes[part];
        const { positions, indices, normals, uvs } = this.parts[part].vertexData;
        shape.approach(point.asArray());
        const [a, b, c] = [0, 1, 2].map((corner) =>
            Vector3.FromArray(positions!, 3 * indices![shape.nearest.at + corner]),
        );
        const smooth = Vector3.FromArray([0, 1, 2].map((axis) => shape.valueAt(axis, 3, normals!)));
        const uv = uvs && new Vector2(shape.valueAt(0, 2, uvs), shape.valueAt(1, 2, uvs));
        const info = new PickingInfo();
        info.hit = true;
        info.distance = distance;
        info.pickedPoint = direction.scale(distance).addInPlace(origin);
        info.faceId = info.subMeshFaceId = 0;
        // A scatter's meshes lie in the world's own space. As on any mesh, the normal faces the ray.
        info.getNormal = (_, isSmooth = true) => {
            const local = isSmooth ? smooth : b.subtract(a).cross(c.subtract(a));
            const normal = local.applyRotationQuaternion(instance.rotationQuaternion).normalize();
            return normal.dot(direction) > 0 ? normal.negateInPlace() : normal;
        };
        info.getTextureCoordinates = () => uv?.clone() ?? null;
        return Object.assign(info, { instance });
    }
}
