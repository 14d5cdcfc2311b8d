import { Box } from "../../core/box.js";
import { requireProjection } from "../../core/georeference.js";
import type { Cube } from "../../core/planet/cube.js";
import type { Source } from "../../core/source.js";
import { chartOf, withFeather, type IChart } from "../drape/chart.js";
import type { ILayer } from "../drape/drapeAsync.js";
import { radians } from "../geo/mercator.js";
import { onMap } from "../geo/onMap.js";
import type { MapSource } from "../geo/warpedSource.js";
import type { IFacePatch } from "./facePatch.js";
import { GlobePlanner } from "./globe/globePlanner.js";
import { latitudeAt, type IGraticule } from "./globe/globeRule.js";
import { graticuleOf } from "./globe/graticule.js";
import { Plateau } from "./plateau.js";
import { ProjectedPlanner } from "./projectedPlanner.js";
import { angleBetween, boxesAround, regionAround, upOnMap } from "./region.js";

const { PI, abs, cos, max, min } = Math;

/** A map that goes all the way round gets a cap where it passes this latitude. */
const lowestRim = 80 * radians;
/** A world's imagery in Mercator's projection shows its finest zoom up to about this latitude. */
const highestSharpLatitude = 60 * radians;
/** Beyond their edges, heights take at least this angle to come down to 0: 20 km on the Earth. */
const narrowestSkirt = 0.003;
/** The furthest from its middle that a projection is trusted to have no cut. */
const widestProjected = 80 * radians;
/** The samples around a changed one that interpolation carries it to. */
const interpolationReach = 3;

/** A flat source, and where it lies on a globe. */
export class PlacedMap {
    public readonly source: MapSource;
    /** The angle between two of its samples. */
    public readonly sampleAngle: number;
    private readonly graticule: IGraticule | null;

    /** @param name What messages call it. */
    public constructor(name: string, source: Source) {
        const map = (this.source = onMap(name, source));
        requireProjection(map.georeference);
        this.graticule = graticuleOf(map);
        if (!this.graticule && !(regionAround(map, [0, 0, map.width - 1, map.height - 1]).angle < widestProjected)) {
            throw new Error(
                `${name} cannot be placed on a globe: a map of so much of it must be in degrees, or in an ` +
                    `equirectangular or Mercator projection. Convert the file with gdalwarp -t_srs EPSG:4326.`,
            );
        }
        this.sampleAngle = this.measure();
    }

    /** As the lowest of all. Beyond its edges, heights come down to 0 by way of a plateau, which has no streaks. */
    public baseLayersOn(cube: Cube): ILayer<IFacePatch>[] {
        const { source, sampleAngle } = this;
        const chart = this.chartWithCaps(lowestRim);
        if (source.kind !== "heights" || chart.caps.every(Boolean)) {
            return [this.layerOf(source, chart, cube)];
        }
        const gap = chart.period && !chart.wraps ? chart.period - chart.width : Infinity;
        const near = min(max(source.width, source.height) / 4, gap / 2);
        const far = min(max(narrowestSkirt / sampleAngle, 3 * near), gap / 2);
        return [
            this.layerOf(new Plateau(source), { ...chart, outset: far, feather: far }, cube),
            this.layerOf(source, { ...chart, outset: near, feather: near }, cube),
        ];
    }

    /** @param under The `sampleAngle` of the base that it lies over. */
    public layerOn(cube: Cube, under: number): ILayer<IFacePatch> {
        // Only the last rows' gap is closed: the base knows better what lies beyond Mercator's square.
        const chart = this.chartWithCaps(PI / 2 - 2 * this.sampleAngle);
        return this.layerOf(this.source, withFeather(chart, under / this.sampleAngle), cube);
    }

    /** @param samples What is read in the map's place. */
    private layerOf(samples: Source, chart: IChart, cube: Cube): ILayer<IFacePatch> {
        const { source, graticule, sampleAngle } = this;
        const region = regionAround(source, [-0.5, -0.5, source.width - 0.5, source.height - 0.5]);
        // In degrees, rows can be further apart than columns.
        const skirt = 2 * chart.outset * max(sampleAngle, graticule ? 1 / graticule.perNorthing : 0);
        const planner = graticule
            ? new GlobePlanner(chart, graticule)
            : new ProjectedPlanner(source, chart, { ...region, angle: region.angle + skirt }, sampleAngle);
        const reachOf = (changed: Box): Box[] => {
            const { min, max } = new Box().set(0, 0, source.width, source.height).intersectInPlace(changed);
            const edges = [min[0] - 1, min[1] - 1, max[0], max[1]];
            const isAtEdge = edges.some((edge, at) => abs(edge - [0, 0, source.width, source.height][at]) < 4);
            const { middle, angle } = regionAround(source, [min[0], min[1], max[0] - 1, max[1] - 1]);
            // Caps, and the coarser levels that are read around them, carry a change far.
            const isPolar = chart.wraps && Math.asin(abs(middle[2])) + angle > lowestRim;
            const margin = 2 * interpolationReach * sampleAngle + (isAtEdge ? skirt : 0);
            return boxesAround({ middle, angle: isPolar ? PI : angle + margin }, cube);
        };
        return { source: samples, plan: (patch) => planner.plan(patch), reachOf };
    }

    /** With a cap at each end that passes the latitude of `rim`. */
    private chartWithCaps(rim: number): IChart {
        const { source, graticule } = this;
        const chart = chartOf(source, graticule ? 2 * PI * graticule.perLongitude : 0);
        const caps = [0, source.height - 1].map(
            (row, isNorth) => chart.wraps && (isNorth ? 1 : -1) * latitudeAt(graticule!, row) > rim,
        );
        return { ...chart, caps };
    }

    private measure(): number {
        const { source, graticule } = this;
        if (!graticule) {
            const [u, v] = [source.width / 2, source.height / 2];
            const middle = upOnMap(source, u, v);
            return min(
                angleBetween(middle, upOnMap(source, u + 1, v)),
                angleBetween(middle, upOnMap(source, u, v + 1)),
            );
        }
        const [south, north] = [0, source.height - 1].map((row) => latitudeAt(graticule, row));
        const [nearest, furthest] = [max(0, south, -north), max(-south, north)];
        if (!graticule.isMercator) {
            // Columns that crowd towards a pole hold no more detail.
            const width = max(cos(nearest), 0.5) / graticule.perLongitude;
            return min(width, 1 / graticule.perNorthing);
        }
        // Heights have a level to spare anyway.
        const latitude = source.kind === "heights" ? nearest : max(nearest, min(furthest, highestSharpLatitude));
        return cos(latitude) / graticule.perLongitude;
    }
}
