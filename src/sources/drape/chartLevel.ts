import type { Edges } from "../geo/edges.js";
import { nearestTurn, type IChart } from "./chart.js";

const { ceil, floor, max, min, round } = Math;

/** A rectangle of one level of a source. After the level's last column it goes on with the first. */
export interface IWindow {
    readonly level: number;
    readonly left: number;
    readonly bottom: number;
    readonly columns: number;
    readonly rows: number;
    /** Absent until it is read. */
    samples?: Float32Array | Uint8Array;
}

/** For the rounding in which a window's bounds and the positions in it differ. */
const slack = 1e-3;

/** Where positions lie among the samples of one level. */
export class ChartLevel {
    public readonly columns: number;
    public readonly rows: number;
    private readonly scale: number;
    private readonly shift: number;
    /** A turn of the globe in the level's samples, which is rarely a whole number. */
    private readonly turn: number;

    public constructor(
        public readonly chart: IChart,
        public readonly level: number,
    ) {
        const { width, height, hasPoints, period, wraps } = chart;
        this.scale = 2 ** -level;
        this.shift = hasPoints ? 0 : (this.scale - 1) / 2;
        this.turn = period * this.scale;
        const [columns, rows] = [width, height].map((size) => ceil((size - +hasPoints) * this.scale) + +hasPoints);
        this.columns = wraps ? max(1, min(round(this.turn), columns)) : columns;
        this.rows = rows;
    }

    /** Where the source wraps, the cell after the last column is stretched to end at the first, and columns count on. */
    public columnAt(u: number): number {
        const column = u * this.scale + this.shift;
        const last = this.columns - 1;
        if (!this.chart.wraps) {
            return max(0, min(column, last));
        }
        const turns = floor(column / this.turn);
        const within = column - turns * this.turn;
        return turns * this.columns + (within > last ? last + (within - last) / (this.turn - last) : within);
    }

    public rowAt(v: number): number {
        return max(0, min(v * this.scale + this.shift, this.rows - 1));
    }

    /** What interpolation reads for a rectangle of positions, or null if the source shows nowhere in it. */
    public windowUnder([west, south, east, north]: Edges): IWindow | null {
        const { chart, level } = this;
        const { height, hasPoints, wraps, caps, outset } = chart;
        const spans = wraps ? [[west, east]] : this.spansWithin(west, east);
        const isBeside = (!caps[0] && north < -0.5 - outset) || (!caps[1] && south > height - 0.5 + outset);
        if (!spans.length || isBeside || !(south <= north)) {
            return null;
        }
        const reach = +hasPoints;
        const first = floor(this.columnAt(spans[0][0]) - slack) - reach;
        const end = floor(this.columnAt(spans.at(-1)![1]) + slack) + 2 + reach;
        const left = wraps ? first : max(0, first);
        const right = wraps ? end : min(end, this.columns) + (spans.length - 1) * this.columns;
        const bottom = max(0, floor(this.rowAt(south) - slack) - reach);
        const top = min(this.rows, floor(this.rowAt(north) + slack) + 2 + reach);
        const columns = min(right - left, this.columns);
        return { level, left: left - this.columns * floor(left / this.columns), bottom, columns, rows: top - bottom };
    }

    /** The parts of a span of u in which a source with two ends shows. One that bridges the gap between them has two. */
    private spansWithin(west: number, east: number): number[][] {
        const { width, period, outset } = this.chart;
        const first = nearestTurn(this.chart, west);
        return (period ? [first, first - period] : [first])
            .map((from) => [from, from + east - west])
            .filter(([from, to]) => to >= -0.5 - outset && from <= width - 0.5 + outset);
    }
}
