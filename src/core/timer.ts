/** As `setTimeout`, which would fire at once for more than 2³¹ − 1 milliseconds. */
export function startTimer(onTime: () => void, milliseconds: number): ReturnType<typeof setTimeout> {
    return setTimeout(onTime, Math.min(milliseconds, 2 ** 31 - 1));
}
