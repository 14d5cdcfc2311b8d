import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test("rules, splat maps and paint pick the layer that the CPU names, among 32", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            // Level in the west, and then ramps of 30° and 60°.
            const ground = (x) =>
                Math.max(0, Math.min(x + 32, 32)) * Math.tan(Math.PI / 6) + Math.max(0, x) * Math.sqrt(3);
            const data = Array.from({ length: 129 ** 2 }, (_, at) => ground((at % 129) - 64));
            const heights = CLIPMAPS.CreateHeightsFromArray(data, { width: 129, height: 129 });
            const material = kit.layerMaterial(stage.scene, kit.layerShades.albedo);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 63, material });
            const bands = Array.from({ length: 26 }, (_, band) => ({
                height: [40 + 3 * band, 43 + 3 * band],
                heightBlend: 0.01,
            }));
            const rules = [{}, { slope: [20, 45] }, { slope: [45, 90] }, ...bands, {}, {}, {}];
            // The north-west and north-east quarters.
            const source = await CLIPMAPS.OpenDataMapAsync(
                await kit.pngAsync(256, 256, (x, y) => [
                    x < 128 && y < 128 ? 255 : 0,
                    255,
                    x >= 128 && y < 128 ? 255 : 0,
                ]),
            );
            const layers = await CLIPMAPS.TerrainLayers.CreateAsync(terrain, {
                layers: kit.numberedLayers(rules),
                splatMaps: [{ source, layers: ["layer 29", null, "layer 30"] }],
                textureSize: 4,
                stackSize: 128,
            });
            terrain.focus = new BABYLON.Vector3(0, 20, 0);
            const readAsync = kit.floatTarget(stage, 128);
            kit.lookDown(stage, [0.5, 0.5], 64);
            const probeAsync = async (points) => {
                await terrain.whenSettledAsync();
                const pixels = await readAsync();
                return points.map(([x, z]) => [
                    `layer ${Math.round(32 * pixels[128 * (z + 63) + x + 63][0])}`,
                    layers.getLayerAtCoordinates(x, z),
                ]);
            };
            const ruled = await probeAsync([-48, -16, 6, 14, 30, 56, 61].map((x) => [x, -30]));
            const mapped = await probeAsync([
                [-20, 20],
                [20, 20],
            ]);
            terrain.edits.paint({ x: 0, z: 0, radius: 12, hardness: 0.8 }, "layer 31");
            const around = [
                [-4, 4],
                [4, -4],
                [-20, 20],
            ];
            const painted = await probeAsync(around);
            terrain.edits.undo();
            return { ruled, mapped, painted, undone: await probeAsync(around) };
        });
        const both = (...indices) => indices.map((index) => [`layer ${index}`, `layer ${index}`]);
        // The last three are at heights of 70.4, 115.5 and 124.1.
        expect(result.ruled).toEqual(both(0, 1, 2, 3, 13, 28, 2));
        expect(result.mapped).toEqual(both(29, 30));
        expect(result.painted).toEqual(both(31, 31, 29));
        expect(result.undone).toEqual(both(29, 2, 29));
    });

    test("a spline's paint ends within a tenth of a cell of its edge, which is slanted to the grid", async () => {
        const wrong = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0, { spacing: 16 });
            const material = kit.layerMaterial(stage.scene, kit.layerShades.albedo);
            const options = { heights, gridSize: 15, levels: 2, material };
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, options);
            const layers = kit.numberedLayers([{}, {}]);
            await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers, textureSize: 4, stackSize: 64 });
            const points = [-100, 100].map((way) => ({ x: 0.8 * way, y: 0, z: 0.6 * way }));
            terrain.edits.addSpline({ points, width: 50, paint: "layer 1" });
            terrain.focus = new BABYLON.Vector3(0, 20, 0);
            const readAsync = kit.floatTarget(stage, 128);
            kit.lookDown(stage, [0.5, 0.5], 64);
            await terrain.whenSettledAsync();
            return (await readAsync()).filter(([red], at) => {
                const inside = 25 - Math.abs(0.8 * (Math.floor(at / 128) - 63) - 0.6 * ((at % 128) - 63));
                return Math.abs(inside) > 1.6 && !(Math.abs(32 * red - +(inside > 0)) < 0.02);
            }).length;
        });
        expect(wrong).toBe(0);
    });

    test("a frayed border lies where the CPU says, on a moved and scaled terrain", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 100, { spacing: 4 });
            const material = kit.layerMaterial(stage.scene, kit.layerShades.albedo);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                heights,
                gridSize: 31,
                levels: 3,
                material,
            });
            Object.assign(terrain, {
                position: new BABYLON.Vector3(700, 50, -300),
                scaling: new BABYLON.Vector3(2, 3, 1),
            });
            const options = {
                layers: kit.numberedLayers([{}, { height: [100, Infinity] }]),
                textureSize: 4,
                stackSize: 16,
            };
            const layers = await CLIPMAPS.TerrainLayers.CreateAsync(terrain, options);
            terrain.focus = new BABYLON.Vector3(0, 350, 0);
            const readAsync = kit.floatTarget(stage, 128);
            kit.lookDown(stage, [0, 0], 64);
            await terrain.whenSettledAsync();
            const drawn = (await readAsync()).map(([red]) => `layer ${Math.round(32 * red)}`);
            const named = drawn.map((_, at) => layers.getLayerAtCoordinates((at % 128) - 63.5, (at >> 7) - 63.5));
            const share = (test) => drawn.filter(test).length / drawn.length;
            return { second: share((name) => name === "layer 1"), wrong: share((name, at) => name !== named[at]) };
        });
        expect(result.second).toBeGreaterThan(0.1);
        expect(result.second).toBeLessThan(0.9);
        // Pixels on the very border can go either way.
        expect(result.wrong).toBeLessThan(0.02);
    });

    test("images lie upright on level ground and on cliffs, and the same 10,000 km out", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 4, useLargeWorldRendering: true });
            const cliff = (x, z) => (z > 100 && z < 1000 ? 20 * (z - 100) : 0);
            const heights = CLIPMAPS.CreateHeightsFromFunction(cliff, { spacing: 1 });
            const material = kit.layerMaterial(stage.scene, kit.layerShades.albedo);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                heights,
                gridSize: 31,
                levels: 2,
                material,
            });
            // Red grows to the right and green to the top. The normal leans to the top.
            const albedo = kit.bitmap(64, (x, y) => [4 * x, 252 - 4 * y, 100]);
            const normal = kit.bitmap(4, () => [128, 192, 240]);
            const layer = { name: "ramps", albedo, normal, roughness: 0.4, size: 8, variation: 0 };
            await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers: [layer], textureSize: 64, stackSize: 16 });
            const readAsync = kit.floatTarget(stage, 64);
            const viewAsync = async (x, z) => {
                terrain.focus = new BABYLON.Vector3(x, 0, z);
                await terrain.whenSettledAsync();
                const pixels = await readAsync();
                return { pixels, probes: [pixels[64 * 16 + 16], pixels[64 * 16 + 48], pixels[64 * 48 + 16]] };
            };
            kit.lookDown(stage, [4, 4], 4, 50);
            const near = await viewAsync(4, 4);
            const far = 8 * 1_250_001 + 4;
            kit.lookDown(stage, [far, -far + 8], 4, 50);
            const away = await viewAsync(far, -far + 8);
            stage.camera.position.set(4, 164, 90);
            stage.camera.rotationQuaternion = BABYLON.Quaternion.Identity();
            const wall = await viewAsync(4, 108);
            terrain.material = kit.layerMaterial(stage.scene, kit.layerShades.normal);
            const wallNormal = (await viewAsync(4, 108)).probes[0];
            const drift = kit.difference(near.pixels.flat(), away.pixels.flat()).largest;
            return { level: near.probes, wall: wall.probes, wallNormal, drift };
        });
        const upright = [
            [0.25, 0.25],
            [0.75, 0.25],
            [0.25, 0.75],
        ].map((each) => [...each, 100 / 255, 0.4].map((value) => expect.closeTo(value, 1.7)));
        expect(result.level).toEqual(upright);
        expect(result.wall).toEqual(upright);
        expect(result.wallNormal.slice(0, 3)).toEqual([0, 0.49, -0.87].map((value) => expect.closeTo(value, 1.7)));
        // A shift of one texel would show as 0.016, and at the image's edges as 1.
        expect(result.drift).toBeLessThan(0.01);
    });

    test("tiles do not repeat, the higher layer shows at a border, and all fades into the far colour", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0, { spacing: 4 });
            const material = kit.layerMaterial(stage.scene, kit.layerShades.albedo, {
                farColor: new BABYLON.Color3(0, 0, 1),
            });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                heights,
                gridSize: 31,
                levels: 2,
                material,
            });
            const readAsync = kit.floatTarget(stage, 256);
            const redsAsync = async (layers, y, prepare) => {
                const laid = await CLIPMAPS.TerrainLayers.CreateAsync(terrain, {
                    layers,
                    textureSize: 32,
                    stackSize: 16,
                });
                prepare?.();
                terrain.focus = BABYLON.Vector3.Zero();
                kit.lookDown(stage, [0, 0], 16, y);
                await terrain.whenSettledAsync();
                const pixels = await readAsync();
                laid.dispose();
                return pixels;
            };
            /** How alike the picture is to itself, one tile of 32 pixels farther on. */
            const likeness = (pixels) => {
                const mean = pixels.reduce((sum, [red]) => sum + red, 0) / pixels.length;
                const product = (step) =>
                    pixels.reduce(
                        (sum, [red], at) => sum + (at % 256 < 32 ? 0 : (red - mean) * (pixels[at - step][0] - mean)),
                        0,
                    );
                return product(32) / product(0);
            };
            const speckled = { name: "speckled", albedo: kit.bitmap(32, (x, y) => [255 * kit.hash(x, y), 100, 0]) };
            const [regular, varied] = [
                await redsAsync([{ ...speckled, variation: 0 }], 50),
                await redsAsync([speckled], 50),
            ];
            const distant = await redsAsync([speckled], 1001);
            const stripes = (name, albedo, isHigh) => {
                const heightMap = kit.bitmap(32, (x) => Array(3).fill(isHigh(x) ? 255 : 0));
                return { name, albedo, heightMap, variation: 0 };
            };
            const pair = [
                stripes("black", BABYLON.Color3.Black(), (x) => x < 16),
                stripes("red", BABYLON.Color3.Red(), (x) => x >= 16),
            ];
            const even = await redsAsync(pair, 50, () =>
                terrain.edits.paint({ x: 0, z: 0, radius: 99, hardness: 1 }, "red", 0.5),
            );
            return {
                likeness: [regular, varied].map(likeness),
                distant: distant[0],
                stripes: [even[8][0], even[24][0]],
            };
        });
        expect(result.likeness[0]).toBeGreaterThan(0.99);
        expect(result.likeness[1]).toBeLessThan(0.4);
        expect(result.distant).toEqual([0, 0, 1, 1]);
        expect(result.stripes).toEqual([expect.closeTo(0), expect.closeTo(1)]);
    });

    test("the layers' own material draws with imagery, holes, fog and cascaded shadows, also after the context is lost", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 128, height: 80 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
            const imagery = CLIPMAPS.CreateImageryFromFunction(() => [90, 110, 160, 255], { spacing: 64 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                heights,
                imagery,
                gridSize: 31,
                levels: 5,
            });
            const speckled = (color) =>
                kit.bitmap(16, (x, y) => color.map((channel) => channel * (0.6 + 0.8 * kit.hash(x, y))));
            const layers = await CLIPMAPS.TerrainLayers.CreateAsync(terrain, {
                layers: [
                    { name: "grass", albedo: speckled([70, 120, 50]) },
                    { name: "rock", albedo: speckled([130, 120, 110]), slope: [25, 90] },
                ],
                textureSize: 16,
                stackSize: 64,
            });
            terrain.edits.paint({ x: 8, z: 30, radius: 8 }, "rock");
            terrain.edits.cutHole({ x: -8, z: 30, radius: 3 });
            const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.4, 0.3), stage.scene);
            sun.intensity = 5;
            const shadows = new BABYLON.CascadedShadowGenerator(128, sun);
            Object.assign(shadows, { shadowMaxZ: 200, bias: 0.002 });
            Object.assign(stage.scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0.001 });
            stage.look([0, 35, 0], [0, 0, 60]);
            const unshadowed = await stage.settleAsync(terrain);
            shadows.addShadowCaster(terrain.meshes[0]);
            await stage.scene.whenReadyAsync(true);
            const shadowed = await stage.settleAsync(terrain);
            const picture = stage.dataUrl();
            shadows.dispose();
            await stage.loseContextAsync();
            // Babylon starts to rebuild its BRDF texture in the first frame.
            await stage.settleAsync(terrain);
            const restored = await stage.settleAsync(terrain);
            return {
                picture,
                isDefault: terrain.material === layers.material,
                colors: new Set(new Uint32Array(shadowed.buffer)).size,
                shade: kit.difference(unshadowed, shadowed).largest,
                lost: kit.difference(unshadowed, restored).largest,
            };
        });
        savePicture(`layers-${backEnd}`, result.picture);
        expect(result.isDefault).toBe(true);
        expect(result.colors).toBeGreaterThan(1000);
        expect(result.shade).toBeGreaterThan(40);
        expect(result.lost).toBeLessThanOrEqual(1);
    });
});
