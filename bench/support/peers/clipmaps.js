import { world } from "./course.js";
import { createStage } from "./stage.js";

export { scripts } from "./stage.js";

export async function createAsync(container) {
    const options = { encoding: "terrarium", bounds: world.bounds, minZoom: world.minZoom, maxZoom: world.maxZoom };
    const opening = CLIPMAPS.OpenHeightsAsync("/tiles/terrarium/{z}/{x}/{y}.png", options);
    const { scene, show } = createStage(container);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights: await opening });
    const hasPicture = () => terrain.stats.triangles > 0;
    return {
        show,
        hasPicture,
        isLoaded: () => terrain.stats.progress === 1,
        isSharp: () => terrain.isSettled && hasPicture(),
    };
}
