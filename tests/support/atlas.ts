import proj4 from "proj4";
import { Box } from "../../src/core/box.js";
import { axisAlong, axisOf, Cube, faceBeyond, signOf } from "../../src/core/planet/cube.js";
import { latitudeOf, longitudeOf, lonLatToUp } from "../../src/core/planet/ellipsoid.js";
import { earth } from "../../src/core/planet/body.js";
import { OpenHeightsAsync } from "../../src/sources/open.js";
import { bodyOf, placeOnBody } from "../../src/sources/planet/placeOnBody.js";
import { gridOf } from "./fixtures.js";
import { box, loadAsync } from "./sources.js";

export const faces = [0, 1, 2, 3, 4, 5];
export const atlasOf = (source) => placeOnBody(source.kind, source, bodyOf(source) ?? earth);
export const upOf = (longitude, latitude) => lonLatToUp(longitude, latitude, new Float64Array(3));
export const lonLatOf = (up) => [longitudeOf(up), latitudeOf(up)];
export const levelsOf = (atlas) => Array.from({ length: Math.log2(Cube.Of(atlas).cells) }, (_, level) => level);

/** The samples of a level within `reach` of a place, as far as its face and `margin` more go. */
export function boxAround(atlas, level, up, reach, margin = 0) {
    const cube = Cube.Of(atlas);
    const [x, y] = cube.locate(up, new Float64Array(2));
    const [column, row] = [x, y].map((at) => Math.floor(at / 2 ** level));
    const face = cube.boxToRef(cube.faceAt(x, y), level, margin, atlas.format.hasPoints, new Box());
    return face.intersectInPlace(box(column - reach, row - reach, column + reach + 1, row + reach + 1));
}

/** Each sample of a box, with its place and its channels. */
export async function samplesInAsync(atlas, level, area) {
    const [cube, values] = [Cube.Of(atlas), await loadAsync(atlas, level, area)];
    const [channels, middle] = atlas.format.hasPoints ? [1, 0] : [4, 0.5];
    return Array.from({ length: area.cellCount }, (_, at) => {
        const [x, y] = [area.min[0] + (at % area.size(0)), area.min[1] + Math.floor(at / area.size(0))];
        const up = cube.upToRef((x + middle) * 2 ** level, (y + middle) * 2 ** level, new Float64Array(3));
        return { up, value: values[channels * at], channels: [...values.subarray(channels * at, channels * (at + 1))] };
    });
}

/** The channels of the sample that is nearest to a place. */
export async function nearestAsync(atlas, longitude, latitude, level = 0) {
    const position = Cube.Of(atlas).locate(upOf(longitude, latitude), new Float64Array(2));
    const [x, y] = position.map((at) => Math.floor(at / 2 ** level + (atlas.format.hasPoints ? 0.5 : 0)));
    return [...(await loadAsync(atlas, level, box(x, y, x + 1, y + 1)))];
}

/** The largest difference between a box's samples and a function of their places. */
export async function largestMissAsync(atlas, level, area, expected) {
    const samples = await samplesInAsync(atlas, level, area);
    return samples.reduce((most, { up, value }) => Math.max(most, Math.abs(value - expected(up))), 0);
}

/** Each of the cube's twelve edges, as the two faces that share it. */
export const cubeEdges = faces.flatMap((face) =>
    [0, 1]
        .flatMap((along) => [false, true].map((isHigh) => [face, faceBeyond(face, along, isHigh)]))
        .filter(([, other]) => other > face),
);

/** A run of samples on the edge that a face shares with another, `inset` samples inside it. `from` counts from a corner. */
export function edgeBox(atlas, level, face, other, from, count, inset = 0) {
    const area = Cube.Of(atlas).boxToRef(face, level, 0, true, new Box());
    const across = axisAlong(face, 0) === axisOf(other) ? 0 : 1;
    area.min[across] = signOf(other) > 0 ? area.max[across] - 1 - inset : area.min[across] + inset;
    area.max[across] = area.min[across] + 1;
    area.max[1 - across] = Math.min(area.max[1 - across], area.min[1 - across] + from + count);
    area.min[1 - across] += from;
    return area;
}

/**
 * Compares the bits of what two faces have on their edge, in runs around shares of its length.
 * Gives where they differ, and how many different heights it saw.
 */
export async function compareEdgesAsync(
    atlas,
    { levels = levelsOf(atlas), edges = cubeEdges, at = [0, 0.37, 1] } = {},
) {
    const [cracks, heights] = [[], new Set()];
    for (const level of levels) {
        const side = Cube.Of(atlas).cells / 2 ** level;
        const starts = new Set(at.map((share) => Math.max(0, Math.min(Math.round(share * side) - 12, side - 23))));
        for (const [[face, other], from] of edges.flatMap((edge) => [...starts].map((start) => [edge, start]))) {
            const [ours, theirs] = await Promise.all([
                loadAsync(atlas, level, edgeBox(atlas, level, face, other, from, 24)),
                loadAsync(atlas, level, edgeBox(atlas, level, other, face, from, 24)),
            ]);
            ours.forEach((height) => heights.add(height));
            if (!ours.every((height, index) => Number.isFinite(height) && Object.is(height, theirs[index]))) {
                cracks.push({ level, face, other, from });
            }
        }
    }
    return { cracks, heightCount: heights.size };
}

/** Smooth on the whole globe, and like itself under no turn or mirror. It spans about ±1,700 m. */
export const globeHeight = ([x, y, z]) => 900 * x + 500 * y * z + 700 * z + 300 * Math.sin(5 * y + 1);

/** Heights in degrees, whose first sample is that of the north-west. */
export function degreesAsync(west, north, step, columns, rows, heightAt = globeHeight) {
    const values = gridOf(Float32Array, columns, rows, (x, y) => heightAt(upOf(west + x * step, north - y * step)));
    const corner = `xllcenter ${west}\nyllcenter ${north - (rows - 1) * step}`;
    const text = `ncols ${columns}\nnrows ${rows}\n${corner}\ncellsize ${step}\n${values.join(" ")}`;
    return OpenHeightsAsync([new File([text], "map.asc"), new File(["Projection GEOGRAPHIC\nDatum WGS84"], "map.prj")]);
}

/** Heights in a projection, around a place. `size` is the side of a square, or columns and rows. */
export function projectedAsync(definition, place, step, size, heightAt = globeHeight) {
    const projection = proj4(definition);
    const [columns, rows = columns] = [size].flat();
    const [left, bottom] = projection
        .forward([...place])
        .map((at, axis) => at - (step * ([columns, rows][axis] - 1)) / 2);
    const values = gridOf(Float32Array, columns, rows, (x, y) =>
        heightAt(upOf(...projection.inverse([left + x * step, bottom + (rows - 1 - y) * step]))),
    );
    const header = `ncols ${columns}\nnrows ${rows}\nxllcenter ${left}\nyllcenter ${bottom}\ncellsize ${step}`;
    return OpenHeightsAsync(new Blob([`${header}\n${values.join(" ")}`]), { projection });
}

/** The place where faces 0, 2 and 4 meet, and the edges that do. */
export const corner = [45, (Math.asin(3 ** -0.5) * 180) / Math.PI];
export const cornerEdges = [
    [0, 2],
    [0, 4],
    [2, 4],
];

/** The largest difference between two samples of a box that are neighbours. */
export function largestStep(heights, width) {
    const stepTo = (at, other) => Math.abs(heights[at] - heights[other]) || 0;
    return heights.reduce((most, _, at) => Math.max(most, stepTo(at, at - width), at % width && stepTo(at, at - 1)), 0);
}
