import type { IPen } from "./tracer.js";

/** Below this share of a texel, a sum is rounding. */
const leastCover = 1e-5;

/** The integral of a ramp from 0 to 1 that stays at 1. */
const underRamp = (end: number): number => (end <= 0 ? 0 : end < 1 ? (end * end) / 2 : end - 0.5);

/** The exact share of each texel that closed paths cover. An edge adds the area to its right, as steps along each row. */
export class Areas implements IPen {
    private readonly steps: Float64Array;
    /** Around the steps. The last column and row are included. */
    private left: number;
    private right = -1;
    private bottom: number;
    private top = -1;

    public constructor(
        private readonly columns: number,
        private readonly rows: number,
    ) {
        this.steps = new Float64Array(columns * rows);
        this.left = columns;
        this.bottom = rows;
    }

    public add(x0: number, y0: number, x1: number, y1: number): void {
        const { steps, columns } = this;
        const low = Math.max(Math.min(y0, y1), 0);
        const high = Math.min(Math.max(y0, y1), this.rows);
        if (low >= high) {
            return;
        }
        const slant = (x1 - x0) / (y1 - y0);
        const sign = y1 > y0 ? 1 : -1;
        this.bottom = Math.min(this.bottom, low | 0);
        this.top = Math.max(this.top, Math.ceil(high) - 1);
        for (let row = low | 0; row < high; row++) {
            const from = Math.max(low, row);
            const to = Math.min(high, row + 1);
            const least = x0 + ((slant > 0 ? from : to) - y0) * slant;
            const most = x0 + ((slant > 0 ? to : from) - y0) * slant;
            const first = Math.min(Math.max(least, 0), columns) | 0;
            const last = Math.min(Math.max(most + 1, 0), columns - 1) | 0;
            let before = 0;
            for (let column = first; column <= last; column++) {
                const share =
                    most - least > 1e-6
                        ? (underRamp(column + 1 - least) - underRamp(column + 1 - most)) / (most - least)
                        : Math.max(0, Math.min(column + 1 - least, 1));
                const covered = most <= column ? 1 : share;
                steps[row * columns + column] += sign * (to - from) * (covered - before);
                before = covered;
            }
            this.left = Math.min(this.left, first);
            this.right = Math.max(this.right, last);
        }
    }

    /** Tells of each texel that is covered, and forgets the paths. */
    public drain(visit: (texel: number, cover: number) => void): void {
        const { steps, columns, left, right } = this;
        for (let row = this.bottom; row <= this.top; row++) {
            for (let texel = row * columns + left, sum = 0; texel <= row * columns + right; texel++) {
                sum += steps[texel];
                steps[texel] = 0;
                if (Math.abs(sum) > leastCover) {
                    visit(texel, Math.min(Math.abs(sum), 1));
                }
            }
        }
        this.left = columns;
        this.bottom = this.rows;
        this.right = this.top = -1;
    }
}
