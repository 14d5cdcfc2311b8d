import type { ImageFormat } from "./imageSize.js";
import { binaryText } from "./sniff.js";

interface IContainer {
    readonly firstChunk: number;
    /** What marks the chunk of EXIF data, and where in the chunk that mark and the data start. */
    readonly mark: string;
    readonly markAt: number;
    readonly dataAt: number;
    chunkLength(view: DataView, at: number): number;
}

const startOfScan = 0xffda;
const containers: Partial<Record<ImageFormat, IContainer>> = {
    JPEG: {
        ...{ firstChunk: 2, mark: "Exif\0\0", markAt: 4, dataAt: 10 },
        chunkLength: (view, at) => (view.getUint16(at) === startOfScan ? Infinity : 2 + view.getUint16(at + 2)),
    },
    PNG: { firstChunk: 8, mark: "eXIf", markAt: 4, dataAt: 8, chunkLength: (view, at) => 12 + view.getUint32(at) },
    WebP: {
        ...{ firstChunk: 12, mark: "EXIF", markAt: 0, dataAt: 8 },
        chunkLength: (view, at) => 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2),
    },
};

function exifStart(format: ImageFormat, bytes: Uint8Array, view: DataView): number | undefined {
    const container = containers[format];
    const has = (text: string, at: number): boolean => binaryText(bytes.subarray(at), text.length) === text;
    for (let at = container?.firstChunk ?? Infinity; at < bytes.length - 16; at += container!.chunkLength(view, at)) {
        const { mark, markAt, dataAt } = container!;
        if (has(mark, at + markAt)) {
            // Some writers copy JPEG's mark into the others.
            return at + dataAt + (has("Exif", at + dataAt) ? 6 : 0);
        }
    }
}

/** How a photograph is to be turned, from 1 to 8. Damaged metadata turns nothing. */
export function orientationOf(format: ImageFormat, bytes: Uint8Array): number | undefined {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const start = exifStart(format, bytes, view) ?? Infinity;
    const isLittle = bytes[start] === 0x49;
    const directory = start + 8 < bytes.length ? start + view.getUint32(start + 4, isLittle) : Infinity;
    const count = directory + 2 < bytes.length ? view.getUint16(directory, isLittle) : 0;
    for (let at = directory + 2; at < Math.min(directory + 12 * count, bytes.length - 11); at += 12) {
        if (view.getUint16(at, isLittle) === 0x112) {
            return view.getUint16(at + 8, isLittle);
        }
    }
}
