import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import v8 from "node:v8";
import vm from "node:vm";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrain, OpenHeightsAsync } from "../dist/index.js";
import { serveFiles } from "../scripts/fileServer.js";
import { importInternalsAsync } from "./support/internals.js";
import { median, withPage } from "./support/page.js";

const { writeCogAsync, writeWholeAsync } = await importInternalsAsync("writer", ["cli/cog/writeCog", "cli/output"]);

const sides = [2048, 8192, 32768];
const rounds = 15;
/** Metres between two stops of the flight. */
const leg = 128;

const ridges = (at) => Math.abs((at % 1000) - 500);

/** Ridges that cross, which compress well and so are quick to write. */
function bakeAsync(file, side) {
    const lines = Array.from({ length: 501 }, (_, rise) => new Uint16Array(side).map((_, x) => rise + ridges(x)));
    async function* rows() {
        for (let y = 0; y < side; y++) {
            yield lines[ridges(y)];
        }
    }
    const picture = { width: side, height: side, sampleType: "uint16", bands: 1, hasAlpha: false, noData: null, rows };
    return writeWholeAsync(file, false, (files) => writeCogAsync(picture, files));
}

/** Runs in the page. A null engine leaves out the compiling of shaders, which would hide any growth. */
async function timeFirstPictureAsync(url) {
    const engine = new BABYLON.NullEngine();
    const scene = new BABYLON.Scene(engine);
    new BABYLON.FreeCamera("camera", new BABYLON.Vector3(0, 900, 0), scene);
    const drawUntilAsync = async (condition) => {
        do {
            await new Promise((resolve) => setTimeout(resolve));
            scene.render();
        } while (!condition());
    };
    const start = performance.now();
    const heights = await CLIPMAPS.OpenHeightsAsync(url, {
        fetch: (url, init) => fetch(url, { ...init, cache: "no-store" }),
    });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights });
    await drawUntilAsync(() => scene.isReady() && terrain.stats.triangles > 0);
    const milliseconds = performance.now() - start;
    // So that no work of this round is left for the next.
    await drawUntilAsync(() => terrain.stats.pendingTiles === 0);
    engine.dispose();
    heights.dispose();
    return milliseconds;
}

async function measureFirstPictureAsync(page) {
    const times = sides.map(() => []);
    for (let round = 0; round < rounds; round++) {
        for (const [at, side] of sides.entries()) {
            times[at].push(await page.evaluate(timeFirstPictureAsync, `/cogs/${side}.tif`));
        }
    }
    const medians = times.map(median);
    const name = `First picture, ${sides.at(-1)}² against ${sides[0]}²`;
    return [
        ...sides.map((side, at) => ({ name: `First picture from a ${side}² COG`, value: medians[at], unit: "ms" })),
        { name, value: medians.at(-1) / medians[0], unit: "×", target: "≤ 1.5" },
    ];
}

/** Flies around the largest file, over new ground all the way, and lets every tile arrive. */
async function measureFlightAsync(server) {
    const scene = new Scene(new NullEngine());
    const camera = new FreeCamera("camera", Vector3.Zero(), scene);
    const heights = await OpenHeightsAsync(`${server.url}/cogs/${sides.at(-1)}.tif`);
    const terrain = new ClipmapTerrain("terrain", scene, { heights });
    v8.setFlagsFromString("--expose-gc");
    const collect = vm.runInNewContext("gc");
    const radius = 0.45 * sides.at(-1);
    const stops = Math.floor((2 * Math.PI * radius) / leg);
    const megabytes = [];
    for (let quarter = 0; quarter < 4; quarter++) {
        for (let stop = 0; stop < stops / 4; stop++) {
            const angle = (quarter * Math.PI) / 2 + (stop * leg) / radius;
            camera.position.set(radius * Math.cos(angle), 900, radius * Math.sin(angle));
            do {
                await new Promise((resolve) => setTimeout(resolve));
                scene.render();
            } while (terrain.stats.progress < 1 || terrain.stats.pendingTiles > 0);
        }
        // The second collection waits for the buffers of the first to be freed.
        collect();
        collect();
        const { heapUsed, arrayBuffers } = process.memoryUsage();
        megabytes.push((heapUsed + arrayBuffers) / 1e6);
    }
    scene.getEngine().dispose();
    heights.dispose();
    const kilometres = (quarters) => Math.round((quarters * stops * leg) / 4000);
    const growth = Math.max(...megabytes) / megabytes[0];
    return [
        ...megabytes.map((value, at) => ({ name: `Memory after ${kilometres(at + 1)} km`, value, unit: "MB" })),
        { name: `Memory, most against that after ${kilometres(1)} km`, value: growth, unit: "×", target: "≤ 1.1" },
    ];
}

export default async function () {
    Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "clipmaps-picture-"));
    const routes = { "/cogs": folder };
    const server = await serveFiles(routes);
    try {
        for (const side of sides) {
            await bakeAsync(path.join(folder, `${side}.tif`), side);
        }
        return [...(await withPage(measureFirstPictureAsync, routes)), ...(await measureFlightAsync(server))];
    } finally {
        await server.close();
        fs.rmSync(folder, { recursive: true });
    }
}
