import { arrayTypes, type Pixels } from "../../sources/formats/raster.js";
import type { IBakeOptions } from "../arguments.js";
import { aboutFile } from "../messages.js";
import { openPictureAsync, withNoData } from "../openPicture.js";
import type { IPicture } from "../picture.js";

/** A file and its place in a mosaic, in pixels from the top left. */
export interface ITile {
    readonly file: string;
    readonly left: number;
    readonly top: number;
    readonly width: number;
    readonly height: number;
    /** For a file with fewer columns than `width`: column x is its own column ⌊start + x · step⌋. */
    readonly stretch?: { readonly start: number; readonly step: number };
}

/** A picture's description, which does not keep its pixels in memory. */
export type Format = Omit<IPicture, "rows">;

export interface ILayout {
    readonly tiles: ITile[];
    /** The tile whose values, and whose corner of the map, the mosaic has. */
    readonly model: Format & Pick<ITile, "file" | "stretch">;
    /** Says which tiles are missing, if any are. */
    readonly gaps: string | null;
}

export function formatOf(file: string, picture: IPicture): ILayout["model"] {
    const { width, height, georeference, geoKeys, isColored, isData } = picture;
    const { sampleType, bitDepth, bands, hasAlpha, noData, scale, offset } = picture;
    const values = { sampleType, bitDepth, bands, hasAlpha, noData, scale, offset };
    return { file, width, height, georeference, geoKeys, isColored, isData, ...values };
}

function describeValues({ bands, sampleType, scale = 1, offset = 0 }: Format): string {
    const range = scale === 1 && offset === 0 ? "" : ` × ${scale} + ${offset}`;
    return `${bands} band${bands === 1 ? "" : "s"} of ${sampleType}${range}`;
}

/** Joins tiles into one picture. A tile is open only while its rows are being read. */
export function mosaicOf({ tiles, model, gaps }: ILayout, options: IBakeOptions): IPicture {
    const { bands, sampleType, hasAlpha } = model;
    const isFloat = sampleType.startsWith("float");
    if (gaps && !options.allowMissing) {
        throw new Error(`${gaps} To bake with holes, pass --allow-missing.`);
    }
    if (gaps && model.noData === null && !isFloat && !hasAlpha) {
        throw new Error(`${gaps} The tiles have no value for no data to put there, so choose one with --no-data.`);
    }
    const noData = model.noData ?? (gaps && isFloat ? NaN : null);
    const width = tiles.reduce((most, tile) => Math.max(most, tile.left + tile.width), 0);
    const height = tiles.reduce((most, tile) => Math.max(most, tile.top + tile.height), 0);
    const Values = arrayTypes[sampleType];
    const [empty] = Values.of(noData ?? (isFloat ? NaN : 0));

    async function openAsync({ file, width, stretch }: ITile): Promise<AsyncIterator<Pixels>> {
        const own = await openPictureAsync(file, options);
        // Whether an ESRI grid has integers or floats depends on the numbers that happen to be in it.
        const widens = isFloat && model.georeference && own.sampleType.startsWith("int");
        const tile = widens ? { ...own, sampleType, rows: () => castRows(own, Values) } : own;
        return aboutFile(file, () => {
            if (describeValues(tile) !== describeValues(model)) {
                throw new Error(`It has ${describeValues(own)}, but ${model.file} has ${describeValues(model)}.`);
            }
            if (noData === null && tile.noData !== null) {
                throw new Error(`It marks no data with ${tile.noData}, but ${model.file} does not. Set --no-data.`);
            }
            const rows = (noData === null ? tile : withNoData(tile, noData)).rows();
            return stretch ? stretchRows(rows, new Values(width * bands), bands, stretch) : rows;
        });
    }

    /** Where tiles overlap, the first that has data wins. */
    function lacksData(row: Pixels, at: number): boolean {
        return hasAlpha ? !(row[at - (at % bands) + bands - 1] > 0) : row[at] === noData || row[at] !== row[at];
    }

    async function* rows(): AsyncIterableIterator<Pixels> {
        const waiting = tiles.toSorted((a, b) => b.top - a.top);
        const row = new Values(width * bands);
        let open: { tile: ITile; rows: AsyncIterator<Pixels> }[] = [];
        for (let y = 0; y < height; y++) {
            open = open.filter(({ tile }) => y < tile.top + tile.height);
            while (waiting.at(-1)?.top === y) {
                const tile = waiting.pop()!;
                open.push({ tile, rows: await openAsync(tile) });
                open.sort((a, b) => a.tile.left - b.tile.left);
            }
            row.fill(hasAlpha ? 0 : empty);
            let filled = 0;
            for (const { tile, rows } of open) {
                const part: Pixels = (await rows.next()).value;
                const start = tile.left * bands;
                const overlap = Math.min(part.length, Math.max(0, filled - start));
                for (let at = 0; at < overlap; at++) {
                    if (lacksData(row, start + at)) {
                        row[start + at] = part[at];
                    }
                }
                row.set(part.subarray(overlap), start + overlap);
                filled = Math.max(filled, start + part.length);
            }
            yield row;
        }
    }
    return { ...model, width, height, noData, rows };
}

/** Repeats samples, which invents no height and keeps no data as it is. */
async function* stretchRows(
    rows: AsyncIterable<Pixels>,
    wide: Pixels,
    bands: number,
    { start, step }: NonNullable<ITile["stretch"]>,
): AsyncIterableIterator<Pixels> {
    for await (const row of rows) {
        for (let at = 0; at < wide.length; at++) {
            const column = Math.floor(start + Math.floor(at / bands) * step + 1e-9);
            wide[at] = row[Math.max(0, Math.min(column * bands, row.length - bands)) + (at % bands)];
        }
        yield wide;
    }
}

async function* castRows(
    picture: IPicture,
    Values: (typeof arrayTypes)[Format["sampleType"]],
): AsyncIterableIterator<Pixels> {
    for await (const row of picture.rows()) {
        yield new Values(row as ArrayLike<number>);
    }
}
