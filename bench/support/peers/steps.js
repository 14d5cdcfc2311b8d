// Runs in the page: the steps that races are made of.
import { view } from "./course.js";
import { gpu } from "./gpuMeter.js";

const nextFrame = () => new Promise(requestAnimationFrame);

/** Loads the scripts that a contender's module names, and makes a container for its canvas. */
export async function loadAsync({ scripts = [], createAsync }) {
    for (const src of scripts) {
        await new Promise((onload) =>
            document.head.append(Object.assign(document.createElement("script"), { src, onload })),
        );
    }
    const container = document.body.appendChild(document.createElement("div"));
    // Hidden, or the software compositor would take most of the processor.
    container.style.cssText = `width: ${view.width}px; height: ${view.height}px; visibility: hidden`;
    return { createAsync, container };
}

/** Gives the time at which the condition held. */
export async function showUntilAsync(contender, place, condition) {
    for (contender.show(place); !condition(); contender.show(place)) {
        await nextFrame();
    }
    return performance.now();
}

/** Marks each frame for a trace, and gives a frame's mean draw calls and triangles. */
export async function showFramesAsync(contender, count, placeAt) {
    Object.assign(gpu, { draws: 0, triangles: 0 });
    for (let frame = 1; frame <= count; frame++) {
        await nextFrame();
        performance.mark("frame");
        contender.show(placeAt(frame));
    }
    return { draws: gpu.draws / count, triangles: gpu.triangles / count };
}

/** Milliseconds until a frame's pixels are there. */
export async function timeWholeFrameAsync(contender, canvas, place) {
    const gl = canvas.getContext("webgl2");
    await nextFrame();
    const start = performance.now();
    contender.show(place);
    contender.redraw?.();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return performance.now() - start;
}
