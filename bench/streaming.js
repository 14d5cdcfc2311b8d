// Streaming a COG: the main thread's work for each frame, and memory over a flight.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { percentile, withPage } from "./support/page.js";
import { syntheticCog } from "./support/syntheticCog.js";
import { traceFramesAsync } from "./support/trace.js";

const side = 32768;

/** Runs in the page. Every request takes 30 ms longer, and none is answered from the browser's cache. */
async function prepare() {
    const stage = await kit.stageAsync({ width: 64, height: 36 });
    const slowFetch = (url, init) => kit.pauseAsync(30).then(() => fetch(url, { ...init, cache: "no-store" }));
    stage.look([0, 150, 0], [150, 0, 120]);
    const heights = await CLIPMAPS.OpenHeightsAsync("/cogs/heights.tif", { fetch: slowFetch, cacheBytes: 2 ** 24 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights });
    await stage.scene.whenReadyAsync();
    globalThis.flyAsync = async (frames, speed) => {
        await terrain.whenSettledAsync();
        for (let frame = 0; frame < frames; frame++) {
            performance.mark("frame");
            stage.camera.position.x += 0.8 * speed;
            stage.camera.position.z += 0.6 * speed;
            stage.render();
            await new Promise(requestAnimationFrame);
        }
    };
}

async function measure(page) {
    await page.evaluate(prepare);
    const session = await page.context().newCDPSession(page);
    const fly = (frames, speed) => page.evaluate((flight) => globalThis.flyAsync(...flight), [frames, speed]);
    const memoryAsync = async () => {
        await fly(1, 0);
        await session.send("HeapProfiler.collectGarbage");
        const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
        return usedSize + backingStorageSize;
    };
    await fly(300, 12);
    const before = await memoryAsync();
    const { frames: still } = await traceFramesAsync(page, () => fly(200, 0));
    const { frames: moving } = await traceFramesAsync(page, () => fly(600, 4));
    await fly(400, 24);
    return [
        { name: "Whole main thread when still, median", value: percentile(still, 0.5), unit: "ms" },
        { name: "Whole main thread when still, 99th percentile", value: percentile(still, 0.99), unit: "ms" },
        { name: "Whole main thread while streaming, median", value: percentile(moving, 0.5), unit: "ms" },
        { name: "Whole main thread while streaming, 99th percentile", value: percentile(moving, 0.99), unit: "ms" },
        {
            name: "Streaming's share of that",
            value: percentile(moving, 0.99) - percentile(still, 0.5),
            unit: "ms",
            target: "≤ 2",
        },
        {
            name: "Memory gained over 12,000 samples",
            value: ((await memoryAsync()) - before) / 1e6,
            unit: "MB",
            target: "0",
        },
    ];
}

export default async function () {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-"));
    try {
        fs.writeFileSync(path.join(folder, "heights.tif"), syntheticCog(side));
        return await withPage(measure, { "/cogs": folder });
    } finally {
        fs.rmSync(folder, { recursive: true });
    }
}
