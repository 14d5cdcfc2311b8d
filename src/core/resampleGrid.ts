import { createBlend } from "./resampleBlend.js";
import { fillReach, isCopy, type ITaps } from "./resampleTaps.js";
import { createSamples, type Samples, type SourceKind } from "./source.js";

const { floor, max, min } = Math;

/** Makes new samples from a window of them that is `width` wide. */
export function resample(kind: SourceKind, window: Samples, width: number, x: ITaps, y: ITaps): Samples {
    const [columns, rows] = [x.starts.length - 1, y.starts.length - 1];
    if (width === columns && isCopy(x) && isCopy(y)) {
        return window;
    }
    const result = createSamples(kind, columns * rows);
    if (kind === "heights" && sumTaps(window, width, x, y, result)) {
        return result;
    }
    const blend = createBlend(kind, window, result);
    for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) {
            for (let j = y.starts[row]; j < y.starts[row + 1]; j++) {
                for (let i = x.starts[column]; i < x.starts[column + 1]; i++) {
                    blend.add(y.indices[j] * width + x.indices[i], y.weights[j] * x.weights[i]);
                }
            }
            blend.write(row * columns + column);
        }
    }
    return result;
}

/** What a blend does to heights, to the same bits and several times faster. Gives up at the first one with no data. */
function sumTaps(heights: Samples, width: number, x: ITaps, y: ITaps, result: Samples): boolean {
    const [starts, indices, weights] = [
        Int32Array.from(x.starts),
        Int32Array.from(x.indices),
        Float64Array.from(x.weights),
    ];
    const sums = new Float64Array(starts.length - 1);
    for (let row = 0; row < y.starts.length - 1; row++) {
        sums.fill(0);
        for (let j = y.starts[row]; j < y.starts[row + 1]; j++) {
            const rowStart = y.indices[j] * width;
            const rowWeight = y.weights[j];
            for (let column = 0, i = 0; column < sums.length; column++) {
                let sum = sums[column];
                for (const end = starts[column + 1]; i < end; i++) {
                    sum += rowWeight * weights[i] * heights[rowStart + indices[i]];
                }
                if (sum !== sum) {
                    return false;
                }
                sums[column] = sum;
            }
        }
        result.set(sums, row * sums.length);
    }
    return true;
}

/** Replaces NaN with a guess, then smooths the guesses until they meet the real heights around them. */
export function fillHoles(heights: Samples, width: number, guess: Samples): Samples {
    const holes: number[] = [];
    heights.forEach((value, at) => value === value || holes.push(at));
    let current = heights.slice();
    holes.forEach((at) => (current[at] = guess[at]));
    let next = current.slice();
    for (let pass = 0; pass < fillReach; pass++) {
        for (const at of holes) {
            const column = at % width;
            const west = current[column > 0 ? at - 1 : at];
            const east = current[column < width - 1 ? at + 1 : at];
            const south = current[at >= width ? at - width : at];
            const north = current[at + width < heights.length ? at + width : at];
            next[at] = (west + east + south + north + current[at]) / 5;
        }
        [current, next] = [next, current];
    }
    return current;
}

/** A tile of areas, and where it lies in a window of others. */
export interface IWarp {
    readonly columns: number;
    readonly rows: number;
    /** Nodes along each side of a mesh whose corners are the centres of the tile's corner texels. */
    readonly nodes: number;
    /** For each node, row by row, x and y in the window's texels, counted from its corner. */
    readonly mesh: Float64Array;
    /** In the same units, what the source covers: left, bottom, right and top. Outside, the result is 0. */
    readonly coverage: readonly number[];
    readonly width: number;
    readonly height: number;
}

/** Makes a tile by bilinear interpolation, at positions that are themselves interpolated in a mesh. */
export function warp(
    kind: SourceKind,
    window: Samples,
    { columns, rows, nodes, mesh, coverage, width, height }: IWarp,
): Samples {
    const result = createSamples(kind, columns * rows);
    const blend = createBlend(kind, window, result);
    for (let row = 0; row < rows; row++) {
        const v = (row * (nodes - 1)) / max(1, rows - 1);
        const j = min(floor(v), nodes - 2);
        for (let column = 0; column < columns; column++) {
            const u = (column * (nodes - 1)) / max(1, columns - 1);
            const i = min(floor(u), nodes - 2);
            let x = 0;
            let y = 0;
            for (let corner = 0; corner < 4; corner++) {
                const weight = (corner & 1 ? u - i : i + 1 - u) * (corner & 2 ? v - j : j + 1 - v);
                const node = (j + (corner >> 1)) * nodes + i + (corner & 1);
                x += weight * mesh[2 * node];
                y += weight * mesh[2 * node + 1];
            }
            if (x >= coverage[0] && y >= coverage[1] && x <= coverage[2] && y <= coverage[3]) {
                const left = floor(x - 0.5);
                const bottom = floor(y - 0.5);
                for (let corner = 0; corner < 4; corner++) {
                    const weightX = corner & 1 ? x - 0.5 - left : left + 1.5 - x;
                    const weightY = corner & 2 ? y - 0.5 - bottom : bottom + 1.5 - y;
                    const tapX = max(0, min(left + (corner & 1), width - 1));
                    const tapY = max(0, min(bottom + (corner >> 1), height - 1));
                    blend.add(tapY * width + tapX, weightX * weightY);
                }
                blend.write(row * columns + column);
            }
        }
    }
    return result;
}
