import { Box } from "./box.js";
import type { Source } from "./source.js";

/** A point or a direction in the world. */
export interface IVector {
    x: number;
    y: number;
    z: number;
}

/** A point on a map: x and y in samples of level 0, and a height in the source's units. */
export type MapPoint = Float64Array;

export const createMapPoint = (): MapPoint => new Float64Array(3);

/** Stands in for a scale of 0, such as an exaggeration that starts from flat, so that it can be divided by. */
export const smallestScale = 1e-12;

/** The world axis that each of a map's lies along. */
const worldAxes = [0, 2, 1];

/** Where a source's samples lie in the world. x and y count points for heights, and the edges of texels for imagery. */
export class Mapping {
    /** World units in one step along each of a map point's axes. Negative where the map is mirrored. */
    public readonly scale = new Float64Array(3);
    /** The height that a planet's sea is drawn at, over any lower ground. */
    public seaLevel = -Infinity;

    private readonly origin = new Float64Array(3);

    /** How far, in radians, up turns over one world unit of ground. */
    public get curvature(): number {
        return 0;
    }

    /** The shorter side of a cell of level 0, in world units. */
    public get cellSize(): number {
        return Math.min(Math.abs(this.scale[0]), Math.abs(this.scale[1]));
    }

    public get longerCellSide(): number {
        return Math.max(Math.abs(this.scale[0]), Math.abs(this.scale[1]));
    }

    /**
     * Lays a source out. A map's north is −z in a right-handed scene.
     * @param matrix then scales and moves it; a rotation is ignored
     */
    public place({ placement, spacing, format }: Source, isRightHanded: boolean, matrix?: ArrayLike<number>): this {
        const { origin, scale } = this;
        const north = placement.isMap && isRightHanded ? -1 : 1;
        const toEdge = format.hasPoints ? 0 : 0.5;
        origin[0] = placement.x - toEdge * spacing.x;
        origin[1] = north * (placement.z - toEdge * spacing.z);
        origin[2] = 0;
        scale[0] = spacing.x;
        scale[1] = north * spacing.z;
        scale[2] = 1;
        for (let axis = 0; matrix && axis < 3; axis++) {
            const factor = matrix[5 * worldAxes[axis]];
            origin[axis] = origin[axis] * factor + matrix[12 + worldAxes[axis]];
            scale[axis] *= factor || smallestScale;
        }
        return this;
    }

    public toMap({ x, y, z }: Readonly<IVector>, result: MapPoint = createMapPoint()): MapPoint {
        const { origin, scale } = this;
        result[0] = (x - origin[0]) / scale[0];
        result[1] = (z - origin[1]) / scale[1];
        result[2] = (y - origin[2]) / scale[2];
        return result;
    }

    public toWorld<T extends IVector>(point: ArrayLike<number>, result: T): T {
        const { origin, scale } = this;
        result.x = origin[0] + point[0] * scale[0];
        result.y = origin[2] + point[2] * scale[2];
        result.z = origin[1] + point[1] * scale[1];
        return result;
    }

    /** The step on the map that a step in the world makes. */
    public stepToMap({ x, y, z }: Readonly<IVector>): MapPoint {
        return Float64Array.of(x, z, y).map((length, axis) => length / this.scale[axis]);
    }

    /** How high a point is, in world units, along `upToRef` and from some level that is the same for all points. */
    public altitudeOf(point: Readonly<IVector>): number {
        return point.y;
    }

    /** The world's up at a point of the world. */
    public upToRef<T extends IVector>(_point: Readonly<IVector>, result: T): T {
        result.x = result.z = 0;
        result.y = 1;
        return result;
    }

    /** Turns a direction from the level axes at a map point, whose y is up, to the world's. */
    public tiltInPlace<T extends IVector>(_point: ArrayLike<number>, direction: T): T {
        return direction;
    }

    /** On a planet, a map point on its cube, in samples along the body's axes. */
    public toCube?(point: ArrayLike<number>, result: Float64Array): Float64Array;

    /** Where cells differ in size: the area of the one at a map point, as a share of what `scale` gives. At most 1. */
    public areaAt?(point: ArrayLike<number>): number;

    /** In the level axes at a map point, the normal, with a y of 1, of ground that rises so over a sample of level 0. */
    public normalToRef<T extends IVector>(
        { slopeX, slopeY }: { slopeX: number; slopeY: number },
        _point: ArrayLike<number>,
        result: T,
    ): T {
        const { scale } = this;
        result.x = 0 - (slopeX * scale[2]) / scale[0];
        result.y = 1;
        result.z = 0 - (slopeY * scale[2]) / scale[1];
        return result;
    }

    /** Writes the world's centre and half size of a box of map points into `target`, from `at` on. */
    public boundsToRef({ min, max }: Box, target: Float64Array, at: number): void {
        for (let axis = 0; axis < 3; axis++) {
            const to = at + worldAxes[axis];
            target[to] = this.origin[axis] + 0.5 * (min[axis] + max[axis]) * this.scale[axis];
            target[to + 3] = 0.5 * (max[axis] - min[axis]) * Math.abs(this.scale[axis]);
        }
    }

    /** The samples of the cells under a box in the world, and of `margin` cells more: a box for each face that has any. */
    public samplesUnder(bounds: { min: IVector; max: IVector }, margin = 0): Box[] {
        const [from, to] = [this.toMap(bounds.min), this.toMap(bounds.max)];
        const [left, bottom] = from.map((index, axis) => Math.floor(Math.min(index, to[axis])));
        const [right, top] = from.map((index, axis) => Math.ceil(Math.max(index, to[axis])));
        return [new Box().set(left - margin, bottom - margin, right + 1 + margin, top + 1 + margin)];
    }

    /** A copy that stays as this is now, or is moved to where another lies. */
    public clone(movedTo: Mapping = this): Mapping {
        const copy = new Mapping();
        copy.origin.set(movedTo.origin);
        copy.scale.set(this.scale);
        return copy;
    }

    public hasScaleOf(other: Mapping): boolean {
        return areSame(this.scale, other.scale);
    }

    public equals(other: Mapping): boolean {
        return this.hasScaleOf(other) && areSame(this.origin, other.origin);
    }
}

const areSame = (a: Float64Array, b: Float64Array): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
