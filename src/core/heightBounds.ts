import type { Box } from "./box.js";
import type { Samples } from "./source.js";

/** The lowest and the highest of some heights; empty while `min` is above `max`. */
export class HeightRange {
    public min = Infinity;
    public max = -Infinity;

    public get isEmpty(): boolean {
        return !(this.min <= this.max);
    }

    public clear(): this {
        this.min = Infinity;
        this.max = -Infinity;
        return this;
    }
}

const blocksPerWindow = 8;
/** A power of two above the number of blocks that a window can touch along one axis. */
const slotsPerSide = 16;

const slotOf = (blockX: number, blockY: number): number =>
    4 * ((blockY & (slotsPerSide - 1)) * slotsPerSide + (blockX & (slotsPerSide - 1)));

/** The range of the heights in each block of a window, gathered as they pass on their way to the GPU. */
export class HeightBounds {
    /** Goes up with every record. */
    public revision = 0;

    private readonly blockSize: number;
    /** For each slot: the x and y of the block that it holds, then that block's lowest and highest height. */
    private readonly slots = new Float64Array(4 * slotsPerSide ** 2).fill(NaN);

    public constructor(windowSize: number) {
        this.blockSize = Math.max(1, windowSize / blocksPerWindow);
    }

    public record(box: Box, heights: Samples): void {
        const { blockSize, slots } = this;
        this.revision++;
        const width = box.size(0) | 0;
        const height = box.size(1) | 0;
        for (let blockY = Math.floor(box.min[1] / blockSize); blockY * blockSize < box.max[1]; blockY++) {
            const bottom = Math.max(0, blockY * blockSize - box.min[1]) | 0;
            const top = Math.min(height, (blockY + 1) * blockSize - box.min[1]) | 0;
            for (let blockX = Math.floor(box.min[0] / blockSize); blockX * blockSize < box.max[0]; blockX++) {
                const left = Math.max(0, blockX * blockSize - box.min[0]) | 0;
                const right = Math.min(width, (blockX + 1) * blockSize - box.min[0]) | 0;
                const slot = slotOf(blockX, blockY);
                const isSameBlock = slots[slot] === blockX && slots[slot + 1] === blockY;
                let min = isSameBlock ? slots[slot + 2] : Infinity;
                let max = isSameBlock ? slots[slot + 3] : -Infinity;
                for (let y = bottom; y < top; y++) {
                    for (let at = y * width + left, end = y * width + right; at < end; at++) {
                        const value = heights[at];
                        min = value < min ? value : min;
                        max = value > max ? value : max;
                    }
                }
                slots[slot] = blockX;
                slots[slot + 1] = blockY;
                slots[slot + 2] = min;
                slots[slot + 3] = max;
            }
        }
    }

    /** Widens `range` to the recorded heights of the blocks that `box`, a part of the window, touches. */
    public widen(box: Box, range: HeightRange): void {
        const { blockSize, slots } = this;
        for (let blockY = Math.floor(box.min[1] / blockSize); blockY * blockSize < box.max[1]; blockY++) {
            for (let blockX = Math.floor(box.min[0] / blockSize); blockX * blockSize < box.max[0]; blockX++) {
                const slot = slotOf(blockX, blockY);
                if (slots[slot] === blockX && slots[slot + 1] === blockY) {
                    range.min = Math.min(range.min, slots[slot + 2]);
                    range.max = Math.max(range.max, slots[slot + 3]);
                }
            }
        }
    }
}
