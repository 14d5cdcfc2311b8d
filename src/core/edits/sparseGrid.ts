import { type Box, copyBox } from "../box.js";
import { GridMap } from "../gridMap.js";
import {
    blockAt,
    blockLength,
    blockSize,
    emptyBlock,
    forEachBlockIn,
    isAllZero,
    narrow,
    type Values,
} from "./blocks.js";

const draft = new Float64Array(blockLength);

/** An endless grid of numbers, of which only the blocks that are not all 0 take memory. */
export class SparseGrid {
    public readonly blocks = new GridMap<Values>();

    public get(x: number, y: number): number {
        return (this.blocks.get(Math.floor(x / blockSize), Math.floor(y / blockSize)) ?? emptyBlock)[indexOf(x, y)];
    }

    /**
     * Lays the numbers in a box over `target`, which is laid out as a source's samples are. Allocates nothing.
     * @param isMask whether they are shares to take off the target, rather than numbers to add to it
     */
    public layOver<T extends Values>({ min, max }: Box, target: T, isMask = false): T {
        const width = max[0] - min[0];
        for (let row = Math.floor(min[1] / blockSize); row * blockSize < max[1]; row++) {
            for (let column = Math.floor(min[0] / blockSize); column * blockSize < max[0]; column++) {
                const block = this.blocks.get(column, row);
                const left = Math.max(min[0], column * blockSize);
                const length = Math.min(max[0], (column + 1) * blockSize) - left;
                const top = Math.min(max[1], (row + 1) * blockSize);
                for (let y = Math.max(min[1], row * blockSize); block && y < top; y++) {
                    const from = indexOf(left, y);
                    const to = ((y - min[1]) * width + left - min[0]) | 0;
                    for (let at = 0; at < length; at++) {
                        target[to + at] += isMask ? -block[from + at] * target[to + at] : block[from + at];
                    }
                }
            }
        }
        return target;
    }

    /** False if a box is sure to hold nothing but 0. */
    public touches({ min, max }: Box): boolean {
        for (let row = Math.floor(min[1] / blockSize); this.blocks.size > 0 && row * blockSize < max[1]; row++) {
            for (let column = Math.floor(min[0] / blockSize); column * blockSize < max[0]; column++) {
                if (this.blocks.get(column, row)) {
                    return true;
                }
            }
        }
        return false;
    }

    public read(box: Box): Float64Array {
        return this.layOver(box, new Float64Array(box.cellCount));
    }

    /** Sets the numbers in `box`, in place, from `values`, which are those of `within`. */
    public overwrite(box: Box, values: Float32Array, within: Box): void {
        forEachBlockIn(box, (column, row, part) => {
            const block = this.blocks.get(column, row) ?? new Float32Array(blockLength);
            this.keep(column, row, copyBox(values, within, block, blockAt(column, row), part));
        });
    }

    /**
     * Sets the numbers in `part` of one block from `values`, which are those of `within`, and returns the block that was
     * there. That one stays as it is, so the history and a save can hold it without a copy.
     */
    public replace(column: number, row: number, part: Box, values: Values, within: Box): Values {
        const old = this.blocks.get(column, row) ?? emptyBlock;
        if (part.cellCount === blockLength && values.length === blockLength && values instanceof Float32Array) {
            this.keep(column, row, values);
        } else {
            draft.set(old);
            this.keep(column, row, narrow(copyBox(values, within, draft, blockAt(column, row), part)));
        }
        return old;
    }

    private keep(column: number, row: number, block: Values): void {
        if (block === emptyBlock || isAllZero(block)) {
            this.blocks.delete(column, row);
        } else {
            this.blocks.set(column, row, block);
        }
    }
}

const indexOf = (x: number, y: number): number => (y & (blockSize - 1)) * blockSize + (x & (blockSize - 1));
