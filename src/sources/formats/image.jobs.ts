import { gunzipSync, unzipSync, ZipPassThrough } from "fflate";
import parseExr from "parse-exr";
import { decodeAsc } from "./asc.js";
import { copyRows } from "./blocks.js";
import { withColorCheck } from "./colors.js";
import { withPlainHeader } from "./exrHeader.js";
import { checkBytes } from "./limits.js";
import { decodePng } from "./png.js";
import type { IDecoded } from "./raster.js";

type Bytes = Uint8Array<ArrayBuffer>;

export function png(bytes: Bytes): IDecoded {
    return withColorCheck(decodePng(bytes));
}

export function asc({ bytes, maxBytes }: { bytes: Bytes; maxBytes: number }): IDecoded {
    return decodeAsc(bytes, maxBytes);
}

export function exr(bytes: Bytes): IDecoded {
    const floatType = 1015;
    const { width, height, data } = parseExr(withPlainHeader(bytes).buffer, floatType);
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
    if (bytes.length < 18) {
        throw new Error("It is truncated.");
    }
    const view = new DataView(bytes.buffer);
    checkBytes("The unpacked file", view.getUint32(bytes.length - 4, true), maxBytes);
    return { name: "", bytes: checked(gunzipSync(bytes), [view.getUint32(bytes.length - 8, true)]) };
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
    const unpacked = unzipSync(bytes, { filter: (entry) => entry.name === name })[name];
    return { name: name.split("/").at(-1)!, bytes: checked(unpacked, zipChecksums(bytes)) };
}

/** The checksums in an archive's directory, from the last. */
function* zipChecksums(bytes: Bytes): Iterable<number> {
    const view = new DataView(bytes.buffer);
    for (let at = bytes.length - 20; at >= 0; at--) {
        if (view.getUint32(at, true) === 0x02014b50) {
            yield view.getUint32(at + 16, true);
        }
    }
}

/** fflate does not look at checksums, so damage would pass for data. */
function checked(unpacked: Uint8Array, checksums: Iterable<number>): Uint8Array {
    const summer = Object.assign(new ZipPassThrough(""), { ondata() {} });
    summer.push(unpacked, true);
    for (const checksum of checksums) {
        if (checksum === summer.crc >>> 0) {
            return unpacked;
        }
    }
    throw new Error("It is damaged, as its checksum is wrong.");
}
