import type { Box } from "./box.js";
import { toError } from "./checks.js";
import type { Source } from "./source.js";

/** What waits on each signal. They share one listener, because Node warns of a leak from the eleventh. */
const waiting = new WeakMap<AbortSignal, Set<() => void>>();

function waitersOf(signal: AbortSignal): Set<() => void> {
    if (!waiting.has(signal)) {
        waiting.set(signal, new Set());
        signal.addEventListener("abort", () => waiting.get(signal)!.forEach((wake) => wake()));
    }
    return waiting.get(signal)!;
}

/** Loads a box of one level, and calls `use` while the source is sure to have it. */
export async function withBoxLoadedAsync<T>(
    source: Source,
    level: number,
    box: Box,
    signal: AbortSignal,
    use: () => T,
    onRetriedError?: (error: Error) => void,
): Promise<T> {
    signal.throwIfAborted();
    let wake = (): void => {};
    let failure: Error | undefined;
    const onAbort = (): void => wake();
    const lease = source.lease(level, {
        onArrival: () => wake(),
        onChange: () => wake(),
        onError: (error, isFinal) => {
            if (isFinal) {
                failure = error;
            } else {
                onRetriedError?.(error);
            }
            wake();
        },
    });
    waitersOf(signal).add(onAbort);
    try {
        lease.hold(box, box.min[0], box.min[1]);
        while (!source.has(level, box)) {
            if (failure) {
                throw failure;
            }
            await new Promise<void>((resolve) => (wake = resolve));
            signal.throwIfAborted();
        }
        return use();
    } catch (thrown) {
        throw signal.aborted ? thrown : toError(thrown);
    } finally {
        waitersOf(signal).delete(onAbort);
        lease.release();
    }
}
