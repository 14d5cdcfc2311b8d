// Runs in the page: takes one contender through the course.
import { farAway, flightFrames, placeAt } from "./course.js";
import { gpu } from "./gpuMeter.js";
import { loadAsync, showFramesAsync, showUntilAsync, timeWholeFrameAsync } from "./steps.js";

const drawnFrames = 15;

export async function enterAsync(file, options) {
    const { createAsync, container } = await loadAsync(await import(`./${file}.js`));
    let contender;
    return {
        async startAsync() {
            const [start, place] = [performance.now(), placeAt(0)];
            contender = await createAsync(container, options);
            const firstPicture = (await showUntilAsync(contender, place, contender.hasPicture)) - start;
            return { firstPicture, firstSharp: (await showUntilAsync(contender, place, contender.isSharp)) - start };
        },
        flyAsync: () => showFramesAsync(contender, flightFrames, placeAt),
        async teleportAsync() {
            const start = performance.now();
            const loaded = (await showUntilAsync(contender, farAway, contender.isLoaded ?? contender.isSharp)) - start;
            return { loaded, sharp: (await showUntilAsync(contender, farAway, contender.isSharp)) - start };
        },
        async lookAroundAsync() {
            for (const quarters of [1, 2, 3]) {
                await showUntilAsync(
                    contender,
                    { ...farAway, bearing: farAway.bearing - (quarters * Math.PI) / 2 },
                    contender.isSharp,
                );
            }
            return { gpuMegabytes: gpu.mostBytes / 1e6 };
        },
        /**
         * Really draws the start of the flight, and times each frame until its pixels are there. The picture lets a person
         * see that all contenders show the same ground. Needs a new page.
         */
        async drawAsync() {
            gpu.fills = "textures";
            contender = await createAsync(container, options);
            await showUntilAsync(contender, placeAt(0), contender.isSharp);
            gpu.fills = "all";
            const canvas = container.querySelector("canvas");
            const times = [];
            for (let frame = 0; frame < drawnFrames; frame++) {
                times.push(await timeWholeFrameAsync(contender, canvas, placeAt(frame)));
            }
            return { times, picture: canvas.toDataURL() };
        },
    };
}
