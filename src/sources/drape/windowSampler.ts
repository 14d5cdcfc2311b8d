import { srgbToLinear } from "../../core/srgb.js";
import type { IChart } from "./chart.js";
import { ChartLevel, type IWindow } from "./chartLevel.js";

const { floor, max, min } = Math;

/** A Catmull-Rom spline between `b` and `c`. In this form it is exactly `b` at its start, and on level ground. */
function spline(a: number, b: number, c: number, d: number, t: number): number {
    return b + 0.5 * t * (c - a + t * (2 * (a - b) + 3 * (c - b) + (c - d) + t * (3 * (b - c) + (d - a))));
}

/** Interpolates in a window: heights bicubically, and areas bilinearly. Colours become linear, and premultiplied. */
export class WindowSampler {
    private readonly grid: ChartLevel;
    private readonly samples: Float32Array | Uint8Array;
    private readonly isColor: boolean;

    public constructor(
        chart: IChart,
        private readonly window: IWindow,
    ) {
        this.grid = new ChartLevel(chart, window.level);
        this.samples = window.samples!;
        this.isColor = this.samples instanceof Uint8Array;
    }

    /** Adds a share of the channels at a position to `sum`. */
    public add(u: number, v: number, share: number, sum: Float64Array): void {
        const column = this.grid.columnAt(u);
        const row = this.grid.rowAt(v);
        const x = floor(column);
        const y = floor(row);
        if (this.grid.chart.hasPoints) {
            sum[0] += share * this.heightAt(x, y, column - x, row - y);
            return;
        }
        const left = this.columnIn(x);
        const right = this.columnIn(x + 1);
        const lower = this.rowStart(y);
        const upper = this.rowStart(y + 1);
        const { samples, isColor } = this;
        let red = 0;
        let green = 0;
        let blue = 0;
        let alpha = 0;
        for (let corner = 0; corner < 4; corner++) {
            const at = 4 * ((corner & 2 ? upper : lower) + (corner & 1 ? right : left));
            const weight = (corner & 2 ? row - y : y + 1 - row) * (corner & 1 ? column - x : x + 1 - column);
            // Just above 0, so that a clear area keeps its colour.
            const factor = isColor ? weight * (samples[at + 3] * (1 / 255) + 1e-9) : weight;
            red += factor * (isColor ? srgbToLinear[samples[at]] : samples[at]);
            green += factor * (isColor ? srgbToLinear[samples[at + 1]] : samples[at + 1]);
            blue += factor * (isColor ? srgbToLinear[samples[at + 2]] : samples[at + 2]);
            alpha += isColor ? factor : factor * samples[at + 3];
        }
        sum[0] += share * red;
        sum[1] += share * green;
        sum[2] += share * blue;
        sum[3] += share * alpha;
    }

    private heightAt(x: number, y: number, across: number, up: number): number {
        const { samples: heights } = this;
        const a = this.columnIn(x - 1);
        const b = this.columnIn(x);
        const c = this.columnIn(x + 1);
        const d = this.columnIn(x + 2);
        let at = this.rowStart(y - 1);
        const first = spline(heights[at + a], heights[at + b], heights[at + c], heights[at + d], across);
        at = this.rowStart(y);
        const second = spline(heights[at + a], heights[at + b], heights[at + c], heights[at + d], across);
        at = this.rowStart(y + 1);
        const third = spline(heights[at + a], heights[at + b], heights[at + c], heights[at + d], across);
        at = this.rowStart(y + 2);
        const fourth = spline(heights[at + a], heights[at + b], heights[at + c], heights[at + d], across);
        return spline(first, second, third, fourth, up);
    }

    private columnIn(column: number): number {
        const { columns, chart } = this.grid;
        const offset = (chart.wraps ? column : max(0, min(column, columns - 1))) - this.window.left;
        const turned = offset >= 0 && offset < columns ? offset : offset - columns * floor(offset / columns);
        return min(turned, this.window.columns - 1) | 0;
    }

    private rowStart(row: number): number {
        const { bottom, rows, columns } = this.window;
        return (max(0, min(row - bottom, rows - 1)) * columns) | 0;
    }
}
