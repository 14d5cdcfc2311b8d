import type { ITaps } from "../../core/resampleTaps.js";
import type { ICuts } from "../tiles/tileGrid.js";

const [narrowestTile, widestTile, widestSeam] = [64, 256, 4];

/** One axis of a stored image, with y northward: its pixels, and those of a block, one of which starts at `corner`. */
export interface IBlockAxis {
    readonly count: number;
    readonly size: number;
    readonly corner: number;
}

/**
 * Cuts one axis of a level where the blocks that it is made from meet, so that a tile needs only the block under it. The
 * few samples that lie between two blocks are a thin tile of their own. Null where the blocks do not suit that.
 *
 * @param tapsOf What one of the level's `samples` is made from.
 */
export function cutsAtBlocks(
    { count, size, corner }: IBlockAxis,
    samples: number,
    tapsOf: (sample: number) => ITaps,
): ICuts | null {
    let period = size;
    while (period > widestTile && period % 2 === 0) {
        period /= 2;
    }
    const first = ((corner % size) + size) % size || size;
    if (period < narrowestTile || period > widestTile || first >= count) {
        return null;
    }
    // An overview whose size was rounded drifts against its level, so the first seam and the last are both covered.
    const seams = [first, first + size * Math.floor((count - 1 - first) / size)].flatMap((edge) =>
        [
            firstWhere(samples, (sample) => tapsOf(sample).first + tapsOf(sample).length > edge),
            firstWhere(samples, (sample) => tapsOf(sample).first >= edge),
        ].map((sample) => sample - (edge - first)),
    );
    const [offset, end] = [Math.min(...seams), Math.max(...seams)];
    return end - offset <= widestSeam ? { period, offset, seam: end - offset } : null;
}

/** The lowest index that passes a test which all after it pass too, or else `count`. */
function firstWhere(count: number, passes: (index: number) => boolean): number {
    let low = 0;
    for (let high = count; low < high;) {
        const middle = Math.floor((low + high) / 2);
        [low, high] = passes(middle) ? [low, middle] : [middle + 1, high];
    }
    return low;
}
