import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { expect, it } from "@jest/globals";
import { inflateAsync } from "../../../src/sources/formats/inflate.js";
import { decodePlainPngAsync } from "../../../src/sources/formats/plainPng.js";
import { decodePng } from "../../../src/sources/formats/png.js";
import { packPng, tile } from "../../support/fuzz/files.js";
import { seeded } from "../../support/random.js";
import { dataFolder, describeWithData } from "../../support/realData.js";

function expectSame({ pixels, ...format }, { pixels: expected, ...expectedFormat }) {
    expect(format).toEqual(expectedFormat);
    expect([pixels.constructor, Buffer.from(pixels.buffer).equals(Buffer.from(expected.buffer))]).toEqual([
        expected.constructor,
        true,
    ]);
}

it.each([8, 16].flatMap((depth) => [0, 4, 2, 6].map((type, at) => [depth, at + 1, type])))(
    "decodes a PNG of %i bits and %i bands as fast-png does, through every filter",
    async (depth, bands, type) => {
        const random = seeded(depth + bands);
        const rowBytes = 1 + (19 * bands * depth) / 8;
        for (const first of [0, 1, 2, 3, 4]) {
            const rows = Uint8Array.from({ length: 20 * rowBytes }, (_, at) =>
                at % rowBytes ? random.between(0, first % 2 ? 256 : 3) : (first + at / rowBytes) % 5,
            );
            const stream = zlib.deflateSync(rows);
            const png = packPng([
                ["IHDR", Buffer.of(0, 0, 0, 19, 0, 0, 0, 20, depth, type, 0, 0, 0)],
                ["IDAT", stream.subarray(0, 9)],
                ["IDAT", stream.subarray(9)],
                ["IEND", Buffer.of()],
            ]);
            expectSame(await decodePlainPngAsync(png), decodePng(png));
        }
    },
);

it("leaves a PNG that is cut short or damaged to the decoder that names the fault", async () => {
    const damaged = tile.with(tile.length - 18, ~tile.at(-18));
    for (const png of [tile.subarray(0, -12), tile.subarray(0, 60), damaged, tile.with(23, 33), tile.with(23, 31)]) {
        expect(await decodePlainPngAsync(png)).toBeNull();
    }
});

it("inflates a stream only to the size that is expected", async () => {
    const stream = zlib.deflateSync(Buffer.alloc(2 ** 20, 7));
    expect((await inflateAsync(stream, 2 ** 20)).every((value) => value === 7)).toBe(true);
    expect([await inflateAsync(stream, 100), await inflateAsync(stream, 2 ** 20 + 1)]).toEqual([null, null]);
});

describeWithData("real PNGs", () => {
    it.each(["terrarium", "terrain-rgb", "png16", "pngsuite"])("of %s are the same, bit for bit", async (folder) => {
        const names = fs.readdirSync(path.join(dataFolder, folder), { recursive: true });
        let decoded = 0;
        for (const name of names.filter((each) => each.endsWith(".png"))) {
            const bytes = fs.readFileSync(path.join(dataFolder, folder, name));
            const plain = await decodePlainPngAsync(bytes);
            if (plain || folder !== "pngsuite") {
                expectSame(plain, decodePng(bytes));
                decoded++;
            }
        }
        expect(decoded).toBeGreaterThan(0);
    });
});
