// Runs in the page: takes one contender through the course.
import { farAway, flightFrames, placeAt, view } from "./course.js";
import { gpu } from "./gpuMeter.js";

const drawnFrames = 15;
const nextFrame = () => new Promise(requestAnimationFrame);

export async function enterAsync(file, options) {
    const { scripts = [], createAsync } = await import(`./${file}.js`);
    for (const src of scripts) {
        await new Promise((onload) =>
            document.head.append(Object.assign(document.createElement("script"), { src, onload })),
        );
    }
    const container = document.body.appendChild(document.createElement("div"));
    // Hidden, or the software compositor would take most of the processor.
    container.style.cssText = `width: ${view.width}px; height: ${view.height}px; visibility: hidden`;
    let contender;
    const showUntilAsync = async (place, condition) => {
        for (contender.show(place); !condition(); contender.show(place)) {
            await nextFrame();
        }
        return performance.now();
    };
    return {
        async startAsync() {
            const [start, place] = [performance.now(), placeAt(0)];
            contender = await createAsync(container, options);
            const firstPicture = (await showUntilAsync(place, contender.hasPicture)) - start;
            return { firstPicture, firstSharp: (await showUntilAsync(place, contender.isSharp)) - start };
        },
        async flyAsync() {
            Object.assign(gpu, { draws: 0, triangles: 0 });
            for (let frame = 1; frame <= flightFrames; frame++) {
                await nextFrame();
                performance.mark("frame");
                contender.show(placeAt(frame));
            }
            return { draws: gpu.draws / flightFrames, triangles: gpu.triangles / flightFrames };
        },
        async teleportAsync() {
            const start = performance.now();
            const loaded = (await showUntilAsync(farAway, contender.isLoaded ?? contender.isSharp)) - start;
            return { loaded, sharp: (await showUntilAsync(farAway, contender.isSharp)) - start };
        },
        async lookAroundAsync() {
            for (const quarters of [1, 2, 3]) {
                await showUntilAsync(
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
            await showUntilAsync(placeAt(0), contender.isSharp);
            gpu.fills = "all";
            const canvas = container.querySelector("canvas");
            const gl = canvas.getContext("webgl2");
            const times = [];
            for (let frame = 0; frame < drawnFrames; frame++) {
                await nextFrame();
                const start = performance.now();
                contender.show(placeAt(frame));
                contender.redraw?.();
                gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
                times.push(performance.now() - start);
            }
            return { times, picture: canvas.toDataURL() };
        },
    };
}
