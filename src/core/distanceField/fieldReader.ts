import type { FieldLevel } from "./fieldLevel.js";
import type { IBounded } from "./looseOctree.js";

/** Where a ray meets a surface. */
export interface IDistanceHit {
    /** From the ray's origin, in world units. */
    distance: number;
    position: number[];
    /** Of length 1. */
    normal: number[];
}

/** A ray has hit when it is this close, in cells of the level that answers. */
export const hitDistance = 0.001;
/** In cells of the level that answers. It bounds the steps of a ray that grazes a surface. */
export const shortestStep = 0.05;
/** Halvings of a step that ends inside a surface. */
export const refinements = 10;

/** The rules by which levels are read. Shaders follow the same ones. */
export class FieldReader {
    /** The last level that the last sample asked, or `null` if it lay outside them all. */
    public answering: FieldLevel | null = null;

    /** @param getBounds gives a box around all instances */
    public constructor(
        private readonly levels: FieldLevel[],
        private readonly getBounds: () => IBounded,
    ) {}

    /** Asks each level that covers the point, finest first, until one is not saturated, and keeps the largest size. */
    public sample(x: number, y: number, z: number): number {
        let distance = 0;
        this.answering = null;
        for (const level of this.levels) {
            const { cellSize } = level;
            if (level.covers(x / cellSize, y / cellSize, z / cellSize)) {
                const value = level.read(x / cellSize, y / cellSize, z / cellSize);
                this.answering = level;
                distance = Math.abs(value) > Math.abs(distance) ? value : distance;
                if (Math.abs(value) < level.saturation) {
                    break;
                }
            }
        }
        return this.answering ? distance : this.boundOutside(x, y, z);
    }

    /** Differences over one cell of the answering level, or over less at its edge. */
    public gradient(x: number, y: number, z: number, result: number[]): number[] {
        this.sample(x, y, z);
        const level = this.answering;
        for (let axis = 0; axis < 3; axis++) {
            result[axis] = level ? slope(level, axis, x / level.cellSize, y / level.cellSize, z / level.cellSize) : 0;
        }
        return result;
    }

    /** Steps by the distance through the coarsest level's valid cells. `direction` has length 1. */
    public trace(origin: ArrayLike<number>, direction: number[], maxDistance: number): IDistanceHit | null {
        const { window, cellSize } = this.levels.at(-1)!;
        if (window.valid.isEmpty) {
            return null;
        }
        let start = 0;
        let end = maxDistance;
        for (let axis = 0; axis < 3; axis++) {
            // A hair inside, so that rounding leaves the ends of the ray covered.
            const low = ((window.valid.min[axis] + 1e-4) * cellSize - origin[axis]) / direction[axis];
            const high = ((window.valid.max[axis] - 1 - 1e-4) * cellSize - origin[axis]) / direction[axis];
            start = Math.max(start, Math.min(low, high));
            end = Math.min(end, Math.max(low, high));
        }
        if (!(start <= end && start < Infinity)) {
            return null;
        }

        // Counted from where the ray enters, so that steps are not lost to rounding when it comes from far away.
        const [x, y, z] = direction.map((step, axis) => origin[axis] + step * start);
        const [dx, dy, dz] = direction;
        const sampleAt = (t: number): number => this.sample(x + dx * t, y + dy * t, z + dz * t);
        const length = end - start;
        let outside = 0;
        let t = 0;
        for (;;) {
            const distance = sampleAt(t);
            const cell = this.answering?.cellSize ?? cellSize;
            if (this.answering && distance < hitDistance * cell) {
                t = distance < 0 ? bisect(sampleAt, outside, t) : t;
                break;
            }
            if (t === length) {
                return null;
            }
            outside = t;
            t = Math.min(length, t + Math.max(distance, shortestStep * cell));
        }

        const position = [x + dx * t, y + dy * t, z + dz * t];
        const gradient = this.gradient(position[0], position[1], position[2], [0, 0, 0]);
        const size = Math.hypot(...gradient);
        return {
            distance: start + t,
            position,
            normal: gradient.map((value, axis) => (size ? value / size : -direction[axis])),
        };
    }

    /** The better of two lower bounds: the coarsest level's edge less the way there, and the way to any instance. */
    private boundOutside(x: number, y: number, z: number): number {
        const level = this.levels.at(-1)!;
        const { window, cellSize, limit } = level;
        const toInstances = Math.min(limit, distanceToBox(this.getBounds(), 0, x, y, z));
        if (window.valid.isEmpty) {
            return toInstances;
        }
        const edge = level.read(x / cellSize, y / cellSize, z / cellSize);
        const toEdge = distanceToBox(window.valid, 1, x / cellSize, y / cellSize, z / cellSize) * cellSize;
        return edge + toEdge < 0 ? edge + toEdge : Math.max(edge - toEdge, toInstances);
    }
}

function distanceToBox({ min, max }: IBounded, excess: number, x: number, y: number, z: number): number {
    return Math.hypot(
        Math.max(0, min[0] - x, x - max[0] + excess),
        Math.max(0, min[1] - y, y - max[1] + excess),
        Math.max(0, min[2] - z, z - max[2] + excess),
    );
}

function slope(level: FieldLevel, axis: number, x: number, y: number, z: number): number {
    const middle = axis === 0 ? x : axis === 1 ? y : z;
    const low = level.clampAlong(axis, middle - 0.5);
    const high = level.clampAlong(axis, middle + 0.5);
    const rise =
        level.read(axis === 0 ? high : x, axis === 1 ? high : y, axis === 2 ? high : z) -
        level.read(axis === 0 ? low : x, axis === 1 ? low : y, axis === 2 ? low : z);
    return rise && rise / ((high - low) * level.cellSize);
}

function bisect(sampleAt: (t: number) => number, outside: number, inside: number): number {
    for (let turn = 0; turn < refinements; turn++) {
        const middle = (outside + inside) / 2;
        if (sampleAt(middle) < 0) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    return (outside + inside) / 2;
}
