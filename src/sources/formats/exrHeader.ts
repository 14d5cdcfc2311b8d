import { concatenate } from "../io/fetcher.js";
import { binaryText } from "./sniff.js";

/** The attributes that decoding needs, each with its type, its size and a value of the right length. */
const needed =
    /^(channels\0chlist\0.{4}([^\0]+\0.{16})+\0|compression\0compression\0.{4}[\0-\t]|lineOrder\0lineOrder\0.{4}[\0-\cA]|dataWindow\0box2i\0.{20}|tiles\0tiledesc\0.{13})$/s;
const longestAttribute = 32_768;

/** The same EXR file with only the attributes that parse-exr needs. It would read a damaged header for ever. */
export function withPlainHeader(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    // The flags that it knows are those for tiles and for long names.
    if (bytes[5] & ~0b110) {
        throw new Error("it is deep, or has several parts");
    }
    const parts = [bytes.subarray(0, 8)];
    let at = 8;
    while (bytes[at] !== 0) {
        const [names] = /^[^\0]+\0[^\0]+\0(?=.{4})/s.exec(binaryText(bytes.subarray(at), 520)) ?? [];
        if (!names) {
            throw new Error("its header has no end");
        }
        const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(at + names.length, true);
        const attribute = bytes.subarray(at, (at += names.length + 4 + size));
        if (needed.test(binaryText(attribute, longestAttribute))) {
            parts.push(attribute);
            // The parser knows a lone channel only as Y, but tools also call it R or Z.
            if (names.startsWith("channels") && size === 19) {
                attribute[names.length + 4] = "Y".charCodeAt(0);
            }
        }
    }
    return concatenate([...parts, bytes.subarray(at)]);
}
