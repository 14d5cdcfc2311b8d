// The PNGs that tile services send, decoded a few times faster than fast-png can. No canvas is involved, which would
// multiply colours by alpha, and to which some browsers add noise.
import { concatenate } from "../io/fetcher.js";
import { swapBytes } from "./blocks.js";
import { inflateAsync } from "./inflate.js";
import type { IDecoded } from "./raster.js";
import { binaryText } from "./sniff.js";

/** By colour type. A palette has none. */
const bandCounts = [1, 0, 3, 0, 2, 0, 4];

/** Null for a PNG that is interlaced, packed or damaged, or has a palette or a colour key. */
export async function decodePlainPngAsync(bytes: Uint8Array): Promise<IDecoded | null> {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const [width, height, bitDepth, bands] = [view.getUint32(16), view.getUint32(20), bytes[24], bandCounts[bytes[25]]];
    const parts: Uint8Array[] = [];
    let type = "";
    for (let at = 8; at + 12 <= bytes.length && !/IEND|tRNS/.test(type); at += view.getUint32(at) + 12) {
        type = binaryText(bytes.subarray(at + 4), 4);
        if (type === "IDAT") {
            parts.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
        }
    }
    if (type !== "IEND" || !bands || (bitDepth !== 8 && bitDepth !== 16) || bytes[26] || bytes[27] || bytes[28]) {
        return null;
    }
    const pixelBytes = (bands * bitDepth) / 8;
    const rowBytes = width * pixelBytes;
    const rows = await inflateAsync(concatenate(parts), (1 + rowBytes) * height);
    const values = new Uint8Array(rowBytes * height);
    for (let row = 0; row < height; row++) {
        const [from, to] = [row * (1 + rowBytes), row * rowBytes];
        const unfilter = rows && filters[rows[from]];
        if (!unfilter) {
            return null;
        }
        const line = values.subarray(to, to + rowBytes);
        line.set(rows.subarray(from + 1, from + 1 + rowBytes));
        unfilter(line, row ? values.subarray(to - rowBytes, to) : new Uint8Array(rowBytes), pixelBytes);
    }
    swapBytes(values, bitDepth / 8);
    const sampleType = bitDepth === 16 ? "uint16" : "uint8";
    const pixels = bitDepth === 16 ? new Uint16Array(values.buffer) : values;
    return { width, height, pixels, sampleType, bitDepth, bands, hasAlpha: bands % 2 === 0, noData: null };
}

/** What undoes each of PNG's filters in place: none, sub, up, average and Paeth. `step` is the bytes of a pixel. */
const filters: ((line: Uint8Array, above: Uint8Array, step: number) => void)[] = [
    () => {},
    (line, _, step) => {
        for (let at = step; at < line.length; at++) {
            line[at] += line[at - step];
        }
    },
    (line, above) => {
        for (let at = 0; at < line.length; at++) {
            line[at] += above[at];
        }
    },
    (line, above, step) => {
        for (let at = 0; at < line.length; at++) {
            line[at] += ((at < step ? 0 : line[at - step]) + above[at]) >> 1;
        }
    },
    (line, above, step) => {
        for (let first = 0; first < step; first++) {
            for (let at = first, left = 0, corner = 0; at < line.length; at += step) {
                const up = above[at];
                const offLeft = Math.abs(up - corner);
                const offUp = Math.abs(left - corner);
                const offCorner = Math.abs(left + up - 2 * corner);
                const nearest = offLeft <= offUp && offLeft <= offCorner ? left : offUp <= offCorner ? up : corner;
                line[at] = left = (line[at] + nearest) & 255;
                corner = up;
            }
        }
    },
];
