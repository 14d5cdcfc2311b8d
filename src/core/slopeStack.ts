import { Box } from "./box.js";
import type { StackLayout } from "./stackLayout.js";
import { Staging } from "./staging.js";
import { ToroidalWindow } from "./toroidalWindow.js";

/** Writes a rectangle of slopes, two half floats each, into a layer. */
export type SlopeOutput = (
    layer: number,
    x: number,
    y: number,
    width: number,
    height: number,
    halves: Uint16Array,
) => void;

export const bytesPerSlope = 4;
/** A slope is made of 4 × 4 samples, so those that a sample goes into are made of others up to this far from it. */
export const slopeReach = 3;

const largestHalf = 0x7bff;
/** Moves a float32's exponent to a half float's, so that a shift gives the half's bits, for subnormal ones too. */
const toHalfRange = 2 ** -112;
/** The world slopes that a stored 1 may stand for. Beyond them half floats lose gentle slopes, or cut steep ones short. */
const [finestUnit, coarsestUnit] = [2 ** -10, 2 ** 12];

const floats = new Float32Array(2);
const bits = new Int32Array(floats.buffer);
const cells = new Box();
const part = new Box();

/**
 * The slope of each cell of a stack of heights, worked out as the heights pass on their way to the GPU. A pixel then gets
 * its normal from one filtered read.
 *
 * The slopes of every level share one array texture. Cell c of a level is stored at (c − `origin` / 2^level) mod N. That
 * leaves a window of the stack where it is, and sets the pyramid's small levels side by side in the last layer.
 */
export class SlopeStack {
    /** What a rise of one unit of height over one sample of level 0 is stored as: a power of two. */
    public gain = 4;

    private hasOverflowed = false;
    private readonly staging = new Staging(Uint16Array, 2);
    private readonly windows: ToroidalWindow[] = [];
    /** For each level, the samples that its layer or mip can ever hold. */
    private readonly extents: Box[] = [];

    public constructor(
        private readonly layout: StackLayout,
        private readonly output: SlopeOutput,
    ) {
        const { size, depth, levelCount, origin } = layout;
        for (let level = 0; level < levelCount; level++) {
            const mip = new Box().set(0, 0, layout.windowSize(level), layout.windowSize(level));
            this.windows.push(new ToroidalWindow(2, size, -origin / 2 ** level));
            this.extents.push(level < depth ? layout.extent(level) : mip.intersectInPlace(layout.extent(level)));
        }
    }

    /**
     * Changes the gain if the heights are in units so far from the world's that it would show, and says whether it did.
     * @param steepness the world slope of a rise of one unit over one sample
     */
    public fit(steepness: number): boolean {
        const unit = steepness / this.gain;
        if (!(unit > coarsestUnit || (this.hasOverflowed && unit < finestUnit))) {
            return false;
        }
        this.gain = 2 ** Math.round(Math.log2(steepness));
        this.hasOverflowed = false;
        return true;
    }

    /** Writes the slopes that the heights of `box` are enough for, and returns their bytes. */
    public write(level: number, box: Box, heights: Float32Array): number {
        const extent = this.extents[level];
        for (let axis = 0; axis < 2; axis++) {
            const isAtEnd = box.max[axis] === extent.max[axis];
            cells.min[axis] = box.min[axis] + (box.min[axis] === extent.min[axis] ? 0 : 1);
            cells.max[axis] = box.max[axis] - (isAtEnd ? 1 : 2);
            // A mip can be one sample short of the source's edge, so its last slope is written twice.
            cells.max[axis] += +(isAtEnd && level >= this.layout.depth && cells.size(axis) > 0);
        }
        const storage = this.windows[level];
        for (let index = 0; index < storage.partCount; index++) {
            if (storage.partToRef(cells, index, part)) {
                const halves = this.staging.view(part.cellCount);
                this.encode(level, box, heights, halves);
                const x = storage.storageIndex(part.min[0]);
                const y = storage.storageIndex(part.min[1]);
                this.output(Math.min(level, this.layout.slopeLayers - 1), x, y, part.size(0), part.size(1), halves);
            }
        }
        return bytesPerSlope * cells.cellCount;
    }

    /**
     * Along each axis, the rise over a cell's middle: a cubic through the rises of its own two edges and of the next one
     * on either side. The mean of its own two would blur ridges that run askew.
     */
    private encode(level: number, box: Box, heights: Float32Array, halves: Uint16Array): void {
        const scale = (this.gain * toHalfRange) / 2 ** (level + 4);
        const width = box.size(0) | 0;
        const lastRow = (box.size(1) - 2) | 0;
        const left = (part.min[0] - box.min[0]) | 0;
        const right = (part.max[0] - box.min[0]) | 0;
        const top = (part.max[1] - box.min[1]) | 0;
        let at = 0;
        for (let y = (part.min[1] - box.min[1]) | 0; y < top; y++) {
            const row = Math.min(y, lastRow);
            const below = row > 0 ? -width : 0;
            const above = row < lastRow ? 2 * width : width;
            for (let x = left; x < right; x++) {
                const column = Math.min(x, width - 2);
                const before = column > 0 ? -1 : 0;
                const after = column < width - 2 ? 2 : 1;
                const low = row * width + column;
                const high = low + width;
                const northEast = heights[high + 1] - heights[low];
                const southEast = heights[low + 1] - heights[high];
                const outerX =
                    heights[low + below + 1] - heights[low + below] + heights[low + above + 1] - heights[low + above];
                const outerY =
                    heights[high + before] - heights[low + before] + heights[high + after] - heights[low + after];
                floats[0] = (9 * (northEast + southEast) - outerX) * scale;
                floats[1] = (9 * (northEast - southEast) - outerY) * scale;
                halves[at++] = this.toHalf(bits[0]);
                halves[at++] = this.toHalf(bits[1]);
            }
        }
    }

    private toHalf(word: number): number {
        let size = ((word & 0x7fffffff) + 0x1000) >>> 13;
        if (size > largestHalf) {
            size = largestHalf;
            this.hasOverflowed = true;
        }
        return ((word >> 16) & 0x8000) | size;
    }
}
