import fs from "node:fs";
import path from "node:path";
import { expect, it } from "@jest/globals";
import { writeCogAsync } from "../../../src/cli/cog/writeCog.js";
import { openPictureAsync } from "../../../src/cli/openPicture.js";
import { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { describeWithGdal, grid, hills, mismatch, useCommandLine } from "../../support/cli.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import { box, loadAsync } from "../../support/sources.js";

const { at, bake, run, refusal, write, gdal, gdalInfo, gdalValues, gdalWrite } = useCommandLine();
const size = { width: 601, height: 523 };
const bytes = (bands) => ({ width: 300, height: 4, bands, type: "Byte" });

/** What a copy must keep. */
function essentials(file) {
    const { size, geoTransform, coordinateSystem, bands } = gdalInfo(file);
    const kept = bands.map(({ type, noDataValue, checksum, scale, offset }) => [
        type,
        noDataValue,
        checksum,
        scale,
        offset,
    ]);
    return {
        size,
        bands: kept,
        place: geoTransform?.map((value) => +value.toPrecision(12)),
        crs: coordinateSystem?.wkt,
    };
}

function expectCog(file) {
    expect(gdalInfo(file).metadata.IMAGE_STRUCTURE.LAYOUT).toBe("COG");
    // The validator comes with GDAL's Python programs, and runs under their interpreter.
    const python = fs.readFileSync(gdal("which", "gdal_merge.py").trim(), "utf8").match(/^#!\s*(.*)/)[1];
    const [program, ...words] = python.split(" ");
    const verdict = gdal(
        program,
        words,
        "-m osgeo_utils.samples.validate_cloud_optimized_geotiff --full-check=yes",
        file,
    );
    expect(verdict).toMatch(/^out.tif is a valid cloud optimized GeoTIFF/);
}

describeWithGdal("bake", () => {
    it.each([
        ["Byte", "-a_srs EPSG:3857 -a_ullr 0 523 601 0 -co COMPRESS=LZW"],
        ["Int16", "-a_nodata 120 -a_srs EPSG:4326 -a_ullr 7 46 8 45 -mo AREA_OR_POINT=Point -co COMPRESS=DEFLATE"],
        ["UInt16", "-a_scale 0.5 -a_offset -20 -co TILED=YES -co COMPRESS=LZW -co PREDICTOR=2"],
        ["Int32", "-a_srs EPSG:2193 -a_ullr 1000 0 2202 1046"],
        ["Float32", "-a_nodata 120 -a_srs EPSG:2263+6360 -a_ullr 1000 1046 2202 0"],
        ["Float32", "-ot Float64 -a_nodata nan"],
    ])("writes a valid COG with the values and georeference of %s %s", (type, options) => {
        gdalWrite("in.tif", { ...size, type }, hills, options);
        bake("in.tif");
        expectCog("out.tif");
        expect(essentials("out.tif")).toEqual(essentials("in.tif"));
        expect(mismatch(gdalValues("out.tif"), gdalValues("in.tif"))).toBe(0);
        expect(gdalInfo("out.tif").bands[0].overviews.map(({ size }) => size.join())).toEqual(["300,261", "150,130"]);
    });

    it("keeps a coordinate system that has no EPSG code", () => {
        const system = ["-a_srs", "+proj=laea +lat_0=47.5 +lon_0=11.25 +ellps=GRS80 +units=ft"];
        gdalWrite("in.tif", size, hills, system, "-a_ullr 0 523 601 0");
        bake("in.tif");
        expect(essentials("out.tif")).toEqual({ ...essentials("in.tif"), crs: expect.stringContaining("47.5") });
        expect(essentials("out.tif").crs).toBe(essentials("in.tif").crs);
    });

    it("averages overviews as GDAL does, leaving no-data out", () => {
        const ground = (x, y) => (Math.hypot(x - 200, y - 200) < 60 || (x + 3 * y) % 17 === 0 ? -500 : hills(x, y));
        gdalWrite("in.tif", { ...size, type: "Float32" }, ground, "-a_nodata -500");
        bake("in.tif");
        const expected = gdalValues("in.tif", "-r average -outsize 300 261");
        expect(expected).toContain(-500);
        expect(mismatch(gdalValues("out.tif", "-ovr 0"), expected)).toBeLessThan(1e-3);
    });

    it("keeps a no-data value that the file does not declare out of the overviews", () => {
        gdalWrite("in.tif", { ...size, type: "Int16" }, (x) => (x % 50 < 5 ? -32768 : 100));
        bake("in.tif");
        expect(new Set(gdalValues("out.tif", "-ovr 0"))).toEqual(new Set([100, -9999]));
    });

    it("never lets an average become the no-data value", () => {
        gdalWrite("in.tif", { width: 300, height: 2, type: "Int16" }, (x) => (x % 2 ? 1 : -1), "-a_nodata 0");
        bake("in.tif");
        expect(new Set(gdalValues("out.tif", "-ovr 0"))).toEqual(new Set([1]));
    });

    it("writes BigTIFF that GDAL reads", async () => {
        gdalWrite("in.tif", size, hills);
        const [scratch, output] = ["scratch", "out.tif"].map((name) => fs.openSync(at(name), "w+"));
        await writeCogAsync(
            await openPictureAsync(at("in.tif"), {}),
            { scratch, openOutput: () => output },
            { isBig: true },
        );
        [scratch, output].forEach((descriptor) => fs.closeSync(descriptor));
        expect(fs.readFileSync(at("out.tif")).toString("latin1", 0, 3)).toBe("II+");
        expectCog("out.tif");
        expect(essentials("out.tif")).toEqual(essentials("in.tif"));
    });

    it("keeps spacing and a height range where GDAL and the library find them, at every level", async () => {
        write(
            "ramp.r16",
            grid(Uint16Array, 1025, 1025, (x, y) => 40 * x + 20 * (1024 - y)),
        );
        bake("ramp.r16 --spacing 2,5x4 --min-height -100 --max-height 555.35");
        const { bands, geoTransform } = gdalInfo("out.tif");
        expect([bands[0].scale, bands[0].offset, geoTransform[1], geoTransform[5]]).toEqual([0.01, -100, 2.5, -4]);
        const heights = await OpenHeightsAsync(at("out.tif"));
        expect(heights.spacing).toEqual({ x: 2.5, z: 4 });
        for (const level of [0, 1, 2, 3]) {
            const ramp = grid(Float32Array, 129, 129, (x, y) => -100 + 2 ** level * (0.4 * x + 0.2 * y));
            expect(mismatch(await loadAsync(heights, level, box(0, 0, 129, 129)), ramp)).toBeLessThan(0.03);
        }
    });

    it("refuses a height range for floats that are metres, and takes one for fractions", () => {
        const floats = (last) => grid(Float32Array, 300, 300, (x, y) => (x + y === 598 ? last : x === 7 ? -9999 : 0.5));
        write("metres.r32", floats(812));
        expect(refusal("bake metres.r32 -qo out.tif --max-height 2600")).toContain(
            "metres.r32: Its values are metres already. Leave --min-height and --max-height out.",
        );
        write("fractions.r32", floats(1.2));
        bake("fractions.r32 --max-height 2600");
        expect(gdalInfo("out.tif").bands[0].scale).toBe(2600);
    });

    it("warns that --spacing replaces a georeference", () => {
        gdalWrite("in.tif", size, hills, "-a_srs EPSG:4326 -a_ullr 7 46 8 45");
        expect(run("bake in.tif -qo out.tif --spacing 3").stderr).toMatch(/replaces the input's georeference/);
        expect(gdalInfo("out.tif").geoTransform).toEqual([-901.5, 3, 0, 784.5, 0, -3]);
    });

    it("decodes Terrarium to metres, with black as no data", () => {
        gdalWrite("in.png", bytes(3), (x, _, band) => (x ? [128 + (x >> 8), x & 255, 128][band] : 0));
        bake("in.png --encoding terrarium");
        expect(
            mismatch(
                gdalValues("out.tif"),
                grid(Float64Array, 300, 4, (x) => (x ? x + 0.5 : NaN)),
            ),
        ).toBe(0);
    });

    it("averages colours in linear light and by opacity, and data channels as they are", async () => {
        const colors = [
            [255, 0, 0, 255],
            [0, 0, 0, 255],
            [0, 255, 0, 0],
            [0, 0, 90, 255],
        ];
        gdalWrite("in.png", bytes(4), (x, _, band) => colors[x % 4][band]);
        bake("in.png");
        expect(
            gdalInfo("out.tif")
                .bands.map((band) => band.colorInterpretation)
                .join(),
        ).toBe("Red,Green,Blue,Alpha");
        expect([...gdalValues("out.tif", "-ovr 0").slice(0, 8)]).toEqual([188, 0, 0, 255, 0, 0, 90, 128]);
        const imagery = await OpenImageryAsync(at("out.tif"));
        expect([...(await loadAsync(imagery, 0, box(0, 0, 2, 1)))]).toEqual(colors.slice(0, 2).flat());

        bake("in.png --data");
        expect([...gdalValues("out.tif", "-ovr 0").slice(0, 8)]).toEqual([128, 0, 0, 255, 0, 128, 45, 128]);
        expect([...(await loadAsync(await OpenDataMapAsync(at("out.tif")), 0, box(2, 0, 3, 1)))]).toEqual([0, 1, 0, 0]);
    });

    it("averages heights that were saved as RGB grey as heights", () => {
        gdalWrite("in.tif", bytes(3), (x) => 200 * (x % 2));
        bake("in.tif --max-height 255");
        expect(new Set(gdalValues("out.tif", "-ovr 0"))).toEqual(new Set([100]));
    });

    it("turns a mask into opacity", () => {
        const options = "-b 1 -b 2 -b 3 -mask 4 --config GDAL_TIFF_INTERNAL_MASK YES";
        const valueAt = (x, y, band) => (band === 3 ? 255 * (x % 2) : hills(x, y, band));
        gdalWrite("in.tif", bytes(4), valueAt, options);
        bake("in.tif");
        expect(
            mismatch(
                gdalValues("out.tif"),
                grid(Uint8Array, 1200, 4, (at, y) => valueAt(at >> 2, y, at % 4)),
            ),
        ).toBe(0);
    });

    it("bakes a single row", () => {
        write(
            "row.r16",
            grid(Uint16Array, 1000, 1, (x) => 4 * x),
        );
        bake("row.r16 --height 1");
        expect(
            mismatch(
                gdalValues("out.tif", "-ovr 1"),
                grid(Uint16Array, 250, 1, (x) => 16 * x + 6),
            ),
        ).toBe(0);
    });

    describeWithData("of real files", () => {
        it.each([
            "geotiff/linz-DEM_BS28_2016_1000_1141.tif",
            "geotiff-derived/f32-lzw-pred2-fltmax.tif",
            "geotiff-derived/i16-bigendian-lzw-pred2.tif",
            "hgt/N42E001.hgt.zip",
            "asc/hugo_site.asc",
            "imagery/rmnp-rgb.tif",
        ])("%s is the same to GDAL", (name) => {
            bake([path.join(dataFolder, name)]);
            const [ours, theirs] = ["out.tif", path.join(dataFolder, name)].map(essentials);
            expect({ ...ours, crs: ours.crs?.slice(-16) }).toEqual({ ...theirs, crs: theirs.crs?.slice(-16) });
        });

        it.each([
            ["asc/srtmgl3-boulder.asc", OpenHeightsAsync],
            ["exr/terrain3d-mountain1.exr", OpenHeightsAsync],
            ["pngsuite/basi0g02.png", OpenHeightsAsync],
            ["pngsuite/basi0g02.png", OpenImageryAsync],
            ["pngsuite/basi3p08.png", OpenImageryAsync],
            ["pngsuite/basn4a16.png", OpenImageryAsync],
            ["pngsuite/tbbn2c16.png", OpenImageryAsync],
        ])("%s is the same to the library", async (name, openAsync) => {
            bake([path.join(dataFolder, name)]);
            const [baked, original] = await Promise.all(
                [at("out.tif"), path.join(dataFolder, name)].map((file) => openAsync(file)),
            );
            expect(baked.spacing).toEqual(original.spacing);
            expect(mismatch(await loadAsync(baked, 0), await loadAsync(original, 0))).toBe(0);
        });
    });
});
