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
