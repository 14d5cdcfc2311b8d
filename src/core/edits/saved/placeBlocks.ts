import { Box } from "../../box.js";
import { blockAt, blockLength, blockSize, forEachBlockIn, isInRange } from "../blocks.js";
import type { EditedHeights } from "../editedHeights.js";
import type { IBlock } from "../editLayers.js";
import { damaged } from "./readSections.js";

const coarsestLevel = 30;

/** Checks a file's blocks, and makes them the terrain's. `gridLevel` is the level that was the finest when they were saved. */
export function placeBlocks(blocks: IBlock[], gridLevel: number, heights: EditedHeights): IBlock[] {
    const patterns = new Map<string, Float32Array>();
    return blocks.flatMap((saved) => {
        const block = { ...saved, level: saved.level + gridLevel };
        const { layer, level, column, row } = block;
        const isPlaced =
            [saved.level, column, row].every(Number.isInteger) && saved.level >= 0 && level <= coarsestLevel;
        if (
            !isPlaced ||
            heights.extent(level).intersectInPlace(blockAt(column, row)).isEmpty ||
            !hasValidValues(block)
        ) {
            throw damaged();
        }
        return layer === "holes" && level > 0 ? divideHoles(block, heights.extent(0), patterns) : [block];
    });
}

function hasValidValues({ layer, values }: IBlock): boolean {
    const isMask = layer === "replaced" || layer === "repainted";
    for (let at = 0; at < values.length; at++) {
        if (!(isMask ? values[at] >= 0 && values[at] <= 1 : isInRange(values[at]))) {
            return false;
        }
    }
    return true;
}

/** Holes are looked up in cells of level 0. Most of the blocks that this gives are alike, and share their values. */
function divideHoles(block: IBlock, extent: Box, patterns: Map<string, Float32Array>): IBlock[] {
    const scale = 2 ** block.level;
    const { min, max } = blockAt(block.column, block.row);
    const area = new Box().set(min[0] * scale, min[1] * scale, max[0] * scale, max[1] * scale);
    // The coarse cells along the side of a fine block.
    const side = Math.ceil(blockSize / scale);
    const divided: IBlock[] = [];
    forEachBlockIn(area.intersectInPlace(extent), (column, row) => {
        const [left, bottom] = [column, row].map((index, axis) => Math.floor((index * blockSize) / scale) - min[axis]);
        let pattern = "";
        for (let at = 0; at < side * side; at++) {
            pattern += +(block.values[(bottom + Math.floor(at / side)) * blockSize + left + (at % side)] > 0);
        }
        if (pattern.includes("1")) {
            const cellOf = (at: number): number =>
                Math.floor(at / blockSize / scale) * side + Math.floor((at % blockSize) / scale);
            const values = patterns.get(pattern) ?? new Float32Array(blockLength).map((_, at) => +pattern[cellOf(at)]);
            patterns.set(pattern, values);
            divided.push({ layer: "holes", level: 0, column, row, values });
        }
    });
    return divided;
}
