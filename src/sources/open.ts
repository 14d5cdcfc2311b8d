import { checkOptions } from "../core/checks.js";
import type { SourceKind } from "../core/source.js";
import type { FileInput } from "./io/input.js";
import { isImage, snapshotOf, type ImageInput } from "./io/snapshot.js";
import type { IFileSource, IOpenHeightsOptions, IOpenImageryOptions } from "./openOptions.js";

async function openAsync(kind: SourceKind, input: FileInput | ImageInput, options: object): Promise<IFileSource> {
    checkOptions(options);
    // A drop's list of files is emptied when its event ends.
    const kept = isImage(input) ? snapshotOf(input) : isFileList(input) ? Array.from(input) : input;
    // The formats and all that streams them are loaded when the first file is opened.
    const { openSourceAsync } = await import(/* webpackChunkName: "open" */ "./openSource.js");
    return openSourceAsync(kind, kept, options);
}

const isFileList = (input: unknown): input is FileList => typeof (input as FileList)?.item === "function";

/**
 * Opens heights: a GeoTIFF or COG, PNG, JPEG, WebP, EXR, RAW, BIL, SRTM, ESRI ASCII or XYZ file, a PMTiles archive, or a
 * tile service, by its TileJSON or by a URL with `{z}/{x}/{y}` in it.
 */
export function OpenHeightsAsync(
    input: FileInput | ImageInput,
    options: IOpenHeightsOptions = {},
): Promise<IFileSource> {
    return openAsync("heights", input, options);
}

/** Opens sRGB colour: a PNG, JPEG, WebP, GeoTIFF or COG, a PMTiles archive, a tile service, or a canvas. */
export function OpenImageryAsync(
    input: FileInput | ImageInput,
    options: IOpenImageryOptions = {},
): Promise<IFileSource> {
    return openAsync("imagery", input, options);
}

/**
 * Opens one to four independent channels, such as splat weights or moisture, with no colour conversion. Unsigned
 * integers become fractions from 0 to 1, other values stay as they are, and channels that the file lacks are 0.
 */
export function OpenDataMapAsync(
    input: FileInput | ImageInput,
    options: IOpenImageryOptions = {},
): Promise<IFileSource> {
    return openAsync("data", input, options);
}
