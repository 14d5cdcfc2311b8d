import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test.each([
        ["noise of the position", {}],
        ["the height and the normal", { rightHanded: true, isBounded: true }],
        ["a texture that repeats over uv", { isBounded: true }],
        ["imagery, by position and by uv", { isBounded: true, isMoved: true }],
        ["a map at a warped position", {}],
    ])("a cache of %s shows the same picture", async (feed, options) => {
        const result = await run(
            async ({ feed, rightHanded, isBounded, isMoved }) => {
                const { add, merge, scale, split, wire } = kit;
                const read = (inputs) => wire(new CLIPMAPS.ClipmapTextureBlock("imagery"), inputs).rgb;
                const paints = {
                    "noise of the position": ({ worldPosition }) => kit.noiseColor(worldPosition, 6),
                    "the height and the normal"({ height, normal }) {
                        const { x, z } = split({ xyzw: normal });
                        return merge({ x: add(x, 0.5), y: add(z, 0.5), z: add(scale(height, 0.03), 0.5) }).xyzOut;
                    },
                    "a texture that repeats over uv"({ uv }, { scene }) {
                        const { data } = kit.bitmap(32, (x, y) => kit.patches(0.98 * x, 0.98 * y));
                        const texture = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(data), 32, 32, scene);
                        Object.assign(texture, { uScale: 12, vScale: 7, wrapU: 1, wrapV: 1, level: 0.8 });
                        return Object.assign(wire(new BABYLON.TextureBlock("texture"), { uv }), { texture }).rgb;
                    },
                    "imagery, by position and by uv": ({ worldPosition, uv }) =>
                        scale(add(read({ worldPosition }), read({ uv })), 0.5),
                    "a map at a warped position": ({ worldPosition }) =>
                        read({ worldPosition: add(worldPosition, new BABYLON.Vector4(90, 0, -40, 0)) }),
                };
                const samples = Array.from({ length: 257 ** 2 }, (_, at) => kit.grounds.hills(at % 257, at / 257, 4));
                const bounded = async () => ({
                    heights: CLIPMAPS.CreateHeightsFromArray(samples, { width: 257, height: 257 }),
                    imagery: await CLIPMAPS.OpenImageryAsync(await kit.pngAsync(200, 200, kit.patches)),
                });
                const terrain = isBounded
                    ? await bounded()
                    : { imagery: CLIPMAPS.CreateImageryFromFunction(kit.patches, { spacing: 1 }) };
                const stage = await kit.cachedStageAsync(paints[feed], { stage: { rightHanded }, terrain });
                if (isMoved) {
                    stage.terrain.position = new BABYLON.Vector3(30, 5, -70);
                    stage.terrain.scaling = new BABYLON.Vector3(1.5, 2, 1.2);
                }
                // The map is then loaded where the graph reads it, out of view.
                stage.terrain.focus = feed.includes("warped") ? new BABYLON.Vector3() : null;
                const live = await stage.showAsync("live");
                const cached = await stage.showAsync("cached");
                const colors = new Set(new Uint32Array(cached.buffer)).size;
                return {
                    ...kit.difference(live, cached),
                    colors,
                    bytes: stage.cache().stats.totalUploadedBytes,
                    url: stage.dataUrl(),
                };
            },
            { feed, ...options },
        );
        savePicture(`cache of ${feed} ${backEnd}`, result.url);
        expect(result.colors).toBeGreaterThan(200);
        expect(result.bytes).toBeGreaterThan(4 * 64 ** 2);
        expect(result.mean).toBeLessThan(2);
        expect(result.largest).toBeLessThan(20);
    });

    test("data keeps its sign and size, several caches share a graph, and one can feed another", async () => {
        const worst = await run(async () => {
            const stage = await kit.cachedStageAsync(null, {
                terrain: { heights: CLIPMAPS.CreateHeightsFromFunction((x) => 2 * x, { spacing: 1 }) },
            });
            stage.terrain.material = kit.terrainMaterial(
                stage.scene,
                "the terrain block",
                ({ worldPosition, height }) => {
                    const place = kit.cacheOf(worldPosition, { spacing: 0.5 });
                    const doubled = kit.cacheOf(kit.scale(kit.cacheOf(height, { stackSize: 64 }).value, 2), {
                        spacing: 1,
                    });
                    return kit.merge({ x: place.r, y: doubled.g, z: place.b, w: doubled.a }).xyzw;
                },
            );
            // Its name is then taken.
            stage.terrain.addMap("cache", CLIPMAPS.CreateImageryFromFunction(kit.patches), { stackSize: 16 });
            const readAsync = kit.floatTarget(stage, 64);
            await kit.steadyFrameAsync(stage);
            const errors = (await readAsync()).flatMap((pixel, at) => {
                const [x, z] = [at % 64, at >> 6].map((index) => (index + 0.5) / 2 - 16);
                return [x, 4 * x, z, 1].map((value, channel) => Math.abs(pixel[channel] - value));
            });
            return [Math.max(...errors), stage.terrain._views.clipmaps.map(({ name }) => name).sort()];
        });
        expect(worst[0]).toBeLessThan(0.1);
        expect(worst[1]).toEqual([
            "terrain cache",
            "terrain cache 2",
            "terrain cache 3",
            "terrain cache 4",
            "terrain heights",
        ]);
    });

    test("a bounded terrain is whole from afar, under lights, fog and a discard, and with each distant camera", async () => {
        const result = await run(async () => {
            const heights = CLIPMAPS.CreateHeightsFromArray(new Float32Array(301 * 201), { width: 301, height: 201 });
            const stage = await kit.cachedStageAsync(null, { terrain: { heights, levels: 6 } });
            const { scene, terrain, camera } = stage;
            new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
            const showAsync = (isCached) => {
                const { worldPosition, normal } = new CLIPMAPS.ClipmapTerrainBlock("terrain");
                const color = kit.noiseColor(worldPosition, 1);
                const diffuseColor = isCached ? kit.cacheOf(color, { spacing: 0.5 }).rgb : color;
                const lit = kit.wire(new BABYLON.LightBlock("light"), {
                    worldPosition,
                    worldNormal: normal,
                    diffuseColor,
                });
                const value = kit.split({ xyzw: worldPosition }).x;
                const discard = kit.wire(new BABYLON.DiscardBlock("discard"), { value, cutoff: -130 });
                terrain.material = kit.material(scene, worldPosition, lit.diffuseOutput, [discard]);
                terrain.material._fragmentOutputNodes.reverse();
                return kit.steadyFrameAsync(stage, terrain);
            };
            const compareAsync = async () => kit.difference(await showAsync(false), await showAsync(true));
            kit.lookDown(stage, [0, 0], 160, 100);
            const far = await compareAsync();
            kit.lookDown(stage, [100, 50], 16, 100);
            const other = new BABYLON.FreeCamera("other", BABYLON.Vector3.Zero(), scene);
            kit.lookDown({ camera: other, scene }, [-120, -60], 16, 100);
            [camera, other].forEach((each, index) => (each.viewport = new BABYLON.Viewport(index / 2, 0, 0.5, 1)));
            scene.activeCameras = [camera, other];
            return {
                far,
                split: await compareAsync(),
                views: terrain.stats.views,
                clipmaps: terrain._views.clipmaps.length,
            };
        });
        expect([result.views, result.clipmaps]).toEqual([2, 4]);
        expect(Math.max(result.far.mean, result.split.mean)).toBeLessThan(1);
        expect(Math.max(result.far.largest, result.split.largest)).toBeLessThan(14);
    });

    test("it is saved, loaded and exported with its settings, and leaves nothing behind", async () => {
        const result = await run(async () => {
            const paint = ({ worldPosition }) => kit.noiseColor(worldPosition, 2);
            const stage = await kit.cachedStageAsync(paint, { cache: { stackSize: 64, content: 2 } });
            const { terrain, scene } = stage;
            await stage.showAsync("live");
            const textures = () =>
                stage.engine.getLoadedTexturesCache().length + stage.engine._renderTargetWrapperCache.length;
            const before = [textures(), terrain.stats.gpuBytes];
            const first = await stage.showAsync();
            const { material } = terrain;
            const copies = [
                BABYLON.NodeMaterial.Parse(
                    JSON.parse(JSON.stringify(material.serialize())),
                    scene,
                    "",
                    material.shaderLanguage,
                ),
                new Function(`${material.generateCode()}; return nodeMaterial`)(),
            ];
            const seen = [];
            for (const copy of copies) {
                terrain.material = copy;
                const { largest } = kit.difference(first, await kit.steadyFrameAsync(stage, terrain));
                seen.push([
                    largest,
                    stage.cache().stats.gpuBytes / stage.cache().depth,
                    stage.cache().source.spacing.x,
                ]);
            }
            await stage.showAsync("live");
            return { seen, before, after: [textures(), terrain.stats.gpuBytes] };
        });
        expect(result.seen).toEqual([0, 1].map(() => [0, 8 * 64 ** 2, 0.5]));
        expect(result.after).toEqual(result.before);
    });

    test("layers look the same with their cache, near the origin and 10,000 km out, and are live where it would blur", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 96, height: 64, useLargeWorldRendering: true });
            const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => 3 * Math.sin(x / 9) * Math.cos(z / 7), {
                spacing: 1,
            });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 63, levels: 3 });
            new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.8, 0.3), stage.scene).intensity = 3;
            const wave = (at) => 50 * Math.sin((Math.PI * at) / 8);
            const normal = kit.bitmap(32, (x, y) => [128 + wave(x), 128 + wave(y), 240]);
            const layers = await CLIPMAPS.TerrainLayers.CreateAsync(terrain, {
                layers: [
                    {
                        name: "grass",
                        albedo: kit.bitmap(32, (x, y) => [80 + wave(x), 150 + wave(y), 50]),
                        normal,
                        size: 16,
                    },
                    {
                        name: "rock",
                        albedo: kit.bitmap(32, (x, y) => [150, 130, 120 + wave(x + y)]),
                        size: 16,
                        height: [1, 9],
                    },
                    { name: "path", albedo: new BABYLON.Color3(0.8, 0.2, 0.2), roughness: 0.4 },
                ],
                textureSize: 32,
                stackSize: 64,
            });
            const { cacheSize } = layers;
            const showAsync = (size) => {
                layers.cacheSize = size;
                return kit.steadyFrameAsync(stage, terrain);
            };
            const differences = [];
            for (const [x, z] of [
                [0, 0],
                [1e7, -1e7],
            ]) {
                stage.look([x, 25, z], [x + 20, 0, z + 25]);
                await showAsync(cacheSize);
                terrain.edits.paint({ x: x + 18, z: z + 22, radius: 6 }, "path");
                const cached = await kit.steadyFrameAsync(stage, terrain);
                differences.push({ ...kit.difference(cached, await showAsync(0)) });
            }
            const ground = terrain.getHeightAtCoordinates(1e7, -1e7);
            stage.camera.minZ = 0.1;
            stage.look([1e7, ground + 0.5, -1e7], [1e7, ground, -1e7 + 0.1]);
            const atFeet = kit.difference(await showAsync(0), await showAsync(cacheSize)).largest;
            return { cacheSize, differences, atFeet };
        });
        expect(result.cacheSize).toBe(128);
        for (const { mean } of result.differences) {
            // Not 0, or the cache would not be in use.
            expect(mean).toBeGreaterThan(0.05);
            expect(mean).toBeLessThan(2.5);
        }
        expect(result.atFeet).toBeLessThan(2);
    });
});
