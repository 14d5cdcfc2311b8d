import { clamp } from "./clamp.js";

/** Triangles that follow each other mostly lie together, so a box around each run of them rules out nearly all. */
const indicesInRun = 3 * 32;

const [offset, first, second] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];

const dot = (a: ArrayLike<number>, b: ArrayLike<number>): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** The volume that three vectors span. */
const triple = (a: ArrayLike<number>, b: ArrayLike<number>, c: ArrayLike<number>): number =>
    a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);

/** Finds places on a mesh's triangles, in its own space. */
export class MeshShape {
    /** The nearest point so far: its triangle's first index, its shares of two edges, and its squared distance. */
    public readonly nearest = { at: 0, u: 0, v: 0, squared: 0 };

    /** For each run, its lowest corner and its highest. */
    private readonly boxes: Float64Array;

    public constructor(
        private readonly positions: ArrayLike<number>,
        private readonly indices: ArrayLike<number>,
    ) {
        const runs = Math.ceil(indices.length / indicesInRun);
        const boxes = (this.boxes = new Float64Array(6 * runs).map((_, at) => (at % 6 < 3 ? Infinity : -Infinity)));
        for (let index = 0; index < indices.length; index++) {
            for (let axis = 0, at = 6 * Math.floor(index / indicesInRun); axis < 3; axis++, at++) {
                boxes[at] = Math.min(boxes[at], positions[3 * indices[index] + axis]);
                boxes[at + 3] = Math.max(boxes[at + 3], positions[3 * indices[index] + axis]);
            }
        }
    }

    /** Finds the place that is nearest to a point, for `valueAt`. Fastest when the point is near the last. */
    public approach(point: ArrayLike<number>): void {
        const { boxes, indices, nearest } = this;
        nearest.squared = Infinity;
        this.visit(nearest.at, point);
        for (let box = 0, start = 0; start < indices.length; box += 6, start += indicesInRun) {
            let squared = 0;
            for (let axis = 0; axis < 3; axis++) {
                squared += (point[axis] - clamp(point[axis], boxes[box + axis], boxes[box + 3 + axis])) ** 2;
            }
            const end = Math.min(start + indicesInRun, indices.length);
            for (let at = start; at < end && squared < nearest.squared; at += 3) {
                this.visit(at, point);
            }
        }
    }

    /** One component of a vertex attribute, or of the position, at that place. */
    public valueAt(component: number, size = 3, values = this.positions): number {
        const { indices } = this;
        const { at, u, v } = this.nearest;
        const corner = values[size * indices[at] + component];
        const alongFirst = values[size * indices[at + 1] + component] - corner;
        return corner + u * alongFirst + v * (values[size * indices[at + 2] + component] - corner);
    }

    /** How many of `direction` from `origin` a ray first meets a triangle, between two such distances, or else `far`. */
    public cast(origin: ArrayLike<number>, direction: ArrayLike<number>, near: number, far: number): number {
        const { boxes, indices } = this;
        for (let box = 0, start = 0; start < indices.length; box += 6, start += indicesInRun) {
            let entry = near;
            let exit = far;
            for (let axis = 0; axis < 3; axis++) {
                const toLow = (boxes[box + axis] - origin[axis]) / direction[axis];
                const toHigh = (boxes[box + 3 + axis] - origin[axis]) / direction[axis];
                entry = Math.max(entry, Math.min(toLow, toHigh));
                exit = Math.min(exit, Math.max(toLow, toHigh));
            }
            const end = entry > exit ? start : Math.min(start + indicesInRun, indices.length);
            for (let at = start; at < end; at += 3) {
                this.load(at, origin);
                const volume = triple(first, second, direction);
                const u = triple(offset, second, direction) / volume;
                const v = triple(first, offset, direction) / volume;
                const distance = -triple(first, second, offset) / volume;
                far = u >= 0 && v >= 0 && u + v <= 1 && distance >= near ? Math.min(far, distance) : far;
            }
        }
        return far;
    }

    /** Finds two edges of a triangle, and the way from their corner to a point. */
    private load(at: number, point: ArrayLike<number>): void {
        const { positions, indices } = this;
        for (let axis = 0; axis < 3; axis++) {
            const corner = positions[3 * indices[at] + axis];
            offset[axis] = point[axis] - corner;
            first[axis] = positions[3 * indices[at + 1] + axis] - corner;
            second[axis] = positions[3 * indices[at + 2] + axis] - corner;
        }
    }

    /** The nearest point of a triangle is the foot on its plane, or on one of its edges. */
    private visit(at: number, point: ArrayLike<number>): void {
        this.load(at, point);
        const [a, b, c] = [dot(first, first), dot(first, second), dot(second, second)];
        const [d, e] = [dot(first, offset), dot(second, offset)];
        const across = clamp((c - b + d - e) / (a - 2 * b + c), 0, 1);
        this.offer(at, (c * d - b * e) / (a * c - b * b), (a * e - b * d) / (a * c - b * b));
        this.offer(at, clamp(d / a, 0, 1), 0);
        this.offer(at, 0, clamp(e / c, 0, 1));
        this.offer(at, across, 1 - across);
    }

    private offer(at: number, u: number, v: number): void {
        const { nearest } = this;
        let squared = 0;
        for (let axis = 0; axis < 3; axis++) {
            squared += (offset[axis] - u * first[axis] - v * second[axis]) ** 2;
        }
        if (u >= 0 && v >= 0 && v <= 1 - u && squared < nearest.squared) {
            nearest.at = at;
            nearest.u = u;
            nearest.v = v;
            nearest.squared = squared;
        }
    }
}
