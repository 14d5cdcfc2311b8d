import path from "node:path";
import { expect, it } from "@jest/globals";
import { Cube } from "../../../src/core/planet/cube.js";
import { CreateDetailedHeights } from "../../../src/sources/detail/detailedHeights.js";
import { CreateMosaic } from "../../../src/sources/mosaic/mosaic.js";
import { OpenHeightsAsync } from "../../../src/sources/open.js";
import {
    atlasOf,
    boxAround,
    compareEdgesAsync,
    cornerEdges,
    largestStep,
    nearestAsync,
    upOf,
} from "../../support/atlas.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import { box, loadAsync, range, sampleAtAsync } from "../../support/sources.js";

const openAsync = (name) => OpenHeightsAsync(path.join(dataFolder, name));
const [earthFile, canyonFile] = ["planets/earth-etopo5.cog.tif", "dem/grand-canyon-N36W113.cog.tif"];

/** Between the four samples of level 0 around a place. */
async function heightAtAsync(atlas, longitude, latitude) {
    const [x, y] = Cube.Of(atlas).locate(upOf(longitude, latitude), new Float64Array(2));
    const [a, b, c, d] = await loadAsync(atlas, 0, box(x | 0, y | 0, (x | 0) + 2, (y | 0) + 2));
    return (a + (b - a) * (x % 1)) * (1 - (y % 1)) + (c + (d - c) * (x % 1)) * (y % 1);
}

describeWithData("real bodies", () => {
    // The highest and the lowest sample, by GDAL.
    it.each([
        [earthFile, 6378137, [75.0833, 36.3333, 7833], [142.3333, 11.3333, -10376]],
        ["planets/moon-lola.cog.tif", 1737400, [201.375, 5.375, 10504], [187.625, -70.375, -8878.5]],
        ["planets/mars-mola.cog.tif", 3396000, [226.875, 17.375, 21134], [62.125, -32.875, -8068]],
    ])("%s has its body and its extremes, and no crack", async (file, radius, ...extremes) => {
        const atlas = atlasOf(await openAsync(file));
        expect(atlas.body.radius).toBe(radius);
        for (const [longitude, latitude, height] of extremes) {
            const found = await heightAtAsync(atlas, longitude, latitude);
            // The Moon's lowest is a pit of one sample, which is narrower than a cell.
            expect(Math.abs(found / height - 1)).toBeLessThan(height === -8878.5 ? 0.04 : 0.01);
        }
        expect((await compareEdgesAsync(atlas, { edges: cornerEdges, at: [1] })).cracks).toEqual([]);
    });

    it("the Earth has GDAL's poles, and with detail reaches 0.6 m, leaving Kansas flat", async () => {
        const atlas = atlasOf(CreateDetailedHeights(await openAsync(earthFile), { levels: 14 }));
        expect([await nearestAsync(atlas, 0, 90), await nearestAsync(atlas, 0, -90)]).toEqual([[-4290], [2810]]);
        expect(Cube.Of(atlas).cells).toBe(2 ** 24);
        const [low, high] = range(await loadAsync(atlas, 7, boxAround(atlas, 7, upOf(-98, 38), 60)));
        expect(high - low).toBeLessThan(40);
    });

    it("the Grand Canyon lies on the Earth with no cliff around it", async () => {
        const canyon = await openAsync(canyonFile);
        const mosaic = CreateMosaic([await openAsync(earthFile), canyon]);
        const atlas = atlasOf(mosaic);
        const flatAsync = (source) =>
            sampleAtAsync(source, ...Object.values(source.georeference.lonLatToWorld(-112.3, 36.2)));
        const [[own], [flat]] = [await flatAsync(canyon), await flatAsync(mosaic)];
        expect(Math.abs(flat - own)).toBeLessThan(3);
        expect(Math.abs((await heightAtAsync(atlas, -112.3, 36.2)) - own)).toBeLessThan(3);
        // Where the river leaves the file, 1,000 m under the global heights.
        const area = boxAround(atlas, 0, upOf(-112, 36.085), 20);
        expect(largestStep(await loadAsync(atlas, 0, area), area.size(0))).toBeLessThan(3);
    });

    it.each([
        ["geotiff/linz-DEM_BS28_2016_1000_1141.tif", {}],
        ["pmtiles/mapterhorn-badschandau-terrarium.pmtiles", { encoding: "terrarium" }],
    ])("%s has on a planet the height that it has on a plane", async (file, options) => {
        const source = await OpenHeightsAsync(path.join(dataFolder, file), options);
        const found = await heightAtAsync(atlasOf(source), ...source.georeference.worldToLonLat(0, 0));
        expect(found).toBeCloseTo((await sampleAtAsync(source, 0, 0))[0], 0);
    });
});
