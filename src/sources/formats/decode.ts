import { orDamagedAsync } from "../errors.js";
import type { IBytes } from "../io/bytes.js";
import { parseAscHeader } from "./asc.js";
import { chooseChannels } from "./exrChannels.js";
import { exrParts } from "./exrHeader.js";
import { checkImageSize, imageSize, type ImageFormat } from "./imageSize.js";
import { limits } from "./limits.js";
import { orientationOf } from "./orientation.js";
import type { IDecoded, IRaster } from "./raster.js";
import { rasterInMemory } from "./rasterInMemory.js";
import { exrJobs, imageJobs, photoJobs } from "./runners.js";
import { checkNotForeign, decodeText } from "./sniff.js";

type Options = { signal?: AbortSignal; channel?: string | number };

/** Opens a file that can only be decoded whole. One that is too large is refused before it is downloaded. */
export async function openWholeAsync(
    format: ImageFormat | "ESRI ASCII" | "XYZ",
    bytes: IBytes,
    options: Options,
): Promise<IRaster> {
    const { signal } = options;
    const maxBytes = limits.bytes;
    if (format === "ESRI ASCII") {
        parseAscHeader(decodeText(bytes.head), maxBytes);
    } else if (format === "XYZ") {
        checkNotForeign(bytes.head, bytes.name);
    } else {
        const size = imageSize(format, bytes.head);
        if (size) {
            checkImageSize(size);
        }
        const all = await bytes.readAllAsync(signal);
        const orientation = orientationOf(format, all);
        return { ...rasterInMemory(format, await decodeImageAsync(format, all, options)), orientation };
    }
    const all = await bytes.readAllAsync(signal);
    const job = format === "XYZ" ? "xyz" : "asc";
    return rasterInMemory(
        format,
        await imageJobs.runAsync(job, { bytes: all, maxBytes }, { signal, transfer: [all.buffer] }),
    );
}

/** Decodes a whole image in a worker, which takes the bytes. */
export async function decodeImageAsync(
    format: ImageFormat,
    bytes: Uint8Array<ArrayBuffer>,
    { signal, channel }: Options,
): Promise<IDecoded> {
    const size = imageSize(format, bytes);
    if (!size) {
        throw new Error(`The ${format} header is truncated or damaged.`);
    }
    checkImageSize(size);
    const options = { signal, transfer: [bytes.buffer] };
    if (format === "EXR") {
        const choice = chooseChannels(exrParts(bytes), channel);
        return orDamagedAsync("The EXR data", exrJobs.runAsync("exr", { bytes, choice }, options));
    }
    if (format === "JPEG" && size.bands === 4) {
        throw new Error("It is a CMYK JPEG. Save it as RGB.");
    }
    return orDamagedAsync(
        `The ${format} data`,
        format === "PNG"
            ? imageJobs.runAsync("png", bytes, options)
            : photoJobs.runAsync(
                  "photo",
                  { format, bytes, bands: Math.min(size.bands, format === "JPEG" ? 3 : 4) },
                  options,
              ),
    );
}
