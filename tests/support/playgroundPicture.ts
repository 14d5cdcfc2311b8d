import { expect } from "@jest/globals";
import { savePicture } from "./browser.js";

/** Runs in the page: stops its loop, lets every clipmap settle, and draws one frame. */
async function settledFrame() {
    const { scene, CLIPMAPS, terrain, manager } = globalThis;
    const engine = scene.getEngine();
    const draw = () => (engine.beginFrame(), scene.render(), engine.endFrame());
    const loops = [...engine.activeRenderLoops];
    globalThis.resumeLoop = () => loops.forEach((loop) => engine.runRenderLoop(loop));
    engine.stopRenderLoop();
    // This frame only asks for shaders and data.
    engine.setHardwareScalingLevel(16);
    withoutInstances(draw);
    engine.setHardwareScalingLevel(2.5);
    const streamed = CLIPMAPS?.ClipmapManager.Get(scene)._objects ?? (terrain ? [terrain] : manager._objects);
    await Promise.all([scene.whenReadyAsync(true), ...streamed.map((each) => each.whenSettledAsync())]);
    draw();
    const { width, height } = engine.getRenderingCanvas();
    const copy = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    copy.drawImage(engine.getRenderingCanvas(), 0, 0);
    const colors = new Set(new Uint32Array(copy.getImageData(0, height / 2, width, height / 2).data.buffer));
    return { colors: colors.size, isWebGPU: engine.isWebGPU, picture: copy.canvas.toDataURL() };
}

/** Draws a page or a frame once, keeps the picture in tests/output, and expects it to show something. */
export async function expectPicture(frame, name, backEnd) {
    const { picture, colors, isWebGPU } = await frame.evaluate(settledFrame);
    savePicture(`${name}-${backEnd}`, picture);
    expect(colors).toBeGreaterThan(200);
    expect(isWebGPU).toBe(backEnd === "webgpu");
    return picture;
}
