import { channelCount, createSamples, type Samples, type SourceKind } from "../../core/source.js";
import type { IPixelFormat, Pixels } from "./raster.js";
import { commonNoData, markVoids } from "./voids.js";

/** How the colours of an image stand for heights. */
export type HeightEncoding = "terrarium" | "terrain-rgb" | "gsi" | "luminance";

/** The height that a colour stands for. Black and white are no data in Terrarium and Terrain-RGB, and 128, 0, 0 in GSI's. */
export const heightEncodings: Record<HeightEncoding, (red: number, green: number, blue: number) => number> = {
    terrarium: (red, green, blue) => ((red + green + blue) % 765 ? red * 256 + green + blue / 256 - 32768 : NaN),
    "terrain-rgb": (red, green, blue) =>
        (red + green + blue) % 765 ? (red * 65536 + green * 256 + blue) / 10 - 10000 : NaN,
    gsi: (red, green, blue) => (red === 128 && !green && !blue ? NaN : (((red << 24) >> 8) + green * 256 + blue) / 100),
    luminance: (red, green, blue) => green + 0.2126 * (red - green) + 0.0722 * (blue - green),
};

/** The encoding that a PMTiles archive or a TileJSON file names. */
export function encodingOfMetadata(metadata: unknown): HeightEncoding | undefined {
    const name = `${(metadata as { encoding?: unknown } | null)?.encoding}`.toLowerCase();
    return name === "mapbox"
        ? "terrain-rgb"
        : Object.hasOwn(heightEncodings, name)
          ? (name as HeightEncoding)
          : undefined;
}

export const encodingNames = '"terrarium", "terrain-rgb", "gsi" or "luminance"';
export const needsEncoding = `Its colour channels differ. Set encoding to ${encodingNames}, or choose a channel.`;

/** How a file's values become a source's samples. */
export interface IConversion extends Pick<IPixelFormat, "bands" | "hasAlpha" | "palette" | "colorKey"> {
    readonly kind: SourceKind;
    readonly encoding?: HeightEncoding;
    /** Values that mean no data, besides NaN and absurdly large ones. */
    readonly noData: readonly number[];
    /** Whether decoded heights are searched for the values that often mean no data. */
    readonly assumesVoids?: boolean;
    /** A sample is value × scale + offset. */
    readonly scale: number;
    readonly offset: number;
    /** The height of a pixel with no data, which is NaN if it is filled later. */
    readonly fill: number;
    /** Whether the last row comes first in the result. */
    readonly flips: boolean;
    /** Whether the pixels are samples already, but for that. */
    readonly onlyFlips?: boolean;
}

/** Pixels with what is needed to convert them. Those without a conversion are samples already. */
export interface IWindow {
    readonly pixels: Pixels;
    readonly width: number;
    readonly mask?: Pixels;
    readonly conversion?: IConversion;
}

/** Floats near their limit are how many tools spell no data, each with its own rounding. */
export const largestValue = 1e30;

function voidTest(noData: readonly number[]): (value: number) => boolean {
    // Most values lie outside this range, which spares them the search.
    const [lowest, highest] = [Math.min, Math.max].map((pick) => pick(...noData.filter((value) => value === value)));
    return (value) =>
        !(value > -largestValue && value < largestValue) ||
        (value >= lowest && value <= highest && noData.includes(value));
}

/** The short way for nearly all files of heights: one band, or an encoding, and no mask, palette or colour key. */
function toPlainHeights(pixels: Pixels, width: number, conversion: IConversion): Samples {
    const { bands, hasAlpha, encoding, scale, offset, fill } = conversion;
    const heights = new Float32Array(pixels.length / bands);
    const decode = encoding && heightEncodings[encoding];
    const isVoid = voidTest(conversion.noData);
    for (let start = 0, at = 0; start < heights.length; start += width) {
        const first = conversion.flips ? heights.length - width - start : start;
        for (let to = first; to < first + width; to++, at += bands) {
            let value = pixels[at];
            if (decode) {
                const hasNoData =
                    (hasAlpha && pixels[at + bands - 1] === 0) ||
                    (isVoid(value) && isVoid(pixels[at + 1]) && isVoid(pixels[at + 2]));
                value = hasNoData ? NaN : decode(value, pixels[at + 1], pixels[at + 2]);
            }
            heights[to] = isVoid(value) ? fill : value * scale + offset;
        }
    }
    return heights;
}

/** The short way for nearly all imagery: 8 bits of red, green and blue, and no data only where alpha says so. */
function toPlainColors(pixels: Pixels, width: number, { bands, hasAlpha, flips }: IConversion): Samples {
    const colors = new Uint8Array((4 * pixels.length) / bands);
    for (let start = 0, at = 0; start < colors.length; start += 4 * width) {
        const first = flips ? colors.length - 4 * width - start : start;
        for (let to = first; to < first + 4 * width; to += 4, at += bands) {
            colors[to] = pixels[at];
            colors[to + 1] = pixels[at + 1];
            colors[to + 2] = pixels[at + 2];
            colors[to + 3] = hasAlpha ? pixels[at + bands - 1] : 255;
        }
    }
    return colors;
}

function flipRowsInPlace(samples: Samples, length: number): Samples {
    const row = samples.slice(0, length);
    for (let low = 0, high = samples.length - length; low < high; low += length, high -= length) {
        row.set(samples.subarray(low, low + length));
        samples.copyWithin(low, high, high + length).set(row, high);
    }
    return samples;
}

export function toSamples({ pixels, width, mask, conversion }: IWindow): Samples {
    if (!conversion) {
        return pixels as Samples;
    }
    if (conversion.onlyFlips) {
        return flipRowsInPlace(pixels as Samples, width * conversion.bands);
    }
    const samples = convert(pixels, width, mask, conversion);
    if (conversion.assumesVoids) {
        markVoids(samples, width, 1, commonNoData, conversion.fill);
    }
    return samples;
}

function convert(pixels: Pixels, width: number, mask: Pixels | undefined, conversion: IConversion): Samples {
    const { kind, bands, palette, colorKey, noData, scale, offset, fill } = conversion;
    if (kind === "heights" && !(mask || palette || colorKey) && (conversion.encoding ? bands >= 3 : bands === 1)) {
        return toPlainHeights(pixels, width, conversion);
    }
    if (kind === "imagery" && !(mask || palette || colorKey || noData.length) && bands >= 3 && scale === 1) {
        return toPlainColors(pixels, width, conversion);
    }
    const height = pixels.length / bands / width;
    const channels = channelCount(kind);
    const samples = createSamples(kind, width * height);
    const colors = palette ?? pixels;
    const isColor = Boolean(palette) || bands >= 3;
    const alphaAt = palette ? 3 : conversion.hasAlpha ? bands - 1 : 0;
    const decode = conversion.encoding ? heightEncodings[conversion.encoding] : null;
    const isVoid = voidTest(noData);

    for (let row = 0, pixel = 0; row < height; row++) {
        let to = (conversion.flips ? height - 1 - row : row) * width * channels;
        for (let column = 0; column < width; column++, pixel++, to += channels) {
            const at = palette ? 4 * pixels[pixel] : pixel * bands;
            if (kind === "data") {
                for (let band = 0; band < (palette ? 4 : Math.min(bands, 4)); band++) {
                    const value = colors[at + band];
                    samples[to + band] =
                        isVoid(palette ? pixels[pixel] : value) || mask?.[pixel] === 0 ? NaN : value * scale + offset;
                }
                continue;
            }
            const red = colors[at];
            const green = isColor ? colors[at + 1] : red;
            const blue = isColor ? colors[at + 2] : red;
            const hasNoData =
                mask?.[pixel] === 0 ||
                (colorKey && isColor
                    ? red === colorKey[0] && green === colorKey[1] && blue === colorKey[2]
                    : palette || !isColor
                      ? isVoid(pixels[pixel * bands])
                      : isVoid(red) && isVoid(green) && isVoid(blue));
            if (kind === "imagery") {
                samples[to] = red * scale + 0.5;
                samples[to + 1] = green * scale + 0.5;
                samples[to + 2] = blue * scale + 0.5;
                samples[to + 3] = hasNoData ? 0 : alphaAt ? colors[at + alphaAt] * scale + 0.5 : 255;
            } else if (hasNoData || (alphaAt && colors[at + alphaAt] === 0)) {
                samples[to] = fill;
            } else if (decode) {
                const value = decode(red, green, blue);
                samples[to] = isVoid(value) ? fill : value * scale + offset;
            } else if (red === green && red === blue) {
                samples[to] = red * scale + offset;
            } else {
                throw new Error(needsEncoding);
            }
        }
    }
    return samples;
}
