import { describe, expect, it } from "@jest/globals";
import { Box } from "../../../../src/core/box.js";
import { DerivedSource } from "../../../../src/core/derivedSource.js";
import { earth } from "../../../../src/core/planet/body.js";
import { apron, Cube } from "../../../../src/core/planet/cube.js";
import { priorities } from "../../../../src/core/source.js";
import { CreateHeightsFromArray } from "../../../../src/sources/arraySource.js";
import { CreateHeightsFromFunction } from "../../../../src/sources/functionSources.js";
import { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "../../../../src/sources/open.js";
import { placeOnBody } from "../../../../src/sources/planet/placeOnBody.js";
import { CreatePlanetHeightsFromFunction } from "../../../../src/sources/planet/planetFunction.js";
import { CreateSourceFromTiles } from "../../../../src/sources/tiles/userTiles.js";
import {
    atlasOf,
    boxAround,
    compareEdgesAsync,
    corner,
    cornerEdges,
    degreesAsync,
    faces,
    globeHeight,
    largestMissAsync,
    largestStep,
    lonLatOf,
    nearestAsync,
    projectedAsync,
    samplesInAsync,
    upOf,
} from "../../../support/atlas.js";
import { gridOf, pngOf } from "../../../support/fixtures.js";
import { box, loadAsync, range, untilAsync, watch } from "../../../support/sources.js";

const arrayOf = (width, height, heightAt) =>
    CreateHeightsFromArray(gridOf(Float32Array, width, height, heightAt), { width, height });
const faceBox = (atlas, face, level, margin) =>
    Cube.Of(atlas).boxToRef(face, level, margin, atlas.format.hasPoints, new Box());

describe.each([
    ["areas from 180° W", () => degreesAsync(-178, 88, 4, 90, 45)],
    ["areas from 0°", () => degreesAsync(2, 88, 4, 90, 45)],
    ["points from 180° W to 180° E", () => degreesAsync(-180, 90, 4, 91, 46)],
    ["points from 0° that lack the last column", () => degreesAsync(0, 90, 4, 90, 46)],
    [
        "an equirectangular projection",
        () =>
            projectedAsync(
                "+proj=eqc +lon_0=180 +a=6378137 +b=6378137 +nadgrids=@null",
                [180, 0],
                445277.963,
                [90, 45],
            ),
    ],
    ["an array of 2 : 1", () => arrayOf(90, 45, (x, y) => globeHeight(upOf(4 * x - 178, 88 - 4 * y)))],
    ["an array of 2 : 1 cells", () => arrayOf(91, 46, (x, y) => globeHeight(upOf(4 * x - 180, 90 - 4 * y)))],
])("a whole body in %s", (_, openAsync) => {
    it("has its heights on every face and apron, across the seam and at the poles", async () => {
        const atlas = atlasOf(await openAsync());
        expect(Cube.Of(atlas).cells).toBe(64);
        for (const face of faces) {
            const samples = await samplesInAsync(atlas, 0, faceBox(atlas, face, 0, apron));
            const misses = samples.map(
                ({ up, value }) => Math.abs(value - globeHeight(up)) / (Math.abs(up[2]) > 0.95 ? 50 : 1),
            );
            expect(range(misses)[1]).toBeLessThan(1);
        }
    });

    it("has the same bits on both sides of each edge, at every level", async () => {
        const { cracks, heightCount } = await compareEdgesAsync(atlasOf(await openAsync()));
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(500);
    });
});

describe("a whole body", () => {
    it("is finite in all of every level, however coarse", async () => {
        const atlas = atlasOf(await degreesAsync(-178, 88, 4, 90, 45));
        for (const level of [1, 4, 5, 6, 7, 9, 12]) {
            expect((await loadAsync(atlas, level)).every((height) => Math.abs(height) < 4000)).toBe(true);
        }
    });

    it("has no walls that fan out from a pole, where columns crowd", async () => {
        const atlas = atlasOf(arrayOf(720, 360, (x) => 100 * ((x >> 2) & 1)));
        const area = boxAround(atlas, 0, upOf(0, 90), 16);
        expect(largestStep(await loadAsync(atlas, 0, area), area.size(0))).toBeLessThan(35);
    });

    /** 30 m samples, and the tiles that have been asked for. */
    function hugeSource() {
        const asked = [];
        const getTile = ({ level, column, row, size }) => (
            asked.push({ level, column, row }),
            new Float32Array(size * size).fill(7)
        );
        return { asked, source: CreateSourceFromTiles(getTile, { width: 1_296_000, height: 648_000 }) };
    }

    it("reads the level of its own resolution, and few tiles even at a pole", async () => {
        const { asked, source } = hugeSource();
        const atlas = atlasOf(source);
        await nearestAsync(atlas, 10, 20, 7);
        expect([...new Set(asked.splice(0).map(({ level }) => level))]).toEqual([5]);
        expect(await nearestAsync(atlas, 0, 90)).toEqual([7]);
        expect(asked.length).toBeLessThan(100);
    });

    it("asks for nothing beyond the apron", async () => {
        const { asked, source } = hugeSource();
        const atlas = atlasOf(source);
        const { max } = faceBox(atlas, 0, 3, 64);
        await loadAsync(atlas, 3, box(max[0], max[1] - 999, max[0] + 200, max[1] - 799));
        expect(asked).toEqual([]);
    });

    it("passes on its source's preload, and the priority of a lease", async () => {
        const asked = [];
        const getTile = ({ x, size }) => (asked.push(Math.sign(x)), new Float32Array(size * size));
        const atlas = atlasOf(CreateSourceFromTiles(getTile, { width: 8192, height: 4096, maxRequests: 1 }));
        const [west, east] = [-100, 100].map((longitude) => boxAround(atlas, 0, upOf(longitude, 10), 1));
        watch(atlas, 0, priorities.rest).hold(west);
        watch(atlas, 0, priorities.geometry).hold(east);
        await untilAsync(() => atlas.has(0, west));
        expect([asked[0], asked.at(-1), atlas.preload]).toEqual([1, -1, "view"]);
    });

    it("follows a change where it is, and leaves its source open and unheld", async () => {
        let height = 1;
        const source = CreateSourceFromTiles(({ size }) => new Float32Array(size * size).fill(height), {
            width: 2048,
            height: 1024,
        });
        const atlas = atlasOf(source);
        const { changes } = watch(atlas, 0);
        const readAsync = () =>
            Promise.all([nearestAsync(atlas, 45, 0), nearestAsync(atlas, 45, 0, 3), nearestAsync(atlas, -90, 0)]);
        await readAsync();
        height = 2;
        source.invalidate({ minX: 250, maxX: 262, minZ: -6, maxZ: 6 });
        expect(await readAsync()).toEqual([[2], [2], [1]]);
        expect(range(changes.map(([left, , right]) => right - left))[1]).toBeLessThan(200);
        atlas.dispose();
        expect([source.store.leases.size, source.listeners.size]).toEqual([0, 0]);
        expect([...(await loadAsync(source, 0, box(0, 0, 1, 1)))]).toEqual([2]);
    });

    it("reports its source's fault, and recovers", async () => {
        let isDown = true;
        const getTile = ({ size }) =>
            isDown ? Promise.reject(new Error("down")) : new Float32Array(size * size).fill(3);
        const atlas = atlasOf(CreateSourceFromTiles(getTile, { width: 256, height: 128 }));
        const [watcher, area] = [watch(atlas, 0), boxAround(atlas, 0, upOf(0, 0), 1)];
        watcher.hold(area);
        await untilAsync(() => watcher.errors.length);
        expect(watcher.errors[0]).toEqual({ message: "The tile function failed: down", isFinal: false });
        isDown = false;
        expect(await nearestAsync(atlas, 0, 0)).toEqual([3]);
    });

    it.each([
        ["imagery", OpenImageryAsync, 1],
        ["data", OpenDataMapAsync, 255],
    ])("takes %s of 2 : 1 from 180° W", async (_, openAsync, scale) => {
        const colorAt = (up) => [...up].map((part) => 140 + 100 * part);
        const image = pngOf(240, 120, (x, y) => colorAt(upOf(1.5 * x - 179.25, 89.25 - 1.5 * y)).map(Math.round));
        const atlas = atlasOf(await openAsync(image));
        expect(Cube.Of(atlas).cells).toBe(64);
        for (const face of faces) {
            const samples = await samplesInAsync(atlas, 0, faceBox(atlas, face, 0, apron));
            const misses = samples.flatMap(({ up, channels }) =>
                colorAt(up).map((part, at) => Math.abs(scale * channels[at] - part)),
            );
            expect(range(misses)[1]).toBeLessThan(2);
        }
    });
});

describe.each([
    ["UTM, over a corner", corner, () => projectedAsync("+proj=utm +zone=38", corner, 500, 100)],
    ["polar stereographic", [0, -90], () => projectedAsync("+proj=stere +lat_0=-90", [0, -90], 500, 100)],
    ["degrees, over a corner", corner, () => degreesAsync(44.75, 35.5, 0.005, 100, 100)],
    ["degrees, over the date line", [180, 45], () => degreesAsync(179.75, 45.25, 0.005, 100, 100)],
])("a region in %s", (_, place, openAsync) => {
    it("has its heights, which come down to 0 beyond it with no cliff", async () => {
        const atlas = atlasOf(await openAsync());
        expect(
            await largestMissAsync(atlas, 0, boxAround(atlas, 0, upOf(...place), 70, apron), globeHeight),
        ).toBeLessThan(0.02);
        const area = boxAround(atlas, 3, upOf(...place), 110);
        const heights = await loadAsync(atlas, 3, area);
        expect(heights).toContain(0);
        expect(largestStep(heights, area.size(0))).toBeLessThan(Math.abs(globeHeight(upOf(...place))) / 12);
        expect(await nearestAsync(atlas, place[0] + 180, -place[1])).toEqual([0]);
    });
});

describe("a region", () => {
    it("has the same bits on both sides of each edge, in any projection", async () => {
        const atlas = atlasOf(await projectedAsync("+proj=utm +zone=38", corner, 500, 100));
        const { cracks, heightCount } = await compareEdgesAsync(atlas, { edges: cornerEdges, at: [0.996, 1] });
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(300);
    });

    it("follows a change to its middle all the way out", async () => {
        let height = 100;
        const tiles = CreateSourceFromTiles(({ size }) => new Float32Array(size * size).fill(height), {
            width: 20,
            height: 20,
        });
        const { georeference, placement, spacing } = await degreesAsync(10, 20, 0.001, 20, 20);
        const atlas = atlasOf(new DerivedSource(tiles, { georeference, placement, spacing }));
        const [before] = await nearestAsync(atlas, 10.08, 20);
        height = 200;
        tiles.invalidate({ minX: 0, maxX: 1, minZ: 0, maxZ: 1 });
        expect(before).toBeGreaterThan(20);
        expect(await nearestAsync(atlas, 10.08, 20)).toEqual([2 * before]);
    });

    it("is clear outside, as imagery", async () => {
        const atlas = atlasOf(
            await OpenImageryAsync(
                pngOf(40, 40, () => [200, 90, 10]),
                { bounds: [10, 20, 12, 22] },
            ),
        );
        for (const { up, channels } of await samplesInAsync(atlas, 0, boxAround(atlas, 0, upOf(11, 21), 40))) {
            const [longitude, latitude] = lonLatOf(up);
            const isInside = Math.max(Math.abs(longitude - 11), Math.abs(latitude - 21)) < 1;
            expect(channels.join()).toBe(isInside ? "200,90,10,255" : "0,0,0,0");
        }
    });

    it("is read from both its ends where they nearly meet", async () => {
        const atlas = atlasOf(await degreesAsync(-176, 20, 1, 353, 41));
        for (const longitude of [-172, 172]) {
            expect(
                await largestMissAsync(atlas, 0, boxAround(atlas, 0, upOf(longitude, 0), 4), globeHeight),
            ).toBeLessThan(0.1);
        }
    });
});

describe("a source that cannot be placed", () => {
    it("is refused with the cure", async () => {
        const place = (source) => () => placeOnBody("heights", source, earth);
        expect(place(CreateHeightsFromFunction(() => 0))).toThrow(
            /The heights .* endless.*CreatePlanetHeightsFromFunction/,
        );
        expect(place(arrayOf(9, 9, () => 0))).toThrow(/9 × 9 are not the 2 : 1 .* bounds/);
        expect(place(CreatePlanetHeightsFromFunction(() => 0, { radius: 5000 }))).toThrow(
            /a radius of 5000 m. Give both the same radius/,
        );
        const unnamed = new Blob(["ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 100\n1 2 3 4"]);
        expect(place(await OpenHeightsAsync(unnamed))).toThrow(/projection option/);
        expect(place(await projectedAsync("+proj=laea +lat_0=1", [0, 1], 1.7e6, 10))).toThrow(/gdalwarp/);
    });
});
