// A tile service of generated mountains, and of fields to lay over them.
import { world } from "./peers/course.js";
import { addOctave } from "./tileNoise.js";
import { encodeHeights, encodePhotoAsync, serveTiles, tileSize as size } from "./tileService.js";

function makeTile(encoding, zoom, column, row) {
    const heights = new Float64Array(size * size).fill(1200);
    const pixel = 2 ** (world.maxZoom - zoom);
    // Each zoom leaves out the octaves that it cannot carry.
    for (let length = 512; length >= 2 * pixel; length /= 2) {
        addOctave(heights, column, row, length / pixel, Math.round(4.5 * length ** 0.92));
    }
    return encodeHeights(encoding, heights);
}

/** Patches of every size down to two pixels, so that each zoom shows whether it is sharp. */
async function makePhotoAsync(zoom, column, row) {
    const [tint, light] = [0, 1].map(() => new Float64Array(size * size));
    const pixel = 2 ** (world.imageryZoom - zoom);
    for (let length = 2048, octave = 0; length >= 2 * pixel; length /= 2, octave++) {
        addOctave(length >= 64 ? tint : light, column, row, length / pixel, 50 - octave);
    }
    return encodePhotoAsync(tint, light);
}

export const serveTile = serveTiles(".cache/pyramid", makeTile, makePhotoAsync);
