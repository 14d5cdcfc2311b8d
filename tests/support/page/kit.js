// What browser tests call, as the global `kit`, to make scenes and read their pictures.
import * as caches from "./caches.js";
import * as graphs from "./graphs.js";
import { grounds, hash } from "./grounds.js";
import { census, kinds } from "./kinds.js";
import * as layers from "./layers.js";
import * as phones from "./phones.js";
import * as planets from "./planets.js";
import * as sharpness from "./sharpness.js";
import * as twins from "./twins.js";
import * as volumes from "./volumes.js";

// The first engine of a page fixes the precision of Babylon's scratch matrices, which later large-world tests share.
BABYLON.PerformanceConfigurator.SetMatrixPrecision(true);

const engines = [];

async function createEngineAsync(canvas, { floatFiltering = true, uniformBuffers = true, ...options }) {
    if (kit.backEnd === "WebGL2") {
        if (!floatFiltering) {
            const gl = canvas.getContext("webgl2", { antialias: false });
            const getExtension = gl.getExtension.bind(gl);
            gl.getExtension = (name) => (name === "OES_texture_float_linear" ? null : getExtension(name));
        }
        const engine = new BABYLON.Engine(canvas, false, { loseContextOnDispose: true, ...options });
        return Object.assign(engine, { disableUniformBuffers: !uniformBuffers });
    }
    const requiredFeatures = floatFiltering ? ["float32-filterable"] : [];
    const engine = new BABYLON.WebGPUEngine(canvas, {
        antialias: false,
        deviceDescriptor: { requiredFeatures },
        ...options,
    });
    await engine.initAsync();
    return engine;
}

/** A scene with a magenta background and a camera, on a new engine of the back end under test. */
async function stageAsync({ width = 128, height = width, rightHanded = false, ...engineOptions } = {}) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const engine = await createEngineAsync(canvas, engineOptions);
    engines.push(engine);
    const scene = new BABYLON.Scene(engine);
    scene.useRightHandedSystem = rightHanded;
    scene.clearColor = new BABYLON.Color4(1, 0, 1, 1);
    const camera = new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), scene);

    const copy = Object.assign(document.createElement("canvas"), { width, height });
    const context = copy.getContext("2d", { willReadFrequently: true });
    const render = () => {
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    };
    /** Draws a frame and returns its RGBA bytes, top row first. */
    const capture = () => {
        render();
        context.drawImage(canvas, 0, 0);
        return context.getImageData(0, 0, width, height).data;
    };
    return {
        engine,
        scene,
        camera,
        render,
        capture,
        /** Waits until the GPU has done all that it was sent. */
        finishAsync: () => engine._device?.queue.onSubmittedWorkDone() ?? engine.readPixels(0, 0, 1, 1),
        /** The last captured frame. */
        dataUrl: () => copy.toDataURL(),
        look(from, at) {
            camera.position.fromArray(from);
            camera.setTarget(BABYLON.Vector3.FromArray(at));
        },
        /** Loses the context or device, and waits until Babylon has restored it. `meanwhile` runs between the two. */
        async loseContextAsync(meanwhile = () => {}) {
            engine.onContextLostObservable.addOnce(() => void meanwhile());
            const restored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
            // Babylon warns of both events, which are no fault here.
            BABYLON.Logger.LogLevels = BABYLON.Logger.ErrorLogLevel;
            if (engine.isWebGPU) {
                engine._device.destroy();
            } else {
                const extension = engine._gl.getExtension("WEBGL_lose_context");
                engine.onContextLostObservable.addOnce(() => setTimeout(() => extension.restoreContext(), 30));
                extension.loseContext();
            }
            await restored;
            BABYLON.Logger.LogLevels = BABYLON.Logger.AllLogLevel;
            engine._gl?.getError();
        },
        /** Waits until the shaders and all that `streamed` need are there, and captures a frame. */
        async settleAsync(...streamed) {
            await scene.whenReadyAsync();
            await Promise.all(streamed.map((each) => each.whenSettledAsync()));
            return capture();
        },
    };
}

async function disposeAsync() {
    for (const engine of engines.splice(0)) {
        // WebGPU reports its errors once the queue has run; they reach the test through the console.
        await engine._device?.queue.onSubmittedWorkDone();
        const error = engine._gl?.getError();
        if (error) {
            console.error(`GL error ${error}`);
        }
        engine.dispose();
    }
}

globalThis.kit = {
    backEnd: "WebGL2",
    ...caches,
    ...graphs,
    ...layers,
    ...phones,
    ...planets,
    ...sharpness,
    ...twins,
    ...volumes,
    census,
    kinds,
    grounds,
    hash,
    stageAsync,
    disposeAsync,
    /** Lets timers, workers and the network run. */
    pauseAsync: (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
    /** An opaque PNG whose pixel (x, y), counted from the top left, is `color(x, y)`. */
    pngAsync(width, height, color) {
        const image = new ImageData(width, height);
        for (let at = 0; at < width * height; at++) {
            image.data.set([...color(at % width, Math.floor(at / width)), 255], 4 * at);
        }
        const canvas = new OffscreenCanvas(width, height);
        canvas.getContext("2d").putImageData(image, 0, 0);
        return canvas.convertToBlob();
    },
    backgroundPixels(picture) {
        let count = 0;
        for (let at = 0; at < picture.length; at += 4) {
            count += picture[at] === 255 && picture[at + 1] === 0 && picture[at + 2] === 255;
        }
        return count;
    },
    /** The largest and the mean difference between the channels of two pictures. */
    difference(a, b) {
        let largest = 0;
        let sum = 0;
        for (let at = 0; at < a.length; at++) {
            const step = Math.abs(a[at] - b[at]);
            largest = Math.max(largest, step);
            sum += step;
        }
        return { largest, mean: sum / a.length };
    },
};
