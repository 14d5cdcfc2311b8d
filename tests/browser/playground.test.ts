import fs from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { usePlayground } from "../support/playground.js";
import { expectPicture } from "../support/playgroundPicture.js";
import { dataFolder, describeWithData } from "../support/realData.js";

const canyon = `${dataFolder}/dem/grand-canyon-N36W113.cog.tif`;
const playground = usePlayground({ args: fs.existsSync(canyon) ? [canyon] : [] });
const backEnds = ["webgl2", "webgpu"];
const viewport = { width: 560, height: 300 };

const hills = (side, lowest, relief) =>
    Array.from({ length: side * side }, (_, at) => {
        const [x, y] = [(at % side) / side, at / side / side];
        return Math.round(
            lowest + relief * (0.5 + 0.4 * Math.sin(9 * x) * Math.cos(7 * y) + 0.1 * Math.sin(40 * x * y)),
        );
    });
const png = (side, data) =>
    Buffer.from(encode({ width: side, height: side, channels: 1, depth: 8 * data.BYTES_PER_ELEMENT, data }));
const file = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(buffer) });
/** 96 × 23 samples, and so not a square. */
const oblong = Buffer.from(Uint16Array.from(hills(96, 0, 400).slice(0, 96 * 23)).buffer);

const whenShown = (page, name) =>
    page.waitForFunction(
        (name) =>
            globalThis.terrain?.meshes[0].isVisible &&
            document.querySelector("#status").hidden &&
            document.querySelector("#name").textContent.startsWith(name),
        name,
    );
const poseOf = (page) =>
    page.evaluate(() => [
        ...scene.activeCamera.position.asArray(),
        ...scene.activeCamera.rotation.asArray().slice(0, 2),
    ]);
const parametersOf = (page) => page.evaluate(() => Object.fromEntries(new URLSearchParams(location.search)));

async function openFlyPage(path, options = {}, prepare = undefined) {
    const opened = await playground.open(path, { viewport, ...options }, prepare);
    await whenShown(opened.page, "");
    return opened;
}

/** Runs frames of 0.2 s that draw nothing, and gives the camera's position and the ground under it. */
const step = (page, frames) =>
    page.evaluate((frames) => {
        scene.getEngine().getDeltaTime = () => 200;
        for (let frame = 0; frame < frames; frame++) {
            [scene.onBeforeRenderObservable, scene.onAfterRenderObservable].forEach((each) =>
                each.notifyObservers(scene),
            );
        }
        const { x, y, z } = scene.activeCamera.position;
        return { x, y, z, ground: terrain.getHeightAtCoordinates(x, z) };
    }, frames);

async function flyFor(page, keys, frames) {
    await Promise.all(keys.split("+").map((key) => page.keyboard.down(key)));
    const place = await step(page, frames);
    await Promise.all(keys.split("+").map((key) => page.keyboard.up(key)));
    return place;
}

/** Expects ground over a fair share of the picture, clear of its edges, with slopes like land's. */
async function expectWellFramed(page, name, backEnd) {
    const picture = await expectPicture(page, name, backEnd);
    const { share, onEdge, slope } = await page.evaluate(async (url) => {
        const image = await createImageBitmap(await (await fetch(url)).blob());
        const { width, height } = image;
        const copy = new OffscreenCanvas(width, height).getContext("2d");
        copy.drawImage(image, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        // The sky and thick haze are blue.
        const ground = [...Array(width * height).keys()].filter((at) => data[4 * at + 2] < data[4 * at] + 20);
        const side =
            (Math.min(terrain.surface.width, terrain.surface.height) - 1) *
            terrain.surface.spacing.z *
            terrain.scaling.z;
        const probes = Array.from({ length: 50 }, (_, at) => [at / 50 - 0.49, ((at * 0.37) % 0.9) - 0.45]);
        const normals = probes.map(([u, v]) => terrain.getNormalAtCoordinates(u * side, v * side));
        globalThis.resumeLoop();
        return {
            share: ground.length / (width * height),
            onEdge: ground.filter((at) => at % width === 0 || at >= width * (height - 1)).length,
            slope: normals.reduce((sum, { y }) => sum + (Math.acos(y) * 180) / Math.PI / 50, 0),
        };
    }, picture);
    expect({ name, onEdge }).toEqual({ name, onEdge: 0 });
    expect(share).toBeGreaterThan(0.04);
    return slope;
}

describeWithData("npm start with the Grand Canyon", () => {
    test("streams it by range requests, and serves nothing beside it", async () => {
        const { page } = await openFlyPage("/");
        await expectPicture(page, "canyon", "webgl2");
        expect(await page.textContent("#name")).toBe("grand-canyon-N36W113.cog.tif");
        const statuses = [
            "grand-canyon-N36W113.cog.tif",
            "grand-canyon-N36W113.cog.prj",
            "..%2Fexpected.json",
            "other.tif",
        ].map(async (name) => {
            return (await fetch(`${playground.origin}/heights/${name}`, { headers: { Range: "bytes=0-9" } })).status;
        });
        expect(await Promise.all(statuses)).toEqual([206, 204, 404, 404]);
    });
});

describe("the first page", () => {
    test.each(backEnds)("shows wooded mountains on %s, the default material, and each debug view", async (backEnd) => {
        const { page } = await openFlyPage(`/fly/?engine=${backEnd}`);
        const pictures = [await expectPicture(page, "showcase", backEnd)];
        expect(await page.evaluate(() => scene.activeCamera.position.y)).toBe(152);
        const trees = () =>
            page.evaluate(() => manager._objects.find(({ name }) => name === "spruce")?.stats.instances);
        expect([await page.inputValue("#quality"), (await trees()) > 500]).toEqual(["low", true]);
        // Down into the lake, which is at 120.
        await page.evaluate(() => scene.activeCamera.position.set(5400, 125, -17600));
        const sunk = await flyFor(page, "q", 10);
        expect([sunk.y, sunk.ground < 115]).toEqual([122, true]);
        const risen = await flyFor(page, "Shift+e", 60);
        expect(risen.y).toBe(12_000);
        expect((await flyFor(page, "Shift+w", 5)).z - risen.z).toBeLessThan(10_001);
        await page.keyboard.press("h");
        expect(await poseOf(page)).toEqual([5690, 152, -17846, -0.03, 0.24]);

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
});

describe.each(backEnds)("the first page on %s", (backEnd) => {
    test("opens picked and dropped files well framed, and asks for what a file does not say", async () => {
        const { page, problems } = await openFlyPage(
            `/fly/?engine=${backEnd}&look=plain&heights=/absent.tif&spacing=9`,
        );
        expect(await page.textContent("#error")).toMatch(/absent\.tif.*404/);
        expect(problems.splice(0).join()).toMatch(/404/);
        expect(await page.textContent("#name")).toBe("Endless noise");
        await page.getByRole("button", { name: "Dismiss" }).click();
        expect(await page.isVisible("#error")).toBe(false);

        const longName = `<b>${"hill".repeat(40)}.png`;
        await page.evaluate(
            ([name, bytes]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
                document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
            },
            [longName, [...png(600, Uint8Array.from(hills(600, 0, 255)))]],
        );
        await whenShown(page, longName);
        expect(await page.locator("#menu").evaluate((menu) => [menu.offsetWidth, menu.scrollWidth <= 244])).toEqual([
            244,
            true,
        ]);
        expect(await page.textContent("#note")).toMatch(/no units/);
        const slopes = [await expectWellFramed(page, "bytes", backEnd)];

        const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#pick")]);
        await chooser.setFiles(file("encoding.r16", oblong));
        await page.waitForSelector("#error");
        const fields = () => page.locator("#options label > *").evaluateAll((all) => all.map(({ name }) => name));
        expect(await fields()).toEqual(["width", "height", "sampleType"]);
        await page.getByLabel("width").fill("96");
        await page.keyboard.press("Enter");
        await whenShown(page, "encoding.r16");
        await page.getByLabel("spacing").fill("30");
        await page.keyboard.press("Enter");
        await page.waitForFunction(() => terrain?.meshes[0].isVisible && terrain.surface.spacing.x === 30 / 32);

        // Neither the width nor the spacing carries over.
        await page.setInputFiles("#files", file("narrow.png", png(257, Uint16Array.from(hills(257, 30_000, 120)))));
        await whenShown(page, "narrow.png");
        expect(await page.evaluate(() => terrain.surface.spacing.x)).toBe(1);
        slopes.push(await expectWellFramed(page, "narrow", backEnd));
        expect(slopes.filter((slope) => slope < 8 || slope > 25)).toEqual([]);

        // A planet, as a raster and its header.
        const header = "ncols 96\nnrows 96\nxllcorner 0\nyllcorner 0\ncellsize 100000\nbyteorder LSBFIRST";
        const planet = Float32Array.from(hills(96, -5000, 9000)).buffer;
        await page.setInputFiles("#files", [file("planet.flt", planet), file("planet.hdr", header)]);
        await whenShown(page, "planet.flt");
        expect(await expectWellFramed(page, "planet", backEnd)).toBeGreaterThan(1);
        expect((await flyFor(page, "Shift+s", 100)).z).toBeGreaterThanOrEqual(-6 * 9.5e6);
        expect(await parametersOf(page)).toEqual({ engine: backEnd, look: "plain" });
    });

    test("gives up a URL that never answers, flies after a menu is used, and keeps the view in its address", async () => {
        const serve = async (page) => {
            await page.route(
                (url) => url.pathname === "/silent.tif",
                () => {},
            );
            await page.route(
                (url) => url.pathname === "/oblong.r16" && url.search === "?a=1&b",
                (route) => route.fulfill({ body: oblong }),
            );
        };
        const { page } = await playground.open(
            `/fly/?engine=${backEnd}&look=plain&heights=/silent.tif`,
            { viewport },
            serve,
        );
        await page.getByText("Opening silent.tif").waitFor();
        await page.fill("#url", "/oblong.r16?a=1&b");
        await page.keyboard.press("Enter");
        await page.getByLabel("width").fill("96");
        await page.getByLabel("width").press("Enter");
        await whenShown(page, "oblong.r16");
        await page.waitForSelector("#loading", { state: "hidden" });

        const start = await poseOf(page);
        await page.focus("#view");
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("ArrowDown");
        expect((await flyFor(page, "w", 1)).z).toBeGreaterThan(start[2]);
        await page.mouse.move(330, 250);
        await page.mouse.down();
        await page.mouse.move(280, 250);
        await page.mouse.up();
        const pose = await poseOf(page);
        expect(pose[4]).toBeCloseTo(start[4] - 0.15);
        await page.waitForFunction(() => /camera=[^&]*,-0.15\b/.test(location.search));
        expect(await parametersOf(page)).toMatchObject({ heights: "/oblong.r16?a=1&b", width: "96", view: "levels" });
        expect(await page.getByRole("link", { name: "Editor" }).getAttribute("href")).toContain("width=96");

        await page.reload();
        await whenShown(page, "oblong.r16");
        expect(await poseOf(page)).toEqual(pose.map((value) => expect.closeTo(value, 1)));
        expect(await page.evaluate(() => terrain.debugView)).toBe("levels");
        await page.click("#home");
        expect(await poseOf(page)).toEqual(start);
    });

    test("on a phone, leaves the picture clear, and flies both ways by touch", async () => {
        const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
        const { page } = await openFlyPage(
            `/fly/?engine=${backEnd}&look=plain&heights=/oblong.r16&width=96`,
            phone,
            (page) =>
                page.route(
                    (url) => url.pathname === "/oblong.r16",
                    (route) => route.fulfill({ body: oblong }),
                ),
        );
        const covered = await page
            .locator("main > :is(details, #pad)")
            .evaluateAll((all) => all.reduce((sum, each) => sum + each.offsetWidth * each.offsetHeight, 0));
        expect(covered / (375 * 667)).toBeLessThan(0.1);
        const session = await page.context().newCDPSession(page);
        const advanceBy = async (...touches) => {
            const before = await step(page, 1);
            for (const [at, points] of touches.entries()) {
                const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
                await session.send("Input.dispatchTouchEvent", { type: at ? "touchMove" : "touchStart", touchPoints });
            }
            await step(page, 1);
            await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
            return Math.sign((await step(page, 3)).z - before.z);
        };
        const [near, apart] = [20, 70].map((gap) => [-gap, gap].map((x) => [190 + x, 300]));
        const back = await page.getByRole("button", { name: "Back" }).boundingBox();
        const signs = [
            await advanceBy(near, apart),
            await advanceBy(apart, near),
            await advanceBy([[back.x + 24, back.y + 24]]),
        ];
        expect(signs).toEqual([1, -1, -1]);
        await page.tap("#menu summary");
        expect(await page.isVisible("#look")).toBe(true);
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

test("the first page keeps a file's fields, the keys and the pad at hand, and asks before it drops the file", async () => {
    const phone = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };
    const { page } = await openFlyPage("/fly/?look=plain", phone);
    await page.evaluate(() => scene.getEngine().stopRenderLoop());
    const fields = () => page.locator("#options label > *").evaluateAll((all) => all.map(({ name }) => name));
    const submit = async (name, value) => {
        await page.getByLabel(name).fill(value);
        await page.keyboard.press("Enter");
        await whenShown(page, "steep.r16");
        expect(await fields()).toEqual(["spacing", "minHeight", "maxHeight"]);
        expect(await page.evaluate(() => document.activeElement.tagName)).toBe("CANVAS");
    };
    await page.setInputFiles("#files", file("steep.r16", Uint16Array.from(hills(65, 0, 60_000)).buffer));
    await whenShown(page, "steep.r16");
    await page.tap("#menu summary");
    await submit("spacing", "0");
    const [banner, pad] = await Promise.all(["#error", "#pad"].map((each) => page.locator(each).boundingBox()));
    expect(banner.y + banner.height).toBeLessThanOrEqual(pad.y);
    await submit("spacing", "30");
    expect(await page.textContent("#note")).toMatch(/higher than it is wide.*maxHeight/);
    await submit("maxHeight", "500");

    page.once("dialog", (dialog) => dialog.dismiss());
    await page.selectOption("#engine", "webgpu");
    expect([await page.inputValue("#engine"), await page.textContent("#name")]).toEqual(["webgl2", "steep.r16"]);
    page.once("dialog", (dialog) => dialog.accept());
    await Promise.all([page.waitForURL(/engine=webgpu/), page.selectOption("#engine", "webgpu")]);
});
