// What a newcomer does to a terrain's default graph, on one page for each back end.
import { afterAll, afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { EditorDriver } from "../../scripts/editorDriver.js";
import { openWatchedPage, useLibraryPage } from "../support/browser.js";
import { loadEditor, stubEditorAssets } from "../support/editor.js";
import { codeBlocks } from "../support/manual.js";

const context = useLibraryPage({ isSharp: true });

describe.each(["WebGL2", "WebGPU"])("on %s", (backEnd) => {
    let page, problems, editor, first, stock;
    const picture = () =>
        page.evaluate(async () => [...new Uint32Array((await stage.settleAsync(stage.terrain)).buffer)]);
    const changedShare = (a, b) => a.filter((pixel, at) => pixel !== b[at]).length / a.length;
    const undo = () => page.keyboard.press("Control+z");
    const reset = () => page.getByRole("button", { name: "Reset to default" }).click();

    /** Drops a block, and colours the terrain by one output of what arrives. */
    async function show(name, output) {
        await editor.drag(name, 760, 320);
        await editor.wire(output, ["fragment output", "rgb"]);
    }

    beforeAll(async () => {
        ({ page, problems } = await openWatchedPage(context.browser, { viewport: { width: 1500, height: 900 } }));
        page.setDefaultTimeout(30_000);
        editor = new EditorDriver(page);
        await stubEditorAssets(page);
        await page.goto(`${context.server.url}/page/blank.html`);
        await loadEditor(page);
        await page.evaluate(async (backEnd) => {
            kit.backEnd = backEnd;
            const { material, scene } = await editorKit.stageAsync("default terrain");
            stage.errors = [];
            CLIPMAPS.ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => stage.errors.push(message));
            Object.assign(material.getBlockByName("snow line"), { name: "low snow", value: 5 });
            const places = { terrain: [20, 20], "fragment output": [300, 20] };
            const locations = material.attachedBlocks.map(({ name, uniqueId: blockId }) => {
                const [x, y] = places[name] ?? [-400, 0];
                return { blockId, x, y };
            });
            material.editorData = { locations };
            CLIPMAPS.InstallEditorBlocks();
            editorKit.show(material);
        }, backEnd);
        await editor.node("terrain").waitFor();
        await page.waitForFunction(() => BABYLON.NodeEditor._CurrentState._previewManager._material);
        [first, stock] = [await picture(), await editor.download("Save")];
    });

    afterEach(async () => {
        expect([...problems.splice(0), ...(await page.evaluate(() => stage.errors.splice(0)))]).toEqual([]);
    });
    afterAll(() => page.context().close());

    test("the preview opens on the graph", async () => {
        expect(await page.evaluate(() => editorKit.previewedAsync())).toContain("low snow");
    });

    test("undo and redo bring back every value and wire", async () => {
        await show("ClipmapMorphFactor", ["ClipmapMorphFactor", "factor"]);
        const wired = await picture();
        expect(changedShare(first, wired)).toBeGreaterThan(0.2);
        await undo();
        expect(await picture()).toEqual(first);
        await page.keyboard.press("Control+y");
        expect(await picture()).toEqual(wired);
        await undo();
        await undo();
        const values = (json) =>
            JSON.parse(json).blocks.map(({ name, value, colorSteps }) => [name, value, colorSteps]);
        expect(values(await editor.download("Save"))).toEqual(values(stock));
    });

    test("a dropped level and stack UV follow the clipmap's focus and windows", async () => {
        await show("ClipmapLevel", ["level as colour"]);
        const bands = await picture();
        await page.evaluate(() => void (stage.terrain.focus = new BABYLON.Vector3(40, 0, 0)));
        expect(changedShare(bands, await picture())).toBeGreaterThan(0.1);
        await page.evaluate(() => void (stage.terrain.focus = null));
        await undo();
        await undo();

        await show("ClipmapStackUV", ["uv as colour", "xyz"]);
        const [drawn, expected] = await page.evaluate(async () => {
            stage.terrain.focus = new BABYLON.Vector3(20, 0, 12);
            stage.camera.position.set(20, 50, 11.99);
            stage.camera.setTarget(new BABYLON.Vector3(20, 0, 12));
            const middle = (await stage.settleAsync(stage.terrain)).slice(4 * (48 * 96 + 48));
            stage.terrain.focus = null;
            stage.look([0, 110, -70], [0, 0, 0]);
            // Sample t is stored at (t + N/2) mod N. The map's middle is sample 64, and N is 64.
            return [[middle[0] / 255, middle[1] / 255], [20, 12].map((offset) => ((64.5 + offset + 32) % 64) / 64)];
        });
        expect(drawn).toEqual(expected.map((share) => expect.closeTo(share, 1.5)));
        await undo();
        await undo();
    });

    test("a dropped fetch and ring position find the heights and the places that the terrain draws", async () => {
        const errorOf = (name, port) =>
            page.evaluate(
                async ([name, port]) => {
                    const { material, terrain } = stage;
                    const [own, dropped] = ["terrain", name].map((each) => material.getBlockByName(each));
                    const colorAsync = async (output) => {
                        const { rgb } = material.getBlockByName("fragment output");
                        const color =
                            output.name === "uv" ? kit.merge({ xyIn: output }).xyzOut : kit.scale(output, 0.03);
                        rgb.connectedPoint.disconnectFrom(rgb);
                        color.connectTo(rgb);
                        material.build();
                        return stage.settleAsync(terrain);
                    };
                    const expected = await colorAsync(port === "uv" ? own.uv : own.height);
                    const drawn = await colorAsync(dropped[port]);
                    return [kit.difference(expected, drawn).mean, new Set(drawn).size];
                },
                [name, port],
            );
        for (const [name, port] of [
            ["ClipmapFetch", "value"],
            ["ClipmapRingPosition", "uv"],
        ]) {
            await editor.drag(name, 760, 320);
            const [error, shades] = await errorOf(name, port);
            expect([name, error < 1, shades > 50]).toEqual([name, true, true]);
            await undo();
            await undo();
        }
    });

    test("a file that is no graph is refused, and Load and Reset to default can be undone", async () => {
        const unknown = stock.replace("BABYLON.LerpBlock", "BABYLON.OtherBlock");
        const files = { "not JSON": "<html>", "no blocks": '{"a":1}', "BABYLON.OtherBlock": unknown };
        for (const [reason, text] of Object.entries(files)) {
            await editor.load(text);
            expect(await editor.dismissDialog()).toContain(reason);
        }
        expect(await picture()).toEqual(first);

        await editor.load(stock.replace('"low snow"', '"loaded"'));
        await page.waitForFunction(() => stage.material.getBlockByName("loaded"));
        await reset();
        expect([await editor.node("terrain").count(), await editor.node("snow line (Float)").count()]).toEqual([1, 1]);
        expect(changedShare(first, await picture())).toBeGreaterThan(0.02);
        await undo();
        await undo();
        expect(await editor.node("low snow (Float)").count()).toBe(1);
        expect(await picture()).toEqual(first);
    });

    test("the Engine list shows the app's engine, and does not reload the page", async () => {
        await editor.deselect();
        const isWebGPU = backEnd === "WebGPU";
        expect(await editor.list("Engine").inputValue()).toBe(isWebGPU ? "1" : "0");
        await editor.list("Engine").selectOption(isWebGPU ? "0" : "1");
        expect(await editor.dismissDialog()).toContain("The app chooses the engine");
        expect(await editor.list("Engine").inputValue()).toBe(isWebGPU ? "1" : "0");
    });

    test("a missing clipmap is reported each time, and a deleted terrain block by its class", async () => {
        const errors = () => page.evaluate(() => (stage.render(), stage.render(), stage.errors.splice(0)));
        await editor.drag("ClipmapTexture", 760, 320);
        await editor.wire(["ClipmapTexture", "rgb"], ["fragment output", "rgb"]);
        await editor.select("ClipmapTexture");
        await page.evaluate(() => {
            const source = CLIPMAPS.CreateImageryFromFunction(() => [0, 200, 0], { spacing: 100 });
            stage.addMap = () => new CLIPMAPS.TextureClipmap("map", stage.scene, { source, stackSize: 16, levels: 1 });
            stage.material.getBlockByName("ClipmapTexture").clipmapName = "map";
        });
        for (let time = 0; time < 2; time++) {
            expect(await errors()).toEqual([expect.stringContaining('wants a TextureClipmap named "map"')]);
            await page.evaluate(async () => {
                const map = stage.addMap();
                await stage.settleAsync(map);
                map.dispose();
            });
        }
        await editor.select("terrain");
        await page.keyboard.press("Delete");
        expect(await errors()).toEqual([expect.stringContaining("from a ClipmapTerrainBlock")]);
        expect(problems.splice(0)).toEqual([expect.stringContaining("Node material build failed")]);
        await editor.load(stock);
        await editor.node("ClipmapTexture").waitFor({ state: "detached" });
        expect(await picture()).toEqual(first);
    });

    test("generated code runs beside the app's own variables, and a saved graph loads with one call", async () => {
        await page.evaluate(
            (code) => {
                // Generated code makes its material in the newest scene, and the preview's is newer than the app's.
                BABYLON.EngineStore._LastCreatedScene = stage.scene;
                const app = "const { terrain, scene } = stage, heights = 0, view = 0, fog = 0;";
                new Function(`${app} ${code} terrain.material = nodeMaterial;`)();
            },
            await editor.download("Generate code"),
        );
        expect(await picture()).toEqual(first);
        await page.evaluate(async (json) => {
            stage.terrain.material = await CLIPMAPS.LoadGraphAsync(URL.createObjectURL(new Blob([json])), stage.scene);
        }, stock);
        expect(await picture()).toEqual(first);
    });

    test("the manual's terrain wired by hand draws what the terrain block does", async () => {
        const { code } = codeBlocks.find(({ file, code }) => file === "docs/blocks.md" && code.includes("heightAt"));
        const { mean } = await page.evaluate(async (code) => {
            const { scene, engine, terrain } = stage;
            const normal = ({ normal }) => kit.split({ xyzw: normal }).xyzOut;
            terrain.material = kit.terrainMaterial(scene, "the terrain block", normal);
            const expected = await stage.settleAsync(terrain);
            terrain.material = null;
            new Function("scope", `with (scope) { ${code} }`)({ ...BABYLON, ...CLIPMAPS, scene, engine, terrain });
            return kit.difference(expected, await stage.settleAsync(terrain));
        }, code);
        expect(mean).toBeLessThan(2);
    });
});
