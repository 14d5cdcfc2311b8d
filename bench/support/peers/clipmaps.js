import { world } from "./course.js";
import { createStage } from "./stage.js";

export { scripts } from "./stage.js";

export async function createAsync(container, { hasImagery }) {
    const options = { bounds: world.bounds, minZoom: world.minZoom, maxZoom: world.maxZoom };
    const opening = Promise.all([
        CLIPMAPS.OpenHeightsAsync("/tiles/terrarium/{z}/{x}/{y}.png", { ...options, encoding: "terrarium" }),
        hasImagery
            ? CLIPMAPS.OpenImageryAsync("/tiles/photo/{z}/{x}/{y}.jpg", { ...options, maxZoom: world.imageryZoom })
            : undefined,
    ]);
    const { scene, show } = createStage(container);
    const [heights, imagery] = await opening;
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, imagery });
    const hasPicture = () => terrain.stats.triangles > 0;
    return {
        show,
        hasPicture,
        isLoaded: () => terrain.stats.progress === 1,
        isSharp: () => terrain.isSettled && hasPicture(),
    };
}
