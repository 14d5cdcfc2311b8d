import { classifyRings, type VectorTileFeature } from "@mapbox/vector-tile";
import type { Edges } from "../../geo/edges.js";
import type { FeaturePacker } from "../features/featurePacker.js";

type Path = ReturnType<VectorTileFeature["loadGeometry"]>[number];
type Point = Pick<Path[number], "x" | "y">;

/** A feature's type, as the format numbers them, and its paths. */
export interface ITileShape {
    readonly type: number;
    readonly paths: Path[];
}

const [point, line] = [1, 2];
/** In widths of a tile, where it has no buffer: how far a line or an edge that was cut goes on, and where cuts move to. */
const [continuation, movedCut] = [1 / 16, 1 / 4];

/** Packs the shapes of one layer of a tile, so that it does not show where they were cut out of larger ones. */
export class LayerPacker {
    /** How far beyond the tile's edges the layer was cut, if anything was. Writers round, so it is one unit short. */
    private readonly buffer: number = 0;

    /** @param extent the layer's units along a side of the tile */
    public constructor(
        private readonly packer: FeaturePacker,
        private readonly edges: Edges,
        private readonly extent: number,
        shapes: ITileShape[],
    ) {
        for (const { type, paths } of shapes) {
            for (const { x, y } of type === point ? [] : paths.flat()) {
                this.buffer = Math.max(this.buffer, Math.max(-x, -y, x - extent, y - extent) - 1);
            }
        }
    }

    /** Gives GeoJSON's name for the shape. */
    public add(owner: number, { type, paths }: ITileShape): string {
        const { packer, edges, extent, buffer } = this;
        const named = (name: string, count: number): string => (count > 1 ? `Multi${name}` : name);
        if (type === point) {
            paths.forEach(([at]) => packer.addPoint(owner, ...(this.place([at]) as [number, number])));
            return named("Point", paths.length);
        }
        if (type === line) {
            paths.forEach((path) => packer.addLine(owner, this.place(buffer ? path : this.bufferLine(path))));
            return named("LineString", paths.length);
        }
        const margin = (edges[2] - edges[0]) * (buffer ? (buffer - 0.5) / extent : movedCut / 2);
        const isFar = (value: number, axis: number): boolean =>
            value < edges[axis] - margin || value > edges[axis + 2] + margin;
        const isCut = (x0: number, y0: number, x1: number, y1: number): boolean =>
            buffer
                ? (x0 === x1 && isFar(x0, 0)) || (y0 === y1 && isFar(y0, 1))
                : isFar(x0, 0) || isFar(y0, 1) || isFar(x1, 0) || isFar(y1, 1);
        const polygons = classifyRings(paths);
        for (const rings of polygons) {
            rings.forEach((ring, at) => {
                const path = this.place(buffer ? ring : this.bufferRing(ring));
                if (path.length >= 6) {
                    packer.addRing(owner, path, at > 0, isCut);
                }
            });
        }
        return named("Polygon", polygons.length);
    }

    /** -1 or 1 for a coordinate that is on an edge of the tile or beyond it, and otherwise 0. */
    private sideOf(value: number): number {
        return value <= 0 ? -1 : +(value >= this.extent);
    }

    private isAlongEdge(from: Point, to: Point): boolean {
        return (from.x === to.x && !!this.sideOf(to.x)) || (from.y === to.y && !!this.sideOf(to.y));
    }

    /** Where a way would go on to, if it ends because it leaves the tile. */
    private onward(from: Point | undefined, to: Point): Point[] {
        if (!from || !(this.sideOf(to.x) || this.sideOf(to.y)) || this.isAlongEdge(from, to)) {
            return [];
        }
        const scale = (continuation * this.extent) / Math.hypot(to.x - from.x, to.y - from.y);
        return [{ x: to.x + scale * (to.x - from.x), y: to.y + scale * (to.y - from.y) }];
    }

    /** A line that crosses an edge at a slant would have a notch there. */
    private bufferLine(path: Point[]): Point[] {
        return this.onward(path[1], path[0]).concat(path, this.onward(path.at(-2), path.at(-1)!));
    }

    /** A fill that ends on an edge would be paler in the texels that it shares with the next tile. */
    private bufferRing(closed: Point[]): Point[] {
        const ring = closed.filter(({ x, y }, at) => x !== closed.at(at - 1)!.x || y !== closed.at(at - 1)!.y);
        const away = movedCut * this.extent;
        return ring.flatMap((at, index) => {
            const [before, after] = [ring.at(index - 1)!, ring[(index + 1) % ring.length]];
            const [endsCut, startsCut] = [this.isAlongEdge(before, at), this.isAlongEdge(at, after)];
            if (!endsCut && !startsCut) {
                return at;
            }
            const moved = { x: at.x + away * this.sideOf(at.x), y: at.y + away * this.sideOf(at.y) };
            return [
                ...(endsCut ? [] : [at, ...this.onward(before, at)]),
                moved,
                ...(startsCut ? [] : [...this.onward(after, at), at]),
            ];
        });
    }

    private place(path: Point[]): number[] {
        const [left, , right, top] = this.edges;
        const unit = (right - left) / this.extent;
        const placed: number[] = [];
        path.forEach(({ x, y }) => placed.push(left + x * unit, top - y * unit));
        return placed;
    }
}
