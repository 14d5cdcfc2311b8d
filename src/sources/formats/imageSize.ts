import { exrParts } from "./exrHeader.js";
import { checkBytes, checkSides } from "./limits.js";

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
    EXR(_: DataView, bytes: Uint8Array): IImageSize {
        const parts = exrParts(bytes);
        const [{ width, height, channels }] = parts;
        // Every channel of every part is decoded, and then those that are wanted are copied.
        const values = parts.reduce((sum, part) => sum + part.width * part.height * part.channels.length, 0);
        return { width, height, bands: channels.length, pixelBytes: (4 * values) / (width * height) };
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

export function checkImageSize({ width, height, pixelBytes }: IImageSize): void {
    checkBytes(`An image of ${width} × ${height}`, width * height * pixelBytes);
    checkSides(width, height);
}
