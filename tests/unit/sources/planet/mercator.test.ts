import { describe, expect, it } from "@jest/globals";
import { apron, Cube } from "../../../../src/core/planet/cube.js";
import { mercator, mercatorSide } from "../../../../src/sources/geo/mercator.js";
import { CreateMosaic } from "../../../../src/sources/mosaic/mosaic.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../../src/sources/open.js";
import {
    atlasOf,
    boxAround,
    compareEdgesAsync,
    cubeEdges,
    degreesAsync,
    globeHeight,
    largestMissAsync,
    largestStep,
    lonLatOf,
    nearestAsync,
    samplesInAsync,
    upOf,
} from "../../../support/atlas.js";
import { pngOf, terrarium } from "../../../support/fixtures.js";
import { loadAsync, range } from "../../../support/sources.js";

const size = 64;

/** A service whose pixels are a function of their place and zoom, and the tiles that it has been asked for. */
async function serviceAsync(valueAt, maxZoom, openAsync = OpenHeightsAsync) {
    const asked = [];
    const isHeights = openAsync === OpenHeightsAsync;
    const fetch = async (url) => {
        const [zoom, column, row] = String(url).match(/\d+/g).slice(-3).map(Number);
        asked.push(zoom);
        const metres = (tile, pixel) => ((tile + (pixel + 0.5) / size) / 2 ** zoom - 0.5) * mercatorSide;
        const pixelAt = (x, y) => valueAt(upOf(...mercator.inverse([metres(column, x), -metres(row, y)])), zoom);
        return new Response(pngOf(size, size, isHeights ? (x, y) => terrarium(pixelAt(x, y)) : pixelAt));
    };
    const source = await openAsync("http://127.0.0.1/{z}/{x}/{y}.png", {
        fetch,
        maxZoom,
        encoding: isHeights ? "terrarium" : undefined,
    });
    return { source, asked, atlas: atlasOf(source) };
}

describe("a Web Mercator service on a planet", () => {
    it("has its heights, also across the date line and where zooms meet", async () => {
        const { atlas } = await serviceAsync(globeHeight, 7);
        expect(Cube.Of(atlas).cells).toBe(4096);
        for (const place of [
            [10, 20],
            [180, -5],
            [-90, 45],
            [30, -69.3],
            [180, 84],
        ]) {
            for (const level of [0, 2]) {
                const area = boxAround(atlas, level, upOf(...place), 10, apron);
                expect(await largestMissAsync(atlas, level, area, globeHeight)).toBeLessThan(0.2);
            }
        }
    });

    it("has the same bits on both sides of each edge, although its zooms differ", async () => {
        const { atlas } = await serviceAsync((up, zoom) => globeHeight(up) + 100 * zoom, 2);
        const { cracks, heightCount } = await compareEdgesAsync(atlas, { at: [0, 0.4, 0.5, 1] });
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(1000);
    });

    it("has the same bits at fine levels too, where most tiles are placed by a mesh", async () => {
        // A third of the way along a polar face's edge, only its own tiles reach the latitude where zooms change.
        const { atlas } = await serviceAsync(([x, y, z]) => 3000 * Math.sin(400 * (x + 2 * y + 3 * z)), 8);
        const { cracks, heightCount } = await compareEdgesAsync(atlas, {
            levels: [1],
            edges: cubeEdges.filter(([face]) => face === 1),
            at: [0.34, 1],
        });
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(100);
    });

    it("reads coarser zooms towards the poles, with no step between them", async () => {
        const { atlas, asked } = await serviceAsync((_, zoom) => 100 * zoom, 12);
        for (const [latitude, zoom] of [
            [0, 11],
            [-36, 11],
            [55, 10],
            [75, 9],
            [-82, 8],
        ]) {
            asked.length = 0;
            expect(await nearestAsync(atlas, 20, latitude, 2)).toEqual([100 * zoom]);
            expect(range(asked)).toEqual([zoom, zoom]);
            expect(asked.length).toBeLessThanOrEqual(9);
        }
        const area = boxAround(atlas, 2, upOf(20, 45), 40);
        const heights = await loadAsync(atlas, 2, area);
        expect(range(heights)).toEqual([1000, 1100]);
        expect(largestStep(heights, area.size(0))).toBeLessThan(10);
    });

    it("closes each pole with a cap that has no streaks, and ends at the rim's mean", async () => {
        const stripes = (up) => 1000 * Math.sign(up[2]) + 300 * Math.sin((lonLatOf(up)[0] * Math.PI) / 9);
        const { atlas } = await serviceAsync(stripes, 5);
        for (const sign of [-1, 1]) {
            const inner = await loadAsync(atlas, 1, boxAround(atlas, 1, upOf(0, 90 * sign), 12));
            expect(range(inner)).toEqual([expect.closeTo(1000 * sign, -1), expect.closeTo(1000 * sign, -1)]);
            const rim = boxAround(atlas, 0, upOf(4.5, 85 * sign), 8);
            const heights = await loadAsync(atlas, 0, rim);
            const [low, high] = range(heights);
            expect(high - low).toBeGreaterThan(500);
            expect(largestStep(heights, rim.size(0))).toBeLessThan(160);
        }
    });

    it("needs only coarse tiles for a cap, of imagery too", async () => {
        const { atlas, asked } = await serviceAsync(([x]) => (x > 0 ? [255, 0, 0] : [0, 0, 255]), 16, OpenImageryAsync);
        asked.length = 0;
        const samples = await samplesInAsync(atlas, 0, boxAround(atlas, 0, upOf(0, 90), 3));
        // Half of the light, in sRGB.
        expect(new Set(samples.map(({ channels }) => channels.map((part) => Math.round(part / 4)).join()))).toEqual(
            new Set(["47,0,47,64"]),
        );
        expect(range(asked)[1]).toBeLessThanOrEqual(3);
    });

    it("leaves the poles to the base of a mosaic", async () => {
        const { source } = await serviceAsync(() => 500, 3);
        const atlas = atlasOf(CreateMosaic([await degreesAsync(-178, 88, 4, 90, 45, () => 20), source]));
        expect([await nearestAsync(atlas, 180, 0), await nearestAsync(atlas, 0, 88)]).toEqual([[500], [20]]);
    });
});
