import fs from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { mockPublicTiles } from "../support/mockTiles.js";
import { usePlayground } from "../support/playground.js";
import { expectPicture } from "../support/playgroundPicture.js";

const playground = usePlayground();
const examples = fs.readdirSync("playground/examples").map((file) => file.replace(/\.js$/, ""));

const resultFrame = async (page) => {
    await page.waitForFunction(() => frames[0]?.scene || !document.querySelector("#error").hidden);
    expect(await page.locator("#error:visible").allTextContents()).toEqual([]);
    return page.frames()[1];
};
const codeIn = (page) =>
    page
        .locator(".cm-line")
        .allTextContents()
        .then((lines) => lines.join("\n"));
const whenCodeHas = (page, text) => page.locator(".cm-content", { hasText: text }).waitFor();

async function run(page, code) {
    await page.fill(".cm-content", code);
    await page.click("#run");
}

/** Runs frames of 0.1 s that draw nothing, and gives the height of the ground that was first under the pointer. */
const groundAfter = (frame, frames) =>
    frame.evaluate((frames) => {
        const engine = scene.getEngine();
        engine.stopRenderLoop();
        engine.getDeltaTime = () => 100;
        scene.meshes.forEach((mesh) => (mesh.layerMask = 0));
        scene.shadowsEnabled = false;
        Array.from({ length: frames }, () => (engine.beginFrame(), scene.render(), engine.endFrame()));
        const { x, z } = (globalThis.aim ??= scene.pick(scene.pointerX, scene.pointerY).pickedPoint);
        return scene.pickWithRay(new BABYLON.Ray(new BABYLON.Vector3(x, 500, z), BABYLON.Vector3.Down())).pickedPoint.y;
    }, frames);

/** What is tried on an example once it has been drawn. */
const trials = {
    async terrain(_, frame) {
        const clearance = await frame.evaluate(() => {
            const { position } = scene.activeCamera;
            position.y = -1000;
            scene.onBeforeRenderObservable.notifyObservers(scene);
            return scene.pickWithRay(new BABYLON.Ray(position, BABYLON.Vector3.Down())).distance;
        });
        expect(clearance).toBeCloseTo(10);
    },

    async trees(page, frame, backEnd, before) {
        const picture = (name) => expectPicture(frame, `example-trees-${name}`, backEnd);
        const { x, y, id } = await frame.evaluate(() => {
            const { width, height } = canvas.getBoundingClientRect();
            const picks = Array.from({ length: 40 }, (_, at) => {
                const [x, y] = [Math.round((width * (at + 5)) / 50), Math.round(0.3 * height)];
                const { instance, distance } = scene.pick(x, y);
                return { x, y, id: instance?.id, distance: instance ? distance : Infinity };
            });
            return picks.sort((a, b) => a.distance - b.distance)[0];
        });
        const idThere = () => frame.evaluate(([x, y]) => scene.pick(x, y).instance?.id, [x, y]);
        await frame.locator("canvas").click({ position: { x, y } });
        await frame.waitForFunction(([x, y, id]) => scene.pick(x, y).instance?.id !== id, [x, y, id], { polling: 20 });
        expect((await picture("felled")) === before).toBe(false);
        await page.keyboard.press("z");
        expect([await idThere(), (await picture("restored")) === before]).toEqual([id, true]);
    },

    async cache(_, frame) {
        const clipmaps = () =>
            frame.evaluate(() => {
                scene.onBeforeRenderTargetsRenderObservable.notifyObservers(scene, void scene._frameId++);
                return CLIPMAPS.ClipmapManager.Get(scene)._objects.length;
            });
        expect(await frame.locator("output").innerText()).toMatch(/^[\d.]+ ms a frame$/);
        expect(await clipmaps()).toBe(2);
        await frame.getByLabel("Cache").dispatchEvent("click");
        expect(await clipmaps()).toBe(1);
    },

    async "map-viewer"(page, frame, backEnd, bare) {
        const drop = async (text, message) => {
            await frame.evaluate((text) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], "park.geojson"));
                canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
            }, text);
            await frame.waitForFunction(
                (message) => document.querySelector("[role=status]").textContent.includes(message),
                message,
                { polling: 20 },
            );
        };
        const ring = [
            [-112.13, 36.07],
            [-112.07, 36.08],
            [-112.09, 36.14],
            [-112.13, 36.07],
        ];
        const properties = { name: "<img src=x> ü", uses: ["walking"] };
        const geometry = { type: "Polygon", coordinates: [ring] };
        await drop(JSON.stringify({ type: "Feature", properties, geometry }), "click a feature");
        await drop('{ "type": "Point", "coordinates": [8, 47] }', "none is on the terrain");
        await drop("{ broken", "Cannot open park.geojson");
        await frame.evaluate(() => scene.getEngine().setHardwareScalingLevel(1));
        const { x, y, width, height } = await page.locator("iframe").boundingBox();
        await frame.getByRole("status").evaluate(({ parentNode }) => (parentNode.style.pointerEvents = "none"));
        await page.mouse.click(x + width / 2, y + height / 2);
        await frame.waitForFunction(() => /^name/.test(document.querySelector("[role=status]").textContent), null, {
            polling: 20,
        });
        expect(await frame.getByRole("status").textContent()).toBe('name: <img src=x> ü\nuses: ["walking"]');
        // The overlay has no clipmap until its code has loaded, which only the terrain waits for.
        await frame.evaluate(() => CLIPMAPS.ClipmapManager.Get(scene)._objects[0]._owner.whenSettledAsync());
        expect((await expectPicture(frame, "example-map-viewer-overlay", backEnd)) === bare).toBe(false);

        await frame.evaluate(() => scene.getEngine().setHardwareScalingLevel(1));
        await page.mouse.move(x + 0.3 * width, y + 0.4 * height);
        const underPointer = () =>
            frame.evaluate(() => {
                const [camera] = scene.activeCameras;
                scene.onBeforeRenderObservable.notifyObservers(scene);
                const { pickedPoint } = scene.pick(scene.pointerX, scene.pointerY, undefined, false, camera);
                return { point: pickedPoint.asArray(), radius: camera.radius, mode: camera.mode };
            });
        for (const mode of [0, 1]) {
            const before = await underPointer();
            await page.mouse.wheel(0, -100);
            await frame.waitForFunction((radius) => scene.activeCameras[0].radius < radius, before.radius, {
                polling: 20,
            });
            const point = before.point.map((at) => expect.closeTo(at, -1));
            expect(await underPointer()).toEqual({ point, radius: expect.closeTo(before.radius / 1.2), mode });
            await frame.getByLabel("Orthographic").dispatchEvent("click");
        }
    },

    async navigation(page, frame) {
        /** Runs frames of 0.1 s that draw nothing, until all have stopped. */
        const walk = () =>
            frame.evaluate(async () => {
                const engine = scene.getEngine();
                engine.getDeltaTime = () => 100;
                scene.meshes.forEach((mesh) => (mesh.layerMask = 0));
                const walkers = scene.meshes.filter(({ name }) => name === "walker");
                const [outlines, path] = [new Set(), []];
                let lowest = Infinity;
                for (let still = 0; still < 30 && path.length < 600;) {
                    scene.onBeforeAnimationsObservable.notifyObservers(scene);
                    scene.onBeforeRenderObservable.notifyObservers(scene);
                    await new Promise((resolve) => setTimeout(resolve));
                    const before = path.at(-1);
                    path.push(walkers.map(({ position }) => position.clone()));
                    still = before?.every((each, at) => each.equalsWithEpsilon(path.at(-1)[at], 0.1)) ? still + 1 : 0;
                    lowest = Math.min(lowest, ...walkers.map(({ position }) => position.y));
                    outlines.add(scene.meshes.find(({ material }) => material?.wireframe));
                }
                const [end] = path.at(-1);
                const spread = Math.max(...walkers.map(({ position }) => position.subtract(end).length()));
                return { x: end.x, z: end.z, lowest, spread, meshes: scene.meshes.length, builds: outlines.size };
            });
        const across = await walk();
        expect([across.x, across.z]).toEqual([expect.closeTo(34, 0), expect.closeTo(0, 0)]);
        expect(across.lowest).toBeGreaterThan(0);
        expect(across.spread).toBeLessThan(6);
        expect(across.builds).toBeGreaterThan(2);
        // The terrain, the lake, six walkers and one outline.
        expect(across.meshes).toBe(9);

        // A click on the water leads to its shore.
        const [x, y] = await frame.evaluate(() => {
            const engine = scene.getEngine();
            engine.setHardwareScalingLevel(1);
            Object.assign(scene.activeCamera, { alpha: 0, beta: 0.8 });
            scene.updateTransformMatrix(true);
            const viewport = new BABYLON.Viewport(0, 0, engine.getRenderWidth(), engine.getRenderHeight());
            const [bed, same] = [new BABYLON.Vector3(8, -2, 0), BABYLON.Matrix.Identity()];
            return BABYLON.Vector3.Project(bed, same, scene.getTransformMatrix(), viewport).asArray();
        });
        const box = await page.locator("iframe").boundingBox();
        await page.mouse.click(box.x + x, box.y + y);
        const ashore = await walk();
        expect(Math.hypot(ashore.x, ashore.z)).toBeLessThan(25);
        expect(ashore.lowest).toBeGreaterThan(0);
    },

    async sculpt(page, frame) {
        const press = (name) => frame.getByRole("button", { name }).dispatchEvent("click");
        await frame.evaluate(() => scene.getEngine().setHardwareScalingLevel(1));
        const { x, y, width, height } = await page.locator("iframe").boundingBox();
        await page.mouse.move(x + width / 2, y + 0.6 * height);
        const before = await groundAfter(frame, 1);
        await page.mouse.down();
        const raised = await groundAfter(frame, 2);
        expect(raised).toBeGreaterThan(before + 0.3);
        await page.mouse.up();
        const [download] = await Promise.all([page.waitForEvent("download"), press("Save")]);

        await page.keyboard.press("z");
        await press("Throw");
        expect(await groundAfter(frame, 20)).toBe(before);
        const clearance = await frame.evaluate(() => {
            const { position } = scene.getMeshByName("ball");
            return scene.pickWithRay(new BABYLON.Ray(position, BABYLON.Vector3.Down())).distance;
        });
        expect(clearance).toBeGreaterThan(0.35);

        const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press("Load")]);
        await chooser.setFiles(await download.path());
        while (await chooser.element().evaluate(({ value }) => value));
        expect(await groundAfter(frame, 0)).toBe(raised);

        const handlesAfter = async (action) => {
            await action();
            // A frame may move a point, and a road is fitted by code that loads on demand.
            for (let round = 0; round < 2; round++) {
                await frame.evaluate(() =>
                    CLIPMAPS.ClipmapManager.Get(scene)._objects[0]._owner.edits.whenAppliedAsync(),
                );
                await groundAfter(frame, 1);
            }
            return frame.evaluate(() =>
                scene.meshes
                    .filter((mesh) => mesh.name === "handle" && mesh.isEnabled())
                    .map(({ position }) => position.x),
            );
        };
        const spot = (across) => [x + across * width, y + 0.53 * height];
        await frame.getByLabel("Tool").selectOption("Road", { force: true });
        // In so small a frame, the bar with its hint would cover the handles.
        await frame.getByRole("status").evaluate((hint) => hint.replaceChildren());
        await page.mouse.click(...spot(0.2));
        await handlesAfter(() => page.mouse.click(...spot(0.5)));
        const laid = await handlesAfter(() => page.mouse.click(...spot(0.8)));
        expect(laid).toHaveLength(3);
        const middle = await frame.evaluate(() => {
            const { position } = scene.meshes.filter(({ name }) => name === "handle")[1];
            return BABYLON.Vector3.TransformCoordinates(position, scene.getTransformMatrix()).asArray();
        });
        await page.mouse.move(x + (width * (1 + middle[0])) / 2, y + (height * (1 - middle[1])) / 2);
        await page.mouse.down();
        const dragged = await handlesAfter(() => page.mouse.move(...spot(0.42)));
        await page.mouse.up();
        expect(dragged.map((each, at) => each === laid[at])).toEqual([true, false, true]);
        expect(await handlesAfter(() => press("Remove point"))).toEqual([laid[0], laid[2]]);
        expect(await handlesAfter(() => press("Undo"))).toEqual(dragged);
        expect(await handlesAfter(() => press("Undo"))).toEqual(laid);
        await handlesAfter(async () => (await press("Undo"), press("Undo")));
        await page.mouse.move(...spot(0.5));

        const pose = () => frame.evaluate(() => [scene.activeCamera.position.z, scene.activeCamera.rotation.y]);
        const start = await pose();
        await frame.getByLabel("Tool").selectOption("Look", { force: true });
        await frame.getByRole("button", { name: "Back" }).dispatchEvent("pointerdown");
        await page.mouse.down();
        await page.mouse.move(x + width / 2 + 40, y + 0.6 * height);
        expect(await groundAfter(frame, 2)).toBe(raised);
        const end = await pose();
        expect([end[0] < start[0], end[1] > start[1]]).toEqual([true, true]);
    },
};

describe.each(["webgl2", "webgpu"])("the script page on %s", (backEnd) => {
    test.each(examples)("runs the example %s, and shows its keys", async (name) => {
        const { page } = await playground.open(`/script/?engine=${backEnd}#${name}`, {}, mockPublicTiles);
        const frame = await resultFrame(page);
        const picture = await expectPicture(frame, `example-${name}`, backEnd);
        expect(await page.innerText("#keys")).toMatch(/^Drag/);
        await trials[name]?.(page, frame, backEnd, picture);
    });

    test("imports packages, and shows errors with their lines while typing goes on", async () => {
        const { page, problems } = await playground.open(`/script/?engine=${backEnd}#absent`);
        await page.getByText(`no example named "absent"`).waitFor();
        await run(
            page,
            `import { Scene } from "@babylonjs/core";
            import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
            import { CreateNoiseHeights } from "babylon-clipmaps";
            const { WaterMaterial } = await import("@babylonjs/materials");
            const metadata = [new Vector3(3, 4).length(), CreateNoiseHeights().kind, !!WaterMaterial, !!engine.isWebGPU];
            export const createScene = () => Object.assign(new Scene(engine), { metadata });`,
        );
        const metadata = await (await resultFrame(page)).evaluate(() => scene.metadata);
        expect(metadata).toEqual([5, "heights", true, backEnd === "webgpu"]);

        const scripts = {
            "const createScene = () => {\n\nthrow new Error('<i>broken</i>');\n};": "Line 3: <i>broken</i>",
            "\nlet let = 1;": /^Line 2: .*reserved word/,
            "const other = 1;": /must define a function createScene/,
            '// "not a module"\nimport "left-pad";': /^Line 2: Could not import "left-pad".*@babylonjs.core/,
            [`import a from "${playground.origin}/absent.js";`]: /^Line 1: Could not import ".*absent.js"/,
            "setInterval(() => foo(), 20);\nconst createScene = () => new BABYLON.Scene(engine);":
                "Line 1: foo is not defined",
        };
        for (const [code, message] of Object.entries(scripts)) {
            await run(page, code);
            await page.waitForSelector("#error");
            expect(await page.textContent("#error")).toMatch(message);
        }
        await page.waitForSelector(".cm-lintRange-error");
        await page.locator(".cm-content").press("Control+End");
        await page.keyboard.type("// 1 2 3", { delay: 40 });
        expect(await codeIn(page)).toBe(`${Object.keys(scripts).at(-1)}// 1 2 3`);
        await run(page, "");
        await page.getByText("must define").waitFor();
        expect(problems.splice(0).filter((problem) => !/reserved word|404|foo is not/.test(problem))).toEqual([]);
    });

    test("keeps a script until it is reset, and shares it in a link that runs only when asked", async () => {
        const other = backEnd === "webgpu" ? "webgl2" : "webgpu";
        const { page } = await playground.open(`/script/?engine=${other}#globe`, {
            viewport: { width: 372, height: 668 },
        });
        const code = "// Mine\n// <b>ü€ & 100%</b>\nconst createScene = () => new BABYLON.Scene(engine);";
        await page.fill(".cm-content", code);
        expect((await page.locator("#code").boundingBox()).width).toBe(372);
        await page.selectOption("#example", "huge-texture");
        await whenCodeHas(page, "65,536");
        await page.goBack();
        await whenCodeHas(page, "Mine");
        await Promise.all([page.waitForEvent("load"), page.selectOption("#engine", backEnd)]);
        await resultFrame(page);
        expect([await codeIn(page), await page.textContent("#keys")]).toEqual([code, "<b>ü€ & 100%</b>"]);

        await page.click("#share");
        const link = await (await page.waitForSelector("#link input")).inputValue();
        page.once("dialog", (dialog) => dialog.accept());
        await page.click("#reset");
        await whenCodeHas(page, "A globe");
        await page.keyboard.press("Control+z");
        expect(await codeIn(page)).toBe(code);

        // As a page that has hung leaves it.
        await page.evaluate(() => (window.onpagehide = null));
        await page.reload();
        await page.getByText("hung the page").waitFor();

        await page.goto(link.slice(0, -9));
        await page.getByText("cut short").waitFor();
        await page.goto(link);
        await page.getByText("came in a link").waitFor();
        await page.reload();
        await page.getByText("came in a link").waitFor();
        expect([await codeIn(page), page.frames().length]).toEqual([code, 1]);
        await page.click("#run");
        expect(await (await resultFrame(page)).evaluate(() => !!scene.getEngine().isWebGPU)).toBe(backEnd === "webgpu");
    });
});

test("the script page loses no text to a second tab, to Reset, or to leaving a shared script", async () => {
    const { page } = await playground.open("/script/#globe");
    await run(page, "// Start");
    await page.click("#share");
    const link = await (await page.waitForSelector("#link input")).inputValue();
    const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
    await other.fill(".cm-content", "// Theirs");
    await other.close();
    await page.fill(".cm-content", "// Mine");
    await page.getByText("Another tab").waitFor();
    page.once("dialog", (dialog) => dialog.dismiss());
    await page.click("#reset");
    await page.reload();
    await whenCodeHas(page, "Mine");
    expect(await page.textContent("#example :checked")).toMatch(/globe.*\(copy 1\)$/);
    await page.selectOption("#example", "globe");
    await whenCodeHas(page, "Theirs");

    await page.goto(link);
    await page.getByText("came in a link").waitFor();
    await page.fill(".cm-content", "// Changed");
    await page.getByRole("link", { name: "Script" }).click();
    await whenCodeHas(page, "ClipmapTerrain");
    await page.selectOption("#example", { label: "Shared: Changed" });
    await page.getByText("came in a link").waitFor();
    expect(await codeIn(page)).toBe("// Changed");
});
