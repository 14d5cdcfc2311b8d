import { Box } from "../box.js";

export const blockSize = 32;
export const blockLength = blockSize ** 2;

/** Edits are 32-bit floats. Only the offsets in files before version 3 need more, to give the very same heights. */
export type Values = Float32Array | Float64Array;

/** Stands for the values of any part of a block that holds nothing. Never written to. */
export const emptyBlock = new Float32Array(blockLength);

/** Heights are 32-bit floats, which must have room for an offset and for its filtering. */
export const isInRange = (value: number): boolean => Math.abs(value) < 1e36;

export function blockAt(column: number, row: number): Box {
    return new Box().set(column * blockSize, row * blockSize, (column + 1) * blockSize, (row + 1) * blockSize);
}

/** Visits the blocks that a box reaches into, each with the part of the box that lies in it. */
export function forEachBlockIn(box: Box, visit: (column: number, row: number, part: Box) => void): void {
    const { min, max } = box;
    for (let row = Math.floor(min[1] / blockSize); row * blockSize < max[1]; row++) {
        for (let column = Math.floor(min[0] / blockSize); column * blockSize < max[0]; column++) {
            visit(column, row, blockAt(column, row).intersectInPlace(box));
        }
    }
}

export function isAllZero(values: Values): boolean {
    let at = 0;
    while (at < values.length && values[at] === 0) {
        at++;
    }
    return at === values.length;
}

/** A copy in 32-bit floats, unless that would change a value. */
export function narrow(values: Float64Array): Values {
    for (let at = 0; at < values.length; at++) {
        if (Math.fround(values[at]) !== values[at]) {
            return values.slice();
        }
    }
    return new Float32Array(values);
}
