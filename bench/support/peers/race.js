// Runs in the page: takes one contender through the course.
import { farAway, flightFrames, placeAt, view } from "./course.js";
import { gpu } from "./gpuMeter.js";

const nextFrame = () => new Promise(requestAnimationFrame);

export async function enterAsync(file) {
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
            contender = await createAsync(container);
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
        /** Really draws, so that a person can see that all contenders show the same ground. Needs a new page. */
        async pictureAsync() {
            const place = placeAt(0);
            gpu.fills = "textures";
            contender = await createAsync(container);
            await showUntilAsync(place, contender.isSharp);
            gpu.fills = "all";
            (contender.redraw ?? contender.show)(place);
            return container.querySelector("canvas").toDataURL();
        },
    };
}
