// Regenerates docs/pictures: `npm run pictures`, or `npm run pictures -- blocks` (or mountains, canyon, planet, editor or inspector) for a part.
import fs from "node:fs";
import buildBundle from "../tests/support/buildBundle.js";
import { loadEditor, stubEditorAssets } from "../tests/support/editor.js";
import { selectClipmap } from "../tests/support/inspector.js";
import { launchChromium } from "./chromium.js";
import { EditorDriver } from "./editorDriver.js";
import { serveFiles } from "./fileServer.js";
import { startPlayground } from "./playgroundServer.js";

/** Saves a picture as WebP, which the page encodes. */
async function save(page, name, dataUrl) {
    const webp = await page.evaluate(async (src) => {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
        canvas.getContext("2d").drawImage(image, 0, 0);
        return canvas.toDataURL("image/webp", 0.7);
    }, dataUrl);
    fs.mkdirSync("docs/pictures", { recursive: true });
    fs.writeFileSync(`docs/pictures/${name}.webp`, Buffer.from(webp.split(",")[1], "base64"));
}

/** Draws the playground's scenes once each, as all their frames would be too slow without a GPU, and saves the page. */
async function screenshot(page, name, clip) {
    await page.evaluate(async () => {
        const preview = globalThis.BABYLON?.NodeEditor?._CurrentState._previewManager._scene;
        await terrain.whenSettledAsync();
        for (const each of [scene, preview].filter(Boolean)) {
            each.getEngine().stopRenderLoop();
            each.materials.forEach((material) => (material.allowShaderHotSwapping = false));
            await each.whenReadyAsync();
            each.render();
        }
    });
    await page.waitForTimeout(2000);
    await save(page, name, `data:image/png;base64,${(await page.screenshot({ clip })).toString("base64")}`);
}

async function openPlayground(path, viewport, server) {
    server ??= playground ??= await startPlayground();
    const page = await browser.newPage({ viewport, colorScheme: "dark" });
    page.setDefaultTimeout(300_000);
    await page.goto(server.origin + path);
    await page.waitForFunction(() => globalThis.terrain?.meshes[0].isVisible);
    await page.evaluate(() => scene.getEngine().stopRenderLoop());
    return page;
}

/** A page's first view at high quality, of which a software renderer takes a minute to draw one frame. */
async function saveShowcase(name, options, { path, prepare } = {}) {
    const server = await startPlayground({ ...options, query: { quality: "high" } });
    const page = await browser.newPage({ viewport: { width: 1280, height: 640 } });
    await page.addInitScript(() => void (window.requestAnimationFrame = () => 0));
    await page.goto(path ? server.origin + path : server.url);
    const isShown = () => (globalThis.terrain ?? globalThis.planet)?.meshes[0].isVisible;
    await page.waitForFunction(isShown, null, { polling: 200, timeout: 300_000 });
    await page.evaluate(prepare ?? "");
    const picture = await page.evaluate(async () => {
        scene.activeCamera.getViewMatrix(true);
        await Promise.all([scene.whenReadyAsync(true), ...manager._objects.map((each) => each.whenSettledAsync())]);
        scene.render();
        return scene.getEngine().getRenderingCanvas().toDataURL();
    });
    await save(page, name, picture);
    await page.close();
    await server.close();
}

const parts = {
    /** What the editor's preview shows of each block, as it arrives from the palette. */
    async blocks() {
        await buildBundle();
        const routes = { "/babylon": "node_modules/babylonjs", "/umd": ".cache/umd", "/page": "tests/support/page" };
        const server = await serveFiles(routes);
        for (const subject of ["ground", "terrain"]) {
            const page = await browser.newPage({ viewport: { width: 1500, height: 800 } });
            await stubEditorAssets(page);
            await page.goto(`${server.url}/page/blank.html`);
            await loadEditor(page);
            await page.evaluate(async (subject) => {
                CLIPMAPS.InstallEditorBlocks();
                editorKit.show((await editorKit.stageAsync(subject)).material);
            }, subject);
            for (const name of await page.evaluate((subject) => editorKit.blocksFor(subject), subject)) {
                await new EditorDriver(page).drag(name, 800, 60);
                await page.evaluate((name) => editorKit.viewAsync(name), name);
                await save(
                    page,
                    name,
                    (await page.evaluate(() => editorKit.previewAsync({ isFlat: true, size: [300, 220] }))).dataUrl,
                );
            }
            await page.close();
        }
        await server.close();
    },

    mountains: () => saveShowcase("mountains", {}),

    canyon() {
        const heights = `${process.env.CLIPMAPS_TEST_DATA ?? "../shared/data"}/dem/grand-canyon-N36W113.cog.tif`;
        return saveShowcase("grand-canyon", { heights });
    },

    planet() {
        const prepare = () => {
            Object.assign(scene.activeCamera, {
                center: planet.lonLatToWorld(3, 10),
                radius: 4.9e6,
                pitch: 0.66,
                yaw: 0.3,
            });
            // Moves the sun and the clip planes.
            scene.onBeforeRenderObservable.notifyObservers(scene);
        };
        return saveShowcase("planet", {}, { path: "/planet/?quality=high", prepare });
    },

    async editor() {
        const page = await openPlayground("/editor/", { width: 1700, height: 950 });
        const editor = new EditorDriver(page);
        await editor.node("terrain").waitFor();
        await screenshot(page, "editor-open");
        await editor.drag("ClipmapMorphFactor", 470, 600);
        await editor.wire(["ClipmapMorphFactor", "factor"], ["fragment output", "rgb"]);
        await editor.select("ClipmapMorphFactor");
        await editor.set("Blend start", 0.4);
        await screenshot(page, "editor-wired");
        await page.selectOption("#graph", "Wired by hand");
        await screenshot(page, "editor-by-hand", await editor.canvas.boundingBox());
        await page.close();
    },

    async inspector() {
        const page = await openPlayground("/fly/?look=plain", { width: 1200, height: 1000 });
        await page.getByRole("button", { name: "Inspector" }).click();
        await selectClipmap(page, "terrain");
        for (const section of ["Pinned", "General"]) {
            await page.getByRole("button", { name: section }).click();
        }
        await screenshot(page, "inspector");
        await page.close();
    },
};

let playground;
const browser = await launchChromium();
try {
    for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
        await parts[name]();
    }
} finally {
    await browser.close();
    await playground?.close();
}
