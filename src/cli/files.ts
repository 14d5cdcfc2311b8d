import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { addDecoder, BaseDecoder } from "geotiff";
import { Cache } from "../sources/cache.js";
import { checkBytes, limits } from "../sources/formats/limits.js";
import { rasterOfAsync } from "../sources/formats/openRaster.js";
import type { IRaster } from "../sources/formats/raster.js";
import type { IRawOptions } from "../sources/formats/raw.js";
import type { IBytes } from "../sources/io/bytes.js";
import { aboutFile } from "./messages.js";

const headBytes = 32_768;
/** Blocks are read once, so the cache is only for a TIFF's tables. */
const cacheBytes = 2 ** 21;
const rasterName = /^[^.].*\.(tiff?|png|jpe?g|webp|exr|asc|hgt|raw|r8|r16|r32|f32|zip|gz)$/i;

/** Fits the readers to a process of its own, where memory is less scarce than in a page, and zlib is at hand. */
export function tuneReaders(): void {
    limits.bytes = 2 ** 31 - 1;
    class Inflater extends BaseDecoder {
        public override decodeBlock(buffer: ArrayBuffer): ArrayBuffer {
            const plain = zlib.inflateSync(buffer, { chunkSize: 2 ** 17 });
            return plain.buffer.slice(plain.byteOffset, plain.byteOffset + plain.length);
        }
    }
    addDecoder([8, 32946], async () => Inflater);
}

/** Reads without waiting, since Node's threads for files are the ones that are busy compressing. */
export function bytesOf(file: string): IBytes {
    const stats = fs.statSync(file);
    if (!stats.isFile()) {
        throw new Error(stats.isDirectory() ? "It is a folder, not a file." : "It is not a regular file.");
    }
    const read = (offset: number, length: number): Uint8Array<ArrayBuffer> => {
        const bytes = new Uint8Array(Math.max(0, Math.min(length, stats.size - offset)));
        const descriptor = fs.openSync(file, "r");
        try {
            const count = bytes.length && fs.readSync(descriptor, bytes, 0, bytes.length, offset);
            return count < bytes.length ? bytes.slice(0, count) : bytes;
        } finally {
            fs.closeSync(descriptor);
        }
    };
    return {
        name: path.basename(file),
        head: read(0, headBytes),
        size: stats.size,
        readAsync: async (offset, length) => read(offset, length),
        readAllAsync: async () => {
            checkBytes("The file", stats.size);
            return read(0, stats.size);
        },
    };
}

/** Opens a raster whose errors, now and later, name the file. */
export async function openFileAsync(file: string, options: IRawOptions): Promise<IRaster> {
    const raster = await aboutFile(file, () => rasterOfAsync(bytesOf(file), options, new Cache(cacheBytes)));
    return { ...raster, readAsync: (...window) => aboutFile(file, () => raster.readAsync(...window)) };
}

/** The files that were named, and the rasters in the folders that were named, each once. */
export function listInputs(inputs: string[], output: string): string[] {
    const files = inputs.flatMap((input) => {
        if (!fs.statSync(input, { throwIfNoEntry: false })?.isDirectory()) {
            return input;
        }
        const found = fs
            .readdirSync(input)
            .filter((name) => rasterName.test(name) && path.resolve(input, name) !== path.resolve(output));
        if (!found.length) {
            throw new Error(`The folder ${input} has no heightmap or image in it.`);
        }
        return found.sort().map((name) => path.join(input, name));
    });
    return [...new Map(files.map((file) => [path.resolve(file), file])).values()];
}
