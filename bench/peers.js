// One flight over one tile service, beside MapLibre GL's terrain and three-tile. Pictures go to bench/results.
import { savePicture, wholeFrameRenderers, withBrowser } from "./support/page.js";
import { runAsync, withContender } from "./support/peers/driver.js";
import { compare, inRoundsAsync } from "./support/peers/rounds.js";
import { serveTile } from "./support/pyramid.js";

const rounds = 3;
const names = { clipmaps: "clipmaps", maplibre: "MapLibre", threeTile: "three-tile", box: "Babylon with one box" };

const plain = { title: "", files: Object.keys(names) };
const draped = { title: "With imagery. ", files: ["clipmaps", "maplibre"], hasImagery: true };
const slow = { title: "At 20 Mbit/s and 50 ms. ", files: draped.files, link: { megabits: 20, milliseconds: 50 } };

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
    teleportMegabytes: ["Downloaded after a teleport", "MB", 1],
    aroundMegabytes: ["Downloaded after a teleport and a look all round", "MB", 1],
    firstPicture: ["First picture", "ms", 1],
    firstSharp: ["First sharp picture", "ms", 1],
    loaded: ["Loaded after a teleport", "ms"],
    sharp: ["Sharp after a teleport", "ms", 1],
};

async function raceAsync(context, race) {
    const mediansOf = await inRoundsAsync(race.files, rounds, (file) => runAsync(context, file, race));
    return Object.entries(measures).flatMap(([key, measure]) => {
        const values = mediansOf((run) => run[key]);
        return values.clipmaps === undefined ? [] : compare(names, race.title, measure, values);
    });
}

async function drawAsync(context, race, label) {
    const files = race.files.filter((file) => file !== "box");
    const mediansOf = await inRoundsAsync(files, 1, async (file) => {
        const { times, picture } = await withContender(context, file, race, (call) => call("drawAsync"));
        savePicture(`${file}-${race.hasImagery ? "imagery" : label}`, picture);
        return times;
    });
    return compare(
        names,
        race.title,
        [`Whole frame on ${label}`, "ms", 1],
        mediansOf((times) => times),
    );
}

export default async function () {
    const routes = { "/tiles": serveTile };
    const rows = [];
    for (const race of [plain, slow, draped]) {
        rows.push(...(await withBrowser((context) => raceAsync(context, race), routes)));
    }
    for (const [at, [label, renderer]] of wholeFrameRenderers().entries()) {
        for (const race of at ? [plain] : [plain, draped]) {
            rows.push(...(await withBrowser((context) => drawAsync(context, race, label), routes, renderer)));
        }
    }
    return rows;
}
