import type { IRaster } from "../sources/formats/raster.js";
import { heightEncodings, type HeightEncoding } from "../sources/formats/samples.js";

const windowSide = 256;
/** The Earth's deepest and highest ground, with room to spare. */
const [lowest, highest] = [-11_500, 9500];
/** A digit changes far more often than the one above it. A picture's channels all change alike. */
const digitRatio = 6;
/** A drawing has fewer shades than this in a channel. */
const fewestDigits = 16;

type Color = ArrayLike<number>;

/** The encodings under which an image's colours are ground on the Earth, if they look like the digits of a number. */
export async function guessEncodingAsync(raster: IRaster): Promise<string | undefined> {
    const pairs = raster.sampleType === "uint8" ? await neighboursAsync(raster) : [];
    const [red, green, blue] = [0, 1, 2].map((band) =>
        pairs.reduce((sum, [here, next]) => sum + Math.abs(((next[band] - here[band]) << 24) >> 24), 0),
    );
    const counts = (band: number, own: number, above: number): boolean =>
        own > digitRatio * above && new Set(pairs.map(([here]) => here[band])).size >= fewestDigits;
    const [inGreen, inBlue] = [counts(1, green, red), counts(2, blue, green)];
    const fitting = Object.entries({
        terrarium: inGreen || inBlue,
        "terrain-rgb": inBlue,
        gsi: inGreen || inBlue,
    }).filter(([name, hasDigits]) => {
        const heights = pairs.map(([here]) => heightEncodings[name as HeightEncoding](here[0], here[1], here[2]));
        return hasDigits && heights.every((metres) => metres >= lowest && metres <= highest);
    });
    return fitting.map(([name]) => name).join(" or ") || undefined;
}

/** Pixels from all over an image, each with the one to its east or south, where both have data. */
async function neighboursAsync(raster: IRaster): Promise<Color[][]> {
    const { width, height, bands, palette } = raster;
    const [columns, rows] = [Math.min(width, windowSide), Math.min(height, windowSide)];
    const starts = (room: number): Set<number> => new Set([0, room >> 1, room]);
    const hasData = (color: Color): boolean => color[3] !== 0 && (color[0] % 128 > 0 || color[1] > 0 || color[2] > 0);
    const pairs: Color[][] = [];
    for (const top of starts(height - rows)) {
        for (const left of starts(width - columns)) {
            const pixels = await raster.readAsync(left, top, columns, rows);
            const colorAt = (pixel: number): Color =>
                palette?.subarray(4 * pixels[pixel], 4 * pixels[pixel] + 4) ??
                pixels.subarray(pixel * bands, (pixel + 1) * bands);
            for (let pixel = 0; pixel < columns * (rows - 1); pixel += columns * rows > 4096 ? 13 : 1) {
                const goesEast = pairs.length % 2 && (pixel + 1) % columns;
                const pair = [colorAt(pixel), colorAt(pixel + (goesEast ? 1 : columns))];
                pairs.push(...(pair.every(hasData) ? [pair] : []));
            }
        }
    }
    return pairs;
}
