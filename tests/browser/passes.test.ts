import { beforeAll, describe, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();
beforeAll(() => context.page.addScriptTag({ url: "/umd/materials.js" }));

describeOnBothBackEnds(context, (run, backEnd) => {
    describe.each([
        ["the terrain block", { useLargeWorldRendering: true }],
        ["a displacing graph", { rightHanded: true }],
        ["a StandardMaterial", { rightHanded: true }],
        ["a PBRMaterial", { useLargeWorldRendering: true }],
    ])("drawn by %s (%j), a terrain equals a stock mesh", (kind, options) => {
        test.each(["ShadowGenerator", "CascadedShadowGenerator"])("in the shadows of a %s", async (generator) => {
            const { differing, shadowed, pictures } = await run(
                async ({ kind, options, generator }) => {
                    const results = await kit.observeTwinsAsync(kind, options, async (stage, mesh) => {
                        // The ridge is behind the camera, and only its shadow is in view.
                        stage.look([-7, 14, 0], [3, 0, 0.01]);
                        const lit = await stage.steadyAsync();
                        stage.sun.autoCalcShadowZBounds = true;
                        const shadows = new BABYLON[generator](256, stage.sun);
                        Object.assign(shadows, { bias: 0.004, normalBias: 0.2, usePercentageCloserFiltering: true });
                        shadows.addShadowCaster(mesh);
                        const picture = await stage.steadyAsync();
                        const darkened = Array.from(picture, (value, at) => +(value < 0.5 * lit[at]));
                        return { darkened, picture: stage.dataUrl() };
                    });
                    const masks = results.map(({ darkened }) => darkened);
                    const shadowed = masks[0].filter(Boolean).length / masks[0].length;
                    return {
                        differing: kit.shareDiffering(masks, 0),
                        shadowed,
                        pictures: results.map(({ picture }) => picture),
                    };
                },
                { kind, options, generator },
            );
            pictures.forEach((picture, index) => savePicture(`${generator}-${kind}-${backEnd}-${index}`, picture));
            expect(shadowed).toBeGreaterThan(0.2);
            expect(differing).toBeLessThan(0.03);
        });

        test("in depth renderers, the pre-pass and the GPU picker", async () => {
            const result = await run(
                async ({ kind, options }) => {
                    const [ours, stock] = await kit.observeTwinsAsync(kind, options, async (stage, mesh, terrain) => {
                        const { scene, camera } = stage;
                        const {
                            TEXTURETYPE_FLOAT: float,
                            PREPASS_DEPTH_TEXTURE_TYPE,
                            PREPASS_NORMAL_TEXTURE_TYPE,
                        } = BABYLON.Constants;
                        const renderers = {
                            linear: scene.enableDepthRenderer(camera, false, true),
                            screen: new BABYLON.DepthRenderer(scene, float, camera, true),
                            view: new BABYLON.DepthRenderer(scene, float, camera, false, 1, true),
                            packed: new BABYLON.DepthRenderer(scene, 0, camera),
                        };
                        for (const renderer of Object.values(renderers).slice(1)) {
                            scene.customRenderTargets.push(renderer.getDepthMap());
                            terrain?.addToDepthRenderer(renderer);
                        }
                        await stage.steadyAsync();
                        const seen = {};
                        for (const [name, renderer] of Object.entries(renderers)) {
                            const values = [...(await renderer.getDepthMap().readPixels())];
                            const stride = values.length / 96 ** 2;
                            seen[name] = values.filter((_, at) => at % stride === (name === "packed" ? 3 : 0));
                        }

                        const picker = new BABYLON.GPUPicker();
                        const box = BABYLON.CreateBox("box", { size: 0.001 }, scene);
                        picker.setPickingList([box, terrain?.pickingEntry ?? mesh]);
                        // 64 pixels across: on WebGPU, Babylon fails to read back a rectangle of any other width.
                        const grid = Array.from({ length: 96 }, (_, at) => ({
                            x: 16 + 9 * (at % 8),
                            y: 4 + 8 * (at >> 3),
                        }));
                        const picking = picker.multiPickAsync(grid, false, {
                            readbackStrategy: BABYLON.GPUMultiPickReadbackStrategy.Rectangle,
                        });
                        await stage.steadyAsync();
                        seen.picked = (await picking).meshes.map((picked) => +(picked === mesh));
                        picker.dispose();

                        // With shadows too, as their shaders are asked for while the pre-pass is on.
                        new BABYLON.ShadowGenerator(32, stage.sun).addShadowCaster(mesh);
                        new BABYLON.SSAO2RenderingPipeline("ssao", scene, 1, [camera]).samples = 1;
                        await stage.steadyAsync();
                        const prePass = scene.prePassRenderer;
                        const readAsync = async (type) => [
                            ...(await prePass.getRenderTarget().textures[prePass.getIndex(type)].readPixels()),
                        ];
                        const toFloat = (values) =>
                            values.map((value) =>
                                stage.engine.isWebGPU && value > 1000 ? BABYLON.FromHalfFloat(value) : value,
                            );
                        seen.prePassDepth = await readAsync(PREPASS_DEPTH_TEXTURE_TYPE);
                        seen.prePassNormal = toFloat(await readAsync(PREPASS_NORMAL_TEXTURE_TYPE));
                        return seen;
                    });
                    const tolerances = {
                        linear: 1e-3,
                        screen: 1e-4,
                        view: 0.1,
                        packed: 1,
                        picked: 0,
                        prePassDepth: 0.1,
                        prePassNormal: 0.15,
                    };
                    return Object.entries(tolerances).map(([name, tolerance]) => ({
                        name,
                        varies: new Set(ours[name]).size > 1,
                        differing: kit.shareDiffering([ours[name], stock[name]], tolerance),
                    }));
                },
                { kind, options },
            );
            expect(result.filter(({ varies, differing }) => !varies || differing > 0.01)).toEqual([]);
        });

        test("under a clip plane, and in the reflection of WaterMaterial", async () => {
            const result = await run(
                async ({ kind, options }) => {
                    const [ours, stock] = await kit.observeTwinsAsync(kind, options, async (stage, mesh) => {
                        const { scene } = stage;
                        // The background is magenta, and the ground grey.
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
