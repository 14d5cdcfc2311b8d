// Whole frames of layers and of noise, with and without a cache, beside a stock PBR ground. Pictures go to bench/results.
import { median, savePicture, wholeFrameRenderers, withPage } from "./support/page.js";

const views = {
    "eye height": { altitude: 1.7, pitch: 0.15 },
    "500 m": { altitude: 500, pitch: 0.45 },
    "10 km": { altitude: 10000, pitch: 0.9 },
};

/** Runs in the page: races some grounds, each `[its maker, ...arguments]`. The stock one gets the first's triangles. */
async function measure({ backEnd, grounds }) {
    const { raceAsync } = await import("/bench/support/frames.js");
    const makers = await import("/bench/support/layeredGround.js");
    kit.backEnd = backEnd;
    const all = [];
    for (const [maker, ...parameters] of grounds) {
        all.push(await makers[maker](...(parameters.length ? parameters : [all[0].triangles])));
    }
    const times = await raceAsync(all, 7);
    await kit.disposeAsync();
    return all.map(({ picture, gpuBytes, pixels }, index) => ({
        picture,
        gpuBytes,
        times: times[index],
        difference: (4 / 3) * kit.difference(pixels, all[0].pixels).mean,
    }));
}

const ratio = (a, b) => median(a.times.map((time, round) => time / b.times[round]));

async function race(page, backEnd, renderer) {
    const label = `${backEnd} on ${renderer}`;
    const runAsync = async (name, grounds) => {
        const results = await page.evaluate(measure, { backEnd, grounds: Object.values(grounds) });
        const named = Object.keys(grounds).map((key, index) => [key, results[index]]);
        named.forEach(([key, { picture }]) => savePicture(`cache-${backEnd}-${renderer}-${name}-${key}`, picture));
        return Object.fromEntries(named);
    };
    const hills = await runAsync("layers", {
        cached: ["layeredHillsAsync", 1024],
        live: ["layeredHillsAsync", 0],
        stock: ["stockPbrAsync"],
    });
    const noise = await runAsync("noise", {
        cached: ["noisyHillsAsync", 16, true],
        single: ["noisyHillsAsync", 1, true],
        live: ["noisyHillsAsync", 16, false],
    });
    const rows = [
        { name: "the stock PBR ground", value: median(hills.stock.times), unit: "ms" },
        { name: "four layers against it", value: ratio(hills.cached, hills.stock), unit: "×", target: "≤ 3" },
        { name: "the same with no cache", value: ratio(hills.live, hills.stock), unit: "×" },
        { name: "their cache", value: (hills.cached.gpuBytes - hills.live.gpuBytes) / 1e6, unit: "MB" },
        { name: "their mean difference", value: hills.live.difference, unit: "of 255" },
        { name: "16 cached octaves against 1", value: ratio(noise.cached, noise.single), unit: "×", target: "≤ 1.2" },
        { name: "16 live octaves against cached", value: ratio(noise.live, noise.cached), unit: "×" },
        { name: "the mean difference of those", value: noise.live.difference, unit: "of 255" },
    ];
    for (const [name, view] of backEnd === "WebGL2" ? Object.entries(views) : []) {
        const { cached, live } = await runAsync(name, {
            cached: ["layeredMountainsAsync", 1024, view],
            live: ["layeredMountainsAsync", 0, view],
        });
        rows.push(
            { name: `from ${name}, live layers against cached`, value: ratio(live, cached), unit: "×" },
            { name: `from ${name}, their mean difference`, value: live.difference, unit: "of 255" },
        );
    }
    return rows.map((row) => ({ ...row, name: `${label}: ${row.name}` }));
}

export default async function () {
    const rows = [];
    for (const [label, renderer] of wholeFrameRenderers()) {
        for (const backEnd of renderer === "mesa" ? ["WebGL2"] : ["WebGL2", "WebGPU"]) {
            rows.push(...(await withPage((page) => race(page, backEnd, label), {}, { dropsDraws: false, renderer })));
        }
    }
    return rows;
}
