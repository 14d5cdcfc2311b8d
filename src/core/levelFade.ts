import { Box } from "./box.js";

/**
 * The part of a level that readers may see. When more data arrives it cross-fades from the old rectangle to the new
 * one; what leaves the window goes at once. An edge at infinity is one where nothing is missing.
 */
export class LevelFade {
    public readonly from = new Box();
    /** Contains `from`. */
    public readonly to = new Box();
    /** From 0 to 1 while a fade runs, else 0. */
    public progress = 0;
    /** Whether readers see all that there is to see. */
    public isDone = true;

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
