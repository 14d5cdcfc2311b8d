import { describe, expect, it } from "@jest/globals";
import { levelOfGrid } from "../../../../src/core/edits/saved/levelOfGrid.js";
import { gridOf } from "../../../../src/core/edits/saved/savedGrid.js";
import { apron, Cube } from "../../../../src/core/planet/cube.js";
import { CreateDetailedHeights } from "../../../../src/sources/detail/detailedHeights.js";
import { CreateMosaic } from "../../../../src/sources/mosaic/mosaic.js";
import { CreatePlanetHeightsFromFunction } from "../../../../src/sources/planet/planetFunction.js";
import { CreatePlanetNoiseHeights } from "../../../../src/sources/planet/planetNoise.js";
import { CreateSourceFromTiles } from "../../../../src/sources/tiles/userTiles.js";
import {
    atlasOf,
    boxAround,
    compareEdgesAsync,
    corner,
    cornerEdges,
    cubeEdges,
    degreesAsync,
    edgeBox,
    nearestAsync,
    upOf,
} from "../../../support/atlas.js";
import { box, largestDifference, loadAsync, range } from "../../../support/sources.js";

const radius = 6e6;
/** Samples 2.3 km apart, of hills that are about 60 km wide. */
const hillsOf = (height) =>
    CreatePlanetHeightsFromFunction((x, y, z) => height * Math.sin((x + y) / 1e4) * Math.cos((z - 0.3 * x) / 1.3e4), {
        radius,
        spacing: 2400,
    });
const rootMeanSquare = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

async function reliefAsync(original, levels, level, place) {
    const [rough, smooth] = [1, 0].map((strength) => atlasOf(CreateDetailedHeights(original, { levels, strength })));
    const area = boxAround(rough, level, upOf(...place), 30);
    return largestDifference(await loadAsync(rough, level, area), await loadAsync(smooth, level, area));
}

describe("detail on a planet", () => {
    it.each([
        ["a function", () => hillsOf(1500), 12, cubeEdges],
        ["noise", () => CreatePlanetNoiseHeights({ radius: 1000, spacing: 8 }), 5, cornerEdges],
        ["a file", () => degreesAsync(-178, 88, 4, 90, 45), 6, cornerEdges],
        [
            "a mosaic",
            async () =>
                CreateMosaic([await degreesAsync(-178, 88, 4, 90, 45), await degreesAsync(40, 40, 0.25, 40, 40)]),
            4,
            cornerEdges,
        ],
    ])("over %s has the same bits on both sides of each edge", async (_, openAsync, levels, edges) => {
        const atlas = atlasOf(CreateDetailedHeights(await openAsync(), { levels }));
        const asked = {
            levels: [0, atlas.addedLevels - 3, atlas.addedLevels - 1].filter((level) => level >= 0),
            edges,
            at: [0.37, 1],
        };
        const { cracks, heightCount } = await compareEdgesAsync(atlas, asked);
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(200);
    });

    it("is as rough across an edge as beside it, and the apron goes on into the next face", async () => {
        const atlas = atlasOf(CreateDetailedHeights(hillsOf(1500), { levels: 6 }));
        // In an edge's middle, the lines of two faces run straight on.
        const from = Cube.Of(atlas).cells / 2 - 100;
        const lineAsync = (face, other, inset) => loadAsync(atlas, 0, edgeBox(atlas, 0, face, other, from, 200, inset));
        const bendOf = ([a, b, c]) => rootMeanSquare(b.map((height, at) => a[at] - 2 * height + c[at]));
        const across = bendOf([await lineAsync(0, 2, 1), await lineAsync(0, 2, 0), await lineAsync(2, 0, 1)]);
        const beside = bendOf(await Promise.all([30, 31, 32].map((inset) => lineAsync(0, 2, inset))));
        expect(Math.abs(Math.log2(across / beside))).toBeLessThan(0.6);
        const [beyond, next] = [await lineAsync(0, 2, -apron), await lineAsync(2, 0, apron)];
        expect(largestDifference(beyond, next)).toBeLessThan(0.02 * apron * atlas.spacing.x);
    });

    it("passes through the original's samples, keeps its levels, and takes its saved edits", async () => {
        const original = await degreesAsync(-178, 88, 4, 90, 45);
        const [plain, atlas] = [atlasOf(original), atlasOf(CreateDetailedHeights(original, { levels: 5 }))];
        expect(levelOfGrid(gridOf(plain), atlas, true)).toBe(3);
        const area = boxAround(plain, 0, upOf(...corner), 5);
        const [{ min, max }, samples, width] = [area, await loadAsync(plain, 0, area), area.size(0)];
        expect(await loadAsync(atlas, 3, area)).toEqual(samples);
        const fine = await loadAsync(atlas, 0, box(8 * min[0], 8 * min[1], 8 * max[0], 8 * max[1]));
        expect(largestDifference(samples, (at) => fine[64 * (at - (at % width)) + 8 * (at % width)])).toBeLessThan(
            1e-3,
        );
    });

    it("gives mountains valleys, plains a few metres, and water nothing", async () => {
        expect(await reliefAsync(hillsOf(1500), 6, 2, [10, 20])).toBeGreaterThan(150);
        const plains = await reliefAsync(hillsOf(15), 6, 2, [10, 20]);
        expect([plains > 1, plains < 20]).toEqual([true, true]);
        expect(await reliefAsync(hillsOf(0), 6, 2, [10, 20])).toBe(0);
    });

    it("stops at the finest cube that there is", () => {
        const atlas = atlasOf(CreateDetailedHeights(hillsOf(1), { levels: 16 }));
        expect([Cube.Of(atlas).cells, atlas.addedLevels]).toEqual([2 ** 24, 12]);
    });

    it("gives a mosaic's base relief from its own spacing down", async () => {
        const mosaic = CreateMosaic([hillsOf(1500), await degreesAsync(10, 20, 0.0005, 40, 40)]);
        expect(await reliefAsync(mosaic, 2, 4, [50, 20])).toBeGreaterThan(100);
        const atlas = atlasOf(CreateDetailedHeights(mosaic, { levels: 3 }));
        expect(levelOfGrid(gridOf(atlasOf(mosaic)), atlas, true)).toBeGreaterThan(0);
    });

    it("follows the original's changes, and lets go of it when disposed", async () => {
        let height = 1;
        const original = CreateSourceFromTiles(({ size }) => new Float32Array(size * size).fill(height), {
            width: 256,
            height: 128,
        });
        const source = CreateDetailedHeights(original, { levels: 5 });
        const atlas = atlasOf(source);
        expect(await nearestAsync(atlas, 5, 5)).toEqual([1]);
        height = 2;
        original.invalidate();
        expect(range(await loadAsync(atlas, 0, boxAround(atlas, 0, upOf(5, 5), 4)))).toEqual([2, 2]);
        [atlas, source].forEach((each) => each.dispose());
        expect(original.listeners.size).toBe(0);
    });
});
