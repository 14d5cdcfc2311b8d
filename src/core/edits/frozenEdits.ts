import { Box } from "../box.js";
import { DerivedSource } from "../derivedSource.js";
import type { HeightQuery } from "../heightQuery.js";
import type { Source } from "../source.js";
import { grader } from "../splines/grader.js";
import { areaOf } from "../splines/passes.js";
import { EditedHeights } from "./editedHeights.js";

/** A box of the finest level, with its edits. */
export interface IGroundBox {
    readonly heights: Float32Array;
    isHole(x: number, y: number): boolean;
}

/** Brushes scale a height and add to it. What they make of 0 and of this height tells by how much. */
const probe = 2 ** 16;

/** Copies the edits in a box, which needs no tiles. The result gives the ground of that time, if its tiles are at hand. */
export function freezeEdits(query: HeightQuery, box: Box): () => IGroundBox | null {
    const readThen = freezeHeights(query, query.source, box);
    const [[left, bottom], width] = [box.min, box.size(0)];
    const holes = new Uint8Array(box.cellCount).map(
        (_, at) => +!!query.source.isHole?.(left + (at % width), bottom + Math.floor(at / width)),
    );
    return () => {
        const heights = readThen();
        return heights && { heights, isHole: (x, y) => holes[(y - bottom) * width + x - left] > 0 };
    };
}

function freezeHeights(query: HeightQuery, source: Source, box: Box): () => Float32Array | null {
    if (source instanceof EditedHeights) {
        const readUnder = freezeHeights(query, source.base, box);
        const [low, high] = [0, probe].map((height) =>
            source.layers.layOver("offsets", 0, box, new Float32Array(box.cellCount).fill(height)),
        );
        const { index, space } = source.splines;
        const pieces = index.found.slice(0, index.collect(areaOf(0, box)));
        return () => {
            const heights = readUnder()?.map((height, at) => low[at] + (height * (high[at] - low[at])) / probe);
            if (heights) {
                grader.layOver(pieces, pieces.length, space, 0, box, heights);
            }
            return heights ?? null;
        };
    }
    return source instanceof DerivedSource && source.pendingEdits.length > 0
        ? freezeDetail(query, source, box)
        : () => readNow(query, source, box);
}

/** Detail is not made again for the ground of then. It is taken as it is now, less what has changed under it since. */
function freezeDetail(query: HeightQuery, source: DerivedSource, box: Box): () => Float32Array | null {
    const { base, scale } = source;
    const [left, bottom] = box.min.map((first) => Math.floor(first / scale));
    const [right, top] = box.max.map((end) => Math.ceil((end - 1) / scale) + 1);
    const corners = new Box().set(left, bottom, right, top);
    const readThen = freezeHeights(query, base, corners);
    return () => {
        const [then, now, fine] = [readThen(), readNow(query, base, corners), readNow(query, source, box)];
        if (!then || !now || !fine) {
            return null;
        }
        const riseAt = (x: number, y: number): number => now[y * corners.size(0) + x] - then[y * corners.size(0) + x];
        return fine.map((height, at) => {
            const x = (box.min[0] + (at % box.size(0))) / scale - left;
            const y = (box.min[1] + Math.floor(at / box.size(0))) / scale - bottom;
            return height - between(y, (row) => between(x, (column) => riseAt(column, row)));
        });
    };
}

function between(position: number, valueAt: (index: number) => number): number {
    return valueAt(Math.floor(position)) * (1 - (position % 1)) + valueAt(Math.ceil(position)) * (position % 1);
}

function readNow(query: HeightQuery, source: Source, box: Box): Float32Array | null {
    const heights = new Float32Array(box.cellCount);
    return query.readBox(box, heights, source) ? heights : null;
}
