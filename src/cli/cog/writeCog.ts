import fs from "node:fs";
import { arrayTypes, type Pixels } from "../../sources/formats/raster.js";
import type { IPicture } from "../picture.js";
import { Amounts } from "./amounts.js";
import { encodeHeader, tileOffsetsTag, tileSizesTag } from "./directory.js";
import { halfOf, Halver } from "./halver.js";
import { imageTags } from "./tags.js";
import { mostTileBytes, TileRows, tileSize } from "./tileRows.js";

/** The bytes before a tile, which give its size, and as many after it, which repeat its end. */
const frameBytes = 4;

interface ILevel {
    readonly width: number;
    readonly height: number;
    readonly tileSizes: number[];
    /** Where each row of tiles lies in the scratch file. */
    readonly runs: { start: number; length: number }[];
}

export interface ICogFiles {
    /** Holds the tiles until all are made, since a COG has its smallest overview first. */
    readonly scratch: number;
    /** Opens the file to write, once there is something to put in it. */
    openOutput(): number;
}

export interface ICogOptions {
    /** Called with the share of the rows that has been read. */
    onProgress?: (share: number) => void;
    /** The default is BigTIFF only for a file of 4 GiB or more. */
    isBig?: boolean;
}

/** Writes a Cloud-Optimized GeoTIFF in one pass over the picture's rows. Resolves to its number of overviews. */
export async function writeCogAsync(picture: IPicture, files: ICogFiles, options: ICogOptions = {}): Promise<number> {
    const levels = levelsOf(picture);
    await makeTilesAsync(picture, levels, files.scratch, options);

    const tileBytes = fs.fstatSync(files.scratch).size;
    const isBig = options.isBig ?? headerOf(picture, levels, 0, false).length + tileBytes >= 2 ** 32;
    const output = files.openOutput();
    fs.writeFileSync(output, headerOf(picture, levels, headerOf(picture, levels, 0, isBig).length, isBig));
    const runs = levels.toReversed().flatMap((level) => level.runs);
    const buffer = Buffer.allocUnsafe(runs.reduce((most, { length }) => Math.max(most, length), 0));
    for (const { start, length } of runs) {
        fs.readSync(files.scratch, buffer, 0, length, start);
        fs.writeFileSync(output, buffer.subarray(0, length));
        // Lets a signal be handled.
        await new Promise(setImmediate);
    }
    return levels.length - 1;
}

function levelsOf({ width, height }: { width: number; height: number }): ILevel[] {
    const isLast = Math.max(width, height) <= tileSize;
    const smaller = isLast ? [] : levelsOf({ width: halfOf(width), height: halfOf(height) });
    return [{ width, height, tileSizes: [], runs: [] }, ...smaller];
}

async function makeTilesAsync(
    picture: IPicture,
    levels: ILevel[],
    scratch: number,
    { onProgress }: ICogOptions,
): Promise<void> {
    const run = Buffer.allocUnsafe(Math.ceil(picture.width / tileSize) * (mostTileBytes(picture) + 2 * frameBytes));
    let end = 0;
    const store = (level: ILevel, tiles: Buffer[]): void => {
        let length = 0;
        for (const tile of tiles) {
            length = run.writeUInt32LE(tile.length, length);
            length += tile.copy(run, length);
            length += tile.copy(run, length, tile.length - frameBytes);
            level.tileSizes.push(tile.length);
        }
        fs.writeFileSync(scratch, run.subarray(0, length));
        level.runs.push({ start: end, length });
        end += length;
    };
    const cutters = levels.map((level) => new TileRows(picture, level.width, level.height, store.bind(null, level)));
    const halvers = levels.slice(0, -1).map(({ width, height }) => new Halver(width, height, picture.bands));
    const rows: Pixels[] = levels.map(({ width }) => new arrayTypes[picture.sampleType](width * picture.bands));
    const amounts = new Amounts(picture);

    let rowsDone = 0;
    for await (const row of picture.rows()) {
        await cutters[0].pushAsync(row);
        if (halvers.length) {
            amounts.read(row, halvers[0].input);
        }
        // Each level is made from the amounts of the one before, so that rounding does not add up.
        for (let level = 1, halved; (halved = halvers[level - 1]?.advance()); level++) {
            amounts.write(halved, rows[level]);
            halvers[level]?.input.set(halved);
            await cutters[level].pushAsync(rows[level]);
        }
        onProgress?.(++rowsDone / picture.height);
    }
    for (const cutter of cutters) {
        await cutter.finishAsync();
    }
}

function headerOf(picture: IPicture, levels: ILevel[], tilesStart: number, isBig: boolean): Buffer {
    let end = tilesStart;
    const images = levels.toReversed().map((level) => {
        const offsets = level.tileSizes.map((size) => (end += size + 2 * frameBytes) - size - frameBytes);
        return {
            ...imageTags(picture, level.width, level.height, level !== levels[0]),
            [tileOffsetsTag]: isBig ? BigUint64Array.from(offsets, BigInt) : Uint32Array.from(offsets),
            [tileSizesTag]: Uint32Array.from(level.tileSizes),
        };
    });
    return encodeHeader(images.reverse(), isBig);
}
