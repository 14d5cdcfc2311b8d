import { toError } from "../../core/checks.js";
import { onAbort } from "../../core/onAbort.js";
import { abortable, importAsync, sleepAsync } from "../async.js";
import { Limiter } from "../limiter.js";
import { JobWorker } from "./jobWorker.js";
import type { Jobs } from "./serveJobs.js";

export interface IJobOptions {
    /** Rejects the job at once. A job that has not started yet never runs. */
    signal?: AbortSignal;
    /** Buffers of the input that the caller gives away. */
    transfer?: Transferable[];
}

/**
 * Runs the functions of a `name.jobs.ts` module in a few workers, the most urgent first. Workers start when needed and
 * end when idle. Where none can start, as in Node or under a strict content security policy, the jobs run right here.
 */
export class JobRunner<T extends Jobs> {
    private readonly limiter = new Limiter(
        Math.min(4, Math.max(1, (globalThis.navigator?.hardwareConcurrency ?? 2) - 1)),
    );
    private idle: JobWorker[] = [];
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
            const worker = await this.takeWorkerAsync(signal);
            if (!worker) {
                return this.runHereAsync(name, input, signal);
            }
            const letGo = (): void => worker.letGo(!!signal?.aborted);
            const cancel = onAbort(signal, letGo);
            try {
                signal?.throwIfAborted();
                const { result, error } = await worker.askAsync({ name, input }, transfer);
                return error ? Promise.reject(error) : result;
            } finally {
                cancel();
                letGo();
                this.idle.push(worker);
            }
        };
        return abortable(this.limiter.runAsync(run, signal), signal) as Promise<Awaited<ReturnType<T[Name]>>>;
    }

    /** Fetches the workers' script ahead of the first job, which meets any fault anew. */
    public preload(): void {
        if (this.canStartWorkers) {
            this.importScript().catch(() => {});
        }
    }

    /** Starts a worker for a job that is sure to follow. */
    public warmUp(): void {
        const startAsync = async (): Promise<void> => {
            const worker = await this.takeWorkerAsync();
            if (worker) {
                worker.letGo(true);
                this.idle.push(worker);
            }
        };
        this.limiter.runAsync(startAsync).catch(() => {});
    }

    private async takeWorkerAsync(signal?: AbortSignal): Promise<JobWorker | null> {
        this.idle = this.idle.filter(({ isAlive }) => isAlive);
        if (this.idle.length > 0 || !this.canStartWorkers) {
            return this.idle.pop()?.take() ?? null;
        }
        // A Blob's URL has the page's origin, wherever this library was loaded from.
        const script = await importAsync(this.importScript);
        signal?.throwIfAborted();
        const url = URL.createObjectURL(new Blob([script.default], { type: "text/javascript" }));
        try {
            const worker = new JobWorker(new Worker(url));
            await worker.replyAsync();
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
