import { mapMesh, type Edges } from "../../geo/edges.js";

/**
 * Takes features' coordinates to a patch's texels, by cubics through a square of nodes. So a worker needs no projection,
 * and a projection is called a few times for each tile, however many positions that has.
 */
export interface IWarpMesh {
    /** What the nodes span, in the features' coordinates. */
    readonly edges: Edges;
    /** Along a side. */
    readonly count: number;
    /** x and y of each, row by row. NaN where the projection fails. */
    readonly nodes: Float64Array;
}

/** In texels. */
const tolerance = 0.01;
const [fewestNodes, mostNodes] = [4, 49];

const [weightsX, weightsY] = [new Float64Array(4), new Float64Array(4)];

/** The mesh with the fewest nodes that follows a mapping. */
export function fitMesh(edges: Edges, toTexels: (x: number, y: number) => number[]): IWarpMesh {
    const [left, bottom, right, top] = edges;
    const placed = new Float64Array(2);
    for (let count = fewestNodes; ; count = 2 * count - 1) {
        const mesh = { edges, count, nodes: Float64Array.from(mapMesh(edges, count, toTexels).flat()) };
        const cells = count - 1;
        const isOff = (u: number, v: number): boolean => {
            const [x, y] = toTexels(left + ((right - left) * u) / cells, bottom + ((top - bottom) * v) / cells);
            placeToRef(mesh, u, v, placed);
            return Math.hypot(x - placed[0], y - placed[1]) > tolerance || Number.isNaN(placed[0]) !== Number.isNaN(x);
        };
        const middles = Array.from({ length: cells }, (_, cell) => cell + 0.5);
        if (count === mostNodes || !middles.some((at) => isOff(at, at) || isOff(at, cells - at))) {
            return mesh;
        }
    }
}

/** The texel at a place that is counted in the mesh's cells. */
export function placeToRef({ count, nodes }: IWarpMesh, u: number, v: number, result: Float64Array): void {
    let at = 2 * (weigh(v, count, weightsY) * count + weigh(u, count, weightsX));
    const a = weightsX[0];
    const b = weightsX[1];
    const c = weightsX[2];
    const d = weightsX[3];
    let x = 0;
    let y = 0;
    for (let row = 0; row < 4; row++, at += 2 * count) {
        x += weightsY[row] * (a * nodes[at] + b * nodes[at + 2] + c * nodes[at + 4] + d * nodes[at + 6]);
        y += weightsY[row] * (a * nodes[at + 1] + b * nodes[at + 3] + c * nodes[at + 5] + d * nodes[at + 7]);
    }
    result[0] = x;
    result[1] = y;
}

/** Lagrange's weights of the four nodes around a place. Returns the first of them. */
function weigh(place: number, count: number, weights: Float64Array): number {
    const first = Math.max(0, Math.min((place | 0) - 1, count - 4));
    const t = place - first;
    weights[0] = ((1 - t) * (t - 2) * (t - 3)) / 6;
    weights[1] = (t * (t - 2) * (t - 3)) / 2;
    weights[2] = (t * (1 - t) * (t - 3)) / 2;
    weights[3] = (t * (t - 1) * (t - 2)) / 6;
    return first;
}

/** The largest second derivatives, in texels and cells: along u, along both, and along v. */
export function bendsOf({ count, nodes }: IWarpMesh): number[] {
    const bends = [0, 0, 0];
    const row = 2 * count;
    const note = (index: number, at: number, a: number, b: number, c: number, d: number): void => {
        const along = (from: number): number => nodes[from + a] - nodes[from + b] - nodes[from + c] + nodes[from + d];
        bends[index] = Math.max(bends[index], Math.hypot(along(at), along(at + 1)) || 0);
    };
    for (let at = 0; at < nodes.length; at += 2) {
        if (at % row < row - 4) {
            note(0, at, 0, 2, 2, 4);
        }
        if (at % row < row - 2 && at + row < nodes.length) {
            note(1, at, 0, 2, row, row + 2);
        }
        if (at + 2 * row < nodes.length) {
            note(2, at, 0, row, row, 2 * row);
        }
    }
    return bends;
}
