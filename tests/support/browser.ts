import fs from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFiles } from "../../scripts/fileServer.js";
import { dataFolder } from "./realData.js";

const scripts = ["/babylon/babylon.js", "/umd/babylon-clipmaps.umd.js"];

/**
 * A software renderer takes long to put a page on the screen, so the screen is coarse: a viewport is rounded to four
 * pixels, though `devicePixelRatio` stays 1. Wiring the node editor's ports is reliable only on a screen that `isSharp`.
 */
export const launchBrowser = ({ isSharp = false, ...options } = {}) =>
    launchChromium({ args: isSharp ? [] : ["--force-device-scale-factor=0.25"], ...options });

/** Runs in a page. The blurred shadow under the node editor's wires would take seconds a frame. */
function dropWireShadows() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("[class*=graph-svg-container] { filter: none !important; isolation: isolate }");
    document.adoptedStyleSheets.push(sheet);
}

/** Opens a page whose `problems` lists its exceptions, warnings, errors, and requests that would leave loopback. */
export async function openWatchedPage(browser, options = {}) {
    const page = await browser.newPage(options);
    await page.context().addInitScript(dropWireShadows);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.stack || error.message));
    page.on("console", (message) => {
        // Reading a frame back is slow, which the driver points out; it is no fault.
        if (/error|warning/.test(message.type()) && !/GPU stall due to ReadPixels/.test(message.text())) {
            problems.push(message.text());
        }
    });
    await page.route(
        (url) => url.protocol.startsWith("http") && !["127.0.0.1", "localhost"].includes(url.hostname),
        (route) => {
            problems.push(`A request left loopback: ${route.request().url()}`);
            return route.abort();
        },
    );
    return { page, problems };
}

/**
 * Gives a test file a page with the globals `BABYLON`, `CLIPMAPS` and `kit` (see page/kit.js), and the real data under
 * /data. A test fails if it leaves anything in `problems`.
 */
export function useLibraryPage(launchOptions = {}) {
    const context = { browser: null, server: null, page: null, problems: [] };
    beforeAll(async () => {
        context.server = await serveFiles({
            "/babylon": "node_modules/babylonjs",
            "/havok": "node_modules/@babylonjs/havok/lib/umd",
            "/umd": ".cache/umd",
            "/page": "tests/support/page",
            "/data": dataFolder,
        });
        context.browser = await launchBrowser(launchOptions);
        Object.assign(context, await openWatchedPage(context.browser));
        await context.page.goto(`${context.server.url}/page/blank.html`);
        for (const url of scripts) {
            await context.page.addScriptTag({ url });
        }
        await context.page.addScriptTag({ url: "/page/kit.js", type: "module" });
    });
    afterEach(async () => {
        await context.page.evaluate(() => kit.disposeAsync());
        expect(context.problems.splice(0)).toEqual([]);
    });
    afterAll(async () => {
        await context.browser?.close();
        await context.server?.close();
    });
    return context;
}

/** Declares the same tests for WebGL2 and WebGPU. `run(fn, argument)` calls `fn` in the page, on that back end. */
export function describeOnBothBackEnds(context, declare) {
    describe.each(["WebGL2", "WebGPU"])("on %s", (backEnd) => {
        beforeAll(() => context.page.evaluate((name) => void (kit.backEnd = name), backEnd));
        declare((fn, argument) => context.page.evaluate(fn, argument), backEnd);
    });
}

/** Keeps a picture, from `kit`'s `dataUrl()`, under tests/output for a person to look at. */
export function savePicture(name, dataUrl) {
    fs.mkdirSync("tests/output", { recursive: true });
    fs.writeFileSync(path.join("tests/output", `${name}.png`), Buffer.from(dataUrl.split(",")[1], "base64"));
}
