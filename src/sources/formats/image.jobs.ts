import { gunzipSync, unzipSync } from "fflate";
import parseExr from "parse-exr";
import { decodeAsc } from "./asc.js";
import { copyRows } from "./blocks.js";
import { withColorCheck } from "./colors.js";
import { checkBytes } from "./limits.js";
import { decodePng } from "./png.js";
import type { IDecoded } from "./raster.js";
import { binaryText } from "./sniff.js";

type Bytes = Uint8Array<ArrayBuffer>;

export function png(bytes: Bytes): IDecoded {
    return withColorCheck(decodePng(bytes));
}

export function asc({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): IDecoded {
    return decodeAsc(bytes, maxBytes);
}

export function exr(bytes: Bytes): IDecoded {
    // The parser knows a lone channel only as Y, but tools also call it R or Z.
    const lone = /channels\0chlist\0.{4}(?=[A-Z]\0.{16}\0)/s.exec(binaryText(bytes, 32_768));
    if (lone) {
        bytes[lone.index + lone[0].length] = "Y".charCodeAt(0);
    }
    const floatType = 1015;
    const { width, height, data } = parseExr(bytes.buffer, floatType);
    const pixels = new Float32Array(data.length);
    const stride = data.length / height;
    copyRows(data as typeof pixels, data.length - stride, -stride, pixels, 0, stride, stride, height);
    const bands = stride / width;
    return withColorCheck({
        width,
        height,
        pixels,
        sampleType: "float32",
        bitDepth: 32,
        bands,
        hasAlpha: bands === 4,
        noData: null,
    });
}

export function gzip({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): { name: string; bytes: Uint8Array } {
    checkBytes("The unpacked file", new DataView(bytes.buffer).getUint32(bytes.length - 4, true), maxBytes);
    return { name: "", bytes: gunzipSync(bytes) };
}

/** The one raster in an archive, whatever notes and metadata come with it. */
export function zip({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): { name: string; bytes: Uint8Array } {
    const entries: { name: string; originalSize: number }[] = [];
    unzipSync(bytes, { filter: (entry) => entries.push(entry) < 0 });
    const files = entries.filter(({ name }) => !/\/$|(^|\/)\./.test(name));
    const known = files.filter(({ name }) => /\.(hgt|tiff?|asc|r16|r32|raw|exr|png|jpe?g|webp)$/i.test(name));
    const candidates = known.length ? known : files;
    if (candidates.length !== 1) {
        const names = candidates.slice(0, 5).map(({ name }) => name);
        throw new Error(
            `It must hold one raster, but it has ${candidates.length}: ${names.join(", ")}. Unpack the one to use.`,
        );
    }
    const [{ name, originalSize }] = candidates;
    checkBytes("The unpacked file", originalSize, maxBytes);
    return { name: name.split("/").at(-1)!, bytes: unzipSync(bytes, { filter: (entry) => entry.name === name })[name] };
}
