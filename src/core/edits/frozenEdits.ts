import type { Box } from "../box.js";
import type { EditedHeights } from "./editedHeights.js";

/** A box of the finest level, with its edits. */
export interface IGroundBox {
    readonly heights: Float32Array;
    isHole(x: number, y: number): boolean;
}

/** Edits scale a height and add to it. What they make of 0 and of this height tells by how much. */
const probe = 2 ** 16;

/** Copies the edits in a box, which needs no tiles. The result lays them over the source's heights, once it has those. */
export function freezeEdits(edited: EditedHeights, box: Box): (source: Float32Array) => IGroundBox {
    const [low, high] = [0, probe].map((height) =>
        edited.stack.reduce<Float32Array>(
            (under, { layers }) => layers.layOver("offsets", 0, box, under),
            new Float32Array(box.cellCount).fill(height),
        ),
    );
    const [[left, bottom], width] = [box.min, box.size(0)];
    const holes = low.map((_, at) => +edited.isHole(left + (at % width), bottom + Math.floor(at / width)));
    return (source) => ({
        heights: source.map((height, at) => low[at] + (height * (high[at] - low[at])) / probe),
        isHole: (x, y) => holes[(y - bottom) * width + x - left] > 0,
    });
}
