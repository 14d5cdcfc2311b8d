import { binaryText } from "./sniff.js";

/** What an image's header claims. */
export interface IImageSize {
    readonly width: number;
    readonly height: number;
    readonly bands: number;
    /** Bytes for each pixel while it is decoded. */
    readonly pixelBytes: number;
}

const sizeReaders = {
    PNG(view: DataView): IImageSize {
        const bands = [1, 0, 3, 1, 2, 0, 4][view.getUint8(25)];
        const pixelBytes = bands * Math.ceil(view.getUint8(24) / 8);
        return { width: view.getUint32(16), height: view.getUint32(20), bands, pixelBytes };
    },
    JPEG(view: DataView): IImageSize {
        let at = 2;
        for (let marker; (marker = view.getUint8(at + 1)) >> 4 !== 0xc || [0xc4, 0xc8, 0xcc].includes(marker);) {
            at += marker === 0xff ? 1 : 2 + view.getUint16(at + 2);
        }
        return {
            width: view.getUint16(at + 7),
            height: view.getUint16(at + 5),
            bands: view.getUint8(at + 9),
            pixelBytes: 4,
        };
    },
    WebP(view: DataView): IImageSize {
        const field = (at: number, shift: number, bits: number): number =>
            (view.getUint32(at, true) >>> shift) % 2 ** bits;
        const [width, height, alpha] = {
            L: () => [field(21, 0, 14) + 1, field(21, 14, 14) + 1, field(21, 28, 1)],
            X: () => [field(24, 0, 24) + 1, field(26, 8, 24) + 1, field(20, 4, 1)],
            " ": () => [field(26, 0, 14), field(26, 16, 14), 0],
        }[String.fromCharCode(view.getUint8(15))]!();
        return { width, height, bands: 3 + alpha, pixelBytes: 4 };
    },
    EXR(view: DataView, bytes: Uint8Array): IImageSize {
        const header = binaryText(bytes, 32_768);
        const { index, 0: name } = /dataWindow\0box2i\0/.exec(header)!;
        const [left, top, right, bottom] = [4, 8, 12, 16].map((at) => view.getInt32(index + name.length + at, true));
        const bands = /chlist\0.{4}(A\0.{16})?B\0/s.test(header) ? 4 : 1;
        return { width: right - left + 1, height: bottom - top + 1, bands, pixelBytes: 4 * bands };
    },
};

export type ImageFormat = keyof typeof sizeReaders;

export function isImageFormat(format: string | null): format is ImageFormat {
    return format !== null && format in sizeReaders;
}

/** Reads the size without decoding anything. Null if these bytes do not reach it. */
export function imageSize(format: ImageFormat, bytes: Uint8Array): IImageSize | null {
    try {
        return sizeReaders[format](new DataView(bytes.buffer, bytes.byteOffset, bytes.length), bytes);
    } catch {
        return null;
    }
}
