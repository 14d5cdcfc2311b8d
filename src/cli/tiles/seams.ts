import type { Pixels } from "../../sources/formats/raster.js";
import type { IBakeOptions } from "../arguments.js";
import { openFileAsync } from "../files.js";
import type { ITile } from "./mosaic.js";

/** How many times better the far edges must fit before the order of the rows is doubted. */
const clearlyBetter = 4;
/** Seams that are looked at, where the first ones are of flat sea. */
const mostSeams = 16;

function difference(a: Pixels, b: Pixels): number {
    let sum = 0;
    a.forEach((value, at) => (sum += Math.abs(value - b[at]) || 0));
    return sum;
}

/** A tile's first and last row, or its first and last column. */
async function edgesAsync({ file }: ITile, areRows: boolean, options: IBakeOptions): Promise<Pixels[]> {
    const raster = await openFileAsync(file, options);
    const { width, height } = raster;
    const readAsync = async (at: number): Promise<Pixels> =>
        areRows
            ? raster.readAsync(0, at * (height - 1), width, 1)
            : raster.readAsync(at * (width - 1), 0, 1, Math.min(height, 1024));
    return [await readAsync(0), await readAsync(1)];
}

/** Pairs of tiles that touch, from the middle of the grid outward: those above each other, if any are. */
function seamsOf(tiles: ITile[]): { pairs: ITile[][]; areRows: boolean } {
    const pairsAlong = (start: "top" | "left", side: "height" | "width", across: "left" | "top"): ITile[][] => {
        const sorted = tiles.toSorted((a, b) => a[across] - b[across] || a[start] - b[start]);
        const pairs = sorted.slice(1).map((after, at) => [sorted[at], after]);
        const touching = pairs.filter(([a, b]) => a[across] === b[across] && b[start] - a[start] <= a[side]);
        const distance = (pair: ITile[]): number => Math.abs(touching.indexOf(pair) - touching.length / 2);
        const near = touching.filter((_, at) => at % Math.ceil(touching.length / mostSeams) === 0);
        return near.sort((a, b) => distance(a) - distance(b));
    };
    const rows = pairsAlong("top", "height", "left");
    return rows.length ? { pairs: rows, areRows: true } : { pairs: pairsAlong("left", "width", "top"), areRows: false };
}

/** Names cannot say which way y runs or whether edges repeat, so a seam is looked at for a forgotten option. */
export async function checkSeamsAsync(tiles: ITile[], options: IBakeOptions): Promise<void> {
    const { pairs, areRows } = seamsOf(tiles);
    for (const [before, after] of pairs) {
        const [start, end] = await edgesAsync(before, areRows, options);
        const [nextStart, nextEnd] = await edgesAsync(after, areRows, options);
        const [seam, flipped] = [difference(end, nextStart), difference(nextEnd, start)];
        const isFlipped = areRows && flipped * clearlyBetter < seam;
        const isShared = (isFlipped ? flipped : seam) === 0;
        if (isShared && new Set(isFlipped ? start : end).size <= 4) {
            // Flat ground fits in any way.
            continue;
        }
        const faults = [
            isFlipped && `They fit better the other way up. ${options.flipY ? "Leave out" : "Pass"} --flip-y.`,
            isShared && !options.sharedEdges && "They have the same samples along their border. Pass --shared-edges.",
            !isShared && options.sharedEdges && "They differ along their border. Leave out --shared-edges.",
        ].filter(Boolean);
        if (faults.length) {
            const force = "To join them as they are, pass --ignore-seams.";
            throw new Error(`${before.file} and ${after.file} do not join. ${faults.join(" ")} ${force}`);
        }
        return;
    }
}
