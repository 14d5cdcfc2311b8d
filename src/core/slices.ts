const sliceMilliseconds = 6;

/** All loops share it, as several can run in one task. */
let sliceEnd = 0;

/** Whether a loop on the main thread has had its time, and should await `nextSliceAsync`. */
export const isSliceOver = (): boolean => performance.now() > sliceEnd;

/** Lets the page draw. A timer would idle for 4 ms, and in a hidden tab for a second. */
export async function nextSliceAsync(signal?: AbortSignal): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(0);
    });
    port1.close();
    signal?.throwIfAborted();
    sliceEnd = performance.now() + sliceMilliseconds;
}

/** Calls `step` for each index below `count`, with no long task. */
export async function forEachInSlicesAsync(
    count: number,
    step: (index: number) => void,
    signal?: AbortSignal,
    stepsPerLook = 8,
): Promise<void> {
    for (let index = 0; index < count; index++) {
        step(index);
        if ((index + 1) % stepsPerLook === 0 && isSliceOver()) {
            await nextSliceAsync(signal);
        }
    }
}
