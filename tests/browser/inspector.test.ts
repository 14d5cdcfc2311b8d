import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { openWatchedPage, useLibraryPage } from "../support/browser.js";
import { buildInspectorBundle, loadInspector, propertyLine, selectClipmap } from "../support/inspector.js";

const context = useLibraryPage();
beforeAll(buildInspectorBundle);

describe.each(["WebGL2", "WebGPU"])("on %s", (backEnd) => {
    let page, problems;
    const line = (label) => propertyLine(page, label);
    const settle = () => page.evaluate(async () => void (await stage.settleAsync(stage.terrain)));

    /** The colours of a level's picture at its four corners: north-west, north-east, south-west, south-east. */
    async function corners(title) {
        const canvas = await page.getByRole("img", { name: title }).elementHandle();
        const read = (canvas) => {
            const at = (x, y) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
            return at(64, 64)[3] > 0 && [at(8, 8), at(120, 8), at(8, 120), at(120, 120)];
        };
        return (await page.waitForFunction(read, canvas, { polling: 200 })).jsonValue();
    }

    beforeAll(async () => {
        ({ page, problems } = await openWatchedPage(context.browser, { viewport: { width: 900, height: 900 } }));
        await page.goto(`${context.server.url}/page/blank.html`);
        await loadInspector(page);
        await page.evaluate(async (backEnd) => {
            kit.backEnd = backEnd;
            const { scene, look } = (globalThis.stage = await kit.stageAsync({ width: 32 }));
            // Highest in the north-east; red in the east and green in the north.
            const samples = Array.from({ length: 256 ** 2 }, (_, at) => ((at % 256) - 2 * (at >> 8)) / 100);
            const heights = CLIPMAPS.CreateHeightsFromArray(samples, { width: 256, height: 256 });
            const imagery = CLIPMAPS.CreateImageryFromFunction((x, z) => [x > 0 ? 200 : 0, z > 0 ? 100 : 0, 50]);
            stage.terrain = new CLIPMAPS.ClipmapTerrain("hills", scene, { heights, gridSize: 31 });
            stage.map = new CLIPMAPS.TextureClipmap("<b>map", scene, { source: imagery, stackSize: 64, levels: 1 });
            look([0, 2, 0], [0, 0, 9]);
            const containerElement = document.body.appendChild(document.createElement("div"));
            containerElement.style.cssText = "position: fixed; inset: 0";
            stage.inspector = CLIPMAPS.ShowClipmapInspector(scene, {
                containerElement,
                autoResizeEngine: false,
                disableTeachingMoments: true,
            });
        }, backEnd);
        await settle();
    });

    afterAll(async () => {
        await page.close();
        expect(problems.filter((problem) => !/willReadFrequently|slider-vertical/.test(problem))).toEqual([]);
    });

    test("each level shows its window, its state and what the GPU holds", async () => {
        await selectClipmap(page, "hills", "hills heights");
        expect(await page.locator("figcaption").allInnerTexts()).toEqual([
            "Level 0\nComplete\n1 m a sample\nx 96 to 159\ny 96 to 159",
            "Level 1\nComplete\n2 m a sample\nx 32 to 95\ny 32 to 95",
            "Pyramid, levels 2 to 6\nComplete\n4 m a sample\nx 0 to 63\ny 0 to 63",
        ]);
        for (const title of ["Level 0", "Level 1", "Pyramid"]) {
            const [northWest, northEast, southWest, southEast] = (await corners(title)).map(([red]) => red);
            expect([northEast > northWest, northWest > southEast, southEast > southWest]).toEqual([true, true, true]);
        }
        const { gpuBytes } = await page.evaluate(() => stage.terrain.heightClipmap.stats);
        expect(await line("GPU memory").innerText()).toContain(`${(gpuBytes / 1000).toFixed(1)} kB`);

        await selectClipmap(page, "<b>map");
        await page.getByText("x -32 to 31").waitFor();
        const colors = [0, 1, 2, 3].map((corner) => [corner % 2 ? 200 : 0, corner < 2 ? 100 : 0, 50, 255]);
        expect(await corners("Level 0")).toEqual(colors);
    });

    test("a cache shows its levels, in the colours that were drawn into it", async () => {
        await page.evaluate(() => {
            const paint = ({ uv }) =>
                kit.cacheOf(kit.merge({ xyIn: uv }).xyzOut, { spacing: 2, stackSize: 64, content: 1 }).rgb;
            stage.terrain.material = kit.terrainMaterial(stage.scene, "the terrain block", paint);
        });
        await settle();
        await selectClipmap(page, "hills", "hills cache");
        await page.getByText("4 m a sample").waitFor();
        const colors = [0, 1, 2, 3].map((corner) => [corner % 2 ? 241 : 18, corner < 2 ? 237 : 14, 0, 255]);
        expect(await corners("Pyramid")).toEqual(
            colors.map((color) => color.map((value) => expect.closeTo(value, -0.8))),
        );
        await page.evaluate(() => void (stage.terrain.material = null));
        await settle();
    });

    test("a volume shows a slice of each level, and counts its shapes", async () => {
        await page.evaluate(async () => {
            // Solid above and to the east of the middle.
            const generator = ([x, y]) => (x > 0 && y > 0 ? -1 : 1);
            const volume = new CLIPMAPS.VoxelClipmap("caves", stage.scene, { generator, levels: 2, resolution: 16 });
            volume.focus = BABYLON.Vector3.Zero();
            volume.addSphere({ radius: 1, position: [500, 0, 0] });
            await volume.whenSettledAsync();
        });
        await selectClipmap(page, "caves");
        await page.getByText("z -8 to 7").first().waitFor();
        expect((await corners("Level 1")).map(([red, , blue]) => red > blue)).toEqual([false, true, false, false]);
        expect(await line("Shapes").innerText()).toMatch(/\s1$/);
    });

    test("a debug view has the same colours under a strong sun as under no light", async () => {
        const { largest, colors } = await page.evaluate(async () => {
            stage.terrain.debugView = "levels";
            const unlit = await stage.settleAsync(stage.terrain);
            const sun = new BABYLON.DirectionalLight("sun", BABYLON.Vector3.Down(), stage.scene);
            sun.intensity = 4;
            const lit = await stage.settleAsync(stage.terrain);
            sun.dispose();
            stage.terrain.debugView = "none";
            return { ...kit.difference(unlit, lit), colors: new Set(new Uint32Array(lit.buffer)).size };
        });
        expect(largest).toBe(0);
        expect(colors).toBeGreaterThan(3);
    });

    if (backEnd === "WebGL2") {
        test("a distance field counts its instances as they come", async () => {
            await page.evaluate(() => {
                stage.field = new CLIPMAPS.GlobalDistanceField({ levels: 1, resolution: 16, cellSize: 1 });
                stage.addBall = () => void stage.field.add(CLIPMAPS.CreateSphereShape(2));
                stage.addBall();
                new CLIPMAPS.GlobalDistanceFieldTexture("field", stage.scene, { field: stage.field });
            });
            await selectClipmap(page, "field");
            expect(await line("Instances").innerText()).toMatch(/\s1$/);
            await page.evaluate(() => stage.addBall());
            await line("Instances").getByText("2", { exact: true }).waitFor();
        });

        test("the controls change the budget and the debug view, and freeze the focus", async () => {
            await selectClipmap(page, "hills");
            await line("Time a frame").locator("input").fill("3");
            await page.keyboard.press("Enter");
            await line("Debug view").getByRole("combobox").click();
            await page.getByRole("option", { name: "Level colours" }).click();
            const read = () => [CLIPMAPS.ClipmapManager.Get(stage.scene).budget.milliseconds, stage.terrain.debugView];
            expect(await page.evaluate(read)).toEqual([3, "levels"]);

            const center = async () => (await settle(), page.evaluate(() => stage.terrain.heightClipmap.center.x));
            await line("Freeze focus").getByRole("switch").click();
            await page.evaluate(() => void (stage.camera.position.x = 64));
            expect(await center()).toBe(0.5);
            await line("Freeze focus").getByRole("switch").click();
            expect(await center()).toBe(0.75);
            await page.getByText("x 160 to 223").waitFor();
        });

        test("the explorer follows clipmaps that come and go", async () => {
            await page.evaluate(() => {
                const source = CLIPMAPS.CreateHeightsFromFunction(() => 0);
                new CLIPMAPS.TextureClipmap("late", stage.scene, { source, stackSize: 16 });
                stage.terrain.dispose();
            });
            await page.getByText("hills heights", { exact: true }).waitFor({ state: "detached" });
            await selectClipmap(page, "late");
            await page.getByText("Level 9").waitFor();
            expect(await page.locator("figure").count()).toBe(10);
        });
    }

    test("closing the Inspector lets a frozen focus follow the camera again", async () => {
        await selectClipmap(page, "<b>map");
        await line("Freeze focus").getByRole("switch").click();
        const [before, frozen, closed] = await page.evaluate(async () => {
            const centerAsync = async () => (await stage.settleAsync(stage.map), stage.map.center.x);
            const before = await centerAsync();
            stage.camera.position.x += 32;
            const frozen = await centerAsync();
            await stage.inspector.dispose();
            return [before, frozen, await centerAsync()];
        });
        expect([frozen, closed]).toEqual([before, before + 0.5]);
    });
});
