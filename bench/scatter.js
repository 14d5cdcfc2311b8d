// A forest in steady flight: whole frames beside Babylon's thin instances and three.js's InstancedMesh2, and the main
// thread's part with four shadow cascades. support/forest/babylon.js has the model and the view. Pictures go to bench/results.
/* global forest, PEER */
import { build } from "esbuild";
import { treesScript } from "../tests/support/treesScript.js";
import { median, savePicture, withPage } from "./support/page.js";

const backEnds = ["WebGL2", "WebGPU"];
const forests = { "200,000 trees": 200_000, "3 million trees": Math.PI * 1e6 };
/** Whole frames that are timed, and the frames in each of the rounds that time the main thread. */
const [wholeFrames, rounds, frames] = [3, 3, 80];

async function prepareAsync(page, backEnd) {
    await page.addScriptTag(await treesScript());
    await page.evaluate(async (backEnd) => {
        await kit.disposeAsync();
        kit.backEnd = backEnd;
        globalThis.forest = await import("/bench/support/forest/babylon.js");
    }, backEnd);
}

/** Runs in the page. InstancedMesh2 has no WebGPU, so the peers are drawn only on WebGL2. */
async function race({ forests, wholeFrames }) {
    const { raceAsync } = await import("/bench/support/frames.js");
    const contenders = {};
    for (const [name, trees] of Object.entries(forests)) {
        const ours = await forest.forestAsync({ trees });
        contenders[name] = { ...ours, countTrees: () => ours.scatter.stats.drawnInstances };
    }
    const [first] = Object.values(contenders);
    const matrices = kit.backEnd === "WebGL2" && forest.matricesOf(first.scatter);
    for (const hasCard of matrices ? [false, true] : []) {
        const name = hasCard ? "InstancedMesh2, with a plain card as its last level" : "InstancedMesh2";
        contenders[name] = PEER.createForest(forest, matrices, first.terrain.stats.triangles, hasCard);
    }
    const times = await raceAsync(Object.values(contenders), wholeFrames);
    const results = Object.entries(contenders).map(([name, { countTrees, picture, gpuBytes }], at) => ({
        name,
        times: times[at],
        trees: countTrees(),
        picture: picture(),
        gpuBytes,
    }));
    if (matrices) {
        const times = [await forest.timeThinInstancesAsync(first, matrices)];
        results.push({ name: "thin instances", times, trees: matrices.length / 16 });
    }
    return results;
}

export async function drawAsync(page, backEnd) {
    const { outputFiles } = await build({
        entryPoints: ["bench/support/forest/three.js"],
        bundle: true,
        write: false,
        globalName: "PEER",
    });
    await prepareAsync(page, backEnd);
    await page.addScriptTag({ content: outputFiles[0].text });
    const results = await page.evaluate(race, { forests, wholeFrames });
    const ours = median(results[0].times);
    return results.flatMap(({ name, times, trees, picture, gpuBytes }, at) => {
        const row = (measure, value, unit, target) => ({
            name: `${backEnd}, ${name}: ${measure}`,
            value,
            unit,
            target,
        });
        const target =
            at === 1 ? "≤ 2" : name === "thin instances" ? "≥ 10" : name === "InstancedMesh2" ? "> 1" : undefined;
        if (picture) {
            savePicture(`forest-${backEnd}-${at}`, picture);
        }
        return [
            row("whole frame", median(times), "ms"),
            at > 0 && row("against the scatter's 200,000", median(times) / ours, "×", target),
            row("trees drawn", trees, ""),
            gpuBytes && row("GPU memory", gpuBytes / 1e6, "MB", "≤ 64"),
        ].filter(Boolean);
    });
}

export async function flyAsync(page, backEnd) {
    const [[name, trees]] = Object.entries(forests);
    const cases = { terrain: {}, [name]: { trees } };
    await prepareAsync(page, backEnd);
    await page.evaluate(async (cases) => {
        globalThis.flights = {};
        for (const [name, options] of Object.entries(cases)) {
            flights[name] = await forest.forestAsync({ ...options, hasShadows: true, width: 64, height: 36 });
        }
    }, cases);
    // Only now are draws dropped, as the impostors had to be baked.
    await page.addScriptTag({ url: "/bench/support/meter.js" });
    await page.evaluate(() => globalThis.stopMeter());
    // The main thread's own CPU time, which other processes do not add to.
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const readClock = async () => {
        const { metrics } = await session.send("Performance.getMetrics");
        return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
    };
    const fly = async ({ name, frames }) => {
        meter.draws = 0;
        for (let frame = 1; frame <= frames; frame++) {
            flights[name].fly();
            if (frame % 20 === 0) {
                await flights[name].finishAsync();
            }
        }
        return meter.draws / frames;
    };
    const runs = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
    // Interleaved, so that all meet the same load. The first two rounds warm the compiler.
    for (let round = 0; round < rounds + 2; round++) {
        for (const name in cases) {
            const start = await readClock();
            const draws = await page.evaluate(fly, { name, frames });
            runs[name].push({ draws, milliseconds: ((await readClock()) - start) / frames });
        }
    }
    const of = (name, key) => median(runs[name].slice(2).map((run) => run[key]));
    const added = (name, key) => of(name, key) - of("terrain", key);
    return [
        {
            name: `${backEnd}, the terrain in four cascades: main thread`,
            value: of("terrain", "milliseconds"),
            unit: "ms",
        },
        ...Object.keys(cases)
            .slice(1)
            .flatMap((name) => [
                {
                    name: `${backEnd}, ${name} in four cascades: main thread added`,
                    value: added(name, "milliseconds"),
                    unit: "ms",
                    target: "≤ 1",
                },
                { name: `${backEnd}, ${name} in four cascades: draw calls`, value: added(name, "draws") },
            ]),
    ];
}

export default async function () {
    const rows = [];
    for (const measure of [drawAsync, flyAsync]) {
        for (const backEnd of backEnds) {
            rows.push(...(await withPage((page) => measure(page, backEnd), {}, { dropsDraws: false })));
        }
    }
    return rows;
}
