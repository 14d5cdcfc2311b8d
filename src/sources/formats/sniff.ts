/* eslint-disable no-control-regex */
// Formats are known by their first bytes, since names are often missing or wrong.
const signatures = {
    GeoTIFF: /^(II[*+]\0|MM\0[*+])/,
    PMTiles: /^PMTiles/,
    PNG: /^\x89PNG\r\n/,
    JPEG: /^\xff\xd8\xff[\xc0-\xfe]/,
    WebP: /^RIFF....WEBP/s,
    EXR: /^v\/1\x01/,
    zip: /^PK\x03\x04/,
    gzip: /^\x1f\x8b\x08/,
};

export type SniffedFormat = keyof typeof signatures | "ESRI ASCII" | "markup";

/** One character for each byte. */
export function binaryText(bytes: Uint8Array, length: number): string {
    return String.fromCharCode(...bytes.subarray(0, length));
}

/** Text in UTF-8, or in UTF-16 with its byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
    const encoding = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[binaryText(bytes, 2)];
    return new TextDecoder(encoding).decode(bytes);
}

export function sniff(head: Uint8Array): SniffedFormat | null {
    const start = binaryText(head, 16);
    const format = Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0];
    if (format) {
        return format as SniffedFormat;
    }
    const text = decodeText(head.subarray(0, 2048));
    if (/^\W*ncols\W+\d/im.test(text)) {
        return "ESRI ASCII";
    }
    return /^\s*(<(!doctype|html|\?xml)|\{\s*"\w+")/i.test(text) ? "markup" : null;
}

export function readsByRange(head: Uint8Array): boolean {
    const start = binaryText(head, 16);
    return signatures.GeoTIFF.test(start) || signatures.PMTiles.test(start);
}
