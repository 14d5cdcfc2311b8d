import { toError } from "../core/checks.js";
import { onAbort } from "../core/listen.js";
import { startTimer } from "../core/timer.js";
import { rankedController, rankOf } from "../core/urgency.js";
import { TransientError } from "./errors.js";

/** Settles as `promise` does, or rejects as soon as the signal aborts. */
export function abortable<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
        if (signal?.aborted) {
            reject(signal.reason);
        }
        promise.then(resolve, reject).finally(onAbort(signal, () => reject(signal!.reason)));
    });
}

export function sleepAsync(milliseconds: number, signal?: AbortSignal): Promise<void> {
    let timer: ReturnType<typeof setTimeout>;
    const sleep = new Promise<void>((resolve) => (timer = setTimeout(resolve, milliseconds)));
    return abortable(sleep, signal).finally(() => clearTimeout(timer));
}

/**
 * Runs a task whose signal aborts with the outer one, or when it has not called `onProgress` for `milliseconds`.
 * The result does not wait for a task that ignores its signal.
 */
export async function withTimeoutAsync<T>(
    what: string,
    milliseconds: number,
    signal: AbortSignal | undefined,
    task: (signal: AbortSignal, onProgress: () => void) => Promise<T>,
): Promise<T> {
    signal?.throwIfAborted();
    const controller = rankedController(() => rankOf(signal));
    const cancel = onAbort(signal, () => controller.abort(signal!.reason));
    const timeOut = (): void => controller.abort(new TransientError(`${what} gave no answer for ${milliseconds} ms.`));
    let timer = startTimer(timeOut, milliseconds);
    const onProgress = (): void => {
        controller.signal.throwIfAborted();
        clearTimeout(timer);
        timer = startTimer(timeOut, milliseconds);
    };
    try {
        return await abortable(task(controller.signal, onProgress), controller.signal);
    } finally {
        cancel();
        clearTimeout(timer);
    }
}

/** Loads a part of the library. In a page that is a request, which can fail for a while like any other. */
export function importAsync<T>(load: () => Promise<T>): Promise<T> {
    return load().catch((thrown) => {
        throw new TransientError(`A script of babylon-clipmaps did not load: ${toError(thrown).message}`);
    });
}

/** Milliseconds to wait after so many failures in a row. The jitter keeps many tiles from returning all at once. */
export function backOff(failures: number, longest: number): number {
    return Math.min(longest, 125 * 2 ** failures) * (0.75 + Math.random() / 4);
}
