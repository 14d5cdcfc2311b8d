import path from "node:path";
import { imageSize } from "../../sources/formats/imageSize.js";
import { orientationOf } from "../../sources/formats/orientation.js";
import { sniff } from "../../sources/formats/sniff.js";
import type { IBakeOptions } from "../arguments.js";
import { bytesOf, openFileAsync } from "../files.js";
import { aboutFile, listOf } from "../messages.js";
import { openPictureAsync } from "../openPicture.js";
import { formatOf, type ILayout } from "./mosaic.js";
import { checkSeamsAsync } from "./seams.js";

/** The last `_x0_y0` or `_y0_x0` in a name. */
const indices = /(?<![a-z])(?:x\d+[_ .-]?y\d+|y\d+[_ .-]?x\d+)(?!.*[xy]\d+[_ .-]?[xy]\d)/i;
const mostTilesAlong = 1024;

interface INamed {
    readonly file: string;
    readonly x: number;
    readonly y: number;
    readonly width: number;
    readonly height: number;
}

export const isNamedTile = (file: string): boolean => indices.test(path.basename(file));

/** The name that a tile of the same set would have at other indices. */
function nameAt(file: string, at: Record<string, number>): string {
    const renumber = (_: string, axis: string, digits: string): string =>
        axis + String(at[axis.toLowerCase()]).padStart(digits.startsWith("0") ? digits.length : 1, "0");
    return path.basename(file).replace(indices, (found) => found.replace(/([xy])(\d+)/gi, renumber));
}

async function describeAsync(file: string, options: IBakeOptions): Promise<INamed> {
    const [found] = indices.exec(path.basename(file))!;
    const [x, y] = [/x(\d+)/i, /y(\d+)/i].map((pattern) => Number(pattern.exec(found)![1]));
    // A PNG's header gives its size, which spares decoding it twice.
    const { head } = await aboutFile(file, () => bytesOf(file));
    const format = sniff(head);
    const { width, height } =
        (format === "PNG" && !orientationOf(format, head) && imageSize(format, head)) ||
        (await openFileAsync(file, options));
    return { file, x, y, width, height };
}

/** Where each column or row of tiles starts, by index, in the order that they are laid. */
function startsOf(named: INamed[], axis: "x" | "y", options: IBakeOptions): Map<number, number> {
    const side = axis === "x" ? "width" : "height";
    const firsts = new Map<number, INamed>();
    for (const tile of named) {
        const first = firsts.get(tile[axis]) ?? tile;
        if (first[side] !== tile[side]) {
            throw new Error(`${tile.file} has a ${side} of ${tile[side]}, but ${first.file} has ${first[side]}.`);
        }
        firsts.set(tile[axis], first);
    }
    const [lowest, highest] = [Math.min(...firsts.keys()), Math.max(...firsts.keys())];
    if (highest - lowest >= mostTilesAlong) {
        throw new Error(`The tiles' ${axis} runs from ${lowest} to ${highest}, and the limit is 1,024 tiles a side.`);
    }
    const order = Array.from({ length: highest - lowest + 1 }, (_, at) => lowest + at);
    let end = 0;
    return new Map(
        (axis === "y" && options.flipY ? order.reverse() : order).map((index) => {
            const step = (firsts.get(index) ?? named[0])[side] - (options.sharedEdges ? 1 : 0);
            return [index, (end += step) - step];
        }),
    );
}

/** Lays out tiles by the indices in their names. */
export async function namedLayoutAsync(files: string[], options: IBakeOptions): Promise<ILayout> {
    const byPlace = new Map<string, INamed>();
    for (const file of files) {
        const tile = await describeAsync(file, options);
        const rival = byPlace.get(`${tile.x},${tile.y}`);
        if (rival) {
            throw new Error(`${rival.file} and ${file} have the same place in the grid. Bake one set at a time.`);
        }
        byPlace.set(`${tile.x},${tile.y}`, tile);
    }
    const named = [...byPlace.values()];
    const [lefts, tops] = [startsOf(named, "x", options), startsOf(named, "y", options)];
    const missing = [...tops.keys()].flatMap((y) =>
        [...lefts.keys()].filter((x) => !byPlace.has(`${x},${y}`)).map((x) => ({ x, y })),
    );
    const names = listOf(
        missing.slice(0, 5).map((at) => nameAt(files[0], at)),
        missing.length,
    );
    const tiles = named.map(({ x, y, ...tile }) => ({ ...tile, left: lefts.get(x)!, top: tops.get(y)! }));
    if ((!missing.length || options.allowMissing) && !options.ignoreSeams) {
        await checkSeamsAsync(tiles, options);
    }
    const first = formatOf(files[0], await openPictureAsync(files[0], options));
    return {
        tiles,
        model: { ...first, georeference: null, geoKeys: undefined },
        gaps: missing.length ? `${missing.length === 1 ? "A tile is" : "Tiles are"} missing: ${names}.` : null,
    };
}
