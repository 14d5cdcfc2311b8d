import { Box } from "../../core/box.js";

/** Where one axis of a level is cut into tiles: every `period` samples from `offset`, and again `seam` samples later. */
export interface ICuts {
    readonly period: number;
    readonly offset: number;
    readonly seam: number;
}

export const evenCuts = (period: number): ICuts => ({ period, offset: 0, seam: 0 });

/** The tiles of one level. */
export class TileGrid {
    /** The tiles that the level has. */
    public readonly bounds: Box;

    /** @param extent The samples that the level has. */
    public constructor(
        private readonly cuts: readonly ICuts[],
        private readonly extent: Box,
    ) {
        this.bounds = this.tilesUnderToRef(extent, new Box());
    }

    /** The column or row of tiles that a sample lies in. */
    public indexAt(axis: number, sample: number): number {
        const { period, offset, seam } = this.cuts[axis];
        const turn = Math.floor((sample - offset) / period);
        return seam ? 2 * turn + Number(sample - offset - turn * period >= seam) : turn;
    }

    /** The first sample of a column or row of tiles. */
    public startOf(axis: number, index: number): number {
        const { period, offset, seam } = this.cuts[axis];
        const turn = seam ? Math.floor(index / 2) : index;
        return offset + turn * period + (index - 2 * turn) * seam;
    }

    public tilesUnderToRef({ min, max }: Box, result: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            result.min[axis] = this.indexAt(axis, min[axis]);
            result.max[axis] = this.indexAt(axis, Math.ceil(max[axis]) - 1) + 1;
        }
        return result;
    }

    /** A tile's samples, cut off at the level's edges. */
    public boxOf(x: number, y: number): Box {
        return new Box()
            .set(this.startOf(0, x), this.startOf(1, y), this.startOf(0, x + 1), this.startOf(1, y + 1))
            .intersectInPlace(this.extent);
    }
}
