/**
 * Runs a page's flight, which marks each frame with `performance.mark("frame")`. Gives its result, and for each frame the
 * CPU milliseconds of every task on the page's thread, whoever started it.
 */
export async function traceFramesAsync(page, flyAsync) {
    const browser = page.context().browser();
    await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
    const result = await flyAsync();
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const marks = traceEvents.filter(({ name }) => name === "frame").sort((a, b) => a.ts - b.ts);
    const frames = marks.map(() => 0);
    for (const { name, pid, tid, ts, dur = 0, tdur = 0 } of traceEvents) {
        if (name === "RunTask" && pid === marks[0].pid && tid === marks[0].tid) {
            frames[marks.findLastIndex((mark) => mark.ts <= ts + dur)] += tdur / 1000;
        }
    }
    return { result, frames: frames.slice(0, -1) };
}
