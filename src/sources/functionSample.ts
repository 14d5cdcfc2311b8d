// Checks and stores what a user's function gives for one sample.
import { show } from "../core/checks.js";
import type { Samples } from "../core/source.js";

export const aHeight = "a finite number";
export const aColor = "[r, g, b, a], each from 0 to 255";

export const isHeight = (height: number): boolean => typeof height === "number" && Number.isFinite(Math.fround(height));

/** Writes a colour as four bytes, and says whether it was one. */
export function putColor(color: ArrayLike<number>, target: Samples, at: number): boolean {
    for (let channel = 0; channel < 4; channel++) {
        const value = channel === 3 && color.length === 3 ? 255 : color?.[channel];
        if (!Number.isFinite(value)) {
            return false;
        }
        target[at + channel] = Math.min(255, Math.max(0, value + 0.5));
    }
    return true;
}

/** @param place the function's arguments, by name */
export function badSample(expected: string, received: unknown, place: Record<string, number>): Error {
    const where = Object.entries(place).map(([axis, value]) => `${axis} = ${value}`);
    return new RangeError(
        `The source's function must return ${expected}, but at ${where.join(", ")} it gave ${show(received)}.`,
    );
}
