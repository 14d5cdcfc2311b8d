import fs from "node:fs";
import path from "node:path";
import { launchChromium } from "../../scripts/chromium.js";
import { ensureMesa } from "../../scripts/debian.js";
import { serveFiles } from "../../scripts/fileServer.js";

export const dataFolder = path.resolve(process.env.CLIPMAPS_TEST_DATA ?? "../shared/data");
/** "gpu" runs the benchmarks on the machine's own. */
const defaultRenderer = process.env.CLIPMAPS_RENDERER ?? "software";
export const canyon = "dem/grand-canyon-N36W113.cog.tif";

/** Each one's name and option. A second software renderer, with its own compiler, shows what was tuned only to the first. */
export function wholeFrameRenderers() {
    const software = [["SwiftShader", "software"], ...(ensureMesa() ? [["Mesa", "mesa"]] : [])];
    return defaultRenderer === "gpu" ? [["GPU", "gpu"]] : software;
}

/** Calls `use({ browser, server })`. The server has Babylon, the built library, this folder and the real data. */
export async function withBrowser(use, routes = {}, renderer = defaultRenderer) {
    // Isolation makes the page's clock 20 times finer.
    const isolated = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
    const folders = {
        "/babylon": "node_modules/babylonjs",
        "/dist": process.env.CLIPMAPS_UMD ?? "dist",
        "/page": "tests/support/page",
    };
    const server = await serveFiles({ ...folders, "/bench": "bench", "/data": dataFolder, ...routes }, isolated);
    const browser = await launchChromium({ renderer });
    try {
        return await use({ browser, server });
    } finally {
        await browser.close();
        await server.close();
    }
}

/** Calls `use(page, server)` with a page that has `BABYLON`, the built `CLIPMAPS`, the tests' `kit`, and `meter`. */
export function withPage(use, routes = {}, { dropsDraws = true, renderer } = {}) {
    return withBrowser(
        async ({ browser, server }) => {
            const page = await browser.newPage();
            page.on("pageerror", console.error);
            await page.goto(`${server.url}/page/blank.html`);
            const meter = dropsDraws ? ["/bench/support/meter.js"] : [];
            for (const url of ["/babylon/babylon.js", "/dist/babylon-clipmaps.umd.js", ...meter]) {
                await page.addScriptTag({ url });
            }
            await page.addScriptTag({ url: "/page/kit.js", type: "module" });
            return use(page, server);
        },
        routes,
        renderer,
    );
}

/** Keeps a canvas's `toDataURL()` in bench/results, so that a person can see what was timed. */
export function savePicture(name, dataUrl) {
    fs.mkdirSync("bench/results", { recursive: true });
    fs.writeFileSync(`bench/results/${name}.png`, dataUrl.split(",")[1], "base64");
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];
export const median = (values) => percentile(values, 0.5);
