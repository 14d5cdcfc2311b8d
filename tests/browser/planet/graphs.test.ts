import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    const options = { isMoved: true, gridSize: 31, stageOptions: { rightHanded: backEnd === "WebGL2" } };

    test("the terrain block gives the longitude, latitude, up, normal and sea that the CPU does", async () => {
        const errors = await run(async (options) => {
            const sample = (x, y, z) => 30 * Math.sin(x / 150) * Math.sin((y + z) / 200);
            const stage = await kit.planetAsync(sample, {
                ...options,
                radius: { equatorial: 2e4, polar: 1.85e4 },
                seaLevel: 0,
            });
            const { scene, camera, planet } = stage;
            const { Vector3 } = BABYLON;
            const readAsync = kit.floatTarget(stage, 12);
            const vector = (port) => kit.merge({ xyzIn: kit.split({ xyzw: port }).xyzOut, w: 1 }).xyzw;
            const materials = [
                kit.shades.position,
                ({ longitude, latitude, seaDepth }) => kit.merge({ x: longitude, y: latitude, z: seaDepth, w: 1 }).xyzw,
                ({ up }) => vector(up),
                kit.shades.normal,
            ].map((shade) => kit.terrainMaterial(scene, "the terrain block", shade));
            const errors = { degrees: 0, up: 0, normal: 0, depth: 0, seaPixels: 0, landPixels: 0 };
            for (const place of [
                [-135, -kit.cubeCorner[1]],
                [179.9, 50],
                [20, 89.8],
            ]) {
                kit.hover(stage, [...place, 250]);
                const pictures = [];
                for (planet.material of materials) {
                    await stage.settleAsync(planet);
                    pictures.push(await readAsync());
                }
                pictures[0].forEach((position, at) => {
                    const point = Vector3.FromArray(position).addInPlace(camera.position);
                    const [longitude, latitude] = planet.worldToLonLat(point);
                    const [[east, north, depth], up, normal] = pictures.slice(1).map((picture) => picture[at]);
                    const found = {
                        degrees: Math.hypot(
                            (east - longitude) * Math.cos((latitude * Math.PI) / 180),
                            north - latitude,
                        ),
                        up: Vector3.Distance(Vector3.FromArray(up), planet.getUp(point)),
                        normal: Vector3.Distance(
                            Vector3.FromArray(normal),
                            depth > 0 ? planet.getUp(point) : planet.getNormalAtLonLat(longitude, latitude),
                        ),
                        depth: Math.abs(depth - Math.max(-planet.getHeightAtLonLat(longitude, latitude), 0)),
                    };
                    Object.entries(found).forEach(([name, error]) => (errors[name] = Math.max(errors[name], error)));
                    errors[depth > 0 ? "seaPixels" : "landPixels"]++;
                });
            }
            return errors;
        }, options);
        expect(errors.degrees).toBeLessThan(1e-4);
        expect(errors.up).toBeLessThan(1e-5);
        expect(errors.normal).toBeLessThan(0.03);
        expect(errors.depth).toBeLessThan(0.3);
        expect(Math.min(errors.seaPixels, errors.landPixels)).toBeGreaterThan(50);
    });

    test("a map lies where its longitudes are: by the terrain's position, any other, uv, a cache and a stock material", async () => {
        const { errors, picture } = await run(async (options) => {
            const colorAt = (longitude, latitude) => [128 + 100 * Math.sin(longitude / 9.5493), 128 + latitude, 0];
            const image = await kit.pngAsync(512, 256, (x, y) =>
                colorAt(((x + 0.5) * 360) / 512 - 180, 90 - ((y + 0.5) * 180) / 256),
            );
            const stage = await kit.planetAsync(() => 5000, {
                ...options,
                spacing: 5000,
                imagery: await CLIPMAPS.OpenImageryAsync(image),
            });
            const { scene, camera, planet } = stage;
            const read = (inputs) => kit.wire(new CLIPMAPS.ClipmapTextureBlock("imagery"), inputs).rgb;
            const stock = Object.assign(new BABYLON.StandardMaterial("stock", scene), {
                disableLighting: false,
                specularColor: BABYLON.Color3.Black(),
            });
            new BABYLON.HemisphericLight("all round", BABYLON.Vector3.Up(), scene).groundColor = BABYLON.Color3.White();
            const graphs = [
                ({ worldPosition }) => read({ worldPosition }),
                ({ worldPosition }) => read({ worldPosition: kit.scale(worldPosition, 1) }),
                ({ uv }) => read({ uv }),
                ({ worldPosition }) =>
                    kit.wire(
                        Object.assign(new CLIPMAPS.ClipmapCacheBlock("cache"), { stackSize: 256, spacing: 5000 }),
                        { input: read({ worldPosition }) },
                    ).rgb,
            ].map((shade) => kit.terrainMaterial(scene, "the terrain block", shade));
            Object.assign(camera, { minZ: 1e5, maxZ: 1e8 });
            kit.hover(stage, [140, 38, 4e6]);
            const errors = [];
            for (planet.material of [...graphs, stock]) {
                await stage.settleAsync(planet);
                const pixels = await stage.settleAsync(planet);
                let error = 0;
                for (let index = 0; index < 64 * 64; index += 37) {
                    const { pickedPoint } = planet.pickWithRay(
                        new BABYLON.Ray(camera.position, kit.rayThrough(stage, index, 64)),
                    );
                    const at = 4 * (64 * (63 - (index >> 6)) + (index & 63));
                    colorAt(...planet.worldToLonLat(pickedPoint)).forEach((value, channel) => {
                        error = Math.max(error, Math.abs(value - pixels[at + channel]));
                    });
                }
                errors.push(error);
            }
            return { errors, picture: stage.dataUrl() };
        }, options);
        savePicture(`planet imagery ${backEnd}`, picture);
        expect(errors.map((error) => Math.max(error, 5))).toEqual([5, 5, 5, 5, 5]);
    });

    test("around imagery of a region, the default material and a stock one keep their own colours", async () => {
        const looks = await run(async (options) => {
            const red = await kit.pngAsync(32, 32, () => [255, 0, 0]);
            const imagery = await CLIPMAPS.OpenImageryAsync(red, { bounds: [10, 10, 20, 20] });
            const stage = await kit.planetAsync(() => 100, { ...options, spacing: 5000, imagery });
            const { scene, camera, planet } = stage;
            new BABYLON.HemisphericLight("all round", BABYLON.Vector3.Up(), scene).groundColor = BABYLON.Color3.White();
            Object.assign(camera, { minZ: 1e5, maxZ: 1e8 });
            kit.hover(stage, [15, 15, 4e6]);
            const looks = [];
            for (planet.material of [null, new BABYLON.StandardMaterial("stock", scene)]) {
                await stage.settleAsync(planet);
                const picture = await stage.settleAsync(planet);
                looks.push([32 * 65, 0].map((pixel) => picture[4 * pixel + 1] > 60));
            }
            return looks;
        }, options);
        // Whether there is green in the middle of the picture, and in its corner.
        expect(looks).toEqual([
            [false, true],
            [false, true],
        ]);
    });

    test("a cache is drawn once on all faces, and stays on the ground of a planet that turns", async () => {
        const found = await run(async (options) => {
            const sample = (x, y, z) => 25 + 20 * Math.sin(x / 500) * Math.sin((y + z) / 700);
            const stage = await kit.planetAsync(sample, { ...options, isMoved: false, radius: 5000, spacing: 4 });
            const { scene, camera, planet } = stage;
            const paint = ({ up, height }) =>
                kit.merge({ xyIn: kit.split({ xyzw: up }).xyOut, z: kit.scale(height, 0.02) }).xyzOut;
            const cache = Object.assign(new CLIPMAPS.ClipmapCacheBlock("cache"), { stackSize: 64, spacing: 2 });
            const materials = [paint, (terrain) => kit.wire(cache, { input: paint(terrain) }).rgb].map((shade) =>
                kit.terrainMaterial(scene, "the terrain block", shade),
            );
            camera.parent = planet.meshes[0];
            const differences = [];
            let picture;
            for (const place of [
                [45.2, 35.1, 60],
                [-134.9, -35.3, 60],
                [-100, -50, 5000],
            ]) {
                kit.hover(stage, place);
                const pictures = [];
                for (planet.material of materials) {
                    await stage.settleAsync(planet);
                    pictures.push((picture = await stage.settleAsync(planet)));
                }
                differences.push(kit.difference(...pictures).mean);
            }
            const before = planet.stats.totalUploadedBytes;
            planet.rotationQuaternion = BABYLON.Quaternion.FromEulerAngles(1, 2, 3);
            const turned = kit.difference(picture, await stage.settleAsync(planet)).mean;
            return {
                differences,
                turned,
                drawn: planet.stats.totalUploadedBytes - before,
                isCached: planet.getMap("cache")?.isInUse,
            };
        }, options);
        expect(found).toMatchObject({ isCached: true, drawn: 0 });
        expect(found.differences.map((mean) => Math.max(mean, 2))).toEqual([2, 2, 2]);
        expect(found.turned).toBeLessThan(0.1);
    });

    test("layers, holes and a scatter are drawn over a corner where the CPU has them", async () => {
        const found = await run(async (options) => {
            const sample = (x, y, z) => 8 * Math.sin(x / 9) * Math.sin((y + z) / 14);
            const stage = await kit.planetAsync(sample, { ...options, gridSize: 127, spacing: 1, radius: 2e4 });
            const { scene, camera, planet } = stage;
            const [longitude, latitude] = kit.cubeCorner;
            const rules = [{}, { slope: [25, 90] }, { height: [4, Infinity] }, {}];
            const layers = await CLIPMAPS.TerrainLayers.CreateAsync(planet, {
                layers: kit.numberedLayers(rules),
                textureSize: 4,
            });
            planet.edits.paint({ longitude, latitude, radius: 8, hardness: 1 }, "layer 3");
            planet.edits.cutHole({ longitude, latitude: latitude - 0.04, radius: 4 });
            planet.material = kit.layerMaterial(scene, kit.layerShades.albedo);
            kit.hover(stage, [longitude, latitude, 50]);
            const readAsync = kit.floatTarget(stage, 24);
            await stage.settleAsync(planet);
            const drawn = (await readAsync()).map((pixel) => pixel && `layer ${Math.round(32 * pixel[0])}`);
            const agreeing = drawn.filter((name, index) => {
                const ray = new BABYLON.Ray(camera.position, kit.rayThrough(stage, index, 24), 80);
                const { pickedPoint } = planet.pickWithRay(ray);
                return name === (pickedPoint && layers.getLayerAtPosition(pickedPoint));
            });

            const mesh = BABYLON.CreateBox("box", { size: 1.5 }, scene);
            mesh.material = Object.assign(new BABYLON.StandardMaterial("white", scene), {
                emissiveColor: BABYLON.Color3.White(),
            });
            const scatter = new CLIPMAPS.TerrainScatter("boxes", planet, {
                mesh,
                density: 0.02,
                range: 120,
                clumping: 0,
                lift: 0.75,
                variation: 0,
            });
            mesh.dispose();
            const picture = await stage.settleAsync(planet, scatter);
            const tops = scatter
                .getInstances(planet.lonLatToWorld(longitude, latitude), 15)
                .map(({ position, rotationQuaternion }) => {
                    const top = BABYLON.Vector3.Up().applyRotationQuaternion(rotationQuaternion).addInPlace(position);
                    const { x, y, z } = top
                        .subtract(camera.position)
                        .applyRotationQuaternion(camera.rotationQuaternion.conjugate());
                    const [column, row] = [x, -y].map((offset) =>
                        Math.floor(32 + (32 * offset) / Math.abs(z) / Math.tan(0.4)),
                    );
                    return picture[4 * (64 * row + column)];
                });
            return {
                kinds: [...new Set(drawn)].sort(),
                share: agreeing.length / drawn.length,
                tops,
                picture: stage.dataUrl(),
            };
        }, options);
        savePicture(`planet layers ${backEnd}`, found.picture);
        expect(found.kinds).toEqual(["layer 0", "layer 1", "layer 2", "layer 3", null]);
        // A pixel blends the layers at their borders.
        expect(found.share).toBeGreaterThan(0.8);
        expect(found.tops.length).toBeGreaterThan(8);
        expect(found.tops).toEqual(found.tops.map(() => 255));
    });

    test.each(["the default material", "a PBRMaterial"])(
        "with %s, a hill on a corner casts a shadow, and has its depth and its id",
        async (look) => {
            const found = await run(
                async ({ look, options }) => {
                    const stage = await kit.planetAsync(() => 0, { ...options, gridSize: 63, radius: 2e4 });
                    const { scene, camera, planet } = stage;
                    const [longitude, latitude] = kit.cubeCorner;
                    planet.edits.raise({ longitude, latitude, radius: 6 }, 15);
                    planet.material =
                        look === "a PBRMaterial"
                            ? Object.assign(new BABYLON.PBRMaterial("pbr", scene), { metallic: 0 })
                            : null;
                    const sun = new BABYLON.DirectionalLight(
                        "sun",
                        planet.getUp(planet.lonLatToWorld(115, 25)).negate(),
                        scene,
                    );
                    Object.assign(camera, { minZ: 1, maxZ: 100 });
                    kit.hover(stage, [longitude, latitude, 60]);
                    const lit = await stage.settleAsync(planet);
                    const shadows = Object.assign(new BABYLON.CascadedShadowGenerator(256, sun), {
                        numCascades: 2,
                        bias: 0.005,
                    });
                    shadows.addShadowCaster(planet.meshes[0]);
                    const depths = scene.enableDepthRenderer(camera, false, true, undefined, true).getDepthMap();
                    await stage.settleAsync(planet);
                    const shaded = await stage.settleAsync(planet);
                    const picture = stage.dataUrl();
                    const distances = (await depths.readPixels()).map(Math.abs).filter((value) => value > 1);
                    const picker = new BABYLON.GPUPicker();
                    picker.setPickingList([planet.pickingEntry]);
                    const timer = setInterval(stage.render, 10);
                    const picked = await picker.pickAsync(10, 50);
                    clearInterval(timer);
                    return {
                        shadowPixels: lit.filter((value, at) => at % 4 === 1 && shaded[at] < value / 2).length,
                        depths: [Math.min(...distances), Math.max(...distances), distances.length],
                        picked: picked?.mesh.name,
                        picture,
                    };
                },
                { look, options },
            );
            savePicture(`planet shadow ${look} ${backEnd}`, found.picture);
            expect(found.shadowPixels).toBeGreaterThan(60);
            expect(found.shadowPixels).toBeLessThan(600);
            expect(found.depths.map(Math.round)).toEqual([45, 60, 64 * 64]);
            expect(found.picked).toBe("planet");
        },
    );
});

test("a large planet without a floating origin is refused with the cure", async () => {
    const stageOptions = { useLargeWorldRendering: false };
    const attempt = context.page.evaluate((stageOptions) => kit.planetAsync(() => 0, { stageOptions }), stageOptions);
    await expect(attempt).rejects.toThrow(/6378.137 km would jitter.*useLargeWorldRendering: true/);
});

test("layers, imagery, a hole, a scatter and four cascades on a planet fit what WebGL2 guarantees", async () => {
    const { used, guaranteed } = await context.page.evaluate(async () => {
        kit.backEnd = "WebGL2";
        const shaders = await kit.watchShadersAsync(async () => {
            const imagery = await CLIPMAPS.OpenImageryAsync(await kit.pngAsync(32, 16, () => [90, 120, 60]));
            const stage = await kit.planetAsync(() => 1, {
                radius: 1000,
                imagery,
                stageOptions: { uniformBuffers: false },
            });
            const { scene, camera, planet } = stage;
            await CLIPMAPS.TerrainLayers.CreateAsync(planet, {
                layers: kit.numberedLayers([{}]),
                textureSize: 4,
                stackSize: 64,
            });
            planet.edits.cutHole({ longitude: 0, latitude: 0, radius: 2 });
            const scatter = new CLIPMAPS.TerrainScatter("boxes", planet, {
                mesh: BABYLON.CreateBox("box"),
                density: 0.01,
                range: 40,
            });
            const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(-1, 0, -1), scene);
            const shadows = new BABYLON.CascadedShadowGenerator(32, sun);
            [...planet.meshes, ...scatter.meshes].forEach((mesh) => shadows.addShadowCaster(mesh));
            scene.fogMode = BABYLON.Scene.FOGMODE_EXP2;
            kit.hover(stage, [0, 0, 20]);
            camera.maxZ = 100;
            await stage.settleAsync(planet, scatter);
            await stage.settleAsync();
        });
        const ours = shaders.filter(({ code }) => code.includes("clipmapShape") && code.includes("#define SHADOWCSM0"));
        const most = (stage, kind) =>
            Math.max(...ours.filter((each) => each.stage === stage).map((each) => each[kind]));
        const used = {
            vertex: most("vertex", "vectors"),
            pixel: most("pixel", "vectors"),
            textures: most("pixel", "textures"),
            varyings: most("pixel", "varyings"),
        };
        return { used, guaranteed: kit.guaranteed };
    });
    for (const [kind, limit] of Object.entries(guaranteed)) {
        expect([kind, used[kind] > 0, Math.max(used[kind], limit)]).toEqual([kind, true, limit]);
    }
});
