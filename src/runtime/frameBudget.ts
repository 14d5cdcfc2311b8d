import { check } from "../core/checks.js";

/** What all of a scene's clipmaps together may spend on a frame. However small, each frame uploads at least a row. */
export interface IClipmapBudget {
    /** Main-thread time. */
    milliseconds: number;
    /** Bytes sent to the GPU. */
    bytes: number;
}

/** @internal What a budget is spent on. Work takes time, and is counted in cells: samples, voxels or instances. */
export interface IFillable {
    /** The world size of the cells that `_fill` would work on, or 0 when this frame has nothing left to try. */
    readonly _nextCellSize: number;
    /** What a cell takes on the GPU. */
    readonly _bytesPerCell: number;
    /** In the current or last frame. Work need not send any, nor send them at once. */
    readonly _uploadedBytes: number;
    /** Recent work and its time, for sizing the next. */
    readonly _speed: { cells: number; milliseconds: number };
    /** Whether `_fill` may also be called between two frames. */
    readonly _fillsWhenIdle?: boolean;
    /** Works on about `limit` cells, and returns how many it did: 0 if they have to wait. */
    _fill(limit: number): number;
}

/** In bytes. Enough for the strips of steady flight, whatever the measured speed. */
const smallestChunk = 8192;
const largestChunk = 1 << 24;

/** @internal A copy whose members refuse what is not an amount, now and later. */
export function checkedBudget(given: IClipmapBudget): IClipmapBudget {
    const budget = {} as IClipmapBudget;
    for (const key of ["milliseconds", "bytes"] as const) {
        let amount: number;
        Object.defineProperty(budget, key, {
            enumerable: true,
            get: () => amount,
            set(value: number) {
                check(typeof value === "number" && value >= 0, `budget.${key}`, "0 or more", value);
                amount = value;
            },
        });
        budget[key] = given[key];
    }
    return budget;
}

/**
 * @internal Gives each chunk to the object whose work is the coarsest. The budget's time has run since `start`.
 * Returns the bytes that are left if only time has run out, and otherwise 0.
 */
export function spend(budget: IClipmapBudget, start: number, objects: readonly IFillable[]): number {
    let now = start;
    let bytesLeft = budget.bytes;
    let hasWorked = false;
    for (let object = coarsest(objects); object; object = coarsest(objects)) {
        const timeLeft = budget.milliseconds - (now - start);
        if (hasWorked && !(timeLeft > 0 && bytesLeft >= smallestChunk)) {
            return bytesLeft >= smallestChunk ? bytesLeft : 0;
        }
        const { _speed: speed, _bytesPerCell: cellBytes, _uploadedBytes: bytesBefore } = object;
        const affordable = Math.max((timeLeft * speed.cells) / speed.milliseconds || 0, smallestChunk / cellBytes);
        const cells = object._fill(Math.min(affordable, Math.min(bytesLeft, largestChunk) / cellBytes) | 0);
        bytesLeft -= object._uploadedBytes - bytesBefore;
        if (cells > 0) {
            const then = now;
            now = performance.now();
            // Averaged over many chunks, because browsers blur their clocks.
            speed.cells = 0.9 * speed.cells + cells;
            speed.milliseconds = 0.9 * speed.milliseconds + (now - then) + 0.001;
            hasWorked = true;
        }
    }
    return 0;
}

function coarsest(objects: readonly IFillable[]): IFillable | null {
    let best: IFillable | null = null;
    let bestSize = 0;
    for (let index = 0; index < objects.length; index++) {
        const size = objects[index]._nextCellSize;
        if (size > bestSize) {
            best = objects[index];
            bestSize = size;
        }
    }
    return best;
}
