// Runs in the page: takes one contender from orbit to the ground, and along it.
import { gpu } from "../peers/gpuMeter.js";
import { loadAsync, showFramesAsync, showUntilAsync, timeWholeFrameAsync } from "../peers/steps.js";
import { descentAt, flightAt, frames, stops } from "./course.js";

const timedFrames = 3;

export async function enterAsync(file) {
    const { createAsync, container } = await loadAsync(await import(`./${file}.js`));
    let contender;
    const sharpenAsync = (pose) => showUntilAsync(contender, pose, contender.isSharp);

    async function moveAsync(count, poseAt) {
        const drawn = await showFramesAsync(contender, count, poseAt);
        const arrival = performance.now();
        return { ...drawn, sharp: (await sharpenAsync(poseAt(count))) - arrival };
    }

    async function drawStopAsync(pose) {
        // Cesium draws all into a texture, so "textures" would fill its pixels while it loads.
        gpu.fills = "mipmaps";
        await sharpenAsync(pose);
        gpu.fills = "all";
        const canvas = container.querySelector("canvas");
        const times = [];
        for (let frame = 0; frame <= timedFrames; frame++) {
            times.push(await timeWholeFrameAsync(contender, canvas, pose));
        }
        // The first also compiles shaders and finishes uploads.
        return { times: times.slice(1), picture: canvas.toDataURL() };
    }

    return {
        async startAsync() {
            const start = performance.now();
            contender = await createAsync(container);
            return { sharp: (await sharpenAsync(descentAt(0))) - start };
        },
        descendAsync: () => moveAsync(frames.descent, descentAt),
        flyAsync: async () => ({ ...(await moveAsync(frames.flight, flightAt)), gpuMegabytes: gpu.mostBytes / 1e6 }),
        /** Really draws each stop. Even light costs as much as any, and lets pictures be compared. Needs a new page. */
        async drawAsync() {
            gpu.fills = "mipmaps";
            contender = await createAsync(container);
            contender.lightEvenly?.();
            const results = {};
            for (const [name, pose] of Object.entries(stops)) {
                results[name] = await drawStopAsync(pose);
            }
            return results;
        },
    };
}
