import path from "node:path";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFiles } from "../../scripts/fileServer.js";

export const dataFolder = path.resolve(process.env.CLIPMAPS_TEST_DATA ?? "../shared/data");

/** Calls `use(page, server)` with a page that has `BABYLON`, the built `CLIPMAPS`, the tests' `kit`, and `meter`. */
export async function withPage(use, routes = {}) {
    // Isolation makes the page's clock 20 times finer.
    const isolated = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
    const folders = {
        "/babylon": "node_modules/babylonjs",
        "/dist": process.env.CLIPMAPS_UMD ?? "dist",
        "/page": "tests/support/page",
    };
    const server = await serveFiles({ ...folders, "/bench": "bench", "/data": dataFolder, ...routes }, isolated);
    const browser = await launchChromium();
    try {
        const page = await browser.newPage();
        page.on("pageerror", console.error);
        await page.goto(`${server.url}/page/blank.html`);
        for (const url of ["/babylon/babylon.js", "/dist/babylon-clipmaps.umd.js", "/bench/support/meter.js"]) {
            await page.addScriptTag({ url });
        }
        await page.addScriptTag({ url: "/page/kit.js", type: "module" });
        return await use(page, server);
    } finally {
        await browser.close();
        await server.close();
    }
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
