import { afterEach, describe, expect, it, jest } from "@jest/globals";
import { CreateSourceFromTiles } from "../../../src/sources/tiles/userTiles.js";
import { gridOf } from "../../support/fixtures.js";
import { box, loadAsync, pauseAsync, read, watch } from "../../support/sources.js";

const ramp = ({ x, z, size, spacing }) =>
    gridOf(Float32Array, size, size, (i, j) => x + i * spacing + 100 * (z + j * spacing));

/** A source whose requests wait until the test answers them. */
function manual(options) {
    const requests = [];
    const getTile = (request) =>
        new Promise((resolve) => requests.push({ ...request, answer: () => resolve(ramp(request)) }));
    const names = () => requests.map(({ level, column, row }) => `${level}/${column}/${row}`);
    return { source: CreateSourceFromTiles(getTile, { tileSize: 8, ...options }), requests, names };
}

afterEach(() => void jest.useRealTimers());

describe("a source from tiles", () => {
    it("reads across tiles and across zero", async () => {
        const source = CreateSourceFromTiles(ramp, { spacing: 0.5, tileSize: 8 });
        expect(await loadAsync(source, 1, box(-9, -2, 10, 3))).toEqual(
            gridOf(Float32Array, 19, 5, (i, j) => i - 9 + 100 * (j - 2)),
        );
    });

    it("can be 2^26 samples wide, centred, up to its last sample", async () => {
        const side = 2 ** 26;
        const east = ({ x, size, spacing }) =>
            gridOf(Float64Array, size, size, (i) => x + i * spacing - (side - 1) / 2);
        const source = CreateSourceFromTiles(east, { width: side, height: side, tileSize: 8 });
        expect([...(await loadAsync(source, 0, box(side - 2, 0, side, 1)))]).toEqual([-1, 0]);
        expect([...(await loadAsync(source, 26))]).toEqual([-side, 1, -side, 1]);
    });

    it.each([
        [1024, 1024],
        [1025, 300],
        [700, 1000],
    ])("makes the levels of %i × %i that are smaller than a tile from one tile", async (width, height) => {
        const asked = [];
        const getTile = (request) => (asked.push(request.level), ramp(request));
        const source = CreateSourceFromTiles(getTile, { width, height, tileSize: 64 });
        for (const level of [6, 7, 9, 12]) {
            const [columns, rows] = source.levelBox(level).max;
            const expected = (i, j) => i * 2 ** level - (width - 1) / 2 + 100 * (j * 2 ** level - (height - 1) / 2);
            expect(await loadAsync(source, level)).toEqual(gridOf(Float32Array, columns, rows, expected));
        }
        expect(asked).toEqual([width > 1024 ? 5 : 4]);
    });

    it("averages such levels of colour in linear light, and asks for them if that tile is null", async () => {
        const stripes = ({ level, size }) =>
            level < 3 ? null : gridOf(Uint8Array, size, size, (i) => [255 * (i % 2), 9, 9]);
        const lastAsync = (width) =>
            loadAsync(CreateSourceFromTiles(stripes, { width, height: width, tileSize: 8, channels: 3 }), 6);
        expect([...(await lastAsync(64))]).toEqual([188, 9, 9, 255]);
        expect([...(await lastAsync(8))]).toEqual([0, 9, 9, 255]);
    });

    it("gives colour at texel centres, and data with zeros in the channels that it lacks", async () => {
        const texels =
            (channels) =>
            ({ x, size, spacing }) =>
                gridOf(Float32Array, size, size, (i) => [x + i * spacing, 300, 0.5].slice(0, channels));
        const first = (options) =>
            loadAsync(CreateSourceFromTiles(texels(options.channels), { tileSize: 8, ...options }), 2, box(1, 0, 2, 1));
        expect([...(await first({ channels: 3 }))]).toEqual([6, 255, 0, 255]);
        expect([...(await first({ channels: 3, kind: "data" }))]).toEqual([6, 300, 0.5, 0]);
    });

    it("uses the next coarser level for a null tile, even with one request at a time", async () => {
        const source = CreateSourceFromTiles((request) => (request.level < 2 ? null : ramp(request)), {
            tileSize: 8,
            maxRequests: 1,
        });
        expect(await loadAsync(source, 0, box(-3, 6, 9, 9))).toEqual(
            gridOf(Float32Array, 12, 3, (i, j) => i - 3 + 100 * (j + 6)),
        );
    });

    it.each([
        [[1, 2], /64 numbers, but it has 2/],
        [undefined, /but it has undefined/],
        [Array(64).fill(NaN), /finite numbers, but one is NaN/],
    ])("refuses bad tile %#", async (tile, message) => {
        await expect(
            loadAsync(
                CreateSourceFromTiles(() => tile, { tileSize: 8 }),
                0,
                box(0, 0, 1, 1),
            ),
        ).rejects.toThrow(message);
    });

    it("asks again only for what is invalidated, and tells its readers", async () => {
        let height = 1;
        const source = CreateSourceFromTiles(({ size }) => Array(size * size).fill(height), {
            tileSize: 8,
            spacing: 2,
        });
        const watcher = watch(source, 0);
        watcher.hold(box(0, 0, 16, 1));
        await pauseAsync();
        height = 2;
        source.invalidate({ minX: 20, minZ: 0, maxX: 24, maxZ: 2 });
        expect(watcher.changes).toEqual([[10, 0, 13, 2]]);
        await pauseAsync();
        expect([...read(source, 0, box(7, 0, 9, 1))]).toEqual([1, 2]);
    });
});

describe("the tile queue", () => {
    it("starts coarse tiles first, then near ones, a few at a time", async () => {
        const { source, requests, names } = manual({ maxRequests: 2 });
        watch(source, 0).hold(box(0, 0, 24, 8), 23, 0);
        watch(source, 3).hold(box(0, 0, 8, 8));
        await pauseAsync();
        expect([names(), source.pendingTiles]).toEqual([["3/0/0", "0/2/0"], 4]);
        requests[0].answer();
        await pauseAsync();
        expect([names().slice(2), source.pendingTiles]).toEqual([["0/1/0"], 3]);
        source.dispose();
    });

    it("aborts a tile when its last reader leaves, and ignores its late answer", async () => {
        const { source, requests } = manual();
        const watchers = [watch(source, 0), watch(source, 0)];
        watchers.forEach((watcher) => watcher.hold(box(0, 0, 8, 8)));
        await pauseAsync();
        watchers[0].hold(box(0, 0, 0, 0));
        expect(requests.map(({ signal }) => signal.aborted)).toEqual([false]);
        watchers[1].lease.release();
        expect(requests[0].signal.aborted).toBe(true);
        requests[0].answer();
        await pauseAsync();
        expect([source.has(0, box(0, 0, 1, 1)), source.cache.bytes]).toEqual([false, 0]);
    });

    it("fetches only what a moving reader holds", async () => {
        const { source, names } = manual({ maxRequests: 99 });
        const watcher = watch(source, 0);
        for (const x of [0, -8, 800]) {
            watcher.hold(box(x, 0, x + 8, 8));
            await pauseAsync();
            expect(source.pendingTiles).toBe(1);
        }
        expect(names()).toEqual(["0/0/0", "0/-1/0", "0/100/0"]);
        source.dispose();
    });

    it("stays within its byte limit over a long flight, and keeps what is held", async () => {
        const source = CreateSourceFromTiles(ramp, { tileSize: 8, cacheBytes: 2560 });
        watch(source, 0).hold(box(0, 0, 8, 8));
        for (let x = 8; x < 800; x += 8) {
            await loadAsync(source, 0, box(x, 0, x + 8, 8));
        }
        expect([source.cache.bytes, source.store.tiles.all().length]).toEqual([2560, 10]);
        expect([0, 8, 792].map((x) => source.has(0, box(x, 0, x + 8, 8)))).toEqual([true, false, true]);
    });

    it("reports an outage once, without its key, backs off, and recovers", async () => {
        jest.useFakeTimers({ doNotFake: ["queueMicrotask"] });
        let [calls, isDown] = [0, true];
        const getTile = (request) => (
            calls++,
            isDown ? Promise.reject(new Error("No https://a.test/t?key=secret")) : ramp(request)
        );
        const source = CreateSourceFromTiles(getTile, { tileSize: 8 });
        const watcher = watch(source, 0);
        watcher.hold(box(0, 0, 16, 8));
        await jest.advanceTimersByTimeAsync(20_000);
        expect(watcher.errors).toEqual([{ message: "The tile function failed: No …", isFinal: false }]);
        expect(calls).toBeLessThan(25);
        isDown = false;
        await jest.advanceTimersByTimeAsync(4000);
        expect([watcher.arrivals, jest.getTimerCount()]).toEqual([2, 0]);
    });

    it("leaves no request or timer when it is disposed, and tells those who wait", async () => {
        jest.useFakeTimers({ doNotFake: ["queueMicrotask"] });
        const { source, requests } = manual();
        const loading = loadAsync(source, 0, box(0, 0, 1, 1));
        await jest.advanceTimersByTimeAsync(1);
        source.dispose();
        await expect(loading).rejects.toThrow("The source was disposed.");
        await jest.advanceTimersByTimeAsync(1);
        expect([requests[0].signal.aborted, jest.getTimerCount()]).toEqual([true, 0]);
    });
});
