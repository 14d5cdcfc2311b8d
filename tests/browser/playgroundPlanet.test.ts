import fs from "node:fs";
import { expect, test } from "@jest/globals";
import { usePlayground } from "../support/playground.js";
import { expectPicture } from "../support/playgroundPicture.js";
import { dataFolder, describeWithData } from "../support/realData.js";

const [heights, imagery] = ["moon-lola.cog.tif", "moon-lroc.jpg"].map((name) => `${dataFolder}/planets/${name}`);
const playground = usePlayground({ args: fs.existsSync(heights) ? [heights] : [] });
const viewport = { width: 560, height: 300 };

async function openPlanetPage(path, prepare = undefined) {
    const { page } = await playground.open(path, { viewport }, prepare);
    await page.waitForFunction(() => globalThis.planet?.meshes[0].isVisible);
    await page.evaluate(() => scene.getEngine().stopRenderLoop());
    return page;
}

test("the Planet page flies from orbit down to a forest", async () => {
    const page = await openPlanetPage("/planet/");
    const altitudes = await page.evaluate(async () => {
        const camera = scene.activeCamera;
        await document.querySelector("#down").onclick();
        scene.getEngine().getDeltaTime = () => 100;
        return Array.from({ length: 200 }, () => {
            camera.update();
            const [longitude, latitude, height] = planet.worldToLonLat(camera.position);
            return height - planet.getHeightAtLonLat(longitude, latitude);
        });
    });
    expect(altitudes[0]).toBeGreaterThan(5e6);
    // No stretch of the way down is rushed.
    expect(altitudes.filter((altitude) => altitude > 1e3 && altitude < 1e5).length).toBeGreaterThan(20);
    expect(altitudes.at(-1)).toBeLessThan(150);
    await expectPicture(page, "planet-forest", "webgl2");
    const trees = await page.evaluate(() => manager._objects.find(({ name }) => name === "spruce").stats.instances);
    expect([trees > 300, await page.isHidden("#error")]).toEqual([true, true]);
});

describeWithData("npm start with the Moon", () => {
    test("opens it on the Planet page, where it can be dragged, zoomed and given imagery", async () => {
        const page = await openPlanetPage("/");
        const { pathname, search } = new URL(page.url());
        expect([pathname, await page.textContent("#name")]).toEqual(["/planet/", "moon-lola.cog.tif"]);
        expect(await page.evaluate(() => planet.radius.equatorial)).toBe(1_737_400);
        const placeAfter = (frames) =>
            page.evaluate((frames) => {
                Array.from({ length: frames }, () => scene.activeCamera.update());
                return planet.worldToLonLat(scene.activeCamera.position);
            }, frames);
        await page.evaluate(() => document.querySelectorAll("details").forEach((panel) => (panel.open = false)));
        const start = await placeAfter(1);
        await page.mouse.move(280, 170);
        await page.mouse.down();
        await page.mouse.move(320, 170);
        const dragged = await placeAfter(3);
        await page.mouse.up();
        await page.mouse.wheel(0, -500);
        expect(dragged[0]).toBeLessThan(start[0] - 5);
        await page.waitForFunction(
            (height) => {
                scene.activeCamera.update();
                return planet.worldToLonLat(scene.activeCamera.position)[2] < 0.99 * height;
            },
            dragged[2],
            { polling: 50, timeout: 10_000 },
        );

        const colored = await openPlanetPage(`/planet/${search}&imagery=/moon.jpg&engine=webgpu`, (page) =>
            page.route(
                (url) => url.pathname.startsWith("/moon."),
                // It has no side files.
                (route) => route.fulfill(route.request().url().endsWith(".jpg") ? { path: imagery } : { status: 204 }),
            ),
        );
        expect(await colored.evaluate(() => !!planet.getMap("imagery"))).toBe(true);
        await expectPicture(colored, "planet-moon", "webgpu");
    });
});
