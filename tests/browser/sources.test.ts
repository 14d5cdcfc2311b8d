import zlib from "node:zlib";
import { afterAll, beforeAll, expect, it } from "@jest/globals";
import { launchChromium } from "../../scripts/chromium.js";
import { serveFiles } from "../../scripts/fileServer.js";
import { OpenHeightsAsync } from "../../src/sources/open.js";
import { openWatchedPage } from "../support/browser.js";
import { gridOf, sendRange, serveAsync } from "../support/fixtures.js";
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
        globalThis.cornerAsync = (source, level, side = 2) =>
            new Promise((resolve, onError) => {
                const corner = { min: [0, 0], max: [side, side] };
                const onArrival = () => {
                    if (source.has(level, corner)) {
                        const samples = new Float32Array(side * side);
                        source.read(level, corner, samples);
                        resolve([...samples]);
                    }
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
                    const heights = await globalThis.cornerAsync(
                        await CLIPMAPS.OpenHeightsAsync(url, { encoding, sideFiles: false }),
                        1,
                    );
                    return { heights, isInWorkers: globalThis.jobs >= 2 };
                },
                [url, encoding],
            );
            const heights = [...(await loadAsync(await OpenHeightsAsync(url, { encoding }), 1, box(0, 0, 2, 2)))];
            expect(result).toEqual({ heights, isInWorkers: true });
        }
        expect(problems).toEqual([]);
    });

    it.each([
        ["dem/grand-canyon-N36W113.cog.tif", undefined],
        ["png16/N36W113.2400.2400.png", undefined],
        ["terrarium/mapzen-a.png", "terrarium"],
    ])("are inflated by the browser to the same bits: %s", async (name, encoding) => {
        const { page } = await openAsync();
        const url = `${files.url}/data/${name}`;
        const heights = await page.evaluate(
            async ([url, encoding]) =>
                globalThis.cornerAsync(await CLIPMAPS.OpenHeightsAsync(url, { encoding, sideFiles: false }), 0, 256),
            [url, encoding],
        );
        const expected = await loadAsync(await OpenHeightsAsync(url, { encoding }), 0, box(0, 0, 256, 256));
        expect(heights).toEqual([...expected]);
    });
});

it("opens a canvas, a bitmap, a projected map with side files, and a .gz that is sent as an encoding", async () => {
    const packed = zlib.gzipSync(gridOf(Uint16Array, 300, 300, (column, row) => (column * row * 7919) % 65_521));
    const server = await serveAsync((request, response) => {
        response.setHeader("Access-Control-Allow-Origin", "*").setHeader("Content-Encoding", "gzip");
        sendRange(request, response, packed);
    });
    const { page, problems } = await openAsync();
    const result = await page.evaluate(async (url) => {
        const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
        const context = canvas.getContext("2d");
        context.fillStyle = "rgb(9, 9, 9)";
        context.fillRect(0, 0, 2, 2);
        context.fillStyle = "rgb(200, 200, 200)";
        context.fillRect(1, 0, 1, 1);
        const images = [canvas, await createImageBitmap(canvas), context.getImageData(0, 0, 2, 2)];
        const openings = images.map((image) => CLIPMAPS.OpenHeightsAsync(image));
        context.clearRect(0, 0, 2, 2);

        const drop = new DataTransfer();
        drop.items.add(
            new File(["ncols 2\nnrows 2\nxllcorner 399990\nyllcorner 299990\ncellsize 10\n1 2 3 4"], "a.asc"),
        );
        drop.items.add(new File(['PROJCS["British_National_Grid",UNIT["Meter",1.0]]'], "a.prj"));
        const map = CLIPMAPS.OpenHeightsAsync(drop.files);
        drop.items.clear();
        const raw = await CLIPMAPS.OpenHeightsAsync(`${url}/a.r16.gz`, { bigEndian: false });
        return {
            images: await Promise.all(openings.map(async (each) => globalThis.cornerAsync(await each, 0))),
            lonLat: (await map).georeference.worldToLonLat(0, 0),
            raw: [raw.width, (await globalThis.cornerAsync(raw, 0))[1]],
        };
    }, server.url);
    server.close();
    expect(result).toEqual({
        images: Array(3).fill([9, 9, 9, 200]),
        // By gdaltransform.
        lonLat: [expect.closeTo(-2.001433, 4), expect.closeTo(52.597792, 4)],
        raw: [300, (299 * 7919) % 65_521],
    });
    expect(problems).toEqual([]);
});
