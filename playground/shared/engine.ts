import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { wantsWebGPU } from "./nav.js";

/**
 * An engine of the back end that the page's switch names, which follows the size of its canvas.
 * @param features WebGPU's, which it gets where the device has them
 */
export async function createEngineAsync(
    canvas: HTMLCanvasElement,
    features: GPUFeatureName[] = [],
): Promise<AbstractEngine> {
    const options = { antialias: true, useLargeWorldRendering: true };
    let engine: AbstractEngine;
    if (wantsWebGPU) {
        const { WebGPUEngine } = await import("@babylonjs/core/Engines/webgpuEngine.js");
        if (!(await WebGPUEngine.IsSupportedAsync)) {
            throw new Error("This browser has no WebGPU. Choose WebGL2 at the top right.");
        }
        engine = await WebGPUEngine.CreateAsync(canvas, {
            ...options,
            deviceDescriptor: { requiredFeatures: features },
        });
    } else {
        engine = new Engine(canvas, true, options);
    }
    new ResizeObserver(() => engine.resize()).observe(canvas);
    return engine;
}
