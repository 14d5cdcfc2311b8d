import { Box } from "../../core/box.js";
import { requireProjection } from "../../core/georeference.js";
import { chartOf, isSpeck, withFeather } from "../drape/chart.js";
import { planOfMesh, type ILayer } from "../drape/drapeAsync.js";
import { meshOver } from "../drape/mesh.js";
import { isSameSystem } from "../geo/alignMaps.js";
import { edgesAround, mapMesh, type Edges } from "../geo/edges.js";
import { mappingOf, near, periodOf, type MapSource } from "../geo/warpedSource.js";

type Mapping = (u: number, v: number) => number[];

/** Samples between two nodes of a mesh. */
const step = 8;

/** From positions on one source to those on another. */
export function between(from: MapSource, to: MapSource, isSame: boolean): Mapping {
    const toWorld = mappingOf(from, to, isSame);
    return (u, v) => {
        const [x, z] = toWorld(from.placement.x + u * from.spacing.x, from.placement.z + v * from.spacing.z);
        return [(x - to.placement.x) / to.spacing.x, (z - to.placement.z) / to.spacing.z];
    };
}

/** Where a finer source lies on the flat map of a base. */
export class FinerLayer {
    /** How many of its samples span one of the base's, at its middle. */
    public readonly ratio: number;
    private readonly toBase: Mapping;
    private readonly fromBase: Mapping;

    public constructor(
        private readonly source: MapSource,
        private readonly base: MapSource,
    ) {
        const isSame = isSameSystem(source, base);
        if (!isSame) {
            [source, base].forEach(({ georeference }) => requireProjection(georeference));
        }
        this.toBase = between(source, base, isSame);
        this.fromBase = between(base, source, isSame);
        const [u, v] = [source.width / 2, source.height / 2];
        const [x, y] = this.toBase(u, v);
        const [east, north] = [this.toBase(u + 1, v), this.toBase(u, v + 1)];
        const steps = [east, north].map((next) => Math.hypot(near(next[0], x, periodOf(base)) - x, next[1] - y));
        this.ratio = 1 / Math.min(...steps) || 1;
    }

    /** On the base's grid with `levels` more. */
    public layerOn(levels: number): ILayer {
        const { source, base, ratio } = this;
        const [period, basePeriod] = [periodOf(source), periodOf(base)];
        const chart = withFeather(chartOf(source, period), ratio);
        const middle = source.format.hasPoints ? 0 : 0.5;
        const [left, bottom, right, top] = this.footprintOf([-0.5, -0.5, source.width - 0.5, source.height - 0.5]);
        return {
            source,
            plan: (patch) => {
                const size = 2 ** (patch.level - levels);
                const margin = 2 * step * size;
                const level = Math.log2(size * ratio);
                let offset: number | undefined;
                const positionOf = (column: number, row: number): number[] => {
                    const x = near((column + middle) * size - middle, (left + right) / 2, basePeriod);
                    const y = (row + middle) * size - middle;
                    // Far from home, a projection gives nonsense.
                    if (!(x > left - margin && x < right + margin && y > bottom - margin && y < top + margin)) {
                        return [NaN, NaN];
                    }
                    const [u, v] = this.fromBase(x, y);
                    // Nodes count on across the source's seam, as the columns do.
                    const travel = basePeriod && (column * size * period) / basePeriod;
                    offset ??= Number.isFinite(u) ? u - travel : undefined;
                    return [near(u, offset! + travel, period), v];
                };
                return isSpeck(chart, level)
                    ? null
                    : planOfMesh(chart, Math.max(0, Math.round(level)), meshOver(patch, step, positionOf));
            },
            reachOf: (changed) => {
                const { min, max } = new Box().set(0, 0, source.width, source.height).intersectInPlace(changed);
                const edges = this.footprintOf([min[0] - 3, min[1] - 3, max[0] + 2, max[1] + 2]);
                return (basePeriod ? [-basePeriod, 0, basePeriod] : [0]).map((shift) => {
                    const scaled = edges.map((edge, at) => (edge + middle + (at % 2 ? 0 : shift)) * 2 ** levels);
                    const [west, south, east, north] = scaled.map(Math.floor);
                    return new Box().set(west - 1, south - 1, east + 2, north + 2);
                });
            },
        };
    }

    /** The base's positions around a rectangle of the source's. It counts on across the base's seam. */
    private footprintOf(edges: Edges): Edges {
        const [x] = this.toBase((edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2);
        const period = periodOf(this.base);
        const around = edgesAround(mapMesh(edges, 17, this.toBase).map(([u, v]) => [near(u, x, period), v]));
        if (period && around[2] - around[0] > period / 2) {
            [around[0], around[2]] = [x - period / 2, x + period / 2];
        }
        return around;
    }
}
