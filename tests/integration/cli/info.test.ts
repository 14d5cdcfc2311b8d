import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "@jest/globals";
import { infoAsync } from "../../../src/cli/info.js";
import { describeWithGdal, grid, useCommandLine } from "../../support/cli.js";
import { dataFolder, describeWithData } from "../../support/realData.js";

const { run, info, write, refusal, gdalWrite } = useCommandLine();
const listing = path.join(dataFolder, "expected.json");
const files = fs.existsSync(listing) ? JSON.parse(fs.readFileSync(listing, "utf8")) : { none: { width: 1 } };

const closeTo = (value, digits) =>
    Array.isArray(value) ? value.map((each) => expect.closeTo(each, digits)) : expect.closeTo(value, digits);

describeWithData("info on real files", () => {
    it.each(Object.entries(files).filter(([, { width }]) => width))("%s has GDAL's figures", async (name, expected) => {
        const { width, height, bands, min, max, mean, nodata, nodataCount, samples, decoded } = expected;
        const [file, encoding] = [path.join(dataFolder, name), decoded?.split(" ")[0]];
        const at = samples.map(({ col, row }) => `--at=${col},${row}`);
        // Starting a process for each of the many tiny files would take most of the time.
        const report =
            width * height > 2 ** 20
                ? info([file, ...at])
                : JSON.parse(await infoAsync(file, { json: true, encoding, at: samples }));
        const isVoid = (value) => [value].flat().every((each) => String(each) === String(nodata));
        expect(report).toMatchObject({
            ...{ width, height, bands, noDataCount: nodataCount },
            ...{ min: closeTo(min, 9), max: closeTo(max, 9), mean: closeTo(mean, 7) },
            samples: samples.map((each) => ({ ...each, value: isVoid(each.value) ? null : closeTo(each.value, 9) })),
        });
    });

    it("gives spacing in metres for a file in degrees", () => {
        const { spacing, crs } = info([path.join(dataFolder, "hgt/N44W072.hgt")]);
        // Three arc-seconds on the WGS 84 ellipsoid at 44.5° north.
        expect({ spacing, crs }).toEqual({ spacing: { x: closeTo(66.28, 1), z: closeTo(92.6, 1) }, crs: "EPSG:4326" });
    });

    it("gives a PMTiles archive's zooms and tiles", () => {
        const report = info([path.join(dataFolder, "pmtiles/usgs-mt-whitney-topomap.pmtiles")]);
        expect(report).toMatchObject({ format: "PMTiles", tileType: "webp", minZoom: 8, maxZoom: 15, tiles: 50 });
    });
});

describe("info", () => {
    const asc = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 700\ncellsize 10\nNODATA_value -1\n1 2 -1\n4 5 8\n";

    it("prints format, size, spacing, statistics and samples", () => {
        write("a grid #1.asc", asc);
        const { stdout } = run("info", ["a grid #1.asc"], "--at 2,0 --at 2,1");
        expect(stdout.replace(/ +/g, " ").split("\n")).toEqual(
            expect.arrayContaining([
                ...["Format ESRI ASCII, int32", "Size 3 × 2", "Spacing 10 × 10 m"],
                ...["Minimum 1", "Maximum 8", "Mean 4", "At 2,0 no data", "At 2,1 8"],
            ]),
        );
    });

    it("gives null statistics where nothing has data", () => {
        write("void.r32", new Float32Array(4).fill(NaN));
        expect(info("void.r32")).toMatchObject({ min: null, max: null, mean: null, noDataCount: 4, spacing: null });
    });

    it("reads a RAW file as its flags describe it, with a negative no-data value", () => {
        write("wide.raw", Buffer.from(grid(Int16Array, 5, 2, (x, y) => 10 * y - x).buffer).swap16());
        const report = info("wide.raw --width 5 --sample-type int16 --big-endian --no-data -4 --at 4,0 --at 3,0");
        expect(report).toMatchObject({ height: 2, min: -3, max: 10, samples: [{ value: null }, { value: -3 }] });
    });

    it.each([
        ["info missing.tif", /^missing\.tif: There is no such file/],
        ["info .", /It is a folder/],
        ["info odd.r16", /odd\.r16: 14 bytes .* Set --width and --height, and --sample-type/],
        ["info grid.asc --at 3,0", /--at 3,0 is outside it\. The last sample is 2,1/],
        ["info grid.asc --at 1.5,0", /--at must be a column and a row/],
        ["info grid.asc --encoding mapzen", /--encoding must be terrarium, terrain-rgb, gsi or luminance/],
        ["info grid.asc --encoding terrarium", /for 8-bit colour.* Leave --encoding out/],
        ["info grid.asc --jsno", /Unknown option '--jsno'/],
        ["info", /info takes one file/],
        ["inf grid.asc", /There is no command "inf"/],
    ])("refuses `%s` and says why", (words, message) => {
        write("odd.r16", new Uint16Array(7));
        write("grid.asc", asc);
        expect(refusal(words)).toMatch(message);
    });

    it("prints its usage and its version", () => {
        expect(run("bake --help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--shared-edges") });
        expect(run("--version").stdout.trim()).toBe(JSON.parse(fs.readFileSync("package.json", "utf8")).version);
    });
});

describeWithGdal("info on encoded heights", () => {
    it("gives metres, and null for black", () => {
        gdalWrite("tile.png", { width: 2, height: 1, bands: 3, type: "Byte" }, (x, _, band) => x * [129, 2, 64][band]);
        const { samples, mean } = info("tile.png --encoding terrarium --at 0,0 --at 1,0");
        expect([...samples.map(({ value }) => value), mean]).toEqual([null, 258.25, 258.25]);
    });
});
