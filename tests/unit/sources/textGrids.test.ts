import { describe, expect, it } from "@jest/globals";
import { OpenHeightsAsync } from "../../../src/sources/open.js";
import { loadAsync } from "../../support/sources.js";

/** A 3 × 2 grid with one void, whose cells of 2.5 start at 100, 200. */
async function expectGridAsync(contents) {
    const source = await OpenHeightsAsync(new Blob([contents]), { fill: 99 });
    expect([...(await loadAsync(source, 0))]).toEqual([4, 99, 6.25, 1.5, 2, 3]);
    expect([source.spacing, source.georeference.worldToMap(0, 0)]).toEqual([{ x: 2.5, z: 2.5 }, [103.75, 202.5]]);
}

describe("an ASCII grid's header", () => {
    const values = "1.5 2 3\n4 -1 6.25\n";
    const esri = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2.5\nNODATA_value -1\n";
    const grass = "north: 205\nsouth: 200\neast: 107.5\nwest: 100\nrows: 2\ncols: 3\n";

    it.each(
        Object.entries({
            "a byteorder line": `${esri}byteorder LSBFIRST\n${values}`,
            "GRASS's keys": `${grass}null: -1\ntype: float\n${values}`,
            "GRASS's star": grass + values.replace("-1", "*"),
            "GRASS's multiplier": `${grass}multiplier: 0.25\n6 8 12\n16 * 25\n`,
        }),
    )("can have %s", (_, contents) => expectGridAsync(contents));

    it("can have GRASS's degrees and minutes", async () => {
        const text = `north: 10:30S\nsouth: 10:31S\neast: 20:00:30W\nwest: 20:02W\nrows: 2\ncols: 3\n${values}`;
        const { georeference } = await OpenHeightsAsync(new Blob([text]));
        expect(georeference.worldToLonLat(0, 0)).toEqual([
            expect.closeTo(-20.020833, 6),
            expect.closeTo(-10.508333, 6),
        ]);
    });

    it.each(["x", "y"])("is refused without its %sllcorner", async (axis) => {
        const text = esri.replace(new RegExp(`${axis}ll.*\n`), "") + values;
        await expect(OpenHeightsAsync(new Blob([text]))).rejects.toThrow(`has no ${axis}llcorner`);
    });
});

describe("an XYZ grid", () => {
    const points = ["101.25 203.75 1.5", "103.75 203.75 2", "106.25 203.75 3", "101.25 201.25 4", "106.25 201.25 6.25"];
    const clean = `${points.join("\n")}\n`;
    const reordered = (order) => points.map((point) => order.map((at) => point.split(" ")[at] ?? 7).join()).join("\n");

    it.each(
        Object.entries({
            "a point left out": clean,
            "the south first": points.toReversed().join("\n"),
            "column by column": points.toSorted().join("\r\n"),
            "a header and commas": `\ufeff"X","Y","Z"\n${clean.replaceAll(" ", ",")}`,
            "commas and spaces": clean.replaceAll(" ", ", "),
            "semicolons and decimal commas": clean.replaceAll(" ", ";").replaceAll(".", ","),
            "spaces and decimal commas": clean.replaceAll(".", ","),
            "comments, tabs and empty lines": `# Survey of 2024\n${clean.replaceAll(" ", "\t").replaceAll("\n", "\n\n")}`,
            "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
            "northing first": `Northing (m),Easting (m),Level\n${reordered([1, 0, 2])}`,
            "a line of units": `POINT_Y,POINT_X,grid_code\nm,m,m\n${reordered([1, 0, 2])}`,
            "pandas' index": `,x,y,z\n${reordered([3, 0, 1, 2])}`,
            "more columns": `id,x,y,class,elevation\n${reordered([3, 0, 1, 3, 2])}`,
            "an undeclared −9999": `${clean}103.75 201.25 -9999`,
            "an empty cell": `${clean.replaceAll(" ", ",")}103.75,201.25,`,
        }),
    )("is the same with %s", (_, contents) => expectGridAsync(contents));

    it("finds the step of degrees that were rounded", async () => {
        const lines = Array.from({ length: 2400 }, (_, at) => [
            7 + (at % 1200) / 3600,
            45 + Math.floor(at / 1200) / 3600,
            at,
        ]);
        const text = lines.map(([x, y, z]) => `${x.toFixed(5)} ${y.toFixed(5)} ${z}`).join("\n");
        const source = await OpenHeightsAsync(new Blob([text]));
        expect([source.width, source.spacing.x]).toEqual([1200, expect.closeTo(21.9, 1)]);
        expect([...(await loadAsync(source, 0))]).toEqual(lines.map(([, , z]) => z));
    });

    it.each([
        [`${clean}104.4 202.1 5`, /regular grid.*gdal_grid/],
        [`${clean}101.25 203.75 8`, /two heights for the point 101.25, 203.75/],
        [`${clean}103.75 201.25 high`, /Line 6 has "103.75 201.25 high"/],
        [`${clean}103.75 201`, /Line 6/],
        [reordered([3, 0, 1, 2]), /4 columns, and there is no header/],
        [clean.replace("101.25", "n/a"), /Line 1 has "n\/a 203.75/],
        [`id,x,y,z\n${reordered([3, 0, 1, 2])}\n,103.75,201.25,5`, /Line 7/],
    ])("names the cause in bad file %#", async (text, message) => {
        await expect(OpenHeightsAsync(new Blob([text]))).rejects.toThrow(message);
    });
});
