import type { Source } from "../../core/source.js";

/** A rectangle: left, bottom, right and top. */
export type Edges = [number, number, number, number];

/** The outer edges of a bounded source's cells, in a left-handed world. */
export function edgesOf({ placement, spacing, width, height }: Source): Edges {
    const [left, bottom] = [placement.x - spacing.x / 2, placement.z - spacing.z / 2];
    return [left, bottom, left + width * spacing.x, bottom + height * spacing.z];
}

/** What two rectangles share, or null. */
export function overlap(a: Edges, b: Edges): Edges | null {
    const shared = a.map((edge, at) => (at < 2 ? Math.max : Math.min)(edge, b[at])) as Edges;
    return shared[0] < shared[2] && shared[1] < shared[3] ? shared : null;
}

/** The images of a square mesh of points, whose corners are the rectangle's: row by row, lowest first. */
export function mapMesh(
    [left, bottom, right, top]: Edges,
    nodes: number,
    map: (x: number, y: number) => number[],
): number[][] {
    return Array.from({ length: nodes * nodes }, (_, at) =>
        map(
            left + ((right - left) * (at % nodes)) / (nodes - 1),
            bottom + ((top - bottom) * Math.floor(at / nodes)) / (nodes - 1),
        ),
    );
}

/** The rectangle around points, leaving out those that a projection could not place. */
export function edgesAround(points: number[][]): Edges {
    const placed = points.filter((point) => point.every(Number.isFinite));
    const [xs, ys] = [0, 1].map((axis) => placed.map((point) => point[axis]));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}
