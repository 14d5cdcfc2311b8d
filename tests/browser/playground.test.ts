import fs from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { usePlayground } from "../support/playground.js";
import { dataFolder, describeWithData } from "../support/realData.js";

const canyon = `${dataFolder}/dem/grand-canyon-N36W113.cog.tif`;
const playground = usePlayground(...(fs.existsSync(canyon) ? [canyon] : []));
const backEnds = ["webgl2", "webgpu"];
const examples = fs.readdirSync("playground/examples").map((file) => file.replace(/\.js$/, ""));

/** Runs in the page: stops its loop, lets every clipmap settle, and draws one frame. */
async function settledFrame() {
    const { scene, CLIPMAPS, terrain } = globalThis;
    const engine = scene.getEngine();
    const draw = () => (engine.beginFrame(), scene.render(), engine.endFrame());
    engine.stopRenderLoop();
    // This frame only asks for shaders and data.
    engine.setHardwareScalingLevel(16);
    withoutInstances(draw);
    engine.setHardwareScalingLevel(2.5);
    const streamed = CLIPMAPS?.ClipmapManager.Get(scene)._objects ?? [terrain];
    await Promise.all([scene.whenReadyAsync(true), ...streamed.map((each) => each.whenSettledAsync())]);
    draw();
    const { width, height } = engine.getRenderingCanvas();
    const copy = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    copy.drawImage(engine.getRenderingCanvas(), 0, 0);
    const colors = new Set(new Uint32Array(copy.getImageData(0, height / 2, width, height / 2).data.buffer));
    return { colors: colors.size, isWebGPU: engine.isWebGPU, picture: copy.canvas.toDataURL() };
}

async function expectPicture(frame, name, backEnd) {
    const { picture, colors, isWebGPU } = await frame.evaluate(settledFrame);
    fs.mkdirSync("tests/output", { recursive: true });
    fs.writeFileSync(`tests/output/${name}-${backEnd}.png`, Buffer.from(picture.split(",")[1], "base64"));
    expect(colors).toBeGreaterThan(200);
    expect(isWebGPU).toBe(backEnd === "webgpu");
    return picture;
}

async function openFlyPage(path, options = {}) {
    const opened = await playground.open(path, { viewport: { width: 560, height: 300 }, ...options });
    await opened.page.waitForFunction(() => globalThis.terrain?.meshes[0].isVisible);
    return opened;
}

const resultFrame = async (page) => {
    await page.waitForFunction(() => frames[0]?.scene || !document.querySelector("#error").hidden);
    expect(await page.textContent("#error")).toBe("");
    return page.frames()[1];
};

describeWithData("npm start with the Grand Canyon", () => {
    test("streams it by range requests, and serves nothing beside it", async () => {
        const { page } = await openFlyPage("/");
        await expectPicture(page, "canyon", "webgl2");
        expect(await page.textContent("#name")).toBe("grand-canyon-N36W113.cog.tif");
        const statuses = ["grand-canyon-N36W113.cog.tif", "..%2Fexpected.json", "other.tif"].map(async (name) => {
            return (await fetch(`${playground.origin}/heights/${name}`, { headers: { Range: "bytes=0-9" } })).status;
        });
        expect(await Promise.all(statuses)).toEqual([206, 404, 404]);
    });
});

describe("the first page", () => {
    test.each(backEnds)("shows wooded mountains on %s, the default material, and each debug view", async (backEnd) => {
        const { page } = await openFlyPage(`/fly/?engine=${backEnd}`);
        const pictures = [await expectPicture(page, "showcase", backEnd)];
        const trees = () =>
            page.evaluate(() => manager._objects.find(({ name }) => name === "spruce")?.stats.instances);
        expect([await page.inputValue("#quality"), (await trees()) > 500]).toEqual(["low", true]);
        await page.selectOption("#look", "plain");
        await page.waitForFunction(() => terrain.meshes[0].isVisible);
        expect(await trees()).toBeUndefined();
        pictures.push(await expectPicture(page, "noise", backEnd));
        for (const view of ["wireframe", "levels", "morph"]) {
            await page.selectOption("#view", view);
            pictures.push(await expectPicture(page, `noise-${view}`, backEnd));
        }
        expect(new Set(pictures).size).toBe(5);
        await page.waitForSelector("#loading", { state: "hidden" });
        expect(await page.textContent("#stats")).toMatch(/rings +1\d/);
    });

    test("shows a dropped file by its name, names a bad URL's fault, and flies by keys, mouse and touch", async () => {
        const { page, problems } = await playground.open("/fly/?heights=/absent.tif&look=plain", { hasTouch: true });
        await page.waitForSelector("#error");
        expect(await page.textContent("#error")).toMatch(/absent\.tif.*404/);
        expect(problems.splice(0).join()).toMatch(/404/);

        const png = encode({ width: 8, height: 8, channels: 1, depth: 16, data: new Uint16Array(64).fill(3) });
        await page.evaluate(
            (bytes) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([new Uint8Array(bytes)], "<b>hill</b>.png"));
                document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
            },
            [...png],
        );
        await page.waitForFunction(() => globalThis.terrain?.meshes[0].isVisible);
        expect([await page.textContent("#name"), await page.isVisible("#error")]).toEqual(["<b>hill</b>.png", false]);

        const read = () =>
            page.evaluate(() => ({
                z: globalThis.scene.activeCamera.position.z,
                turn: globalThis.scene.activeCamera.rotation.y,
            }));
        const untilBeyond = ({ z }) => page.waitForFunction((z) => globalThis.scene.activeCamera.position.z > z + 1, z);
        const start = await read();
        await page.mouse.move(300, 250);
        await page.mouse.down();
        await page.mouse.move(250, 250);
        await page.mouse.up();
        expect((await read()).turn).toBeCloseTo(start.turn - 0.15);
        await page.keyboard.down("w");
        await untilBeyond(start);
        await page.keyboard.up("w");
        const beforeTouch = await read();
        const touchPoints = [
            { x: 280, y: 250, id: 1 },
            { x: 330, y: 250, id: 2 },
        ];
        await (
            await page.context().newCDPSession(page)
        ).send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
        await untilBeyond(beforeTouch);
    });
});

test("a 16-bit PNG with no units is scaled to look like ground, and the page says so", async () => {
    const { page } = await playground.open(
        "/fly/?heights=/hills.png",
        { viewport: { width: 200, height: 200 } },
        (page) => {
            const data = Uint16Array.from({ length: 64 * 64 }, (_, at) => 1000 * (at % 64));
            const body = Buffer.from(encode({ width: 64, height: 64, channels: 1, depth: 16, data }));
            return page.route(
                (url) => url.pathname === "/hills.png",
                (route) => route.fulfill({ body }),
            );
        },
    );
    await page.waitForFunction(() => globalThis.terrain?.meshes[0].isVisible);
    expect(await page.textContent("#name")).toMatch(/no units/);
    const slope = await page.evaluate(() => globalThis.terrain.getNormalAtCoordinates(0, 0).y);
    expect(slope).toBeGreaterThan(0.9);
});

describe("the script page", () => {
    describe.each(backEnds)("on %s", (backEnd) => {
        test.each(examples)("runs the example %s", async (name) => {
            const { page } = await playground.open(`/script/?engine=${backEnd}#${name}`);
            await expectPicture(await resultFrame(page), `example-${name}`, backEnd);
        });
    });

    test("the sculpt example raises the ground by mouse, undoes that by key, and throws a ball", async () => {
        const { page } = await playground.open("/script/#sculpt");
        const frame = await resultFrame(page);
        const groundAfter = (frames) =>
            frame.evaluate((frames) => {
                const engine = scene.getEngine();
                engine.stopRenderLoop();
                engine.getDeltaTime = () => 100;
                scene.meshes.forEach((mesh) => (mesh.layerMask = 0));
                scene.shadowsEnabled = false;
                Array.from({ length: frames }, () => scene.render());
                const { x, z } = (globalThis.aim ??= scene.pick(scene.pointerX, scene.pointerY).pickedPoint);
                const down = new BABYLON.Ray(new BABYLON.Vector3(x, 500, z), BABYLON.Vector3.Down());
                return scene.pickWithRay(down).pickedPoint.y;
            }, frames);
        const { x, y, width, height } = await frame.locator("canvas").boundingBox();
        await page.mouse.move(x + width / 2, y + 0.6 * height);
        const before = await groundAfter(1);
        await page.mouse.down();
        expect(await groundAfter(2)).toBeGreaterThan(before + 0.3);
        await page.mouse.up();
        await page.keyboard.press("z");
        await page.keyboard.press("Space");
        expect(await groundAfter(20)).toBe(before);
        const clearance = await frame.evaluate(() => {
            const { position } = scene.getMeshByName("ball");
            return scene.pickWithRay(new BABYLON.Ray(position, BABYLON.Vector3.Down())).distance;
        });
        expect(clearance).toBeGreaterThan(0.35);
    });

    test("shows an error with its line", async () => {
        const { page, problems } = await playground.open("/script/#huge-texture");
        await resultFrame(page);
        const scripts = {
            "const createScene = () => {\n\nthrow new Error('<i>broken</i>');\n};": "Line 3: <i>broken</i>",
            "\nlet let = 1;": /^Line 2: .*reserved word/,
            "const other = 1;": /must define a function createScene/,
        };
        for (const [code, message] of Object.entries(scripts)) {
            await page.fill(".cm-content", code);
            await page.click("#run");
            await page.waitForSelector("#error");
            expect(await page.textContent("#error")).toMatch(message);
        }
        expect(problems.splice(0).filter((problem) => !problem.includes("reserved word"))).toEqual([]);
    });
});

test.each(backEnds)("the benchmark page flies and reports on %s", async (backEnd) => {
    const { page } = await playground.open(`/bench/?engine=${backEnd}`, { viewport: { width: 480, height: 300 } });
    await page.selectOption("#gridSize", "63");
    await page.fill("#frames", "3");
    await page.click("#run");
    await page.waitForSelector("#results tr, #error:visible");
    const results = await page.textContent("#results");
    expect(results.toLowerCase()).toContain(backEnd);
    expect(results).toMatch(/Main thread\d.*Uploaded a frame[1-9].*Triangles[1-9]/);
    const hasTimer = await page.evaluate(
        async (name) =>
            name === "webgpu"
                ? (await navigator.gpu.requestAdapter()).features.has("timestamp-query")
                : !!document
                      .createElement("canvas")
                      .getContext("webgl2")
                      .getExtension("EXT_disjoint_timer_query_webgl2"),
        backEnd,
    );
    expect(results).toMatch(hasTimer ? /GPU time\d+\.\d+ ms/ : /GPU timethis browser has no timer/);
});
