import { decode } from "fast-png";
import { unzlibSync, zlibSync } from "fflate";
import { concatenate } from "../io/fetcher.js";
import { unpackBits } from "./blocks.js";
import type { IDecoded, Pixels } from "./raster.js";
import { binaryText } from "./sniff.js";

/** Each of the seven passes of an interlaced PNG: its first column and row, and its steps. */
const passes = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function decodePng(bytes: Uint8Array): IDecoded {
    const isPackedAndInterlaced = bytes[24] < 8 && bytes[28] === 1;
    const { width, height, depth, channels, palette, transparency, data } = isPackedAndInterlaced
        ? decodePasses(bytes)
        : decode(bytes, { checkCrc: true });
    const isIndexed = bytes[25] === 3;
    const colorKey = isIndexed || !transparency ? undefined : [...transparency];
    return {
        width,
        height,
        pixels:
            depth < 8 && !isPackedAndInterlaced
                ? unpackBits(data as Uint8Array, depth, width, height)
                : (data as Pixels),
        sampleType: depth === 16 ? "uint16" : "uint8",
        bitDepth: depth,
        bands: channels,
        hasAlpha: channels % 2 === 0,
        noData: colorKey?.[0] ?? null,
        colorKey,
        palette: isIndexed ? Uint8Array.from(palette!.flatMap(([r, g, b, a = 255]) => [r, g, b, a])) : undefined,
    };
}

/** fast-png cannot deinterlace depths under 8, so it is given each pass as a plain image of its own. */
function decodePasses(bytes: Uint8Array): ReturnType<typeof decode> {
    const view = viewOf(bytes);
    const [width, height, depth] = [view.getUint32(16), view.getUint32(20), bytes[24]];
    const compressed: Uint8Array[] = [];
    let firstData = 0;
    for (let at = 8; at < bytes.length - 12; at += view.getUint32(at) + 12) {
        if (binaryText(bytes.subarray(at + 4), 4) === "IDAT") {
            firstData ||= at;
            compressed.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
        }
    }
    let rest = unzlibSync(concatenate(compressed));
    const data = new Uint8Array(width * height);
    let pass;
    for (const [left, top, stepX, stepY] of passes.filter(([left, top]) => left < width && top < height)) {
        const [columns, rows] = [Math.ceil((width - left) / stepX), Math.ceil((height - top) / stepY)];
        const length = (1 + Math.ceil((columns * depth) / 8)) * rows;
        const body = zlibSync(rest.subarray(0, length), { level: 0 });
        rest = rest.subarray(length);
        const plain = concatenate([bytes.subarray(0, firstData + 8), body, new Uint8Array(4), bytes.subarray(-12)]);
        for (const [at, value] of [
            [16, columns],
            [20, rows],
            [firstData, body.length],
        ]) {
            viewOf(plain).setUint32(at, value);
        }
        plain[28] = 0;
        pass = decode(plain);
        unpackBits(pass.data as Uint8Array, depth, columns, rows).forEach((value, at) => {
            data[(top + Math.floor(at / columns) * stepY) * width + left + (at % columns) * stepX] = value;
        });
    }
    return { ...pass!, width, height, data };
}
