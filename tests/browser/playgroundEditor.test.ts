import { expect, test } from "@jest/globals";
import { EditorDriver } from "../../scripts/editorDriver.js";
import { propertyLine, selectClipmap } from "../support/inspector.js";
import { usePlayground } from "../support/playground.js";

const playground = usePlayground({ isSharp: true });

/** Without a GPU, the render loops would take all the processor. */
const stopDrawing = (page) =>
    page.evaluate(() => {
        scene.getEngine().stopRenderLoop();
        scene.getEngine().setHardwareScalingLevel(6);
        globalThis.BABYLON?.NodeEditor?._CurrentState._previewManager._engine.stopRenderLoop();
    });

async function whenOpen(page) {
    await page.waitForFunction(() => globalThis.BABYLON?.NodeEditor?._CurrentState?._previewManager?._camera);
    await stopDrawing(page);
}

async function openEditor(query) {
    const { page, problems } = await playground.open(`/editor/${query}`, { viewport: { width: 1366, height: 680 } });
    await whenOpen(page);
    const picture = () =>
        page.evaluate(async () => {
            const engine = scene.getEngine();
            terrain.material.allowShaderHotSwapping = false;
            await Promise.all([terrain.whenSettledAsync(), scene.whenReadyAsync()]);
            engine.beginFrame();
            scene.render();
            engine.endFrame();
            const context = new OffscreenCanvas(64, 64).getContext("2d");
            context.drawImage(engine.getRenderingCanvas(), 0, 0, 64, 64);
            return [...context.getImageData(0, 0, 64, 64).data];
        });
    return { page, problems, picture, editor: new EditorDriver(page) };
}

const changedShare = (a, b) => a.filter((value, at) => Math.abs(value - b[at]) > 8).length / a.length;

test("the Editor page opens offline on the terrain's own material, readable, and keeps a wire on the other back end", async () => {
    const { page, picture, editor } = await openEditor("");
    const view = await editor.canvas.boundingBox();
    const boxes = await Promise.all(
        (await editor.nodes.filter({ visible: true }).all()).map((node) => node.boundingBox()),
    );
    const overlap = (a, b) =>
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes).toHaveLength(10);
    expect(boxes.filter((box) => box.x + box.width > view.x + view.width || !overlap(box, view))).toEqual([]);
    expect(boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([]);

    expect((await page.locator("#propertyTab").boundingBox()).height).toBeGreaterThan(12 * 30);

    const before = await picture();
    await editor.drag("ClipmapMorphFactor", 420, 460);
    expect(await picture()).toEqual(before);
    await editor.wire(["ClipmapMorphFactor", "factor"], ["fragment output", "rgb"]);
    const wired = await picture();
    expect(changedShare(before, wired)).toBeGreaterThan(0.2);

    await editor.deselect();
    await Promise.all([page.waitForURL(/engine=webgpu/), editor.list("Engine").selectOption({ label: "WebGPU" })]);
    await whenOpen(page);
    expect(await page.evaluate(() => scene.getEngine().isWebGPU)).toBe(true);
    await editor.list("Engine").locator("option:checked", { hasText: "WebGPU" }).waitFor({ state: "attached" });
    expect(await page.inputValue("#graph")).toBe("Your graph 1");
    expect(changedShare(wired, await picture())).toBeLessThan(0.03);

    // The starters, on WebGPU. The graph wired by hand draws the default terrain, and level colours do not.
    await page.selectOption("#graph", "Level colours");
    expect(changedShare(before, await picture())).toBeGreaterThan(0.2);
    await page.selectOption("#graph", "Cached noise");
    expect(changedShare(before, await picture())).toBeGreaterThan(0.2);
    expect(await page.evaluate(() => terrain.getMap("cache").stats.totalUploadedBytes)).toBeGreaterThan(0);
    await page.selectOption("#graph", "Topographic map");
    expect(changedShare(before, await picture())).toBeGreaterThan(0.2);
    await page.selectOption("#graph", "Wired by hand");
    expect([await editor.node("ring").count(), await editor.node("terrain").count()]).toEqual([1, 0]);
    expect(changedShare(before, await picture())).toBeLessThan(0.03);
    await page.selectOption("#graph", "Your graph 1");
    expect(changedShare(wired, await picture())).toBeLessThan(0.03);
});

test("the Editor page's list follows the graph, and its banner names what is missing", async () => {
    const { page, problems, picture, editor } = await openEditor("?engine=webgpu");
    const whenListed = (name) => page.waitForFunction((name) => document.querySelector("#graph").value === name, name);
    const banner = page.getByRole("alert");
    const stock = await editor.download("Save");
    await editor.select("terrain");
    await page.keyboard.press("Delete");
    expect(await banner.innerText()).toMatch(/must take its position from a ClipmapTerrainBlock/);
    await whenListed("Your graph 1");
    await page.keyboard.press("Control+z");
    await whenListed("Default terrain");
    expect(await banner.count()).toBe(0);

    // A block for which the page has to make something to read.
    const before = await picture();
    await editor.drag("DistanceFieldOcclusion", 420, 420);
    await editor.wire(["DistanceFieldOcclusion", "occlusion"], ["fragment output", "rgb"]);
    expect(changedShare(before, await picture())).toBeGreaterThan(0.2);
    expect(await banner.count()).toBe(0);
    await whenListed("Your graph 2");

    // Neither of these writes over it.
    await editor.load(stock.replace("snow line", "snow limit"));
    await whenListed("Your graph 3");
    await page.getByRole("button", { name: "Reset to default" }).click();
    await whenListed("Default terrain");
    await page.selectOption("#graph", "Your graph 2");
    expect(await editor.node("DistanceFieldOcclusion").count()).toBe(1);
    await page.getByRole("button", { name: "Forget" }).click();
    expect(await page.locator("#graph option", { hasText: "Your" }).allInnerTexts()).toEqual([
        "Your graph 1",
        "Your graph 3",
    ]);
    expect(problems.splice(0)).toEqual([expect.stringContaining("Node material build failed")]);
});

test("without WebGPU, the Editor page says so and waits for nothing", async () => {
    const { page } = await playground.open("/editor/?engine=webgpu", {}, (page) =>
        page.addInitScript(() => delete Navigator.prototype.gpu),
    );
    expect(await page.getByRole("alert").innerText()).toMatch(/no WebGPU/);
    expect(await page.getByText("Bundling").count()).toBe(0);
});

test("the first page's button opens the Inspector, which agrees with the page, and closes it", async () => {
    const { page, problems } = await playground.open("/fly/?look=plain", { viewport: { width: 1000, height: 600 } });
    await page.waitForFunction(() => globalThis.terrain);
    await stopDrawing(page);
    await page.getByRole("button", { name: "Inspector" }).click();
    await selectClipmap(page, "terrain");
    await propertyLine(page, "Debug view").getByRole("combobox").click();
    await page.getByRole("listbox").getByText("Wireframe").click();
    expect(await page.evaluate(() => terrain.debugView)).toBe("wireframe");
    const [inInspector] = /[\d.]+ MB/.exec(await propertyLine(page, "GPU memory").innerText());
    await page.locator("#stats", { hasText: inInspector }).waitFor({ timeout: 20_000 });
    await page.getByRole("button", { name: "Close the Inspector" }).click();
    await page.locator("main #inspector").waitFor();
    expect(await page.inputValue("#view")).toBe("wireframe");
    // The Inspector's own style sheet earns this warning.
    expect(problems.splice(0).filter((problem) => !/slider-vertical/.test(problem))).toEqual([]);
});

test("the Editor page writes over no other tab's graph, and does not forget it", async () => {
    const { page, editor } = await openEditor("");
    const whenListed = (name) => page.waitForFunction((name) => document.querySelector("#graph").value === name, name);
    const stored = (name) => page.evaluate((name) => localStorage[`clipmaps graph: ${name}`], name);
    const changeElsewhere = async (name) => {
        const json = (await stored(name)).replace("snow line", "snow limit");
        await page.evaluate(([name, json]) => (localStorage[`clipmaps graph: ${name}`] = json), [name, json]);
        return json;
    };
    await editor.drag("ClipmapMorphFactor", 420, 460);
    await whenListed("Your graph 1");
    const first = await changeElsewhere("Your graph 1");
    await editor.wire(["ClipmapMorphFactor", "factor"], ["fragment output", "rgb"]);
    await whenListed("Your graph 2");
    const second = await changeElsewhere("Your graph 2");
    await page.getByRole("button", { name: "Forget" }).click();
    expect([await stored("Your graph 1"), await stored("Your graph 2")]).toEqual([first, second]);
    await page.selectOption("#graph", "Your graph 2");
    await page.getByRole("button", { name: "Forget" }).click();
    expect(await stored("Your graph 2")).toBeUndefined();
});
