import { expect, test } from "@jest/globals";
import { EditorDriver } from "../../scripts/editorDriver.js";
import { propertyLine, selectClipmap } from "../support/inspector.js";
import { usePlayground } from "../support/playground.js";

const playground = usePlayground();

/** Without a GPU, the render loops would take all the processor. */
const stopDrawing = (page) =>
    page.evaluate(() => {
        scene.getEngine().stopRenderLoop();
        scene.getEngine().setHardwareScalingLevel(6);
        globalThis.BABYLON?.NodeEditor?._CurrentState._previewManager._engine.stopRenderLoop();
    });

async function openEditor(query) {
    const { page } = await playground.open(`/editor/${query}`, { viewport: { width: 1700, height: 900 } });
    await page.waitForFunction(() => globalThis.BABYLON?.NodeEditor?._CurrentState?._previewManager?._camera);
    await stopDrawing(page);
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
    return { page, picture, editor: new EditorDriver(page) };
}

const changedShare = (a, b) => a.filter((value, at) => Math.abs(value - b[at]) > 8).length / a.length;

test("the Editor page opens offline on the terrain's own material, readable, and a wire shows at once", async () => {
    const { picture, editor } = await openEditor("");
    const view = await editor.canvas.boundingBox();
    const boxes = await Promise.all(
        (await editor.nodes.filter({ visible: true }).all()).map((node) => node.boundingBox()),
    );
    const overlap = (a, b) =>
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes).toHaveLength(10);
    expect(boxes.filter((box) => box.x + box.width > view.x + view.width || !overlap(box, view))).toEqual([]);
    expect(boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([]);

    const before = await picture();
    await editor.drag("ClipmapMorphFactor", 470, 600);
    expect(await picture()).toEqual(before);
    await editor.wire(["ClipmapMorphFactor", "factor"], ["fragment output", "rgb"]);
    expect(changedShare(before, await picture())).toBeGreaterThan(0.2);
});

test("on WebGPU, the graph wired by hand draws the default terrain, and level colours do not", async () => {
    const { page, picture, editor } = await openEditor("?engine=webgpu");
    const before = await picture();
    await page.selectOption("#graph", "Level colours");
    expect(changedShare(before, await picture())).toBeGreaterThan(0.2);
    await page.selectOption("#graph", "Wired by hand");
    expect([await editor.node("ring").count(), await editor.node("terrain").count()]).toEqual([1, 0]);
    expect(changedShare(before, await picture())).toBeLessThan(0.03);
});

test("the first page's button opens the Inspector, which can change the terrain", async () => {
    const { page, problems } = await playground.open("/fly/?look=plain", { viewport: { width: 1000, height: 600 } });
    await page.waitForFunction(() => globalThis.terrain);
    await stopDrawing(page);
    await page.getByRole("button", { name: "Inspector" }).click();
    await selectClipmap(page, "terrain");
    await propertyLine(page, "Debug view").getByRole("combobox").click();
    await page.getByRole("listbox").getByText("Wireframe").click();
    expect(await page.evaluate(() => terrain.debugView)).toBe("wireframe");
    // The Inspector's own style sheet earns this warning.
    expect(problems.splice(0).filter((problem) => !/slider-vertical/.test(problem))).toEqual([]);
});
