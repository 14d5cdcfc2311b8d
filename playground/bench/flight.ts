import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.timeQuery.js";
import "@babylonjs/core/Engines/Extensions/engine.query.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import { EngineInstrumentation } from "@babylonjs/core/Instrumentation/engineInstrumentation.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrain, CreateHeightsFromFunction, type IClipmapSource } from "babylon-clipmaps";

const side = 1024;
const step = new Vector3(1.5, 0, 1.2);

/** Hills that repeat, looked up in a table so that making them is no part of the measure. */
function createHills(): IClipmapSource {
    const map = new Float32Array(side * side);
    for (let length = 256; length >= 4; length /= 2) {
        const wave = (at: number, phase: number): number => Math.sin((2 * Math.PI * at) / length + phase * length);
        map.forEach((_, at) => (map[at] += 0.05 * length * wave(at % side, 1) * wave(Math.floor(at / side), 2)));
    }
    return CreateHeightsFromFunction((x, z) => map[(z & (side - 1)) * side + (x & (side - 1))]);
}

function describeTimes(times: number[]): string {
    const mean = times.reduce((sum, time) => sum + time) / times.length;
    const slow = times.sort((a, b) => a - b)[Math.floor(0.99 * times.length)];
    return `${mean.toFixed(2)} ms, 99th percentile ${slow.toFixed(1)} ms`;
}

/** A timer query answers some frames late, so after a short flight this draws on until one has. */
async function describeGpuTimeAsync(instruments: EngineInstrumentation, scene: Scene): Promise<string> {
    if (!instruments.captureGPUFrameTime) {
        return "this browser has no timer queries";
    }
    const counter = instruments.gpuFrameTimeCounter;
    for (let frame = 0; frame < 60 && !(counter.total > 0); frame++) {
        render(scene);
        await new Promise(requestAnimationFrame);
    }
    return counter.total > 0 ? `${(counter.total / counter.count / 1e6).toFixed(2)} ms` : "the timer gave no answer";
}

function render(scene: Scene): void {
    scene.getEngine().beginFrame();
    scene.render();
    scene.getEngine().endFrame();
}

/** Flies the steady flight of `npm run bench` with every triangle drawn, and gives what it measured, by name. */
export async function flyAsync(
    engine: AbstractEngine,
    gridSize: number,
    frames: number,
): Promise<Record<string, string>> {
    const scene = new Scene(engine);
    const instruments = new EngineInstrumentation(engine);
    try {
        new HemisphericLight("sky", new Vector3(-1, 1, 0), scene);
        const camera = new FreeCamera("camera", new Vector3(0, 40, 0), scene);
        camera.setTarget(new Vector3(150, 0, 120));
        const terrain = new ClipmapTerrain("terrain", scene, { heights: createHills(), gridSize, levels: 7 });
        await Promise.all([scene.whenReadyAsync(), terrain.whenSettledAsync()]);
        instruments.captureGPUFrameTime = !!engine.getCaps().timerQuery;

        const uploadedBefore = terrain.stats.totalUploadedBytes;
        const [intervals, work]: number[][] = [[], []];
        for (let last = await new Promise(requestAnimationFrame); work.length < frames;) {
            camera.position.addInPlace(step);
            const start = performance.now();
            render(scene);
            work.push(performance.now() - start);
            const now = await new Promise(requestAnimationFrame);
            intervals.push(now - last);
            last = now;
        }
        const { totalUploadedBytes, triangles, gpuBytes } = terrain.stats;
        const gpuTime = await describeGpuTimeAsync(instruments, scene);
        const { vendor, renderer } = (engine as Engine).getInfo();
        return {
            Device: `${engine.isWebGPU ? "WebGPU" : "WebGL2"}, ${vendor}, ${renderer}`,
            Picture: `${engine.getRenderWidth()} × ${engine.getRenderHeight()}`,
            "Between frames": describeTimes(intervals),
            "Main thread": describeTimes(work),
            "GPU time": gpuTime,
            "Uploaded a frame": `${((totalUploadedBytes - uploadedBefore) / frames / 1e3).toFixed(1)} kB`,
            Triangles: triangles.toLocaleString("en"),
            "GPU memory": `${(gpuBytes / 1e6).toFixed(1)} MB`,
        };
    } finally {
        instruments.dispose();
        scene.dispose();
    }
}
