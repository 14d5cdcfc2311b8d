import { describe, expect, it } from "@jest/globals";
import { gzipSync, zipSync } from "fflate";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf, terrarium } from "../../support/fixtures.js";
import { box, loadAsync } from "../../support/sources.js";

const named = (name, ...parts) => new File(parts, name);
const heightsOf = async (input, options) => [...(await loadAsync(await OpenHeightsAsync(input, options), 0))];

describe("an ESRI ASCII grid", () => {
    const clean = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2.5\nNODATA_value -1\n1.5 2 3\n4 -1 6.25\n";

    it.each(
        Object.entries({
            "no change": clean,
            CRLF: clean.replaceAll("\n", "\r\n"),
            CR: clean.replaceAll("\n", "\r"),
            "a byte-order mark": `\ufeff${clean}`,
            "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
            "upper case": clean.toUpperCase(),
            "a centre origin": clean
                .replace("xllcorner 100", "xllcenter 101.25")
                .replace("yllcorner 200", "yllcenter 201.25"),
            "decimal commas": clean.replaceAll(".", ","),
            "commas between values": clean.replaceAll(" ", ","),
            "semicolons and decimal commas": clean.replaceAll(" ", ";").replaceAll(".", ","),
            "wrapped rows": clean.replace("2 3\n4", "2\n3 4"),
            "tabs and empty lines": clean.replaceAll(" ", "\t").replaceAll("\n", "\n\n"),
            "nan for no data": clean.replaceAll("-1", "nan"),
            "dx and dy": clean.replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
            gzip: gzipSync(Buffer.from(clean)),
        }),
    )("is the same with %s", async (_, contents) => {
        const source = await OpenHeightsAsync(new Blob([contents]), { fill: 99 });
        expect([...(await loadAsync(source, 0))]).toEqual([4, 99, 6.25, 1.5, 2, 3]);
        expect([source.spacing, source.georeference.worldToMap(0, 0)]).toEqual([{ x: 2.5, z: 2.5 }, [103.75, 202.5]]);
    });

    it.each([
        [clean.slice(0, -6), /is 6, but the file has 5 values/],
        [clean.replace("6.25", "six"), /Line 8 has "six"/],
        [clean.replace("cellsize 2.5\n", ""), /needs a cellsize/],
        [clean.replace("ncols 3", "ncols 900000000"), /900000000 × 2 takes.*bake/],
    ])("names the cause in bad file %#", async (text, message) => {
        await expect(OpenHeightsAsync(named("hill.asc", text))).rejects.toThrow(message);
    });

    it("is in degrees when its cells are too small for metres", async () => {
        const text = "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 59.999\ncellsize 0.001\n1 2 3 4";
        const { spacing } = await OpenHeightsAsync(new Blob([text]));
        expect([spacing.x.toFixed(1), spacing.z.toFixed(1)]).toEqual(["55.8", "111.4"]);
    });
});

describe("a RAW file", () => {
    const hill = gridOf(Uint16Array, 33, 33, (column, row) => 9000 + 37 * column + row);

    it.each(["hill.r16", "HILL.RAW", "hill"])("is square and 16-bit when named %s", async (name) => {
        expect((await heightsOf(named(name, hill))).slice(0, 2)).toEqual([9032, 9069]);
    });

    it("is known for floats without its extension, and maps 0 to 1 onto a range", async () => {
        expect(await heightsOf(Float32Array.of(0, 0.25, 0.5, 1), { minHeight: 100, maxHeight: 500 })).toEqual([
            300, 500, 100, 200,
        ]);
    });

    it("can have floats in feet, which a range under 1 shrinks", async () => {
        expect(await heightsOf(new Float32Array(4).fill(2500), { maxHeight: 0.3048 })).toEqual([762, 762, 762, 762]);
    });

    it("needs a width if it is not square", async () => {
        const file = named("wide.r16", Uint16Array.of(0, 0, 0, 65535, 0, 0));
        await expect(OpenHeightsAsync(file)).rejects.toThrow(
            /Cannot open wide.r16.*not a square. Set width and height/,
        );
        expect(await heightsOf(file, { width: 3, maxHeight: 50 })).toEqual([50, 0, 0, 0, 0, 0]);
    });

    it("needs bigEndian if its bytes are swapped", async () => {
        const file = named("mac.raw", Buffer.from(hill.slice().buffer).swap16());
        await expect(OpenHeightsAsync(file)).rejects.toThrow(/Set bigEndian/);
        expect((await heightsOf(file, { bigEndian: true }))[1]).toBe(9069);
    });
});

describe("an SRTM tile", () => {
    const tile = Buffer.from(new Int16Array(1201 * 1201).map((_, at) => 300 + ((at * 3) % 1201)).buffer).swap16();

    it("takes its place from the name inside a zip", async () => {
        const zip = zipSync(
            { "a/s09w078.HGT": tile, "__MACOSX/a/._s09w078.HGT": Uint8Array.of(1), "readme.txt": Uint8Array.of(1) },
            { level: 0 },
        );
        const [longitude, latitude] = (await OpenHeightsAsync(zip)).georeference.worldToLonLat(0, 0);
        expect([longitude, latitude]).toEqual([expect.closeTo(-77.5, 9), expect.closeTo(-8.5, 9)]);
    });

    it("is known with no name at all", async () => {
        const source = await OpenHeightsAsync(tile);
        expect([...(await loadAsync(source, 0, box(0, 0, 2, 1)))]).toEqual([300, 303]);
        expect(source.spacing.z).toBeCloseTo(92.8, 1);
    });
});

describe("a colour image as heights", () => {
    const encoded = pngOf(2, 2, (column, row) => (column && row ? [0, 0, 0] : terrarium(-12.5)));

    it("needs an encoding only if its channels differ", async () => {
        await expect(OpenHeightsAsync(encoded)).rejects.toThrow(/Set encoding to "terrarium"/);
        expect(
            await heightsOf(
                pngOf(2, 2, () => [51, 51, 51]),
                { maxHeight: 100 },
            ),
        ).toEqual([20, 20, 20, 20]);
        expect(
            await heightsOf(
                pngOf(2, 2, () => [0, 100, 0]),
                { encoding: "luminance" },
            ),
        ).toEqual(Array(4).fill(expect.closeTo(71.52, 3)));
    });

    it("has no data where Terrarium is black, or where it is clear", async () => {
        expect(await heightsOf(encoded, { encoding: "terrarium", fill: 3 })).toEqual([-12.5, 3, -12.5, -12.5]);
        expect(
            await heightsOf(
                pngOf(2, 2, (column) => [9, 255 * column]),
                { fill: 3 },
            ),
        ).toEqual([3, 9, 3, 9]);
    });
});

describe("opening", () => {
    const png = pngOf(40, 40, (column, row) => column * row, 16);
    const huge = Buffer.from(png).fill(1, 17, 18).fill(1, 21, 22);

    it.each([
        [new Blob([]), {}, /the file. The file is empty/],
        [named("a.tif", "<!DOCTYPE html><title>Home</title>"), {}, /a.tif. It is HTML/],
        [named("a.png", "12345678"), {}, /not a GeoTIFF, PNG/],
        [png.slice(0, 20), {}, /PNG header is truncated/],
        [png.slice(0, 300), {}, /PNG data is truncated/],
        [Buffer.from("II*\0\xff\0\0\0", "latin1"), {}, /TIFF header is truncated/],
        [huge, {}, /65576 × 65576 takes \d+ MiB, and the limit is 512 MiB.*bake/],
        [pngOf(1, 5, () => 0), {}, /at least 2 × 2/],
        [undefined, {}, /must be a URL, a Blob, a buffer or a list of files/],
        ["no/such/file.tif", {}, /file.tif. There is no such file/],
        [png, { spacing: 0 }, /spacing must be a number above 0/],
        [png, { encoding: "mapbox" }, /encoding must be/],
        [png, { encoding: "terrarium" }, /for 8-bit colour/],
        [png, { minHeight: 5, maxHeight: 5 }, /maxHeight must be above minHeight/],
        [Float32Array.of(812, 815, 820, 811), { maxHeight: 2600 }, /values are metres already/],
        [png, { origin: [1, 2] }, /origin must be left out/],
        [png, { bounds: [0, 0, 1, 1], origin: [36, -112] }, /latitude of origin/],
    ])("names the cause of failure %#", async (input, options, message) => {
        await expect(OpenHeightsAsync(input, options)).rejects.toThrow(message);
    });

    it("leaves the caller's buffer whole, and stops for a signal", async () => {
        const copy = png.slice();
        await OpenImageryAsync(copy.buffer);
        expect(copy).toEqual(png);
        await expect(OpenImageryAsync(png, { signal: AbortSignal.abort() })).rejects.toMatchObject({
            name: "AbortError",
        });
    });
});
