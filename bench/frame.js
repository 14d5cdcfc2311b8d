// A whole frame, pixels included, beside a stock Babylon ground with as many triangles. Pictures go to bench/results.
import { median, savePicture, wholeFrameRenderers, withPage } from "./support/page.js";

/** Runs in the page. */
async function measure({ backEnd, hasImagery }) {
    const { raceAsync, stockAsync, terrainAsync } = await import("/bench/support/frames.js");
    kit.backEnd = backEnd;
    const terrain = await terrainAsync(hasImagery);
    const stock = await stockAsync(terrain.triangles, hasImagery);
    if (!terrain.fillsView || !stock.fillsView) {
        throw new Error("The ground does not fill the view.");
    }
    const times = await raceAsync([terrain, stock], 21);
    await kit.disposeAsync();
    return { times, pictures: { terrain: terrain.picture, stock: stock.picture } };
}

async function race(page, backEnds, label) {
    const rows = [];
    for (const backEnd of backEnds) {
        // Mesa's anisotropic filter takes four times as long on some stock grounds as on others, so it is no yardstick.
        for (const look of label === "Mesa" ? ["plain"] : ["plain", "imagery"]) {
            const hasImagery = look === "imagery";
            const { times, pictures } = await page.evaluate(measure, { backEnd, hasImagery });
            Object.entries(pictures).forEach(([who, url]) =>
                savePicture(`frame-${backEnd}-${label}-${look}-${who}`, url),
            );
            const [ours, stock] = times;
            const ratio = median(ours.map((time, round) => time / stock[round]));
            rows.push(
                { name: `${backEnd} on ${label}, ${look}: the terrain`, value: median(ours), unit: "ms" },
                { name: `${backEnd} on ${label}, ${look}: the stock ground`, value: median(stock), unit: "ms" },
                { name: `${backEnd} on ${label}, ${look}: their ratio`, value: ratio, unit: "×", target: "≤ 2.5" },
            );
        }
    }
    return rows;
}

export default async function () {
    const rows = [];
    for (const [label, renderer] of wholeFrameRenderers()) {
        const backEnds = renderer === "mesa" ? ["WebGL2"] : ["WebGL2", "WebGPU"];
        rows.push(...(await withPage((page) => race(page, backEnds, label), {}, { dropsDraws: false, renderer })));
    }
    return rows;
}
