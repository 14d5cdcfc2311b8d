// Tile services and file servers as they are found, rather than as they are specified.
import zlib from "node:zlib";
import { afterAll, describe, expect, it } from "@jest/globals";
import { alignSource } from "../../../src/sources/geo/align.js";
import { mercator } from "../../../src/sources/geo/mercator.js";
import { OpenHeightsAsync, OpenImageryAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf, sendRange, serveAsync, terrarium } from "../../support/fixtures.js";
import { pmtiles } from "../../support/fuzz/files.js";
import { box, largestDifference, loadAsync, sampleAtAsync } from "../../support/sources.js";

const servers = [];
afterAll(() => servers.forEach(({ close }) => close()));
const serverAsync = async (handle) => servers[servers.push(await serveAsync(handle)) - 1];

const maxZoom = 3;
const options = { encoding: "terrarium", maxZoom };
/** A plane over Web Mercator's square, whose x and y run from 0 to 1. */
const plane = (x, y) => 2048 * x + 1024 * y;
const planeAt = (longitude, latitude) =>
    plane(longitude / 360 + 0.5, 0.5 - mercator.forward([0, latitude])[1] / 40_075_016.686);

/** @param start Where the first pixel's centre lies, in pixels from the tile's corner. */
const tileOf = ([zoom, x, y], size = 32, side = size, start = 0.5) =>
    pngOf(side, side, (column, row) =>
        terrarium(plane((x + (column + start) / size) / 2 ** zoom, (y + (row + start) / size) / 2 ** zoom)),
    );
const addressOf = (url) => url.match(/\d+/g).slice(-3).map(Number);

async function expectPlaneAsync(
    source,
    points = [
        [10, 20],
        [-44.9, 0.1],
        [100, -50],
    ],
) {
    for (const [longitude, latitude] of points) {
        const { x, z } = source.georeference.lonLatToWorld(longitude, latitude);
        expect((await sampleAtAsync(source, x, z))[0]).toBeCloseTo(planeAt(longitude, latitude), 1);
        expect(source.georeference.worldToLonLat(x, z)[0]).toBeCloseTo(longitude, 9);
    }
}

describe("tiles", () => {
    it.each([
        [64, 66, -0.5],
        [64, 68, -1.5],
        [128, 130, -0.5],
        [64, 65, 0],
        [48, 48, 0.5],
    ])("of %i pixels lie right when they come as %i, at every level", async (size, side, start) => {
        const fetch = async (url) => new Response(tileOf(addressOf(url), size, side, start));
        const source = await OpenHeightsAsync("{z}/{x}/{y}", { ...options, fetch });
        expect(source.width).toBe(size * 2 ** maxZoom);
        await expectPlaneAsync(source);
        const [fine, coarse] = [
            await loadAsync(source, 0, box(80, 80, 81, 81)),
            await loadAsync(source, 3, box(10, 10, 11, 11)),
        ];
        expect(coarse[0]).toBeCloseTo(fine[0], 1);
    });

    it.each(["wmts?TileMatrix={TileMatrix}&TileCol={TileCol}&TileRow={TileRow}", "%7Blevel%7D/{col}/{row}"])(
        "are found by %s",
        async (template) => {
            const { url } = await serverAsync((request, response) => response.end(tileOf(addressOf(request.url))));
            await expectPlaneAsync(await OpenHeightsAsync(`${url}/${template}`, options));
            await expect(OpenHeightsAsync(`${url}/{TileMatrixSet}/${template}`)).rejects.toThrow(
                /in place of \{TileMatrixSet\}/,
            );
        },
    );

    it("reach across the date line, as heights and as imagery of the whole world", async () => {
        const fetch = async (url) => new Response(tileOf(addressOf(url)));
        const heights = await OpenHeightsAsync("{z}/{x}/{y}", { ...options, fetch, bounds: [160, -30, -150, 10] });
        const around = { ...options, fetch, minZoom: 6, maxZoom: 6, origin: [179.9, -17] };
        await expectPlaneAsync(await OpenHeightsAsync("{z}/{x}/{y}", around), [
            [170, -17],
            [-172, -17],
        ]);
        expect(heights.width).toBe(37);
        await expectPlaneAsync(heights, [
            [170, -10],
            [-160, 0],
        ]);

        const colors = async (url) => new Response(pngOf(32, 32, () => [30 * addressOf(url)[1], 0, 0]));
        const world = await OpenImageryAsync("{z}/{x}/{y}", { fetch: colors, maxZoom });
        const inDegrees = await OpenHeightsAsync(
            pngOf(50, 40, () => 0),
            { bounds: [160, -30, -150, 10] },
        );
        for (const ground of [heights, inDegrees]) {
            const imagery = alignSource(world, ground);
            for (const [longitude, red] of [
                [165, 210],
                [178, 210],
                [-178, 0],
                [-155, 0],
            ]) {
                const { x, z } = ground.georeference.lonLatToWorld(longitude, -5);
                expect(await sampleAtAsync(imagery, x, z)).toEqual([red, 0, 0, 255]);
            }
        }
    });
});

describe("a tile that a service lacks", () => {
    /** Has the tiles of the zooms under the finest, but for the first that is looked for. */
    async function openAsync(lack, state = {}) {
        const server = await serverAsync((request, response) => {
            const [zoom, x, y] = addressOf(request.url);
            const exists = zoom > 0 && zoom < maxZoom && `${[zoom, x, y]}` !== "1,0,0" && !state.isSpent;
            return exists ? response.end(tileOf([zoom, x, y])) : lack(response);
        });
        return OpenHeightsAsync(`${server.url}/{z}/{x}/{y}.png`, { ...options, minZoom: 1 });
    }

    it.each(
        Object.entries({
            "an empty 200": (response) => response.end(),
            "a PNG of one pixel": (response) => response.end(pngOf(1, 1, () => [0, 0, 0, 0])),
            "a GIF of one pixel": (response) => response.end("GIF89a\x01\0\x01\0\0\0\0;"),
            400: (response) => response.writeHead(400).end(),
            403: (response) => response.writeHead(403).end("<Error><Code>AccessDenied</Code></Error>"),
            410: (response) => response.writeHead(410).end(),
            "a web app's page": (response) => response.end("<!doctype html><title>App</title>"),
        }),
    )("has the coarser zoom stand in, where the answer is %s", async (_, lack) =>
        expectPlaneAsync(await openAsync(lack)),
    );

    it("is not confused with a key that has run out, or that never worked", async () => {
        const [state, refuse] = [{}, (response) => response.writeHead(403).end()];
        const source = await openAsync(refuse, state);
        await expectPlaneAsync(source, [[10, 20]]);
        state.isSpent = true;
        await expect(expectPlaneAsync(source, [[170, -80]])).rejects.toThrow(/HTTP 403. Check the key/);
        await expect(openAsync(refuse, state)).rejects.toThrow(/HTTP 403. Check the key/);
    });
});

describe("what describes a set of tiles", () => {
    const described = { tilejson: "3.0.0", minzoom: 1, maxzoom: 2, encoding: "terrarium" };

    it("can be TileJSON, with relative URLs, a scheme and bounds", async () => {
        const json = { ...described, tiles: ["../tiles/{z}/{x}/{y}.png"], scheme: "tms", bounds: [0, 0, 90, 60] };
        const server = await serverAsync(({ url }, response) => {
            const [zoom, x, y] = url.startsWith("/tiles/") ? addressOf(url) : [];
            response.end(url === "/maps/dem.json" ? JSON.stringify(json) : tileOf([zoom, x, 2 ** zoom - 1 - y]));
        });
        const source = await OpenHeightsAsync(`${server.url}/maps/dem.json`);
        expect([source.width, source.height]).toEqual([32, 32]);
        await expectPlaneAsync(source, [[10, 20]]);
    });

    it("cannot send a program from a server to its own disk", async () => {
        const { url } = await serverAsync((_, response) =>
            response.end(JSON.stringify({ ...described, tiles: ["file:///tiles/{z}/{x}/{y}"] })),
        );
        await expect(OpenHeightsAsync(`${url}/dem.json`)).rejects.toThrow(/must be one of a server/);
    });

    it.each([[[0, 0, 0, 0]], [[-180, -85, 180, 85]]])("can be a PMTiles header whose bounds are %j", async (bounds) => {
        const source = await OpenHeightsAsync(pmtiles({ address: [10, 533, 364], bounds }));
        expect([source.width, ...source.georeference.worldToLonLat(0, 0)]).toEqual([
            32,
            expect.closeTo(7.5586, 3),
            expect.closeTo(45.951, 3),
        ]);
    });
});

describe("a file server", () => {
    const side = 601;
    const ground = (column, row) => 50 * column + ((row * row * 31 + column * row) % 97);
    const raw = Buffer.from(gridOf(Uint16Array, side, side, ground).buffer);
    const packed = zlib.gzipSync(raw);
    const withHeaders = (response, status, headers) => ({
        writeHead: (own, range) => response.writeHead(own === 206 ? status : own, { ...range, ...headers }),
    });
    const gzipEncoded = (request, response) =>
        sendRange(request, withHeaders(response, 206, { "Content-Encoding": "gzip" }), packed);

    it.each([
        ["sends ranges with 200", "a.r16", (request, response) => sendRange(request, withHeaders(response, 200), raw)],
        [
            "does that, and hides Content-Range",
            "a.r16",
            (request, response) => sendRange(request, withHeaders(response, 200), raw, false),
        ],
        [
            "sends at most 8 kB of a range",
            "a.r16",
            ({ headers }, response) => {
                const [first, last] = headers.range.match(/\d+/g).map(Number);
                sendRange({ headers: { range: `${first}-${Math.min(last, first + 8191)}` } }, response, raw);
            },
        ],
        ["sends a .gz file as an encoding", "a.r16.gz", gzipEncoded],
        ["stores a file compressed under its plain name", "a.r16", gzipEncoded],
    ])("can be one that %s", async (_, name, handle) => {
        const source = await OpenHeightsAsync(`${(await serverAsync(handle)).url}/${name}`);
        expect([source.width, source.height]).toEqual([side, side]);
        const fromSouth = gridOf(Float32Array, side, side, (column, row) => ground(column, side - 1 - row));
        expect(largestDifference(await loadAsync(source, 0), fromSouth)).toBe(0);
    });

    it("can answer 416 to a range that is longer than the file", async () => {
        const file = Buffer.from(Uint16Array.of(1, 2, 3, 4).buffer);
        const { url } = await serverAsync((request, response) =>
            Number(request.headers.range?.split("-")[1]) >= file.length
                ? response.writeHead(416).end()
                : sendRange(request, response, file),
        );
        expect([...(await loadAsync(await OpenHeightsAsync(`${url}/a.r16`), 0))]).toEqual([3, 4, 1, 2]);
    });

    it.each([
        ["Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/140.0", "no-store"],
        ["Mozilla/5.0 (Windows NT 10.0; Win64; x64) Firefox/140.0", undefined],
        ["Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0", undefined],
    ])("is asked for ranges by %s with the cache mode %s", async (userAgent, mode) => {
        const modes = new Set();
        const { url } = await serverAsync((request, response) => sendRange(request, response, raw));
        Object.defineProperty(globalThis, "navigator", { value: { userAgent }, configurable: true });
        const fetch = (url, init) => (modes.add(init.cache), globalThis.fetch(url, init));
        await OpenHeightsAsync(`${url}/a.r16`, { fetch }).finally(() => delete globalThis.navigator);
        expect([...modes]).toEqual([mode]);
    });
});
