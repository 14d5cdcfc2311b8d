import { Box } from "../../core/box.js";
import { resample } from "../../core/resampleGrid.js";
import { doublingTaps, isCopy, type ITaps } from "../../core/resampleTaps.js";
import type { Samples, SourceKind } from "../../core/source.js";
import { toSamples, type IWindow } from "../formats/samples.js";
import { JobRunner, shortJobs } from "../workers/jobRunner.js";

export const gridJobs = new JobRunner(
    () => import("./generated/grid.worker.js"),
    () => import("./grid.jobs.js"),
    shortJobs,
);

/** A window of up to this many values takes less time to resample than to send. */
const smallestJob = 2 ** 10;

/** Gives a box of pixels or samples in a new array. */
export type WindowReader = (box: Box, signal: AbortSignal) => Promise<IWindow>;

export function asWindows(readAsync: (box: Box, signal: AbortSignal) => Promise<Samples>): WindowReader {
    return async (box, signal) => ({ pixels: await readAsync(box, signal), width: box.size(0) });
}

/** Reads the window that the taps need, and applies them, in a worker unless that is quickly done or cannot wait. */
export async function resampleAsync(
    kind: SourceKind,
    readAsync: WindowReader,
    x: ITaps,
    y: ITaps,
    signal: AbortSignal,
    isUrgent = false,
): Promise<Samples> {
    const window = await readAsync(new Box().set(x.first, y.first, x.first + x.length, y.first + y.length), signal);
    const isQuick = window.pixels.length <= smallestJob || (window.conversion?.onlyFlips && isCopy(x) && isCopy(y));
    return isQuick || isUrgent
        ? resample(kind, toSamples(window), window.width, x, y)
        : gridJobs.runAsync("resample", { kind, window, x, y }, { signal, transfer: [window.pixels.buffer] });
}

/** Stands in for a box of a level with the next coarser level, which has the indices in `bounds`. */
export function upsampleAsync(
    kind: SourceKind,
    box: Box,
    parent: { bounds: Box; readAsync: WindowReader; hasAreas: boolean },
    signal: AbortSignal,
): Promise<Samples> {
    const { bounds, hasAreas } = parent;
    const [x, y] = [0, 1].map((axis) =>
        doublingTaps(box.min[axis], box.max[axis], bounds.min[axis], bounds.max[axis], hasAreas),
    );
    return resampleAsync(kind, parent.readAsync, x, y, signal);
}
