import type { ImageFormat } from "./imageSize.js";
import type { IImage, IRaster } from "./raster.js";
import { binaryText } from "./sniff.js";

/** Where an image's EXIF data starts, found by walking its segments or chunks. */
function exifStart(format: ImageFormat, bytes: Uint8Array, view: DataView): number | undefined {
    const textAt = (at: number, length: number): string => binaryText(bytes.subarray(at), length);
    const [first, next, found] = {
        JPEG: [
            2,
            (at: number) => (bytes[at + 1] === 0xda ? Infinity : at + 2 + view.getUint16(at + 2)),
            (at: number) => textAt(at + 4, 6) === "Exif\0\0" && at + 10,
        ],
        PNG: [8, (at: number) => at + 12 + view.getUint32(at), (at: number) => textAt(at + 4, 4) === "eXIf" && at + 8],
        WebP: [
            12,
            (at: number) => at + 8 + ((view.getUint32(at + 4, true) + 1) & ~1),
            (at: number) => textAt(at, 4) === "EXIF" && at + 8,
        ],
        EXR: [Infinity],
    }[format] as [number, (at: number) => number, (at: number) => number | false];
    for (let at = first; at >= first && at < bytes.length - 16; at = Math.max(at + 1, next(at))) {
        const start = found(at);
        if (start) {
            return textAt(start, 4) === "Exif" ? start + 6 : start;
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

/** The raster as it is meant to be seen. One that has a place on a map is placed by its stored pixels, as in a GIS. */
export function upright(raster: IRaster): IRaster {
    const { orientation = 1, georeference, bands, blockWidth, blockHeight } = raster;
    if (georeference || !(orientation >= 2 && orientation <= 8)) {
        return raster;
    }
    const turn = (image: IImage): IImage => ({
        ...turned(image, bands, orientation),
        mask: image.mask && turned(image.mask, 1, orientation),
    });
    const blocks = orientation > 4 && { blockWidth: blockHeight, blockHeight: blockWidth };
    return { ...raster, ...turn(raster), ...blocks, overviews: raster.overviews.map(turn) };
}

function turned(image: IImage, bands: number, orientation: number): IImage {
    const swaps = orientation > 4;
    // Whether the stored columns, and the stored rows, run backward.
    const [flipsX, flipsY] = [
        [2, 3, 7, 8],
        [3, 4, 6, 7],
    ].map((list) => list.includes(orientation));
    const readAsync: IImage["readAsync"] = async (left, top, width, height, signal) => {
        const [x, y, columns, rows] = swaps ? [top, left, height, width] : [left, top, width, height];
        const stored = await image.readAsync(
            flipsX ? image.width - x - columns : x,
            flipsY ? image.height - y - rows : y,
            columns,
            rows,
            signal,
        );
        const pixels = stored.slice();
        for (let row = 0, from = 0; row < rows; row++) {
            const v = flipsY ? rows - 1 - row : row;
            for (let column = 0; column < columns; column++) {
                const u = flipsX ? columns - 1 - column : column;
                for (let to = (swaps ? u * width + v : v * width + u) * bands, end = to + bands; to < end; to++) {
                    pixels[to] = stored[from++];
                }
            }
        }
        return pixels;
    };
    return { width: swaps ? image.height : image.width, height: swaps ? image.width : image.height, readAsync };
}
