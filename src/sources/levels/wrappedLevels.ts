import { Box, copyBox } from "../../core/box.js";
import { areaTaps } from "../../core/resampleTaps.js";
import { createSamples, type Samples, type SourceKind } from "../../core/source.js";
import { asWindows, resampleAsync } from "./grid.js";
import type { Pyramid } from "./pyramid.js";

/**
 * Reads areas at any x of a raster that wraps. A level's texels rarely divide the width, so on each turn around the
 * raster they straddle the pyramid's texels differently.
 */
export function readWrappedAsync(
    kind: SourceKind,
    pyramid: Pyramid,
    level: number,
    box: Box,
    signal: AbortSignal,
): Promise<Samples> {
    const [columns, rows] = pyramid.axesOf(level);
    const { count, end } = columns;
    // A texel that is wider than the raster is its mean, wherever it starts.
    const step = Math.min(columns.step, end);
    const x = areaTaps(columns, { count: Infinity, start: 0, step, end: Infinity }, box.min[0], box.max[0], true);
    const first = ((x.first % count) + count) % count;
    const oneTurn = {
        ...x,
        first,
        length: Math.min(x.length, count),
        indices: x.indices.map((index) => index % count),
    };

    const readAsync = asWindows(async (window) => {
        const samples = createSamples(kind, window.cellCount);
        const copyAsync = async (shift: number): Promise<void> => {
            const [bottom, top] = [window.min[1], window.max[1]];
            const shifted = new Box().set(window.min[0] - shift, bottom, window.max[0] - shift, top);
            const part = new Box().set(0, bottom, count, top).intersectInPlace(shifted);
            if (!part.isEmpty) {
                copyBox(await pyramid.readAsync(level, part, signal), part, samples, shifted);
            }
        };
        await Promise.all([copyAsync(0), copyAsync(count)]);
        return samples;
    });
    return resampleAsync(kind, readAsync, oneTurn, areaTaps(rows, rows, box.min[1], box.max[1]), signal);
}
