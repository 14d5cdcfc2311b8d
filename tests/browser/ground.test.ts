import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();
beforeAll(async () => {
    await context.page.addScriptTag({ url: "/havok/HavokPhysics_umd.js" });
    await context.page.evaluate(async () => void (kit.havok = await HavokPhysics()));
});

describeOnBothBackEnds(context, (run, backEnd) => {
    test.each([
        ["the terrain block", false],
        ["the terrain block", true],
        ["the small blocks", true],
    ])("what %s draw is what queries, picks and Havok find (right-handed: %s)", async (blocks, rightHanded) => {
        const results = await run(
            async ({ blocks, rightHanded }) => {
                const stage = await kit.stageAsync({ width: 4, rightHanded });
                const { scene } = stage;
                const { Vector3 } = BABYLON;
                scene.enablePhysics(Vector3.Zero(), new BABYLON.HavokPlugin(true, kit.havok));
                const material = kit.terrainMaterial(scene, blocks, kit.shades.position);
                const readAsync = kit.floatTarget(stage, 48);
                const rough = Array.from({ length: 17 * 17 }, (_, at) => 2 * kit.hash(at, 7));
                const grounds = { saddle: [0, 1, 1, 0], rough, holed: rough };
                const results = {};
                for (const [name, data] of Object.entries(grounds)) {
                    const side = Math.sqrt(data.length);
                    const heights = CLIPMAPS.CreateHeightsFromArray(data, { width: side, height: side });
                    const terrain = new CLIPMAPS.ClipmapTerrain(name, scene, { heights, gridSize: 63, material });
                    terrain.focus = Vector3.Zero();
                    new CLIPMAPS.TerrainColliders(terrain, { follow: [terrain.focus] });
                    if (name === "holed") {
                        terrain.edits.cutHole({ x: 1.5, z: -0.5, radius: 0 });
                    }
                    const half = side === 2 ? 0.5 : 3;
                    kit.lookDown(stage, [0, 0], half, 20);
                    await terrain.whenSettledAsync();
                    const result = (results[name] = { gap: 0, holePixels: 0 });
                    (await readAsync()).forEach((pixel, at) => {
                        const [x, up] = [at % 48, Math.floor(at / 48)].map((index) => ((index + 0.5) / 24 - 1) * half);
                        const from = new Vector3(x, 9, rightHanded ? -up : up);
                        const cast = scene.getPhysicsEngine().raycast(from, from.add(new Vector3(0, -20, 0)));
                        const found = [
                            pixel?.[1],
                            terrain.getHeightAtCoordinates(x, from.z) ?? undefined,
                            scene.pickWithRay(new BABYLON.Ray(from, Vector3.Down())).pickedPoint?.y,
                            cast.hasHit ? cast.hitPointWorld.y : undefined,
                        ].map((y) => y ?? -100);
                        result.gap = Math.max(result.gap, Math.max(...found) - Math.min(...found));
                        result.holePixels += !pixel;
                    });
                    terrain.dispose();
                }
                return results;
            },
            { blocks, rightHanded },
        );
        expect(Object.values(results).map(({ holePixels }) => holePixels)).toEqual([0, 0, 8 * 8]);
        expect(Math.max(...Object.values(results).map(({ gap }) => gap))).toBeLessThan(0.001);
    });

    test("an edit is drawn in the next frame in every ring, and survives context loss with its holes", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const { scene } = stage;
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
            const material = kit.terrainMaterial(
                scene,
                "the terrain block",
                ({ height }) => kit.merge({ y: height }).xyz,
            );
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, {
                heights,
                gridSize: 15,
                levels: 5,
                material,
            });
            terrain.focus = BABYLON.Vector3.Zero();
            kit.lookDown(stage, [0, 0], 64, 20);
            await stage.settleAsync(terrain);
            CLIPMAPS.ClipmapManager.Get(scene).budget.bytes = 0;
            terrain.edits.raise({ x: 0, z: 0, radius: 200, hardness: 1 }, 1);
            const lowest = Math.min(...stage.capture().filter((_, at) => at % 4 === 1));
            terrain.edits.cutHole({ x: -40, z: 30, radius: 10, shape: "square" });
            await terrain.whenSettledAsync();
            const before = await stage.settleAsync(terrain);
            await stage.loseContextAsync();
            await kit.pauseAsync(150);
            const after = await stage.settleAsync(terrain);
            return { lowest, holePixels: kit.backgroundPixels(before), changed: kit.difference(before, after).largest };
        });
        expect(result).toEqual({ lowest: 255, holePixels: 100, changed: 0 });
    });

    test("a terrain over another's surface draws that one's holes and its own", async () => {
        const counts = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const over = (heights) =>
                new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 63, levels: 2 });
            const first = over(CLIPMAPS.CreateHeightsFromFunction(() => 0));
            const cell = (x) => ({ x, z: 0.5, radius: 0 });
            first.meshes[0].isVisible = false;
            first.edits.cutHole(cell(0.5));
            const second = over(first.surface);
            kit.lookDown(stage, [0, 0], 32, 20);
            await second.whenSettledAsync();
            await stage.settleAsync(second);
            const countAfter = (edit) => (edit(), kit.backgroundPixels(stage.capture()));
            return [
                () => {},
                () => second.edits.cutHole(cell(2.5)),
                () => first.edits.cutHole(cell(4.5)),
                () => first.edits.clear(),
            ].map(countAfter);
        });
        expect(counts).toEqual([1, 2, 3, 1]);
    });

    test("holes that are cut and filled one to a frame, and then saved and loaded, are each drawn", async () => {
        const counts = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 63, levels: 2 });
            const { edits } = terrain;
            const cell = (hole) => ({ x: 8 * (hole % 7) - 27.5, z: 4 * Math.floor(hole / 7) - 27.5, radius: 0 });
            kit.lookDown(stage, [0, 0], 32, 20);
            edits.cutHole(cell(0));
            await terrain.whenSettledAsync();
            await stage.settleAsync(terrain);
            const countAfter = (edit) => (edit(), kit.backgroundPixels(stage.capture()));
            const holes = Array.from({ length: 70 }, (_, hole) => hole);
            const cut = holes.map((hole) => countAfter(() => edits.cutHole(cell(hole))));
            const saved = await edits.saveAsync();
            const filled = holes.slice(1).map((hole) => countAfter(() => edits.fillHole(cell(hole))));
            await edits.loadAsync(saved);
            return { cut, filled, loaded: countAfter(() => {}) };
        });
        const upTo = (most) => Array.from({ length: most }, (_, at) => at + 1);
        expect(counts).toEqual({ cut: upTo(70), filled: upTo(69).reverse(), loaded: 70 });
    });

    test.each(["the terrain block", "a StandardMaterial", "a PBRMaterial"])(
        "with %s, a hole lets through the view, the light and the depth pass, until it is undone",
        async (kind) => {
            const { picture, ...counts } = await run(async (kind) => {
                const stage = await kit.stageAsync({ width: 64, useLargeWorldRendering: true });
                const { scene } = stage;
                const [x, z] = [-3e7, 5e6];
                const material = kind.startsWith("a ") ? new BABYLON[kind.slice(2)]("ground", scene) : undefined;
                const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, {
                    heights,
                    gridSize: 63,
                    levels: 2,
                    material,
                });
                kit.lookDown(stage, [x, z], 32, 20);
                const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0, -1, 1e-6), scene);
                Object.assign(sun, {
                    position: stage.camera.position,
                    shadowFrustumSize: 64,
                    shadowMinZ: 1,
                    shadowMaxZ: 80,
                });
                const shadows = new BABYLON.ShadowGenerator(64, sun, true);
                shadows.bias = 0.01;
                shadows.addShadowCaster(terrain.meshes[0]);
                const depth = scene.enableDepthRenderer(stage.camera, false, true).getDepthMap();
                const countAsync = async () => {
                    for (let round = 0; round < 4; round++) {
                        await scene.whenReadyAsync(true);
                        await stage.settleAsync(terrain);
                        await kit.pauseAsync(10);
                    }
                    const counts = [kit.backgroundPixels(stage.capture())];
                    for (const map of [shadows.getShadowMap(), depth]) {
                        const values = await map.readPixels();
                        const stride = values.length / 64 ** 2;
                        counts.push(values.filter((value, at) => at % stride === 0 && value > 0.9).length);
                    }
                    return counts;
                };
                const whole = await countAsync();
                terrain.edits.beginStroke();
                for (let hole = 0; hole < 49; hole++) {
                    terrain.edits.cutHole({
                        x: x - 24 + 7 * (hole % 7),
                        z: z - 24 + 7 * Math.floor(hole / 7),
                        radius: 1,
                    });
                }
                const holed = await countAsync();
                const picture = stage.dataUrl();
                terrain.edits.undo();
                return { whole, holed, undone: await countAsync(), picture };
            }, kind);
            savePicture(`holes-${kind}-${backEnd}`, picture);
            expect(counts).toEqual({ whole: [0, 0, 0], holed: [196, 196, 196], undone: [0, 0, 0] });
        },
    );
});
