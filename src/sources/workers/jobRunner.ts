import { toError } from "../../core/checks.js";
import { onAbort } from "../../core/listen.js";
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

/** `jobsAhead` for jobs of a few milliseconds. */
export const shortJobs = 6;

/**
 * Runs the functions of a `name.jobs.ts` module in a few workers, the most urgent first. Workers start when needed and
 * end when idle. Where none can start, as in Node or under a strict content security policy, the jobs run right here.
 */
export class JobRunner<T extends Jobs> {
    private readonly mostWorkers = Math.min(4, Math.max(1, (globalThis.navigator?.hardwareConcurrency ?? 2) - 1));
    private readonly limiter: Limiter;
    private workers: JobWorker[] = [];
    private readonly starting = new Set<Promise<unknown>>();
    private jobs: T | undefined;
    private canStartWorkers = typeof Worker === "function";

    /**
     * @param importScript Imports `generated/name.worker.js`, which scripts/buildWorkers.js makes from the module.
     * @param importJobs Imports the module itself.
     * @param jobsAhead How many a worker is given at once. While the page draws, it hears back only about once a frame.
     */
    public constructor(
        private readonly importScript: () => Promise<{ default: string }>,
        private readonly importJobs: () => Promise<T>,
        jobsAhead = 1,
    ) {
        this.limiter = new Limiter(this.mostWorkers * jobsAhead);
    }

    public runAsync<Name extends keyof T>(
        name: Name,
        input: Parameters<T[Name]>[0],
        { signal, transfer = [] }: IJobOptions = {},
    ): Promise<Awaited<ReturnType<T[Name]>>> {
        const run = async (): Promise<unknown> => {
            const worker = await this.takeWorkerAsync(run, signal);
            if (!worker) {
                return this.runHereAsync(name, input, signal);
            }
            const letGo = (): void => worker.letGo(run, !!signal?.aborted);
            const cancel = onAbort(signal, letGo);
            try {
                signal?.throwIfAborted();
                const { result, error } = await worker.askAsync({ name, input }, transfer);
                return error ? Promise.reject(error) : result;
            } finally {
                cancel();
                letGo();
                worker.jobs.delete(run);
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
            const worker = await this.takeWorkerAsync(startAsync);
            worker?.letGo(startAsync, true);
            worker?.jobs.delete(startAsync);
        };
        this.limiter.runAsync(startAsync).catch(() => {});
    }

    /** An idle worker, or else a new one, or else the least busy. */
    private async takeWorkerAsync(job: object, signal?: AbortSignal): Promise<JobWorker | null> {
        for (;;) {
            this.workers = this.workers.filter(({ isAlive }) => isAlive).sort((a, b) => a.jobs.size - b.jobs.size);
            const [best] = this.workers;
            const hasRoom = this.canStartWorkers && this.workers.length + this.starting.size < this.mostWorkers;
            if (hasRoom && best?.jobs.size !== 0) {
                const start = this.startWorkerAsync(job, signal);
                this.starting.add(start);
                return start.finally(() => this.starting.delete(start));
            }
            if (best || !this.starting.size) {
                return best?.take(job) ?? null;
            }
            await Promise.allSettled(this.starting);
        }
    }

    private async startWorkerAsync(job: object, signal?: AbortSignal): Promise<JobWorker | null> {
        // A Blob's URL has the page's origin, wherever this library was loaded from.
        const script = await importAsync(this.importScript);
        signal?.throwIfAborted();
        const url = URL.createObjectURL(new Blob([script.default], { type: "text/javascript" }));
        try {
            const worker = new JobWorker(new Worker(url)).take(job);
            await worker.replyAsync();
            this.workers.push(worker);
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
