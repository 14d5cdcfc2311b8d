import { toError } from "../../core/checks.js";

/** A module of jobs: functions of one argument, whose argument and result survive structured cloning. */
export type Jobs = Record<string, (input: never) => unknown>;

/** What a worker posts: once when it has started, and then a result or an error for each job. */
export interface IReply {
    result?: unknown;
    error?: Error;
    /** In the first reply, the name of a Web Lock that the worker holds for as long as it lives. */
    lock?: string;
}

/** The worker's side of a `JobRunner`. A result that is a typed array, and its fields that are, move without a copy. */
export function serveJobs(jobs: Jobs): void {
    const runAsync = async (name: string, input: unknown): Promise<void> => {
        try {
            const result = await jobs[name](input as never);
            const parts = ArrayBuffer.isView(result) ? [result] : Object.values(result ?? {});
            const buffers = parts.filter(ArrayBuffer.isView).map((part) => part.buffer);
            postMessage({ result }, { transfer: [...new Set(buffers)] });
        } catch (thrown) {
            postMessage({ error: toError(thrown) });
        }
    };
    // Replies are matched to jobs by their order.
    let last = Promise.resolve();
    onmessage = ({ data: { name, input } }) => (last = last.then(() => runAsync(name, input)));
    // Only an exception reaches the page, which would otherwise wait for ever.
    onunhandledrejection = ({ reason }) => reportError(reason);
    const lock = `babylon-clipmaps worker ${Math.random()}`;
    const holdAsync = async (): Promise<void> =>
        navigator.locks.request(lock, () => new Promise<void>(() => postMessage({ lock })));
    // Pages that are not secure, or have no origin, have no locks.
    holdAsync().catch(() => postMessage({}));
}
