import { describe, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test("the default material is lit and fogged", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 320, height: 200 });
            const { scene } = stage;
            const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63, levels: 5 });
            const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
            stage.look([0, 45, 0], [0, 0, 90]);
            const lit = await stage.settleAsync(terrain);
            const picture = stage.dataUrl();
            sun.intensity = 0;
            const unlit = stage.capture();
            Object.assign(scene, { fogMode: 1, fogDensity: 1, fogColor: new BABYLON.Color3(0, 0, 1) });
            const fogged = await stage.settleAsync(terrain);
            const at = 4 * (190 * 320 + 160);
            return { picture, pixels: [lit, unlit, fogged].map((each) => [...each.subarray(at, at + 3)]) };
        });
        savePicture(`default-material-${backEnd}`, result.picture);
        const [lit, unlit, fogged] = result.pixels;
        expect(lit[1]).toBeGreaterThan(30);
        expect(unlit).toEqual([0, 0, 0]);
        expect(fogged).toEqual([0, 0, 255]);
    });

    test("late data costs detail, with no crack, no stale ground and no pop", async () => {
        const result = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const held = [];
            let isLate = false;
            // Each level lies 1 above the one before, on ground that differs from place to place.
            const plateau = (x) => (x > 5000 ? 500 : 0);
            const heights = CLIPMAPS.CreateSourceFromTiles(
                async ({ level, x, size }) => {
                    if (isLate && level < 4) {
                        await new Promise((resolve) => held.push(resolve));
                    }
                    return new Float32Array(size * size).fill(plateau(x) + level);
                },
                { spacing: 1, channels: 1 },
            );
            const material = kit.terrainMaterial(stage.scene, "the terrain block", kit.shades.position);
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                heights,
                gridSize: 31,
                levels: 5,
                material,
            });
            const readAsync = kit.floatTarget(stage, 64);
            const moveTo = (x) => {
                terrain.focus = new BABYLON.Vector3(x, 0, 0);
                kit.lookDown(stage, [x, 0], 60);
            };
            moveTo(0);
            await terrain.whenSettledAsync();
            const before = await readAsync();

            isLate = true;
            moveTo(100_000);
            const frames = [];
            const lowest = (pixels) => Math.min(...pixels.filter(Boolean).map((pixel) => pixel[1]));
            for (let frame = 0; frame < 600 && (frame < 30 || !terrain.isSettled); frame++) {
                frames.push(await readAsync());
                if (frame >= 30) {
                    // Out of order, and a few at a time.
                    held.splice(-2).forEach((resolve) => resolve());
                }
            }
            const whole = frames.slice(frames.findIndex((pixels) => pixels.every(Boolean)));
            const steps = whole
                .slice(1)
                .map((pixels, frame) => pixels.map((pixel, at) => Math.abs(pixel[1] - whole[frame][at][1])));
            return {
                lowestEver: Math.min(...frames.map(lowest)),
                lowestWhileLate: lowest(frames[29]),
                framesWithGaps: whole.filter((pixels) => !pixels.every(Boolean)).length,
                largestStep: Math.max(...steps.map((step) => Math.max(...step))),
                errorAtTheEnd: Math.max(...frames.at(-1).map((pixel, at) => Math.abs(pixel[1] - 500 - before[at][1]))),
            };
        });
        expect(result.lowestEver).toBeCloseTo(500, 2);
        expect(result.lowestWhileLate).toBeCloseTo(504, 2);
        expect(result.framesWithGaps).toBe(0);
        // Four levels that start ten-frame fades at once move the ground by 4 − (0.9 + 0.9² + 0.9³ + 0.9⁴). A pop is 4.
        expect(result.largestStep).toBeLessThanOrEqual(0.91);
        expect(result.errorAtTheEnd).toBeLessThan(0.01);
    });

    test("normalDetail says how far out the normals of a level reach", async () => {
        const reaches = await run(async () => {
            const stage = await kit.stageAsync({ width: 8 });
            // Only level 0 slopes.
            const heights = CLIPMAPS.CreateHeightsFromFunction((x, z, spacing) => (spacing === 1 ? 0.01 * z : 0));
            const readAsync = kit.floatTarget(stage, 256);
            kit.lookDown(stage, [0, 0], 128);
            const reaches = [];
            for (const normalDetail of [1, 2, 4]) {
                const material = kit.terrainMaterial(stage.scene, "the terrain block", kit.shades.normal);
                const options = { heights, gridSize: 63, levels: 4, normalDetail, material };
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, options);
                terrain.focus = BABYLON.Vector3.Zero();
                await terrain.whenSettledAsync();
                const row = (await readAsync()).slice(128 * 256, 129 * 256);
                reaches.push(row.filter((normal) => normal[2] < -0.005).length);
                terrain.dispose();
            }
            return reaches;
        });
        expect(reaches[0]).toBeGreaterThan(20);
        expect([reaches[1] / reaches[0], reaches[2] / reaches[1]].map(Math.round)).toEqual([2, 2]);
    });

    async function expectNoLeaksAsync({ views = 12, ...scenario }) {
        const leaks = await run(
            async ({ blocks, ground, gridSize, spacing, normalDetail, detail, isDressed, views }) => {
                const stage = await kit.stageAsync({ width: 400 });
                const original = CLIPMAPS.CreateHeightsFromFunction(kit.grounds[ground], {
                    spacing: spacing * 2 ** (detail?.levels ?? 0),
                });
                const heights = detail ? CLIPMAPS.CreateDetailedHeights(original, detail) : original;
                const material = kit.terrainMaterial(stage.scene, blocks, kit.shades.plain);
                const options = { heights, gridSize, normalDetail, levels: 6, material };
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, options);
                if (isDressed) {
                    await kit.dressAsync(terrain, { hasScatter: true });
                    terrain.material = null;
                }
                const reach = 2 * gridSize * spacing;
                const leaks = [];
                for (let view = 0; view < views; view++) {
                    // Whole and half cells are where rings snap.
                    const place = (seed) => (view < 4 ? (view - 2) / 2 : 80 * kit.hash(view, seed) - 40) * spacing;
                    const [x, z] = [place(1), place(2)];
                    terrain.focus = new BABYLON.Vector3(x, 0, z);
                    const y = ground === "cliff" ? 5000 : 3 * reach;
                    stage.camera.fov = (2 * reach) / y;
                    stage.camera.minZ = y / 2;
                    stage.look([x - 0.5 * reach, y, z + (kit.hash(view, 3) - 0.5) * reach], [x, 0, z]);
                    leaks.push(kit.backgroundPixels(await stage.settleAsync(terrain)));
                }
                return leaks;
            },
            { views, ...scenario },
        );
        expect(leaks).toEqual(Array(views).fill(0));
    }

    async function expectNoPopsAsync({ ringsLost = 0, ...scenario }) {
        const { changes, rings } = await run(
            async ({ blocks, velocity, gridSize = 31, normalDetail, detail, isDressed, frames = 70 }) => {
                const stage = await kit.stageAsync({ width: 8 });
                const original = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, {
                    spacing: 2 ** (detail?.levels ?? 0),
                });
                const heights = detail ? CLIPMAPS.CreateDetailedHeights(original, detail) : original;
                const material = kit.terrainMaterial(stage.scene, blocks, kit.shades.position);
                const options = { heights, gridSize, normalDetail, levels: 5, material };
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, options);
                if (isDressed) {
                    // The layers' green then takes the place of the height.
                    await kit.dressAsync(terrain, { hasScatter: false });
                    terrain.material = kit.layerMaterial(stage.scene, kit.layerShades.albedo);
                }
                CLIPMAPS.ClipmapManager.Get(stage.scene).budget.milliseconds = Infinity;
                const readAsync = kit.floatTarget(stage, 128);
                kit.lookDown(stage, [3, 2], velocity[1] ? 16 : 100);
                terrain.focus = new BABYLON.Vector3(-0.5, velocity[1] ? 26 : 0, -0.3);
                await terrain.whenSettledAsync();
                let before = await readAsync();
                const rings = [terrain.stats.rings];
                const changes = [];
                for (let frame = 0; frame < frames && terrain.stats.rings === rings[0]; frame++) {
                    terrain.focus.addInPlaceFromFloats(...velocity);
                    const now = await readAsync();
                    changes.push(Math.hypot(...now.map((pixel, at) => pixel[1] - before[at][1])));
                    before = now;
                }
                return { changes, rings: [...rings, terrain.stats.rings] };
            },
            scenario,
        );
        const median = changes.toSorted((a, b) => a - b)[changes.length >> 1];
        expect(median).toBeGreaterThan(0);
        expect(Math.max(...changes) / median).toBeLessThanOrEqual(1.5);
        expect(rings[0] - rings[1]).toBe(ringsLost);
    }

    describe.each(["the terrain block", "the small blocks"])("with %s", (blocks) => {
        test.each([
            ["rough", 63, 1],
            ["rough", 15, 0.1],
            ["cliff", 31, 1],
        ])("no background shows through %s ground (gridSize %d, spacing %d)", (ground, gridSize, spacing) =>
            expectNoLeaksAsync({ blocks, ground, gridSize, spacing }),
        );

        test.each([
            ["creeps", [0.11, 0, 0.07], 0],
            ["climbs until the finest ring is switched off", [0, 0.3, 0], 1],
        ])("no frame pops while the focus %s", (_, velocity, ringsLost) =>
            expectNoPopsAsync({ blocks, velocity, ringsLost }),
        );
    });

    describe.each([
        ["synthesized detail", { gridSize: 31, detail: { levels: 2, strength: 3 } }],
        ["detail, layers and scattering", { gridSize: 31, detail: { levels: 2 }, isDressed: true }],
        ["normalDetail 1", { gridSize: 63, normalDetail: 1 }],
        ["normalDetail 4", { gridSize: 31, normalDetail: 4 }],
    ])("with %s", (_, options) => {
        const blocks = "the terrain block";
        test("no background shows through", () =>
            expectNoLeaksAsync({ blocks, ground: "rough", spacing: 1, views: 5, ...options }));
        test("no frame pops", () => expectNoPopsAsync({ blocks, velocity: [0.11, 0, 0.07], frames: 36, ...options }));
    });
});
