/** Adds a listener to a set, and returns what takes it out again. */
export function listen<T>(listeners: Set<T>, listener: T): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
}

/** One function that calls several. */
export function callAll(calls: (() => void)[]): () => void {
    return () => calls.forEach((call) => call());
}

// One listener for each signal: a load can wait on hundreds of things, and Node warns from the eleventh listener on.
const abortHandlers = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls `handler` when the signal, which is not aborted yet, aborts. Returns what cancels that. */
export function onAbort(signal: AbortSignal | undefined, handler: () => void): () => void {
    let handlers = signal && abortHandlers.get(signal);
    if (signal && !handlers) {
        abortHandlers.set(signal, (handlers = new Set()));
        signal.addEventListener("abort", () => handlers!.forEach((each) => each()));
    }
    handlers?.add(handler);
    return () => handlers?.delete(handler);
}
