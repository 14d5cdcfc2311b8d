// What 100,000 scattered instances add to a frame of steady flight.
import { median, withPage } from "./support/page.js";

const backEnds = ["WebGL2", "WebGPU"];
const frames = 300;
const cases = {
    terrain: {},
    "trees to 2 km": { range: 2000, over: "terrain" },
    "grass to 200 m": { range: 200, over: "terrain" },
    "terrain with shadows": { hasShadows: true },
    "trees with shadows": { range: 2000, hasShadows: true, over: "terrain with shadows" },
};

/** Runs in the page: makes `fly` and `describe` for one back end. */
async function prepare({ backEnd, cases }) {
    await kit.disposeAsync();
    kit.backEnd = backEnd;
    const side = 1024;
    const map = new Float32Array(side * side).map((_, at) => kit.grounds.hills(at % side, Math.floor(at / side), 1));
    const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => map[(z & (side - 1)) * side + (x & (side - 1))]);
    const flights = {};
    for (const [name, { range, hasShadows }] of Object.entries(cases)) {
        const stage = await kit.stageAsync({ width: 64, height: 36 });
        const { scene } = stage;
        stage.look([0, 30, 0], [150, 0, 120]);
        const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, levels: 6 });
        const streamed = [terrain];
        if (range) {
            const mesh = BABYLON.CreateCylinder("tree", { diameterTop: 0, tessellation: 5 }, scene);
            Object.assign(mesh, { material: new BABYLON.PBRMaterial("leaves", scene), isVisible: false });
            const rules = { range, density: 110_000 / (Math.PI * range ** 2), slope: [0, 50], lean: 0.3 };
            streamed.push(new CLIPMAPS.TerrainScatter("scatter", terrain, { mesh, ...rules }));
        }
        if (hasShadows) {
            const shadows = Object.assign(new BABYLON.CascadedShadowGenerator(16, sun), { shadowMaxZ: 2000 });
            streamed.flatMap(({ meshes }) => meshes).forEach((mesh) => shadows.addShadowCaster(mesh));
        }
        await stage.settleAsync(...streamed);
        await scene.whenReadyAsync(true);
        flights[name] = { stage, scatter: streamed[1] };
    }
    globalThis.fly = async ({ name, frames }) => {
        const { stage } = flights[name];
        meter.draws = 0;
        for (let frame = 1; frame <= frames; frame++) {
            stage.camera.position.addInPlaceFromFloats(1.5, 0, 1.2);
            stage.render();
            if (frame % 20 === 0) {
                await stage.finishAsync();
            }
        }
    };
    globalThis.describe = (name) => {
        const { scatter } = flights[name];
        return { draws: meter.draws, inRange: scatter?.getInstances().length, ...scatter?.stats };
    };
}

async function measure(page, backEnd) {
    await page.evaluate(prepare, { backEnd, cases });
    // The main thread's own CPU time, which other processes do not add to.
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const readClock = async () => {
        const { metrics } = await session.send("Performance.getMetrics");
        return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
    };
    const runs = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
    // Interleaved, so that all meet the same load. The first two rounds warm the compiler.
    for (let round = 0; round < 7; round++) {
        for (const name in cases) {
            const start = await readClock();
            await page.evaluate((flight) => globalThis.fly(flight), { name, frames });
            const milliseconds = ((await readClock()) - start) / frames;
            runs[name].push({ milliseconds, ...(await page.evaluate((name) => globalThis.describe(name), name)) });
        }
    }
    const of = (name, key) => median(runs[name].slice(2).map((run) => run[key]));
    return Object.entries(cases).flatMap(([name, { over }]) => {
        const row = (measure, value, unit, target) => ({
            name: `${backEnd}, ${name}: ${measure}`,
            value,
            unit,
            target,
        });
        const added = (key) => of(name, key) - of(over, key);
        const whole = row("whole frame", of(name, "milliseconds"), "ms");
        return over
            ? [
                  whole,
                  row("added by the scatter", added("milliseconds"), "ms", "≤ 1"),
                  row("instances in range", of(name, "inRange"), "", "≥ 100,000"),
                  row("instances drawn", of(name, "drawnInstances"), ""),
                  row("draw calls", added("draws") / frames, ""),
                  row("GPU memory", of(name, "gpuBytes") / 1e6, "MB"),
              ]
            : [whole];
    });
}

export default () =>
    withPage(async (page) => {
        await page.evaluate(() => globalThis.stopMeter());
        const rows = [];
        for (const backEnd of backEnds) {
            rows.push(...(await measure(page, backEnd)));
        }
        return rows;
    });
