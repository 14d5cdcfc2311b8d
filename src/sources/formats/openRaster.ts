import type { Cache } from "../cache.js";
import { rephrase } from "../errors.js";
import { bytesInMemory, type IBytes } from "../io/bytes.js";
import { parseAscHeader } from "./asc.js";
import { windowReader } from "./blocks.js";
import { checkImageSize, decodeImageAsync, imageJobs } from "./decode.js";
import { imageSize, isImageFormat } from "./imageSize.js";
import { limits } from "./limits.js";
import type { IDecoded, IRaster } from "./raster.js";
import { openRaw, type IRawOptions } from "./raw.js";
import { decodeText, sniff } from "./sniff.js";

/** Opens a file of any supported format, to read its own values. Errors do not name the file. */
export async function rasterOfAsync(
    bytes: IBytes,
    options: IRawOptions & { signal?: AbortSignal },
    cache: Cache,
    isUnpacked = false,
): Promise<IRaster> {
    const { signal } = options;
    const format = sniff(bytes.head);
    const maxBytes = limits.bytes;
    if (!bytes.head.length) {
        throw new Error("The file is empty.");
    }
    if (isImageFormat(format)) {
        const size = imageSize(format, bytes.head);
        if (size) {
            checkImageSize(size);
        }
        return rasterInMemory(format, await decodeImageAsync(format, await bytes.readAllAsync(signal), signal));
    }
    switch (format) {
        case "GeoTIFF":
            return (await import(/* webpackChunkName: "tiff" */ "./tiff.js")).openTiffAsync(bytes, cache, signal);
        case "ESRI ASCII": {
            parseAscHeader(decodeText(bytes.head), maxBytes);
            const all = await bytes.readAllAsync(signal);
            return rasterInMemory(
                format,
                await imageJobs.runAsync("asc", { bytes: all, maxBytes }, { signal, transfer: [all.buffer] }),
            );
        }
        case "zip":
        case "gzip": {
            if (isUnpacked) {
                throw new Error("It is an archive inside an archive. Unpack it first.");
            }
            const all = await bytes.readAllAsync(signal);
            const inner = await imageJobs
                .runAsync(format, { bytes: all, maxBytes }, { signal, transfer: [all.buffer] })
                .catch((error) => {
                    throw rephrase(error, (message) => `The ${format} archive cannot be unpacked: ${message}`);
                });
            const name = inner.name || bytes.name.replace(/\.gz$/i, "");
            return rasterOfAsync(bytesInMemory(name, inner.bytes), options, cache, true);
        }
        case "PMTiles":
            throw new Error("It is a PMTiles archive of map tiles, not a single raster.");
        case "markup":
            throw new Error(
                "It is HTML, XML or JSON, not a raster. A server may have sent a page in place of the file.",
            );
        case null: {
            const whole = bytes.size === null ? bytesInMemory(bytes.name, await bytes.readAllAsync(signal)) : bytes;
            return openRaw(whole, whole.size!, options, cache);
        }
    }
}

function rasterInMemory(format: string, { pixels, georeference, ...image }: IDecoded): IRaster {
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
