import { expect, test } from "@jest/globals";
import { Box } from "../../../../src/core/box.js";
import { earth } from "../../../../src/core/planet/body.js";
import { apron, Cube } from "../../../../src/core/planet/cube.js";
import { latitudeOf, longitudeOf, lonLatToUp, upToPoint } from "../../../../src/core/planet/ellipsoid.js";
import { box } from "../../../support/sources.js";
import {
    alphaAt,
    distanceToPath,
    feature,
    globe,
    layAsync,
    rectangle,
    texelsAsync,
    worstAlpha,
} from "../../../support/vectors.js";

const heights = globe({ equatorial: earth.radius, polar: 6356752.314245 });
/** 2^24 texels along a face. */
const finest = { spacing: 1 };
const corner = [45, (Math.atan(Math.SQRT1_2) * 180) / Math.PI];
const pointAt = (lon, lat) => [...upToPoint(earth, lonLatToUp(lon, lat, new Float64Array(3)), 0, new Float64Array(3))];

/** The texels within 10 of a place, on each face that has any, aprons included. Each has its longitude and latitude. */
async function aroundAsync(laid, level, [lon, lat], reach = 10) {
    const cube = Cube.Of(laid);
    const texels = [];
    for (let face = 0; face < 6; face++) {
        const position = cube.locate(lonLatToUp(lon, lat, new Float64Array(3)), new Float64Array(2), face);
        const [x, y] = position.map((at) => Math.round(at / 2 ** level));
        const area = box(x - reach, y - reach, x + reach, y + reach);
        area.intersectInPlace(cube.boxToRef(face, level, apron, false, new Box()));
        for (const texel of area.isEmpty ? [] : await texelsAsync(laid, level, area)) {
            const [u, v] = [texel.column, texel.row].map((at) => (at + 0.5) * 2 ** level);
            const up = cube.upToRef(u, v, new Float64Array(3), face);
            texels.push({ ...texel, face, lon: longitudeOf(up), lat: latitudeOf(up) });
        }
    }
    return texels;
}

test.each([
    ["a cube's corner", corner, 3],
    ["an edge", [-135, 10], 2],
    ["the date line", [180, -20], 1],
    ["the date line on an edge", [-180, 45], 2],
    ["the north pole", [0, 90], 1],
    ["the south pole", [77, -90], 1],
])("at %s a dot is round on every face, near and far", async (_, place, faces) => {
    for (const level of [0, 9, 17]) {
        const size = (earth.radius * Math.PI * 2 ** level) / 2 ** 25;
        for (const width of ["9px", 9 * size]) {
            const { laid } = await layAsync([feature("Point", place, { width })], heights, finest);
            const texels = await aroundAsync(laid, level, place);
            const expected = ({ lon, lat }) =>
                alphaAt(distanceToPath([pointAt(...place)], pointAt(lon, lat)) / size, 9);
            expect(new Set(texels.map(({ face }) => face)).size).toBe(faces);
            expect(worstAlpha(texels, expected)).toBeLessThan(5);
        }
    }
});

test.each([
    ["over a cube's corner", [corner[0] - 40, corner[1] - 30], [corner[0] + 40, corner[1] + 30], 0],
    ["over the date line, uncut", [160, 40], [-160, 50], 360],
    ["beyond 180°", [160, -40], [200, -50], 0],
])("a long line %s is straight in degrees, and has one width", async (_, from, to, turn) => {
    const { laid } = await layAsync([feature("LineString", [from, to], { width: "4px" })], heights, finest);
    const at = (share) => [from[0] + share * (to[0] + turn - from[0]), from[1] + share * (to[1] - from[1])];
    for (const level of [0, 10, 16]) {
        const size = laid.spacing.x * 2 ** level;
        const path = Array.from({ length: 41 }, (_, step) => pointAt(...at(0.5 + ((step - 20) * size) / 3e6)));
        const expected = ({ lon, lat }) => alphaAt(distanceToPath(path, pointAt(lon, lat)) / size, 4);
        expect(worstAlpha(await aroundAsync(laid, level, at(0.5)), expected)).toBeLessThan(14);
    }
});

const parallel = (latitude, from, to, step) =>
    Array.from({ length: (to - from) / step + 1 }, (_, at) => [from + at * step, latitude]);
const outlined = { color: "#0000ff80", outlineColor: "red", outlineWidth: "3px" };
const [west, east] = [[rectangle(170, -10, 180, 10)], [rectangle(-180, -10, -170, 10)]];

test.each([
    ["cut at the date line", [feature("MultiPolygon", [west, east], outlined)], [180, 0]],
    ["cut into two features", [west, east].map((rings) => feature("Polygon", rings, outlined)), [180, 0]],
    ["uncut", [feature("Polygon", [rectangle(170, -10, -170, 10)], outlined)], [180, 0]],
    ["of the whole globe", [feature("Polygon", [rectangle(-180, -90, 180, 90)], outlined)], [0, 90]],
    ["of a band", [feature("Polygon", [rectangle(-180, -20, 180, 20)], outlined)], [180, 0]],
    [
        "over a pole",
        [feature("Polygon", [[...parallel(-70, -180, 180, 10), [180, -90], [-180, -90]]], outlined)],
        [0, -90],
    ],
    ["round a pole", [feature("Polygon", [parallel(70, -175, 175, 10)], outlined)], [0, 90]],
    ["round a pole from −180 to 180", [feature("Polygon", [parallel(-70, -180, 180, 10)], outlined)], [0, -90]],
])("a polygon %s has no seam and no outline inside", async (_, features, place) => {
    const { laid } = await layAsync(features, heights, finest);
    for (const level of [0, 15]) {
        const texels = await aroundAsync(laid, level, place);
        const isBlue = ({ color }) => color[0] === 0 && color[2] === 255 && Math.abs(color[3] - 128) <= 2;
        expect(texels.filter(isBlue)).toHaveLength(400);
    }
});

test("a polygon covers what it holds and nothing else, on all faces of a coarse level", async () => {
    const rings = [rectangle(-100, -60, 130, 75), rectangle(-20, -20, 60, 50)];
    const { laid } = await layAsync([feature("Polygon", rings, { color: "red" })], heights, finest);
    const texels = await aroundAsync(laid, 18, corner, 400);
    const within = ({ lon, lat }, [[left, bottom], , [right, top]], margin) =>
        Math.min(lat - bottom, top - lat, Math.min(lon - left, right - lon) * Math.cos((lat * Math.PI) / 180)) > margin;
    const inside = texels.filter((texel) => within(texel, rings[0], 1.5) && !within(texel, rings[1], -1.5));
    const outside = texels.filter((texel) => !within(texel, rings[0], -1.5) || within(texel, rings[1], 1.5));
    expect(texels).toHaveLength(6 * 88 ** 2);
    expect(Math.min(inside.length, outside.length)).toBeGreaterThan(10_000);
    expect([worstAlpha(inside, () => 255), worstAlpha(outside, () => 0)]).toEqual([0, 0]);
});

test("features of a projected system lie on a planet, and not on its far side too", async () => {
    // 111° W, 36.14° N.
    const square = feature("Polygon", [rectangle(400_000, 3_900_000, 600_000, 4_100_000)], { color: "red" });
    const { laid } = await layAsync([square], heights, { ...finest, coordinates: "EPSG:32612" });
    expect(worstAlpha(await aroundAsync(laid, 2, [-111, 36.14]), () => 255)).toBe(0);
    const drawn = (await aroundAsync(laid, 18, corner, 400)).filter(({ color }) => color[3] > 0);
    expect(drawn.length).toBeGreaterThan(3);
    expect(Math.max(...drawn.map(({ lon, lat }) => Math.hypot(lon + 111, lat - 36.14)))).toBeLessThan(3);
});

test("a very wide feature moves no narrow one", async () => {
    const line = feature(
        "LineString",
        [
            [10, 89],
            [10, 89.5],
        ],
        { width: "3px" },
    );
    const wide = feature("Point", [0, 0], { width: 6e6 });
    const [alone, both] = await Promise.all(
        [[line], [line, wide]].map(async (features) =>
            aroundAsync((await layAsync(features, heights, finest)).laid, 0, [10, 89.2]),
        ),
    );
    expect(alone.filter(({ color }) => color[3] === 255).length).toBeGreaterThan(20);
    expect(worstAlpha(both, (texel) => alone[both.indexOf(texel)].color[3])).toBeLessThan(6);
});

test("a planet refuses features in a terrain's x and z", async () => {
    await expect(layAsync([], heights, { coordinates: "world" })).rejects.toThrow("A planet has no x and z");
});
