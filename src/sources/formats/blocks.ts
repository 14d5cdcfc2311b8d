import { copyRows } from "../../core/box.js";
import { cached, type Cache } from "../cache.js";
import { arrayTypes, type IImage, type Pixels, type SampleType } from "./raster.js";

/** An image that is cut into blocks. Those at the right edge are padded; those at the bottom can be short. */
export interface IBlockLayout {
    readonly width: number;
    readonly height: number;
    readonly blockWidth: number;
    readonly blockHeight: number;
    readonly bands: number;
    readonly sampleType: SampleType;
}

/** An image whose windows are put together from blocks, each of which is loaded once while the cache has room. */
export function blockImage(
    layout: IBlockLayout,
    cache: Cache,
    loadAsync: (column: number, row: number, signal: AbortSignal) => Promise<Pixels>,
): IImage {
    const { blockWidth, blockHeight, bands } = layout;
    const columns = Math.ceil(layout.width / blockWidth);
    const blockAsync = cached(cache, (key, signal) => loadAsync(key % columns, Math.floor(key / columns), signal));
    const readAsync: IImage["readAsync"] = async (left, top, width, height, signal) => {
        let window: Pixels | undefined;
        const copyAsync = async (column: number, row: number): Promise<void> => {
            const block = await blockAsync(row * columns + column, signal);
            const [blockLeft, blockTop] = [column * blockWidth, row * blockHeight];
            const [x, y] = [Math.max(left, blockLeft), Math.max(top, blockTop)];
            const length = (Math.min(left + width, blockLeft + blockWidth) - x) * bands;
            const rows = Math.min(top + height, blockTop + blockHeight) - y;
            const from = ((y - blockTop) * blockWidth + x - blockLeft) * bands;
            const to = ((y - top) * width + x - left) * bands;
            window ??= new arrayTypes[layout.sampleType](width * height * bands);
            copyRows(block, from, blockWidth * bands, window, to, width * bands, length, rows);
        };
        const copies = [];
        for (let row = Math.floor(top / blockHeight); row * blockHeight < top + height; row++) {
            for (let column = Math.floor(left / blockWidth); column * blockWidth < left + width; column++) {
                copies.push(copyAsync(column, row));
            }
        }
        await Promise.all(copies);
        return window!;
    };
    return { width: layout.width, height: layout.height, readAsync };
}

/** Reads windows of pixels that are all in memory. */
export function windowReader(pixels: Pixels, fullWidth: number, bands: number): IImage["readAsync"] {
    return async (left, top, width, height) => {
        const window = new (pixels.constructor as Uint8ArrayConstructor)(width * height * bands);
        copyRows(
            pixels,
            (top * fullWidth + left) * bands,
            fullWidth * bands,
            window,
            0,
            width * bands,
            width * bands,
            height,
        );
        return window;
    };
}

/** Rows to a block, where a file stores whole rows: enough to be worth a request. */
export function rowsPerBlock(rowBytes: number): number {
    return Math.ceil(2 ** 18 / rowBytes);
}

/** Turns big-endian values of `size` bytes into this machine's order, in place. */
export function swapBytes(bytes: Uint8Array, size: number): void {
    for (let low = 0, high = size - 1; low < high; low++, high--) {
        for (let at = 0; at < bytes.length; at += size) {
            const byte = bytes[at + low];
            bytes[at + low] = bytes[at + high];
            bytes[at + high] = byte;
        }
    }
}

/** Gives each value of 1, 2 or 4 bits a byte of its own. Packed rows start on whole bytes. */
export function unpackBits(packed: Uint8Array, bits: number, rowLength: number, rows: number): Uint8Array<ArrayBuffer> {
    const rowBytes = Math.ceil((rowLength * bits) / 8);
    const values = new Uint8Array(rowLength * rows);
    for (let row = 0, to = 0; row < rows; row++) {
        for (let bit = 0; bit < rowLength * bits; bit += bits) {
            values[to++] = (packed[row * rowBytes + (bit >> 3)] >> (8 - bits - (bit & 7))) & (2 ** bits - 1);
        }
    }
    return values;
}
