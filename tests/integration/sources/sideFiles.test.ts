import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, it } from "@jest/globals";
import { gzipSync, zipSync } from "fflate";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { describeWithGdal, grid, hills, useCommandLine } from "../../support/cli.js";
import { gridOf, pngOf, sendRange, serveAsync } from "../../support/fixtures.js";
import { loadAsync } from "../../support/sources.js";

const { at, write, list, gdal, gdalWrite, bake } = useCommandLine();
const filesOf = (contents) => Object.entries(contents).map(([name, part]) => new File([part], name));
const shapeOf = ({ spacing, georeference }) => [
    spacing.x,
    georeference?.crs,
    ...(georeference?.worldToMap(0, 0) ?? []),
];

const png = pngOf(4, 2, (column) => column);
const world = "25\n0\n0\n-25\n500012.5\n3999987.5\n";
const utm = `PROJCS["WGS_1984_UTM_Zone_12N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["Central_Meridian",-111.0],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1.0]]`;
const placed = [25, "EPSG:32612", 500_050, 3_999_975];
const set = { "hill.png": png, "hill.pgw": world, "hill.prj": utm };

async function servedAsync(contents, name, lack = (response) => response.writeHead(404).end(), options = {}) {
    const server = await serveAsync((request, response) => {
        const part = request.url.endsWith("?key=1") && contents[decodeURIComponent(request.url.slice(6, -6))];
        return part ? sendRange(request, response, Buffer.from(part)) : lack(response);
    });
    const source = await OpenHeightsAsync(`${server.url}/maps/${name}?key=1`, options).finally(server.close);
    return Object.assign(source, { requests: server.requests.length });
}

describe("a world file and a .prj", () => {
    it("are read beside a path, beside a URL, in a zip and in a list", async () => {
        Object.entries(set).forEach(([name, part]) => write(name, part));
        const inFolder = Object.entries(set).map(([name, part]) => [`maps/${name}`, Buffer.from(part)]);
        const zip = zipSync({ ...Object.fromEntries(inFolder), "other/hill.pgw": Buffer.from("1 0 0 -1 0 0") });
        const sources = [at("hill.png"), zip, filesOf({ "notes.txt": "", ...set }).reverse()].map((each) =>
            OpenHeightsAsync(each),
        );
        expect((await Promise.all([...sources, servedAsync(set, "hill.png")])).map(shapeOf)).toEqual(
            Array(4).fill(placed),
        );
    });

    it.each(
        Object.entries({
            "other cases": { "Hill.PNG": png, "HILL.pngw": world, "hill.PRJ": utm },
            "decimal commas, CRLF and a mark": {
                ...set,
                "hill.pgw": `\ufeff${world.replaceAll(".", ",").replaceAll("\n", "\r\n")}`,
            },
            "a .wld, and WKT in lines": {
                "hill.png": png,
                "hill.wld": world,
                "hill.prj": utm.replaceAll("],", "],\r\n    "),
            },
            "Arc/Info's .prj": { ...set, "hill.prj": "Projection UTM\nZone 12\nDatum WGS84\nUnits METERS\nParameters" },
            "a browser's renaming": { "hill.png": png, "hill (1).pgw": world, "hill.png.prj": utm },
            "a gzipped image": { "hill.png.gz": gzipSync(png), "hill.pgw": world, "hill.prj": utm },
        }),
    )("give the same with %s", async (_, contents) => {
        expect(shapeOf(await OpenHeightsAsync(filesOf(contents)))).toEqual(placed);
    });

    it.each([
        ["403", (response) => response.writeHead(403).end()],
        ["its page", (response) => response.end("<!doctype html><h1>Home</h1>")],
        ["the same image", (response) => response.end(png)],
    ])("are absent where a server answers with %s", async (_, lack) => {
        expect(shapeOf(await servedAsync({ "hill.png": png }, "hill.png", lack))).toEqual([1, undefined]);
    });

    it("are absent where no answer can be read, only if that may be a 404 in disguise", async () => {
        const drop = (response) => response.destroy();
        await expect(servedAsync({ "hill.png": png }, "hill.png", drop)).rejects.toThrow(/file cannot be had/);
        const options = { fetch: (url, init) => fetch(url, init) };
        expect(shapeOf(await servedAsync({ "hill.png": png }, "hill.png", drop, options))).toEqual([1, undefined]);
    });

    it("are not taken for absent in an outage, and are not asked for when they are not wanted", async () => {
        const outage = (response) => response.writeHead(503).end();
        await expect(servedAsync({ "hill.png": png }, "hill.png", outage)).rejects.toThrow(
            /HTTP 503.*set sideFiles to false/,
        );
        for (const options of [{ sideFiles: false }, { bounds: [0, 0, 1, 1] }]) {
            expect((await servedAsync(set, "hill.png", outage, options)).requests).toBe(1);
        }
    });

    it("give the unit of height, and a system of their own making", async () => {
        const own = `${utm.replace("WGS_1984_UTM_Zone_12N", "Quarry").replace("-111.0", "-100.0")},VERTCS["NAVD_1988",UNIT["Foot",0.3048]]`;
        const source = await OpenHeightsAsync(filesOf({ ...set, "hill.prj": own }));
        expect((await loadAsync(source, 0))[3]).toBeCloseTo(3 * 0.3048, 6);
        expect(source.georeference.worldToLonLat(-50, 0)[0]).toBeCloseTo(-100, 9);
    });

    it.each([
        [{ ...set, "hill.pgw": "25\n0\n0\n-25\n" }, /world file is not six numbers/],
        [{ ...set, "hill.prj": "UTM 12" }, /.prj file is not a coordinate system/],
        [{ "hill.bil": new Uint16Array(16) }, /needs its .hdr file/],
        [
            { "hill.bil": new Uint16Array(15), "hill.hdr": "ncols 4\nnrows 4\nnbits 16" },
            /describes 32 bytes.*but it has 30/,
        ],
        [{ ...set, "dale.png": png }, /one raster, but it has 2: hill.png, dale.png/],
    ])("name the cause in bad set %#", async (contents, message) => {
        await expect(OpenHeightsAsync(filesOf(contents))).rejects.toThrow(message);
    });
});

describe("a .hdr", () => {
    const values = [-3, 200, -9999, 7];

    it.each(
        Object.entries({
            "GTOPO30's": [
                "W100N40.DEM",
                Buffer.from(Int16Array.from(values).buffer).swap16(),
                "BYTEORDER M\nNROWS 2\nNCOLS 2\nNBITS 16\nNODATA -9999\nULXMAP 105\nULYMAP 215\nXDIM 10\nYDIM 10",
            ],
            "ArcGIS's for floats": [
                "W100N40.flt",
                Buffer.from(Float32Array.from(values).buffer).swap32(),
                "ncols 2\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9999\nbyteorder MSBFIRST",
            ],
            "one with padded rows": [
                "W100N40.bil",
                Int16Array.of(1, -3, 200, 1, -9999, 7),
                "nrows 2\nncols 2\nnbits 16\npixeltype signedint\nskipbytes 2\ntotalrowbytes 6\nulxmap 105\nulymap 215\nxdim 10\nydim 10",
            ],
        }),
    )("can be %s", async (_, [name, bytes, header]) => {
        const source = await OpenHeightsAsync(filesOf({ [name]: bytes, "W100N40.HDR": header }), { fill: 1 });
        expect([[...(await loadAsync(source, 0))], shapeOf(source)]).toEqual([
            [1, 7, -3, 200],
            [10, null, 110, 210],
        ]);
    });
});

describeWithGdal("what GDAL writes beside a file", () => {
    const [width, height] = [37, 21];
    const place = "-a_srs EPSG:27700 -a_ullr 400000 300210 400370 300000";

    it.each([
        ["in.bil", "Int16", "-of EHdr"],
        ["in.flt", "Float32", "-of EHdr"],
        ["in.dat", "Int16", "-of ENVI"],
        ["in.asc", "Int16", "-of AAIGrid"],
        ["in.png", "UInt16", "-of PNG --config GDAL_PAM_ENABLED YES"],
        ["in.tif", "Int16", "-co PROFILE=BASELINE -co TFW=YES --config GDAL_PAM_ENABLED YES"],
    ])("places %s, and the file that is baked of it", async (name, type, options) => {
        const ground = (x, y) => hills(x, y) - (type === "UInt16" ? 0 : 100);
        gdalWrite(name, { width, height, type }, ground, place, options);
        const dropped = filesOf(Object.fromEntries(list().map((each) => [each, fs.readFileSync(at(each))])));
        bake(name);
        expect(gdal("gdalsrsinfo", "-o epsg out.tif").trim()).toBe("EPSG:27700");
        for (const input of [dropped, at("out.tif")]) {
            const source = await OpenHeightsAsync(input);
            expect(shapeOf(source)).toEqual([10, "EPSG:27700", 400_185, 300_105]);
            expect(await loadAsync(source, 0)).toEqual(
                grid(Float32Array, width, height, (x, y) => ground(x, height - 1 - y)),
            );
        }
    });

    it.each(["BIL", "BIP", "BSQ"])("lays out three bands as %s", async (layout) => {
        gdalWrite("in.img", { width, height, bands: 3, type: "Byte" }, hills, `-of ENVI -co INTERLEAVE=${layout}`);
        const colorAt = (x, y) => [0, 1, 2].map((band) => hills(x, height - 1 - y, band)).concat(255);
        expect(await loadAsync(await OpenImageryAsync(at("in.img")), 0)).toEqual(
            gridOf(Uint8Array, width, height, colorAt),
        );
    });

    it.each([
        ["+proj=merc +lat_ts=40 +lon_0=10 +x_0=100 +units=ft", 11, 41],
        ["+proj=eqc +lat_ts=30 +lon_0=10", 12, 31],
        ["+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-40", -30, 75],
    ])("spells out %s as Esri does", async (system, longitude, latitude) => {
        const words = ["-s_srs", "EPSG:4326", "-t_srs", `${system} +datum=WGS84`, "-output_xy"];
        const [x, y] = String(execFileSync("gdaltransform", words, { input: `${longitude} ${latitude}` }))
            .split(" ")
            .map(Number);
        gdalWrite(
            "in.asc",
            { width: 2, height: 2 },
            hills,
            `-of AAIGrid -a_ullr ${x - 9} ${y + 9} ${x + 9} ${y - 9} -a_srs`,
            [words[3]],
        );
        const { georeference } = await OpenHeightsAsync(at("in.asc"));
        expect(georeference.worldToLonLat(0, 0)).toEqual([expect.closeTo(longitude, 6), expect.closeTo(latitude, 6)]);
    });

    it("adds to a GeoTIFF's own keys: a place, a scale, a value for no data and a mask", async () => {
        gdalWrite("in.tif", { width: 4, height: 2 }, (x) => 100 * x, "-a_srs EPSG:2227+6360");
        write("in.tfw", "3 0 0 -3 6000000 2000000");
        write(
            "in.tif.aux.xml",
            '<PAMDataset><PAMRasterBand band="1"><NoDataValue>200</NoDataValue><Offset>50</Offset><Scale>0.1</Scale></PAMRasterBand></PAMDataset>',
        );
        gdalWrite("in.tif.msk", { width: 4, height: 2, type: "Byte" }, (x) => (x < 3 ? 255 : 0), "-of GTiff");
        const source = await OpenHeightsAsync(at("in.tif"), { fill: -1 });
        const foot = 1200 / 3937;
        expect(shapeOf(source).slice(0, 2)).toEqual([expect.closeTo(3 * foot, 9), "EPSG:2227"]);
        expect([...(await loadAsync(source, 0)).slice(0, 4)]).toEqual(
            [50 * foot, 60 * foot, -1, -1].map((each) => expect.closeTo(each, 4)),
        );
    });

    it("is baked with a system that has no code", async () => {
        const system = "+proj=laea +lat_0=40 +lon_0=20 +datum=WGS84 +units=ft";
        gdalWrite("in.asc", { width, height }, hills, "-of AAIGrid -a_ullr -185 105 185 -105 -a_srs", [system]);
        bake("in.asc");
        expect(gdal("gdalsrsinfo", "-o proj4 out.tif")).toMatch(/laea \+lat_0=40 \+lon_0=20.*units=ft/);
        const { spacing, georeference } = await OpenHeightsAsync(at("out.tif"));
        expect([spacing.x, ...georeference.worldToLonLat(0, 0)]).toEqual(
            [3.048, 20, 40].map((each) => expect.closeTo(each, 6)),
        );
    });
});
