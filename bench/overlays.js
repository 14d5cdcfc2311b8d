// What a frame costs with eight overlays, beside the same ground with one and with none.
import { median, withPage } from "./support/page.js";

/** Runs in the page: milliseconds a frame, until the GPU has finished it, for each number of overlays in turn. */
async function measure(backEnd) {
    kit.backEnd = backEnd;
    const stage = await kit.stageAsync({ width: 320, height: 200 });
    const { scene } = stage;
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
    stage.look([0, 30, 0], [0, 0, 40]);
    const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
    const terrains = [0, 1, 8].map((count) => {
        const terrain = new CLIPMAPS.ClipmapTerrain(`${count}`, scene, { heights, gridSize: 31, levels: 5 });
        for (let index = 0; index < count; index++) {
            const stripes = (x, z) => [30 * index, 200, 0, (x + index * z) & 8 ? 128 : 0];
            terrain.addOverlay(`${index}`, CLIPMAPS.CreateImageryFromFunction(stripes));
        }
        return terrain;
    });
    await stage.settleAsync(...terrains);
    await stage.settleAsync(...terrains);
    const { raceTerrainsAsync } = await import("/bench/support/terrainRace.js");
    return raceTerrainsAsync(stage, terrains);
}

export default () =>
    withPage(
        async (page) => {
            const rows = [];
            for (const backEnd of ["WebGL2", "WebGPU"]) {
                const [none, one, eight] = await page.evaluate(measure, backEnd);
                const ratio = (a, b) => median(a.map((time, round) => time / b[round]));
                rows.push(
                    { name: `${backEnd}: a frame with no overlay`, value: median(none), unit: "ms" },
                    { name: `${backEnd}: one overlay against none`, value: ratio(one, none), unit: "×" },
                    { name: `${backEnd}: eight against one`, value: ratio(eight, one), unit: "×", target: "≤ 1.1" },
                );
            }
            return rows;
        },
        {},
        { dropsDraws: false },
    );
