import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run) => {
    test("a cache that has scrolled, seen edits and lost its context equals a fresh one, bit for bit", async () => {
        const result = await run(async () => {
            const paint = ({ worldPosition, normal }) => {
                const seed = kit.split({ xyzw: worldPosition }).xyzOut;
                // Any rounding error in the position would change this altogether.
                const x = kit.wire(new BABYLON.RandomNumberBlock("random"), { seed }).output;
                const z = kit.wire(new CLIPMAPS.ClipmapTextureBlock("imagery"), { worldPosition }).value;
                return kit.merge({ x, y: kit.split({ xyzw: normal }).x, z }).xyzOut;
            };
            const createAsync = async () => {
                const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 0.7 });
                const imagery = CLIPMAPS.CreateImageryFromFunction(kit.patches, { spacing: 1.1 });
                return kit.cachedStageAsync(paint, { terrain: { heights, imagery }, cache: { stackSize: 64 } });
            };
            const edit = ({ terrain }) => terrain.edits.raise({ x: 70, z: -35, radius: 5 }, 3);
            const flown = await createAsync();
            flown.terrain.focus = new BABYLON.Vector3();
            await flown.showAsync();
            CLIPMAPS.ClipmapManager.Get(flown.scene).budget = { bytes: 20000 };
            for (let step = 1; step <= 60; step++) {
                flown.terrain.focus.set(1.23 * step, 0, -0.63 * step);
                flown.render();
                void (step === 55 && edit(flown));
            }
            const picture = await flown.showAsync();
            const scrolled = await kit.texelsAsync(flown.cache());
            await flown.loseContextAsync();
            const afterLoss = kit.difference(picture, await flown.showAsync()).largest;
            const restored = await kit.texelsAsync(flown.cache());

            const still = await createAsync();
            still.terrain.focus = flown.terrain.focus.clone();
            edit(still);
            await still.showAsync();
            const fresh = await kit.texelsAsync(still.cache());
            const wrong = (texels) => [...fresh].filter(([key, value]) => texels.get(key) !== value).length;
            return { values: new Set(fresh.values()).size, wrong: [wrong(scrolled), wrong(restored)], afterLoss };
        });
        expect(result.values).toBeGreaterThan(5000);
        expect(result).toMatchObject({ wrong: [0, 0], afterLoss: 0 });
    });

    test("it draws again what has changed, only that, and within the budget", async () => {
        const result = await run(async () => {
            let tint, texture;
            const paint = ({ height, uv }, { scene }) => {
                tint = kit.input("tint", new BABYLON.Color3(0, 0, 0)).ownerBlock;
                texture = Object.assign(kit.wire(new BABYLON.TextureBlock("texture"), { uv }), {
                    texture: BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene),
                });
                return kit.add(kit.add(tint.output, texture.rgb), kit.merge({ x: kit.scale(height, 0.1) }).xyzOut);
            };
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0, { spacing: 1 });
            const stage = await kit.cachedStageAsync(paint, { terrain: { heights } });
            const { terrain, scene } = stage;
            terrain.focus = new BABYLON.Vector3();
            await stage.showAsync();
            const whole = stage.cache().stats.totalUploadedBytes;
            const middle = (picture) => [...picture.slice(4 * (32 * 64 + 32), 4 * (32 * 64 + 32) + 3)];
            const afterAsync = async (change, showAsync = stage.showAsync) => {
                const before = stage.cache().stats.totalUploadedBytes;
                await change();
                return [middle(await showAsync()), (stage.cache().stats.totalUploadedBytes - before) / whole];
            };
            const steps = {
                still: await afterAsync(() => [stage.render(), stage.render()]),
                edit: await afterAsync(
                    () => terrain.edits.flattenAsync({ x: 0, z: 0, radius: 4, hardness: 1 }, 4),
                    stage.capture,
                ),
                value: await afterAsync(() => (tint.value.g = 0.2)),
                pixels: await afterAsync(() => texture.texture.update(new Uint8Array([0, 0, 102, 255]))),
                loaded: await afterAsync(async () => {
                    const url = URL.createObjectURL(await kit.pngAsync(2, 2, () => [0, 0, 204]));
                    texture.texture = Object.assign(new BABYLON.Texture(url, scene), { isBlocking: false });
                    stage.render();
                    await new Promise((resolve) => texture.texture.onLoadObservable.add(resolve));
                }),
            };
            CLIPMAPS.ClipmapManager.Get(scene).budget = { milliseconds: Infinity, bytes: 40000 };
            // A value that changes in every frame must still reach the finest level.
            const frames = Array.from({ length: 40 }, (_, frame) => {
                tint.value.g = 0.6 + frame / 1e4;
                return [middle(stage.capture())[1], stage.cache().stats.uploadedBytes];
            });
            return { steps, green: frames.at(-1)[0], mostBytes: Math.max(...frames.map(([, bytes]) => bytes)) };
        });
        const near = (...color) => color.map((channel) => expect.closeTo(channel, -0.6));
        expect(result.steps).toMatchObject({
            still: [[0, 0, 0], 0],
            edit: [near(102, 0, 0), expect.any(Number)],
            value: [near(102, 51, 0), 1],
            pixels: [near(102, 51, 102), 1],
            loaded: [near(102, 51, 204), expect.any(Number)],
        });
        expect(result.steps.edit[1]).toBeLessThan(0.15);
        expect(result.green).toBeCloseTo(153, -0.6);
        expect(result.mostBytes).toBeLessThanOrEqual(40000);
    });

    test("a render target that is drawn once shows when it is, and one that always is lets the terrain settle", async () => {
        const seen = await run(async () => {
            let target;
            const paint = ({ uv }, { scene }) => {
                target = Object.assign(new BABYLON.RenderTargetTexture("target", 4, scene), { refreshRate: 0 });
                target.clearColor = new BABYLON.Color4(1, 0, 0, 1);
                scene.customRenderTargets.push(target);
                return Object.assign(kit.wire(new BABYLON.TextureBlock("texture"), { uv }), { texture: target }).rgb;
            };
            const stage = await kit.cachedStageAsync(paint);
            const colorAsync = async () => [...(await stage.showAsync().then(() => stage.showAsync())).slice(0, 3)];
            const first = await colorAsync();
            target.clearColor.set(0, 1, 0, 1);
            target.resetRefreshCounter();
            const second = await colorAsync();
            target.refreshRate = 1;
            CLIPMAPS.ClipmapManager.Get(stage.scene).budget = { milliseconds: Infinity, bytes: 40000 };
            const settled = Array.from({ length: 30 }, () => (stage.render(), stage.terrain.isSettled));
            return [first, second, settled.slice(10).includes(true)];
        });
        expect(seen).toEqual([[255, 0, 0], [0, 255, 0], true]);
    });

    test("the ground is live, never black or gone, while a new cache fills, and after a teleport", async () => {
        const result = await run(async () => {
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 5, { spacing: 1 });
            const paint = ({ height }) => kit.merge({ y: kit.scale(height, 0.1) }).xyzOut;
            const stage = await kit.cachedStageAsync(paint, { terrain: { heights }, cache: { stackSize: 256 } });
            const { terrain, scene } = stage;
            await stage.showAsync("live");
            const watchAsync = async () => {
                const greens = new Set();
                do {
                    await kit.pauseAsync(5);
                    greens.add(Math.round(stage.capture()[1] / 8));
                } while (!terrain.isSettled);
                await stage.showAsync();
                return [...greens];
            };
            // Enough for the heights in a frame, but not for the cache.
            CLIPMAPS.ClipmapManager.Get(scene).budget = { milliseconds: Infinity, bytes: 200000 };
            stage.use();
            await scene.whenReadyAsync();
            const added = await watchAsync();
            kit.lookDown(stage, [90000, 0], 16, 100);
            return { added, teleported: await watchAsync() };
        });
        expect(result).toEqual({ added: [16], teleported: [16] });
    });

    test("at speed it leaves out the levels that would be gone before they were seen", async () => {
        const result = await run(async () => {
            const stage = await kit.cachedStageAsync(({ normal }) => normal, { cache: { spacing: 0.125 } });
            stage.terrain.focus = new BABYLON.Vector3();
            await stage.showAsync();
            const filled = () =>
                stage
                    .cache()
                    ._stack.levels.map(({ window }) => +!window.valid.isEmpty)
                    .join("");
            for (let step = 0; step < 150; step++) {
                stage.terrain.focus.x += 4;
                stage.render();
            }
            const atSpeed = filled();
            await stage.showAsync();
            return [atSpeed, filled()];
        });
        expect(result).toEqual(["001111", "111111"]);
    });

    test("a late tile costs detail until it comes, a failed one likewise, and neither is a pop", async () => {
        const result = await run(async () => {
            const gate = new Promise((resolve) => (globalThis.openGate = resolve));
            let isFailing = true;
            // Level 0 is brighter than the others, and the east fails at first.
            const getTile = async ({ level, size, x }) => {
                if (level === 0) {
                    await gate;
                }
                if (level === 0 && x > 1000 && isFailing) {
                    throw new Error("The tile is out.");
                }
                return new Float32Array(size * size).fill(level === 0 ? 8 : 4);
            };
            const heights = CLIPMAPS.CreateSourceFromTiles(getTile, { tileSize: 32, spacing: 1 });
            const paint = ({ height }) => kit.merge({ x: kit.scale(height, 0.1) }).xyzOut;
            const stage = await kit.cachedStageAsync(paint, { terrain: { heights } });
            const { terrain, scene } = stage;
            const errors = new Set();
            CLIPMAPS.ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => errors.add(message));
            const red = () => stage.capture()[4 * (32 * 64 + 32)];
            const untilAsync = async (isDone) => {
                const seen = [];
                for (const end = performance.now() + 60000; !isDone(seen.at(-1)) && performance.now() < end;) {
                    await kit.pauseAsync(5);
                    seen.push(red());
                }
                return seen;
            };
            const isNear = (value) => (seen) => Math.abs(seen - value) < 2;
            terrain.focus = new BABYLON.Vector3(0, 8, 0);
            stage.use();
            await scene.whenReadyAsync();
            const waiting = (await untilAsync(isNear(102))).at(-1);
            globalThis.openGate();
            const arriving = [waiting, ...(await untilAsync(isNear(204)))];
            const step = Math.max(...arriving.slice(1).map((value, at) => Math.abs(value - arriving[at])));

            terrain.focus.x = 2000;
            kit.lookDown(stage, [2000, 0], 16, 100);
            await untilAsync(() => errors.size > 0 && stage.cache().isSettled);
            const failed = red();
            isFailing = false;
            return { waiting, arrived: arriving.at(-1), step, failed, mended: (await untilAsync(isNear(204))).at(-1) };
        });
        const near = (value) => expect.closeTo(value, -0.6);
        expect(result).toMatchObject({ waiting: near(102), arrived: near(204), failed: near(102), mended: near(204) });
        expect(result.step).toBeLessThan(30);
    });
});
