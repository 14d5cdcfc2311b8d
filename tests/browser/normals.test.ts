import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

/** Runs in the page: defines `slopesAsync`, whose `readAsync` gives each pixel's drawn slope and place, seen from above. */
function defineSlopes() {
    globalThis.slopesAsync = async (
        heights,
        { half = 12, size = 96, blocks = "the terrain block", ...options } = {},
    ) => {
        const stage = await kit.stageAsync({ width: 4 });
        const material = kit.terrainMaterial(stage.scene, blocks, ({ normal, worldPosition }) => {
            const [up, place] = [normal, worldPosition].map((xyzw) => kit.split({ xyzw }));
            const over = (left) => kit.wire(new BABYLON.DivideBlock("over"), { left, right: up.y }).output;
            return kit.merge({ x: over(up.x), y: over(up.z), z: place.x, w: place.z }).xyzw;
        });
        const levels = heights.width === Infinity ? 5 : undefined;
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
            heights,
            gridSize: 63,
            levels,
            material,
            ...options,
        });
        terrain.focus = BABYLON.Vector3.Zero();
        kit.lookDown(stage, [0, 0], half);
        const pixelsAsync = kit.floatTarget(stage, size);
        const readAsync = async () =>
            (await pixelsAsync()).map((pixel) => pixel && [-pixel[0], -pixel[1], pixel[2], pixel[3]]);
        return { stage, terrain, readAsync };
    };
    /** The largest error of any pixel's slope, against `slopeAt(x, z)`. */
    globalThis.worst = (pixels, slopeAt) =>
        Math.max(...pixels.map(([east, north, x, z]) => Math.hypot(east - slopeAt(x, z)[0], north - slopeAt(x, z)[1])));
}

describeOnBothBackEnds(context, (run) => {
    const runWithSlopes = async (fn, argument) => (await run(defineSlopes), run(fn, argument));

    test.each([
        ["the terrain block", 1, 1],
        ["the small blocks", 1, 1],
        ["the terrain block", 1000, 1],
        ["the terrain block", 1, 1e-3],
        ["the terrain block", 1e6, 1],
        ["the terrain block", 1e-6, 1],
    ])("a bowl has no facets or bands (%s, scaling.y %d, steepness %d)", async (blocks, scale, steepness) => {
        const error = await runWithSlopes(
            async ({ blocks, scale, steepness }) => {
                const bowl = (x, z) => (steepness * (0.02 * x * x + 0.01 * x * z)) / scale;
                const { terrain, readAsync } = await slopesAsync(CLIPMAPS.CreateHeightsFromFunction(bowl), { blocks });
                terrain.scaling.y = scale;
                await terrain.whenSettledAsync();
                return worst(await readAsync(), (x, z) =>
                    [0.04 * x + 0.01 * z, 0.01 * x].map((slope) => steepness * slope),
                );
            },
            { blocks, scale, steepness },
        );
        // A facet would be 0.02 off, and a band of 8 bits 0.004.
        expect(error / steepness).toBeLessThan(0.0006);
    });

    test("ridges four samples apart keep most of their slope, along the grid and askew", async () => {
        const kept = await runWithSlopes(async () => {
            const turn = Math.PI / 2;
            const kept = [];
            for (const askew of [0, 1]) {
                const ridges = (x, z) => Math.sin(turn * (x + askew * z)) / turn;
                const { terrain, readAsync } = await slopesAsync(CLIPMAPS.CreateHeightsFromFunction(ridges));
                await terrain.whenSettledAsync();
                const pixels = await readAsync();
                const inPhase = pixels.map(([east, , x, z]) => east * Math.cos(turn * (x + askew * z)));
                kept.push((2 * inPhase.reduce((sum, each) => sum + each)) / pixels.length);
            }
            return kept;
        });
        // The gradient of a quadratic B-spline keeps 0.73 and 0.53.
        expect(kept[0]).toBeGreaterThan(0.72);
        expect(kept[1]).toBeGreaterThan(0.51);
    });

    test("an edit's slopes are drawn in the next frame, also after a lost context, and go with its undoing", async () => {
        const errors = await runWithSlopes(async () => {
            const { stage, terrain, readAsync } = await slopesAsync(CLIPMAPS.CreateHeightsFromFunction(() => 0));
            await terrain.whenSettledAsync();
            await readAsync();
            const ramp = Array.from({ length: 41 * 41 }, (_, at) => 0.25 * (at % 41));
            await terrain.edits.setHeightsAsync({ x: -20, z: -20, columns: 41, rows: 41 }, ramp);
            const errors = [worst(await readAsync(), () => [0.25, 0])];
            await stage.loseContextAsync();
            await terrain.whenSettledAsync();
            errors.push(worst(await readAsync(), () => [0.25, 0]));
            terrain.edits.undo();
            return [...errors, worst(await readAsync(), () => [0, 0])];
        });
        expect(Math.max(...errors)).toBeLessThan(1e-5);
    });

    test.each([
        [15, [0, 1, 2, 3, 4]],
        [63, [0, 1, 2, 3, 4]],
        [15, [1]],
    ])("late tiles show no stale slope and no pop, in flight (gridSize %d, levels %j)", async (gridSize, late) => {
        const result = await runWithSlopes(
            async ({ gridSize, late }) => {
                const held = [];
                let isLate = false;
                // Far away, level n slopes northward by n. What is left over from the start slopes eastward.
                const tile = async ({ level, x, z, size, spacing }) => {
                    await (isLate && late.includes(level) && new Promise((resolve) => held.push(resolve)));
                    const at = (index) =>
                        x > 5000 ? level * (z + Math.floor(index / size) * spacing) : (index % size) * spacing;
                    return Float32Array.from({ length: size * size }, (_, index) => 0.01 * at(index));
                };
                const heights = CLIPMAPS.CreateSourceFromTiles(tile, {
                    spacing: 1,
                    channels: 1,
                    tileSize: late.length > 1 ? 32 : 64,
                });
                const { stage, terrain, readAsync } = await slopesAsync(heights, { gridSize, size: 64 });
                await terrain.whenSettledAsync();
                isLate = true;
                terrain.focus.x = 20_000;
                kit.lookDown(stage, [20_000, 0], 30);
                const frames = [];
                for (let frame = 0; frame < 900 && (frame < 30 || !terrain.isSettled); frame++) {
                    terrain.focus.z += frame < 60 ? 0.2 : 0;
                    frames.push(await readAsync());
                    await kit.pauseAsync();
                    // Out of order, and a few at a time.
                    held.splice(frame % 2 ? -3 : 0, frame < 20 ? 0 : 3).forEach((resolve) => resolve());
                }
                const whole = frames.slice(frames.findIndex((pixels) => pixels.every(Boolean)));
                const largest = (measure) =>
                    Math.max(
                        ...whole.map((pixels, frame) =>
                            Math.max(...pixels.map((pixel, at) => measure(pixel, whole[frame - 1]?.[at] ?? pixel))),
                        ),
                    );
                heights.dispose();
                return {
                    stale: largest(([east]) => Math.abs(east)),
                    levelsInOneFrame: largest(([, north], [, before]) => 100 * Math.abs(north - before)),
                    levels: [whole[0], whole.at(-1)].map((pixels) => Math.round(100 * pixels[44 * 64 + 32][1])),
                };
            },
            { gridSize, late },
        );
        expect(result.stale).toBeLessThan(1e-5);
        expect(result.levels).toEqual([expect.any(Number), 0]);
        expect(result.levels[0]).toBeGreaterThan(Math.max(...late));
        // Five levels that start ten-frame fades at once move by 5 − (0.9 + … + 0.9⁵), as the ground does. A pop is 5.
        expect(result.levelsInOneFrame).toBeLessThan(1.35);
    });

    test("a coarse level that fails takes nothing from the shading of finer ones", async () => {
        const { whileFailed, afterwards } = await runWithSlopes(async () => {
            let isDown = true;
            const tile = ({ level, x, size, spacing }) =>
                level === 3 && isDown
                    ? Promise.reject(new Error("It is down."))
                    : Float32Array.from({ length: size * size }, (_, at) =>
                          level ? 0 : 0.5 * (x + (at % size) * spacing),
                      );
            const heights = CLIPMAPS.CreateSourceFromTiles(tile, { spacing: 1, channels: 1, tileSize: 128 });
            const { stage, terrain, readAsync } = await slopesAsync(heights, { size: 32 });
            CLIPMAPS.ClipmapManager.Get(stage.scene).onErrorObservable.add(() => {});
            const errorAsync = async () => worst((await readAsync()).filter(Boolean), () => [0.5, 0]);
            for (let frame = 0; frame < 80; frame++) {
                await kit.pauseAsync();
                await readAsync();
            }
            const whileFailed = await errorAsync();
            isDown = false;
            await terrain.whenSettledAsync();
            const afterwards = [await errorAsync(), /CLIPMAP_GAPS/.test(terrain.material.getEffect().defines)];
            heights.dispose();
            return { whileFailed, afterwards };
        });
        expect(Math.abs(whileFailed)).toBeLessThan(1e-4);
        expect(afterwards).toEqual([expect.closeTo(0, 4), false]);
    });

    test("the default material's palette is Babylon's gradient", async () => {
        const { difference, shades } = await run(async () => {
            const stage = await kit.stageAsync({ width: 256, height: 4 });
            const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => 1500 + 15 * x + 0 * z, { spacing: 4 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 63, levels: 3 });
            new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(-15, 1, 0), stage.scene);
            terrain.focus = BABYLON.Vector3.Zero();
            kit.lookDown(stage, [0, 0], 128);
            const ours = await stage.settleAsync(terrain);
            const { shaderLanguage } = terrain.material;
            terrain.material = BABYLON.NodeMaterial.Parse(
                terrain.material.serialize(),
                stage.scene,
                "",
                shaderLanguage,
            );
            const stock = await stage.settleAsync(terrain);
            const isStock = terrain.material.getBlockByName("rock").constructor === BABYLON.GradientBlock;
            return { difference: isStock && kit.difference(ours, stock).largest, shades: new Set(ours).size };
        });
        expect(shades).toBeGreaterThan(60);
        expect([0, 1]).toContain(difference);
    });
});
