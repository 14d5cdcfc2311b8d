import type { Pixels } from "../../sources/formats/raster.js";
import type { IBakeOptions } from "../arguments.js";
import { openFileAsync } from "../files.js";
import type { ITile } from "./mosaic.js";

/** How many times better the far edges must fit before the order of the rows is doubted. */
const clearlyBetter = 4;
/** Seams with ground on them that are enough to go by. Those of flat sea say nothing, and do not count. */
const enoughSeams = 4;

function difference(a: Pixels, b: Pixels): number {
    let sum = 0;
    a.forEach((value, at) => (sum += Math.abs(value - b[at]) || 0));
    return sum;
}

/** How well pairs of edges fit each other. */
class Fit {
    public difference = 0;
    /** How far the edges stray from level, and how many pairs have more than flat ground on them. */
    public relief = 0;
    public livelyPairs = 0;

    public add(a: Pixels, b: Pixels): void {
        this.difference += difference(a, b);
        if (new Set(a).size > 4 || new Set(b).size > 4) {
            this.livelyPairs++;
            this.relief += difference(a, a.slice().fill(a[0])) + difference(b, b.slice().fill(b[0]));
        }
    }

    /** Sea fits sea in any order. */
    public get saysNothing(): boolean {
        return !this.livelyPairs && !this.difference;
    }

    public get isGood(): boolean {
        return this.difference * clearlyBetter < this.relief;
    }
}

/** A tile's first and last row, or its first and last column. */
async function edgesAsync({ file }: ITile, areRows: boolean, options: IBakeOptions): Promise<Pixels[]> {
    const raster = await openFileAsync(file, options);
    const { width, height } = raster;
    const readAsync = async (at: number): Promise<Pixels> =>
        areRows ? raster.readAsync(0, at * (height - 1), width, 1) : raster.readAsync(at * (width - 1), 0, 1, height);
    return [await readAsync(0), await readAsync(1)];
}

/** Pairs of tiles that touch, one above the other or side by side. */
function pairsOf(tiles: ITile[], areRows: boolean): ITile[][] {
    const [start, side, across] = areRows ? (["top", "height", "left"] as const) : (["left", "width", "top"] as const);
    const sorted = tiles.toSorted((a, b) => a[across] - b[across] || a[start] - b[start]);
    const pairs = sorted.slice(1).map((after, at) => [sorted[at], after]);
    return pairs.filter(([a, b]) => a[across] === b[across] && b[start] - a[start] <= a[side]);
}

/** The fit of tiles as they are laid, and in the opposite order. */
async function fitsAsync(tiles: ITile[], areRows: boolean, options: IBakeOptions): Promise<Fit[]> {
    const [laid, flipped] = [new Fit(), new Fit()];
    let last: { tile: ITile; edges: Pixels[] } | undefined;
    for (const [before, after] of pairsOf(tiles, areRows)) {
        const [start, end] = last?.tile === before ? last.edges : await edgesAsync(before, areRows, options);
        last = { tile: after, edges: await edgesAsync(after, areRows, options) };
        laid.add(end, last.edges[0]);
        flipped.add(last.edges[1], start);
        if (Math.min(laid.livelyPairs, flipped.livelyPairs) >= enoughSeams) {
            break;
        }
    }
    return [laid, flipped];
}

/** Names cannot say which way y runs or whether edges repeat, so the seams are looked at for a forgotten option. */
export async function checkSeamsAsync(tiles: ITile[], options: IBakeOptions): Promise<void> {
    const [laid, flipped] = await fitsAsync(tiles, true, options);
    const isFlipped = laid.saysNothing
        ? flipped.isGood
        : flipped.saysNothing
          ? laid.difference > laid.relief / 2
          : flipped.difference * clearlyBetter < laid.difference;
    const rows = isFlipped ? flipped : laid;
    const seams = rows.saysNothing ? (await fitsAsync(tiles, false, options))[0] : rows;
    const isShared = !seams.saysNothing && seams.difference === 0;
    const faults = [
        isFlipped && `They fit better the other way up. ${options.flipY ? "Leave out" : "Pass"} --flip-y.`,
        isShared && !options.sharedEdges && "They have the same samples along their borders. Pass --shared-edges.",
        seams.difference > 0 && options.sharedEdges && "They differ along their borders. Leave out --shared-edges.",
    ].filter(Boolean);
    if (faults.length) {
        const force = "To join them as they are, pass --ignore-seams.";
        throw new Error(`${tiles[0].file} and the other tiles do not join. ${faults.join(" ")} ${force}`);
    }
}
