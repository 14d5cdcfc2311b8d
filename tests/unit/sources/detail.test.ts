import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "@jest/globals";
import {
    CreateDetailedHeights,
    CreateHeightsFromArray,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreateSourceFromTiles,
    OpenHeightsAsync,
    OpenImageryAsync,
} from "../../../src/index.js";
import { alignSource } from "../../../src/sources/geo/align.js";
import { edgesOf } from "../../../src/sources/geo/edges.js";
import { gridOf, pngOf } from "../../support/fixtures.js";
import { roughHeights, terrainOf } from "../../support/ground.js";
import { box, largestDifference, loadAsync, range, read, untilAsync, watch } from "../../support/sources.js";

const hills = (x, z) => 90 * Math.sin(x / 70) * Math.cos(z / 90) + 0.2 * x;
const endless = (heightAt, spacing = 30) => CreateHeightsFromFunction(heightAt, { spacing });
const tile = box(0, 0, 64, 64);
const rootMeanSquare = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

/** What the detail adds to the smooth surface. */
async function reliefAsync(source, area = tile, options = {}) {
    const rough = await loadAsync(CreateDetailedHeights(source, options), 0, area);
    const smooth = await loadAsync(CreateDetailedHeights(source, { strength: 0 }), 0, area);
    return rough.map((height, at) => height - smooth[at]);
}

describe("detailed heights", () => {
    it.each([
        [2, 2, 1],
        [21, 6, { x: 24.9, z: 30.8 }],
    ])(
        "pass through the samples of a %i × %i source at each added level, and keep its own",
        async (width, height, spacing) => {
            const original = roughHeights(width, height, spacing);
            const source = CreateDetailedHeights(original, { levels: 3 });
            expect([source.width, source.height]).toEqual([8 * width - 7, 8 * height - 7]);
            expect(source.spacing).toEqual({ x: original.spacing.x / 8, z: original.spacing.z / 8 });
            expect(source.placement).toEqual(original.placement);
            for (const level of [0, 1, 2]) {
                const scale = 8 >> level;
                const fine = await loadAsync(source, level);
                const kept = gridOf(
                    Float32Array,
                    width,
                    height,
                    (x, y) => fine[scale * (y * (scale * (width - 1) + 1) + x)],
                );
                expect(kept).toEqual(read(original, 0));
                expect(largestDifference(fine, () => 0)).toBeLessThan(4);
            }
            expect([read(source, 3), read(source, 5)]).toEqual([read(original, 0), read(original, 2)]);
        },
    );

    it.each([
        ["hills", hills],
        ["terraces", (x, z) => Math.round(x / 170 + 2 * Math.sin(z / 400))],
    ])("are the same on %s wherever the tiles are cut", async (_, heightAt) => {
        const area = box(-48, -48, 48, 48);
        const sources = [64, 24].map((tileSize) =>
            Object.assign(CreateDetailedHeights(endless(heightAt), { levels: 2 }), { tileSize }),
        );
        const [a, b] = await Promise.all(sources.map((source) => loadAsync(source, 0, area)));
        expect(largestDifference(a, b)).toBe(0);
    });

    it("depend on the seed, and grow with the strength", async () => {
        const options = [{}, {}, { seed: 0.5 }, { strength: 2 }];
        const [a, again, other, doubled] = await Promise.all(
            options.map((each) => reliefAsync(endless(hills), tile, each)),
        );
        expect(largestDifference(a, again)).toBe(0);
        expect(largestDifference(a, other)).toBeGreaterThan(1);
        expect(largestDifference(doubled, (at) => 2 * a[at])).toBeLessThan(1e-3);
    });

    it("are rougher on slopes, and as rough 10,000 km out", async () => {
        const roughness = async (slope, start) => {
            const ramp = endless((x) => slope * (x - start / 16), 1);
            return rootMeanSquare(await reliefAsync(ramp, box(start, start, start + 128, start + 64)));
        };
        const [gentle, steep, far] = [await roughness(0.02, 0), await roughness(1, 0), await roughness(1, 16e7)];
        expect(gentle).toBeGreaterThan(0);
        expect(steep / gentle).toBeGreaterThan(4);
        expect(Math.abs(Math.log2(far / steep))).toBeLessThan(0.5);
    });

    it.each([0, 731.4])("leave water at %d m exactly flat up to its shore", async (level) => {
        const shore = endless((x, z) => level + Math.max(0, x - 60) * (2 + Math.sin(z)));
        const source = CreateDetailedHeights(shore);
        expect(range(await loadAsync(source, 0, box(0, 0, 33, 64)))).toEqual([level, level].map(Math.fround));
    });

    it("do not take the steps of a gentle slope in whole metres for water", async () => {
        const relief = await reliefAsync(endless((x) => Math.floor(x / 120)));
        expect(relief.filter((offset) => offset === 0).length).toBeLessThan(relief.length / 100);
    });

    it("smooth a bowl to the same bowl, with no crease, and a cliff with no ringing", async () => {
        const smoothAsync = (heightAt) =>
            loadAsync(CreateDetailedHeights(endless(heightAt, 16), { strength: 0 }), 0, tile);
        const bowl = (x, z) => ((x - 27) ** 2 + (z - 40) ** 2) / 50;
        expect(largestDifference(await smoothAsync(bowl), (at) => bowl(at % 64, at >> 6))).toBeLessThan(1e-4);
        expect(range(await smoothAsync((x, z) => (x + 0.4 * z > 40 ? 500 : 0)))).toEqual([0, 500]);
    });

    it("are the original with no levels added, and can be wrapped again", async () => {
        const original = roughHeights(5);
        expect(read(CreateDetailedHeights(original, { levels: 0 }), 0)).toEqual(read(original, 0));
        const once = CreateDetailedHeights(original, { levels: 1 });
        const twice = await loadAsync(CreateDetailedHeights(once, { levels: 1 }), 0);
        expect(gridOf(Float32Array, 9, 9, (x, y) => twice[2 * (17 * y + x)])).toEqual(await loadAsync(once, 0));
    });

    it("keep the georeference, and imagery where it was", async () => {
        const picture = pngOf(10, 10, (x) => x);
        const original = await OpenHeightsAsync(picture, { bounds: [10, -1, 12, 1] });
        const source = CreateDetailedHeights(original);
        expect(source.georeference).toBe(original.georeference);
        for (const options of [{}, { bounds: [11, 0, 13, 2] }]) {
            const imagery = await OpenImageryAsync(picture, options);
            expect(edgesOf(alignSource(imagery, source))).toEqual(edgesOf(alignSource(imagery, original)));
        }
    });

    it("follow the original's changes, at its levels and at their own", async () => {
        let lift = 0;
        const open = () =>
            CreateSourceFromTiles(
                ({ x, z, size }) =>
                    gridOf(Float32Array, size, size, (i, j) => hills(x + i, z + j) + (x + i === 17 ? lift : 0)),
                { tileSize: 16 },
            );
        const original = open();
        const source = CreateDetailedHeights(original, { levels: 2 });
        const [fine, coarse] = [watch(source, 0), watch(source, 2)];
        const before = await loadAsync(source, 0, tile);
        lift = 50;
        original.invalidate({ minX: 17, minZ: -9, maxX: 17, maxZ: 40 });
        const after = await loadAsync(source, 0, tile);
        expect(largestDifference(after, before)).toBeGreaterThan(0.1);
        expect(largestDifference(after, await loadAsync(CreateDetailedHeights(open(), { levels: 2 }), 0, tile))).toBe(
            0,
        );
        expect([fine.changes, coarse.changes]).toEqual([[[44, -60, 93, 185]], [[44, -60, 93, 185]]]);
    });

    it("pass on the original's faults once, and try again", async () => {
        let isDown = true;
        const original = CreateSourceFromTiles(
            ({ size }) => (isDown ? Promise.reject(new Error("503")) : new Float32Array(size * size)),
            { tileSize: 16 },
        );
        const source = CreateDetailedHeights(original, { levels: 1 });
        const watcher = watch(source, 0);
        watcher.hold(tile);
        await untilAsync(() => watcher.errors.length > 0);
        expect(source.pendingTiles).toBeGreaterThan(0);
        isDown = false;
        await untilAsync(() => source.has(0, tile));
        expect(watcher.errors).toEqual([{ message: "The tile function failed: 503", isFinal: false }]);
        await expect(loadAsync(CreateDetailedHeights(endless(() => NaN)), 0, tile)).rejects.toThrow(
            /must return a finite number/,
        );
    });

    it("let go of the original when disposed, and leave it open", async () => {
        const original = CreateSourceFromTiles(({ size }) => new Float32Array(size * size), { tileSize: 16 });
        const source = CreateDetailedHeights(original);
        const load = loadAsync(source, 0, tile);
        source.dispose();
        await expect(load).rejects.toThrow(/disposed/);
        expect(await loadAsync(original, 0, box(0, 0, 1, 1))).toEqual(Float32Array.of(0));
        expect(original.store.leases.size).toBe(0);
    });

    it("refuse what is not heights, and options out of range", () => {
        const heights = CreateHeightsFromArray([0, 0, 0, 0], { width: 2, height: 2 });
        expect(() => CreateDetailedHeights(Promise.resolve(heights))).toThrow(/await it first/);
        expect(() => CreateDetailedHeights(CreateImageryFromFunction(() => [0, 0, 0]))).toThrow(/source of heights/);
        for (const [option, value] of Object.entries({ levels: 17, seed: NaN, strength: -1 })) {
            expect(() => CreateDetailedHeights(heights, { [option]: value })).toThrow(`${option} must be`);
        }
    });
});

describe("a terrain with detail", () => {
    it("answers queries and picks from the detail", async () => {
        const source = CreateDetailedHeights(endless(hills, 16));
        const terrain = terrainOf(source);
        const height = await terrain.getHeightAtCoordinatesAsync(23, 9);
        expect(height).toBe(read(source, 0, box(23, 9, 24, 10))[0]);
        expect(Math.abs(height - hills(23, 9))).toBeGreaterThan(0.05);
        const { pickedPoint } = terrain.pickWithRay(new Ray(new Vector3(23, 500, 9), Vector3.Down()));
        expect(pickedPoint.y).toBeCloseTo(height, 4);
    });

    it("reaches as far as it does without", () => {
        for (const original of [endless(hills), roughHeights(70)]) {
            const added = terrainOf(CreateDetailedHeights(original)).levels - terrainOf(original).levels;
            expect(added).toBe(4);
        }
    });

    it("refuses a normalDetail that it does not have", () => {
        expect(() => terrainOf(endless(hills), { normalDetail: 3 })).toThrow(
            "normalDetail must be 1, 2 or 4, but it is 3.",
        );
        expect(() => terrainOf(endless(hills), { normalDetail: 4, gridSize: 2047 })).toThrow(
            /normalDetail must be 1 or 2/,
        );
    });
});

it("sixteen levels take a flat terrain from 9 km to 14 cm", async () => {
    const source = CreateDetailedHeights(
        endless(() => 7, 9000),
        { levels: 16 },
    );
    expect(source.spacing.x).toBeCloseTo(0.137, 3);
    expect(await terrainOf(source).getHeightAtCoordinatesAsync(1234.5, -99)).toBe(7);
});
