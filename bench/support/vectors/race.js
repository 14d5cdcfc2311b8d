// Runs in the page: one contender shows bare ground, and is then given the features.
import { gpu } from "../peers/gpuMeter.js";
import { loadAsync, showUntilAsync } from "../peers/steps.js";
import { views } from "./course.js";

export async function enterAsync(file, { view, isParsed }) {
    const { createAsync, container } = await loadAsync(await import(`./${file}.js`));
    const contender = await createAsync(container, views[view]);
    await showUntilAsync(contender, null, contender.isDone);
    const url = `${location.origin}/features.geojson`;
    const data = isParsed ? await (await fetch(url)).json() : url;
    return {
        async openAsync() {
            await new Promise((resolve) => setTimeout(resolve));
            const start = performance.mark("frame").startTime;
            let isAdded = false;
            const adding = contender.addAsync(data).finally(() => (isAdded = true));
            const end = await showUntilAsync(contender, null, () => isAdded && contender.isDone());
            await adding;
            return end - start;
        },
        picture() {
            gpu.fills = "all";
            contender.show();
            contender.redraw?.();
            return container.querySelector("canvas").toDataURL();
        },
    };
}
