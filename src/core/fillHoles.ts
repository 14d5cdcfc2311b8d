import { fillReach } from "./resampleTaps.js";
import type { Samples } from "./source.js";

/** Replaces NaN with a guess, then smooths the guesses until they meet the real heights around them. */
export function fillHoles(heights: Samples, width: number, guess: Samples): Samples {
    const holes: number[] = [];
    heights.forEach((value, at) => value === value || holes.push(at));
    let current = heights.slice();
    holes.forEach((at) => (current[at] = guess[at]));
    let next = current.slice();
    for (let pass = 0; pass < fillReach; pass++) {
        for (const at of holes) {
            const column = at % width;
            const west = current[column > 0 ? at - 1 : at];
            const east = current[column < width - 1 ? at + 1 : at];
            const south = current[at >= width ? at - width : at];
            const north = current[at + width < heights.length ? at + width : at];
            next[at] = (west + east + south + north + current[at]) / 5;
        }
        [current, next] = [next, current];
    }
    return current;
}
