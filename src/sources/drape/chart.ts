// To drape a source is to redraw it on another grid. Positions on it, u and v, count its samples of level 0 from the
// middle of the first.
import type { Source } from "../../core/source.js";
import { ease } from "../ease.js";
import type { Edges } from "../geo/edges.js";

/** A source's grid, and how it ends. */
export interface IChart {
    readonly width: number;
    readonly height: number;
    readonly hasPoints: boolean;
    /** The samples after which the globe repeats along u, or 0. */
    readonly period: number;
    /** Whether it goes all the way round, and so has no east or west edge. */
    readonly wraps: boolean;
    /** For the south and the north, whether a polar cap takes the place of the edge. */
    readonly caps: readonly boolean[];
    /** It shows up to `outset` samples beyond its edges, and fades over the last `feather` of those that show. */
    readonly outset: number;
    readonly feather: number;
}

/** A chart that ends sharply at the source's edges. */
export function chartOf({ width, height, format: { hasPoints } }: Source, period: number): IChart {
    // Some files of the whole globe lack their last column.
    const wraps = period > 0 && width > period - 1.01;
    return { width, height, hasPoints, period, wraps, caps: [false, false], outset: 0, feather: 1e-6 };
}

/** For a source whose outermost samples go on for ever. */
export const withoutEdges = (chart: IChart): IChart => ({ ...chart, outset: 1e30 });

/** For a source that lies over another, whose samples are `ratio` times as far apart. */
export function withFeather(chart: IChart, ratio: number): IChart {
    return { ...chart, feather: Math.min(Math.max(ratio, 8), chart.width / 8, chart.height / 8) };
}

/** Whether a level has so few samples of a source that it is not worth a download. */
export const isSpeck = ({ width, height, wraps }: IChart, level: number): boolean =>
    !wraps && Math.max(width, height) < 2 ** level;

/** The same place on the turn of the globe that the source lies on. */
export function nearestTurn({ period, width }: IChart, u: number): number {
    return period ? u - period * Math.round((u - (width - 1) / 2) / period) : u;
}

/** How much the source shows at a position, from 0 to 1. It is 0 at NaN. */
export function coverAt({ width, height, wraps, caps, outset, feather }: IChart, u: number, v: number): number {
    const across = wraps ? Infinity : Math.min(u + 0.5, width - 0.5 - u);
    const up = Math.min(caps[0] ? Infinity : v + 0.5, caps[1] ? Infinity : height - 0.5 - v);
    return ease((across + outset) / feather) * ease((up + outset) / feather);
}

/** Whether the source shows fully in all of a rectangle of positions. */
export function covers(chart: IChart, [left, bottom, right, top]: Edges): boolean {
    const first = nearestTurn(chart, left);
    return coverAt(chart, first - 1, bottom - 1) * coverAt(chart, first + right - left + 1, top + 1) === 1;
}
