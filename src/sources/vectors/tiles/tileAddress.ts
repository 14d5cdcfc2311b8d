import { Box } from "../../../core/box.js";
import type { Edges } from "../../geo/edges.js";
import { mercatorSide } from "../../geo/mercator.js";
import { cellsUnder } from "../../services/tileExtent.js";

/** Rows count from the north. */
export type TileAddress = readonly [zoom: number, x: number, y: number];

export const parentOf = ([zoom, x, y]: TileAddress): TileAddress => [zoom - 1, x >> 1, y >> 1];

export function edgesOfTile([zoom, x, y]: TileAddress): Edges {
    const at = (index: number): number => (index / 2 ** zoom - 0.5) * mercatorSide;
    return [at(x), -at(y + 1), at(x + 1), -at(y)];
}

/**
 * The tiles of a zoom that meet a rectangle on any turn of the globe, each once. Null if there are more than `most`.
 * @param extent where there are tiles, as fractions of Web Mercator's square from its north-west corner
 */
export function tilesIn(
    [left, bottom, right, top]: Edges,
    zoom: number,
    extent: Box,
    most: number,
): TileAddress[] | null {
    const count = 2 ** zoom;
    const cellOf = (metres: number): number => Math.floor((0.5 + metres / mercatorSide) * count);
    const isRound = right - left >= mercatorSide;
    const [first, end] = isRound ? [0, count] : [cellOf(left), Math.min(cellOf(right) + 1, cellOf(left) + count)];
    const turn = Math.floor(first / count);
    const stored = cellsUnder(extent, count);
    stored.max[0] = Math.min(stored.max[0], stored.min[0] + count);
    const boxes = [turn + 1, turn, turn - 1]
        .map((turns) => new Box().set(first - turns * count, cellOf(-top), end - turns * count, cellOf(-bottom) + 1))
        .filter((box) => !box.intersectInPlace(stored).isEmpty);
    if (boxes.reduce((sum, { cellCount }) => sum + cellCount, 0) > most) {
        return null;
    }
    return boxes.flatMap((box) =>
        Array.from({ length: box.cellCount }, (_, at): TileAddress => {
            return [zoom, (box.min[0] + (at % box.size(0))) % count, box.min[1] + Math.floor(at / box.size(0))];
        }),
    );
}
