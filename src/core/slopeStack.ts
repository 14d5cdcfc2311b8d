import { Box } from "./box.js";
import type { StackLayout } from "./stackLayout.js";
import { Staging, stagingRoom } from "./staging.js";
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
/** How much farther than `filterMargin` a read of slopes must stay from the last valid sample. */
export const slopeApron = 0.5;

/** Keeps one step of a 16-bit map from 0 to 1 clear of the subnormal half floats, which a GPU may take for 0. */
const firstGain = 4;
const largestHalf = 0x7bff;
/** Moves a float32's exponent to a half float's, so that a shift gives the half's bits, for subnormal ones too. */
const toHalfRange = 2 ** -112;
/** The world slopes that a stored 1 may stand for. Beyond them half floats lose gentle slopes, or cut steep ones short. */
const [finestUnit, coarsestUnit] = [2 ** -10, 2 ** 12];

const floats = new Float32Array(2 * stagingRoom);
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
    public gain = firstGain;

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
        if (unit > coarsestUnit && unit < Infinity) {
            this.gain = 2 ** Math.round(Math.log2(steepness));
        } else if (this.hasOverflowed && (unit < finestUnit || (this.gain === firstGain && unit < 1))) {
            // The first step waits for no small scale, so that heights in counts or millimetres take it as they load.
            this.gain /= 256;
        } else {
            return false;
        }
        this.hasOverflowed = false;
        return true;
    }

    /** Writes the slopes that the heights of `box` are enough for. */
    public write(level: number, box: Box, heights: Float32Array): void {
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
                const halves = this.encode(level, box, heights);
                const x = storage.storageIndex(part.min[0]);
                const y = storage.storageIndex(part.min[1]);
                this.output(Math.min(level, this.layout.packedLayers - 1), x, y, part.size(0), part.size(1), halves);
            }
        }
    }

    /**
     * Gives each cell of `part` two half floats: along each axis, the rise over the cell's middle. That is a cubic through
     * the rises of its own two edges and of the next one on either side, as the mean of its own two would blur ridges
     * that run askew. It strays from that mean by a quarter at most, so that level ground beside a cliff stays level.
     */
    private encode(level: number, box: Box, heights: Float32Array): Uint16Array {
        const scale = (this.gain * toHalfRange) / 16 / 2 ** level;
        const width = box.size(0) | 0;
        const lastRow = (box.size(1) - 1) | 0;
        const left = (part.min[0] - box.min[0]) | 0;
        const right = (part.max[0] - box.min[0]) | 0;
        const top = (part.max[1] - box.min[1]) | 0;
        const end = Math.min(right, width - 1) + 2;
        let at = 0;
        for (let y = (part.min[1] - box.min[1]) | 0; y < top; y++) {
            const row = Math.min(y, lastRow - 1);
            const low = row * width;
            const below = Math.max(row - 1, 0) * width;
            const above = Math.min(row + 2, lastRow) * width;
            // Of the last few columns: the sum of the row's own two heights, of the two beyond, and the rise across it.
            let inner1 = 0;
            let inner2 = 0;
            let outer1 = 0;
            let outer2 = 0;
            let rise1 = 0;
            let rise2 = 0;
            let rise3 = 0;
            for (let x = left - 1; x < end; x++) {
                const column = x < 0 ? 0 : x < width ? x : width - 1;
                const south = heights[low + column];
                const north = heights[low + width + column];
                const outer = heights[below + column] + heights[above + column];
                const rise = north - south;
                if (x > left + 1) {
                    floats[at++] = sharpen(inner1 - inner2, outer1 - outer2) * scale;
                    floats[at++] = sharpen(rise1 + rise2, rise + rise3) * scale;
                }
                inner2 = inner1;
                inner1 = south + north;
                outer2 = outer1;
                outer1 = outer;
                rise3 = rise2;
                rise2 = rise1;
                rise1 = rise;
            }
            if (right === width) {
                floats[at] = floats[at++ - 2];
                floats[at] = floats[at++ - 2];
            }
        }
        this.hasOverflowed = packHalves(part.cellCount, this.staging.words) || this.hasOverflowed;
        return this.staging.view(part.cellCount);
    }
}

/** 16 times a cell's rise, from the sum of its own two edges' and the sum of the two beyond. */
function sharpen(inner: number, outer: number): number {
    const bulge = inner - outer;
    const most = 2 * Math.abs(inner);
    // A clamp without branches, which rough ground would mispredict.
    return 8 * inner + 0.5 * (Math.abs(bulge + most) - Math.abs(bulge - most));
}

/** Turns the first pairs of `floats` into words, and says whether any was too large for a half float. */
function packHalves(pairs: number, words: Int32Array): boolean {
    let hasOverflowed = false;
    for (let at = 0; at < pairs; at++) {
        const x = bits[2 * at];
        const y = bits[2 * at + 1];
        let sizeX = ((x & 0x7fffffff) + 0x1000) >> 13;
        let sizeY = ((y & 0x7fffffff) + 0x1000) >> 13;
        if (sizeX > largestHalf || sizeY > largestHalf) {
            hasOverflowed = true;
            sizeX = Math.min(sizeX, largestHalf);
            sizeY = Math.min(sizeY, largestHalf);
        }
        words[at] = ((x >> 16) & 0x8000) | sizeX | (y & 0x80000000) | (sizeY << 16);
    }
    return hasOverflowed;
}
