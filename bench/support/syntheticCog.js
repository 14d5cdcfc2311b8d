import zlib from "node:zlib";

const tileSize = 256;

/** A tile of rough 16-bit hills that repeats, as differences along each row. */
function deflatedTile() {
    const wave = (position, turns) => Math.sin((2 * Math.PI * position * turns) / tileSize);
    const heights = Int16Array.from({ length: tileSize ** 2 }, (_, at) => {
        const [x, y] = [at % tileSize, Math.floor(at / tileSize)];
        return 60 * wave(x, 1) * wave(y, 2) + 9 * wave(x + y, 7) + (((at * at) % 9973) % 11);
    });
    return zlib.deflateSync(heights.map((height, at) => height - (at % tileSize ? heights[at - 1] : 0)));
}

/** A COG with every overview and a full-size index, made in an instant: all its entries point to one tile. */
export function syntheticCog(side) {
    const tile = deflatedTile();
    const sides = Array.from({ length: Math.log2(side / tileSize) + 1 }, (_, level) => side >> level);
    const counts = sides.map((each) => (each / tileSize) ** 2);
    const directorySize = 2 + 12 * 11 + 4;
    let index = 8 + sides.length * directorySize;
    const header = Buffer.alloc(index + 8 * counts.reduce((sum, count) => sum + count));
    header.write("II*\0\x08", "latin1");
    sides.forEach((each, level) => {
        const count = counts[level];
        const table = (value) => {
            for (let entry = 0; entry < count; entry++) {
                index = header.writeUInt32LE(value, index);
            }
            return [count === 1 ? value : index - 4 * count, count];
        };
        const tags = {
            ...{ 254: [Math.sign(level)], 256: [each], 257: [each], 258: [16], 259: [8], 317: [2], 339: [2] },
            ...{ 322: [tileSize], 323: [tileSize], 324: table(header.length), 325: table(tile.length) },
        };
        let at = header.writeUInt16LE(11, 8 + level * directorySize);
        for (const [tag, [value, length = 1]] of Object.entries(tags)) {
            const longType = 4;
            for (const word of [Number(tag) + (longType << 16), length, value]) {
                at = header.writeUInt32LE(word, at);
            }
        }
        header.writeUInt32LE(level + 1 < sides.length ? at + 4 : 0, at);
    });
    return Buffer.concat([header, tile]);
}
