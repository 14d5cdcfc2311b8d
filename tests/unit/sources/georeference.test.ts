import { describe, expect, it } from "@jest/globals";
import proj4 from "proj4";
import { CreateHeightsFromFunction } from "../../../src/sources/functionSources.js";
import { alignSource } from "../../../src/sources/geo/align.js";
import { edgesOf } from "../../../src/sources/geo/edges.js";
import { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { pngOf } from "../../support/fixtures.js";
import { box, loadAsync, range, sampleAtAsync } from "../../support/sources.js";

const flat = pngOf(10, 10, () => 7);
const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));
const utm = proj4("+proj=utm +zone=32 +datum=WGS84");
const utmGrid = new Blob(["ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 100\n1 2 3 4"]);

describe("a georeference", () => {
    it("puts the origin at x = z = 0, with north at −z in a right-handed scene", async () => {
        const source = await OpenHeightsAsync(flat, { bounds: [10, -1, 12, 1], origin: [10, -1] });
        const { georeference } = source;
        expect(edgesOf(source)).toEqual(near([0, 0, 222_605, 221_149], 0));
        expect(georeference.lonLatToWorld(10, 0, { useRightHandedSystem: true })).toEqual({
            x: 0,
            z: expect.closeTo(-110_575, 0),
        });
        expect(georeference.worldToLonLat(111_302.65, 0)).toEqual(near([11, -1]));
    });

    it("has true metres at the origin's latitude, however far that is from the middle", async () => {
        const { georeference } = await OpenHeightsAsync(flat, { bounds: [-180, -90, 180, 90], origin: [10, 60] });
        expect(Object.values(georeference.lonLatToWorld(10.01, 60.01))).toEqual(near([558, 1114.1], 1));
    });

    it("runs on across the date line", async () => {
        const { georeference, spacing } = await OpenHeightsAsync(flat, { bounds: [175, -1, -165, 1] });
        expect([spacing.x, georeference.lonLatToWorld(-174, 0).x]).toEqual(near([222_639, 111_319], 0));
        expect([-4.5, -6].map((degrees) => georeference.worldToLonLat(degrees * 111_319.49, 0)[0])).toEqual(
            near([-179.5, 179]),
        );
    });

    it("needs a projection for degrees on a projected map, and one that runs the right way", async () => {
        const origin = { longitude: 9, latitude: 0 };
        await expect(OpenHeightsAsync(utmGrid, { origin })).rejects.toThrow(/projection option/);
        await expect(OpenHeightsAsync(utmGrid, { origin: [9, 0] })).rejects.toThrow(/pass \{ longitude, latitude \}/);
        await expect(
            OpenHeightsAsync(utmGrid, { projection: { forward: utm.inverse, inverse: utm.forward } }),
        ).rejects.toThrow(/projection.inverse/);
        expect(edgesOf(await OpenHeightsAsync(utmGrid, { origin, projection: utm }))).toEqual(near([0, 0, 200, 200]));
    });
});

describe("aligning", () => {
    it("stretches plain imagery from the first height to the last", async () => {
        const aligned = alignSource(
            await OpenImageryAsync(flat),
            await OpenHeightsAsync(utmGrid, { origin: [500000, 0] }),
        );
        expect(edgesOf(aligned)).toEqual([50, 50, 150, 150]);
    });

    it("leaves imagery where it is over endless heights, and open when the result is disposed", async () => {
        const imagery = await OpenImageryAsync(flat, { spacing: 3 });
        const aligned = alignSource(
            imagery,
            CreateHeightsFromFunction(() => 0),
        );
        aligned.dispose();
        expect(edgesOf(aligned)).toEqual([-15, -15, 15, 15]);
        expect([...(await loadAsync(imagery, 0, box(0, 0, 1, 1)))]).toEqual([7, 7, 7, 255]);
    });

    it("places imagery by georeference, in the scale of the heights", async () => {
        const heights = await OpenHeightsAsync(flat, { bounds: [10, 40, 11, 41], spacing: 1 });
        const aligned = alignSource(await OpenImageryAsync(flat, { bounds: [10.5, 20, 12, 40.5] }), heights);
        expect(edgesOf(aligned)).toEqual(near([0, -205, 15, 0]));
    });

    it("finds western heights on a map that runs from 0° to 360°", async () => {
        const globe = await OpenDataMapAsync(
            pngOf(360, 2, (column) => column, 16),
            { bounds: [0, -90, 360, 90] },
        );
        const aligned = alignSource(globe, await OpenHeightsAsync(flat, { bounds: [-112, 36, -110, 37] }));
        const longitudes = (await loadAsync(aligned, 0))
            .filter((_, at) => at % 4 === 0)
            .map((value) => value * 65535 + 0.5);
        expect(range(longitudes)).toEqual(near([248, 250], 1));
    });

    it.each([
        [
            [-180, -80, 180, 80],
            [-179, -140, -1, 1, 179],
        ],
        [
            [-18, -9, 18, 9],
            [-17, -0.5, 0.5, 17],
        ],
    ])("lays imagery of %j on both ends of heights that run from 0° to 360°", async (bounds, longitudes) => {
        const heights = await OpenHeightsAsync(
            pngOf(360, 180, () => 0),
            { bounds: [0, -90, 360, 90] },
        );
        const imagery = alignSource(
            await OpenImageryAsync(
                pngOf(180, 80, (column) => column),
                { bounds },
            ),
            heights,
        );
        for (const longitude of longitudes) {
            const { x, z } = heights.georeference.lonLatToWorld((longitude + 360) % 360, 0);
            const [column, , , alpha] = await sampleAtAsync(imagery, x, z);
            const expected = (180 * (longitude - bounds[0])) / (bounds[2] - bounds[0]) - 0.5;
            expect([Math.abs(column - expected) < 1, alpha]).toEqual([true, 255]);
        }
    });

    it("names the projection option, and says when two maps do not meet", async () => {
        const imagery = await OpenImageryAsync(flat, { bounds: [20, 40, 21, 41] });
        const [without, projected] = await Promise.all([
            OpenHeightsAsync(utmGrid),
            OpenHeightsAsync(utmGrid, { projection: utm }),
        ]);
        expect(() => alignSource(imagery, without)).toThrow(/projection option/);
        expect(() => alignSource(imagery, projected)).toThrow(/does not overlap/);
    });
});
