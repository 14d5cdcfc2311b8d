import { afterAll, beforeAll, expect, it } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFiles } from "../../scripts/fileServer.js";
import { OpenHeightsAsync } from "../../src/sources/open.js";
import { openWatchedPage } from "../support/browser.js";
import { serveAsync } from "../support/fixtures.js";
import { dataFolder, describeWithData } from "../support/realData.js";
import { box, loadAsync } from "../support/sources.js";

let browser, files, pages;
beforeAll(async () => {
    browser = await launchChromium();
    const routes = { "/babylon": "node_modules/babylonjs", "/umd": ".cache/umd", "/data": dataFolder };
    files = await serveFiles(routes, { "Access-Control-Allow-Origin": "*" });
    pages = await serveAsync((_, response) => {
        const scripts = ["babylon/babylon.js", "umd/babylon-clipmaps.umd.js"].map(
            (name) => `<script src="${files.url}/${name}"></script>`,
        );
        response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(scripts.join(""));
    });
});
afterAll(async () => {
    await browser.close();
    await files.close();
    pages.close();
});

/** A page on another origin than the library and the data. It counts `jobs` sent to workers. */
async function openAsync() {
    const { page, problems } = await openWatchedPage(browser);
    await page.goto(pages.url);
    await page.evaluate(() => {
        const { postMessage } = Worker.prototype;
        globalThis.jobs = 0;
        Worker.prototype.postMessage = function (...message) {
            globalThis.jobs++;
            postMessage.apply(this, message);
        };
        globalThis.cornerAsync = (source, level) =>
            new Promise((resolve, onError) => {
                const corner = { min: [0, 0], max: [2, 2] };
                const onArrival = () => {
                    const samples = new Float32Array(4);
                    source.read(level, corner, samples);
                    resolve([...samples]);
                };
                source.lease(level, { onArrival, onError }).hold(corner, 0, 0);
            });
    });
    return { page, problems };
}

describeWithData("real files from another origin", () => {
    it("are decoded in workers to the same heights as in Node", async () => {
        const { page, problems } = await openAsync();
        const cases = [
            ["dem/grand-canyon-N36W113.cog.tif"],
            ["geotiff-derived/f32-lerc-zstd-nan.tif"],
            ["exr/terrain3d-mountain1.exr"],
            ["asc/hugo_site.asc"],
            ["terrarium/mapzen-a.png", "terrarium"],
            ["pmtiles/mapterhorn-badschandau-terrarium.pmtiles", "terrarium"],
        ];
        for (const [name, encoding] of cases) {
            const url = `${files.url}/data/${name}`;
            const result = await page.evaluate(
                async ([url, encoding]) => {
                    globalThis.jobs = 0;
                    const heights = await globalThis.cornerAsync(await CLIPMAPS.OpenHeightsAsync(url, { encoding }), 1);
                    return { heights, isInWorkers: globalThis.jobs >= 2 };
                },
                [url, encoding],
            );
            const heights = [...(await loadAsync(await OpenHeightsAsync(url, { encoding }), 1, box(0, 0, 2, 2)))];
            expect(result).toEqual({ heights, isInWorkers: true });
        }
        expect(problems).toEqual([]);
    });
});
