import { Box } from "./box.js";
import { wrap } from "./wrap.js";

/**
 * A square or cube of cells that slides over an endless grid and is stored with wrap-around, so that a move leaves
 * the cells that stay in view where they are.
 *
 * `valid` is the part that has been filled. It stays a box, because it only grows by slabs that cover a whole side.
 */
export class ToroidalWindow {
    /** The cells that have a place in storage. */
    public readonly whole: Box;
    /** The cells to fill: all of those, unless the window has been narrowed. */
    public readonly box: Box;
    public readonly valid: Box;

    /**
     * @param size cells along each axis
     * @param shift cell c is stored at (c + shift) mod size
     * @param limits cells outside this box are never in view
     * @param inset cells at each side of the storage that stay unused
     */
    public constructor(
        dimensions: number,
        public readonly size: number,
        private readonly shift = 0,
        private readonly limits?: Box,
        private readonly inset = 0,
    ) {
        this.whole = new Box(dimensions);
        this.box = new Box(dimensions);
        this.valid = new Box(dimensions);
    }

    public get isComplete(): boolean {
        return this.valid.contains(this.box);
    }

    /** Two for each axis: the low side, then the high side. */
    public get sideCount(): number {
        return 2 * this.box.dimensions;
    }

    /** Puts the lowest cell at `corner`, and forgets the cells that leave the view. */
    public moveTo(corner: ArrayLike<number>): void {
        const { whole } = this;
        for (let axis = 0; axis < whole.dimensions; axis++) {
            whole.min[axis] = corner[axis] + this.inset;
            whole.max[axis] = corner[axis] + this.size - this.inset;
        }
        this.narrowTo(this.limits ? whole.intersectInPlace(this.limits) : whole);
    }

    /** Until the next move, fills only a part of the window, and forgets the rest. */
    public narrowTo(part: Box): void {
        this.valid.intersectInPlace(this.box.copyFrom(part));
    }

    /**
     * Finds the cells between one side of `valid` and the window's edge, and says whether there are any. With nothing
     * valid, that is the whole window. Filling each side's slab in turn writes every missing cell exactly once.
     */
    public slabToRef(side: number, slab: Box): boolean {
        const { box, valid } = this;
        if (valid.isEmpty) {
            return !slab.copyFrom(box).isEmpty;
        }
        const axis = side >> 1;
        slab.copyFrom(valid);
        slab.min[axis] = side & 1 ? valid.max[axis] : box.min[axis];
        slab.max[axis] = side & 1 ? box.max[axis] : valid.min[axis];
        return !slab.isEmpty;
    }

    /** Records a slab as filled, or the part of one that touches `valid`. With nothing valid, any box in view will do. */
    public markFilled(slab: Box): void {
        this.valid.encloseInPlace(slab);
    }

    public storageIndex(cell: number): number {
        return wrap(cell + this.shift, this.size);
    }

    /** The seams cut a box into at most this many parts. */
    public get partCount(): number {
        return 1 << this.box.dimensions;
    }

    /** Finds one of the parts of `box` that are each contiguous in storage, and says whether that part has any cells. */
    public partToRef(box: Box, index: number, part: Box): boolean {
        for (let axis = 0; axis < box.dimensions; axis++) {
            const seam = Math.min(box.max[axis], box.min[axis] + this.size - this.storageIndex(box.min[axis]));
            const isBeyondSeam = (index >> axis) & 1;
            part.min[axis] = isBeyondSeam ? seam : box.min[axis];
            part.max[axis] = isBeyondSeam ? box.max[axis] : seam;
        }
        return !part.isEmpty;
    }
}
