import type { Box } from "./box.js";
import { check, checkInteger } from "./checks.js";
import type { ISampleFormat } from "./sampleFormat.js";
import type { Source } from "./source.js";

/** Shaders keep room for the state of this many stack levels. */
export const maxDepth = 22;

/** A level blends into the next over this part of its window. */
export const bandsPerWindow = 8;

/** Where its data ends inside the window, it does so over at most this many samples, as they have to be loaded unseen. */
export const widestEdgeBand = 8;

/** How far, in samples, a filter reads from the point that it is asked for. */
export const filterMargin = 2;

export function checkStackSize(size: number): void {
    const isPowerOfTwo = Number.isInteger(size) && Number.isInteger(Math.log2(size));
    check(isPowerOfTwo && size >= 16 && size <= 4096, "stackSize", "a power of two from 16 to 4096", size);
}

/** The sizes that follow from a source and a stack size, and never change. */
export class StackLayout {
    public readonly format: ISampleFormat;
    public readonly isEndless: boolean;
    /** Levels in the stack. The pyramid's come after them. */
    public readonly depth: number;
    public readonly levelCount: number;
    /** Samples in one unit of uv. For an endless source, that is the width of the coarsest window. */
    public readonly virtualSize: readonly [number, number];
    /** Half a sample for points, which lie at the centres of the cells that uv divides the source into. */
    public readonly uvShift: number;
    /** Windows move in steps of this many samples: fewer and larger uploads, of the same bytes in all. */
    public readonly snap: number;
    /** How far from the focus a level can be read, in its samples, wherever its window has snapped to. */
    public readonly reach: number;
    /** The width of the band in which a level blends into the next, in its samples. */
    public readonly band: number;
    /** The sample of level 0 from which shaders count their way round a texture: a whole turn at every level. */
    public readonly origin: number;

    /**
     * @param endlessDepth the number of levels, if the source has no size to derive it from
     * @param inset for a stack that is drawn from others: the samples by which its windows stay inside their storage, so
     * that they lie within windows of the same width however each has snapped. Its levels are packed as slopes are.
     */
    public constructor(
        private readonly source: Source,
        public readonly size: number,
        endlessDepth: number,
        public readonly inset = 0,
    ) {
        checkStackSize(size);
        const { hasPoints } = (this.format = source.format);
        const longest = Math.max(source.width, source.height);
        this.isEndless = longest === Infinity;
        if (this.isEndless) {
            checkInteger("levels", endlessDepth, 1, maxDepth);
            this.depth = this.levelCount = endlessDepth;
            const coarsestWindow = size * 2 ** (this.depth - 1);
            this.virtualSize = [coarsestWindow, coarsestWindow];
        } else {
            this.depth = Math.max(1, Math.ceil(Math.log2(longest / size)));
            const needed = `at least ${size * 2 ** (this.depth - maxDepth)} for a source ${longest} samples wide`;
            check(this.depth <= maxDepth, "stackSize", needed, size);
            // Points stop at 4 × 4: fewer than that no longer span the source.
            this.levelCount = this.depth + Math.log2(size) + (hasPoints ? -1 : 1);
            this.virtualSize = [source.width, source.height];
        }
        this.uvShift = hasPoints ? 0.5 : 0;
        // Each strip of points reads rows beside its own, for slopes or to interpolate.
        this.snap = Math.max(2, size / (hasPoints ? 32 : 64));
        this.reach = size / 2 - this.snap / 2 - filterMargin - inset;
        this.band = size / bandsPerWindow;
        this.origin = size * 2 ** (this.depth + 1);
    }

    public get isDrawn(): boolean {
        return this.inset > 0;
    }

    /** The fraction of a layer, at each edge, in which a read is not of that level alone. */
    public get margin(): number {
        return 0.5 - (this.reach - this.band) / this.size;
    }

    /** How far a level is loaded beyond what is seen: its edge's band, and the reach of filters and triangles. */
    public get seenMargin(): number {
        return Math.min(this.band, widestEdgeBand) + 12;
    }

    /** The layers that hold all levels in one texture, as a `SlopeStack` does: the stack's, one for the pyramid's finest level, and one for the rest. */
    public get packedLayers(): number {
        return Math.min(this.levelCount, this.depth + 2);
    }

    /** The side of a level's layer or mip. */
    public windowSize(level: number): number {
        return this.size >> Math.max(0, level - this.depth);
    }

    /** Whether a mip of points lacks room for the sample beyond the source's edge. */
    public isShort(level: number): boolean {
        return Math.max(this.source.width, this.source.height) - 1 > (this.windowSize(level) - 1) * (1 << level);
    }

    /** The samples that a level has. In the pyramid, an axis that wraps is stretched to fill its mip. */
    public extent(level: number): Box {
        return this.source.levelBox(level);
    }
}
