/** A half-open box of whole cells, in two or three dimensions. Changed in place, so that frames allocate nothing. */
export class Box {
    // Doubles, because the indices of an endless world outgrow 32 bits.
    public readonly min: Float64Array;
    public readonly max: Float64Array;

    public constructor(public readonly dimensions = 2) {
        this.min = new Float64Array(dimensions);
        this.max = new Float64Array(dimensions);
    }

    public get isEmpty(): boolean {
        for (let axis = 0; axis < this.dimensions; axis++) {
            if (this.max[axis] <= this.min[axis]) {
                return true;
            }
        }
        return false;
    }

    public get cellCount(): number {
        let count = 1;
        for (let axis = 0; axis < this.dimensions; axis++) {
            count *= Math.max(0, this.size(axis));
        }
        return count;
    }

    public size(axis: number): number {
        return this.max[axis] - this.min[axis];
    }

    /** Sets the first two axes. */
    public set(minX: number, minY: number, maxX: number, maxY: number): this {
        this.min[0] = minX;
        this.min[1] = minY;
        this.max[0] = maxX;
        this.max[1] = maxY;
        return this;
    }

    public clear(): this {
        for (let axis = 0; axis < this.dimensions; axis++) {
            this.min[axis] = this.max[axis] = 0;
        }
        return this;
    }

    public copyFrom(other: Box): this {
        for (let axis = 0; axis < this.dimensions; axis++) {
            this.min[axis] = other.min[axis];
            this.max[axis] = other.max[axis];
        }
        return this;
    }

    public intersectInPlace(other: Box): this {
        for (let axis = 0; axis < this.dimensions; axis++) {
            this.min[axis] = Math.max(this.min[axis], other.min[axis]);
            this.max[axis] = Math.min(this.max[axis], other.max[axis]);
        }
        return this;
    }

    /** Grows to the smallest box around both. */
    public encloseInPlace(other: Box): this {
        if (other.isEmpty) {
            return this;
        }
        if (this.isEmpty) {
            return this.copyFrom(other);
        }
        for (let axis = 0; axis < this.dimensions; axis++) {
            this.min[axis] = Math.min(this.min[axis], other.min[axis]);
            this.max[axis] = Math.max(this.max[axis], other.max[axis]);
        }
        return this;
    }

    public equals(other: Box): boolean {
        return this.contains(other) && other.contains(this);
    }

    public contains(other: Box): boolean {
        for (let axis = 0; axis < this.dimensions; axis++) {
            if (other.min[axis] < this.min[axis] || other.max[axis] > this.max[axis]) {
                return other.isEmpty;
            }
        }
        return true;
    }
}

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
