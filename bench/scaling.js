// A frame's cost against the size of the world, and against speed.
import { median, withPage } from "./support/page.js";

const widths = [12, 16, 20, 23, 26];
const speeds = [0, 0.5, 2, 8, 32, 128];
const [usualWidth, usualSpeed] = [20, 2];
const rounds = 6;

/** Runs in the page. Every level of every world is one tile repeated, and the flight is a circle within its cache. */
async function prepare(widths) {
    let tile;
    const makeTile = ({ size }) =>
        (tile ??= Float32Array.from({ length: size * size }, (_, at) =>
            kit.grounds.hills(at % size, at / size, 1),
        )).slice();
    const radius = 600;
    globalThis.flights = {};
    for (const width of widths) {
        const { scene, engine, camera, render } = await kit.stageAsync({ width: 64, height: 36 });
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
        camera.maxZ = 2 ** 27;
        const heights = CLIPMAPS.CreateSourceFromTiles(makeTile, { width: 2 ** width, height: 2 ** width });
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights });
        let angle = 0;
        flights[width] = async (speed) => {
            const frames = 200;
            await Promise.all([scene.whenReadyAsync(), terrain.whenSettledAsync()]);
            meter.bytes = 0;
            let [milliseconds, progress] = [0, 0];
            for (let frame = 1; frame <= frames; frame++) {
                angle += speed / radius;
                camera.position.set(-radius * Math.cos(angle), 40, radius * Math.sin(angle));
                camera.rotation.set(0.2, angle, 0);
                const start = performance.now();
                render();
                milliseconds += performance.now() - start;
                if (frame % 20 === 0) {
                    progress += 20 * terrain.stats.progress;
                    // Lets tiles arrive, and the GPU's process catch up.
                    await engine.readPixels(0, 0, 1, 1);
                    await kit.pauseAsync();
                }
            }
            const bytes = meter.bytes / frames;
            globalThis.flushUploads(engine._gl, render);
            const { triangles, gpuBytes } = terrain.stats;
            return {
                time: milliseconds / frames,
                bytes,
                progress: progress / frames,
                triangles,
                gpuBytes,
            };
        };
    }
}

async function measure(page) {
    await page.evaluate(prepare, widths);
    const cases = [
        ...widths.map((width) => ({ name: `2^${width} samples wide`, width, speed: usualSpeed, runs: [] })),
        ...speeds.map((speed) => ({ name: `${speed} samples a frame`, width: usualWidth, speed, runs: [] })),
    ];
    for (let round = 0; round < rounds; round++) {
        for (const { width, speed, runs } of cases) {
            runs.push(await page.evaluate(([which, pace]) => flights[which](pace), [width, speed]));
        }
    }
    return cases.flatMap(({ name, runs }, at) => {
        // The first round warms the compiler.
        const of = (key) => median(runs.slice(1).map((run) => run[key]));
        const ofWidth = [
            { name: `${name}: triangles`, value: of("triangles") },
            { name: `${name}: GPU memory`, value: of("gpuBytes") / 1e6, unit: "MB" },
        ];
        return [
            { name: `${name}: main thread`, value: of("time"), unit: "ms" },
            { name: `${name}: sent to the GPU`, value: of("bytes") / 1000, unit: "kB" },
            ...(at < widths.length
                ? ofWidth
                : [{ name: `${name}: on the GPU`, value: 100 * of("progress"), unit: "%" }]),
        ];
    });
}

export default () => withPage(measure);
