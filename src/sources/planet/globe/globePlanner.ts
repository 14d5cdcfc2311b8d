import { covers, isSpeck, type IChart } from "../../drape/chart.js";
import { ChartLevel, type IWindow } from "../../drape/chartLevel.js";
import type { IPlan } from "../../drape/drapeAsync.js";
import type { Edges } from "../../geo/edges.js";
import { near } from "../../geo/warpedSource.js";
import { cellAngleOf, outlineOf, type IFacePatch } from "../facePatch.js";
import { widened } from "./evenRows.js";
import { latitudeAt, levelAt, northingOf, widestBlend, type IGraticule, type ILevelRule } from "./globeRule.js";
import { waveCount, type ICap } from "./polarCap.js";

const { PI, abs, acos, atan2, ceil, cos, floor, hypot, log2, max, min, sin } = Math;

/** Samples of the cube over which one of the source's levels fades into the next. */
const blendSamples = 24;
/** Degrees: nearer to a pole than where a sample is 2^this times as tall as wide, coarser levels are read... */
const mostNarrowing = 3;
/** ...down to the one that has no more columns than this, as a tile at the pole reads them all. */
const mostPolarColumns = 8192;
/** The columns that a wide cap's rim is read with. */
const rimColumns = 256;
/** For the rounding in which a patch's outline and its samples differ, in radians. */
const slack = 1e-12;

/** Finds what a patch reads of a source in degrees or Mercator's projection. */
export class GlobePlanner {
    /** Coarser levels have too few samples to follow a globe. */
    private readonly topLevel: number;

    public constructor(
        private readonly chart: IChart,
        private readonly graticule: IGraticule,
    ) {
        this.topLevel = max(0, floor(log2(max(chart.width, chart.height) / 8)));
    }

    public plan(patch: IFacePatch): IPlan | null {
        const { chart, graticule } = this;
        const angle = cellAngleOf(patch);
        if (isSpeck(chart, log2(angle * graticule.perNorthing))) {
            return null;
        }
        const rule = this.ruleFor(angle);
        const [west, south, east, north] = boundsOf(outlineOf(patch, chart.hasPoints));
        const caps = [-1, 1]
            .filter((sign) => chart.caps[+(sign > 0)])
            .map((sign) => this.capFor(sign, rule))
            .filter(({ sign, radius }) => (sign > 0 ? north : -south) > acos(radius));
        const limit = (sign: number): number => acos(caps.find((cap) => cap.sign === sign)?.innerRadius ?? 0) + slack;
        const [low, high] = [max(south, -limit(-1)), min(north, limit(1))];
        const [nearest, furthest] = [max(0, low, -high), max(-low, high)];

        const windows: IWindow[] = [];
        const last = low <= high ? ceil(levelAt(rule, abs(cos(furthest)))) : -1;
        for (let level = floor(levelAt(rule, cos(nearest))); level <= last; level++) {
            const latitudeOf = (exact: number): number => acos(min(1, 2 ** (rule.atEquator - exact)));
            const from = level > rule.finest ? latitudeOf(level - widestBlend) - slack : 0;
            const to = level < rule.coarsest ? latitudeOf(level + 1) + slack : PI;
            const band = [max(low, low > 0 ? from : -to), min(high, high < 0 ? -from : to)];
            const window = new ChartLevel(chart, level).windowUnder(this.toChart([west, band[0], east, band[1]]));
            windows.push(...(window ? [widened(window, chart, graticule)] : []));
        }
        const withRims = caps.map(({ rim, ...cap }) => ({ ...cap, window: windows.push(rim) - 1 }));
        const isWhole = covers(chart, this.toChart([west, south, east, north]));
        return windows.length ? { drape: { chart, windows, graticule, rule, caps: withRims }, isWhole } : null;
    }

    private toChart([west, south, east, north]: Edges): Edges {
        const { isMercator, u, v, perLongitude, perNorthing } = this.graticule;
        const [bottom, top] = [south, north].map((latitude) => {
            const row = v + perNorthing * northingOf(isMercator, sin(latitude), abs(cos(latitude)));
            // As in the painter.
            return this.chart.caps[+(row > 0)] ? max(-0.5, min(row, this.chart.height - 0.5)) : row;
        });
        return [u + perLongitude * west, bottom, u + perLongitude * east, top];
    }

    private ruleFor(angle: number): ILevelRule {
        const { chart, graticule, topLevel } = this;
        const nearest = log2(angle * graticule.perNorthing) + 0.5;
        const whole = (level: number): number => max(0, min(floor(level), topLevel));
        const [finest, blend] = [whole(nearest), blendSamples * angle];
        if (graticule.isMercator) {
            const narrowest = min(...[0, chart.height - 1].map((row) => cos(latitudeAt(graticule, row))));
            return { atEquator: nearest, finest, coarsest: whole(nearest - log2(narrowest)), blend };
        }
        const coarsest = max(finest, ceil(log2(chart.width / mostPolarColumns)));
        return { atEquator: max(nearest, 0.5) - mostNarrowing, finest, coarsest, blend };
    }

    private capFor(sign: number, rule: ILevelRule): Omit<ICap, "window"> & { rim: IWindow } {
        const { chart, graticule } = this;
        const v = sign > 0 ? chart.height - 1 : 0;
        const gap = abs(cos(latitudeAt(graticule, v)));
        const rowAngle = (graticule.isMercator ? gap : 1) / graticule.perNorthing;
        const level = max(rule.coarsest, floor(log2((2 * PI * gap) / rimColumns / rowAngle)));
        const row = min(0.5, rowAngle * 2 ** rule.coarsest);
        const radius = max(gap, row);
        const innerRadius = radius - max(row, (2 * radius) / waveCount);
        return {
            sign,
            radius,
            innerRadius,
            v,
            rim: new ChartLevel(chart, level).windowUnder([0, v, chart.period, v])!,
        };
    }
}

/** West, south, east and north of an outline, in radians. */
function boundsOf(outline: Float64Array[]): Edges {
    const middle = atan2(outline[4][1], outline[4][0]);
    const longitudes = outline.map(([x, y]) => near(atan2(y, x), middle, 2 * PI));
    const latitudes = outline.map(([x, y, z]) => atan2(z, hypot(x, y)));
    const hasPole = outline.some(([x, y]) => !x && !y);
    const [west, east] = hasPole ? [-PI, PI] : [min(...longitudes), max(...longitudes)];
    return [west, min(...latitudes) - slack, east, max(...latitudes) + slack];
}
