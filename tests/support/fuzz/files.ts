// Small valid files of the formats that GDAL does not write.
import zlib from "node:zlib";
import { zxyToTileId } from "pmtiles";
import { pngOf, terrarium } from "../fixtures.js";

export const asc =
    "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2.5\nNODATA_value -1\n1.5 2 3\n4 -1 6.25\n";

export const tile = pngOf(32, 32, () => terrarium(7));

/** A PNG from its chunks, each a name and then its bytes. */
export function packPng(chunks) {
    const packed = chunks.map(([name, bytes]) => {
        const named = Buffer.concat([Buffer.from(name), Buffer.from(bytes)]);
        const frame = Buffer.alloc(8);
        frame.writeUInt32BE(bytes.length);
        // gzip ends with the same checksum, low byte first, and then a length.
        frame.writeUInt32BE(zlib.gzipSync(named).subarray(-8).readUInt32LE(), 4);
        return Buffer.concat([frame.subarray(0, 4), named, frame.subarray(4)]);
    });
    return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...packed]);
}

/** The chunks of an 8 × 8 PNG whose `length` bytes of rows are all 0. */
function pngChunks(depth, colorType, isInterlaced, length, ...others) {
    const header = [0, 0, 0, 8, 0, 0, 0, 8, depth, colorType, 0, 0, Number(isInterlaced)];
    return [["IHDR", header], ...others, ["IDAT", zlib.deflateSync(Buffer.alloc(length))], ["IEND", []]];
}

export const pngs = [
    pngChunks(16, 0, false, 8 * 17, ["tRNS", [0, 9]]),
    pngChunks(8, 6, false, 8 * 33),
    pngChunks(4, 0, false, 8 * 5),
    pngChunks(2, 3, true, 34, ["PLTE", [0, 0, 0, 9, 9, 9, 80, 80, 80, 99, 99, 99]], ["tRNS", [255, 0]]),
];

/** An archive, by default of `tile` alone. `addresses` are in the order of their ids. */
export function pmtiles({
    address = [0, 0, 0],
    addresses = [address],
    image = tile,
    images = addresses.map(() => image),
    metadata = { encoding: "terrarium" },
    type = 2,
    compression = 1,
    bounds = [-180, -85, 180, 85],
} = {}) {
    const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
    const header = Buffer.alloc(127);
    const ids = addresses.map((each) => zxyToTileId(...each));
    const columns = [
        (id, at) => id - (ids[at - 1] ?? 0),
        () => 1,
        (_, at) => images[at].length,
        (_, at) => (at ? 0 : 1),
    ];
    const parts = [
        Buffer.from([ids.length, ...columns.flatMap((column) => ids.map(column))].flatMap(varint)),
        Buffer.from(JSON.stringify(metadata)),
        Buffer.of(),
        Buffer.concat(images),
    ];
    header.write("PMTiles\x03");
    parts.reduce((offset, { length }, index) => {
        header.writeUInt32LE(offset, 8 + 16 * index);
        header.writeUInt32LE(length, 16 + 16 * index);
        return offset + length;
    }, header.length);
    header.set([1, 1, compression, type, addresses[0][0], addresses.at(-1)[0]], 96);
    bounds.forEach((degrees, index) => header.writeInt32LE(degrees * 1e7, 102 + 4 * index));
    return Buffer.concat([header, ...parts]);
}

/** An EXR of floats, not compressed. `channels` has a function of column and row for each name. */
export function exr(channels = { R: () => 0 }, width = 2, height = 2) {
    const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);
    const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
    const attribute = (name, type, value) => [Buffer.from(`${name}\0${type}\0`), integers(value.length), value];
    const names = Object.keys(channels).sort();
    const list = names.flatMap((name) => [Buffer.from(`${name}\0`), integers(2, 0, 1, 1)]);
    const header = Buffer.concat([
        Buffer.from("v/1\x01\x02\0\0\0"),
        ...attribute("channels", "chlist", Buffer.concat([...list, Buffer.of(0)])),
        ...attribute("compression", "compression", Buffer.of(0)),
        ...attribute("dataWindow", "box2i", integers(0, 0, width - 1, height - 1)),
        ...attribute("displayWindow", "box2i", integers(0, 0, width - 1, height - 1)),
        ...attribute("lineOrder", "lineOrder", Buffer.of(0)),
        Buffer.of(0),
    ]);
    const rows = Array.from({ length: height }, (_, row) => {
        const values = names.flatMap((name) =>
            Array.from({ length: width }, (_, column) => channels[name](column, row)),
        );
        return Buffer.concat([integers(row, 4 * values.length), floats(...values)]);
    });
    const offsets = rows.map(({ length }, row) => integers(header.length + 8 * height + row * length, 0));
    return Buffer.concat([header, ...offsets, ...rows]);
}
