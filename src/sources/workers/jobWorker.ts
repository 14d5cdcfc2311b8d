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

/** A worker that does one job at a time, and that is known to be alive or not. */
export class JobWorker {
    public isAlive = true;

    private waiter: { resolve(reply: IReply): void; reject(error: Error): void } | undefined;
    private timer: ReturnType<typeof setTimeout> | undefined;
    private disposalsBeforeJob = disposals;

    public constructor(private readonly worker: Worker) {
        worker.onmessage = ({ data }: MessageEvent<IReply>): void => {
            if (data.lock) {
                // A worker that the browser ends sends no event, but it lets go of its lock.
                navigator.locks.request(data.lock, () => this.end()).catch(() => {});
            }
            this.waiter?.resolve(data);
        };
        worker.onerror = worker.onmessageerror = (event: Event): void => {
            event.preventDefault();
            this.end((event as ErrorEvent).message);
        };
    }

    /** The first reply says that the worker has started. */
    public replyAsync(): Promise<IReply> {
        return new Promise((resolve, reject) => (this.waiter = { resolve, reject }));
    }

    public askAsync(message: unknown, transfer: Transferable[]): Promise<IReply> {
        this.worker.postMessage(message, transfer);
        return this.replyAsync();
    }

    /** Keeps a spare worker from ending. */
    public take(): this {
        clearTimeout(this.timer);
        spareWorkers.delete(this);
        this.disposalsBeforeJob = disposals;
        return this;
    }

    /** Ends the worker unless it is taken again soon, and at once if its job was dropped by a disposal. */
    public letGo(isJobDropped: boolean): void {
        if (isJobDropped && disposals > this.disposalsBeforeJob) {
            this.end();
        } else if (this.isAlive) {
            clearTimeout(this.timer);
            this.timer = setTimeout(() => this.end(), spareMilliseconds);
            spareWorkers.add(this);
        }
    }

    public end(reason = "it gave no reason"): void {
        this.take().isAlive = false;
        this.worker.terminate();
        this.waiter?.reject(new TransientError(`A worker crashed: ${reason}`));
        this.waiter = undefined;
    }
}
