import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ensureGdal } from "../scripts/debian.js";
import { dataFolder } from "./support/page.js";

const side = Number(process.env.BAKE_SIDE ?? 16385);
const command = path.resolve(import.meta.dirname, "../dist/cli/main.js");
const dem = path.join(dataFolder, "dem/grand-canyon-N36W113.cog.tif");
const reportMemory = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";

/** The file that `bake` writes: the same method, level, predictor, tiles and overviews. */
const sameFile = "COMPRESS=DEFLATE LEVEL=4 PREDICTOR=YES BLOCKSIZE=256 RESAMPLING=AVERAGE";
const inputs = {
    RAW: { name: "heights.r16" },
    "plain GeoTIFF": { name: "plain.tif", options: "COMPRESS=NONE" },
    "deflate GeoTIFF": { name: "deflate.tif", options: "COMPRESS=DEFLATE PREDICTOR=2 TILED=YES" },
    "LZW GeoTIFF": { name: "lzw.tif", options: "COMPRESS=LZW PREDICTOR=2" },
};

const creationOptions = (options) => options.split(" ").flatMap((option) => ["-co", option]);

function timed(folder, program, args) {
    const start = performance.now();
    const output = execFileSync(program, args, { cwd: folder, encoding: "utf8" });
    return { seconds: (performance.now() - start) / 1000, output };
}

function measure(folder, label, input) {
    const ours = timed(folder, process.execPath, [
        "--import",
        reportMemory,
        command,
        "bake",
        input,
        "-qfo",
        "ours.tif",
    ]);
    const theirs = timed(folder, "gdal_translate", [
        "-q",
        "-of",
        "COG",
        ...creationOptions(sameFile),
        input,
        "gdal.tif",
    ]);
    const [ourSize, theirSize] = ["ours.tif", "gdal.tif"].map((name) => fs.statSync(path.join(folder, name)).size);
    const name = `Bake a ${side}² ${label}`;
    return [
        { name, value: ours.seconds, unit: "s" },
        { name: `${name}, time against GDAL`, value: ours.seconds / theirs.seconds, unit: "×", target: "≤ 1" },
        { name: `${name}, size against GDAL`, value: ourSize / theirSize, unit: "×" },
        { name: `${name}, peak memory`, value: (Number(ours.output) * 1024) / 1e6, unit: "MB", target: "≤ 300" },
    ];
}

export default async function () {
    if (!ensureGdal()) {
        throw new Error("This benchmark needs GDAL's programs. Install gdal-bin.");
    }
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-bake-"));
    const translate = (...args) => timed(folder, "gdal_translate", ["-q", ...args]);
    try {
        // Real terrain, enlarged and stretched over all 16 bits, as a terrain generator exports it.
        translate(..."-ot Float32 -scale 522 2816 0 65535 -a_nodata none".split(" "), dem, "stretched.tif");
        translate(
            ...`-of ENVI -ot UInt16 -r cubic -outsize ${side} ${side} stretched.tif ${inputs.RAW.name}`.split(" "),
        );
        return Object.entries(inputs).flatMap(([label, { name, options }]) => {
            if (options) {
                translate(...creationOptions(options), inputs.RAW.name, name);
            }
            return measure(folder, label, name);
        });
    } finally {
        fs.rmSync(folder, { recursive: true });
    }
}
