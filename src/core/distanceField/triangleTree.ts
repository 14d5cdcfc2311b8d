import { positive } from "./arithmetic.js";

const leafSize = 4;

// A prepared triangle is its unit normal, then for each edge: start, direction, 1 / length², and the inward normal.
const edgeStride = 10;
const triangleStride = 3 + 3 * edgeStride;

/** The cross product of two edges of the triangle whose nine numbers start `at`. */
export function triangleNormal(corners: Float64Array, at: number): number[] {
    return cross(edgeOf(corners, at, 0), edgeOf(corners, at, 1));
}

/** Grows six numbers, lowest corner first, around a triangle. */
export function encloseTriangle(box: Float64Array, corners: Float64Array, at: number): void {
    for (let axis = 0; axis < 3; axis++, at++) {
        box[axis] = Math.min(box[axis], corners[at], corners[at + 3], corners[at + 6]);
        box[axis + 3] = Math.max(box[axis + 3], corners[at], corners[at + 3], corners[at + 6]);
    }
}

function edgeOf(corners: Float64Array, at: number, edge: number): number[] {
    const from = at + 3 * edge;
    const to = at + 3 * ((edge + 1) % 3);
    return [corners[to] - corners[from], corners[to + 1] - corners[from + 1], corners[to + 2] - corners[from + 2]];
}

function cross(a: number[], b: number[]): number[] {
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** A bounding volume hierarchy that finds the exact distance to the nearest triangle. */
export class TriangleTree {
    /** Six numbers a node, lowest corner first. A node's first child follows it, and node 0 is the root. */
    private readonly bounds: Float64Array;
    /** Two numbers a node: its second child and 0, or for a leaf the start and end of its triangles. */
    private readonly links: Int32Array;
    private readonly triangles: Float64Array;
    private readonly stack = new Int32Array(64);
    private readonly stackDistances = new Float64Array(64);
    private nodeCount = 0;

    // The search in progress. Fields, because doubles that are passed between functions get boxed.
    private x = NaN;
    private y = NaN;
    private z = NaN;
    private best = NaN;
    private nearest = 0;

    /** @param corners nine numbers a triangle, each with some area */
    public constructor(corners: Float64Array) {
        const count = corners.length / 9;
        this.bounds = new Float64Array(6 * count);
        this.links = new Int32Array(2 * count);
        this.triangles = new Float64Array(triangleStride * count);
        const order = new Int32Array(count).map((_, index) => 9 * index);
        this.build(corners, order, 0, count);
        order.forEach((at, index) => this.prepare(corners, at, triangleStride * index));
    }

    /** Fastest when each point lies near the last, whose nearest triangle then rules out most of the tree. */
    public distance(x: number, y: number, z: number): number {
        const { links, stack, stackDistances } = this;
        this.x = x;
        this.y = y;
        this.z = z;
        this.best = Infinity;
        this.visitTriangle(this.nearest);

        stack[0] = stackDistances[0] = 0;
        for (let top = 0; top >= 0; top--) {
            let node = stack[top];
            let distance = stackDistances[top];
            while (distance < this.best) {
                const link = links[2 * node];
                const end = links[2 * node + 1];
                if (end) {
                    for (let triangle = link; triangle < end; triangle++) {
                        this.visitTriangle(triangle);
                    }
                    break;
                }
                const first = this.squaredDistanceToNode(node + 1);
                const second = this.squaredDistanceToNode(link);
                const isFirstNearer = first < second;
                stack[top] = isFirstNearer ? link : node + 1;
                stackDistances[top++] = isFirstNearer ? second : first;
                node = isFirstNearer ? node + 1 : link;
                distance = isFirstNearer ? first : second;
            }
        }
        return Math.sqrt(this.best);
    }

    private squaredDistanceToNode(node: number): number {
        const { bounds, x, y, z } = this;
        const at = 6 * node;
        const dx = positive(bounds[at] - x) + positive(x - bounds[at + 3]);
        const dy = positive(bounds[at + 1] - y) + positive(y - bounds[at + 4]);
        const dz = positive(bounds[at + 2] - z) + positive(z - bounds[at + 5]);
        return dx * dx + dy * dy + dz * dz;
    }

    private visitTriangle(triangle: number): void {
        const { triangles: t, x, y, z } = this;
        const start = triangle * triangleStride;
        const height =
            (x - t[start + 3]) * t[start] + (y - t[start + 4]) * t[start + 1] + (z - t[start + 5]) * t[start + 2];
        if (height * height >= this.best) {
            return;
        }
        // Over the face the plane is nearest. Elsewhere it is one of the edges that the point lies beyond.
        let squared = Infinity;
        for (let at = start + 3; at < start + triangleStride; at += edgeStride) {
            let dx = x - t[at];
            let dy = y - t[at + 1];
            let dz = z - t[at + 2];
            if (dx * t[at + 7] + dy * t[at + 8] + dz * t[at + 9] <= 0) {
                const along = (dx * t[at + 3] + dy * t[at + 4] + dz * t[at + 5]) * t[at + 6];
                const clamped = 1 - positive(1 - positive(along));
                dx -= clamped * t[at + 3];
                dy -= clamped * t[at + 4];
                dz -= clamped * t[at + 5];
                squared = Math.min(squared, dx * dx + dy * dy + dz * dz);
            }
        }
        if (squared === Infinity) {
            squared = height * height;
        }
        if (squared < this.best) {
            this.best = squared;
            this.nearest = triangle;
        }
    }

    /** Halves the triangles along their longest side until few are left. */
    private build(corners: Float64Array, order: Int32Array, start: number, end: number): number {
        const node = this.nodeCount++;
        const box = this.bounds
            .subarray(6 * node, 6 * node + 6)
            .fill(Infinity, 0, 3)
            .fill(-Infinity, 3);
        const part = order.subarray(start, end);
        for (const at of part) {
            encloseTriangle(box, corners, at);
        }
        if (end - start <= leafSize) {
            this.links.set([start, end], 2 * node);
            return node;
        }
        const sides = [0, 1, 2].map((axis) => box[axis + 3] - box[axis]);
        const axis = sides.indexOf(Math.max(...sides));
        const center = (at: number): number => corners[at + axis] + corners[at + axis + 3] + corners[at + axis + 6];
        part.sort((a, b) => center(a) - center(b));
        const middle = (start + end) >> 1;
        this.build(corners, order, start, middle);
        this.links[2 * node] = this.build(corners, order, middle, end);
        return node;
    }

    private prepare(corners: Float64Array, at: number, target: number): void {
        const normal = triangleNormal(corners, at);
        const length = Math.hypot(...normal);
        for (let axis = 0; axis < 3; axis++) {
            this.triangles[target + axis] = normal[axis] / length;
        }
        for (let edge = 0; edge < 3; edge++) {
            const to = target + 3 + edge * edgeStride;
            const direction = edgeOf(corners, at, edge);
            const inward = cross(normal, direction);
            for (let axis = 0; axis < 3; axis++) {
                this.triangles[to + axis] = corners[at + 3 * edge + axis];
                this.triangles[to + 3 + axis] = direction[axis];
                this.triangles[to + 7 + axis] = inward[axis];
            }
            this.triangles[to + 6] = 1 / (direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2);
        }
    }
}
