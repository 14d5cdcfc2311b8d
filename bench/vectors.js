// 100,000 features of GeoJSON, opened and drawn beside MapLibre GL. Pictures go to bench/results.
import { savePicture, withBrowser } from "./support/page.js";
import { withContender } from "./support/peers/driver.js";
import { compare, inRoundsAsync } from "./support/peers/rounds.js";
import { traceTasksAsync } from "./support/trace.js";
import { createFeatures } from "./support/vectors/course.js";

const rounds = 3;
const names = { clipmaps: "clipmaps", maplibre: "MapLibre" };

const races = [
    { title: "From a URL, all in view. ", view: "whole" },
    { title: "From a URL, close up. ", view: "close" },
    { title: "From an object, all in view. ", view: "whole", isParsed: true },
];

const measures = {
    result: ["Until the finished picture", "ms", 1],
    work: ["CPU time of the page and its workers", "ms", 1],
    longest: ["Longest task on the main thread", "ms", 1, "< 50"],
};

async function raceAsync(context, { title, ...race }) {
    const toPicture = new Set(race.isParsed ? [] : Object.keys(names));
    const mediansOf = await inRoundsAsync(Object.keys(names), rounds, (file) =>
        withContender(context, file, { folder: "vectors", ...race }, async (call, page) => {
            const run = await traceTasksAsync(page, () => call("openAsync"));
            if (toPicture.delete(file)) {
                savePicture(`vectors-${race.view}-${file}`, await call("picture"));
            }
            return run;
        }),
    );
    return Object.entries(measures).flatMap(([key, measure]) =>
        compare(
            names,
            title,
            measure,
            mediansOf((run) => run[key]),
        ),
    );
}

export default function () {
    const file = Buffer.from(JSON.stringify(createFeatures(100_000)));
    return withBrowser(
        async (context) => {
            const rows = [{ name: "The file", value: file.length / 1e6, unit: "MB" }];
            for (const race of races) {
                rows.push(...(await raceAsync(context, race)));
            }
            return rows;
        },
        { "/features.geojson": (_, response) => response.type("json").end(file) },
    );
}
