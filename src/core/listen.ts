/** Adds a listener to a set, and returns what takes it out again. */
export function listen<T>(listeners: Set<T>, listener: T): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
}

/** One function that calls several. */
export function callAll(calls: (() => void)[]): () => void {
    return () => calls.forEach((call) => call());
}
