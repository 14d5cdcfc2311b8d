import { Box } from "../../src/core/box.js";
import { levelSize } from "../../src/core/sampleFormat.js";
import { channelCount } from "../../src/core/source.js";
import { Cache } from "../../src/sources/cache.js";
import { rasterOfAsync } from "../../src/sources/formats/openRaster.js";
import { openBytesAsync } from "../../src/sources/io/input.js";
import { Fetcher } from "../../src/sources/io/fetcher.js";

/** Opens a file to read its own values, with no conversion. */
export const openRasterAsync = async (input) =>
    rasterOfAsync(await openBytesAsync(input, new Fetcher({})), {}, new Cache());

export const box = (minX, minY, maxX, maxY) => new Box().set(minX, minY, maxX, maxY);

export const wholeLevel = ({ format, width, height }, level) =>
    box(0, 0, levelSize(format, width, level), levelSize(format, height, level));

export function read(source, level, area = wholeLevel(source, level)) {
    const target = new (source.kind === "imagery" ? Uint8Array : Float32Array)(
        area.cellCount * channelCount(source.kind),
    );
    source.read(level, area, target);
    return target;
}

/** A lease that records what it hears. */
export function watch(source, level, priority) {
    const seen = { arrivals: 0, errors: [], changes: [], onEvent() {} };
    const lease = source.lease(level, {
        priority,
        onArrival: () => (seen.arrivals++, seen.onEvent()),
        onError: (error, isFinal) => (seen.errors.push({ message: error.message, isFinal }), seen.onEvent()),
    });
    source.onChange((changed) => seen.changes.push([...changed.min, ...changed.max]));
    return Object.assign(seen, { lease, hold: (area, x = area.min[0], y = area.min[1]) => lease.hold(area, x, y) });
}

/** Reads a box as a clipmap does: holds it, waits through passing faults, and rejects at a final one. */
export function loadAsync(source, level, area = wholeLevel(source, level)) {
    const watcher = watch(source, level);
    return new Promise((resolve, reject) => {
        watcher.onEvent = () => {
            const failure = watcher.errors.find(({ isFinal }) => isFinal);
            if (failure) {
                reject(new Error(failure.message));
            } else if (source.has(level, area)) {
                resolve(read(source, level, area));
            }
        };
        watcher.hold(area);
        watcher.onEvent();
    }).finally(() => watcher.lease.release());
}

/** A source's channels at a point of the world. A point that is all but on a sample, as rounded ones are, is that sample. */
export async function sampleAtAsync(source, x, z) {
    const { placement, spacing, width, height } = source;
    const [u, v] = [(x - placement.x) / spacing.x, (z - placement.z) / spacing.z].map((at) =>
        Math.abs(at - Math.round(at)) < 0.002 ? Math.round(at) : at,
    );
    const [column, row] = [Math.min(Math.floor(u), width - 2), Math.min(Math.floor(v), height - 2)];
    const corners = await loadAsync(source, 0, box(column, row, column + 2, row + 2));
    const channels = channelCount(source.kind);
    const mix = (a, b, share) => a + (b - a) * share;
    return Array.from({ length: channels }, (_, band) => {
        const [a, b, c, d] = [0, 1, 2, 3].map((corner) => corners[corner * channels + band]);
        return mix(mix(a, b, u - column), mix(c, d, u - column), v - row);
    });
}

export const pauseAsync = (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function untilAsync(condition) {
    for (const start = Date.now(); !condition(); await pauseAsync(2)) {
        if (Date.now() - start > 20_000) {
            throw new Error(`It never came true: ${condition}`);
        }
    }
}

export function range(values) {
    return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

export function largestDifference(a, b) {
    const differenceAt = typeof b === "function" ? (at) => a[at] - b(at) : (at) => a[at] - b[at];
    return a.reduce((largest, _, at) => Math.max(largest, Math.abs(differenceAt(at))), 0);
}
