import { Box } from "./box.js";

/** A fade takes at least this many frames, so that it is no pop on a slow machine. */
export const fewestFadeFrames = 10;

/** Finds where a filter that reaches `margin` meets only valid cells. A side that lacks nothing is left open. */
export function readablePartToRef(valid: Box, window: Box, margin: number, part: Box): Box {
    for (let axis = 0; axis < part.dimensions; axis++) {
        part.min[axis] = valid.min[axis] > window.min[axis] ? valid.min[axis] + margin : -Infinity;
        part.max[axis] = valid.max[axis] < window.max[axis] ? valid.max[axis] - margin : Infinity;
    }
    return valid.isEmpty ? part.clear() : part;
}

/**
 * The part of a level that readers may see. When more data arrives it cross-fades from the old rectangle to the new
 * one; what leaves the window goes at once. An edge at infinity is one where nothing is missing.
 */
export class LevelFade {
    public readonly from: Box;
    public readonly to: Box;
    /** From 0 to 1 while a fade runs, else 0. */
    public progress = 0;
    /** Whether readers see all that there is to see. */
    public isDone = true;
    /** Goes up in each update that may change a rectangle. */
    public revision = 0;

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

    /** Whether readers see all of a box, throughout the fade. */
    public covers(box: Box): boolean {
        return this.from.contains(box) && this.to.contains(box);
    }

    /**
     * @param step the part of a whole fade that has passed since the last call
     * @param wanted the part of `available` to fade to
     */
    public update(available: Box, step: number, wanted = available): void {
        const { from, to } = this;
        if (this.isDone && from.equals(wanted)) {
            return;
        }
        const isCut = !available.contains(from) || !available.contains(to);
        const wasFading = this.progress > 0;
        from.intersectInPlace(available);
        to.intersectInPlace(available);
        // Data that arrives during a fade waits for the next one, and hurries this one: changing `to` now would be a pop.
        if (this.progress === 0 || step >= 1) {
            to.copyFrom(wanted);
        }
        this.progress += to.equals(wanted) ? step : Math.max(step, 1 / fewestFadeFrames);
        if (this.progress >= 1 || from.equals(to)) {
            from.copyFrom(to);
            this.progress = 0;
        }
        this.revision += +(isCut || !wasFading || this.progress === 0);
        this.isDone = from.equals(wanted) && to.equals(wanted);
    }
}
