// The other tests run the source. The build rewrites names, shaders and modules, so this compares its result with that.
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { serveFiles } from "../../scripts/fileServer.js";
import { launchBrowser, openWatchedPage } from "../support/browser.js";
import { bundleAsync } from "../support/bundle.js";

const entries = { source: "src/index.ts", built: "dist/index.js" };
let browser, server;

function useGlobalBabylon(build) {
    build.onResolve({ filter: /^@babylonjs\/core/ }, () => ({ path: "babylon", namespace: "global" }));
    build.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "module.exports = BABYLON" }));
}

beforeAll(async () => {
    const plugins = [{ name: "babylon", setup: useGlobalBabylon }];
    const options = { bundle: true, target: "es2022", globalName: "CLIPMAPS", logLevel: "error", plugins };
    await bundleAsync({ entryPoints: entries, outdir: ".cache/compared", ...options });
    const routes = { "/babylon": "node_modules/babylonjs", "/page": "tests/support/page", "/": ".cache/compared" };
    [browser, server] = await Promise.all([launchBrowser(), serveFiles(routes)]);
});

afterAll(() => Promise.all([browser?.close(), server?.close()]));

/** Runs in the page. */
async function drawAsync(backEnd) {
    kit.backEnd = backEnd;
    const { Vector3 } = BABYLON;
    const made = {};
    const keep = (name, bytes) => (made[name] = [...new Uint8Array(bytes)]);

    const stage = await kit.stageAsync({ width: 48 });
    const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => 4 * Math.sin(x / 5) * Math.cos(z / 7));
    const imagery = CLIPMAPS.CreateImageryFromFunction((x, z) => [(8 * x) & 255, (8 * z) & 255, 99]);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, imagery, gridSize: 31, levels: 3 });
    const sun = new BABYLON.DirectionalLight("sun", new Vector3(1, -0.6, 0.3), stage.scene);
    new BABYLON.ShadowGenerator(64, sun).addShadowCaster(terrain.meshes[0]);
    terrain.edits.raise({ x: 3, z: 4, radius: 6 }, 5);
    terrain.edits.cutHole({ x: -6, z: 0, radius: 3 });
    stage.look([0, 25, -20], [0, 0, 0]);
    keep("terrain", await stage.settleAsync(terrain));
    keep("saved edits", await terrain.edits.saveAsync());
    const layers = kit.numberedLayers([{}, { slope: [20, 90] }]);
    await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers, textureSize: 4, stackSize: 128, cacheSize: 0 });
    keep("layers", await stage.settleAsync(terrain));

    terrain.edits.addSpline({ points: [-12, 0, 12].map((x) => ({ x, z: -6 - x / 4 })), width: 3 });
    const trail = {
        type: "LineString",
        coordinates: [
            [-9, -9],
            [9, 9],
        ],
    };
    const vectors = await CLIPMAPS.OpenVectorsAsync(trail, { coordinates: "world", spacing: 1 });
    terrain.addOverlay("trail", vectors, { stackSize: 64 });
    const trees = new CLIPMAPS.TerrainScatter("trees", terrain, {
        mesh: BABYLON.CreateSphere("tree", { segments: 2, diameter: 2 }, stage.scene),
        density: 0.03,
        range: 60,
        wind: { speed: 0 },
        impostor: { distance: 30, size: 32 },
    });
    await terrain.edits.whenAppliedAsync();
    const [{ position }] = await trees.getInstancesAsync(Vector3.Zero(), 15);
    trees.removeInstance(
        trees.pickWithRay(new BABYLON.Ray(position.add(Vector3.Up().scale(9)), Vector3.Down())).instance.id,
    );
    await stage.settleAsync(terrain, trees);
    keep("a road, a trail and trees", await stage.settleAsync(terrain, trees));
    keep("their saved edits", await terrain.edits.saveAsync());

    const space = await kit.stageAsync({ width: 48, useLargeWorldRendering: true });
    const planet = new CLIPMAPS.ClipmapPlanet("planet", space.scene, {
        heights: CLIPMAPS.CreatePlanetNoiseHeights({ radius: 5000, spacing: 64 }),
        gridSize: 15,
    });
    new BABYLON.HemisphericLight("sky", Vector3.Right(), space.scene);
    kit.hover({ ...space, planet }, [...kit.cubeCorner, 4000]);
    keep("planet", await space.settleAsync(planet));

    const cave = await kit.stageAsync({ width: 48 });
    const generator = CLIPMAPS.CreateCaveGenerator({ seed: 5 });
    const voxels = new CLIPMAPS.VoxelClipmap("caves", cave.scene, { generator, levels: 2, resolution: 16 });
    const worldPosition = kit.meshWorldPosition();
    const { gradient } = kit.wire(new CLIPMAPS.VoxelSampleBlock("caves"), { worldPosition });
    const slice = BABYLON.CreateGround("slice", { width: 24, height: 24 }, cave.scene);
    slice.material = kit.material(cave.scene, worldPosition, gradient);
    cave.look([0, 8, -4], [0, 0, 0]);
    keep("voxels", await cave.settleAsync(voxels));

    await kit.disposeAsync();
    return made;
}

async function drawWithAsync(library, backEnd) {
    const { page, problems } = await openWatchedPage(browser);
    await page.goto(`${server.url}/page/blank.html`);
    for (const url of ["/babylon/babylon.js", `/${library}.js`]) {
        await page.addScriptTag({ url });
    }
    await page.addScriptTag({ url: "/page/kit.js", type: "module" });
    const made = await page.evaluate(drawAsync, backEnd);
    await page.close();
    expect(problems).toEqual([]);
    return made;
}

test.each(["WebGL2", "WebGPU"])("on %s, the built modules draw and save what the source does", async (backEnd) => {
    const [source, built] = [await drawWithAsync("source", backEnd), await drawWithAsync("built", backEnd)];
    const compare = (name) => ({
        name,
        isVaried: new Set(source[name]).size > 30,
        isSame: String(source[name]) === String(built[name]),
    });
    const names = Object.keys(source);
    expect(names.map(compare)).toEqual(names.map((name) => ({ name, isVaried: true, isSame: true })));
});
