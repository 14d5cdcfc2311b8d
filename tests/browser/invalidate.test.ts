import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run) => {
    test.each([
        ["a rectangle", { minX: -9, minZ: -3, maxX: 5, maxZ: 70 }],
        ["everything", undefined],
    ])("after %s of two functions is invalidated, a terrain and its cache equal new ones", async (_, rectangle) => {
        const result = await run(async (rectangle) => {
            const { minX, minZ, maxX, maxZ } = rectangle ?? { minX: -1e9, minZ: -1e9, maxX: 1e9, maxZ: 1e9 };
            const createAsync = async (state) => {
                const rise = (x, z) => (x >= minX && x <= maxX && z >= minZ && z <= maxZ ? state.rise : 0);
                const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => Math.sin(x / 3) + rise(x, z));
                const imagery = CLIPMAPS.CreateImageryFromFunction((x, z) => [20 * rise(x, z), 0, 0], { spacing: 0.7 });
                const paint = ({ worldPosition, height }) => {
                    const x = kit.wire(new CLIPMAPS.ClipmapTextureBlock("imagery"), { worldPosition }).value;
                    return kit.merge({ x, y: kit.scale(height, 0.1) }).xyzOut;
                };
                const stage = await kit.cachedStageAsync(paint, { terrain: { heights, imagery, gridSize: 31 } });
                stage.terrain.focus = new BABYLON.Vector3();
                return Object.assign(stage, { sources: [heights, imagery] });
            };
            const state = { rise: 1 };
            const changed = await createAsync(state);
            const before = await changed.showAsync();
            state.rise = 8;
            changed.sources.forEach((source) => source.invalidate(rectangle ?? undefined));
            const after = await changed.showAsync();
            const fresh = await createAsync(state);
            const picture = await fresh.showAsync();
            const [ours, theirs] = [await kit.texelsAsync(changed.cache()), await kit.texelsAsync(fresh.cache())];
            return {
                change: kit.difference(before, after).largest,
                error: kit.difference(after, picture).largest,
                wrong: [...theirs].filter(([key, value]) => ours.has(key) && ours.get(key) !== value).length,
            };
        }, rectangle);
        expect(result.change).toBeGreaterThan(100);
        expect(result).toMatchObject({ error: 0, wrong: 0 });
    });

    test("a planet shows a mountain that its function has gained on a corner of the cube", async () => {
        const result = await run(async () => {
            const at = 5000 / Math.sqrt(3);
            const createAsync = async (state) => {
                const sample = (x, y, z) => state.top * Math.max(0, 1 - Math.hypot(x - at, y - at, z - at) / 400);
                const stage = await kit.planetAsync(sample, { radius: 5000, spacing: 8 });
                new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Right(), stage.scene);
                kit.hover(stage, [...kit.cubeCorner, 1200]);
                return stage;
            };
            const state = { top: 0 };
            const changed = await createAsync(state);
            const before = await changed.settleAsync(changed.planet);
            state.top = 300;
            const [min, max] = [at - 400, at + 400];
            changed.heights.invalidate({ minX: min, minY: min, minZ: min, maxX: max, maxY: max, maxZ: max });
            const after = await changed.settleAsync(changed.planet);
            const fresh = await createAsync(state);
            return [before, await fresh.settleAsync(fresh.planet)].map((each) => kit.difference(after, each).largest);
        });
        expect(result[0]).toBeGreaterThan(30);
        expect(result[1]).toBeLessThanOrEqual(1);
    });
});
