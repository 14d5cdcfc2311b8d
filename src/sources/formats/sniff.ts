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

export type SniffedFormat = keyof typeof signatures | "ESRI ASCII" | "XYZ" | "TileJSON" | "markup";

/** One character for each byte. */
export function binaryText(bytes: Uint8Array, length: number): string {
    return String.fromCharCode(...bytes.subarray(0, length));
}

/** Text in UTF-8, or in UTF-16 with its byte-order mark. */
export function decodeText(bytes: Uint8Array, options?: TextDecoderOptions): string {
    const encoding = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[binaryText(bytes, 2)];
    return new TextDecoder(encoding, options).decode(bytes);
}

export function sniff(head: Uint8Array): SniffedFormat | null {
    const start = binaryText(head, 16);
    const format = Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0];
    if (format) {
        return format as SniffedFormat;
    }
    const text = decodeText(head.subarray(0, 2048));
    if (/^\W*ncols\W+\d/im.test(text) || (/^\W*north\W+\d/im.test(text) && /^\W*cols\W+\d/im.test(text))) {
        return "ESRI ASCII";
    }
    if (/^\s*\{/.test(text) && /"tilejson"\s*:|"tiles"\s*:\s*\[\s*"/.test(decodeText(head))) {
        return "TileJSON";
    }
    if (/^\s*(<(!doctype|html|\?xml)|\{\s*"\w+")/i.test(text)) {
        return "markup";
    }
    // XYZ has no signature, so it takes a few lines to tell.
    const points = text.split(/[\r\n]+/).filter(looksLikePoint);
    return points.length >= 4 && !/[\0-\x08\x0e-\x19]/.test(text) ? "XYZ" : null;
}

/** Whether a line of text has at least two numbers, and more numbers than other words. */
export function looksLikePoint(line: string): boolean {
    const words = line.match(/[^\s,;|"]+/g) ?? [];
    const numbers = words.filter((word) => /^[-−+]?\.?\d[\d.e+-]*$/i.test(word)).length;
    return numbers >= 2 && 2 * numbers > words.length;
}

/** Formats that are not read. They are known by name, so that none is taken for RAW. */
const foreignSignatures = {
    DTED: /^(UHL|VOL|HDR)1[ \d]{6}/,
    "USGS DEM": /^[ -~\0]{144}( {5}[\d ]){3}[ -~]{300,}\d[DE][+-]\d/,
    "JPEG 2000": /^\0\0\0\x0cjP {2}|^\xff\x4f\xff\x51/,
    "NetCDF or HDF": /^CDF[\x01\x02\x05]\0|^\x89HDF\r\n|^\x0e\x03\x13\x01/,
    "GeoPackage or MBTiles": /^SQLite format 3/,
    "Erdas Imagine": /^EHFA_HEADER_TAG/,
    Surfer: /^DS(AA|BB|RB)/,
    Terragen: /^TERRAGENTERRAIN/,
    "Binary Terrain": /^binterr1/,
    "PDS or ISIS": /^(PDS_VERSION_ID|ODL_VERSION_ID|Object\s*=\s*IsisCube)/,
    "R raster or ER Mapper": /^(\[general\]|DatasetHeader Begin)/,
    HF2: /^HF2\0/,
    PGM: /^P[256]\s+(#|\d+\s+\d)/,
    GIF: /^GIF8[79]a/,
    BMP: /^BM....\0\0\0\0....[\x0c\x28\x38\x6c\x7c]\0\0\0/s,
    "AVIF or HEIF": /^....ftyp/s,
    Photoshop: /^8BPS\0/,
    DDS: /^DDS \x7c\0\0\0/,
    KTX: /^\xabKTX /,
    "Radiance HDR": /^#\?(RADIANCE|RGBE)/,
    LAS: /^LASF/,
    "7z, RAR or tar": /^7z\xbc\xaf\x27\x1c|^Rar!\x1a\x07|^.{257}ustar/s,
};

/** Refuses a file of a known format that is not read, and says how to convert it. */
export function checkNotForeign(head: Uint8Array, name: string): void {
    const start = binaryText(head, 1024);
    const format =
        Object.entries(foreignSignatures).find(([, signature]) => signature.test(start))?.[0] ??
        (/\.(sdat|rst|gri)$/i.test(name) && "SAGA, Idrisi or R raster");
    if (format) {
        const cure =
            { LAS: "Make a grid of its points with pdal", "7z, RAR or tar": "Unpack it" }[format] ??
            `Convert it with \`gdal_translate -of COG ${name || "FILE"} out.tif\``;
        throw new Error(`Its format, ${format}, is not supported. ${cure}.`);
    }
}

export function readsByRange(head: Uint8Array): boolean {
    const start = binaryText(head, 16);
    return signatures.GeoTIFF.test(start) || signatures.PMTiles.test(start);
}
