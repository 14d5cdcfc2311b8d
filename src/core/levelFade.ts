import { Box } from "./box.js";
import type { ToroidalWindow } from "./toroidalWindow.js";

/** Finds where a filter that reaches `margin` meets only valid cells. A side that lacks nothing is left open. */
export function readablePartToRef({ valid, box }: ToroidalWindow, margin: number, part: Box): Box {
    for (let axis = 0; axis < part.dimensions; axis++) {
        part.min[axis] = valid.min[axis] > box.min[axis] ? valid.min[axis] + margin : -Infinity;
        part.max[axis] = valid.max[axis] < box.max[axis] ? valid.max[axis] - margin : Infinity;
    }
    return valid.isEmpty ? part.clear() : part;
}

/**
 * The part of a level that readers may see. When more data arrives it cross-fades from the old rectangle to the new
 * one; what leaves the window goes at once. An edge at infinity is one where nothing is missing.
 */
export class LevelFade {
    public readonly from: Box;
    /** Contains `from`. */
    public readonly to: Box;
    /** From 0 to 1 while a fade runs, else 0. */
    public progress = 0;
    /** Whether readers see all that there is to see. */
    public isDone = true;

    public constructor(dimensions = 2) {
        this.from = new Box(dimensions);
        this.to = new Box(dimensions);
    }

    /** Whether readers see all of the window. */
    public get isWhole(): boolean {
        const { min, max, dimensions } = this.from;
        for (let axis = 0; axis < dimensions; axis++) {
            if (min[axis] > -Infinity || max[axis] < Infinity) {
                return false;
            }
        }
        return true;
    }

    /** @param step the part of a whole fade that has passed since the last call */
    public update(available: Box, step: number): void {
        const { from, to } = this;
        from.intersectInPlace(available);
        to.intersectInPlace(available);
        // Data that arrives during a fade waits for the next one: changing `to` now would be a pop.
        if (this.progress === 0 || step >= 1) {
            to.copyFrom(available);
        }
        this.progress += step;
        if (this.progress >= 1 || from.contains(to)) {
            from.copyFrom(to);
            this.progress = 0;
        }
        this.isDone = from.contains(available);
    }
}
