// A descent from orbit and a low flight, beside CesiumJS and 3d-tiles-renderer, and a planet beside a flat terrain.
// Pictures, and the tiles that each library fetched, go to bench/results.
// For a part of it: CLIPMAPS_PARTS=course,pixels,flat CLIPMAPS_CONTENDERS=clipmaps,cesium,tilesRenderer CLIPMAPS_ROUNDS=3
import fs from "node:fs";
import { median, savePicture, withBrowser, withPage } from "./support/page.js";
import { megabytesOf, takeTiles, traceStepAsync, withContender } from "./support/peers/driver.js";
import { compare, inRoundsAsync } from "./support/peers/rounds.js";
import { stops } from "./support/planet/course.js";
import { serveEarthTile } from "./support/planet/earthTiles.js";
import { createErrorMeter } from "./support/planet/trueView.js";

const names = { clipmaps: "clipmaps", cesium: "CesiumJS", tilesRenderer: "3d-tiles-renderer" };
const files = process.env.CLIPMAPS_CONTENDERS?.split(",") ?? Object.keys(names);
const rounds = Number(process.env.CLIPMAPS_ROUNDS ?? 3);
const race = { folder: "planet" };
const routes = { "/tiles": serveEarthTile };

const legs = { orbit: "From orbit. ", descent: "Descent. ", flight: "Flight. " };

/** Each measure's name and unit, how many times less than the best peer's it should be, and our own target. */
const measures = {
    median: ["Main thread a frame, median", "ms", 3],
    mean: ["Main thread a frame, mean", "ms", 3],
    slowest: ["Main thread a frame, 99th percentile", "ms"],
    draws: ["Draw calls a frame", "", undefined, "≤ 3"],
    triangles: ["Triangles a frame", ""],
    megabytes: ["Downloaded until sharp", "MB", 1],
    sharp: ["Time to sharp", "ms", 1],
    gpuMegabytes: ["GPU memory at its most", "MB"],
};

const toFileName = (name) => `planet-${name.replace(/\W+/g, "-")}`;

function runCourseAsync(context, file) {
    return withContender(context, file, race, async (call, page) => {
        const fetched = {};
        const downloads = (leg) => {
            const tiles = takeTiles(context.server);
            fetched[leg] = Object.fromEntries(tiles);
            return { megabytes: megabytesOf(tiles) };
        };
        const moveAsync = async (leg, move) => ({
            ...(await traceStepAsync(page, () => call(move))),
            ...downloads(leg),
        });
        takeTiles(context.server);
        const orbit = { ...(await call("startAsync")), ...downloads("orbit") };
        const descent = await moveAsync("descent", "descendAsync");
        const flight = await moveAsync("flight", "flyAsync");
        fs.mkdirSync("bench/results", { recursive: true });
        fs.writeFileSync(`bench/results/${toFileName(file)}-tiles.json`, JSON.stringify(fetched, null, 2));
        return { orbit, descent, flight };
    });
}

async function compareCoursesAsync(context) {
    const mediansOf = await inRoundsAsync(files, rounds, (file) => runCourseAsync(context, file));
    return Object.entries(legs).flatMap(([leg, title]) =>
        Object.entries(measures).flatMap(([key, measure]) => {
            const values = mediansOf((run) => run[leg][key]);
            return values[files[0]] === undefined ? [] : compare(names, title, measure, values);
        }),
    );
}

async function comparePixelsAsync(context) {
    const drawn = {};
    for (const file of files) {
        drawn[file] = await withContender(context, file, race, (call) => call("drawAsync"));
    }
    return Object.entries(stops).flatMap(([stop, pose]) => {
        const errorOf = createErrorMeter(pose);
        const rowsOf = (measure, pick) => {
            const values = Object.fromEntries(files.map((file) => [file, pick(drawn[file][stop])]));
            return compare(names, `From ${stop}. `, measure, values);
        };
        files.forEach((file) => savePicture(toFileName(`${stop} ${file}`), drawn[file][stop].picture));
        return [
            ...rowsOf(["Whole frame", "ms", 1], ({ times }) => median(times)),
            ...rowsOf(["Error of a pixel", "of 255"], ({ picture }) => errorOf(picture)),
        ];
    });
}

async function compareWithFlatAsync(page) {
    const all = await page.evaluate(async () => (await import("/bench/support/planet/nearGround.js")).measureAsync(15));
    const [flat, ...planets] = all;
    all.forEach(({ name, picture }) => savePicture(toFileName(name), picture));
    return [
        ...all.flatMap(({ name, times, triangles }) => [
            { name: `Near the ground, ${name}: a whole frame`, value: median(times), unit: "ms" },
            { name: `Near the ground, ${name}: triangles`, value: triangles },
        ]),
        ...planets.flatMap(({ name, times, gpuBytes, spacing }) => {
            const ratio = median(times.map((time, round) => time / flat.times[round]));
            const memory = `GPU memory of an Earth at ${spacing.toFixed(1)} m, ${name}`;
            return [
                { name: `A frame ${name}, over a flat one`, value: ratio, unit: "×", target: "≤ 1.25" },
                { name: memory, value: gpuBytes / 1e6, unit: "MB", target: "≤ 128" },
            ];
        }),
    ];
}

const parts = {
    course: () => withBrowser(compareCoursesAsync, routes),
    pixels: () => withBrowser(comparePixelsAsync, routes),
    flat: () => withPage(compareWithFlatAsync, {}, { dropsDraws: false }),
};

export default async function () {
    const rows = [];
    for (const part of process.env.CLIPMAPS_PARTS?.split(",") ?? Object.keys(parts)) {
        rows.push(...(await parts[part]()));
    }
    // With a contender left out, some rows have nothing to compare.
    return rows.filter(({ value }) => Number.isFinite(value));
}
