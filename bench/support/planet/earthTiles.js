// A generated Earth with detail at every zoom, as Web Mercator tiles and at single points.
import { addOctave, octaveAt } from "../tileNoise.js";
import { encodeHeights, encodePhotoAsync, serveTiles, tileSize } from "../tileService.js";
import { earth } from "./course.js";

/** A mean, and octaves from two pixels of the finest zoom up to a quarter of the world. */
function createField(finestZoom, mean, amplitudeOf) {
    const octaves = Array.from({ length: finestZoom + 6 }, (_, octave) => {
        const length = 2 ** (octave + 1);
        return { length, amplitude: Math.round(amplitudeOf(length, octave)) };
    });
    return {
        /** At shares of the map's width and height. */
        at(u, v) {
            const side = tileSize * 2 ** finestZoom;
            return octaves.reduce((sum, each) => sum + octaveAt(u * side, v * side, each.length, each.amplitude), mean);
        },
        /** Leaves out the octaves that the zoom cannot carry. */
        tile(zoom, column, row) {
            const values = new Float64Array(tileSize ** 2).fill(mean);
            for (const { length, amplitude } of octaves.slice(finestZoom - zoom)) {
                addOctave(values, column, row, length / 2 ** (finestZoom - zoom), amplitude);
            }
            return values;
        },
    };
}

export const heights = createField(earth.maxZoom, 2500, (length, octave) =>
    length <= 512 ? 4.5 * length ** 0.92 : 400 - octave,
);
export const light = createField(earth.imageryZoom, 0, (_, octave) => 45 - octave);
const tint = createField(earth.imageryZoom, 0, (_, octave) => octave);

export const serveEarthTile = serveTiles(
    ".cache/earth",
    (encoding, ...place) => encodeHeights(encoding, heights.tile(...place)),
    (...place) => encodePhotoAsync(tint.tile(...place), light.tile(...place)),
);
