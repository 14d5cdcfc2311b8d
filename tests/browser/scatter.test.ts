import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();
beforeAll(() => context.page.addScriptTag({ url: "/page/scatters.js", type: "module" }));

function expectOnTheGround(gaps) {
    expect(gaps.count).toBeGreaterThan(200);
    expect(gaps.largest).toBeLessThan(0.02);
    // The heights that queries give would not have done.
    expect(gaps.medianOfQueries).toBeGreaterThan(0.5);
}

describeOnBothBackEnds(context, (run, backEnd) => {
    test("instances stand on the drawn ground where it morphs, and as fine rings are switched off", async () => {
        const all = await run(async () => {
            const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.rough);
            const options = { x: 1e7, scaling: [2, 1.5, 1], useLargeWorldRendering: true };
            const { terrain, gapsAsync } = await scatters.platesAsync(heights, options);
            const results = [];
            for (const height of [-7, 45]) {
                terrain.focus.y = height;
                await terrain.whenSettledAsync();
                results.push({ ...(await gapsAsync()), rings: terrain.stats.rings });
            }
            return results;
        });
        all.forEach(expectOnTheGround);
        expect(all[1].rings).toBeLessThan(all[0].rings);
    });

    test("instances stand on the drawn ground while levels are late, and while they fade in", async () => {
        const all = await run(async () => {
            let open;
            const gate = new Promise((resolve) => (open = resolve));
            const tile = async ({ level, x, z, size, spacing }) => {
                await (level === 0 && x >= 0 && gate);
                return Float32Array.from({ length: size * size }, (_, at) =>
                    kit.grounds.rough(x + (at % size) * spacing, z + Math.floor(at / size) * spacing, spacing),
                );
            };
            const heights = CLIPMAPS.CreateSourceFromTiles(tile, { tileSize: 32 });
            const { terrain, render, gapsAsync } = await scatters.platesAsync(heights, {
                rightHanded: true,
                isLate: true,
            });
            const results = [await gapsAsync()];
            open();
            await terrain.retain(terrain.focus, 40).whenReadyAsync();
            [1, 2, 3].forEach(render);
            return [...results, { ...(await gapsAsync()), isSettled: terrain.isSettled }];
        });
        all.forEach(expectOnTheGround);
        expect(all[1].isSettled).toBe(false);
    });

    test.each([
        ["CascadedShadowGenerator", { type: "PBRMaterial", far: 1e7, useLargeWorldRendering: true }],
        ["ShadowGenerator", { type: "StandardMaterial", rightHanded: true }],
    ])("instances equal ordinary meshes, in fog and with a %s (%j)", async (generator, options) => {
        const result = await run(
            async ({ generator, options }) => {
                const forest = await scatters.forestAsync(options);
                const shadows = new BABYLON[generator](256, forest.sun);
                Object.assign(shadows, { bias: 0.005, normalBias: 0.05, usePercentageCloserFiltering: true });
                shadows.numCascades &&= 2;
                const lit = await forest.steadyAsync();
                forest.scatter.meshes.forEach((mesh) => shadows.addShadowCaster(mesh));
                const ours = await forest.steadyAsync();
                const pictures = [forest.dataUrl()];
                const { stats } = forest.scatter;
                forest.useCopies().forEach((mesh) => shadows.addShadowCaster(mesh));
                const stock = await forest.steadyAsync();
                return {
                    stats,
                    shadowed: kit.shareDiffering([ours, lit], 12),
                    differing: kit.shareDiffering([ours, stock], 12),
                    pictures: [...pictures, forest.dataUrl()],
                };
            },
            { generator, options },
        );
        result.pictures.forEach((picture, index) => savePicture(`scatter-${generator}-${backEnd}-${index}`, picture));
        expect(result.shadowed).toBeGreaterThan(0.05);
        expect(result.differing).toBeLessThan(0.005);
        expect(result.stats.drawnInstances).toBeLessThan(0.3 * result.stats.instances);
    });

    test("instances shrink away smoothly as the focus leaves, and come back after a lost context", async () => {
        const { areas, restored } = await run(async () => {
            const forest = await scatters.forestAsync({ type: "StandardMaterial", width: 96 });
            forest.terrain.meshes[0].isVisible = false;
            const before = await forest.steadyAsync();
            await forest.loseContextAsync();
            const restored = kit.difference(before, await forest.steadyAsync());
            forest.scatter.focus = forest.camera.position.add(new BABYLON.Vector3(50, 0, 0));
            const areas = Array.from({ length: 42 }, () => {
                forest.scatter.focus.x += 1;
                return 96 * 96 - kit.backgroundPixels(forest.capture());
            });
            return { areas, restored };
        });
        expect(restored.largest).toBe(0);
        expect(areas[0]).toBeGreaterThan(300);
        expect(areas.at(-1)).toBe(0);
        expect(Math.max(...areas.slice(1).map((area, at) => areas[at] - area))).toBeLessThan(0.15 * areas[0]);
    });
});
