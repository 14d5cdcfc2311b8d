import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeAll, beforeEach, expect } from "@jest/globals";
import { ensureGdal } from "../../scripts/debian.js";
import { bundleAsync } from "./bundle.js";
import { describeIfPresent } from "./optional.js";

/** `describe` for tests whose oracle is GDAL. */
export const describeWithGdal = describeIfPresent(ensureGdal(), "GDAL's programs are absent; install gdal-bin.");

/** One for each worker. Two folders below the package's root, like the real one, so that it finds package.json. */
export const command = path.resolve(`.cache/cli${process.env.JEST_WORKER_ID}/main.js`);

const arrays = { Byte: Uint8Array, UInt16: Uint16Array, Int16: Int16Array, Int32: Int32Array, Float32: Float32Array };
const enviTypes = { Byte: 1, Int16: 2, Int32: 3, Float32: 4, UInt16: 12 };

/** Words are split at spaces, and lists are taken as they are. */
const toArguments = (parts) => parts.flatMap((part) => (Array.isArray(part) ? part : part.split(" ")));

/** Builds the command line, and gives each test an empty folder to run it and GDAL in. */
export function useCommandLine() {
    let folder;
    // It starts soonest with its packages inside, and what it imports late apart. Some packages are CommonJS.
    const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' };
    const options = { bundle: true, splitting: true, platform: "node", format: "esm", banner, logLevel: "error" };
    beforeAll(() => bundleAsync({ entryPoints: ["src/cli/main.ts"], outdir: path.dirname(command), ...options }));
    beforeEach(() => void (folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-"))));
    afterEach(() => fs.rmSync(folder, { recursive: true }));

    const at = (name) => path.resolve(folder, name);
    // Node takes three times as long to start if it has certificates to read.
    const env = { ...process.env, GDAL_PAM_ENABLED: "NO", NODE_EXTRA_CA_CERTS: undefined };
    const spawn = (program, parts) => spawnSync(program, toArguments(parts), { cwd: folder, encoding: "utf8", env });
    const run = (...parts) => spawn(process.execPath, [[command], ...parts]);
    const succeed = ({ status, stderr, stdout }) => {
        expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
        return stdout;
    };
    const gdal = (program, ...parts) => succeed(spawn(program, parts));
    return {
        at,
        run,
        gdal,
        list: () => fs.readdirSync(folder).sort(),
        write: (name, contents) => fs.writeFileSync(at(name), contents),
        /** Bakes to out.tif, and expects no complaint. */
        bake: (...parts) => succeed(run("bake -qfo out.tif", ...parts)),
        info: (...parts) => JSON.parse(succeed(run("info --json", ...parts))),
        /** The message of a command that must fail. */
        refusal(...parts) {
            const { status, stderr } = run(...parts);
            expect(status).toBeGreaterThan(0);
            expect(stderr).not.toMatch(/^\s+at /m);
            return stderr;
        },
        gdalInfo: (file) => JSON.parse(gdal("gdalinfo", "-json -checksum", [file])),
        /** A file's values as GDAL reads them, with the bands of a pixel side by side. */
        gdalValues(file, ...options) {
            gdal("gdal_translate", "-q -of ENVI -ot Float64 -co INTERLEAVE=BIP", ...options, [file], "values.bin");
            return new Float64Array(new Uint8Array(fs.readFileSync(at("values.bin"))).buffer);
        },
        /** Has GDAL write a file from `valueAt(x, y, band)`. */
        gdalWrite(name, { width, height, bands = 1, type = "UInt16" }, valueAt, ...options) {
            const values = grid(arrays[type], width * bands, height, (x, y) =>
                valueAt(Math.floor(x / bands), y, x % bands),
            );
            fs.writeFileSync(at("source.bin"), values);
            const header = `samples=${width}\nlines=${height}\nbands=${bands}\ndata type=${enviTypes[type]}`;
            fs.writeFileSync(at("source.hdr"), `ENVI\n${header}\ninterleave=bip\nbyte order=0\n`);
            gdal("gdal_translate", "-q", ...options, "source.bin", [name]);
            ["source.bin", "source.hdr"].forEach((each) => fs.rmSync(at(each)));
        },
    };
}

export function grid(Values, width, height, valueAt) {
    const values = new Values(width * height);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            values[y * width + x] = valueAt(x, y);
        }
    }
    return values;
}

/** Whole numbers from 0 to 250, smooth but with no two rows or columns alike. */
export const hills = (x, y, band = 0) =>
    Math.round(120 + 70 * Math.sin(x / 9 + band) + 50 * Math.cos(y / 13 + x / 31)) + ((x * 7 + y * 13) % 5);

/** The largest difference between two lists of one length, in which NaN equals only NaN. */
export function mismatch(a, b) {
    expect(a.length).toBe(b.length);
    let largest = 0;
    for (let at = 0; at < a.length; at++) {
        const difference = a[at] !== a[at] && b[at] !== b[at] ? 0 : a[at] - b[at];
        largest = difference > largest ? difference : -difference > largest ? -difference : largest;
        if (difference !== difference) {
            return Infinity;
        }
    }
    return largest;
}
