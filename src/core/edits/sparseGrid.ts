import { Box } from "../box.js";
import { GridMap } from "../gridMap.js";

export const blockSize = 32;

type Values = Float32Array | Float64Array;

/** An endless grid of numbers, of which only the blocks that are not all 0 take memory. */
export class SparseGrid {
    // Doubles, so that a height less the source's, added back, is exactly that height.
    public readonly blocks = new GridMap<Float64Array>();

    public get(x: number, y: number): number {
        return this.blocks.get(Math.floor(x / blockSize), Math.floor(y / blockSize))?.[indexOf(x, y)] ?? 0;
    }

    /** Adds the numbers in a box to `target`, which is laid out as a source's samples are. Allocates nothing. */
    public addTo<T extends Values>({ min, max }: Box, target: T): T {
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
                        target[to + at] += block[from + at];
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
        return this.addTo(box, new Float64Array(box.cellCount));
    }

    public forEachBlock(visit: (box: Box, values: Float64Array) => void): void {
        this.blocks.forEach((values, x, y) => visit(blockAt(x, y), values));
    }

    /** Sets the numbers in `box` from `values`, which are those of `within`. */
    public write({ min, max }: Box, values: Values, within: Box): void {
        for (let row = Math.floor(min[1] / blockSize); row * blockSize < max[1]; row++) {
            for (let column = Math.floor(min[0] / blockSize); column * blockSize < max[0]; column++) {
                const block = this.blocks.get(column, row) ?? new Float64Array(blockSize ** 2);
                const left = Math.max(min[0], column * blockSize);
                const length = Math.min(max[0], (column + 1) * blockSize) - left;
                for (let y = Math.max(min[1], row * blockSize); y < Math.min(max[1], (row + 1) * blockSize); y++) {
                    const from = (y - within.min[1]) * within.size(0) + left - within.min[0];
                    block.set(values.subarray(from, from + length), indexOf(left, y));
                }
                if (block.some(Boolean)) {
                    this.blocks.set(column, row, block);
                } else {
                    this.blocks.delete(column, row);
                }
            }
        }
    }
}

export function blockAt(column: number, row: number): Box {
    return new Box().set(column * blockSize, row * blockSize, (column + 1) * blockSize, (row + 1) * blockSize);
}

const indexOf = (x: number, y: number): number => (y & (blockSize - 1)) * blockSize + (x & (blockSize - 1));
