import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test("any lens, and a distant second camera, draw the ground within half a pixel", async () => {
        const errors = await run(async () => {
            const stage = await kit.stageAsync({ width: 120, height: 76 });
            const { scene, camera } = stage;
            const ground = (x, z) => 30 * Math.sin(x / 70) * Math.cos(z / 90) + 2 * Math.sin(x / 7 + z / 9);
            const heights = CLIPMAPS.CreateHeightsFromFunction(ground, { spacing: 2 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63 });
            const second = new BABYLON.FreeCamera("second", new BABYLON.Vector3(9000, 90, 0), scene);
            second.rotation.x = 0.5;
            const meters = [camera, second].map((each) => kit.sharpnessMeter(scene, each, ground));
            const measureAsync = async (index) => (await stage.settleAsync(terrain), meters[index]());
            Object.assign(camera, { fov: 0.01, minZ: 100, maxZ: 2e4 });
            stage.look([-3000, 4000, -6200], [0, 0, 0]);
            const lens = await measureAsync(0);
            kit.makeOrthographic(camera, 1);
            const orthographic = await measureAsync(0);
            scene.activeCameras = [camera, second];
            const both = [await measureAsync(0), await meters[1]()];
            terrain.focus = camera.position;
            return { sharp: [lens, orthographic, ...both], aroundTheEye: await measureAsync(0) };
        });
        for (const { rms, ground } of errors.sharp) {
            expect(ground).toBeGreaterThan(0.9);
            expect(rms).toBeLessThan(0.5);
        }
        expect(errors.aroundTheEye.rms).toBeGreaterThan(3);
    });

    test.each(["the default material", "a StandardMaterial"])(
        "each half of a split screen is what its camera would draw alone, with %s, imagery, a hole and trees",
        async (material) => {
            const result = await run(async (isStandard) => {
                const stage = await kit.stageAsync({ width: 192, height: 64 });
                const { scene } = stage;
                new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, {
                    heights: CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 }),
                    imagery: CLIPMAPS.CreateImageryFromFunction((x, z) => [(x * 9) & 255, (z * 9) & 255, 90], {
                        spacing: 16,
                    }),
                    material: isStandard ? new BABYLON.StandardMaterial("ground", scene) : undefined,
                    gridSize: 31,
                    levels: 5,
                });
                const mesh = BABYLON.MeshBuilder.CreateBox("tree", { height: 4 }, scene);
                const trees = new CLIPMAPS.TerrainScatter("trees", terrain, { mesh, density: 0.02, range: 60 });
                mesh.dispose();
                const cameras = [0, 9000].map((x, half) => {
                    const place = new BABYLON.Vector3(x, kit.grounds.hills(x, 0) + 14, 0);
                    const camera = new BABYLON.FreeCamera("player", place, scene);
                    terrain.edits.cutHole({ x: x + 4, z: 20, radius: 3 });
                    camera.rotation.x = 0.6;
                    return Object.assign(camera, { viewport: new BABYLON.Viewport(half / 2, 0, 0.5, 1) });
                });
                const drawAsync = (...active) => ((scene.activeCameras = active), stage.settleAsync(terrain, trees));
                const alone = [await drawAsync(cameras[0]), await drawAsync(cameras[1])];
                const together = await drawAsync(...cameras);
                const expected = together.map((_, at) => alone[+((at >> 2) % 192 >= 96)][at]);
                const background = kit.backgroundPixels(together);
                return { ...kit.difference(together, expected), background, picture: stage.dataUrl() };
            }, material.includes("Standard"));
            savePicture(`split-screen-${material.split(" ").at(-1)}-${backEnd}`, result.picture);
            expect(result.background).toBeLessThan(0.3 * 192 * 64);
            expect(result.largest).toBeLessThanOrEqual(1);
        },
    );

    test("a shadow generator that belongs to a distant camera draws that camera's rings", async () => {
        const { largest, shadowed } = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const { scene, camera } = stage;
            const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 31, levels: 3 });
            const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.25, 0), scene);
            const place = new BABYLON.Vector3(9000, kit.grounds.hills(9000, 0) + 14, 0);
            const second = new BABYLON.FreeCamera("second", place, scene);
            second.rotation.x = 0.6;
            const drawAsync = (...active) => ((scene.activeCameras = active), stage.settleAsync(terrain));
            const unshadowed = await drawAsync(second);
            Object.assign(sun, {
                position: place.add(new BABYLON.Vector3(-200, 40, 0)),
                shadowFrustumSize: 200,
                shadowMinZ: 1,
                shadowMaxZ: 400,
            });
            new BABYLON.ShadowGenerator(128, sun, false, second).addShadowCaster(terrain.meshes[0]);
            const alone = await drawAsync(second);
            camera.viewport = new BABYLON.Viewport(2, 2, 0.1, 0.1);
            return {
                ...kit.difference(await drawAsync(camera, second), alone),
                shadowed: kit.difference(alone, unshadowed).mean,
            };
        });
        expect([largest, shadowed > 0.5]).toEqual([0, true]);
    });

    test("what is seen looks the same whether or not the rest is loaded, also to a mirror that looks behind", async () => {
        const differences = await run(async () => {
            const stage = await kit.stageAsync({ width: 96, height: 64 });
            const { scene } = stage;
            const tile = ({ x, z, size, spacing }) =>
                Float32Array.from(
                    { length: size ** 2 },
                    (_, at) =>
                        Math.sin((x + (at % size) * spacing) / 3) * Math.cos((z + Math.floor(at / size) * spacing) / 4),
                );
            const heights = CLIPMAPS.CreateSourceFromTiles(tile, { tileSize: 16 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63, levels: 4 });
            new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
            const mirror = new BABYLON.MirrorTexture("mirror", 64, scene, false);
            Object.assign(mirror, { mirrorPlane: new BABYLON.Plane(0, 0, 1, 0), renderList: [...terrain.meshes] });
            scene.customRenderTargets.push(mirror);
            stage.look([0, 20, -1], [20, 0, 60]);
            const pictures = [];
            for (const preload of ["view", "around"]) {
                terrain.preload = preload;
                await scene.whenReadyAsync(true);
                pictures.push([
                    await stage.settleAsync(terrain),
                    await mirror.readPixels(),
                    terrain.stats.totalUploadedBytes,
                ]);
            }
            const [view, around] = pictures;
            const [ahead, behind] = [0, 1].map((at) => kit.difference(view[at], around[at]));
            const holes = kit.backgroundPixels(view[1]) - kit.backgroundPixels(around[1]);
            return { ahead, behind, holes, share: view[2] / around[2] };
        });
        expect(differences.share).toBeLessThan(0.85);
        expect(differences.ahead.largest).toBeLessThanOrEqual(1);
        expect(differences.behind.mean).toBeGreaterThan(0);
        expect(differences.behind.mean).toBeLessThan(8);
        expect(Math.abs(differences.holes)).toBeLessThan(30);
    });

    test("zooming and turning over streamed ground never pop", async () => {
        const { steps, change } = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const { camera, scene } = stage;
            // Each level lies 1 above the one before, so a pixel's height tells what shows there.
            const heights = CLIPMAPS.CreateSourceFromTiles(
                ({ level, size }) => new Float32Array(size ** 2).fill(level),
                { tileSize: 32 },
            );
            const material = kit.terrainMaterial(scene, "the terrain block", kit.shades.position);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, {
                heights,
                gridSize: 63,
                levels: 8,
                material,
            });
            const readAsync = kit.floatTarget(stage, 16);
            stage.look([0, 600, -800], [0, 0, 0]);
            await terrain.whenSettledAsync();
            const frames = [];
            for (let frame = 0; frame < 130; frame++) {
                frames.push((await readAsync()).map((pixel) => pixel[1]));
                camera.fov *= frame < 90 ? 0.96 : 1;
                camera.rotation.y += frame < 90 ? 0 : 0.05 * camera.fov;
            }
            const largestStep = (a, b) => Math.max(...a.map((height, at) => Math.abs(height - b[at])));
            return {
                steps: frames.slice(1).map((each, at) => largestStep(each, frames[at])),
                change: largestStep(frames[0], frames.at(-1)),
            };
        });
        expect(change).toBeGreaterThan(3);
        expect(Math.max(...steps)).toBeLessThan(0.5);
    });
});
