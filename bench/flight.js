// Steady flight beside Babylon's DynamicTerrain extension, at about 360,000 vertices each.
import fs from "node:fs";
import { canyon, dataFolder, median, withPage } from "./support/page.js";

const peerScript = "/bench/node_modules/@vrspace/babylonjs/js/lib/babylon.dynamicTerrain.min.js";

/** Runs in the page: makes `flights[name](frames, speed)` for each contender, all over one repeating map. */
async function prepare() {
    const side = 1024;
    const map = Float32Array.from({ length: side * side }, (_, at) =>
        kit.grounds.hills(at % side, Math.floor(at / side), 1),
    );
    const contenders = {
        DynamicTerrain(scene) {
            const mapData = Float32Array.from({ length: 3 * map.length }, (_, at) => {
                const sample = Math.floor(at / 3);
                return [(sample % side) - side / 2, map[sample], Math.floor(sample / side) - side / 2][at % 3];
            });
            const options = { mapData, mapSubX: side, mapSubZ: side, terrainSub: 600 };
            new BABYLON.DynamicTerrain("terrain", options, scene).mesh.material = new BABYLON.StandardMaterial("plain");
        },
        clipmaps(scene) {
            const lookUp = (x, z) => map[(z & (side - 1)) * side + (x & (side - 1))];
            const heights = CLIPMAPS.CreateHeightsFromFunction(lookUp, { spacing: 1 });
            return new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 255, levels: 7 });
        },
        // What Babylon itself spends on one lit mesh, which no terrain can go below.
        box(scene) {
            const box = BABYLON.MeshBuilder.CreateBox("box", {}, scene);
            Object.assign(box, { material: new BABYLON.StandardMaterial("plain"), alwaysSelectAsActiveMesh: true });
        },
        empty() {},
    };
    globalThis.flights = {};
    for (const name of Object.keys(contenders).flatMap((each) => [`${each} WebGL2`, `${each} WebGPU`])) {
        const [contender, backEnd] = name.split(" ");
        kit.backEnd = backEnd;
        const stage = await kit.stageAsync({ width: 64, height: 36 });
        stage.look([0, 40, 0], [150, 0, 120]);
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), stage.scene);
        const terrain = contenders[contender](stage.scene);
        await stage.settleAsync(...(terrain ? [terrain] : []));
        flights[name] = async (frames, speed = 1) => {
            Object.assign(meter, { bytes: 0, texelBytes: 0, draws: 0 });
            let milliseconds = 0;
            // In short runs, between which the GPU's process catches up.
            for (let done = 0; done < frames; done += 20) {
                const start = performance.now();
                for (let frame = 0; frame < 20; frame++) {
                    stage.camera.position.x += 1.5 * speed;
                    stage.camera.position.z += 1.2 * speed;
                    stage.render();
                }
                milliseconds += performance.now() - start;
                await stage.finishAsync();
            }
            const perFrame = Object.entries({ milliseconds, ...meter }).map(([key, total]) => [key, total / frames]);
            if (stage.engine._gl && contender === "clipmaps") {
                globalThis.flushUploads(stage.engine._gl, stage.render);
                await stage.engine.readPixels(0, 0, 1, 1);
            }
            return Object.fromEntries(perFrame);
        };
    }
}

/** Bytes a frame that the library's own functions allocate, by V8's sampling heap profiler. */
async function measureAllocation(page, fly) {
    const frames = 4000;
    await page.evaluate(() => globalThis.stopMeter());
    await fly("clipmaps WebGL2", frames);
    const session = await page.context().newCDPSession(page);
    const collected = { includeObjectsCollectedByMinorGC: true, includeObjectsCollectedByMajorGC: true };
    await session.send("HeapProfiler.startSampling", { samplingInterval: 256, ...collected });
    await fly("clipmaps WebGL2", frames);
    const { profile } = await session.send("HeapProfiler.stopSampling");
    const byOwner = { library: 0, others: 0 };
    const visit = ({ callFrame, selfSize, children }, callerUrl) => {
        // A built-in function has no URL, and counts for its caller.
        const url = callFrame.url || callerUrl;
        byOwner[url.includes("babylon-clipmaps") ? "library" : "others"] += selfSize / frames;
        children.forEach((child) => visit(child, url));
    };
    visit(profile.head, "");
    return byOwner;
}

async function race(page) {
    await page.addScriptTag({ url: peerScript });
    await page.evaluate(prepare);
    const fly = (...args) => page.evaluate(([name, ...rest]) => flights[name](...rest), args);
    const backEnds = ["WebGL2", "WebGPU"];
    const frames = Object.fromEntries(
        Object.entries({ DynamicTerrain: 20, clipmaps: 1000, box: 1000, empty: 1000 }).flatMap(([contender, count]) =>
            backEnds.map((backEnd) => [`${contender} ${backEnd}`, count]),
        ),
    );
    const runs = Object.fromEntries(Object.keys(frames).map((name) => [name, []]));
    // Interleaved, so that all meet the same load. The first two rounds warm the compiler.
    for (let round = 0; round < 9; round++) {
        for (const [name, count] of Object.entries(frames)) {
            runs[name].push(await fly(name, count));
        }
    }
    const of = (name, key) => median(runs[name].slice(2).map((run) => run[key]));
    const rows = Object.keys(frames).map((name) => ({
        name: `${name}: main thread`,
        value: of(name, "milliseconds"),
        unit: "ms",
    }));
    // Each of the 8 windows of 512 samples moves half as fast as the one before. A sample has a height and a slope.
    const entering = 8 * 512 * (1.5 + 1.2) * (2 - 2 ** -7);
    for (const backEnd of backEnds) {
        const [name, peer] = [`clipmaps ${backEnd}`, `DynamicTerrain ${backEnd}`];
        const ratio = (key) => of(peer, key) / of(name, key);
        rows.push(
            { name: `${peer}: sent to the GPU`, value: of(peer, "bytes"), unit: "B" },
            { name: `${name}: sent to the GPU`, value: of(name, "bytes"), unit: "B" },
            { name: `${name}: less time than the peer`, value: ratio("milliseconds"), unit: "×", target: "≥ 100" },
            { name: `${name}: fewer bytes than the peer`, value: ratio("bytes"), unit: "×", target: "≥ 1,000" },
            {
                name: `${name}: uploads over entering texels`,
                value: of(name, "texelBytes") / entering,
                unit: "×",
                target: "≤ 1.25",
            },
            {
                name: `${name}: uploads when still`,
                value: (await fly(name, 100, 0)).texelBytes,
                unit: "B",
                target: "0",
            },
            { name: `${name}: draw calls`, value: of(name, "draws"), unit: "", target: "≤ 4" },
        );
    }
    const allocated = await measureAllocation(page, fly);
    return [
        ...rows,
        { name: "allocated by the library", value: allocated.library, unit: "B", target: "0" },
        { name: "allocated by Babylon and the harness", value: allocated.others, unit: "B" },
    ];
}

async function footprint(page, server) {
    const gpuBytes = await page.evaluate(async () => {
        const { scene } = await kit.stageAsync();
        const tile = ({ size }) => new Float32Array(size * size);
        const heights = CLIPMAPS.CreateSourceFromTiles(tile, { width: 2 ** 26, height: 2 ** 26 });
        return new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights }).stats.gpuBytes;
    });
    const rows = [{ name: "GPU memory at 2^26 samples wide", value: gpuBytes / 1e6, unit: "MB", target: "≤ 40" }];
    if (!fs.existsSync(`${dataFolder}/${canyon}`)) {
        console.log(`  Skipping the download: there is no ${dataFolder}/${canyon}.`);
        return rows;
    }
    await page.evaluate(async (url) => {
        const stage = await kit.stageAsync();
        const heights = await CLIPMAPS.OpenHeightsAsync(url);
        // On the rim, near column 2900 and row 2900.
        stage.look([1100 * heights.spacing.x, 2300, -1100 * heights.spacing.z], [0, 0, 0]);
        await stage.settleAsync(new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights }));
    }, `/data/${canyon}`);
    const share = server.bytesSent.get(`/data/${canyon}`) / fs.statSync(`${dataFolder}/${canyon}`).size;
    return [...rows, { name: "Grand Canyon downloaded for one view", value: 100 * share, unit: "%", target: "≤ 30" }];
}

export default () => withPage(async (page, server) => [...(await race(page)), ...(await footprint(page, server))]);
