import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { addDecoder, BaseDecoder } from "geotiff";
import { Cache } from "../sources/cache.js";
import { unzipOne, zipNames } from "../sources/formats/archives.js";
import { checkBytes, limits } from "../sources/formats/limits.js";
import { rasterOfAsync } from "../sources/formats/openRaster.js";
import type { IRaster, IRasterOptions } from "../sources/formats/raster.js";
import { bytesInMemory, pageSize, type IBytes } from "../sources/io/bytes.js";
import { findBeside, isSideFile, rastersAmong } from "../sources/io/names.js";
import { aboutFile } from "./messages.js";

/** Blocks are read once, so the cache is only for a TIFF's tables. */
const cacheBytes = 2 ** 21;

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

/** The archive that tiles were last read from, and the folder that was last looked through for side files. */
let lastZip: { file: string; bytes: Uint8Array; names: string[] } | undefined;
let lastFolder: { folder: string; names: string[] } | undefined;

function zipAt(file: string): NonNullable<typeof lastZip> {
    if (lastZip?.file !== file) {
        checkBytes("The file", fs.statSync(file).size);
        const bytes = fs.readFileSync(file);
        lastZip = { file, bytes, names: zipNames(bytes) };
    }
    return lastZip;
}

const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();

/** For a path that goes on into a zip, as in `tiles.zip/N45E007.hgt`: the zip, and the name within it. */
export function splitAtZip(file: string): [archive: string, name: string] | null {
    const end = [...file.matchAll(/\.zip\//gi)].map(({ index }) => index + 4).find((at) => isFile(file.slice(0, at)));
    return end ? [file.slice(0, end), file.slice(end + 1)] : null;
}

export function bytesOf(file: string): IBytes {
    const [archive, name] = splitAtZip(file) ?? [];
    if (archive && name && zipAt(archive).names.includes(name)) {
        const { bytes, names } = zipAt(archive);
        const besideAsync: IBytes["besideAsync"] = async (ending) => {
            const side = findBeside(names, name, ending);
            return side ? unzipOne(bytes, side, limits.bytes) : null;
        };
        return { ...bytesInMemory(path.posix.basename(name), unzipOne(bytes, name, limits.bytes)), besideAsync };
    }
    const besideAsync: IBytes["besideAsync"] = async (ending) => {
        const folder = path.dirname(file);
        lastFolder = lastFolder?.folder === folder ? lastFolder : { folder, names: fs.readdirSync(folder) };
        const side = findBeside(lastFolder.names, path.basename(file), ending);
        return side ? fs.readFileSync(path.join(folder, side)) : null;
    };
    return { ...bytesOnDisk(file), besideAsync };
}

/** Reads without waiting, since Node's threads for files are the ones that are busy compressing. */
function bytesOnDisk(file: string): IBytes {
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
        head: read(0, pageSize),
        size: stats.size,
        readAsync: async (offset, length) => read(offset, length),
        readAllAsync: async () => {
            checkBytes("The file", stats.size);
            return read(0, stats.size);
        },
    };
}

/** Opens a raster whose errors, now and later, name the file. */
export async function openFileAsync(file: string, options: IRasterOptions): Promise<IRaster> {
    const raster = await aboutFile(file, () => rasterOfAsync(bytesOf(file), options, new Cache(cacheBytes)));
    return { ...raster, readAsync: (...window) => aboutFile(file, () => raster.readAsync(...window)) };
}

/** The files that were named, and the rasters in the folders and in the zips of many that were named, each once. */
export function listInputs(inputs: string[]): string[] {
    const files: string[] = [];
    // A shell's * brings the side files along.
    const named = inputs.some((input) => !isSideFile(input))
        ? inputs.filter((input) => !isSideFile(input) || !isFile(input))
        : inputs;
    for (const file of named.flatMap(filesAt)) {
        const inZip = /\.zip$/i.test(file) ? rastersInZip(file) : [];
        files.push(...(inZip.length > 1 ? inZip.sort().map((name) => `${file}/${name}`) : [file]));
    }
    return [...new Map(files.map((file) => [path.resolve(file), file])).values()];
}

function filesAt(input: string): string[] {
    if (!fs.existsSync(input) || !fs.statSync(input).isDirectory()) {
        return [input];
    }
    const own = rastersAmong(fs.readdirSync(input));
    const found = own.length ? own : rastersAmong(fs.readdirSync(input, { recursive: true, encoding: "utf8" }));
    if (!found.length) {
        throw new Error(`The folder ${input} has no heightmap or image in it.`);
    }
    return found.sort().map((name) => path.join(input, name));
}

/** None for an archive that is damaged, which opening it then explains. */
function rastersInZip(file: string): string[] {
    try {
        return rastersAmong(zipAt(file).names);
    } catch {
        return [];
    }
}
