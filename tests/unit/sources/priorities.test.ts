import { afterEach, describe, expect, it } from "@jest/globals";
import { zxyToTileId } from "pmtiles";
import { priorities } from "../../../src/core/source.js";
import { rankedController } from "../../../src/core/urgency.js";
import { CreateDetailedHeights } from "../../../src/sources/detail/detailedHeights.js";
import { alignSource } from "../../../src/sources/geo/align.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { CreateSourceFromTiles } from "../../../src/sources/tiles/userTiles.js";
import { JobRunner } from "../../../src/sources/workers/jobRunner.js";
import { pngOf, terrarium } from "../../support/fixtures.js";
import { pmtiles } from "../../support/fuzz/files.js";
import { box, pauseAsync, untilAsync, watch } from "../../support/sources.js";

const { physics, geometry, shading, rest } = priorities;
const tile = pngOf(256, 256, () => terrarium(7));

const opened = [];
afterEach(() => opened.splice(0).forEach((source) => source.dispose()));
const kept = (source) => opened[opened.push(source) - 1];

/** Notes requests from `close` on, and holds them until they are answered one by one. */
function createGate() {
    const waiting = [];
    const gate = {
        names: null,
        close: () => (gate.names = []),
        passAsync: (name) => gate.names?.push(name) && new Promise((answer) => waiting.push(answer)),
        async answerAsync(count) {
            for (let answered = 0; answered < count; answered++) {
                await untilAsync(() => waiting.length);
                waiting.shift()();
            }
            return gate.names.slice(0, count);
        },
    };
    return gate;
}

const serviceOf = (gate, nameOf) => async (url) => {
    await gate.passAsync(nameOf(url));
    return new Response(tile);
};
const rowOf = (url) => 63 - Number(url.split("/").at(-1));
const service = { encoding: "terrarium", maxZoom: 6, maxRequests: 1 };

const fileOf =
    (gate, bytes, rowAt) =>
    async (_, { headers }) => {
        const [first, last] = headers.Range.match(/\d+/g).map(Number);
        await gate.passAsync(rowAt(first));
        const range = { "Content-Range": `bytes ${first}-${last}/${bytes.length}` };
        return new Response(bytes.subarray(first, last + 1), { status: 206, headers: range });
    };

/** Each has 64 rows of blocks, which are 256 samples high, and names a request by its row from the south. */
const sources = {
    "a user's tiles": (gate) =>
        CreateSourceFromTiles(async ({ row }) => (await gate.passAsync(row), new Float32Array(256 ** 2)), {
            tileSize: 256,
            maxRequests: 1,
        }),
    "a tile service": (gate) => OpenHeightsAsync("{z}/{x}/{y}", { ...service, fetch: serviceOf(gate, rowOf) }),
    "a file's ranges": (gate) => {
        const fetch = fileOf(gate, new Uint8Array(2 ** 24), (first) => 63 - (first >> 18));
        return OpenHeightsAsync("a.r16", { width: 512, maxRequests: 1, sideFiles: false, fetch });
    },
    "a PMTiles archive": (gate) => {
        const addresses = Array.from({ length: 64 }, (_, y) => [6, 0, y]);
        addresses.sort((a, b) => zxyToTileId(...a) - zxyToTileId(...b));
        const padded = Buffer.concat([tile], 2 ** 15);
        const bytes = pmtiles({ addresses, image: padded, bounds: [-180, -85.0511288, -174.375, 85.0511288] });
        const rowAt = (first) => 63 - addresses[64 - (bytes.length - first) / padded.length]?.[2];
        return OpenHeightsAsync("a.pmtiles", { maxRequests: 1, fetch: fileOf(gate, bytes, rowAt) });
    },
};

/** Holds the middle of some rows of blocks. `scale` is the source's samples in one of the blocks'. */
function holdRows(source, priority, row, rows = 1, scale = 1) {
    const watcher = watch(source, 0, priority);
    watcher.hold(box(100 * scale, (256 * row + 100) * scale, 101 * scale, (256 * (row + rows - 1) + 101) * scale));
    return watcher;
}

describe.each([
    ...Object.entries(sources).map(([name, open]) => [name, open, 1]),
    ["detail over a service", async (gate) => CreateDetailedHeights(kept(await sources["a tile service"](gate))), 16],
])("the requests of %s", (_, open, scale) => {
    /** More tiles are wanted than load at once, and the first request is under way. */
    async function busyAsync() {
        const gate = createGate();
        const source = kept(await open(gate));
        gate.close();
        holdRows(source, rest, 0, 1, scale);
        await untilAsync(() => gate.names.length);
        holdRows(source, rest, 1, scale > 1 ? 3 : 30, scale);
        await pauseAsync(20);
        return { gate, hold: (priority, row) => holdRows(source, priority, row, 1, scale) };
    }

    it("go by priority, whenever they were made, and then from near to far", async () => {
        const { gate, hold } = await busyAsync();
        for (const [at, priority] of [shading, geometry, physics].entries()) {
            hold(priority, 40 + 2 * at);
            await pauseAsync(20);
        }
        expect(await gate.answerAsync(6)).toEqual([0, 44, 42, 40, 1, 2]);
    });

    it("are raised while a more urgent lease holds them", async () => {
        const { gate, hold } = await busyAsync();
        hold(geometry, 3);
        const gone = hold(physics, 2);
        await pauseAsync(20);
        gone.lease.release();
        expect(await gate.answerAsync(3)).toEqual([0, 3, 1]);
    });
});

it("keeps a lease's priority through a warp", async () => {
    const gate = createGate();
    const imagery = kept(await OpenImageryAsync("{z}/{x}/{y}", { ...service, fetch: serviceOf(gate, rowOf) }));
    const heights = kept(
        await OpenHeightsAsync(
            pngOf(9, 9, () => 7),
            { bounds: [0, 0, 60, 60] },
        ),
    );
    const warped = kept(alignSource(imagery, heights));
    gate.close();
    holdRows(warped, rest, 0, 4);
    await untilAsync(() => gate.names.length);
    watch(warped, 0, shading).hold(box(0, warped.height - 1, 1, warped.height));
    await pauseAsync(20);
    // The equator is in row 32, and the warped tile at 60° north starts in row 44.
    expect((await gate.answerAsync(2))[1]).toBe(44);
});

it.each([
    ["one host", "https://a.test", [3, 1], "hhhihhi"],
    ["two hosts", "https://b.test", [3, 3], "hhhiiih"],
])(
    "lets geometry go before another source's shading only if they share a host: %s",
    async (_, host, running, order) => {
        const gate = createGate();
        const options = (name) => ({ ...service, maxRequests: 3, fetch: serviceOf(gate, () => name) });
        const heights = kept(await OpenHeightsAsync("https://a.test/{z}/{x}/{y}", options("h")));
        const imagery = kept(await OpenImageryAsync(`${host}/{z}/{x}/{y}`, options("i")));
        gate.close();
        holdRows(heights, geometry, 0, 5);
        await pauseAsync(20);
        holdRows(imagery, shading, 0, 5);
        await pauseAsync(20);
        expect(["h", "i"].map((name) => gate.names.filter((each) => each === name).length)).toEqual(running);
        expect((await gate.answerAsync(7)).join("")).toBe(order);
    },
);

it("runs the most urgent job next", async () => {
    const order = [];
    const runner = new JobRunner(null, async () => ({ note: (rank) => order.push(rank) }));
    const ranks = [...Array(8).fill(rest), shading, physics, geometry];
    await Promise.all(
        ranks.map((rank) =>
            runner.runAsync(
                "note",
                rank,
                rankedController(() => rank),
            ),
        ),
    );
    expect(order.slice(order.indexOf(physics), -4).slice(0, 3)).toEqual([physics, geometry, shading]);
});
