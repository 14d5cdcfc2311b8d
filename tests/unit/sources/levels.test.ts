import { describe, expect, it } from "@jest/globals";
import { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf } from "../../support/fixtures.js";
import { box, largestDifference, loadAsync, range, wholeLevel } from "../../support/sources.js";

const openFloats = (width, height, valueAt, options) =>
    OpenHeightsAsync(gridOf(Float32Array, width, height, valueAt), {
        width,
        height,
        sampleType: "float32",
        ...options,
    });

describe("the levels of heights", () => {
    it.each([
        [258, 131],
        [129, 2],
    ])("keep a ramp of %i × %i the same ramp, beyond the edges too", async (width, height) => {
        const source = await openFloats(width, height, (column, row) => 3 * column + row);
        for (let level = 0; level < 11; level++) {
            const columns = wholeLevel(source, level).size(0);
            const ramp = (at) => (3 * (at % columns) - Math.floor(at / columns)) * 2 ** level + height - 1;
            expect(largestDifference(await loadAsync(source, level), ramp)).toBeLessThan(1e-3);
        }
    });

    it.each([NaN, -Infinity, -9999, -32768, -3.4028235e38, 3.4e38])(
        "keep no trace of the no-data value %p",
        async (noData) => {
            const source = await openFloats(40, 30, (column, row) =>
                Math.hypot(column - 20, row - 9) < 8 ? 70 : noData,
            );
            for (let level = 0; level < 8; level++) {
                expect(largestDifference(await loadAsync(source, level), () => 70)).toBeLessThan(1e-3);
            }
        },
    );

    it("fill a hole smoothly across tiles, and the same with no cache and in any order", async () => {
        const slope = (column, row) => (Math.hypot(column - 128, row - 30) < 20 ? NaN : 2 * column);
        const [first, second] = await Promise.all([
            openFloats(200, 61, slope),
            openFloats(200, 61, slope, { cacheBytes: 0 }),
        ]);
        const filled = await loadAsync(first, 0);
        expect(largestDifference(filled, (at) => 2 * (at % 200))).toBeLessThan(4);
        expect(await loadAsync(second, 0, box(128, 30, 200, 31))).toEqual(filled.slice(30 * 200 + 128, 31 * 200));
    });

    it("fill with a given height, and take a given no-data value or none", async () => {
        const read = async (options) => [
            ...(await loadAsync(await openFloats(2, 2, (i, j) => [5, -9999, 0.1, 7][i + 2 * j], options), 0)),
        ];
        expect(await read({ fill: 0 })).toEqual([Math.fround(0.1), 7, 5, 0]);
        expect(await read({ fill: 1, noData: 0.1 })).toEqual([1, 7, 5, -9999]);
        expect(await read({ fill: 1, noData: null })).toEqual([Math.fround(0.1), 7, 5, -9999]);
    });

    it("are flat at 0 for a file with no data at all", async () => {
        expect(range(await loadAsync(await openFloats(9, 9, () => NaN), 0))).toEqual([0, 0]);
    });
});

describe("the levels of imagery", () => {
    it("keep every grey that is constant", async () => {
        const source = await OpenImageryAsync(pngOf(512, 3, (column) => column >> 1));
        expect(await loadAsync(source, 1, box(0, 1, 256, 2))).toEqual(
            gridOf(Uint8Array, 256, 1, (grey) => [grey, grey, grey, 255]),
        );
    });

    it("average in linear light, and take no colour from clear texels", async () => {
        const texels = [
            [0, 0, 0, 255],
            [255, 255, 255, 255],
            [255, 0, 0, 0],
            [0, 90, 0, 255],
        ];
        const source = await OpenImageryAsync(pngOf(4, 1, (column) => texels[column]));
        expect([...(await loadAsync(source, 1))]).toEqual([188, 188, 188, 255, 0, 90, 0, 128]);
    });

    it("weigh a last, partial texel by what it covers", async () => {
        const source = await OpenDataMapAsync(pngOf(5, 1, (column) => (column === 4 ? 255 : 0)));
        expect((await loadAsync(source, 3))[0]).toBeCloseTo(0.2, 6);
    });

    it.each([0, 1, 2, 12])("wrap at level %i without drifting, many turns away", async (level) => {
        const wave = (position) => 0.5 + 0.5 * Math.sin((2 * Math.PI * position) / 301);
        const source = await OpenDataMapAsync(
            pngOf(301, 1, (column) => Math.round(65535 * wave(column + 0.5)), 16),
            { wrap: true },
        );
        const values = (await loadAsync(source, level, box(-5000, 0, -4600, 1))).filter((_, at) => at % 4 === 0);
        // What a shift by an eighth of a texel does where the wave is steepest.
        const tolerance = (Math.PI / 301 / 8) * 2 ** Math.min(level, 2);
        expect(largestDifference(values, (at) => (level > 8 ? 0.5 : wave((at - 4999.5) * 2 ** level)))).toBeLessThan(
            tolerance,
        );
    });
});

describe("a data map", () => {
    it("keeps 16 bits, and averages each channel on its own", async () => {
        const source = await OpenDataMapAsync(
            pngOf(2, 1, (column) => (column ? [65535, 0, 0, 0] : [1, 65535, 0, 65535]), 16),
        );
        expect([...(await loadAsync(source, 0))]).toEqual([Math.fround(1 / 65535), 1, 0, 1, 1, 0, 0, 0]);
        expect(largestDifference(await loadAsync(source, 1), [32768 / 65535, 0.5, 0, 0.5])).toBeLessThan(1e-7);
    });
});
