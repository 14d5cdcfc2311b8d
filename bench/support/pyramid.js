// A tile service of generated mountains, and of fields to lay over them. Tiles are made when first asked for, and then kept.
import fs from "node:fs";
import encodeJpeg, { init as startJpeg } from "@jsquash/jpeg/encode.js";
import { encode } from "fast-png";
import { hash } from "../../tests/support/page/grounds.js";
import { world } from "./peers/course.js";

const size = 256;
const tileFolder = ".cache/pyramid";
export const pyramid = { tilesMade: 0 };

await startJpeg(new WebAssembly.Module(fs.readFileSync("node_modules/@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm")));

/** The red, green and blue of a height, as one number. Both keep about a tenth of a metre. */
const encodings = {
    terrarium: (height) => 32 * Math.round(8 * (height + 32768)),
    "terrain-rgb": (height) => Math.round(10 * (height + 10000)),
};

/** Adds one octave of value noise, whose lattice is `length` pixels wide, to a tile. */
function addOctave(heights, column, row, length, amplitude) {
    const [across, down] = [column, row].map((tile) =>
        Array.from({ length: size }, (_, pixel) => {
            const position = (tile * size + pixel + 0.5) / length;
            const part = position - Math.floor(position);
            return { cell: Math.floor(position) + amplitude, weight: part * part * (3 - 2 * part) };
        }),
    );
    const along = (x, y) => hash(x.cell, y) * (1 - x.weight) + hash(x.cell + 1, y) * x.weight;
    for (let at = 0; at < heights.length; at++) {
        const [x, y] = [across[at % size], down[Math.floor(at / size)]];
        heights[at] += amplitude * (along(x, y.cell) * (1 - y.weight) + along(x, y.cell + 1) * y.weight - 0.5);
    }
}

function makeTile(encoding, zoom, column, row) {
    const heights = new Float64Array(size * size).fill(1200);
    const pixel = 2 ** (world.maxZoom - zoom);
    // Each zoom leaves out the octaves that it cannot carry.
    for (let length = 512; length >= 2 * pixel; length /= 2) {
        addOctave(heights, column, row, length / pixel, Math.round(4.5 * length ** 0.92));
    }
    const data = new Uint8Array(3 * heights.length);
    heights.forEach((height, at) => {
        const color = encodings[encoding](height);
        data.set([color >> 16, color >> 8, color], 3 * at);
    });
    return encode({ width: size, height: size, channels: 3, data });
}

/** Patches of every size down to two pixels, so that each zoom shows whether it is sharp. */
async function makePhotoAsync(zoom, column, row) {
    const [tint, light] = [0, 1].map(() => new Float64Array(size * size));
    const pixel = 2 ** (world.imageryZoom - zoom);
    for (let length = 2048, octave = 0; length >= 2 * pixel; length /= 2, octave++) {
        addOctave(length >= 64 ? tint : light, column, row, length / pixel, 50 - octave);
    }
    const data = new Uint8ClampedArray(4 * tint.length);
    tint.forEach((brown, at) =>
        data.set([120 + 1.5 * brown + light[at], 130 + light[at], 80 + light[at], 255], 4 * at),
    );
    return new Uint8Array(await encodeJpeg({ data, width: size, height: size }, { quality: 85, progressive: false }));
}

/** Answers `/{encoding}/{z}/{x}/{y}.png` and `/photo/{z}/{x}/{y}.jpg`, and lets browsers keep the answers. */
export async function serveTile({ path }, response) {
    const [, kind, zoom, column, row, type] = /(terrarium|terrain-rgb|photo)\/(\d+)\/(\d+)\/(\d+)\.(png|jpg)/.exec(
        path,
    );
    const place = [zoom, column, row].map(Number);
    const file = `${tileFolder}/${kind}-${place.join("-")}.${type}`;
    if (!fs.existsSync(file)) {
        pyramid.tilesMade++;
        fs.mkdirSync(tileFolder, { recursive: true });
        fs.writeFileSync(file, kind === "photo" ? await makePhotoAsync(...place) : makeTile(kind, ...place));
    }
    response.type(type).set("Cache-Control", "max-age=3600").send(fs.readFileSync(file));
}
