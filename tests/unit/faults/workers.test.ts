import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { CreateSourceFromTiles } from "../../../src/sources/tiles/userTiles.js";
import { JobRunner } from "../../../src/sources/workers/jobRunner.js";

/** The workers that are running. Each doubles a number at once, and never answers anything else. */
const running = new Set();

class FakeWorker {
    constructor() {
        running.add(this);
        setTimeout(() => this.onmessage({ data: {} }), 10);
    }
    postMessage({ input }) {
        structuredClone(input);
        if (running.has(this) && typeof input === "number") {
            queueMicrotask(() => this.onmessage({ data: { result: 2 * input } }));
        }
    }
    terminate() {
        running.delete(this);
    }
    crash() {
        this.onerror({ message: "Out of memory", preventDefault() {} });
    }
}

let runner;
beforeEach(() => {
    jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask"] });
    globalThis.Worker = FakeWorker;
    runner = new JobRunner(async () => ({ default: "" }), null);
});
afterEach(async () => {
    await jest.advanceTimersByTimeAsync(5000);
    const left = [running.size, jest.getTimerCount()];
    running.clear();
    jest.useRealTimers();
    expect(left).toEqual([0, 0]);
});

/** Starts a job, and lets some time pass. The job's result, or its error's message, is put in `outcome`. */
async function startAsync(input, milliseconds = 20) {
    const controller = new AbortController();
    const job = { outcome: "pending", abort: () => controller.abort(new Error("dropped")) };
    runner.runAsync("double", input, controller).then(
        (result) => (job.outcome = result),
        ({ message }) => (job.outcome = message),
    );
    await jest.advanceTimersByTimeAsync(milliseconds);
    return job;
}

test("a crash fails the job at hand, and no other", async () => {
    const stuck = await startAsync("stuck");
    running.forEach((worker) => worker.crash());
    expect([(await startAsync(4)).outcome, stuck.outcome]).toEqual([8, "A worker crashed: Out of memory"]);
});

test("a worker that crashes while idle is given no job", async () => {
    await startAsync(1);
    running.forEach((worker) => worker.crash());
    expect((await startAsync(4)).outcome).toBe(8);
});

test("workers that never finish the jobs that were dropped make way for others", async () => {
    for (let count = 0; count < 4; count++) {
        (await startAsync("stuck")).abort();
    }
    expect((await startAsync(4, 5100)).outcome).toBe(8);
});

test("a worker that is given several jobs at once lives while any is wanted, and answers each", async () => {
    runner = new JobRunner(async () => ({ default: "" }), null, 3);
    // Every worker that there may be gets three.
    const jobs = [];
    for (let count = 0; count < 12; count++) {
        jobs.push(await startAsync("slow"));
    }
    const [workers, given] = [[...running], 3 * running.size];
    CreateSourceFromTiles(() => null).dispose();
    jobs.slice(0, workers.length).forEach((job) => job.abort());
    jobs.slice(given).forEach((job) => job.abort());
    await jest.advanceTimersByTimeAsync(6000);
    for (const result of ["first", "second", "third"]) {
        workers.forEach((worker) => worker.onmessage({ data: { result } }));
    }
    await jest.advanceTimersByTimeAsync(5);
    expect(running.size).toBe(workers.length);
    expect(jobs.slice(0, given).map(({ outcome }) => outcome)).toEqual(
        ["dropped", "second", "third"].flatMap((outcome) => workers.map(() => outcome)),
    );
});

test("a job that cannot be sent costs no worker", async () => {
    expect((await startAsync(() => {})).outcome).toMatch(/could not be cloned/);
    expect([(await startAsync(4)).outcome, running.size]).toEqual([8, 1]);
});

test.each([
    ["idle", 1, 20],
    ["starting", 1, 5],
    ["busy", "stuck", 20],
])("disposing a source ends a worker that is %s", async (_, input, milliseconds) => {
    const job = await startAsync(input, milliseconds);
    expect(running.size).toBe(1);
    CreateSourceFromTiles(() => null).dispose();
    job.abort();
    await jest.advanceTimersByTimeAsync(5);
    expect([running.size, jest.getTimerCount()]).toEqual([0, 0]);
});

test("disposing a source spares the jobs of others", async () => {
    const job = await startAsync("slow");
    CreateSourceFromTiles(() => null).dispose();
    running.forEach((worker) => worker.onmessage({ data: { result: "done" } }));
    await jest.advanceTimersByTimeAsync(5);
    expect(job.outcome).toBe("done");
});
