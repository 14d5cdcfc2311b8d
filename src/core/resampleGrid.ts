import { createBlend } from "./resampleBlend.js";
import { isCopy, type ITaps } from "./resampleTaps.js";
import { createSamples, type Samples, type SourceKind } from "./source.js";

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
