import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "@jest/globals";
import proj4 from "proj4";
import { describeWithGdal } from "../../support/cli.js";
import { alignSource } from "../../../src/sources/geo/align.js";
import { edgesOf } from "../../../src/sources/geo/edges.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf, sendRange, serveAsync } from "../../support/fixtures.js";
import { dataFolder, describeWithData } from "../../support/realData.js";
import {
    box,
    largestDifference,
    loadAsync,
    openRasterAsync,
    untilAsync,
    watch,
    wholeLevel,
} from "../../support/sources.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

let fileCount = 0;
function save(bytes) {
    const file = path.join(folder, `${fileCount++}`);
    fs.writeFileSync(file, bytes);
    return file;
}

/** Runs one of GDAL's programs on a file, and gives the path of the result. */
function gdal(input, options, program = "gdal_translate") {
    const output = path.join(folder, `${fileCount++}.tif`);
    execFileSync(program, ["-q", ...options.split(" "), input, output]);
    return output;
}
const valuesOf = (file) =>
    new Float64Array(new Uint8Array(fs.readFileSync(gdal(file, "-of ENVI -ot Float64 -co INTERLEAVE=BIP"))).buffer);
const creation = (options) => options.replace(/\w+=\w+/g, "-co $&");

describeWithGdal("against GDAL", () => {
    const grey = save(pngOf(70, 400, (column, row) => (column * 37 + row * row) % 2000, 16));
    const color = save(pngOf(70, 50, (column, row) => [3 * column, 5 * row, 200 - column, column > 9 ? 255 : 0]));
    const ramp = save(pngOf(601, 523, (column, row) => 8 * column + 3 * row, 16));

    it.each(
        [
            [grey, "ENDIANNESS=BIG BLOCKYSIZE=1 COMPRESS=DEFLATE PREDICTOR=2"],
            [grey, "-ot Float32 ENDIANNESS=BIG COMPRESS=LZW PREDICTOR=2"],
            [grey, "-ot Float64 COMPRESS=DEFLATE PREDICTOR=3 BIGTIFF=YES"],
            [grey, "-ot Float32 NBITS=16"],
            [grey, "-ot Int32 BLOCKYSIZE=400"],
            [grey, "-ot UInt32 COMPRESS=PACKBITS TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=32"],
            [grey, "-ot Byte -scale 0 2000 0 15 NBITS=4"],
            [grey, "-scale 0 2000 7 7 -a_nodata 7 SPARSE_OK=YES TILED=YES"],
            [grey, "-ot Int16 -a_nodata 37 COMPRESS=LERC"],
            [color, "INTERLEAVE=BAND COMPRESS=ZSTD PREDICTOR=2"],
            [color, "COMPRESS=LERC TILED=YES"],
            [color, "COMPRESS=WEBP WEBP_LOSSLESS=YES -b 1 -b 2 -b 3"],
            [color, "COMPRESS=JPEG PHOTOMETRIC=YCBCR TILED=YES -b 1 -b 2 -b 3"],
            [color, "COMPRESS=JPEG BLOCKYSIZE=16 -b 1 -b 2 -b 3"],
            [color, "-of JPEG PROGRESSIVE=ON -b 1"],
            [color, "-of WEBP LOSSLESS=YES"],
        ].map(([input, options]) => [options, input]),
    )("a file made with %s has the same values", async (options, input) => {
        const file = gdal(input, creation(options));
        const raster = await openRasterAsync(file);
        const [pixels, expected] = [await raster.readAsync(0, 0, raster.width, raster.height), valuesOf(file)];
        expect(pixels.length).toBe(expected.length);
        expect(largestDifference(pixels, expected)).toBe(0);
    });

    it.each(["2 4", "4", "3 9"])("overviews of %s give one ramp at every level", async (factors) => {
        const file = gdal(ramp, creation("-ot Float32 TILED=YES"));
        execFileSync("gdaladdo", ["-q", "-r", "average", file, ...factors.split(" ")]);
        const source = await OpenHeightsAsync(file);
        for (let level = 1; level < 8; level++) {
            const columns = wholeLevel(source, level).size(0);
            const expected = (at) => (8 * (at % columns) - 3 * Math.floor(at / columns)) * 2 ** level + 3 * 522;
            // GDAL's averages are themselves off by up to a tenth of a sample, where half a sample would be 4.
            expect(largestDifference(await loadAsync(source, level), expected)).toBeLessThan(1);
        }
    });

    it("a mask makes imagery clear", async () => {
        const texels = await loadAsync(
            await OpenImageryAsync(gdal(color, "-of COG -co COMPRESS=JPEG")),
            0,
            box(9, 0, 11, 1),
        );
        expect([texels[3], texels[7]]).toEqual([0, 255]);
    });

    it("feet, scale and offset, points and south-up rows are honoured", async () => {
        const options = "-a_srs EPSG:2227 -a_ullr 1000 0 1700 4000 -a_scale 0.5 -a_offset 100 -mo AREA_OR_POINT=Point";
        const source = await OpenHeightsAsync(gdal(grey, options));
        expect(source.spacing.x).toBeCloseTo(3.048006, 6);
        expect(source.georeference.worldToMap(0, 0)).toEqual([1350, 2000]);
        expect([...(await loadAsync(source, 0, box(0, 0, 2, 1)))]).toEqual([100, 118.5]);
    });

    it("a large file without overviews is refused, and a truncated one is named", async () => {
        const large = path.join(folder, "large.tif");
        execFileSync("gdal_create", [...creation("-outsize 20000 20000 TILED=YES SPARSE_OK=YES").split(" "), large]);
        await expect(OpenHeightsAsync(large)).rejects.toThrow(/20000 × 20000.*needs overviews.*bake/);
        const cut = new File([fs.readFileSync(gdal(ramp, "-of COG")).subarray(0, -500)], "cut.tif");
        await expect(loadAsync(await OpenHeightsAsync(cut), 0)).rejects.toThrow(
            /Cannot read cut.tif. The file is truncated/,
        );
    });

    it("a COG recovers from an outage that begins before its index is read", async () => {
        const bytes = fs.readFileSync(gdal(ramp, creation("TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16 -outsize 1803 1569")));
        let isDown = false;
        const server = await serveAsync((request, response) =>
            isDown ? response.destroy() : sendRange(request, response, bytes),
        );
        const source = await OpenHeightsAsync(server.url);
        isDown = true;
        const watcher = watch(source, 0);
        watcher.hold(box(0, 0, 1, 1));
        await untilAsync(() => watcher.errors.length);
        isDown = false;
        expect([...(await loadAsync(source, 0, box(0, 0, 1, 1)))]).toEqual([3 * 522]);
        server.close();
    });

    describeWithData("Mercator tiles over EPSG:2193 heights", () => {
        const projection = proj4(
            "+proj=tmerc +lat_0=0 +lon_0=173 +k=0.9996 +x_0=1600000 +y_0=10000000 +ellps=GRS80 +units=m",
        );
        const heightsFile = path.join(dataFolder, "geotiff/linz-DEM_BS28_2016_1000_1141.tif");
        const [zoom, size, side] = [19, 64, 2 * Math.PI * 6378137];
        // Waves steep enough that a shift of a quarter of a texel changes a channel by 5.
        const colorAt = (x, y) => [128 + 100 * Math.sin(x / 5), 128 + 100 * Math.sin(y / 5), 40];

        it("are warped as gdalwarp does it", async () => {
            const heights = await OpenHeightsAsync(heightsFile, { projection });
            const fetch = async (url) => {
                const [, x, y] = url.split("/").map(Number);
                return new Response(pngOf(size, size, (column, row) => colorAt(x * size + column, y * size + row)));
            };
            const [longitude, latitude] = heights.georeference.worldToLonLat(0, 0);
            const imagery = await OpenImageryAsync("{z}/{x}/{y}", {
                fetch,
                minZoom: zoom,
                maxZoom: zoom,
                origin: [longitude, latitude],
            });
            const aligned = alignSource(imagery, heights);

            const step = side / size / 2 ** zoom;
            const mercatorEdges = mapEdges(imagery.georeference, imagery);
            const [left, top] = [
                Math.round((mercatorEdges[0] + side / 2) / step),
                Math.round((side / 2 - mercatorEdges[3]) / step),
            ];
            const corners = [
                left * step - side / 2,
                side / 2 - top * step,
                (left + 5 * size) * step - side / 2,
                side / 2 - (top + 5 * size) * step,
            ];
            const mosaic = gdal(
                save(pngOf(5 * size, 5 * size, (x, y) => colorAt(left + x, top + y))),
                `-a_srs EPSG:3857 -a_ullr ${corners.join(" ")}`,
            );
            const target = `-te ${mapEdges(heights.georeference, aligned).join(" ")} -ts ${aligned.width} ${aligned.height}`;
            const warped = valuesOf(gdal(mosaic, `-t_srs EPSG:2193 -r bilinear -et 0 ${target}`, "gdalwarp"));
            const expected = gridOf(Uint8Array, aligned.width, aligned.height, (x, y) => {
                const at = 3 * ((aligned.height - 1 - y) * aligned.width + x);
                return [...warped.subarray(at, at + 3), 255];
            });
            expect(aligned.spacing.z).toBeCloseTo(imagery.spacing.z, 1);
            expect(largestDifference(await loadAsync(aligned, 0), expected)).toBeLessThanOrEqual(3);
        });
    });
});

function mapEdges(georeference, source) {
    const [left, bottom, right, top] = edgesOf(source);
    return [...georeference.worldToMap(left, bottom), ...georeference.worldToMap(right, top)];
}
