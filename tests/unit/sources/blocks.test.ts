import { describe, expect, it } from "@jest/globals";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { syntheticCog } from "../../../bench/support/syntheticCog.js";
import { openPmTilesAsync } from "../../../src/sources/services/pmtiles.js";
import { bytesInMemory } from "../../../src/sources/io/bytes.js";
import { pmtiles } from "../../support/fuzz/files.js";
import { pngOf, terrarium } from "../../support/fixtures.js";
import { box, loadAsync } from "../../support/sources.js";

const tile = pngOf(256, 256, (x, y) => terrarium(((x * x + 31 * y * y) % 997) / 4));

async function openAsync(open, bounds) {
    const asked = new Set();
    const fetch = async (url) => (asked.add(url), new Response(tile));
    const source = await open("{z}/{x}/{y}", { encoding: "terrarium", maxZoom: 5, bounds, fetch });
    asked.clear();
    return { source, asked };
}

describe.each([
    ["heights", OpenHeightsAsync],
    ["imagery", OpenImageryAsync],
])("a service's %s", (_, open) => {
    const extents = [[undefined], [[-101.3, -47.7, 93.1, 58.9]]];

    it.each(extents)("take only the tiles that the samples of a box are made from, within %j", async (bounds) => {
        for (const level of [0, 1, 2]) {
            const [held, plain] = [await openAsync(open, bounds), await openAsync(open, bounds)];
            for (let start = 0; start < 600; start += 37) {
                const area = box(start, 600 - start, start + 21, 621 - start);
                await loadAsync(held.source, level, area);
                await plain.source.pyramid.readAsync(level, area, new AbortController().signal);
                expect([...held.asked].sort()).toEqual([...plain.asked].sort());
            }
        }
    });

    it.each(extents)("are the same however a level is cut, within %j", async (bounds) => {
        const [cut, even] = [await openAsync(open, bounds), await openAsync(open, bounds)];
        even.source.cutsOf = undefined;
        for (const level of [0, 1, 3]) {
            const [width, height] = cut.source.levelBox(level).max;
            for (const area of [box(0, 0, 300, 300), box(width - 300, height - 300, width, height)]) {
                const [a, b] = [await loadAsync(cut.source, level, area), await loadAsync(even.source, level, area)];
                expect(Buffer.from(a.buffer).equals(Buffer.from(b.buffer))).toBe(true);
            }
        }
    });
});

it("takes one block of a COG for the heights inside it, and two for those between two", async () => {
    const file = syntheticCog(4096);
    let blocks = 0;
    const fetch = async (_, { headers }) => {
        const [first, last] = headers.Range.match(/\d+/g).map(Number);
        blocks += Math.sign(first);
        return new Response(file.subarray(first, last + 1), { status: 206 });
    };
    const source = await OpenHeightsAsync("a.tif", { fetch, sideFiles: false });
    await loadAsync(source, 1, box(257, 513, 512, 768));
    expect(blocks).toBe(1);
    await loadAsync(source, 1, box(256, 513, 257, 768));
    expect(blocks).toBe(2);
});

it("reads a part of a PMTiles archive once for all who want it at the same time", async () => {
    const file = bytesInMemory("", Uint8Array.from(pmtiles()));
    let reads = 0;
    const tiles = await openPmTilesAsync({ ...file, readAsync: (...range) => (reads++, file.readAsync(...range)) });
    reads = 0;
    const [first, second] = await Promise.all([tiles.getAsync(0, 0, 0), tiles.getAsync(0, 0, 0)]);
    expect([reads, first.length > 0, second]).toEqual([1, true, first]);
});
