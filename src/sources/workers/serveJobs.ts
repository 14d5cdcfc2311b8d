/** A module of jobs: functions of one argument, whose argument and result survive structured cloning. */
export type Jobs = Record<string, (input: never) => unknown>;

/** What a worker posts: once with neither field when it has started, and then one field for each job. */
export interface IReply {
    result?: unknown;
    error?: Error;
}

/** Some decoders throw strings. */
export function toError(thrown: unknown): Error {
    return thrown instanceof Error ? thrown : new Error((thrown as Error | undefined)?.message ?? String(thrown));
}

/** The worker's side of a `JobRunner`. A result that is a typed array, and its fields that are, move without a copy. */
export function serveJobs(jobs: Jobs): void {
    onmessage = async ({ data: { name, input } }) => {
        try {
            const result = await jobs[name](input as never);
            const parts = ArrayBuffer.isView(result) ? [result] : Object.values(result ?? {});
            const buffers = parts.filter(ArrayBuffer.isView).map((part) => part.buffer);
            postMessage({ result }, { transfer: [...new Set(buffers)] });
        } catch (thrown) {
            postMessage({ error: toError(thrown) });
        }
    };
    // Only an exception reaches the page, which would otherwise wait for ever.
    onunhandledrejection = ({ reason }) => reportError(reason);
    postMessage({});
}
