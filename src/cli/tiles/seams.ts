import type { Pixels } from "../../sources/formats/raster.js";
import type { IBakeOptions } from "../arguments.js";
import { openFileAsync } from "../files.js";
import { warn } from "../messages.js";
import type { ITile } from "./mosaic.js";

/** How many times better the far edges must fit before the order of the rows is doubted. */
const clearlyBetter = 4;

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

/** Names cannot say which way y runs or whether edges repeat, so one seam is looked at for a forgotten option. */
export async function checkSeamsAsync(tiles: ITile[], options: IBakeOptions): Promise<void> {
    const first = tiles[tiles.length >> 1];
    const inColumn = tiles.filter(({ left }) => left === first.left).sort((a, b) => a.top - b.top);
    const areRows = inColumn.length > 1;
    const line = areRows ? inColumn : tiles.filter(({ top }) => top === first.top).sort((a, b) => a.left - b.left);
    const [before, after] = line.slice(Math.max(0, line.indexOf(first) - 1));
    if (!after || after.top - before.top > before.height || after.left - before.left > before.width) {
        return;
    }
    const [[start, end], [nextStart, nextEnd]] = [
        await edgesAsync(before, areRows, options),
        await edgesAsync(after, areRows, options),
    ];
    const [seam, flipped] = [difference(end, nextStart), difference(nextEnd, start)];
    const pair = `${before.file} and ${after.file}`;
    const isFlipped = areRows && flipped * clearlyBetter < seam;
    if (isFlipped) {
        warn(`${pair} fit better the other way up. ${options.flipY ? "Leave out" : "Pass"} --flip-y.`);
    }
    const isShared = (isFlipped ? flipped : seam) === 0;
    const isFlat = new Set(isFlipped ? start : end).size <= 4;
    if (isShared && !isFlat && !options.sharedEdges) {
        warn(`${pair} have the same samples along their border. Pass --shared-edges to keep them once.`);
    } else if (!isShared && options.sharedEdges) {
        warn(`${pair} differ along their border, so --shared-edges drops samples.`);
    }
}
