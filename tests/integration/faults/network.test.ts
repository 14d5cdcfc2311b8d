import { afterAll, describe, expect, it } from "@jest/globals";
import { OpenHeightsAsync } from "../../../src/sources/open.js";
import { gridOf, pngOf, sendRange, serveAsync, terrarium } from "../../support/fixtures.js";
import { seeded } from "../../support/random.js";
import {
    box,
    largestDifference,
    loadAsync,
    pauseAsync,
    range,
    read,
    untilAsync,
    watch,
    wholeLevel,
} from "../../support/sources.js";

const size = 32;
const maxZoom = 5;
const opened = [];
afterAll(() => opened.splice(0).forEach((close) => close()));

async function serverAsync(handle) {
    const server = await serveAsync(handle);
    opened.push(server.close);
    return server;
}

/** A tile of a ramp that rises one metre eastward for each pixel of the finest zoom. */
const rampTile = (zoom, x, side = size) =>
    pngOf(side, side, (column) => terrarium((x * size + column + 0.5) * 2 ** (maxZoom - zoom) - 0.5));

/** A tile service whose finest zoom suffers `state.fault`. */
async function serviceAsync(options = {}) {
    const state = { fault: null };
    const server = await serverAsync((request, response) => {
        const [zoom, x] = request.url.match(/\d+/g).map(Number);
        const tile = rampTile(zoom, x);
        return state.fault && zoom === maxZoom ? state.fault(response, tile) : response.end(tile);
    });
    const source = await OpenHeightsAsync(`${server.url}/{z}/{x}/{y}.png?key=secret`, {
        encoding: "terrarium",
        maxZoom,
        ...options,
    });
    opened.push(() => source.dispose());
    return { source, state, server };
}

const area = box(130, 130, 140, 140);
const rampIn = ({ min, max }, level = 0) =>
    gridOf(Float32Array, max[0] - min[0], max[1] - min[1], (column) => (min[0] + column) * 2 ** level);
const faults = {
    "HTTP 503": (response) => response.writeHead(503).end(),
    "HTTP 429": (response) => response.writeHead(429).end(),
    "HTTP 403": (response) => response.writeHead(403).end(),
    "no answer": () => {},
    "a stalled body": (response, tile) => response.write(tile.subarray(0, 40)),
    "a dropped connection": (response) => response.destroy(),
    "a connection dropped midway": (response, tile) => response.write(tile.subarray(0, 40), () => response.destroy()),
    "a truncated tile": (response, tile) => response.end(tile.subarray(0, -30)),
    "a tile of the wrong size": (response) => response.end(rampTile(0, 0, 16)),
    "a page in place of a tile": (response) => response.end("<html>Sign in</html>"),
};

describe("a tile service", () => {
    it("gives one ramp at every level", async () => {
        const { source } = await serviceAsync();
        for (let level = 3; level < 12; level++) {
            expect(
                largestDifference(await loadAsync(source, level), rampIn(wholeLevel(source, level), level)),
            ).toBeLessThan(1e-3);
        }
    });

    it.concurrent.each([
        ["HTTP 503", /HTTP 503/, false],
        ["HTTP 429", /HTTP 429/, false],
        ["HTTP 403", /HTTP 403. Check the key/, true],
        ["no answer", /no answer for 500 ms/, false],
        ["a stalled body", /no answer for 500 ms/, false],
        ["a dropped connection", /request failed/, false],
        ["a connection dropped midway", /request failed/, false],
        ["a truncated tile", /Tile 5\/\d+\/\d+: The PNG data is truncated/, true],
        ["a tile of the wrong size", /16 × 16, where 32 × 32 is expected/, true],
        ["a page in place of a tile", /is HTML, XML or JSON, not an image/, true],
    ])("reports %s once, and recovers by itself", async (fault, message, isFinal) => {
        const { source, state, server } = await serviceAsync({
            maxRequests: 16,
            timeout: /no answer/.test(message.source) ? 500 : undefined,
        });
        const tries = () => server.requests.filter(({ url }) => url.startsWith("/5/4/24")).length;
        state.fault = faults[fault];
        const watcher = watch(source, 0);
        watcher.hold(area);
        await untilAsync(() => tries() >= 3);
        state.fault = null;
        await untilAsync(() => source.has(0, area));
        expect(read(source, 0, area)).toEqual(rampIn(area));
        expect(watcher.errors).toEqual([{ message: expect.stringMatching(message), isFinal }]);
        expect(watcher.errors[0].message).not.toContain("secret");
    });

    it.each([404, 204, "black", "white"])("falls back to the parent for a tile that is %s", async (status) => {
        const { source, state } = await serviceAsync();
        state.fault = (response) =>
            typeof status === "string"
                ? response.end(pngOf(size, size, () => (status === "white" ? 255 : 0)))
                : response.writeHead(status).end();
        expect(largestDifference(await loadAsync(source, 0, area), rampIn(area))).toBeLessThan(1e-3);
    });

    it("sends nothing for as long as Retry-After asks", async () => {
        const { source, state, server } = await serviceAsync({ maxRequests: 1 });
        state.fault = (response) => ((state.fault = null), response.writeHead(429, { "Retry-After": "1" }).end());
        await loadAsync(source, 0, area);
        const [, refused, next] = server.requests;
        expect(next.time - refused.time).toBeGreaterThanOrEqual(1000);
    });

    it("keeps to maxRequests, and hangs up on what is no longer wanted", async () => {
        const { source, state } = await serviceAsync({ maxRequests: 3 });
        let open = 0;
        state.fault = (response) => (open++, response.on("close", () => open--));
        const watcher = watch(source, 0);
        watcher.hold(box(0, 0, 512, 512));
        await untilAsync(() => open >= 3);
        await pauseAsync(50);
        expect(open).toBe(3);
        watcher.lease.release();
        await untilAsync(() => open === 0);
    });

    it("ends up right after teleports, with every fault and answers out of order", async () => {
        const { source, state } = await serviceAsync({ maxRequests: 16, cacheBytes: 200_000, timeout: 500 });
        const random = seeded(7);
        const choices = [...Object.values(faults), ...Array(90).fill((response, tile) => response.end(tile))];
        state.fault = (response, tile) =>
            setTimeout(choices[random.integer(0, choices.length - 1)], random.between(0, 30), response, tile);
        const watcher = watch(source, 0);
        let window;
        for (let jump = 0; jump < 15; jump++) {
            const [x, y] = [random.integer(0, 400), random.integer(0, 400)];
            watcher.hold((window = box(x, y, x + 100, y + 100)));
            await pauseAsync(random.between(0, 100));
        }
        state.fault = null;
        await untilAsync(() => source.has(0, window));
        expect(largestDifference(read(source, 0, window), rampIn(window))).toBe(0);
    });

    it.each([
        ["/{z}/{x}/{y}", {}, /no tile at or near 0\/0\/0 \(HTTP 404\). Check the URL, minZoom/],
        ["/{z}/{x}/{y}", { minZoom: 9 }, /262144 tiles.*Set origin or bounds/],
        ["/{z}/{x}/{y}", { minZoom: 3, maxZoom: 2 }, /maxZoom must be/],
        ["/{z}/{x}.png", {}, /needs \{z\}, \{x\} and \{y\}/],
        ["/secret/hill.tif?key=secret", {}, /^Cannot open hill.tif. The server has no such file \(HTTP 404\).$/],
    ])("refuses %s with %j", async (path, options, message) => {
        const server = await serverAsync((_, response) => response.writeHead(404).end());
        await expect(OpenHeightsAsync(server.url + path, options)).rejects.toThrow(message);
    });

    it("counts {-y} from the south, through the user's fetch, and needs its encoding", async () => {
        const urls = [];
        const fetch = async (url) => (urls.push(url), new Response(rampTile(0, 0)));
        await expect(OpenHeightsAsync("tms/{z}/{x}/{-y}", { fetch, minZoom: 2, origin: [-170, 80] })).rejects.toThrow(
            /Set encoding/,
        );
        expect(urls).toEqual(["tms/2/0/3"]);
    });
});

describe("a file on a server", () => {
    const raw = Buffer.from(gridOf(Uint16Array, 600, 600, (column) => column).buffer);
    const southWest = async (url, options) =>
        range(await loadAsync(await OpenHeightsAsync(url, options), 0, box(0, 0, 9, 9)));

    it.each([
        ["ignores Range", (_, response) => response.end(raw)],
        ["hides Content-Range", (request, response) => sendRange(request, response, raw, false)],
        [
            "ignores Range after the first time",
            (request, response) =>
                request.headers.range.includes("=0-") ? sendRange(request, response, raw) : response.end(raw),
        ],
    ])("is read from a server that %s", async (_, handle) => {
        expect(await southWest(`${(await serverAsync(handle)).url}/HILL.R16?v=1.png`)).toEqual([0, 8]);
    });

    it("is asked for past the browser's cache once that gives a range empty", async () => {
        const server = await serverAsync((request, response) => sendRange(request, response, raw));
        const spoiltCache = (url, init) =>
            init.cache || init.headers.Range.includes("=0-") ? fetch(url, init) : new Response("", { status: 206 });
        expect(await southWest(`${server.url}/hill.r16`, { fetch: spoiltCache })).toEqual([0, 8]);
    });

    it("is refused at its first bytes if it is large and the server ignores Range", async () => {
        const server = await serverAsync((_, response) =>
            response.writeHead(200, { "Content-Length": 9e9 }).write("II*\0 and so on"),
        );
        await expect(OpenHeightsAsync(`${server.url}/big.tif`)).rejects.toThrow(/ignores the Range header.*too large/);
    });

    it("opens through a short outage, and reports a long one", async () => {
        let failures = 2;
        const server = await serverAsync((request, response) =>
            failures-- > 0 ? response.destroy() : sendRange(request, response, raw),
        );
        expect(await southWest(`${server.url}/hill.r16`)).toEqual([0, 8]);
        failures = 99;
        await expect(OpenHeightsAsync(`${server.url}/hill.r16`)).rejects.toThrow(/request failed.*CORS/);
    });

    it("is not mixed with a file that replaces it", async () => {
        const server = await serverAsync((request, response) =>
            sendRange(request, response, server.requests.length > 1 ? Buffer.concat([raw, raw]) : raw),
        );
        await expect(southWest(`${server.url}/hill.r16`)).rejects.toThrow(/has changed on the server/);
    });
});
