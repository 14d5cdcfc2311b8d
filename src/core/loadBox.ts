import type { Box } from "./box.js";
import type { Source } from "./source.js";

/** Loads a box of one level, and calls `use` while the source is sure to have it. */
export async function withBoxLoadedAsync<T>(
    source: Source,
    level: number,
    box: Box,
    signal: AbortSignal,
    use: () => T,
): Promise<T> {
    signal.throwIfAborted();
    let wake = (): void => {};
    let failure: Error | undefined;
    const onAbort = (): void => wake();
    const lease = source.lease(level, {
        onArrival: () => wake(),
        onChange: () => wake(),
        onError: (error, isFinal) => {
            failure = isFinal ? error : failure;
            wake();
        },
    });
    signal.addEventListener("abort", onAbort);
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
    } finally {
        signal.removeEventListener("abort", onAbort);
        lease.release();
    }
}
