import { abortable, Limiter, sleepAsync, TransientError } from "../async.js";
import { toError, type IReply, type Jobs } from "./serveJobs.js";

const idleMilliseconds = 5000;

export interface IJobOptions {
    /** Rejects the job at once. A job that has not started yet never runs. */
    signal?: AbortSignal;
    /** Buffers of the input that the caller gives away. */
    transfer?: Transferable[];
}

/**
 * Runs the functions of a `name.jobs.ts` module in a few workers, in the order asked for. Workers start when needed and
 * end when idle. Where none can start, as in Node or under a strict content security policy, the jobs run right here.
 */
export class JobRunner<T extends Jobs> {
    private readonly limiter = new Limiter(
        Math.min(4, Math.max(1, (globalThis.navigator?.hardwareConcurrency ?? 2) - 1)),
    );
    private readonly idle: { worker: Worker; timer: ReturnType<typeof setTimeout> }[] = [];
    private jobs: T | undefined;
    private canStartWorkers = typeof Worker === "function";

    /**
     * @param importScript Imports `generated/name.worker.js`, which scripts/buildWorkers.js makes from the module.
     * @param importJobs Imports the module itself.
     */
    public constructor(
        private readonly importScript: () => Promise<{ default: string }>,
        private readonly importJobs: () => Promise<T>,
    ) {}

    public runAsync<Name extends keyof T>(
        name: Name,
        input: Parameters<T[Name]>[0],
        { signal, transfer = [] }: IJobOptions = {},
    ): Promise<Awaited<ReturnType<T[Name]>>> {
        const run = async (): Promise<unknown> => {
            const worker = await this.takeWorkerAsync();
            if (!worker) {
                return this.runHereAsync(name, input, signal);
            }
            worker.postMessage({ name, input }, transfer);
            const reply = await replyAsync(worker);
            const timer = setTimeout(() => this.idle.shift()!.worker.terminate(), idleMilliseconds);
            this.idle.push({ worker, timer });
            if (reply.error) {
                throw reply.error;
            }
            return reply.result;
        };
        return abortable(this.limiter.runAsync(run, signal), signal) as Promise<Awaited<ReturnType<T[Name]>>>;
    }

    private async takeWorkerAsync(): Promise<Worker | null> {
        const idle = this.idle.pop();
        if (idle || !this.canStartWorkers) {
            clearTimeout(idle?.timer);
            return idle?.worker ?? null;
        }
        // A Blob's URL has the page's origin, wherever this library was loaded from.
        const script = await importAsync(this.importScript);
        const url = URL.createObjectURL(new Blob([script.default], { type: "text/javascript" }));
        try {
            const worker = new Worker(url);
            await replyAsync(worker);
            return worker;
        } catch {
            this.canStartWorkers = false;
            return null;
        } finally {
            URL.revokeObjectURL(url);
        }
    }

    private async runHereAsync(name: keyof T, input: unknown, signal?: AbortSignal): Promise<unknown> {
        const jobs = (this.jobs ??= await importAsync(this.importJobs));
        if (typeof document === "object") {
            // Lets the page draw between two jobs.
            await sleepAsync(0, signal);
        }
        try {
            return await jobs[name](input as never);
        } catch (thrown) {
            throw toError(thrown);
        }
    }
}

function importAsync<T>(load: () => Promise<T>): Promise<T> {
    return load().catch((thrown) => {
        throw new TransientError(`A script of babylon-clipmaps did not load: ${toError(thrown).message}`);
    });
}

function replyAsync(worker: Worker): Promise<IReply> {
    return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = worker.onmessageerror = (event: Event): void => {
            event.preventDefault();
            worker.terminate();
            reject(new TransientError(`A worker crashed: ${(event as ErrorEvent).message ?? "it gave no reason"}`));
        };
    });
}
