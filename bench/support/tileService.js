// Serves generated Web Mercator tiles. They are made when first asked for, and then kept.
import fs from "node:fs";
import encodeJpeg, { init as startJpeg } from "@jsquash/jpeg/encode.js";
import { encode } from "fast-png";

export const tileSize = 256;
export const tileService = { tilesMade: 0 };

const shape = { width: tileSize, height: tileSize };

await startJpeg(new WebAssembly.Module(fs.readFileSync("node_modules/@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm")));

/** The red, green and blue of a height, as one number. Both keep about a tenth of a metre. */
const encodings = {
    terrarium: (height) => 32 * Math.round(8 * (height + 32768)),
    "terrain-rgb": (height) => Math.round(10 * (height + 10000)),
};

export function encodeHeights(encoding, heights) {
    const data = new Uint8Array(3 * heights.length);
    heights.forEach((height, at) => {
        const color = encodings[encoding](height);
        data.set([color >> 16, color >> 8, color], 3 * at);
    });
    return encode({ ...shape, channels: 3, data });
}

/** The colour of a field that is so much browner and lighter than the mean. */
export const colorOf = (tint, light) => [120 + 1.5 * tint + light, 130 + light, 80 + light, 255];

export async function encodePhotoAsync(tint, light) {
    const data = new Uint8ClampedArray(4 * tint.length);
    tint.forEach((brown, at) => data.set(colorOf(brown, light[at]), 4 * at));
    return new Uint8Array(await encodeJpeg({ ...shape, data }, { quality: 85, progressive: false }));
}

/** Answers `/{encoding}/{z}/{x}/{y}.png` and `/photo/{z}/{x}/{y}.jpg`, and lets browsers keep the answers. */
export function serveTiles(folder, makeHeights, makePhotoAsync) {
    const pattern = /(terrarium|terrain-rgb|photo)\/(\d+)\/(\d+)\/(\d+)\.(png|jpg)/;
    return async ({ path }, response) => {
        const [, kind, zoom, column, row, type] = pattern.exec(path);
        const place = [zoom, column, row].map(Number);
        const file = `${folder}/${kind}-${place.join("-")}.${type}`;
        if (!fs.existsSync(file)) {
            tileService.tilesMade++;
            fs.mkdirSync(folder, { recursive: true });
            fs.writeFileSync(file, kind === "photo" ? await makePhotoAsync(...place) : makeHeights(kind, ...place));
        }
        response.type(type).set("Cache-Control", "max-age=3600").send(fs.readFileSync(file));
    };
}
