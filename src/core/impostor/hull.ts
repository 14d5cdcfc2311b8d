import { clamp } from "../clamp.js";
import { viewsPerSide } from "./layout.js";

export interface ITriangles {
    readonly positions: ArrayLike<number>;
    readonly indices: ArrayLike<number>;
}

/** An upright cylinder and a sphere around a model, with one centre, and how a card is fitted to them. */
export interface IHull {
    readonly center: number[];
    readonly radius: number;
    readonly halfHeight: number;
    readonly reach: number;
    /** How far above the centre the model is widest. A card passes through there, as that makes the outline from above. */
    readonly waist: number;
    /** Scales the slope of every view. A tall model changes fastest from above and a flat one from the side, so more views go there. */
    readonly steepness: number;
    /** How far a card is drawn towards the eye, or the ground would cut off the branches in front of it. */
    readonly lead: number;
    /** No point is farther than this in front of a card, or behind it. */
    readonly depth: number;
}

export function measureHull(model: readonly ITriangles[]): IHull {
    const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
    forEachTriangle(model, (corners) => {
        for (let axis = 0; axis < 3; axis++) {
            min[axis] = Math.min(min[axis], ...corners.map((corner) => corner[axis]));
            max[axis] = Math.max(max[axis], ...corners.map((corner) => corner[axis]));
        }
    });
    const center = min.map((low, axis) => (low + max[axis]) / 2);
    let [widest, farthest, moment, total] = [0, 1e-6, 0, 0];
    forEachTriangle(model, (corners, area) => {
        let [outs, ups] = [0, 0];
        for (const [x, y, z] of corners) {
            const out = Math.hypot(x - center[0], z - center[2]);
            widest = Math.max(widest, out);
            farthest = Math.max(farthest, Math.hypot(out, y - center[1]));
            outs += out;
            ups += y - center[1];
        }
        total += area * outs ** 2;
        moment += (area * outs ** 2 * ups) / 3;
    });
    // A clear rim keeps a view's edge from cutting what is filtered.
    const pad = (length: number): number => 1.02 * Math.max(length, 0.01 * farthest);
    const [radius, halfHeight, reach] = [widest, max[1] - center[1], farthest].map(pad);
    const waist = moment / (total || 1);
    const steepness = clamp(Math.cbrt(halfHeight / radius), 1 / 3, 2);
    const lead = 0.75 * Math.min(radius, halfHeight);
    const depth = Math.max(radius, halfHeight) * Math.hypot(1 + Math.abs(waist) / halfHeight, 1) + lead;
    return { center, radius, halfHeight, reach, waist, steepness, lead, depth };
}

export function surfaceAreaOf(triangles: ITriangles): number {
    let sum = 0;
    forEachTriangle([triangles], (_, area) => (sum += area));
    return sum;
}

/** The area of one of the highest views, in the model's units. */
export function topViewAreaOf({ radius, halfHeight, reach, steepness }: IHull): number {
    const rise = Math.atan((viewsPerSide - 2) * steepness);
    return 4 * radius * Math.min(halfHeight * Math.cos(rise) + radius * Math.sin(rise), reach);
}

function forEachTriangle(model: readonly ITriangles[], visit: (corners: number[][], area: number) => void): void {
    for (const { positions, indices } of model) {
        const pointOf = (index: number): number[] => [0, 1, 2].map((axis) => positions[3 * index + axis]);
        for (let at = 0; at < indices.length; at += 3) {
            const corners = [0, 1, 2].map((corner) => pointOf(indices[at + corner]));
            const [a, b] = [1, 2].map((corner) => corners[corner].map((each, axis) => each - corners[0][axis]));
            const cross = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
            visit(corners, Math.hypot(...cross) / 2);
        }
    }
}
