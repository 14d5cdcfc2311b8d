import type { Box } from "./box.js";
import { toError } from "./checks.js";
import { onAbort } from "./listen.js";
import type { Source } from "./source.js";
import { rankOf } from "./urgency.js";

/** Loads a box of one level, and calls `use` while the source is sure to have it. It is as urgent as `signal`. */
export async function withBoxLoadedAsync<T>(
    source: Pick<Source, "lease" | "has">,
    level: number,
    box: Box,
    signal: AbortSignal,
    use: () => T,
    onRetriedError?: (error: Error) => void,
    onArrival?: () => void,
): Promise<T> {
    signal.throwIfAborted();
    let wake = (): void => {};
    let failure: Error | undefined;
    const lease = source.lease(level, {
        get priority() {
            return rankOf(signal);
        },
        onArrival: () => {
            onArrival?.();
            wake();
        },
        onError: (error, isFinal) => {
            if (isFinal) {
                failure = error;
            } else {
                onRetriedError?.(error);
            }
            wake();
        },
    });
    const stopListening = onAbort(signal, () => wake());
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
        stopListening();
        lease.release();
    }
}
