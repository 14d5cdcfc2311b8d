import type { Box } from "../box.js";
import type { ILease, ILeaseListener } from "../source.js";

/** Which layers cover the ground, as the CPU sees it. Positions and boxes are in samples of level 0 of the heights. */
export interface IGroundCover {
    readonly names: readonly string[];
    /** 0, or less where a splat map is finer than the heights. */
    readonly finestLevel: number;
    /** Loads and keeps what `shareAt` needs for a box. The listener's `onChange` hears of painting. */
    lease(level: number, listener: ILeaseListener): ILease;
    has(level: number, box: Box): boolean;
    /** The share, 0 to 1, of the layers whose bits are set in `mask`. `height` is the source's, unscaled; `slope` is in degrees, in the world. */
    shareAt(level: number, x: number, y: number, height: number, slope: number, mask: number): number;
}
