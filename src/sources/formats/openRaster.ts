import { importAsync } from "../async.js";
import type { Cache } from "../cache.js";
import { rephrase } from "../errors.js";
import { bytesInMemory, type IBytes } from "../io/bytes.js";
import { extensionOf, findBeside } from "../io/names.js";
import { withChannel } from "./bands.js";
import { withUpwardValuesAsync } from "./depths.js";
import { limits } from "./limits.js";
import { needsSideFiles, type IRaster, type IRasterOptions } from "./raster.js";
import { imageJobs } from "./runners.js";
import { sniff, type SniffedFormat } from "./sniff.js";
import { upright } from "./upright.js";

type Options = IRasterOptions & { signal?: AbortSignal; bounds?: unknown };

const sideFileCode = (): Promise<typeof import("./sideFiles.js")> =>
    importAsync(() => import(/* webpackChunkName: "sides" */ "./sideFiles.js"));

/** Opens a file of any supported format, to read its own values. Errors do not name the file. */
export async function rasterOfAsync(file: IBytes, options: Options, cache: Cache): Promise<IRaster> {
    const { signal, channel, sideFiles = true } = options;
    const unpacked = await unpackAsync(file, signal);
    const bytes = sideFiles ? unpacked : { ...unpacked, besideAsync: undefined };
    if (!bytes.head.length) {
        throw new Error("The file is empty.");
    }
    const format = sniff(bytes.head);
    const stored = await openStoredAsync(format, bytes, options, cache);
    const looksBeside = format && (stored.georeference || !options.bounds) && needsSideFiles(stored, bytes);
    const described = looksBeside ? await (await sideFileCode()).withSideFilesAsync(stored, bytes, signal) : stored;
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
    const mask = file && (await openStoredAsync("GeoTIFF", bytesInMemory("", file), { signal }, cache));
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

/** Opens a file as it is stored, given the format that its first bytes show. Each format's code loads when it is needed. */
export async function openStoredAsync(
    format: SniffedFormat | null,
    bytes: IBytes,
    options: Options,
    cache: Cache,
): Promise<IRaster> {
    switch (format) {
        case null: {
            const { openRawAsync } = await importAsync(() => import(/* webpackChunkName: "raw" */ "./raw.js"));
            return openRawAsync(bytes, options, cache);
        }
        case "GeoTIFF": {
            const { openTiffAsync } = await importAsync(() => import(/* webpackChunkName: "tiff" */ "./tiff.js"));
            return openTiffAsync(bytes, cache, options.signal);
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
        default: {
            const { openWholeAsync } = await importAsync(() => import(/* webpackChunkName: "whole" */ "./decode.js"));
            return openWholeAsync(format, bytes, options);
        }
    }
}
