/** A step's result, its marks of `performance.mark("frame")`, and the tasks of the page's thread and of its whole process. */
async function traceAsync(page, stepAsync) {
    const browser = page.context().browser();
    await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
    const result = await stepAsync();
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const marks = traceEvents.filter(({ name }) => name === "frame").sort((a, b) => a.ts - b.ts);
    const allTasks = traceEvents.filter(({ name, pid }) => name === "RunTask" && pid === marks[0].pid);
    return { result, marks, tasks: allTasks.filter(({ tid }) => tid === marks[0].tid), allTasks };
}

/**
 * Runs a page's flight, which marks each frame with `performance.mark("frame")`. Gives its result, and for each frame the
 * CPU milliseconds of every task on the page's thread, whoever started it.
 */
export async function traceFramesAsync(page, flyAsync) {
    const { result, marks, tasks } = await traceAsync(page, flyAsync);
    const frames = marks.map(() => 0);
    for (const { ts, dur = 0, tdur = 0 } of tasks) {
        frames[marks.findLastIndex((mark) => mark.ts <= ts + dur)] += tdur / 1000;
    }
    return { result, frames: frames.slice(0, -1) };
}

/** Gives a step's result, and CPU milliseconds from its mark on: of the page's longest task, and of all with its workers'. */
export async function traceTasksAsync(page, stepAsync) {
    const { result, marks, tasks, allTasks } = await traceAsync(page, stepAsync);
    const timesOf = (list) =>
        list.filter(({ ts, dur = 0 }) => ts + dur >= marks[0].ts).map(({ tdur = 0 }) => tdur / 1000);
    const longest = timesOf(tasks).reduce((most, time) => Math.max(most, time));
    return { result, longest, work: timesOf(allTasks).reduce((sum, time) => sum + time) };
}
