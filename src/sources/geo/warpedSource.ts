import { Box } from "../../core/box.js";
import { reproject, type Georeference } from "../../core/georeference.js";
import { createSamples, type Samples, type Source } from "../../core/source.js";
import { TiledSource } from "../tiles/tiledSource.js";
import { Cache } from "../cache.js";
import { edgesAround, edgesOf, mapMesh, overlap, type Edges } from "./edges.js";

export type MapSource = Source & { readonly georeference: Georeference };

type Mapping = (x: number, z: number) => number[];

/** The projection is evaluated on a mesh of this many nodes a side in each tile, and interpolated between them. */
const nodes = 9;
/** Imagery much coarser than the terrain is magnified to this many texels, so that its gradients show. */
const fewestTexels = 64;
/** Where the projection stretches a tile over more texels than this, a coarser level is read. */
const largestWindow = 2 ** 20;

/** From the world of one source to the world of another. */
export function mappingOf(
    { georeference: from }: MapSource,
    { georeference: to }: MapSource,
    isSame: boolean,
): Mapping {
    return (x, z) => {
        const point = from.worldToMap(x, z);
        const [mapX, mapY] = isSame ? point : reproject(point, from, to);
        return Object.values(to.mapToWorld(mapX, mapY));
    };
}

/**
 * Redraws `source` on the grid of `heights`, where the two overlap, at about its own resolution.
 * @param isSame Whether both have the same map coordinates, which then need no projection.
 */
export function warpOnto(source: MapSource & TiledSource, heights: MapSource, isSame: boolean): TiledSource {
    const [sourceEdges, heightEdges] = [edgesOf(source), edgesOf(heights)];
    const toWorld = mappingOf(heights, source, isSame);
    const toTexels: Mapping = (x, z) => {
        const point = toWorld(x, z);
        return [(point[0] - sourceEdges[0]) / source.spacing.x, (point[1] - sourceEdges[1]) / source.spacing.z];
    };
    // Only the smaller of the two is projected onto the other: far from home, a projection gives nonsense.
    const span = ([left, bottom, right, top]: Edges): number => Math.hypot(right - left, top - bottom);
    const edges =
        span(sourceEdges) < span(heightEdges)
            ? overlap(heightEdges, footprintOf(source, heights, isSame))
            : overlap(sourceEdges, edgesAround(mapMesh(heightEdges, nodes, toWorld))) && heightEdges;
    if (!edges) {
        throw new Error("The source does not overlap the heights on the map. Check the projection option.");
    }
    const [left, bottom, right, top] = edges;
    const [x, z] = [(left + right) / 2, (bottom + top) / 2];
    const step = span(edges) / 1000;
    const [here, east, north] = [toTexels(x, z), toTexels(x + step, z), toTexels(x, z + step)];
    const period = periodOf(source);
    const texels = [east, north].map(
        ([u, v], axis) =>
            (Math.hypot(near(u, here[0], period) - here[0], v - here[1]) / step) * (edges[axis + 2] - edges[axis]),
    );
    const sizes = texels.map((count) => Math.min(2 ** 30, Math.max(fewestTexels, Math.round(count) || 0)));
    const levelShift = Math.log2(Math.max(texels[0] / sizes[0], texels[1] / sizes[1])) || 0;
    return new WarpedSource(source, edges, sizes, toTexels, levelShift);
}

/** The rectangle around a source in the world of the heights. Across their seam, it reaches both of their ends. */
export function footprintOf(source: MapSource, heights: MapSource, isSame: boolean): Edges {
    const [left, bottom, right, top] = edgesAround(mapMesh(edgesOf(source), nodes, mappingOf(source, heights, isSame)));
    const period = periodOf(heights) * heights.spacing.x;
    return period && right - left > period / 2 ? [-Infinity, bottom, Infinity, top] : [left, bottom, right, top];
}

/** Texels after which a source repeats eastward, or 0. */
export function periodOf({ wraps, width, spacing, georeference }: MapSource): number {
    const { origin, period, isRotated } = georeference;
    return wraps ? width : isRotated ? 0 : georeference.mapToWorld(origin[0] + period, origin[1]).x / spacing.x;
}

/** The value, moved by whole periods to lie nearest to another. */
export const near = (value: number, other: number, period: number): number =>
    value - ((period && period * Math.round((value - other) / period)) || 0);

class WarpedSource extends TiledSource {
    /**
     * @param toTexels From a point of this source's world to level 0 of `source`.
     * @param levelShift What to add to a level of this source to get the level of `source` that is as sharp.
     */
    public constructor(
        private readonly source: MapSource & TiledSource,
        private readonly edges: Edges,
        [width, height]: number[],
        private readonly toTexels: Mapping,
        private readonly levelShift: number,
    ) {
        const spacing = { x: (edges[2] - edges[0]) / width, z: (edges[3] - edges[1]) / height };
        const placement = { x: edges[0] + spacing.x / 2, z: edges[1] + spacing.z / 2, isMap: true };
        // Warped tiles are quickly made again from the other source's cache, so none is kept unused.
        super(
            { kind: source.kind, width, height, spacing, placement, tileSize: 128, preload: source.preload },
            new Cache(0),
            { loads: 16 },
        );
    }

    protected async loadAsync(level: number, box: Box, signal: AbortSignal): Promise<Samples> {
        const { source, edges, kind } = this;
        const centres = [box.min[0] + 0.5, box.min[1] + 0.5, box.max[0] - 0.5, box.max[1] - 0.5];
        // The last texel of a level can have its centre beyond the edge, where the projection may not hold.
        const points = mapMesh(centres as Edges, nodes, (column, row) =>
            this.toTexels(
                Math.min(edges[0] + column * 2 ** level * this.spacing.x, edges[2]),
                Math.min(edges[1] + row * 2 ** level * this.spacing.z, edges[3]),
            ),
        );
        const period = periodOf(source);
        points.forEach(
            (point, at) => at && (point[0] = near(point[0], points[at - (at % nodes ? 1 : nodes)][0], period)),
        );
        // Where the source's two edges meet, a tile takes a part from each.
        const [first, , last] = edgesAround(points);
        const shifts = (period && !source.wraps ? [0, -period, period] : [0]).filter(
            (shift) => source.wraps || (first + shift <= source.width && last + shift >= 0),
        );
        const [tile = createSamples(kind, box.cellCount), ...others] = await Promise.all(
            shifts.map((shift) =>
                this.warpAsync(
                    level,
                    box,
                    points.map(([u, v]) => [u + shift, v]),
                    signal,
                ),
            ),
        );
        for (const other of others) {
            for (let at = 0; at < tile.length; at += 4) {
                if (!tile.subarray(at, at + 4).some(Boolean)) {
                    tile.set(other.subarray(at, at + 4), at);
                }
            }
        }
        return tile;
    }

    /** @param points The mesh of a tile, in texels of the source's level 0. */
    private async warpAsync(level: number, box: Box, points: number[][], signal: AbortSignal): Promise<Samples> {
        const { source, kind } = this;
        const around = edgesAround(points);
        const window = new Box();
        let from = Math.max(0, Math.round(level + this.levelShift)) - 1;
        do {
            const [left, bottom, right, top] = around.map((edge) => Math.floor(edge / 2 ** (from + 1) - 0.5));
            window.set(left, bottom, right + 2, top + 2).intersectInPlace(source.levelBox(++from));
        } while (window.cellCount > largestWindow);
        if (window.isEmpty) {
            return createSamples(kind, box.cellCount);
        }

        const inWindow = (value: number, at: number): number => value / 2 ** from - window.min[at % 2];
        const coverage = [source.wraps ? -Infinity : 0, 0, source.wraps ? Infinity : source.width, source.height].map(
            inWindow,
        );
        const mesh = Float64Array.from(points.flat(), inWindow);
        const where = {
            columns: box.size(0),
            rows: box.size(1),
            nodes,
            mesh,
            coverage,
            width: window.size(0),
            height: window.size(1),
        };
        const samples = await source.readAsync(from, window, signal);
        const { gridJobs } = await import(/* webpackChunkName: "grid" */ "../levels/grid.js");
        return gridJobs.runAsync("warp", { kind, window: samples, where }, { signal, transfer: [samples.buffer] });
    }
}
