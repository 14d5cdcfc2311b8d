// One flight over one tile service, beside MapLibre GL's terrain and three-tile. Pictures go to bench/results.
import fs from "node:fs";
import { median, percentile, savePicture, wholeFrameRenderers, withBrowser } from "./support/page.js";
import { serveTile, tileFolder } from "./support/pyramid.js";
import { traceFramesAsync } from "./support/trace.js";

const rounds = 3;
const contenders = { clipmaps: "clipmaps", maplibre: "MapLibre", threeTile: "three-tile", box: "Babylon with one box" };

/** Each measure's name and unit, and how many times less than the best peer's it should be. */
const measures = {
    median: ["Main thread a frame, median", "ms", 5],
    slowest: ["Main thread a frame, 99th percentile", "ms", 5],
    mean: ["Main thread a frame, mean", "ms"],
    draws: ["Draw calls a frame", "", 1],
    triangles: ["Triangles a frame", ""],
    gpuMegabytes: ["GPU memory at its most", "MB", 1],
    firstMegabytes: ["Downloaded for the first view", "MB", 1],
    flightMegabytes: ["Downloaded in the flight", "MB", 1],
    teleportMegabytes: ["Downloaded after a teleport and a look all round", "MB", 1],
    firstPicture: ["First picture", "ms", 1],
    firstSharp: ["First sharp picture", "ms", 1],
    loaded: ["Loaded after a teleport", "ms"],
    sharp: ["Sharp after a teleport", "ms", 1],
};

/** Calls `use(call, page)` on a page with an empty cache, where `call(name)` runs that step of race.js. */
async function withContender({ browser, server }, file, use) {
    const page = await browser.newPage();
    try {
        page.on("pageerror", console.error);
        await page.goto(`${server.url}/bench/support/peers/index.html`);
        const steps = await page.evaluateHandle(async (name) => (await import("./race.js")).enterAsync(name), file);
        return await use((name) => steps.evaluate((all, step) => all[step](), name), page);
    } finally {
        await page.close();
    }
}

async function runAsync(server, call, page) {
    const takeMegabytes = () => {
        const tiles = [...server.bytesSent].filter(([path]) => path.startsWith("/tiles/"));
        server.bytesSent.clear();
        return tiles.reduce((sum, [, bytes]) => sum + bytes / 1e6, 0);
    };
    takeMegabytes();
    const start = await call("startAsync");
    const firstMegabytes = takeMegabytes();
    const { result, frames } = await traceFramesAsync(page, () => call("flyAsync"));
    const flightMegabytes = takeMegabytes();
    const teleport = { ...(await call("teleportAsync")), ...(await call("lookAroundAsync")) };
    const downloads = { firstMegabytes, flightMegabytes, teleportMegabytes: takeMegabytes() };
    const mean = frames.reduce((sum, time) => sum + time) / frames.length;
    const times = { median: median(frames), slowest: percentile(frames, 0.99), mean };
    return { ...start, ...result, ...times, ...teleport, ...downloads };
}

/** Each contender's time for a whole frame, in rounds that are interleaved too. */
async function drawAll(context, label) {
    const times = Object.fromEntries(
        Object.keys(contenders)
            .slice(0, 3)
            .map((file) => [file, []]),
    );
    for (let round = 0; round < rounds; round++) {
        for (const file of Object.keys(times)) {
            const drawn = await withContender(context, file, (call) => call("drawAsync"));
            savePicture(`${file}-${label}`, drawn.picture);
            times[file].push(...drawn.times);
        }
    }
    return compare([`Whole frame on ${label}`, "ms", 1], Object.values(times).map(median));
}

function compare([name, unit, factor], values) {
    const rows = Object.values(contenders).map((who, at) => ({ name: `${name}: ${who}`, value: values[at], unit }));
    const lead = Math.min(values[1], values[2]) / values[0];
    return [
        ...rows.slice(0, name.startsWith("Main") ? 4 : 3),
        { name: `${name}: the best peer's over ours`, value: lead, unit: "×", target: factor && `≥ ${factor}` },
    ];
}

async function race(context) {
    const isWarm = fs.existsSync(tileFolder);
    const runs = Object.fromEntries(Object.keys(contenders).map((file) => [file, []]));
    // Interleaved, so that all meet the same load. A first round has the server make its tiles, if it has none yet.
    for (let round = isWarm ? 0 : -1; round < rounds; round++) {
        for (const file of Object.keys(contenders)) {
            runs[file].push(await withContender(context, file, (call, page) => runAsync(context.server, call, page)));
        }
    }
    const valuesOf = (key) => Object.values(runs).map((all) => median(all.slice(-rounds).map((run) => run[key])));
    return Object.entries(measures).flatMap(([key, measure]) => compare(measure, valuesOf(key)));
}

export default async function () {
    const routes = { "/tiles": serveTile };
    const rows = await withBrowser(race, routes);
    for (const [label, renderer] of wholeFrameRenderers()) {
        rows.push(...(await withBrowser((context) => drawAll(context, label), routes, renderer)));
    }
    return rows;
}
