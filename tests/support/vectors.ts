import { CreateHeightsFromArray, CreatePlanetHeightsFromFunction, OpenVectorsAsync } from "../../src/index.js";
import { loadAsync } from "./sources.js";

/** A feature that carries its style, for `ownStyle`. */
export const feature = (type, coordinates, style = {}, id = undefined) => ({
    type: "Feature",
    id,
    properties: { style },
    geometry: { type, coordinates },
});

export const ownStyle = ({ properties }) => properties.style;

export const collection = (...features) => ({ type: "FeatureCollection", features });

export const rectangle = (left, bottom, right, top) => [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
    [left, bottom],
];

/** Level ground with the origin in its middle. */
export const plain = (cells, spacing = 1) =>
    CreateHeightsFromArray(new Float32Array((cells + 1) ** 2), { width: cells + 1, height: cells + 1, spacing });

export const globe = (radius = 6378137) => CreatePlanetHeightsFromFunction(() => 0, { radius });

/** Features with their own styles, as imagery on the grid of some heights. */
export async function layAsync(features, heights, options = {}) {
    const vectors = await OpenVectorsAsync(collection(...features), { style: ownStyle, ...options });
    return { vectors, laid: vectors.layOn(heights, false) };
}

/** Each texel of a box, with its column and row. */
export async function texelsAsync(laid, level, area) {
    const bytes = await loadAsync(laid, level, area);
    return Array.from({ length: area.cellCount }, (_, at) => ({
        column: area.min[0] + (at % area.size(0)),
        row: area.min[1] + Math.floor(at / area.size(0)),
        color: bytes.subarray(4 * at, 4 * at + 4),
    }));
}

/** By the number of rings' edges that a ray crosses. */
export function isInside(rings, x, y) {
    let inside = false;
    for (const ring of rings) {
        for (let at = 0, before = ring.length - 1; at < ring.length; before = at++) {
            const [a, b] = [ring[before], ring[at]];
            inside = inside !== (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]));
        }
    }
    return inside;
}

/** In any number of dimensions. */
export function distanceToPath(path, point) {
    let least = Infinity;
    for (let at = 0; at < path.length; at++) {
        const [from, to] = [path[at], path[at + 1] ?? path[at]];
        let [along, length, square] = [0, 0, 0];
        for (let axis = 0; axis < point.length; axis++) {
            along += (point[axis] - from[axis]) * (to[axis] - from[axis]);
            length += (to[axis] - from[axis]) ** 2;
        }
        const share = Math.max(0, Math.min(1, along / length || 0));
        for (let axis = 0; axis < point.length; axis++) {
            square += (point[axis] - from[axis] - share * (to[axis] - from[axis])) ** 2;
        }
        least = Math.min(least, square);
    }
    return Math.sqrt(least);
}

/** The alpha of a texel at a distance from the middle of a line that is at least a texel wide. */
export const alphaAt = (distance, width) => 255 * Math.max(0, Math.min(1, width / 2 + 0.5 - distance));

export const worstAlpha = (texels, expected) =>
    texels.reduce((worst, texel) => Math.max(worst, Math.abs(texel.color[3] - expected(texel))), 0);
