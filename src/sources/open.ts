import { checkOptions } from "../core/checks.js";
import type { FileInput } from "./io/bytes.js";
import type { IFileSource, IOpenHeightsOptions, IOpenImageryOptions } from "./openOptions.js";

// The formats and all that streams them are loaded when the first file is opened.
const opener = (): Promise<typeof import("./openSource.js")> =>
    import(/* webpackChunkName: "open" */ "./openSource.js");

/**
 * Opens heights: a GeoTIFF or COG, PNG, JPEG, WebP, EXR, RAW, SRTM or ESRI ASCII file, a PMTiles archive, or a tile
 * service whose URL has `{z}/{x}/{y}` in it.
 */
export async function OpenHeightsAsync(input: FileInput, options: IOpenHeightsOptions = {}): Promise<IFileSource> {
    return (await opener()).openSourceAsync("heights", input, checkOptions(options));
}

/** Opens sRGB colour: a PNG, JPEG, WebP, GeoTIFF or COG, a PMTiles archive, or a `{z}/{x}/{y}` tile service. */
export async function OpenImageryAsync(input: FileInput, options: IOpenImageryOptions = {}): Promise<IFileSource> {
    return (await opener()).openSourceAsync("imagery", input, checkOptions(options));
}

/**
 * Opens one to four independent channels, such as splat weights or moisture, with no colour conversion. Unsigned
 * integers become fractions from 0 to 1, other values stay as they are, and channels that the file lacks are 0.
 */
export async function OpenDataMapAsync(input: FileInput, options: IOpenImageryOptions = {}): Promise<IFileSource> {
    return (await opener()).openSourceAsync("data", input, checkOptions(options));
}
