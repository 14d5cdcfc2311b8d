// What a frame costs with 32 layers, beside the same ground with 4.
import { median, withPage } from "./support/page.js";

/** Runs in the page: milliseconds a frame, until the GPU has finished it, for each set of layers in turn. */
async function measure(backEnd) {
    kit.backEnd = backEnd;
    const stage = await kit.stageAsync({ width: 320, height: 200 });
    const { scene } = stage;
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
    stage.look([0, 30, 0], [0, 0, 40]);
    const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
    const image = (seed) =>
        kit.bitmap(128, (x, y) => [0, 1, 2].map((channel) => 255 * kit.hash(x + 128 * seed, 3 * y + channel)));

    /** Bands of height from −20 to 20, which thin out over a fifth of their width, and rock on slopes. */
    const createAsync = async (count) => {
        const width = 40 / (count - 1);
        const rules = Array.from({ length: count - 2 }, (_, band) => ({
            height: [-20 + (band + 1) * width, Infinity],
            heightBlend: width / 5,
        }));
        const layers = [{}, ...rules, { slope: [35, 90] }].map((rule, index) => ({
            name: `${index}`,
            albedo: image(index),
            normal: image(-index),
            ...rule,
        }));
        const terrain = new CLIPMAPS.ClipmapTerrain(`${count}`, scene, { heights, gridSize: 31, levels: 5 });
        await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers, textureSize: 128 });
        await stage.settleAsync(terrain);
        return terrain;
    };
    const terrains = [await createAsync(4), await createAsync(32)];
    const { raceTerrainsAsync } = await import("/bench/support/terrainRace.js");
    return raceTerrainsAsync(stage, terrains);
}

export default () =>
    withPage(
        async (page) => {
            const rows = [];
            for (const backEnd of ["WebGL2", "WebGPU"]) {
                const [few, many] = await page.evaluate(measure, backEnd);
                const ratio = median(many.map((time, round) => time / few[round]));
                rows.push(
                    { name: `${backEnd}: a frame with 4 layers`, value: median(few), unit: "ms" },
                    { name: `${backEnd}: 32 layers against 4`, value: ratio, unit: "×", target: "≤ 1.2" },
                );
            }
            return rows;
        },
        {},
        { dropsDraws: false },
    );
