import { Box } from "./box.js";

interface INumbers {
    readonly length: number;
    subarray(start: number, end: number): ArrayLike<number>;
    set(values: ArrayLike<number>, start: number): void;
}

/** Copies `rows` runs of `length` elements. */
export function copyRows(
    source: INumbers,
    from: number,
    fromStride: number,
    target: INumbers,
    to: number,
    toStride: number,
    length: number,
    rows: number,
): void {
    for (let row = 0; row < rows; row++, from += fromStride, to += toStride) {
        target.set(source.subarray(from, from + length), to);
    }
}

/** Copies a part of two boxes, by default all that they share, from the samples of one to those of the other, which it returns. */
export function copyBox<T extends INumbers>(
    source: INumbers,
    from: Box,
    target: T,
    to: Box,
    part = new Box().copyFrom(from).intersectInPlace(to),
): T {
    const channels = target.length / to.cellCount;
    const startIn = (box: Box): number =>
        ((part.min[1] - box.min[1]) * box.size(0) + part.min[0] - box.min[0]) * channels;
    const strideOf = (box: Box): number => box.size(0) * channels;
    copyRows(source, startIn(from), strideOf(from), target, startIn(to), strideOf(to), strideOf(part), part.size(1));
    return target;
}
