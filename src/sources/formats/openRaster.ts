import { importAsync } from "../async.js";
import type { Cache } from "../cache.js";
import { rephrase } from "../errors.js";
import { bytesInMemory, type IBytes } from "../io/bytes.js";
import { extensionOf, findBeside } from "../io/names.js";
import { parseAscHeader } from "./asc.js";
import { withChannel } from "./bands.js";
import { windowReader } from "./blocks.js";
import { checkImageSize, decodeImageAsync, imageJobs } from "./decode.js";
import { withUpwardValuesAsync } from "./depths.js";
import { imageSize, isImageFormat } from "./imageSize.js";
import { limits } from "./limits.js";
import { orientationOf, upright } from "./orientation.js";
import type { IDecoded, IRaster, IRasterOptions } from "./raster.js";
import { openRawAsync } from "./raw.js";
import { withSideFilesAsync } from "./sideFiles.js";
import { checkNotForeign, decodeText, sniff, type SniffedFormat } from "./sniff.js";

type Options = IRasterOptions & { signal?: AbortSignal; bounds?: unknown };

/** Opens a file of any supported format, to read its own values. Errors do not name the file. */
export async function rasterOfAsync(file: IBytes, options: Options, cache: Cache): Promise<IRaster> {
    const { signal, channel, sideFiles = true } = options;
    const unpacked = await unpackAsync(file, signal);
    const bytes = sideFiles ? unpacked : { ...unpacked, besideAsync: undefined };
    if (!bytes.head.length) {
        throw new Error("The file is empty.");
    }
    const format = sniff(bytes.head);
    const stored = await (format ? openKnownAsync(format, bytes, options, cache) : openRawAsync(bytes, options, cache));
    const looksBeside = format && (stored.georeference || !options.bounds);
    const described = looksBeside ? await withSideFilesAsync(stored, bytes, signal) : stored;
    const raster = await withUpwardValuesAsync(
        upright(await withMaskFileAsync(described, bytes, cache, signal)),
        signal,
    );
    // An EXR's channels are chosen by name as it is decoded.
    return channel === undefined || (format === "EXR" && typeof channel === "string")
        ? raster
        : withChannel(raster, channel);
}

/** GDAL keeps a mask in a TIFF of its own unless told not to. The raster's overviews know nothing of it. */
async function withMaskFileAsync(raster: IRaster, bytes: IBytes, cache: Cache, signal?: AbortSignal): Promise<IRaster> {
    const file = !bytes.isRemote && (await bytes.besideAsync?.(`.${extensionOf(bytes.name)}.msk`, signal));
    const mask = file && (await openKnownAsync("GeoTIFF", bytesInMemory("", file), { signal }, cache));
    if (mask && (mask.width !== raster.width || mask.height !== raster.height || mask.bands > 1)) {
        throw new Error("Its .msk file is not one band of its own size. Remove it, or set sideFiles to false.");
    }
    return mask ? { ...raster, mask, overviews: [] } : raster;
}

/** The file in a zip or gzip archive, or else the file itself. */
async function unpackAsync(file: IBytes, signal?: AbortSignal): Promise<IBytes> {
    const format = sniff(file.head);
    // A server may have undone the compression already.
    const plainName = file.name.replace(/\.gz$/i, "");
    if (format !== "zip" && format !== "gzip") {
        return { ...file, name: plainName };
    }
    const bytes = await file.readAllAsync(signal);
    const inner = await imageJobs
        .runAsync(format, { bytes, maxBytes: limits.bytes }, { signal, transfer: [bytes.buffer] })
        .catch((error) => {
            throw rephrase(error, (message) => `The ${format} archive cannot be unpacked: ${message}`);
        });
    const { name, sides } = inner;
    return {
        ...bytesInMemory(name.split("/").at(-1) || plainName, inner.bytes),
        besideAsync: sides
            ? async (ending) => sides.get(findBeside([...sides.keys()], name, ending)!) ?? null
            : file.besideAsync,
    };
}

/** Opens a file whose format its first bytes have shown, as it is stored. */
export async function openKnownAsync(
    format: SniffedFormat,
    bytes: IBytes,
    options: Options,
    cache: Cache,
): Promise<IRaster> {
    const { signal } = options;
    const maxBytes = limits.bytes;
    if (isImageFormat(format)) {
        const size = imageSize(format, bytes.head);
        if (size) {
            checkImageSize(size);
        }
        const all = await bytes.readAllAsync(signal);
        const orientation = orientationOf(format, all);
        return { ...rasterInMemory(format, await decodeImageAsync(format, all, options)), orientation };
    }
    switch (format) {
        case "GeoTIFF": {
            const { openTiffAsync } = await importAsync(() => import(/* webpackChunkName: "tiff" */ "./tiff.js"));
            return openTiffAsync(bytes, cache, signal);
        }
        case "ESRI ASCII":
        case "XYZ": {
            if (format === "ESRI ASCII") {
                parseAscHeader(decodeText(bytes.head), maxBytes);
            } else {
                checkNotForeign(bytes.head, bytes.name);
            }
            const all = await bytes.readAllAsync(signal);
            const job = format === "XYZ" ? "xyz" : "asc";
            return rasterInMemory(
                format,
                await imageJobs.runAsync(job, { bytes: all, maxBytes }, { signal, transfer: [all.buffer] }),
            );
        }
        case "zip":
        case "gzip":
            throw new Error("It is an archive inside an archive. Unpack it first.");
        case "PMTiles":
        case "TileJSON":
            throw new Error(`It is a ${format} file of map tiles, not a single raster.`);
        case "markup":
            throw new Error(
                "It is HTML, XML or JSON, not a raster. A server may have sent a page in place of the file.",
            );
    }
}

export function rasterInMemory(format: string, { pixels, georeference, ...image }: IDecoded): IRaster {
    return {
        ...image,
        format,
        blockWidth: image.width,
        blockHeight: 1,
        georeference: georeference ?? null,
        overviews: [],
        readAsync: windowReader(pixels, image.width, image.bands),
    };
}
