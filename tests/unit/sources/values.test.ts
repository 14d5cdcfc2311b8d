import { describe, expect, it } from "@jest/globals";
import { OpenDataMapAsync, OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf, terrarium } from "../../support/fixtures.js";
import { exr, packPng } from "../../support/fuzz/files.js";
import { box, loadAsync } from "../../support/sources.js";

const heightsOf = async (input, options, area) => [
    ...(await loadAsync(await OpenHeightsAsync(input, options), 0, area)),
];
const ramp = (column, row) => 100 + column + 10 * row;
const rampFromSouth = [110, 111, 100, 101];
const [zero, one, other] = [() => 0, () => 1, (column) => 7 * column];

describe("an EXR's heights", () => {
    const layer = (name, value) => Object.fromEntries([..."RGB"].map((each) => [`${name}.${each}`, value]));

    it.each(
        Object.entries({
            "red alone": [{ R: ramp, G: zero, B: zero, A: zero }],
            "alpha alone": [{ R: zero, G: zero, B: zero, A: ramp }],
            "green alone": [{ R: one, G: ramp, B: zero }],
            "a channel of any name": [{ Terrain: ramp }],
            "Y beside alpha": [{ Y: ramp, A: one }],
            "a channel called height, among others": [{ R: other, G: one, B: other, Height: ramp }],
            "the only layer": [layer("View.Combined", ramp)],
            "a layer called height": [{ ...layer("albedo", other), ...layer("height", ramp) }],
            "the layer that is asked for": [{ ...layer("View.Combined", other), "View.Depth.Z": ramp }, "depth"],
            "the channel that is asked for": [{ R: other, G: ramp, B: one }, "G"],
        }),
    )("can be in %s", async (_, [channels, channel]) => {
        expect(await heightsOf(exr(channels), { channel })).toEqual(rampFromSouth);
    });

    it.each([
        [{ ...layer("a", ramp), ...layer("b", other) }, {}, /the layers a, b. Set channel/],
        [{ flow: ramp, wear: other }, {}, /the channels flow, wear. Set channel/],
        [{ R: ramp, G: other, B: one }, {}, /choose a channel/],
        [{ R: ramp }, { channel: "height" }, /channel must be one of R/],
    ])("are not guessed in file %#", async (channels, options, message) => {
        await expect(OpenHeightsAsync(exr(channels), options)).rejects.toThrow(message);
    });

    it("stay in their channels in a data map", async () => {
        const map = await OpenDataMapAsync(exr({ R: zero, G: ramp, B: zero, A: one }));
        expect([...(await loadAsync(map, 0, box(0, 0, 1, 1)))]).toEqual([0, 110, 0, 1]);
    });
});

describe("a channel of an image", () => {
    it("is found if it is the only one of 16 bits that varies, and is otherwise chosen", async () => {
        expect(await heightsOf(pngOf(2, 2, (...at) => [ramp(...at), 0, 0], 16))).toEqual(rampFromSouth);
        const packed = pngOf(2, 2, (column, row) => [column, row, 9, ramp(column, row)]);
        expect(await heightsOf(packed, { channel: "A" })).toEqual(rampFromSouth);
        expect(await heightsOf(packed, { channel: 1 })).toEqual([1, 1, 0, 0]);
        await expect(OpenHeightsAsync(packed, { channel: 4 })).rejects.toThrow(/"A", or a band from 0 to 3/);
    });

    it("is a digit of GSI's encoding, in which black is 0 m", async () => {
        const colors = [
            [0, 0, 0],
            [5, 195, 12],
            [255, 254, 112],
            [128, 0, 0],
        ];
        const heights = await heightsOf(
            pngOf(2, 2, (column, row) => colors[2 * row + column]),
            { encoding: "gsi", fill: 9 },
        );
        expect(heights).toEqual([-4, 9, 0, expect.closeTo(3776.12, 3)]);
    });
});

describe("EXIF orientation", () => {
    /** How the stored rows 1 2 3 and 4 5 6 are to be seen. */
    const seen = ["123 456", "321 654", "654 321", "456 123", "14 25 36", "41 52 63", "63 52 41", "36 25 14"];
    const plain = Buffer.from(pngOf(3, 2, (column, row) => 1 + column + 3 * row));
    function turned(orientation) {
        const exif = Buffer.from(
            `4d4d002a00000008 0001 0112000300000001000${orientation}0000 00000000`.replaceAll(" ", ""),
            "hex",
        );
        return Buffer.concat([plain.subarray(0, 33), packPng([["eXIf", exif]]).subarray(8), plain.subarray(33)]);
    }

    it.each(seen.map((rows, at) => [at + 1, rows]))("%i shows %s", async (orientation, rows) => {
        const fromSouth = rows.split(" ").reverse();
        expect((await heightsOf(turned(orientation))).join("")).toBe(fromSouth.join(""));
        const imagery = await OpenImageryAsync(turned(orientation));
        expect([imagery.width, (await loadAsync(imagery, 0, box(1, 0, 2, 1)))[0]]).toEqual([
            fromSouth[0].length,
            +fromSouth[0][1],
        ]);
    });
});

describe("a value that often means no data", () => {
    const side = 260;
    const openAsync = (valueAt) =>
        OpenHeightsAsync(gridOf(Int16Array, side, side, valueAt), { sampleType: "int16", bigEndian: false, fill: 5 });
    const rowOf = async (source) => [...(await loadAsync(source, 0, box(0, 9, side, 10)))];

    it.each([-9999, -32767, -32768])("is no data where %i stands apart from the ground", async (value) => {
        const ground = (column) => (column % 64 < 2 ? value : -20 * column);
        expect(await rowOf(await openAsync(ground))).toEqual(
            [...Array(side).keys()].map((at) => (at % 64 < 2 ? 5 : ground(at))),
        );
    });

    it("is ground in a trench, also where its only neighbour there is in the next tile", async () => {
        const ground = (column) => ({ 50: -9999, 51: -9800, 127: -9999, 128: -10_300 })[column] ?? -6000;
        expect(await rowOf(await openAsync(ground))).toEqual([...Array(side).keys()].map(ground));
    });

    it("is told apart in the same way in an encoding", async () => {
        const heights = [-9999, -9900, 0, -9999];
        const image = pngOf(4, 2, (column) => terrarium(heights[column]));
        expect(await heightsOf(image, { encoding: "terrarium", fill: 5 }, box(0, 0, 4, 1))).toEqual([
            -9999, -9900, 0, 5,
        ]);
    });
});

describe("a big-endian RAW file of an island", () => {
    const side = 513;
    const island = (column, row) => Math.max(0, 3000 - 37.3 * Math.hypot(column - 300, row - 330));

    it.each([
        ["island.r16", Uint16Array, "swap16"],
        ["island.r32", Float32Array, "swap32"],
        ["island.raw", Float32Array, "swap32"],
    ])("is refused as %s without bigEndian, and its little-endian twin is not", async (name, Values, swap) => {
        const values = gridOf(Values, side, side, island);
        const peak = box(300, side - 331, 301, side - 330);
        expect(await heightsOf(new File([values], name), {}, peak)).toEqual([3000]);
        const swapped = new File([Buffer.from(values.buffer)[swap]()], name);
        await expect(OpenHeightsAsync(swapped)).rejects.toThrow(/Set bigEndian/);
        expect(await heightsOf(swapped, { bigEndian: true }, peak)).toEqual([3000]);
    });
});

describe("a file of a format that is not read", () => {
    it.each([
        ["UHL10070000E0450000N", /DTED.*gdal_translate -of COG hill.dat out.tif/],
        ["GIF89a", /GIF/],
        ["DSAA\n2 2\n0 1\n0 1\n0 9\n1 2\n3 4\n".padEnd(3200), /Surfer/],
        ["CDF\x01\0", /NetCDF/],
        ["LASF", /pdal/],
    ])("is named, though it has the size of a square of RAW values: %j", async (start, message) => {
        await expect(OpenHeightsAsync(new File([start.padEnd(2 * 40 * 40, "\0")], "hill.dat"))).rejects.toThrow(
            message,
        );
    });
});

describe("ImageData", () => {
    it("is imagery as it was at the call", async () => {
        const image = { width: 1, height: 2, data: Uint8ClampedArray.of(1, 2, 3, 4, 5, 6, 7, 8) };
        const opening = OpenImageryAsync(image, { bounds: [0, 0, 2, 2] });
        image.data.fill(0);
        expect([...(await loadAsync(await opening, 0))]).toEqual([5, 6, 7, 8, 1, 2, 3, 4]);
        expect((await opening).georeference.worldToLonLat(0, 0)).toEqual([1, 1]);
        await expect(OpenImageryAsync({ ...image, width: 2 })).rejects.toThrow(/4 bytes for each of its 2 × 2/);
    });
});
