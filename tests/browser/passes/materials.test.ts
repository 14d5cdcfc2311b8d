import { beforeAll, describe, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();
beforeAll(() => context.page.addScriptTag({ url: "/umd/materials.js" }));

describeOnBothBackEnds(context, (run, backEnd) => {
    describe.each([
        ["the default material", { useLargeWorldRendering: true }],
        ["a displacing graph", { rightHanded: true }],
        ["a StandardMaterial", { rightHanded: true }],
        ["a PBRMaterial", { useLargeWorldRendering: true }],
    ])("drawn by %s (%j), a terrain equals a stock mesh", (kind, options) => {
        test("under a clip plane, and in the reflection of WaterMaterial", async () => {
            const result = await run(
                async ({ kind, options }) => {
                    const [ours, stock] = await kit.observeTwinsAsync(kind, options, async (stage, mesh) => {
                        const { scene } = stage;
                        // The background is magenta, and the ground is not.
                        const coverage = (pixels) =>
                            Array.from(
                                { length: pixels.length / 4 },
                                (_, at) => +(pixels[4 * at] - pixels[4 * at + 1] < 200),
                            );
                        const whole = coverage(await stage.steadyAsync());
                        scene.clipPlane = new BABYLON.Plane(0.6, 0.8, 0, -2);
                        const clipped = coverage(await stage.steadyAsync());
                        scene.clipPlane = null;

                        stage.look([15, 8, 0], [0, 2, 0]);
                        const water = new BABYLON.WaterMaterial("water", scene, new BABYLON.Vector2(64, 64));
                        const sea = Object.assign(BABYLON.CreateGround("sea", { width: 80, height: 80 }, scene), {
                            material: water,
                        });
                        sea.position.y = 2.5;
                        water.addToRenderList(mesh);
                        await stage.steadyAsync();
                        return { whole, clipped, reflected: coverage(await water.reflectionTexture.readPixels()) };
                    });
                    const share = (mask) => mask.filter(Boolean).length / mask.length;
                    const differing = Math.max(
                        ...Object.keys(ours).map((name) => kit.shareDiffering([ours[name], stock[name]], 0)),
                    );
                    return {
                        differing,
                        cut: share(ours.whole) - share(ours.clipped),
                        reflected: share(ours.reflected),
                    };
                },
                { kind, options },
            );
            expect(result.differing).toBeLessThan(0.005);
            expect(result.cut).toBeGreaterThan(0.1);
            expect(result.reflected).toBeGreaterThan(0.1);
            expect(result.reflected).toBeLessThan(0.9);
        });
    });

    test.each(["made", "parsed"])("a graph that was %s with no language asks for no compiler", async (how) => {
        // A request for one would leave loopback, which fails any test.
        const result = await run(async (how) => {
            const stage = await kit.stageAsync({ width: 8 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 15, levels: 1 });
            const saved = terrain.material.serialize();
            if (how === "parsed") {
                terrain.material = BABYLON.NodeMaterial.Parse(saved, stage.scene);
            } else {
                terrain.material = new BABYLON.NodeMaterial("new", stage.scene);
                terrain.material.parseSerializedObject(saved);
                terrain.material.build();
            }
            const depth = stage.scene.enableDepthRenderer(stage.camera, false, true, 1, true).getDepthMap();
            kit.lookDown(stage, [0, 0], 4, 3);
            await stage.scene.whenReadyAsync(true);
            const gaps = kit.backgroundPixels(await stage.settleAsync(terrain));
            return [terrain.material.shaderLanguage, gaps, (await depth.readPixels())[0]];
        }, how);
        expect(result).toEqual([backEnd === "WebGPU" ? 1 : 0, 0, expect.closeTo(3)]);
    });

    test("a pass sees an animated graph as the camera does in the same frame", async () => {
        const [depth, lift] = await run(async () => {
            const stage = await kit.stageAsync({ width: 8 });
            const { scene } = stage;
            scene.useConstantAnimationDeltaTime = true;
            const animationType = BABYLON.AnimatedInputBlockTypes.Time;
            const time = Object.assign(new BABYLON.InputBlock("time"), { value: 0, animationType });
            const ground = new CLIPMAPS.ClipmapTerrainBlock("terrain");
            const position = kit.add(ground.worldPosition, kit.merge({ y: time.output }).xyzw);
            const material = kit.material(scene, position, position);
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, {
                heights,
                gridSize: 15,
                levels: 1,
                material,
            });
            const map = scene.enableDepthRenderer(stage.camera, false, true, 1, true).getDepthMap();
            kit.lookDown(stage, [0, 0], 4, 3);
            await scene.whenReadyAsync(true);
            await stage.settleAsync(terrain);
            stage.render();
            return [(await map.readPixels())[0], time.value];
        });
        expect(lift).toBeGreaterThan(0.01);
        expect(depth).toBeCloseTo(3 - lift, 3);
    });

    test.each([
        ["depth", "depth"],
        ["default", "StandardMaterial"],
    ])("a changed %s shader is reported, with the cure", async (shader, name) => {
        const messages = await run(async (shader) => {
            const stage = await kit.stageAsync({ width: 8 });
            const { scene, engine } = stage;
            const store = BABYLON.ShaderStore.GetShadersStore(+engine.isWebGPU);
            const [key, messages] = [`${shader}VertexShader`, []];
            const original = store[key];
            store[key] = original.replace(
                "#include<instancesVertex>",
                engine.isWebGPU ? "let finalWorld = uniforms.world;" : "mat4 finalWorld = world;",
            );
            CLIPMAPS.ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => messages.push(message));
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
            const material = new BABYLON.StandardMaterial("standard", scene);
            new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 15, levels: 1, material });
            scene.enableDepthRenderer();
            for (let frame = 0; frame < 10; frame++) {
                stage.render();
                await kit.pauseAsync(5);
            }
            store[key] = original;
            return messages;
        }, shader);
        const message = new RegExp(`The vertex shader "${name}" has no world matrix .* undo that`);
        expect(messages).toEqual([expect.stringMatching(message)]);
        // It is thrown too, which Babylon logs as a shader that it could not compile.
        expect(context.problems.splice(0).at(-1)).toMatch(message);
    });

    test.each(["StandardMaterial", "PBRMaterial"])(
        "a %s shows the terrain's imagery, and still draws other meshes",
        async (className) => {
            const [ground, box] = await run(async (className) => {
                const stage = await kit.stageAsync({ width: 16 });
                const material = Object.assign(new BABYLON[className]("shared", stage.scene), {
                    metallic: 0,
                    roughness: 1,
                });
                const heights = CLIPMAPS.CreateHeightsFromFunction(() => -3, { spacing: 1 });
                const imagery = CLIPMAPS.CreateImageryFromFunction(() => [0, 200, 0, 255], { spacing: 4 });
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                    heights,
                    imagery,
                    gridSize: 15,
                    levels: 3,
                    material,
                });
                BABYLON.CreateBox("box", { size: 4 }, stage.scene).material = material;
                new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), stage.scene).specular.set(0, 0, 0);
                kit.lookDown(stage, [0, 0], 8, 10);
                const picture = await stage.settleAsync(terrain);
                return [0, 8 * 16 + 8].map((pixel) => [...picture.subarray(4 * pixel, 4 * pixel + 3)]);
            }, className);
            expect(ground).toEqual([0, expect.closeTo(200, -1), 0]);
            expect(Math.min(...box)).toBeGreaterThan(240);
        },
    );

    test("two terrains share a material, move and stretch with no uploads, and each camera culls for itself", async () => {
        const { errors, uploaded, gaps } = await run(async () => {
            const stage = await kit.stageAsync({ width: 64, height: 32 });
            const material = kit.terrainMaterial(stage.scene, "the terrain block", kit.shades.position);
            const terrains = [0.1, -0.2].map((slope) => {
                const data = Float32Array.from({ length: 101 * 101 }, (_, at) => slope * (at % 101));
                const heights = CLIPMAPS.CreateHeightsFromArray(data, { width: 101, height: 101, spacing: 1 });
                return new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 31, material });
            });
            terrains[0].position.set(-50, 7, 0);
            terrains[1].position.set(100, -3, 0);
            terrains[1].scaling.set(2, 1, 2);
            kit.lookDown(stage, [0, 0], 40, 10);
            stage.camera.minZ = -200;
            stage.camera.maxZ = 200;
            const readAsync = kit.floatTarget(stage, 32);
            terrains.forEach((terrain) => (terrain.focus = new BABYLON.Vector3(0, -100, 0)));
            await stage.settleAsync(...terrains);
            const before = terrains[0].stats.totalUploadedBytes;
            const errors = [];
            for (terrains[0].scaling.y of [1, 3, 0.5]) {
                const expected = (x) => (x < 0 ? 7 + 0.1 * (x + 100) * terrains[0].scaling.y : -3 - 0.1 * x);
                errors.push(Math.max(...(await readAsync()).map(([x, y]) => Math.abs(y - expected(x)))));
            }
            const uploaded = terrains[0].stats.totalUploadedBytes - before;

            terrains.forEach((terrain) => (terrain.material = null));
            const minimap = new BABYLON.FreeCamera("minimap", BABYLON.Vector3.Zero(), stage.scene);
            kit.lookDown({ ...stage, camera: minimap }, [150, 50], 20);
            stage.camera.viewport = new BABYLON.Viewport(0, 0, 0.5, 1);
            minimap.viewport = new BABYLON.Viewport(0.5, 0, 0.5, 1);
            stage.scene.activeCameras = [stage.camera, minimap];
            return { errors, uploaded, gaps: kit.backgroundPixels(await stage.settleAsync(...terrains)) };
        });
        expect(Math.max(...errors)).toBeLessThan(0.001);
        expect({ uploaded, gaps }).toEqual({ uploaded: 0, gaps: 0 });
    });
});
