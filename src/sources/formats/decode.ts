import { orDamagedAsync } from "../errors.js";
import { JobRunner } from "../workers/jobRunner.js";
import { chooseChannels } from "./exrChannels.js";
import { exrParts } from "./exrHeader.js";
import { imageSize, type IImageSize, type ImageFormat } from "./imageSize.js";
import { checkBytes, checkSides } from "./limits.js";
import type { IDecoded } from "./raster.js";

// Several sets of workers, so that a page downloads only the decoders that it uses.
export const imageJobs = new JobRunner(
    () => import("./generated/image.worker.js"),
    () => import("./image.jobs.js"),
);
export const exrJobs = new JobRunner(
    () => import("./generated/exr.worker.js"),
    () => import("./exr.jobs.js"),
);
export const photoJobs = new JobRunner(
    () => import("./generated/photo.worker.js"),
    () => import("./photo.jobs.js"),
);
export const tiffJobs = new JobRunner(
    () => import("./generated/tiff.worker.js"),
    () => import("./tiff.jobs.js"),
);

export function checkImageSize({ width, height, pixelBytes }: IImageSize): void {
    checkBytes(`An image of ${width} × ${height}`, width * height * pixelBytes);
    checkSides(width, height);
}

/** Decodes a whole image in a worker, which takes the bytes. */
export async function decodeImageAsync(
    format: ImageFormat,
    bytes: Uint8Array<ArrayBuffer>,
    { signal, channel }: { signal?: AbortSignal; channel?: string | number },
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
