import Flatbush from "flatbush";
import type { Edges } from "../../geo/edges.js";
import type { IVectorFeature } from "../vectorOptions.js";
import { partKinds } from "./featurePacker.js";
import type { IIndexedFeatures } from "./indexFeatures.js";

/** A footprint has at most one rectangle for each cell of a grid this wide over its feature. */
const footprintCells = 16;

/** Features with their geometry: all of a file's, or those of one vector tile. */
export class FeatureSet {
    /** Null for a set with no geometry. */
    public readonly bounds: Edges | null;
    /** The memory of the geometry. */
    public readonly bytes: number;
    private readonly tree: Flatbush | null;

    /** @param clip The only part that is drawn, for a tile whose features go on in its neighbours. */
    public constructor(
        public readonly geometry: IIndexedFeatures,
        public readonly features: readonly IVectorFeature[],
        public readonly clip?: Edges,
    ) {
        const { coordinates, starts, kinds, owners, strays, tree: data } = geometry;
        const tree = (this.tree = data.length ? Flatbush.from(data.buffer) : null);
        this.bounds = tree && [tree.minX, tree.minY, tree.maxX, tree.maxY];
        this.bytes = [coordinates, starts, kinds, owners, strays, data].reduce((sum, each) => sum + each.byteLength, 0);
    }

    /** The parts whose rectangles meet one, in no order. */
    public partsIn(edges: Edges): number[] {
        return this.tree?.search(...edges) ?? [];
    }

    public boundsOf(feature: number): Edges | undefined {
        const [first, end] = [this.firstPartOf(feature), this.firstPartOf(feature + 1)];
        return first < end ? this.around(first, end) : undefined;
    }

    /** A few rectangles that hold a feature, and follow a line much more closely than one would. */
    public footprintOf(feature: number): Edges[] {
        const { coordinates, starts, kinds } = this.geometry;
        const [first, end] = [this.firstPartOf(feature), this.firstPartOf(feature + 1)];
        const [left, bottom, right, top] = this.around(first, end);
        const side = Math.max(right - left, top - bottom) / footprintCells || 1;
        const cells = new Map<number, Edges>();
        const add = (x0: number, y0: number, x1: number, y1: number): void => {
            const column = Math.floor(((x0 + x1) / 2 - left) / side);
            const key = column * 2 * footprintCells + Math.floor(((y0 + y1) / 2 - bottom) / side);
            const edges = cells.get(key) ?? cells.set(key, [x0, y0, x0, y0]).get(key)!;
            enclose(edges, x0, y0);
            enclose(edges, x1, y1);
        };
        for (let part = first; part < end; part++) {
            if (kinds[part] !== partKinds.line || starts[part + 1] - starts[part] < 2) {
                add(...this.around(part, part + 1));
                continue;
            }
            for (let at = 2 * starts[part]; at < 2 * starts[part + 1] - 2; at += 2) {
                const [x, y] = [coordinates[at], coordinates[at + 1]];
                const [alongX, alongY] = [coordinates[at + 2] - x, coordinates[at + 3] - y];
                const pieces = Math.ceil(Math.max(Math.abs(alongX), Math.abs(alongY)) / side) || 1;
                for (let piece = 0; piece < pieces; piece++) {
                    const [from, to] = [piece / pieces, (piece + 1) / pieces];
                    add(x + from * alongX, y + from * alongY, x + to * alongX, y + to * alongY);
                }
            }
        }
        return [...cells.values()];
    }

    private around(firstPart: number, endPart: number): Edges {
        const { coordinates, starts } = this.geometry;
        const edges: Edges = [Infinity, Infinity, -Infinity, -Infinity];
        for (let at = 2 * starts[firstPart]; at < 2 * starts[endPart]; at += 2) {
            enclose(edges, coordinates[at], coordinates[at + 1]);
        }
        return edges;
    }

    private firstPartOf(feature: number): number {
        const { owners } = this.geometry;
        let [low, high] = [0, owners.length];
        while (low < high) {
            const middle = (low + high) >> 1;
            [low, high] = owners[middle] < feature ? [middle + 1, high] : [low, middle];
        }
        return low;
    }
}

function enclose(edges: Edges, x: number, y: number): void {
    edges[0] = Math.min(edges[0], x);
    edges[1] = Math.min(edges[1], y);
    edges[2] = Math.max(edges[2], x);
    edges[3] = Math.max(edges[3], y);
}
