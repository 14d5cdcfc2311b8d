import type { Box } from "../../../core/box.js";
import { clamp } from "../../../core/clamp.js";
import type { SourceShape } from "../../../core/source.js";
import { edgesAround, mapMesh, overlap, type Edges } from "../../geo/edges.js";
import { near } from "../../geo/warpedSource.js";
import type { ILength } from "../paint.js";
import type { IGridMetric, IGridPatch } from "../raster/drawing.js";
import { fitMesh, type IWarpMesh } from "../raster/warpMesh.js";
import { widened, type IVectorSystem } from "../supply.js";

/** A rectangle is projected by this many points along a side, and then widened by a share for the curves between them. */
const [probes, probeSlack] = [7, 0.03];
/** Over this much ground, a projection hardly bends. */
const evenMetres = 1e5;

/** Texels beyond a shape's edge that it has a part in, by its smoothing and the colour that it lends to clear ones. */
export const fringe = 2;

/** How often the heights' spacing is halved for the finest texels. */
export const levelsBelow = (heights: number, asked = Math.min(heights / 8, 1)): number =>
    Math.ceil(Math.log2(heights / asked) - 1e-9);

/** The texels that features are drawn on, and where their coordinates lie among those of level 0. */
export abstract class VectorGrid {
    public abstract readonly shape: Omit<SourceShape, "tileSize">;
    public abstract readonly metric: IGridMetric;
    /** The features' units across a texel of level 0. */
    public abstract readonly unitsPerTexel: number;
    /** Whether the ground repeats along x as the features do, and so has no cut and no point for a pole. */
    protected abstract readonly isCylinder: boolean;

    public constructor(protected readonly system: IVectorSystem) {}

    /** The faces that a box of a level lies on, each with its part of the box. */
    public abstract partsOf(level: number, box: Box): { face: number; part: Box }[];

    /** Gives for any level the texels that can be drawn on from within rectangles of the features' coordinates. */
    public abstract boxesOf(footprint: Edges[], reach: ILength): (level: number) => Box[];

    /** A patch of one texel around a point of the heights' map. */
    public abstract patchAt(point: ArrayLike<number>, level: number): IGridPatch;

    /** The rectangle of features' coordinates from which a patch can be drawn on, if there is one. */
    public edgesOf(patch: IGridPatch, reach: ILength, bounds?: Edges | null): Edges | null {
        const { level, left, bottom, columns, rows, face } = patch;
        const own = [left, bottom, left + columns, bottom + rows].map((index) => index * 2 ** level) as Edges;
        return this.project(this.surround(own, reach, level, face), face, bounds);
    }

    public meshOf({ level, left, bottom, face }: IGridPatch, edges: Edges): IWarpMesh {
        return fitMesh(edges, (x, y) => {
            const [column, row] = this.tryToGrid(x, y, face);
            return [column / 2 ** level - left, row / 2 ** level - bottom];
        });
    }

    protected abstract toGrid(x: number, y: number, face: number): number[];

    protected abstract fromGrid(column: number, row: number, face: number): number[];

    /** Widens a rectangle of level 0 by a reach. */
    protected abstract surround(texels: Edges, reach: ILength, level: number, face: number): Edges;

    /** The images of points all over a rectangle of the features' coordinates. A small one needs few. */
    protected probe(edges: Edges, map: (x: number, y: number) => number[]): number[][] {
        const texels = Math.max(edges[2] - edges[0], edges[3] - edges[1]) / this.unitsPerTexel;
        return mapMesh(edges, texels * this.metric.spacing.x < evenMetres ? 3 : probes, (x, y) =>
            orNowhere(() => map(x, y)),
        );
    }

    protected tryToGrid(x: number, y: number, face: number): number[] {
        return orNowhere(() => this.toGrid(x, y, face));
    }

    /** @param bounds Those of all features. Far from them, their projection may give nonsense. */
    protected project(texels: Edges, face: number, bounds?: Edges | null): Edges | null {
        const { period, projection } = this.system;
        const fromGrid = (column: number, row: number): number[] => orNowhere(() => this.fromGrid(column, row, face));
        const points = mapMesh(texels, probes, fromGrid);
        if (!period) {
            const isPlaced = points.every((point) => point.every(Number.isFinite));
            const edges = withSlack(isPlaced || !bounds ? edgesAround(points) : widened(bounds, this.unitsPerTexel));
            return overlap(edges, edges);
        }
        const poles = [-90, 90].map((latitude) => projection.forward([0, latitude])[1]);
        let hasPole = false;
        if (!this.isCylinder) {
            for (const latitude of poles) {
                const [x, y] = this.tryToGrid(0, latitude, face);
                const nearest = [clamp(x, texels[0], texels[2]), clamp(y, texels[1], texels[3])];
                hasPole ||= nearest[0] === x && nearest[1] === y;
                points.push(fromGrid(nearest[0], nearest[1]));
            }
            const [middle] = [points[(probes * probes) >> 1], ...points].find(([x]) => Number.isFinite(x)) ?? [0];
            points.forEach((point) => (point[0] = near(point[0], middle, period)));
        }
        const edges = withSlack(edgesAround(points));
        if (hasPole || (!this.isCylinder && edges[2] - edges[0] > period)) {
            [edges[0], edges[2]] = [-period / 2, period / 2];
        }
        return overlap(edges, [-Infinity, poles[0], Infinity, poles[1]]);
    }
}

export const withSlack = (edges: Edges): Edges =>
    widened(edges, probeSlack * (edges[2] - edges[0]), probeSlack * (edges[3] - edges[1]));

/** Projections throw for some places that they cannot take. */
export function orNowhere(project: () => number[]): number[] {
    try {
        return project();
    } catch {
        return [NaN, NaN];
    }
}
