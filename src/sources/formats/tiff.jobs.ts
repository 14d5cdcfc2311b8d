import { getDecoder } from "geotiff";
import lerc from "lerc";
import { swapBytes, unpackBits } from "./blocks.js";
import { inflateAsync, inflatesNatively } from "./inflate.js";
import { decodeLzw } from "./lzw.js";
import { arrayTypes, type Pixels, type SampleType } from "./raster.js";

/** How the tiles or strips of one image are stored. */
export interface ITiffCoding {
    readonly compression: number;
    /** For LERC, the compression that is wrapped around it. */
    readonly outerCompression: number;
    readonly predictor: number;
    readonly isBigEndian: boolean;
    readonly sampleType: SampleType;
    readonly bitDepth: number;
    /** Pixels in a row of a piece, and values in a pixel. */
    readonly width: number;
    readonly bands: number;
    /** The value of a pixel that the file leaves out. */
    readonly empty: number;
}

/** A tile or strip, which has no bytes if the file leaves it out. */
export interface ITiffPiece {
    readonly bytes: Uint8Array;
    readonly rows: number;
}

/** Decodes pieces that lie one below the other. */
export async function decode({ coding, pieces }: { coding: ITiffCoding; pieces: ITiffPiece[] }): Promise<Pixels> {
    const rowLength = coding.width * coding.bands;
    const pixels = new arrayTypes[coding.sampleType](pieces.reduce((sum, { rows }) => sum + rows, 0) * rowLength);
    let at = 0;
    for (const piece of pieces) {
        const length = piece.rows * rowLength;
        if (piece.bytes.length) {
            pixels.set((await decodePiece(coding, piece)).subarray(0, length), at);
        } else {
            pixels.fill(coding.empty, at, at + length);
        }
        at += length;
    }
    return pixels;
}

async function decodePiece(coding: ITiffCoding, { bytes, rows }: ITiffPiece): Promise<Pixels> {
    const { compression, bitDepth, width, bands } = coding;
    const bitsPerSample = Array(bands).fill(bitDepth);
    const decodeWith = async (method: number, predictor: number, buffer: ArrayBufferLike): Promise<ArrayBuffer> => {
        const layout = { tileWidth: width, tileHeight: rows, planarConfiguration: 1, bitsPerSample, predictor };
        return (await getDecoder(method, layout)).decode(buffer) as Promise<ArrayBuffer>;
    };
    const stored = bytes.slice().buffer;
    if (compression === 34887) {
        return decodeLerc(coding, await decodeWith(coding.outerCompression, 1, stored), width * rows);
    }
    const expected = Math.ceil((width * bands * bitDepth) / 8) * rows;
    const isNative = (compression === 8 || compression === 32946) && inflatesNatively(bytes.length);
    const inflated = isNative ? await inflateAsync(bytes, expected) : null;
    const plain =
        inflated?.buffer ?? (compression === 5 ? decodeLzw(bytes, expected) : await decodeWith(compression, 1, stored));
    if (!(plain?.byteLength >= expected)) {
        throw new Error(`${plain?.byteLength ?? 0} bytes of ${expected}`);
    }
    if (bitDepth < 8) {
        return unpackBits(new Uint8Array(plain), bitDepth, width * bands, rows);
    }
    // Differences are of whole values, so the byte order comes first. The floating-point predictor has its own order.
    if (coding.isBigEndian && coding.predictor !== 3) {
        swapBytes(new Uint8Array(plain), bitDepth / 8);
    }
    const values =
        coding.predictor !== 2
            ? await decodeWith(1, coding.predictor, plain)
            : bitDepth === 64
              ? addUpWideRows(new BigUint64Array(plain, 0, width * bands * rows), width, bands)
              : addUpRows(
                    new arrayTypes[`uint${bitDepth}` as SampleType](plain, 0, width * bands * rows),
                    width,
                    bands,
                );
    return bitDepth === 16 && coding.sampleType === "float32"
        ? Float32Array.from(new Uint16Array(values, 0, expected / 2), fromHalf)
        : new arrayTypes[coding.sampleType](values, 0, width * bands * rows);
}

/** Undoes predictor 2 in place, a few times faster than geotiff.js. */
function addUpRows(values: Pixels, width: number, bands: number): ArrayBuffer {
    for (let start = 0; start < values.length; start += width * bands) {
        for (let band = 0; band < bands; band++) {
            for (let at = start + band, end = start + width * bands, sum = 0; at < end; at += bands) {
                values[at] = sum = (sum + values[at]) | 0;
            }
        }
    }
    return values.buffer as ArrayBuffer;
}

function addUpWideRows(values: BigUint64Array, width: number, bands: number): ArrayBuffer {
    for (let start = 0; start < values.length; start += width * bands) {
        for (let at = start + bands; at < start + width * bands; at++) {
            values[at] += values[at - bands];
        }
    }
    return values.buffer as ArrayBuffer;
}

/** A JPEG's channels as they are stored. MozJPEG would take four for inks, and does not read two. */
export async function plainJpeg(bytes: Uint8Array): Promise<Uint8Array> {
    const decoder = await getDecoder(7, { predictor: 1 } as never);
    return new Uint8Array(await decoder.decode(bytes.slice().buffer));
}

/** geotiff.js drops the mask, which would turn no-data into 0. */
function decodeLerc({ bands, empty, sampleType }: ITiffCoding, blob: ArrayBuffer, count: number): Pixels {
    const { pixels, mask, dimCount } = lerc.decode(blob, { returnPixelInterleavedDims: true });
    const [stored] = pixels;
    // An alpha band that is only clear or opaque is stored as the mask.
    const isMaskAlpha = sampleType === "uint8" && dimCount === bands - 1;
    if (stored.length < count * dimCount || (dimCount !== bands && !isMaskAlpha)) {
        throw new Error(`${stored.length} values in ${dimCount} bands, for ${count} pixels of ${bands}`);
    }
    const values = new arrayTypes[sampleType](count * bands).fill(sampleType.startsWith("float") ? NaN : empty);
    for (let pixel = 0; pixel < count; pixel++) {
        for (let band = 0; band < bands && mask?.[pixel] !== 0; band++) {
            values[pixel * bands + band] = band < dimCount ? stored[pixel * dimCount + band] : 255;
        }
    }
    return values;
}

function fromHalf(bits: number): number {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    const size =
        exponent === 31
            ? fraction
                ? NaN
                : Infinity
            : exponent
              ? (1 + fraction) * 2 ** (exponent - 15)
              : fraction / 2 ** 14;
    return bits >> 15 ? -size : size;
}
