import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import type { IWaiting } from "../edits/orderedEdits.js";
import { withBoxLoadedAsync } from "../loadBox.js";
import type { MapPoint } from "../mapping.js";

/** The side of the box that one lease holds, and how many are held at a time. */
const [largestBox, mostLeases] = [64, 8];

/** The heights of one level, with brushes but no splines, at points of level 0. Beyond an edge they are the edge's. */
export async function readGroundAsync(
    heights: EditedHeights,
    level: number,
    points: MapPoint[],
    { signal, onError, onArrival }: IWaiting,
): Promise<number[]> {
    const { min, max } = heights.extent(level);
    const places = points.map((point) =>
        [0, 1].map((axis) => clamp(point[axis] / 2 ** level, min[axis], max[axis] - 1)),
    );
    const cells = places.map((place) => {
        const [x, y] = place.map((index, axis) => Math.min(Math.floor(index), max[axis] - 2));
        return new Box().set(x, y, x + 2, y + 2);
    });
    const batches: { box: Box; indices: number[] }[] = [];
    cells.forEach((cell, index) => {
        const last = batches.at(-1);
        const box = new Box().copyFrom(cell).encloseInPlace(last?.box ?? cell);
        if (last && Math.max(box.size(0), box.size(1)) <= largestBox) {
            last.box = box;
            last.indices.push(index);
        } else {
            batches.push({ box: cell, indices: [index] });
        }
    });
    const ground = points.map(() => 0);
    const corners = new Float32Array(4);
    const read = (index: number): void => {
        heights.base.read(level, cells[index], corners);
        heights.layers.layOver("offsets", level, cells[index], corners);
        const [x, y] = places[index].map((place, axis) => place - cells[index].min[axis]);
        const [low, high] = [0, 2].map((at) => corners[at] + x * (corners[at + 1] - corners[at]));
        ground[index] = low + y * (high - low);
    };
    const work = async (): Promise<void> => {
        while (batches.length > 0) {
            const { box, indices } = batches.pop()!;
            const readAll = (): void => indices.forEach(read);
            // What is at hand is read even after the terrain has ended, for a last save.
            await (heights.base.has(level, box)
                ? readAll()
                : withBoxLoadedAsync(heights.base, level, box, signal, readAll, onError, onArrival));
        }
    };
    await Promise.all(Array.from({ length: mostLeases }, work));
    return ground;
}
