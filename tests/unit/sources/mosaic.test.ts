import { describe, expect, it } from "@jest/globals";
import { CreateHeightsFromArray } from "../../../src/sources/arraySource.js";
import { alignSource } from "../../../src/sources/geo/align.js";
import { edgesOf } from "../../../src/sources/geo/edges.js";
import { CreateMosaic } from "../../../src/sources/mosaic/mosaic.js";
import { OpenImageryAsync } from "../../../src/sources/open.js";
import { CreatePlanetHeightsFromFunction } from "../../../src/sources/planet/planetFunction.js";
import { CreateSourceFromTiles } from "../../../src/sources/tiles/userTiles.js";
import {
    atlasOf,
    boxAround,
    compareEdgesAsync,
    corner,
    cornerEdges,
    degreesAsync,
    globeHeight,
    largestMissAsync,
    largestStep,
    nearestAsync,
    projectedAsync,
    upOf,
} from "../../support/atlas.js";
import { pngOf } from "../../support/fixtures.js";
import { terrainOf } from "../../support/ground.js";
import { box, loadAsync, range, sampleAtAsync } from "../../support/sources.js";

const raised = (up) => globeHeight(up) + 200;
const worldAsync = () => degreesAsync(0, 90, 2, 181, 91);
const finerAsync = {
    degrees: ([longitude, latitude]) => degreesAsync(longitude - 2, latitude + 2, 0.05, 81, 81, raised),
    UTM: (place) => projectedAsync(`+proj=utm +zone=${Math.ceil((place[0] + 180) / 6)}`, place, 5000, 81, raised),
};

function valueAtAsync(source, longitude, latitude) {
    const { x, z } = source.georeference.lonLatToWorld(longitude, latitude);
    return sampleAtAsync(source, x, z);
}

describe.each(["degrees", "UTM"])("a mosaic with finer heights in %s", (system) => {
    it("is flat on the base's map, at the finest spacing, and fades from one to the other", async () => {
        const base = await worldAsync();
        const mosaic = CreateMosaic([base, await finerAsync[system]([-112, 36])]);
        expect([mosaic.width, mosaic.spacing.x, mosaic.placement]).toEqual([
            180 * 64 + 1,
            base.spacing.x / 64,
            base.placement,
        ]);
        expect((await valueAtAsync(mosaic, -111.5, 36.7))[0]).toBeCloseTo(raised(upOf(-111.5, 36.7)), 1);
        expect((await valueAtAsync(mosaic, 21, -33))[0]).toBeCloseTo(globeHeight(upOf(21, -33)), 0);
        const [x, y] = [248 * 32, 126 * 32];
        const step = largestStep(await loadAsync(mosaic, 0, box(x - 90, y - 90, x + 90, y + 90)), 180);
        expect([step > 10, step < 30]).toEqual([true, true]);
        expect(await loadAsync(mosaic, 7, box(0, 0, 40, 40))).toEqual(await loadAsync(base, 1, box(0, 0, 40, 40)));
    });

    it("lies on both sides of a flat base's seam", async () => {
        const mosaic = CreateMosaic([await worldAsync(), await finerAsync[system]([0.1, 50])]);
        for (const longitude of [0.5, 358.9]) {
            expect((await valueAtAsync(mosaic, longitude, 50))[0]).toBeCloseTo(raised(upOf(longitude, 50)), 1);
        }
    });

    it.each([
        ["a file", worldAsync],
        [
            "a function",
            () =>
                CreatePlanetHeightsFromFunction((...point) => globeHeight(point.slice(0, 3).map((at) => at / 6e6)), {
                    radius: 6e6,
                    spacing: 2e5,
                }),
        ],
    ])("has no cliff and no crack over the corner of a planet of %s", async (_, openAsync) => {
        const atlas = atlasOf(CreateMosaic([await openAsync(), await finerAsync[system](corner)]));
        expect(await largestMissAsync(atlas, 0, boxAround(atlas, 0, upOf(...corner), 30, 12), raised)).toBeLessThan(
            0.1,
        );
        expect(await largestMissAsync(atlas, 0, boxAround(atlas, 0, upOf(-45, 0), 20, 12), globeHeight)).toBeLessThan(
            0.3,
        );
        const area = boxAround(atlas, 1, upOf(...corner), 100);
        expect(largestStep(await loadAsync(atlas, 1, area), area.size(0))).toBeLessThan(40);
        const { cracks, heightCount } = await compareEdgesAsync(atlas, { edges: cornerEdges, at: [0.975, 1] });
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(300);
    });
});

describe("a mosaic", () => {
    it("lays imagery over a whole body, which shows where that is clear, on a plane and on a planet", async () => {
        const base = await OpenImageryAsync(pngOf(64, 32, () => [0, 0, 255]));
        const finer = await OpenImageryAsync(
            pngOf(64, 64, (x) => [255, 0, 0, x < 32 ? 255 : 0]),
            { bounds: [10, 20, 18, 28] },
        );
        const mosaic = CreateMosaic([base, finer]);
        expect(edgesOf(mosaic)).toEqual(edgesOf(base));
        const [red, blue] = [
            [255, 0, 0, 255],
            [0, 0, 255, 255],
        ];
        for (const readAsync of [
            (...place) => valueAtAsync(mosaic, ...place),
            (...place) => nearestAsync(atlasOf(mosaic), ...place),
        ]) {
            expect(await Promise.all([12, 16, 9].map((longitude) => readAsync(longitude, 24)))).toEqual([
                red,
                blue,
                blue,
            ]);
            const [mixedRed, , mixedBlue] = await readAsync(10.5, 24);
            expect(Math.min(mixedRed, mixedBlue)).toBeGreaterThan(150);
        }
        const heights = await degreesAsync(11.5, 25, 0.1, 11, 11);
        expect(await sampleAtAsync(alignSource(mosaic, heights), 0, 0)).toEqual(red);
    });

    it("puts later sources on top, takes mosaics, and is a terrain's heights", async () => {
        const levelAsync = (height, step) => degreesAsync(10 - 20 * step, 20 * step, step, 41, 41, () => height);
        const [base, middle, top] = await Promise.all([levelAsync(1, 0.04), levelAsync(2, 0.01), levelAsync(3, 0.002)]);
        const terrain = terrainOf(CreateMosaic([CreateMosaic([base, middle]), top]));
        expect(await Promise.all([0, 1e4, 5e4].map((x) => terrain.getHeightAtCoordinatesAsync(x, 0)))).toEqual([
            3, 2, 1,
        ]);
    });

    it("loads no base that is hidden, and follows changes", async () => {
        const heights = [1, 5];
        const asked = [0, 0];
        const [base, finer] = [256, 2048].map((width, at) =>
            CreateSourceFromTiles(({ size }) => (asked[at]++, new Float32Array(size * size).fill(heights[at])), {
                width,
                height: width / 2,
            }),
        );
        const mosaic = CreateMosaic([base, finer]);
        const area = box(0, 400, 2041, 410);
        expect(range(await loadAsync(mosaic, 0, area))).toEqual([5, 5]);
        expect(asked[0]).toBe(0);
        heights[1] = 6;
        finer.invalidate({ minX: 0, maxX: 9, minZ: -110, maxZ: -100 });
        expect(range(await loadAsync(mosaic, 0, area))).toEqual([5, 6]);
        mosaic.dispose();
        expect([base.listeners.size, finer.listeners.size]).toEqual([0, 0]);
    });

    it("refuses an order that hides a finer source", async () => {
        const [world, degrees, utm, apart] = await Promise.all([
            worldAsync(),
            finerAsync.degrees([-1, 36]),
            finerAsync.UTM([-112, 36]),
            degreesAsync(0, 40, 0.5, 21, 21),
        ]);
        const order = /Source 1 of the mosaic is coarser than source 0 .*\[base, \.\.\.finer\]/;
        expect(() => CreateMosaic([degrees, world])).toThrow(order);
        expect(() => CreateMosaic([utm, CreateMosaic([world, degrees])])).toThrow(order);
        expect(() => CreateMosaic([CreatePlanetHeightsFromFunction(() => 0), utm, world])).toThrow(/2 .* source 1/);
        expect(() => CreateMosaic([world, world, degrees, utm, apart])).not.toThrow();

        const [ground, clouds, town] = await Promise.all([
            OpenImageryAsync(pngOf(16, 8, () => 0)),
            OpenImageryAsync(pngOf(8, 4, () => 0)),
            OpenImageryAsync(
                pngOf(8, 8, () => 0),
                { bounds: [10, 20, 11, 21] },
            ),
        ]);
        expect(() => CreateMosaic([town, ground])).toThrow(order);
        expect(() => CreateMosaic([ground, town, clouds])).not.toThrow();
    });

    it("refuses what it cannot lay out", async () => {
        const base = await worldAsync();
        const square = CreateHeightsFromArray([0, 0, 0, 0], { width: 2, height: 2 });
        const imagery = await OpenImageryAsync(pngOf(4, 2, () => 0));
        expect(() => CreateMosaic(base)).toThrow("must be an array: [base, ...finer]");
        expect(() => CreateMosaic([base, Promise.resolve(base)])).toThrow(/Source 1 of the mosaic .*await it first/);
        expect(() => CreateMosaic([base, imagery])).toThrow(/must be heights, as the base is/);
        expect(() => CreateMosaic([base, square])).toThrow(/Source 1 .* no georeference.* bounds/);
        expect(() => CreateMosaic([base, CreatePlanetHeightsFromFunction(() => 0)])).toThrow(/only the base/);
    });
});
