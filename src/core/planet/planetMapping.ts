import { Box } from "../box.js";
import { Mapping, type IVector, type MapPoint } from "../mapping.js";
import type { IBody } from "./body.js";
import { angleOver, capToRef } from "./cap.js";
import { axisAlong, axisOf, faceCount, signOf, type Cube } from "./cube.js";
import { pointToUp, upToPoint } from "./ellipsoid.js";

const [up, local] = [new Float64Array(3), new Float64Array(3)];
/** The level x and z at the place in hand, in the body's axes. */
const [levelX, levelZ] = [new Float64Array(3), new Float64Array(3)];
const turned = { x: 0, y: 0, z: 0 };

/** Where the samples of a planet's atlas lie in the world. A height is in metres along the ellipsoid's normal. */
export class PlanetMapping extends Mapping {
    /** In the world. */
    public readonly center = new Float64Array(3);
    /** The world direction of each of the body's axes. A left-handed scene mirrors them. */
    public readonly axes = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

    public constructor(
        public readonly body: IBody,
        public readonly cube: Cube,
        isRightHanded: boolean,
    ) {
        super();
        this.setHandedness(isRightHanded);
        this.axes[4] = isRightHanded ? 1 : -1;
    }

    public get isRightHanded(): boolean {
        return this.scale[1] < 0;
    }

    public override get curvature(): number {
        return 1 / this.body.radius;
    }

    /** Finds the place under a point of the world, in the body's axes, and returns the point's height. */
    public placeUnder({ x, y, z }: Readonly<IVector>, result: Float64Array): number {
        const { center } = this;
        return pointToUp(this.body, this.turnToBody(x - center[0], y - center[1], z - center[2], result), result);
    }

    /** The point of the world at a height over a place. */
    public pointOver<T extends IVector>(place: ArrayLike<number>, height: number, result: T): T {
        const { center } = this;
        this.turnToWorld(upToPoint(this.body, place, height, local), result);
        result.x += center[0];
        result.y += center[1];
        result.z += center[2];
        return result;
    }

    public turnToBody(x: number, y: number, z: number, result: Float64Array): Float64Array {
        const { axes } = this;
        for (let axis = 0, at = 0; axis < 3; axis++, at += 3) {
            result[axis] = x * axes[at] + y * axes[at + 1] + z * axes[at + 2];
        }
        return result;
    }

    public turnToWorld<T extends IVector>(direction: ArrayLike<number>, result: T): T {
        const { axes } = this;
        result.x = direction[0] * axes[0] + direction[1] * axes[3] + direction[2] * axes[6];
        result.y = direction[0] * axes[1] + direction[1] * axes[4] + direction[2] * axes[7];
        result.z = direction[0] * axes[2] + direction[1] * axes[5] + direction[2] * axes[8];
        return result;
    }

    /** @param face whose grid to count in, if not that of the face under the point */
    public override toMap(point: Readonly<IVector>, result: MapPoint = new Float64Array(3), face?: number): MapPoint {
        result[2] = this.placeUnder(point, up);
        return this.cube.locate(up, result, face);
    }

    public override toWorld<T extends IVector>(point: ArrayLike<number>, result: T): T {
        return this.pointOver(this.cube.upToRef(point[0], point[1], up), point[2], result);
    }

    public override altitudeOf(point: Readonly<IVector>): number {
        return this.placeUnder(point, up);
    }

    public override upToRef<T extends IVector>(point: Readonly<IVector>, result: T): T {
        this.placeUnder(point, up);
        return this.turnToWorld(up, result);
    }

    public override normalToRef<T extends IVector>(
        { slopeX, slopeY }: { slopeX: number; slopeY: number },
        point: ArrayLike<number>,
        result: T,
    ): T {
        const face = this.levelAt(point);
        const outward = axisOf(face);
        const perAngle = 1 / this.cube.cellAngle / (this.body.radius + point[2]);
        result.x = result.z = 0;
        result.y = 1;
        for (let along = 0; along < 2; along++) {
            // The gradient of the angle about the face's other axis.
            const axis = axisAlong(face, along);
            const rise = (signOf(face) * (along ? slopeY : slopeX) * perAngle) / (up[axis] ** 2 + up[outward] ** 2);
            result.x -= rise * (up[outward] * levelX[axis] - up[axis] * levelX[outward]);
            result.z -= rise * (up[outward] * levelZ[axis] - up[axis] * levelZ[outward]);
        }
        return result;
    }

    public override tiltInPlace<T extends IVector>(point: ArrayLike<number>, direction: T): T {
        this.levelAt(point);
        for (let axis = 0; axis < 3; axis++) {
            local[axis] = direction.x * levelX[axis] + direction.y * up[axis] + direction.z * levelZ[axis];
        }
        this.turnToWorld(local, turned);
        direction.x = turned.x;
        direction.y = turned.y;
        direction.z = turned.z;
        return direction;
    }

    public override toCube(point: ArrayLike<number>, result: Float64Array): Float64Array {
        return this.cube.toCubePoint(point, result);
    }

    public override areaAt(point: ArrayLike<number>): number {
        const { cube } = this;
        const face = cube.faceAt(point[0], point[1]);
        const x = 1 + cube.tangentOf(point[0] - cube.middle(face, 0)) ** 2;
        const y = 1 + cube.tangentOf(point[1] - cube.middle(face, 1)) ** 2;
        return (x * y) / (x + y - 1) ** 1.5;
    }

    public override samplesUnder({ min, max }: { min: IVector; max: IVector }, margin = 0): Box[] {
        const height = this.placeUnder({ x: (min.x + max.x) / 2, y: (min.y + max.y) / 2, z: (min.z + max.z) / 2 }, up);
        const reach = Math.hypot(max.x - min.x, max.y - min.y, max.z - min.z) / 2;
        const angle = angleOver(this.body, reach, height - reach) + margin * this.cube.cellAngle;
        const boxes = Array.from({ length: faceCount }, (_, face) => capToRef(this.cube, up, angle, face, new Box()));
        return boxes.filter((box) => !box.isEmpty);
    }

    public override clone(movedTo: Mapping = this): PlanetMapping {
        const copy = new PlanetMapping(this.body, this.cube, this.isRightHanded);
        copy.seaLevel = this.seaLevel;
        copy.center.set((movedTo as PlanetMapping).center);
        copy.axes.set((movedTo as PlanetMapping).axes);
        return copy;
    }

    public override equals(other: Mapping): boolean {
        const { center, axes } = other as PlanetMapping;
        let isSame = other instanceof PlanetMapping && this.hasScaleOf(other);
        for (let at = 0; at < 9 && isSame; at++) {
            isSame = axes[at] === this.axes[at] && center[at % 3] === this.center[at % 3];
        }
        return isSame;
    }

    /** `scale` is that in the middle of a face, whose y is the level z as a flat map's north is. */
    protected setHandedness(isRightHanded: boolean): void {
        const { scale } = this;
        scale[0] = this.body.radius * this.cube.cellAngle;
        scale[1] = isRightHanded ? -scale[0] : scale[0];
        scale[2] = 1;
    }

    /** Fills `up`, `levelX`, which runs along the face's x, and `levelZ`. Returns the face. */
    private levelAt(point: ArrayLike<number>): number {
        const face = this.cube.faceAt(point[0], point[1]);
        const axis = axisAlong(face, 0);
        this.cube.upToRef(point[0], point[1], up, face);
        const length = Math.sqrt(1 - up[axis] ** 2);
        for (let at = 0; at < 3; at++) {
            levelX[at] = (+(at === axis) - up[axis] * up[at]) / length;
        }
        for (let at = 0; at < 3; at++) {
            const cross = up[(at + 1) % 3] * levelX[(at + 2) % 3] - up[(at + 2) % 3] * levelX[(at + 1) % 3];
            levelZ[at] = Math.sign(this.scale[1]) * cross;
        }
        return face;
    }
}
