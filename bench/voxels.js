// One-voxel steps through 4 levels of caves, beside regenerating the levels that moved and beside Babylon's stock route.
import { withPage } from "./support/page.js";

/** Runs in the page: makes `trials`, each of which gives milliseconds a step, in all and on the main thread. */
async function prepare({ backEnd, resolution, hasCaves }) {
    await kit.disposeAsync();
    kit.backEnd = backEnd;
    const { scene, finishAsync } = await kit.stageAsync({ width: 8 });
    const generator = hasCaves ? CLIPMAPS.CreateCaveGenerator() : null;
    const volume = new CLIPMAPS.VoxelClipmap("caves", scene, { levels: 4, resolution, generator });
    const focus = (volume.focus = new BABYLON.Vector3(0.5, 0.5, 0.5));
    const manager = CLIPMAPS.ClipmapManager.Get(scene);
    manager.budget = { milliseconds: Infinity, bytes: Infinity };
    await volume.whenSettledAsync();
    // The manager's own update, without the rest of a frame, which no contender is charged for.
    const update = () => manager.update(manager.budget);
    const movedLevels = (axis) => [0, 1, 2, 3].filter((level) => Math.floor(focus[axis]) % 2 ** level === 0);

    const time = async (axis, steps, step) => {
        update();
        await finishAsync();
        const start = performance.now();
        for (let index = 0; index < steps; index++) {
            focus[axis] += 1;
            step(movedLevels(axis));
        }
        const mainThread = (performance.now() - start) / steps;
        await finishAsync();
        return { total: (performance.now() - start) / steps, mainThread };
    };

    const data = new Float32Array(resolution ** 3);
    const { TEXTUREFORMAT_R, TEXTURE_NEAREST_SAMPLINGMODE, TEXTURETYPE_FLOAT } = BABYLON.Constants;
    const size = [resolution, resolution, resolution];
    const stock = new BABYLON.RawTexture3D(
        data,
        ...size,
        TEXTUREFORMAT_R,
        scene,
        false,
        false,
        TEXTURE_NEAREST_SAMPLINGMODE,
        TEXTURETYPE_FLOAT,
    );
    const { caves } = await import("/bench/support/caves.js");
    const fillOnCpu = (level) => {
        const [left, bottom, near] = focus.asArray().map((value) => Math.floor(value / 2 ** level) - resolution / 2);
        for (let z = 0, at = 0; z < resolution; z++) {
            for (let y = 0; y < resolution; y++) {
                for (let x = 0; x < resolution; x++) {
                    data[at++] = caves(left + x, bottom + y, near + z, 2 ** level, generator.uniforms);
                }
            }
        }
        stock.update(data);
    };
    if (hasCaves) {
        fillOnCpu(0);
        if ((await volume.readLevelAsync(0)).data.some((value, at) => Math.abs(value - data[at]) > 1e-3)) {
            throw new Error("The CPU's caves differ from the GPU's.");
        }
    }

    globalThis.trials = {
        slabs: (axis, steps) => time(axis, steps, update),
        regenerated: (axis, steps) =>
            time(axis, steps, (levels) => {
                levels.forEach((level) => volume.volume.levels[level].scheduler.clear());
                update();
            }),
        stock: (axis, steps) => time(axis, steps, (levels) => levels.forEach(fillOnCpu)),
    };
}

async function measure(page, backEnd) {
    const trial = (...args) => page.evaluate(([name, ...rest]) => globalThis.trials[name](...rest), args);
    const target = backEnd === "WebGPU" ? "≥ 20" : undefined;
    const rows = [];
    await page.evaluate(prepare, { backEnd, resolution: 64, hasCaves: true });
    await trial("slabs", "x", 8);
    await trial("slabs", "z", 8);
    // The levels that move repeat every 8 steps, so the slow contenders need no more than those. The stock route does
    // the same work along any axis.
    const stock = await trial("stock", "x", 8);
    for (const axis of "xyz") {
        const slabs = await trial("slabs", axis, 200);
        const regenerated = await trial("regenerated", axis, 8);
        const name = `${backEnd}, along ${axis}`;
        rows.push(
            { name: `${name}: a step`, value: slabs.total, unit: "ms" },
            { name: `${name}: faster than regenerating`, value: regenerated.total / slabs.total, unit: "×", target },
            { name: `${name}: faster than the stock route`, value: stock.total / slabs.total, unit: "×", target },
        );
    }
    // The main thread does the same for any generator. The best round counts, since a software GPU takes its core.
    for (const resolution of [32, 64, 128]) {
        await page.evaluate(prepare, { backEnd, resolution });
        const times = [];
        for (let round = 0; round < 25; round++) {
            times.push((await trial("slabs", "x", 8)).mainThread);
        }
        rows.push({
            name: `${backEnd}: main thread a step along x at ${resolution}³`,
            value: Math.min(...times),
            unit: "ms",
        });
    }
    return rows;
}

export default () => withPage(async (page) => [...(await measure(page, "WebGPU")), ...(await measure(page, "WebGL2"))]);
