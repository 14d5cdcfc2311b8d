import { Box } from "../box.js";
import { HeightRange } from "../heightBounds.js";

/** The ground is cut into square cells, of which this many span the range. */
export const cellsInRange = 4;
/** Cells are stored with wrap-around, in a square that has room for all those in range. */
export const slotsPerSide = 2 * cellsInRange + 1;
export const slotCount = slotsPerSide ** 2;

/**
 * An instance is a matrix. Its translation is in samples of level 0 from the cell's corner, with the source's height.
 * Two elements that a matrix leaves 0 hold the cell's slot, and the share of the range at which the instance is gone.
 */
export const matrixIndex = { slot: 3, reach: 7, x: 12, height: 13, y: 14 } as const;
export const matrixLength = 16;
export const matrixBytes = 4 * matrixLength;

/** Instances are gone at reaches spread over this last share of the range, and each shrinks over `shrinkingShare`. */
export const thinningShare = 0.3;
export const shrinkingShare = 0.1;

/** A slot, and the instances of the cell that it holds, those with the longest reach first. */
export class Cell {
    /** Which cell the slot holds, or NaN. */
    public column = NaN;
    public row = NaN;
    /** The samples that placement reads, at its own level and at level 0. */
    public readonly box = new Box();
    public readonly area = new Box();
    /** Whether the instances have yet to be placed on the ground as it is now. */
    public isStale = true;
    /** Whether the source threw for this cell. */
    public hasFailed = false;
    /** Whether the instances are on the GPU. */
    public isShown = false;
    /** From 0 to 1, while the instances grow in. */
    public growth = 0;
    public count = 0;
    /** The heights under the instances. */
    public readonly heights = new HeightRange();
    public readonly matrices: Float32Array;

    public constructor(
        public readonly slot: number,
        capacity: number,
    ) {
        this.matrices = new Float32Array(capacity * matrixLength);
    }

    public clear(): void {
        this.column = this.row = NaN;
        this.isStale = true;
        this.hasFailed = this.isShown = false;
        this.growth = this.count = 0;
    }

    /** How many instances show from a distance, which is a share of the range. */
    public countWithin(distance: number): number {
        let low = 0;
        let high = this.count;
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this.matrices[middle * matrixLength + matrixIndex.reach] > distance) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
