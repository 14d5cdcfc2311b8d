import type { GeoTIFFImage } from "geotiff";
import { Cache } from "../cache.js";
import { orDamagedAsync } from "../errors.js";
import type { IBytes } from "../io/bytes.js";
import { concatenate } from "../io/fetcher.js";
import type { IRange } from "../io/request.js";
import { blockImage, rowsPerBlock, type IBlockLayout } from "./blocks.js";
import { checkImageSize, imageSize } from "./imageSize.js";
import { checkBytes, checkSides } from "./limits.js";
import { arrayTypes, type IImage, type Pixels, type SampleType } from "./raster.js";
import { photoJobs, tiffJobs } from "./runners.js";
import type { ITiffCoding, ITiffPiece } from "./tiff.jobs.js";

/** What the images of one file share. */
export interface ITiffFile {
    readonly bytes: IBytes;
    readonly readPagedAsync: IBytes["readAsync"];
    readonly cache: Cache;
}

const photoFormats: Record<number, "JPEG" | "WebP" | undefined> = { 7: "JPEG", 50001: "WebP" };
/** None, LZW, deflate (twice), PackBits, LERC and zstd. */
const losslessCompressions = [1, 5, 8, 32946, 32773, 34887, 50000];
/** Those that the Predictor tag applies to. */
const predicted = [5, 8, 32946, 32773, 50000];

async function codingOfAsync(image: GeoTIFFImage, empty: number): Promise<ITiffCoding> {
    const tags = image.fileDirectory;
    const bitDepth = image.getBitsPerSample() || 1;
    const family = ["", "uint", "int", "float"][image.getSampleFormat()];
    const sampleType = `${family}${Math.max(bitDepth, family === "float" ? 32 : 8)}` as SampleType;
    const compression = tags.getValue("Compression") ?? 1;
    if (!(sampleType in arrayTypes) || !Number.isInteger(Math.log2(bitDepth))) {
        const format = image.getSampleFormat() ?? 0;
        throw new Error(`Values of ${bitDepth} bits in sample format ${format} are not supported.`);
    }
    if (!losslessCompressions.includes(compression) && !photoFormats[compression]) {
        throw new Error(`TIFF compression ${compression} is not supported. Save the file with deflate, LZW or zstd.`);
    }
    const coding = {
        compression,
        outerCompression: [1, 8, 50000][Number((await tags.loadValue("LercParameters"))?.[1] ?? 0)],
        predictor: predicted.includes(compression) ? ((await tags.loadValue("Predictor")) ?? 1) : 1,
        isBigEndian: !image.littleEndian,
        sampleType,
        bitDepth,
        width: image.getTileWidth(),
        bands: image.planarConfiguration === 2 ? 1 : image.getSamplesPerPixel(),
        empty,
    };
    const fault = faultOf(image, coding);
    if (fault) {
        throw new Error(`A TIFF with ${fault} is not supported. Convert it with gdal_translate -of COG.`);
    }
    return coding;
}

/** What would keep every block from being decoded, to be said on opening. */
function faultOf(image: GeoTIFFImage, coding: ITiffCoding): string | undefined {
    const { compression, predictor, sampleType, bitDepth, bands } = coding;
    const tags = image.fileDirectory;
    const differ = (name: "BitsPerSample" | "SampleFormat"): boolean =>
        new Set(tags.getValue(name) as ArrayLike<number> as number[]).size > 1;
    const photo = photoFormats[compression];
    const fitsPhoto = sampleType === "uint8" && bitDepth === 8 && bands <= 4 && (photo === "JPEG" || bands >= 3);
    const fitsPredictor = [true, bitDepth >= 8, sampleType.startsWith("float")][predictor - 1];
    const faults = {
        "bands of different types": differ("BitsPerSample") || differ("SampleFormat"),
        [`${bands} bands of ${bitDepth} bits in ${photo}`]: photo && !fitsPhoto,
        [`predictor ${predictor} for ${bitDepth}-bit ${sampleType}`]: !fitsPredictor,
        "LERC in an unknown wrapping": !coding.outerCompression,
        "its bits in reverse order": tags.getValue("FillOrder" as never) === 2,
        "signed values of under 8 bits": bitDepth < 8 && sampleType !== "uint8",
        "floats of under 16 bits": bitDepth < 16 && sampleType === "float32",
    };
    return Object.keys(faults).find((fault) => faults[fault]);
}

/** Looks up one entry of a table of offsets or sizes. geotiff.js would keep a failed request for ever. */
async function entryAsync(
    file: ITiffFile,
    image: GeoTIFFImage,
    tag: number,
    index: number,
    signal: AbortSignal,
): Promise<number> {
    const table = image.fileDirectory.deferredArrays.get(tag);
    if (!table) {
        return Number(await image.fileDirectory.loadValueIndexed(tag, index));
    }
    const entry = await file.readPagedAsync(table.arrayOffset + index * table.itemSize, table.itemSize, signal);
    return entry.length < table.itemSize ? NaN : entry.reduceRight((value, byte) => value * 256 + byte, 0);
}

/** Reads ranges, with one request for those that follow each other. */
async function readRangesAsync(bytes: IBytes, ranges: IRange[], signal: AbortSignal): Promise<Uint8Array[]> {
    const runs: IRange[][] = [];
    ranges.forEach((range, at) => {
        const follows = at > 0 && range.offset === ranges[at - 1].offset + ranges[at - 1].length;
        (follows ? runs.at(-1)! : (runs[runs.length] = [])).push(range);
    });
    const readRunAsync = async (run: IRange[]): Promise<Uint8Array[]> => {
        const { offset } = run[0];
        const length = run.reduce((sum, range) => sum + range.length, 0);
        const all = offset >= 0 && length > 0 ? await bytes.readAsync(offset, length, signal) : new Uint8Array();
        if (all.length !== length) {
            throw new Error("The file is truncated: it ends before its pixels do.");
        }
        return run.map((range) => all.subarray(range.offset - offset, range.offset - offset + range.length));
    };
    return (await Promise.all(runs.map(readRunAsync))).flat();
}

/** One image of a TIFF file: the full one, an overview or a mask. `empty` is the value of pixels that it leaves out. */
export async function openTiffImageAsync(
    file: ITiffFile,
    image: GeoTIFFImage,
    empty: number,
): Promise<IImage & IBlockLayout> {
    const coding = await codingOfAsync(image, empty);
    const [width, height, bands] = [image.getWidth(), image.getHeight(), image.getSamplesPerPixel()];
    const pieceHeight = image.getTileHeight();
    checkSides(width, height);
    checkSides(coding.width, pieceHeight);
    const rowBytes = Math.ceil((coding.width * coding.bands * coding.bitDepth) / 8);
    // Strips are read several at a time, and those that are not compressed can be cut at any row.
    const step = !image.isTiled && coding.compression === 1 ? 1 : pieceHeight;
    const blockHeight = image.isTiled ? step : Math.min(height, step * Math.ceil(rowsPerBlock(rowBytes) / step));
    const blockBytes = coding.width * blockHeight * bands * arrayTypes[coding.sampleType].BYTES_PER_ELEMENT;
    checkBytes(`A block of ${coding.width} × ${blockHeight}`, blockBytes);
    const [across, down] = [Math.ceil(width / coding.width), Math.ceil(height / pieceHeight)];
    const tables = image.isTiled ? [324, 325] : [273, 279];
    for (const tag of tables) {
        const table = image.fileDirectory.deferredArrays.get(tag) ?? (await image.fileDirectory.loadValue(tag));
        if (!((table as ArrayLike<number>)?.length >= (across * down * bands) / coding.bands)) {
            throw new Error(`The header is damaged: it lists too few blocks for ${width} × ${height}.`);
        }
    }
    const jpegTables = await image.fileDirectory.loadValue("JPEGTables");

    const loadPlaneAsync = async (plane: number, column: number, top: number, signal: AbortSignal): Promise<Pixels> => {
        const tops = Array.from(
            { length: Math.ceil(Math.min(blockHeight, height - top) / step) },
            (_, at) => top + at * step,
        );
        const locateAsync = async (y: number): Promise<IRange> => {
            const index = (plane * down + Math.floor(y / pieceHeight)) * across + column;
            const [offset, length] = await Promise.all(
                tables.map((tag) => entryAsync(file, image, tag, index, signal)),
            );
            return step < pieceHeight && length
                ? { offset: offset + (y % pieceHeight) * rowBytes, length: rowBytes }
                : { offset, length };
        };
        const parts = await readRangesAsync(file.bytes, await Promise.all(tops.map(locateAsync)), signal);
        const pieces = parts.map((bytes, at) => ({ bytes, rows: Math.min(step, height - tops[at]) }));
        return orDamagedAsync(
            `The block at column ${column * coding.width}, row ${top}`,
            photoFormats[coding.compression]
                ? Promise.all(pieces.map((piece) => decodePhotoAsync(coding, piece, jpegTables, signal))).then(
                      concatenate,
                  )
                : tiffJobs.runAsync("decode", { coding, pieces }, { signal }),
        );
    };
    const layout = { width, height, bands, blockWidth: coding.width, blockHeight, sampleType: coding.sampleType };
    // A file of a few huge blocks is kept whole, or each window would decode one again.
    const cache = blockBytes > 2 ** 24 && width * height * bands < 2 ** 27 ? new Cache(Infinity) : file.cache;
    const blocks = blockImage(layout, cache, async (column, row, signal) => {
        const planes = Array.from({ length: bands / coding.bands }, (_, plane) => plane);
        return interleave(
            await Promise.all(planes.map((plane) => loadPlaneAsync(plane, column, row * blockHeight, signal))),
        );
    });
    return { ...layout, ...blocks };
}

async function decodePhotoAsync(
    { compression, width, bands, empty }: ITiffCoding,
    piece: ITiffPiece,
    tables: ArrayLike<number> | undefined,
    signal: AbortSignal,
): Promise<Uint8Array> {
    const format = photoFormats[compression]!;
    const length = width * piece.rows * bands;
    if (!piece.bytes.length) {
        return new Uint8Array(length).fill(empty);
    }
    // The tables that all JPEG pieces share go between a piece's start marker and the rest of it.
    const bytes = concatenate(
        tables ? [Uint8Array.from(tables).subarray(0, -2), piece.bytes.subarray(2)] : [piece.bytes],
    );
    const size = imageSize(format, bytes);
    if (size?.width !== width || size.height < piece.rows || (format === "JPEG" && size.bands !== bands)) {
        throw new Error(`not a ${format} image of the right size`);
    }
    checkImageSize(size);
    if (format === "JPEG" && bands % 2 === 0) {
        return (await tiffJobs.runAsync("plainJpeg", bytes, { signal })).subarray(0, length);
    }
    const { pixels } = await photoJobs.runAsync("photo", { format, bytes, bands }, { signal });
    return pixels.subarray(0, length) as Uint8Array;
}

function interleave(planes: Pixels[]): Pixels {
    if (planes.length === 1) {
        return planes[0];
    }
    const pixels = new (planes[0].constructor as Uint8ArrayConstructor)(planes[0].length * planes.length);
    planes.forEach((plane, band) => {
        for (let at = 0; at < plane.length; at++) {
            pixels[at * planes.length + band] = plane[at];
        }
    });
    return pixels;
}
