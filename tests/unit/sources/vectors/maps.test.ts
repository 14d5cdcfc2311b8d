import { expect, test } from "@jest/globals";
import proj4 from "proj4";
import { DerivedSource } from "../../../../src/core/derivedSource.js";
import { place } from "../../../../src/sources/geo/place.js";
import { systemOfCodeAsync } from "../../../../src/sources/geo/readSystem.js";
import { box, wholeLevel } from "../../../support/sources.js";
import {
    alphaAt,
    distanceToPath,
    feature,
    layAsync,
    plain,
    rectangle,
    texelsAsync,
    worstAlpha,
} from "../../../support/vectors.js";

/** Heights of 65 × 65 samples with their top left corner at a point of a map. */
async function mapAsync(epsg, origin, step, rotation = undefined) {
    const georeference = {
        ...(await systemOfCodeAsync(epsg, epsg === 4326)),
        origin,
        pixelSize: [step[0], -step[1]],
        rotation,
    };
    return new DerivedSource(plain(64), place({ width: 65, height: 65, georeference }, {}));
}

const worldOf = ({ placement, spacing }, level, { column, row }) => [
    placement.x + ((column + 0.5) * 2 ** level - 0.5) * spacing.x,
    placement.z + ((row + 0.5) * 2 ** level - 0.5) * spacing.z,
];

test.each([
    ["degrees", 4326, [10, 61], [0.02, 0.01]],
    ["degrees from 170 to 190", 4326, [170, 10], [0.3, 0.3]],
    ["Web Mercator", 3857, [1e6, 9e6], [3000, 3000]],
    ["UTM", 32612, [400_000, 4_100_000], [2000, 2000]],
    ["UTM, turned", 32612, [400_000, 4_100_000], [2000, 2000], [500, 500]],
    ["feet", 2227, [6_000_000, 2_100_000], [1000, 1000]],
    ["a polar projection", 3031, [-300_000, 500_000], [10_000, 10_000]],
])("on heights in %s a line lies where their georeference puts it", async (_, ...map) => {
    const heights = await mapAsync(...map);
    const { georeference, spacing } = heights;
    const [lon, lat] = georeference.worldToLonLat(0, 0);
    const ends = [-1, 1].map((side) => [lon + side * spacing.x * 2e-4, lat + side * spacing.z * 5e-5]);
    const { laid } = await layAsync([feature("LineString", ends, { width: "4px" })], heights, { spacing: 20 });
    const top = Math.log2(laid.width / 64);
    for (const level of [0, top]) {
        const size = Math.sqrt(laid.spacing.x * laid.spacing.z) * 2 ** level;
        const path = Array.from({ length: 61 }, (_, step) => {
            const share = 0.5 + (step / 60 - 0.5) * Math.min(1, 4 * 2 ** (level - top));
            return Object.values(
                georeference.lonLatToWorld(...[0, 1].map((at) => ends[0][at] + share * (ends[1][at] - ends[0][at]))),
            );
        });
        const middle = laid.width / 2 ** (level + 1);
        const texels = await texelsAsync(laid, level, box(middle - 20, middle - 20, middle + 20, middle + 20));
        expect(texels.filter(({ color }) => color[3] === 255).length).toBeGreaterThan(30);
        expect(
            worstAlpha(texels, (texel) => alphaAt(distanceToPath(path, worldOf(laid, level, texel)) / size, 4)),
        ).toBeLessThan(12);
    }
});

test.each([
    ["degrees from −180", 4326, [-180, 90], [360 / 65, 180 / 65]],
    ["degrees from 0", 4326, [0, 90], [360 / 65, 180 / 65]],
    ["Web Mercator", 3857, [-20037508, 20037508], [616538, 616538]],
    ["an equidistant cylinder", 4087, [-20037508, 10018754], [616538, 308269]],
    ["a polar projection", 3413, [-4e6, 4e6], [123_000, 123_000]],
])("on a whole map in %s, polygons cover what they hold", async (_, ...map) => {
    const heights = await mapAsync(...map);
    const shapes = [rectangle(-40, -30, 50, 70), rectangle(155, 20, -155, 75)];
    const { laid } = await layAsync(
        shapes.map((ring) => feature("Polygon", [ring], { color: "red" })),
        heights,
        { spacing: heights.spacing.x },
    );
    const texels = await texelsAsync(laid, 0, wholeLevel(laid, 0));
    const holds = (texel) => {
        const [lon, lat] = heights.georeference.worldToLonLat(...worldOf(laid, 0, texel));
        return (lon > -40 && lon < 50 && lat > -30 && lat < 70) || (Math.abs(lon) > 155 && lat > 20 && lat < 75);
    };
    const isClear = ({ column, row }) =>
        new Set([-0.6, 0.6].flatMap((x) => [-0.6, 0.6].map((y) => holds({ column: column + x, row: row + y }))))
            .size === 1;
    const clear = texels.filter(isClear);
    expect(clear.filter(holds).length).toBeGreaterThan(300);
    expect(worstAlpha(clear, (texel) => 255 * holds(texel))).toBe(0);
});

test.each([0, 1])(
    "side %i of a projection of the whole globe has its half of a line on the date line",
    async (side) => {
        const heights = await mapAsync(4087, [-20350594, 10175297], [626172, 313086]);
        const shape = feature("LineString", rectangle(175, 0, -175, 0).slice(0, 2), { width: "4px" });
        const { laid } = await layAsync([shape], heights, { spacing: 2e4 });
        const [x, y] = [side * (laid.width - 200), laid.height / 2];
        const texels = await texelsAsync(laid, 0, box(x, y, x + 200, y + 1));
        const longitudeOf = (texel) => Math.abs(heights.georeference.worldToLonLat(...worldOf(laid, 0, texel))[0]);
        const clear = texels.filter((texel) => Math.abs(longitudeOf(texel) - 175) > 0.6);
        expect(worstAlpha(clear, (texel) => 255 * (longitudeOf(texel) > 175))).toBe(0);
    },
);

test.each([
    ["its own system", 32612, [400_000, 4_100_000], [30, 30]],
    ["degrees", 4326, [-112.125, 37.041], [3e-4, 3e-4]],
])("a point of a projected file lies where proj4 puts it, on heights in %s", async (_, ...map) => {
    const heights = await mapAsync(...map);
    const point = [400_700, 4_099_200];
    const { laid } = await layAsync([feature("Point", point, { width: "9px" })], heights, {
        coordinates: "EPSG:32612",
        spacing: 40,
    });
    const world = Object.values(heights.georeference.lonLatToWorld(...proj4("+proj=utm +zone=12").inverse(point)));
    const size = Math.sqrt(laid.spacing.x * laid.spacing.z);
    const texels = await texelsAsync(laid, 0, wholeLevel(laid, 0));
    expect(texels.filter(({ color }) => color[3] === 255).length).toBeGreaterThan(40);
    expect(
        worstAlpha(texels, (texel) => alphaAt(distanceToPath([world], worldOf(laid, 0, texel)) / size, 9)),
    ).toBeLessThan(3);
});
