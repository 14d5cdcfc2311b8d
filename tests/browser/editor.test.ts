import { afterEach, describe, expect, test } from "@jest/globals";
import { EditorDriver } from "../../scripts/editorDriver.js";
import { createHostedBlocks } from "../../src/editor/hostedBlocks.js";
import { blockClasses } from "../../src/blocks/clipmapBlock.js";
import { isForTerrains } from "../../src/editor/drop.js";
import "../../src/blocks/index.js";
import { openWatchedPage, savePicture, useLibraryPage } from "../support/browser.js";
import { loadEditor, stubEditorAssets } from "../support/editor.js";

const context = useLibraryPage({ isSharp: true });
const blocks = [...blockClasses.values()].map((blockClass) => new blockClass());
let opened;

async function openPage() {
    opened = await openWatchedPage(context.browser, { viewport: { width: 1500, height: 800 } });
    await stubEditorAssets(opened.page);
    await opened.page.goto(`${context.server.url}/page/blank.html`);
    await loadEditor(opened.page);
}

async function open(subject, backEnd = "WebGL2") {
    await openPage();
    await start(subject, backEnd);
    return { ...opened, editor: new EditorDriver(opened.page) };
}

const start = (subject, backEnd) =>
    opened.page.evaluate(
        async ([subject, backEnd]) => {
            kit.backEnd = backEnd;
            CLIPMAPS.InstallEditorBlocks();
            CLIPMAPS.InstallEditorBlocks();
            editorKit.show((await editorKit.stageAsync(subject)).material);
        },
        [subject, backEnd],
    );

/** The app's own picture, not the preview. */
const picture = () => opened.page.evaluate(async () => [...(await stage.settleAsync(stage.terrain ?? stage.map))]);
const changedShare = (a, b) => a.filter((value, at) => Math.abs(value - b[at]) > 8).length / a.length;

afterEach(async () => {
    await opened.page.context().close();
    expect(opened.problems).toEqual([]);
});

describe.each(["WebGL2", "WebGPU"])("on %s", (backEnd) => {
    test.each(["ground", "terrain"])("each block dropped on a %s's graph shows in the preview", async (subject) => {
        const { page, editor } = await open(subject, backEnd);
        const pictures = new Set();
        const names = blocks
            .filter((block) => isForTerrains(block) === (subject === "terrain"))
            .map(({ name }) => name);
        for (const name of names) {
            await editor.drag(name, 800, 60);
            await page.evaluate((name) => editorKit.viewAsync(name), name);
            const { colors, covered, dataUrl } = await page.evaluate(() => editorKit.previewAsync());
            savePicture(`preview ${name} ${backEnd}`, dataUrl);
            pictures.add(dataUrl);
            expect([name, colors >= 3, covered > 0.1]).toEqual([name, true, true]);
        }
        expect(pictures.size).toBe(names.length);
        expect(await page.locator("#frame-container > *").count()).toBe(0);
    });
});

test("a block that is dragged, wired and edited changes the terrain, and survives Save, Load and Generate code", async () => {
    const { page, editor } = await open("terrain");
    const grey = await picture();
    await editor.drag("ClipmapMorphFactor", 800, 60);
    await editor.wire(["ClipmapMorphFactor", "factor"], ["fragment", "rgb"]);
    const wired = await picture();
    expect(changedShare(grey, wired)).toBeGreaterThan(0.2);
    await editor.select("ClipmapMorphFactor");
    await editor.set("Blend start", 0.1);
    const edited = await picture();
    expect(changedShare(wired, edited)).toBeGreaterThan(0.2);
    const [saved, code] = [await editor.download("Save"), await editor.download("Generate code")];

    await page.reload();
    await loadEditor(page);
    await start("terrain", "WebGL2");
    expect(await picture()).toEqual(grey);
    await editor.load(saved);
    await editor.node("ClipmapMorphFactor").waitFor();
    expect(await picture()).toEqual(edited);

    await page.evaluate(async (code) => {
        // Generated code makes its material in the newest scene.
        const { terrain } = await editorKit.stageAsync("terrain");
        terrain.material = new Function(`${code}; return nodeMaterial`)();
    }, code);
    expect(await picture()).toEqual(edited);
});

test("a drop can be undone, and leaves the material's alpha mode alone", async () => {
    const { page, editor } = await open("ground");
    await editor.node("fragment").waitFor();
    await page.locator('#propertyTab div:has(> [title="Alpha mode"]) select').selectOption({ label: "Add" });
    const before = await editor.nodes.count();
    await editor.drag("ClipmapLevel", 800, 60);
    expect(await editor.nodes.count()).toBe(before + 4);
    expect(await page.evaluate(() => stage.material.alphaMode === BABYLON.Constants.ALPHA_ADD)).toBe(true);
    await page.keyboard.press("Control+z");
    expect(await editor.nodes.count()).toBe(before);
});

test("renaming a sampling block points it at the clipmap of that name, and a missing one is named", async () => {
    const { page, editor } = await open("ground");
    await page.evaluate(() => {
        stage.errors = [];
        CLIPMAPS.ClipmapManager.Get(stage.scene).onErrorObservable.add(({ message }) => stage.errors.push(message));
        for (const [name, color] of Object.entries({ red: [255, 0, 0], green: [0, 255, 0] })) {
            const source = CLIPMAPS.CreateImageryFromFunction(() => color, { spacing: 100 });
            stage.map = new CLIPMAPS.TextureClipmap(name, stage.scene, { source, stackSize: 16, levels: 1 });
            stage.map.focus = new BABYLON.Vector3(800, 0, 800);
        }
    });
    const middle = async () => (await picture()).slice(4 * (48 * 96 + 48)).slice(0, 3);
    await editor.drag("ClipmapTexture", 800, 60);
    await editor.wire(["ClipmapTexture", "rgb"], ["fragment", "rgb"]);
    expect(await page.evaluate(() => (stage.render(), stage.errors))).toEqual([
        expect.stringContaining('wants a TextureClipmap named "ClipmapTexture"'),
    ]);
    await editor.select("ClipmapTexture");
    await editor.set("Name", "red");
    expect(await middle()).toEqual([255, 0, 0]);
    await editor.set("Name", "green");
    expect(await middle()).toEqual([0, 255, 0]);

    await page.evaluate(
        (saved) => {
            stage.scene.getMeshByName("ground").material = BABYLON.NodeMaterial.Parse(JSON.parse(saved), stage.scene);
        },
        await editor.download("Save"),
    );
    expect(await middle()).toEqual([0, 255, 0]);
});

test("the pop-up of material.edit() has every block with a tooltip, and takes a drop", async () => {
    await openPage();
    const [popUp] = await Promise.all([
        opened.page.waitForEvent("popup"),
        opened.page.evaluate(async () => {
            editorKit.preparePreview();
            CLIPMAPS.InstallEditorBlocks();
            await (await editorKit.stageAsync("terrain")).material.edit();
        }),
    ]);
    const editor = new EditorDriver(popUp);
    for (const { name } of blocks) {
        expect(await editor.paletteEntry(name).getAttribute("title")).toMatch(/\w+ \w+/);
    }
    await editor.drag("ClipmapTexture", 400, 420);
    const sourceOfInput = () => stage.material.getBlockByName("ClipmapTexture").worldPosition.sourceBlock.name;
    expect(await opened.page.evaluate(sourceOfInput)).toBe("terrain");
    expect(await popUp.locator("#frame-container > *").count()).toBe(0);
    expect((await opened.page.evaluate(() => editorKit.previewAsync())).covered).toBeGreaterThan(0.1);
});

test("the files for the hosted editor import, and compute what the blocks do", async () => {
    const { page, editor } = await open("ground");
    for (const [name, file] of Object.entries(createHostedBlocks())) {
        await editor.importBlock(JSON.stringify(file));
        await editor
            .paletteEntry(name)
            .nth(1)
            .dragTo(editor.canvas, { targetPosition: { x: 650, y: 420 } });
    }
    const results = await page.evaluate(async () => {
        const imported = stage.material.attachedBlocks.filter((block) => block instanceof BABYLON.CustomBlock);
        const ground = stage.scene.getMeshByName("ground");
        kit.lookDown(stage, [0, 0], 64);
        const readAsync = kit.floatTarget(stage, 32);
        const results = [];
        for (const [original, size] of imported.flatMap((block) => [3, [5, 0.25]].map((size) => [block, size]))) {
            const pair = [original.clone(stage.scene), new CLIPMAPS[`${original.name}Block`]()];
            const uv = kit.attribute("uv");
            const values = { uv, position: kit.scale(uv, 9), center: [0.8, 0.3], ratio: size, spacing: size };
            Object.assign(values, { margin: 0.1, wrap: [1, 0], level: 2, radius: 7, factor: 0.3 });
            Object.assign(values, { blendStart: 0.2, blendEnd: 0.9 });
            Object.assign(values, { value: kit.split({ xyIn: uv }).x, interval: 0.21, width: 1.3 });
            Object.assign(values, { indexEvery: 2, indexWidth: 2.4 });
            Object.assign(pair[1], { blendStart: 0.2, blendEnd: 0.9 });
            for (const block of pair) {
                kit.wire(block, Object.fromEntries(block.inputs.map(({ name }) => [name, values[name]])));
            }
            for (const { name, type } of original.outputs) {
                // Both in one shader, which also shows that their functions' names do not clash.
                const [a, b] = pair.map((block) => block.getOutputByName(name));
                const isFloat = type === BABYLON.NodeMaterialBlockConnectionPointTypes.Float;
                const { xyzw } = kit.merge(isFloat ? { x: a, z: b } : { xyIn: a, zwIn: b });
                ground.material = kit.material(stage.scene, kit.meshWorldPosition(), xyzw);
                const pixels = await readAsync();
                const wrong = pixels.filter(([x, y, z, w]) => Math.abs(x - z) + Math.abs(y - w) > 1e-6).length;
                results.push([`${original.name}.${name}`, wrong, new Set(pixels.map(([x]) => x)).size > 2]);
            }
        }
        return results;
    });
    expect(results).toHaveLength(14);
    expect(results).toEqual(results.map(([name]) => [name, 0, true]));
});
