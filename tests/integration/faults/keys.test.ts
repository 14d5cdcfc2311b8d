import { inspect } from "node:util";
import { afterAll, describe, expect, test } from "@jest/globals";
import * as library from "../../../src/index.js";
import { createKind, kindNames } from "../../support/faults.js";
import { pngOf, serveAsync, terrarium } from "../../support/fixtures.js";
import { nullScene } from "../../support/nullScene.js";
import { box, untilAsync, watch } from "../../support/sources.js";

// Joined, so that no stack trace or source line has it.
const key = ["hush", "42"].join("");
const server = await serveAsync((request, response) => response.writeHead(401).end(`No access to ${request.url}`));
afterAll(server.close);

const host = server.url.replace("http://", "");
const urls = [
    "http://HOST/{z}/{x}/{y}.png?key=KEY",
    "http://HOST/KEY/{z}/{x}/{y}.png",
    "http://user:KEY@HOST/{z}/{x}/{y}.png",
    "http://HOST/KEY/hill.tif#KEY",
    "http://HOST/hill.tif;key=KEY",
    "http://HOST/hill.tif&key=KEY",
    "http://HOST/{z}/{x}.png?key=KEY",
];
const fill = (url) => url.replaceAll("KEY", key).replace("HOST", host);

/** All that a console would show of the error that `action` ends in. */
async function failureOf(action) {
    const error = await (async () => action())().catch((thrown) => thrown);
    expect(error.message).toMatch(/\w/);
    return inspect(error, { depth: 9 });
}

describe("a key stays out of the error", () => {
    test.concurrent.each(urls)("when %s cannot be opened", async (url) => {
        const quoting = (url) => Promise.reject(new Error(`GET ${url} failed`));
        const attempts = [{}, { fetch: quoting }, { fetch: (url) => url }].map((options) =>
            failureOf(() => library.OpenHeightsAsync(fill(url), options)),
        );
        expect((await Promise.all(attempts)).join()).not.toContain(key);
    });

    test.concurrent("when a fetch quotes an address that has no host", async () => {
        const fetch = (url) => Promise.reject(new Error(`GET ${url} failed`));
        expect(await failureOf(() => library.OpenHeightsAsync(`/${key}/{z}/{x}/{y}`, { fetch }))).not.toContain(key);
    });

    test.each([`${key}\nrest`, `${key}\0`, `${key}…`])("when a header cannot be sent: %j", async (token) => {
        const headers = { Authorization: `Bearer ${token}` };
        const fetch = (url, init) => globalThis.fetch(url, { ...init, headers: { ...init.headers, ...headers } });
        const tiles = library.CreateSourceFromTiles(() => fetch(server.url, {}));
        const watcher = watch(tiles, 0);
        watcher.hold(box(0, 0, 1, 1));
        await untilAsync(() => watcher.errors.length);
        tiles.dispose();
        const opening = await failureOf(() => library.OpenHeightsAsync(`${server.url}/hill.tif`, { fetch }));
        for (const failure of [opening, watcher.errors[0].message]) {
            expect(failure).toMatch(/a header is not valid: look for a line break/);
            expect(failure).not.toContain(key);
        }
    });

    test.each(kindNames)("when a %s is given a URL in place of a source", async (kind) => {
        for (const url of [...urls, "/KEY/{z}/{x}/{y}"].map(fill)) {
            const failure = await failureOf(() => createKind(kind, nullScene(), { heights: url, generator: url }));
            expect(failure).not.toContain(key);
        }
    });

    test("when tiles fail under every kind of clipmap", async () => {
        const tile = pngOf(16, 16, () => terrarium(1));
        const fetch = async (url, init) => (url.includes("/0/0/0") ? new Response(tile) : globalThis.fetch(url, init));
        const heights = await library.OpenHeightsAsync(fill(urls[0]), { fetch, encoding: "terrarium", maxZoom: 3 });
        const scene = nullScene();
        const errors = [];
        library.ClipmapManager.Get(scene).onErrorObservable.add((error) => errors.push(error));
        const fieldErrors = [];
        kindNames.forEach((kind) => createKind(kind, scene, { heights, onError: (error) => fieldErrors.push(error) }));
        await untilAsync(() => (scene.render(), errors.length && fieldErrors.length));
        heights.dispose();
        const shown = inspect([errors, fieldErrors], { depth: 9 });
        expect([shown.includes("HTTP 401"), shown.includes(key)]).toEqual([true, false]);
    });
});
