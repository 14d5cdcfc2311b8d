import { TransientError } from "../errors.js";
import type { IReply } from "./serveJobs.js";

/** How long a worker lasts that is idle, or whose job nobody waits for. */
const spareMilliseconds = 5000;

const spareWorkers = new Set<JobWorker>();
let disposals = 0;

/** Ends the workers that nobody needs, at the disposal of something that gave them jobs. Others start when needed. */
export function endSpareWorkers(): void {
    disposals++;
    spareWorkers.forEach((worker) => worker.end());
}

/** A worker that does its jobs in the order given, and that is known to be alive or not. */
export class JobWorker {
    public isAlive = true;
    /** The jobs that it has been taken for and has not finished, each with whether anybody waits for it. */
    public readonly jobs = new Map<object, boolean>();

    private readonly waiters: { resolve(reply: IReply): void; reject(error: Error): void }[] = [];
    private timer: ReturnType<typeof setTimeout> | undefined;
    private disposalsBeforeJob = disposals;

    public constructor(private readonly worker: Worker) {
        worker.onmessage = ({ data }: MessageEvent<IReply>): void => {
            if (data.lock) {
                // A worker that the browser ends sends no event, but it lets go of its lock.
                navigator.locks.request(data.lock, () => this.end()).catch(() => {});
            }
            this.waiters.shift()?.resolve(data);
        };
        worker.onerror = worker.onmessageerror = (event: Event): void => {
            event.preventDefault();
            this.end((event as ErrorEvent).message);
        };
    }

    /** The first reply says that the worker has started. */
    public replyAsync(): Promise<IReply> {
        return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
    }

    public askAsync(message: unknown, transfer: Transferable[]): Promise<IReply> {
        this.worker.postMessage(message, transfer);
        return this.replyAsync();
    }

    /** Keeps the worker from ending while it is needed for a job. */
    public take(job: object): this {
        this.keep();
        this.jobs.set(job, true);
        this.disposalsBeforeJob = disposals;
        return this;
    }

    /** With no job left that is wanted, ends the worker unless it is taken soon, and at once if a disposal dropped this one. */
    public letGo(job: object, isDropped: boolean): void {
        this.jobs.set(job, false);
        if ([...this.jobs.values()].includes(true)) {
            return;
        }
        if (isDropped && disposals > this.disposalsBeforeJob) {
            this.end();
        } else if (this.isAlive) {
            clearTimeout(this.timer);
            this.timer = setTimeout(() => this.end(), spareMilliseconds);
            spareWorkers.add(this);
        }
    }

    public end(reason = "it gave no reason"): void {
        this.keep();
        this.isAlive = false;
        this.worker.terminate();
        this.waiters.splice(0).forEach(({ reject }) => reject(new TransientError(`A worker crashed: ${reason}`)));
    }

    private keep(): void {
        clearTimeout(this.timer);
        spareWorkers.delete(this);
    }
}
