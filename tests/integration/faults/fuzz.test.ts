import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { describeWithGdal } from "../../support/cli.js";
import { pngOf } from "../../support/fixtures.js";
import { bundleScriptAsync } from "../../support/bundle.js";

const count = Number(process.env.CLIPMAPS_FUZZ_INPUTS ?? 150);
/** For one input's time on the processor, and for the whole process's memory. */
const caps = { seconds: 10, megabytes: 500 };
const hangMilliseconds = 60_000 + 100 * count;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** The words of the language or of a failed assertion, where the library's own should be. */
const unclear =
    /^(?!(Range|Type)?Error: .*[a-z]{3})|Cannot read prop|is not (a function|iterable|a constructor)|Invalid (typed )?array|outside the bounds|out of bounds|allocation failed|Maximum call|Cannot convert|Cannot mix|\bundefined\b/;
/** A decoder's own words may follow the library's, in brackets. */
const isClear = (error) => !unclear.test(error.replace(/unsupported kind \(.*/s, ""));

describeWithGdal("with seeded changes, each input gives a result or a clear error", () => {
    let script;
    beforeAll(async () => {
        script = await bundleScriptAsync("tests/support/fuzz/run.ts");
        fs.writeFileSync(
            path.join(folder, "in.png"),
            pngOf(20, 18, (x, y) => [x, y, (x * y) % 7]),
        );
        const map = "-a_srs EPSG:4326 -a_ullr 10 50 11 49";
        Object.entries({
            "0.tif": `-b 1 -ot Float32 -a_nodata 3 ${map} COMPRESS=LZW PREDICTOR=3 TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16`,
            "1.tif": "-b 3 -ot UInt16 -a_scale 2 -a_offset 1 COMPRESS=DEFLATE PREDICTOR=2 ENDIANNESS=BIG BIGTIFF=YES",
            "2.tif": "-b 3 NBITS=4 PHOTOMETRIC=PALETTE BLOCKYSIZE=5",
            "3.tif": "COMPRESS=PACKBITS INTERLEAVE=BAND BLOCKYSIZE=9",
            "4.tif": "-of COG -b 1 -mask 3 COMPRESS=JPEG OVERVIEW_COUNT=1",
            "5.jpg": "-of JPEG",
            "6.webp": "-of WEBP",
        }).forEach(([name, options]) => {
            const words = options.replace(/\w+=\w+/g, "-co $&").split(" ");
            execFileSync("gdal_translate", ["-q", ...words, "in.png", name], { cwd: folder });
        });
    });

    test.each([
        "ESRI ASCII",
        "RAW and SRTM",
        "archives",
        "PNG",
        "JPEG, WebP and EXR",
        "TIFF",
        "LZW",
        "PMTiles",
        "URL templates",
        "saved edits",
        "meshes to bake",
        "command-line arguments",
        "tile names",
    ])(
        "%s",
        (target) => {
            const { status, stdout, stderr } = spawnSync(
                process.execPath,
                ["--max-old-space-size=256", script, target, "0", String(count), folder],
                { encoding: "utf8", timeout: hangMilliseconds, maxBuffer: 2 ** 30 },
            );
            const lines = stdout.split("\n");
            const unfinished = lines.pop();
            const outcomes = lines.map((line) => JSON.parse(line));
            const faults = outcomes.filter(
                ({ error, seconds }) => seconds > caps.seconds || (error && !isClear(error)),
            );
            const overCap = outcomes.find(({ megabytes }) => megabytes > caps.megabytes);
            expect({ status, unfinished, stderr, overCap, faults: faults.slice(0, 10) }).toEqual({
                status: 0,
                unfinished: "",
                stderr: "",
                faults: [],
            });
            expect([outcomes.length, outcomes[0].error]).toEqual([count, undefined]);
        },
        2 * hangMilliseconds,
    );
});
