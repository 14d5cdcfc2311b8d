const { abs, max, min, sqrt } = Math;

/** A rectangle of a finer grid, counted in its own samples from the first of the coarse grid. */
export interface IFinePart {
    /** Fine samples in a coarse cell, along each axis. */
    readonly scale: number;
    readonly left: number;
    readonly bottom: number;
    readonly columns: number;
    readonly rows: number;
}

/** Coarse samples that `upsample` reads beyond the cells that it fills. */
const upsampleReach = 2;

/** A cell's rise, or more where the ground beyond it is rougher. It is 0 for a level cell. */
function leeway(rise: number, farRise: number): number {
    return sqrt(abs(rise) * max(abs(rise), abs(farRise)));
}

/**
 * The slope at a sample, from two more on either side. It is held to what the gentler side can take without
 * ringing, except on a rounded crest or trough, whose top may well lie between two samples.
 */
function slopeAt(values: Float64Array, at: number, stride: number): number {
    const farBefore = values[at - stride] - values[at - 2 * stride];
    const before = values[at] - values[at - stride];
    const after = values[at + stride] - values[at];
    const farAfter = values[at + 2 * stride] - values[at + stride];
    const first = before - farBefore;
    const second = after - before;
    const third = farAfter - after;
    const bend = max(0, min(first, second, third), -max(first, second, third));
    const limit = max(3 * min(leeway(before, farBefore), leeway(after, farAfter)), 1.5 * bend);
    // Close to the slope of a cubic spline, whose curvature does not jump at the samples.
    const slope = (5 * (before + after) - farBefore - farAfter) / 8;
    return max(-limit, min(limit, slope));
}

/** In this form, equal ends with no slope give the very same value. */
function hermite(from: number, to: number, slopeFrom: number, slopeTo: number, t: number): number {
    const rise = to - from;
    return from + t * (slopeFrom + t * (3 * rise - 2 * slopeFrom - slopeTo + t * (slopeFrom + slopeTo - 2 * rise)));
}

/** A bicubic surface through `values`, which has no creases, and does not ring beside a cliff. */
export function upsample(values: Float64Array, width: number, part: IFinePart): Float64Array {
    const { scale, left, bottom, columns, rows } = part;
    const [firstX, firstY] = [left, bottom].map((start) => Math.floor(start / scale));
    const [lastX, lastY] = [left + columns, bottom + rows].map((end) => Math.floor((end - 1) / scale) + 1);
    const [alongX, alongY, twists] = [0, 1, 2].map(() => new Float64Array(values.length));
    for (let y = firstY - upsampleReach; y <= lastY + upsampleReach; y++) {
        for (let at = y * width + firstX; at <= y * width + lastX; at++) {
            alongX[at] = slopeAt(values, at, 1);
        }
    }
    for (let y = firstY; y <= lastY; y++) {
        for (let at = y * width + firstX; at <= y * width + lastX; at++) {
            alongY[at] = slopeAt(values, at, width);
            twists[at] = slopeAt(alongX, at, width);
        }
    }

    const result = new Float64Array(columns * rows);
    const [line, lineSlopes] = [new Float64Array(width), new Float64Array(width)];
    const step = 1 / scale;
    for (let row = 0; row < rows; row++) {
        const y = (bottom + row) * step;
        const t = y - (y | 0);
        for (let x = firstX, low = (y | 0) * width + firstX, high = low + width; x <= lastX; x++, low++, high++) {
            line[x] = hermite(values[low], values[high], alongY[low], alongY[high], t);
            lineSlopes[x] = hermite(alongX[low], alongX[high], twists[low], twists[high], t);
        }
        for (let column = 0; column < columns; column++) {
            const x = (left + column) * step;
            const at = x | 0;
            result[row * columns + column] = hermite(
                line[at],
                line[at + 1],
                lineSlopes[at],
                lineSlopes[at + 1],
                x - at,
            );
        }
    }
    return result;
}
