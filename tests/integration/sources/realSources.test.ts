import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "@jest/globals";
import { serveFiles } from "../../../scripts/fileServer.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import { box, largestDifference, loadAsync, range, wholeLevel } from "../../support/sources.js";

describeWithData("sources from real files", () => {
    let server, expected;
    const urlOf = (name) => `${server.url}/data/${name}`;
    const heightAtAsync = async (source, col, row) =>
        (await loadAsync(source, 0, box(col, source.height - 1 - row, col + 1, source.height - row)))[0];
    /** The height under a pixel of a map tile, found through the georeference. */
    const tileHeightAsync = async (source, [zoom, x, y], size, { col, row }) => {
        const [u, v] = [(x + (col + 0.5) / size) / 2 ** zoom, (y + (row + 0.5) / size) / 2 ** zoom];
        const point = source.georeference.lonLatToWorld(
            360 * u - 180,
            (Math.atan(Math.sinh(Math.PI * (1 - 2 * v))) * 180) / Math.PI,
        );
        const [i, j] = ["x", "z"].map((axis) => (point[axis] - source.placement[axis]) / source.spacing[axis]);
        expect(i).toBeCloseTo(Math.round(i), 3);
        expect(j).toBeCloseTo(Math.round(j), 3);
        return heightAtAsync(source, Math.round(i), source.height - 1 - Math.round(j));
    };
    beforeAll(async () => {
        server = await serveFiles({ "/data": dataFolder });
        expected = JSON.parse(fs.readFileSync(path.join(dataFolder, "expected.json"), "utf8"));
    });
    afterAll(() => server.close());

    it("downloads under 30% of the Grand Canyon for one view, and no byte twice", async () => {
        const name = "dem/grand-canyon-N36W113.cog.tif";
        const ranges = [];
        const source = await OpenHeightsAsync(urlOf(name), {
            fetch: (url, init) => (ranges.push(init.headers.Range), fetch(url, init)),
        });
        const windowOf = (level) => {
            const [x, y] = [2900 >> level, 700 >> level];
            return level > 2
                ? wholeLevel(source, level)
                : box(x - 256, y - 256, x + 256, y + 256).intersectInPlace(wholeLevel(source, level));
        };
        const levels = await Promise.all(
            Array.from({ length: 11 }, (_, level) => loadAsync(source, level, windowOf(level))),
        );
        expect(server.bytesSent.get(`/data/${name}`) / expected[name].bytes).toBeLessThan(0.3);
        expect(new Set(ranges).size).toBe(ranges.length);
        expect(range(levels[3])[0]).toBeGreaterThan(expected[name].min);
        expect(range(levels[3])[1]).toBeLessThan(expected[name].max);
        expect([source.spacing.x, source.spacing.z].map((metres) => metres.toFixed(1))).toEqual(["24.9", "30.8"]);
        for (const { col, row, value } of expected[name].samples) {
            expect(await heightAtAsync(source, col, row)).toBe(value);
        }
    });

    it.each([
        "asc/hugo_site.asc",
        "geotiff/linz-DEM_BS28_2016_1000_1141.tif",
        "geotiff-derived/f32-lerc-deflate-fltmax.tif",
    ])("fills the holes of %s within the range of its heights", async (name) => {
        const source = await OpenHeightsAsync(urlOf(name));
        for (let level = 0; level < 8; level++) {
            const inside = box(0, 0, ((source.width - 1) >> level) + 1, ((source.height - 1) >> level) + 1);
            const [low, high] = range(await loadAsync(source, level, inside));
            expect(low).toBeGreaterThanOrEqual(expected[name].min);
            expect(high).toBeLessThanOrEqual(expected[name].max);
        }
    });

    it.each(["terrarium", "terrain-rgb"])(
        "places a %s service on the map, and falls back where it has no tile",
        async (encoding) => {
            const folder = `${encoding}/grand-canyon-derived`;
            const options = { encoding, minZoom: 10, maxZoom: 12, origin: [-112.25, 36.25] };
            const source = await OpenHeightsAsync(urlOf(`${folder}/{z}/{x}/{y}.png`), options);
            for (const sample of expected[`${folder}/12/770/1604.png`].samples) {
                expect(await tileHeightAsync(source, [12, 770, 1604], 256, sample)).toBe(Math.fround(sample.value));
            }
            const parent = expected[`${folder}/11/384/802.png`].samples[4];
            const child = await tileHeightAsync(source, [12, 768, 1604], 256, {
                col: 2 * parent.col,
                row: 2 * parent.row,
            });
            expect(Math.abs(child - parent.value)).toBeLessThan(30);
            const [low, high] = range(await loadAsync(source, 6, box(0, 0, 80, 80)));
            expect([low > 600, high < 2700]).toEqual([true, true]);
        },
    );

    it("reads heights from lossless WebP in a PMTiles archive", async () => {
        const source = await OpenHeightsAsync(urlOf("pmtiles/mapterhorn-badschandau-terrarium.pmtiles"), {
            encoding: "terrarium",
        });
        for (const sample of expected["terrarium/mapterhorn/11/1104/686.webp"].samples) {
            expect(await tileHeightAsync(source, [11, 1104, 686], 512, sample)).toBe(sample.value);
        }
    });

    it("reads imagery from a PMTiles archive, opaque all over its bounds", async () => {
        const source = await OpenImageryAsync(urlOf("pmtiles/usgs-mt-whitney-topomap.pmtiles"));
        const colors = await loadAsync(source, 5);
        expect(source.georeference.worldToLonLat(0, 0).map((degrees) => degrees.toFixed(1))).toEqual([
            "-118.3",
            "36.6",
        ]);
        expect(range(colors.filter((_, at) => at % 4 === 1))[1]).toBeGreaterThan(200);
        expect(
            largestDifference(
                colors.filter((_, at) => at % 4 === 3),
                () => 255,
            ),
        ).toBe(0);
    });

    it("makes the no-data collar of an image clear", async () => {
        const name = "imagery/rmnp-rgb.tif";
        const source = await OpenImageryAsync(urlOf(name));
        for (const { col, row, value } of expected[name].samples) {
            const texel = await loadAsync(source, 0, box(col, source.height - 1 - row, col + 1, source.height - row));
            expect([...texel]).toEqual([...value, value.every((channel) => channel === 255) ? 0 : 255]);
        }
    });
});
