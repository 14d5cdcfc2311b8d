// What a GeoTIFF says of its place, its units and its colours, against GDAL.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, it } from "@jest/globals";
import { alignSource } from "../../../src/sources/geo/align.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { describeWithGdal, hills, useCommandLine } from "../../support/cli.js";
import { gridOf, pngOf } from "../../support/fixtures.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import { box, largestDifference, loadAsync, openRasterAsync, sampleAtAsync } from "../../support/sources.js";

const { at, write, gdal, gdalWrite, gdalValues, bake, info } = useCommandLine();
const small = { width: 16, height: 16 };
const firstAsync = async (file, options) =>
    (await loadAsync(await OpenHeightsAsync(at(file), options), 0, box(0, 15, 1, 16)))[0];

function transform(from, to, point) {
    const output = execFileSync("gdaltransform", ["-s_srs", from, "-t_srs", to, "-output_xy"], {
        input: point.join(" "),
    });
    return String(output).trim().split(/\s+/).map(Number);
}

/** Changes the value of a tag of one short, in a little-endian TIFF. */
function setTag(file, tag, value) {
    const bytes = fs.readFileSync(at(file));
    const entry = bytes.indexOf(Buffer.of(tag & 255, tag >> 8, 3, 0, 1, 0, 0, 0));
    expect(entry).toBeGreaterThan(0);
    bytes.writeUInt16LE(value, entry + 8);
    write(file, bytes);
}

describeWithGdal("a GeoTIFF's coordinate system", () => {
    // The last number is in metres. Old datums have several shifts, which differ by that much.
    it.each([
        ["EPSG:32612", -112.1, 36.1, 0.01],
        ["EPSG:2193", 174.8, -41.3, 0.01],
        ["EPSG:2227+6360", -122, 37.4, 2],
        ["EPSG:27700", -3, 54.5, 1],
        ["EPSG:2056", 7.7, 46, 1],
        ["EPSG:31467", 9, 49, 3],
        ["EPSG:26715", -93, 38, 10],
        ["EPSG:3375", 102, 4, 0.01],
        ["EPSG:2053", 29, -26, 0.01],
        ["EPSG:3413", -45, 72, 0.01],
        ["EPSG:4087", 12, 31, 0.01],
        ["EPSG:7855", 147, -42, 0.01],
        ["EPSG:9840", 30, 50, 10],
        ["EPSG:4301", 139.7, 35.7, 10],
        ["EPSG:4807", 2.3, 48.8, 5],
        ["+proj=aea +lat_1=29.5 +lat_2=45.5 +lat_0=23 +lon_0=-96 +datum=NAD83", -100, 40, 2],
        ["+proj=tmerc +lon_0=11.3 +k=0.9999 +x_0=7000 +datum=WGS84 +units=us-ft", 11, 47, 0.01],
        ["+proj=merc +lat_ts=30 +lon_0=10 +datum=WGS84", 12, 31, 0.01],
        ["+proj=somerc +lat_0=46.9 +lon_0=7.4 +x_0=600000 +y_0=200000 +datum=WGS84", 8, 47, 0.01],
        ["+proj=omerc +no_uoff +lat_0=45 +lonc=7 +alpha=30 +gamma=20 +datum=WGS84", 7.5, 45.5, 0.01],
        ["+proj=tmerc +lon_0=21 +axis=wsu +datum=WGS84", 22, -30, 0.01],
        ["+proj=stere +lat_0=-90 +lat_ts=-70 +lon_0=20 +datum=WGS84", 50, -80, 0.01],
    ])("%s puts a longitude and latitude where GDAL does", async (system, longitude, latitude, tolerance) => {
        const [x, y] = transform("EPSG:4326", system, [longitude, latitude]);
        const reach = Math.abs(x) < 360 ? 0.01 : 800;
        gdalWrite(
            "in.tif",
            small,
            hills,
            "-a_srs",
            [system],
            `-a_ullr ${x - reach} ${y + reach} ${x + reach} ${y - reach}`,
        );
        const { georeference } = await OpenHeightsAsync(at("in.tif"));
        expect(Math.hypot(...Object.values(georeference.lonLatToWorld(longitude, latitude)))).toBeLessThan(tolerance);
        // A kilometre north is a kilometre in the world, but for the map's own distortion.
        const north = georeference.lonLatToWorld(longitude, latitude + 0.009);
        expect(Math.hypot(north.x, north.z) / 1000).toBeCloseTo(1, 1);
        const back = georeference.worldToLonLat(north.x, north.z);
        expect(back).toEqual([expect.closeTo(longitude, 6), expect.closeTo(latitude + 0.009, 6)]);
    });

    it("is of another body where its radius says so", async () => {
        gdalWrite("in.tif", small, hills, "-a_ullr 0 8 16 -8 -a_srs", ["+proj=longlat +R=3396000"]);
        bake("in.tif");
        const degree = expect.closeTo((3_396_000 * Math.PI) / 180, 3);
        expect([(await OpenHeightsAsync(at("in.tif"))).spacing, info("out.tif").spacing]).toEqual(
            Array(2).fill({ x: degree, z: degree }),
        );
    });

    it("can be given by control points, unless they bend the raster", async () => {
        const points = (east) => `-gcp 0 0 100 900 -gcp 16 0 260 900 -gcp 0 16 100 580 -gcp 16 16 ${east} 580`;
        gdalWrite("in.tif", small, hills, "-a_srs EPSG:32612", points(260));
        gdalWrite("bent.tif", small, hills, "-a_srs EPSG:32612", points(300));
        const { spacing, georeference } = await OpenHeightsAsync(at("in.tif"));
        expect([spacing, georeference.crs, georeference.worldToMap(0, 0)]).toEqual([
            { x: 10, z: 20 },
            "EPSG:32612",
            [180, 740],
        ]);
        await expect(OpenHeightsAsync(at("bent.tif"))).rejects.toThrow(/control points.*gdalwarp/);
    });

    it("keeps a rotated raster's own samples, and turns imagery to match", async () => {
        const [cosine, sine] = [10 * Math.cos(0.5), 10 * Math.sin(0.5)];
        const mapAt = (column, row) => [500_000 + column * cosine + row * sine, 4e6 + column * sine - row * cosine];
        gdalWrite("plain.tif", small, hills, "-a_srs EPSG:32612 -a_ullr 0 1 1 0");
        gdal("gdal_translate", "-q -of VRT plain.tif in.vrt");
        const steps = `<GeoTransform>${[500_000, cosine, sine, 4e6, sine, -cosine]}<`;
        write("in.vrt", String(fs.readFileSync(at("in.vrt"))).replace(/<GeoTransform>[^<]*</, steps));
        gdal("gdal_translate", "-q in.vrt in.tif");
        bake("in.tif");
        // Red counts 4 m eastward, and green southward.
        const photo = { width: 128, height: 128, bands: 3, type: "Byte" };
        gdalWrite(
            "photo.tif",
            photo,
            (x, y, band) => [x, y, 0][band],
            "-a_srs EPSG:32612 -a_ullr 499900 4000200 500412 3999688",
        );
        for (const file of ["in.tif", "out.tif"]) {
            const heights = await OpenHeightsAsync(at(file));
            const imagery = alignSource(await OpenImageryAsync(at("photo.tif")), heights);
            expect(heights.spacing).toEqual({ x: expect.closeTo(10, 9), z: expect.closeTo(10, 9) });
            for (const [column, row] of [
                [1, 2],
                [14, 3],
                [5, 13],
            ]) {
                const [east, north] = mapAt(column + 0.5, row + 0.5);
                const { x, z } = heights.georeference.mapToWorld(east, north);
                expect(await sampleAtAsync(heights, x, z)).toEqual([hills(column, row)]);
                const color = [(east - 499_900) / 4 - 0.5, (4_000_200 - north) / 4 - 0.5, 0, 255];
                expect(largestDifference(await sampleAtAsync(imagery, x, z), color)).toBeLessThan(1);
            }
        }
    });
});

describeWithGdal("a GeoTIFF's heights", () => {
    const surveyFoot = 1200 / 3937;

    it.each([
        ["EPSG:2227+6360", "", 1000 * surveyFoot],
        ["EPSG:26910+8228", "", 304.8],
        ["EPSG:8716", "", 1000 * surveyFoot],
        ["EPSG:2227+5703", "", 1000],
        ["EPSG:32612+5715", "", -1000],
        ["EPSG:32612+6358", "-a_scale 0.1 -a_offset -200", -100 * surveyFoot],
        ["EPSG:32632+5773", "-a_scale 0.1 -a_offset 50", 150],
        ["EPSG:2227+6360", "-a_scale 0.5 -a_offset -100", 400 * surveyFoot],
    ])("are metres in %s %s, also when baked", async (system, options, metres) => {
        gdalWrite("in.tif", small, () => 1000, `-a_ullr 6e6 2e6 6000160 1999840 -a_srs ${system} ${options}`.trim());
        bake("in.tif");
        expect([await firstAsync("in.tif"), await firstAsync("out.tif")]).toEqual(
            Array(2).fill(expect.closeTo(metres, 3)),
        );
        expect(info("out.tif").spacing.x).toBeCloseTo(/2227|8716/.test(system) ? 10 * surveyFoot : 10, 9);
    });

    it.each([
        ["US survey foot", surveyFoot],
        ["Foot_US", surveyFoot],
        ["feet", 0.3048],
        ["cm", 0.01],
        ["metre", 1],
    ])("can be in %s", async (unit, metres) => {
        gdalWrite("in.tif", small, () => 1000);
        gdal("gdal_edit.py", "-units", [unit], "in.tif");
        expect(await firstAsync("in.tif")).toBeCloseTo(1000 * metres, 4);
    });

    it.each(["-a_nodata -9999", "-q"])("have no data at the half float nearest to −9999, with %s", async (option) => {
        gdalWrite("in.tif", { ...small, type: "Float32" }, (x) => (x ? 7 : -9999), "-co NBITS=16", option);
        expect([await firstAsync("in.tif", { fill: 1 }), info("in.tif").min]).toEqual([1, 7]);
        bake("in.tif");
        expect(await firstAsync("out.tif", { fill: 1 })).toBe(1);
    });

    it.each(["LITTLE", "BIG"])("can be %s-endian doubles with predictor 2", async (order) => {
        const options = `-ot Float64 -co COMPRESS=DEFLATE -co ENDIANNESS=${order} -co PREDICTOR=2`;
        gdalWrite("in.tif", { ...small, bands: 2, type: "Float32" }, (...place) => hills(...place) / 3, options);
        expect(await (await openRasterAsync(at("in.tif"))).readAsync(0, 0, 16, 16)).toEqual(gdalValues("in.tif"));
    });

    it.each([
        [317, 34894, /predictor 34894/],
        [317, 3, /predictor 3 for 16-bit uint16/],
        [259, 7, /1 bands of 16 bits in JPEG/],
    ])("are refused on opening where tag %i is %i", async (tag, value, message) => {
        gdalWrite("in.tif", small, hills, "-co COMPRESS=LZW -co PREDICTOR=2");
        setTag("in.tif", tag, value);
        await expect(OpenHeightsAsync(at("in.tif"))).rejects.toThrow(message);
    });
});

describeWithGdal("a TIFF's colours", () => {
    const colorAsync = async (file) => [...(await loadAsync(await OpenImageryAsync(at(file)), 0, box(0, 0, 1, 1)))];

    it("are inverted where 0 is white, but a map's heights are not", async () => {
        gdalWrite("in.tif", { ...small, type: "Byte" }, () => 55, "-co PHOTOMETRIC=MINISWHITE");
        gdalWrite("map.tif", small, () => 55, "-co PHOTOMETRIC=MINISWHITE -a_srs EPSG:4326 -a_ullr 0 1 1 0");
        bake("in.tif");
        expect([await colorAsync("in.tif"), await colorAsync("out.tif")]).toEqual(Array(2).fill([200, 200, 200, 255]));
        expect([await firstAsync("in.tif"), await firstAsync("map.tif")]).toEqual([200, 55]);
    });

    it("are in the bands that GDAL says", async () => {
        gdalWrite(
            "in.tif",
            { ...small, bands: 3, type: "Byte" },
            (x, y, band) => 10 * band,
            "-colorinterp blue,green,red",
        );
        expect(await colorAsync("in.tif")).toEqual([20, 10, 0, 255]);
    });

    it("are straight where the file has them multiplied by alpha", async () => {
        gdalWrite(
            "in.tif",
            { ...small, bands: 4, type: "Byte" },
            (x, y, band) => [51, 20, 0, 51][band],
            "-co PHOTOMETRIC=RGB -co ALPHA=PREMULTIPLIED",
        );
        bake("in.tif");
        expect([await colorAsync("in.tif"), await colorAsync("out.tif")]).toEqual(Array(2).fill([255, 100, 0, 51]));
    });

    it.each([
        [4, "-co TILED=YES -co PHOTOMETRIC=RGB"],
        [4, "-co BLOCKYSIZE=16"],
        [2, "-q"],
    ])("can be %i bands of JPEG, with %s", async (bands, options) => {
        gdalWrite("in.tif", { width: 50, height: 40, bands, type: "Byte" }, hills, "-co COMPRESS=JPEG", options);
        expect(
            largestDifference(
                await (await openRasterAsync(at("in.tif"))).readAsync(0, 0, 50, 40),
                gdalValues("in.tif"),
            ),
        ).toBeLessThan(3);
    });

    it("are turned as a JPEG's EXIF says, unless a world file places them", async () => {
        write(
            "in.png",
            pngOf(32, 16, (x) => (x < 16 ? 0 : 200)),
        );
        gdal("gdal_translate", "-q -mo EXIF_Orientation=6 in.png in.jpg");
        const turned = await loadAsync(await OpenHeightsAsync(at("in.jpg")), 0);
        expect(
            largestDifference(
                turned,
                gridOf(Float32Array, 16, 32, (_, y) => (y < 16 ? 200 : 0)),
            ),
        ).toBeLessThan(3);
        write("in.jgw", "1 0 0 -1 500 500");
        expect((await OpenHeightsAsync(at("in.jpg"))).width).toBe(32);
    });
});

describeWithData("the Moon", () => {
    it("has its own size, and keeps its twelve samples of −9999", async () => {
        const moon = await OpenHeightsAsync(`${dataFolder}/planets/moon-lola.cog.tif`, { fill: 1e5 });
        const heights = await loadAsync(moon, 0);
        expect(moon.spacing.x).toBeCloseTo(7580.8, 1);
        expect([heights.filter((each) => each === -4999.5).length, heights.includes(1e5)]).toEqual([12, false]);
    });
});
