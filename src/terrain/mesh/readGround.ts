import { Box, copyBox } from "../../core/box.js";
import type { Surface } from "../surface/surface.js";
import type { IPiece } from "./piece.js";

/** The ground of a box of cells. */
export interface IGroundGrid {
    readonly cells: Box;
    /** Their corners, and one more all round for normals, as far as the terrain goes. */
    readonly samples: Box;
    readonly heights: Float32Array;
    /** 1 for a cell that has a hole in it, at the index of its lowest corner. */
    readonly holes: Uint8Array;
}

/** A user's function is evaluated as it is read, so reads are small. */
const samplesPerRead = 2048;

/** Reads a piece's heights and holes as they are at one moment, though it takes many tasks. */
export async function readGroundAsync(
    surface: Surface,
    { level, boxes }: IPiece,
    pauseAsync: () => Promise<void>,
): Promise<IGroundGrid[]> {
    const { source, signal } = surface;
    const grids = boxes.map((cells) => {
        const samples = scaled(cells, 1, 1, 2).intersectInPlace(source.extent(level));
        const { cellCount } = samples;
        return { cells, samples, heights: new Float32Array(cellCount), holes: new Uint8Array(cellCount) };
    });
    // Edits are filtered into a coarse level from two samples around.
    const feeding = grids.map(({ samples }) => scaled(scaled(samples, 1, 2, 2), 2 ** level));
    await Promise.all(feeding.map((box) => source.whenChangedAsync(box, signal)));

    const readAsync = ({ samples, heights }: IGroundGrid, part: Box): Promise<unknown> => {
        const read = (): unknown => {
            const values = new Float32Array(part.cellCount);
            source.read(level, part, values);
            return copyBox(values, part, heights, samples);
        };
        return surface.withBoxAsync(level, part, read);
    };
    const changes: Box[] = [];
    const stopListening = source.onChange((box) => changes.push(scaled(box, 2 ** -level, 2, 2)));
    const leases = grids.map(() => source.lease(level));
    try {
        // All tiles load at once, and stay until the last is read.
        grids.forEach(({ samples }, at) => leases[at].hold(samples, samples.min[0], samples.min[1]));
        for (const grid of grids) {
            const { min, max } = grid.samples;
            const rows = Math.ceil(samplesPerRead / grid.samples.size(0));
            for (let row = min[1]; row < max[1]; row += rows) {
                await readAsync(grid, new Box().set(min[0], row, max[0], Math.min(row + rows, max[1])));
                await pauseAsync();
            }
        }
        // With no pause, so that a brush that is held down cannot keep this going.
        for (const changed of changes) {
            for (const grid of grids) {
                const part = new Box().copyFrom(changed).intersectInPlace(grid.samples);
                await (part.isEmpty || readAsync(grid, part));
            }
        }
    } finally {
        stopListening();
        leases.forEach((lease) => lease.release());
    }
    const once = new AbortController();
    source.watchHoles((around) => grids.forEach((grid) => markHoles(source, around, level, grid)), once.signal);
    once.abort();
    return grids;
}

/** A box in other units, rounded outwards, and with margins on its low and high sides. */
function scaled({ min, max }: Box, factor: number, low = 0, high = 0): Box {
    const [left, bottom] = min.map((index) => Math.floor(index * factor) - low);
    const [right, top] = max.map((index) => Math.ceil(index * factor) + high);
    return new Box().set(left, bottom, right, top);
}

function markHoles(source: Surface["source"], around: Box, level: number, grid: IGroundGrid): void {
    const { cells, samples, holes } = grid;
    const step = 2 ** level;
    const { min, max } = scaled(cells, step).intersectInPlace(around);
    for (let y = min[1]; y < max[1]; y++) {
        const start = (Math.floor(y / step) - samples.min[1]) * samples.size(0) - samples.min[0];
        for (let x = min[0]; x < max[0]; x++) {
            holes[start + Math.floor(x / step)] ||= +source.isHole(x, y);
        }
    }
}
