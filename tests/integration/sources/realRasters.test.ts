import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "@jest/globals";
import { heightEncodings } from "../../../src/sources/formats/samples.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import { openRasterAsync } from "../../support/sources.js";

const listing = path.join(dataFolder, "expected.json");
const files = fs.existsSync(listing) ? JSON.parse(fs.readFileSync(listing, "utf8")) : { none: { width: 1 } };

/** The smallest and largest value of the first band, and how many have no data. */
function statistics(pixels, bands, noData) {
    let [min, max, nodataCount] = [Infinity, -Infinity, 0];
    for (let at = 0; at < pixels.length; at += bands) {
        const value = pixels[at];
        if (value !== value || value === noData) {
            nodataCount++;
        } else {
            min = value < min ? value : min;
            max = value > max ? value : max;
        }
    }
    return { min, max, nodataCount };
}

describeWithData("real files", () => {
    it.each(Object.entries(files).filter(([, { width }]) => width))("%s has GDAL's values", async (name, expected) => {
        const raster = await openRasterAsync(pathToFileURL(path.join(dataFolder, name)));
        const { width, height, bands } = expected;
        expect(raster).toMatchObject({
            width,
            height,
            bands,
            noData: expected.nodata === null ? null : Number(expected.nodata),
        });
        expect(raster.sampleType).toBe(expected.type.toLowerCase().replace("byte", "uint8"));
        expected.origin?.forEach((value, axis) => expect(raster.georeference.origin[axis]).toBeCloseTo(value, 8));
        expected.pixelSize?.forEach((value, axis) =>
            expect(raster.georeference.pixelSize[axis]).toBeCloseTo(value, 12),
        );

        const decode = heightEncodings[expected.decoded?.split(" ")[0]];
        for (const { col, row, value } of expected.samples) {
            const pixel = await raster.readAsync(col, row, 1, 1);
            if (decode) {
                expect(decode(...pixel)).toBeCloseTo(value, 6);
            } else {
                expect([...pixel]).toEqual([value].flat().map(Number));
            }
        }
        if (!decode && bands === 1 && width * height < 2e6) {
            const { min, max, nodataCount } = expected;
            expect(statistics(await raster.readAsync(0, 0, width, height), bands, raster.noData)).toEqual({
                min,
                max,
                nodataCount,
            });
        }
    });
});
