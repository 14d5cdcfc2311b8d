import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();
const corner = [45, (Math.atan(Math.SQRT1_2) * 180) / Math.PI];

describeOnBothBackEnds(context, (run, backEnd) => {
    const stageOptions = { rightHanded: backEnd === "WebGPU" };

    test("an Earth is drawn where rays hit it, to a fifth of a millimetre at eye height and to a pixel from orbit", async () => {
        const views = [
            [...corner, 2],
            [0, 90, 2],
            [180, -12, 2],
            [-135, 20, 2],
            [...corner, 2e7],
        ];
        const errors = await run(
            async ({ views, stageOptions }) => {
                const sample = (x, y, z) => 300 + 0.2 * Math.sin(x / 3) * Math.cos((y + z) / 2);
                const stage = await kit.planetAsync(sample, { isMoved: true, gridSize: 31, stageOptions });
                const { scene, camera, planet } = stage;
                planet.material = kit.terrainMaterial(scene, "the terrain block", kit.shades.position);
                const readAsync = kit.floatTarget(stage, 16);
                const errors = [];
                for (const [longitude, latitude, height] of views) {
                    kit.hover(stage, [longitude, latitude, 300 + height]);
                    Object.assign(camera, { minZ: height / 10, maxZ: 10 * height, fov: height > 2 ? 0.3 : 0.8 });
                    await stage.settleAsync(planet);
                    const misses = (await readAsync()).map((pixel, index) => {
                        const ray = new BABYLON.Ray(camera.position, kit.rayThrough(stage, index, 16));
                        const hit = planet.pickWithRay(ray).pickedPoint.subtract(camera.position);
                        const miss = hit.subtractInPlace(BABYLON.Vector3.FromArray(pixel));
                        // Vertices snap to a sixteenth of a pixel, which moves the ground sideways.
                        return height > 2
                            ? miss.length()
                            : Math.abs(
                                  miss.dot(
                                      planet.getNormalAtLonLat(
                                          ...planet.worldToLonLat(planet.pickWithRay(ray).pickedPoint).slice(0, 2),
                                      ),
                                  ),
                              );
                    });
                    errors.push(Math.max(...misses));
                }
                return errors;
            },
            { views, stageOptions },
        );
        errors.slice(0, -1).forEach((error) => expect(error).toBeLessThan(2e-4));
        expect(errors.at(-1)).toBeLessThan((2e7 * 0.3) / 16);
    });

    test.each([
        ["over a corner", [corner[0] - 0.3, corner[1] - 0.4, 60], [0.015, 0.02, 0], { gridSize: 15 }],
        // The rings then reach into the bands in which levels blend.
        ["away from an edge", [45.05, 10, 25], [0.02, 0.02, 0], { gridSize: 63, normalDetail: 1 }],
        ["down on an edge from orbit", [-135.2, 30, 6000], [0.004, 0.1, -0.12], { gridSize: 15 }],
    ])("no background shows in a flight %s, while tiles are late", async (name, start, step, options) => {
        const { pixels, isSettled, picture } = await run(
            async ({ start, step, options, stageOptions }) => {
                // Each level has its own heights at every sample, so that faces which disagree on anything are far apart.
                const rough = (x, y, z, spacing) => spacing * (0.8 * kit.hash(7 * x + 11 * z + spacing, 13 * y) - 0.4);
                const stage = await kit.planetAsync(rough, {
                    ...options,
                    radius: 5000,
                    stageOptions: { ...stageOptions, width: 160 },
                });
                const { camera, planet } = stage;
                planet.debugView = "levels";
                const advance = kit.delayTiles(stage, 30, 7);
                const pixels = [];
                for (let frame = 0; frame < 40; frame++) {
                    const height = start[2] * Math.exp(frame * step[2]);
                    const [longitude, latitude] = [start[0] + frame * step[0], start[1] + frame * step[1]];
                    // A crack is upright, so it is seen only from its side, and from one side only.
                    const aside = (frame % 2 ? 1 : -1) * Math.min(height / 90, 6);
                    planet.focus = planet.lonLatToWorld(longitude, latitude, height);
                    kit.hover(stage, [longitude + aside, latitude, 1.5 * height], [longitude, latitude, 0]);
                    Object.assign(camera, { fov: height > 250 ? 0.4 : 1, maxZ: 3e4 });
                    await (frame || stage.scene.whenReadyAsync());
                    pixels.push(kit.backgroundPixels(stage.capture()));
                    advance();
                }
                await planet.whenSettledAsync();
                return { pixels, isSettled: planet.isSettled, picture: stage.dataUrl() };
            },
            { start, step, options, stageOptions },
        );
        savePicture(`planet ${name} ${backEnd}`, picture);
        // Once in many millions, the rasteriser culls a sliver that it has clipped and sees edge-on. A crack is dozens of pixels.
        expect(pixels.reduce((sum, count) => sum + count)).toBeLessThan(3);
        expect(isSettled).toBe(true);
    });

    test("no frame pops as the focus crosses a corner and late tiles arrive", async () => {
        const { steps, range } = await run(async (stageOptions) => {
            // A pixel's height is then the level that it shows.
            const stage = await kit.planetAsync((x, y, z, spacing) => Math.log2(spacing) / 100, {
                radius: 5000,
                gridSize: 31,
                stageOptions,
            });
            const { scene, planet } = stage;
            const [longitude, latitude] = kit.cubeCorner;
            planet.material = kit.terrainMaterial(
                scene,
                "the terrain block",
                ({ height }) => kit.merge({ x: height, w: 1 }).xyzw,
            );
            kit.hover(stage, [longitude, latitude, 150]);
            const readAsync = kit.floatTarget(stage, 32);
            const advance = kit.delayTiles(stage, 25, 4);
            const frames = [];
            // Frames as slow as fades allow for. After a real stall, a timer would go on fading between two of them.
            let now = performance.now();
            performance.now = () => now;
            for (let frame = 0; frame < 70; frame++, now += 40) {
                planet.focus = planet.lonLatToWorld(
                    longitude + 0.003 * (frame - 45),
                    latitude + 0.002 * (frame - 45),
                    1,
                );
                frames.push((await readAsync()).map(([height]) => 100 * height));
                advance();
            }
            delete performance.now;
            const change = (a, b) => Math.max(...a.map((level, at) => Math.abs(level - b[at])));
            return {
                steps: frames.slice(1).map((each, at) => change(each, frames[at])),
                range: change(frames[0], frames[69]),
            };
        }, stageOptions);
        expect(range).toBeGreaterThan(3);
        // Several levels may fade at a time, but one that came at once would be a step of 1.
        expect(Math.max(...steps)).toBeLessThan(0.8);
    });

    test("a planet that is moved and turned with its camera uploads nothing and looks the same, beside another", async () => {
        const { uploads, changes, moonPixels } = await run(async (stageOptions) => {
            const stage = await kit.planetAsync((x, y, z) => 3000 * Math.sin(x / 5e5) * Math.sin((y + z) / 4e5), {
                stageOptions,
            });
            const { scene, camera, planet } = stage;
            planet.material = kit.terrainMaterial(
                scene,
                "the terrain block",
                ({ height }) => kit.merge({ y: kit.scale(height, 1 / 3000), w: 1 }).xyzw,
            );
            const heights = CLIPMAPS.CreatePlanetHeightsFromFunction(() => 0, { radius: 5e5, spacing: 1000 });
            const moon = new CLIPMAPS.ClipmapPlanet("moon", scene, { heights, gridSize: 15 });
            moon.material = kit.terrainMaterial(scene, "the terrain block", () =>
                kit.input("red", BABYLON.Color3.Red()),
            );
            moon.meshes[0].parent = camera.parent = planet.meshes[0];
            moon.position.copyFrom(planet.lonLatToWorld(47, 35, 4e6));
            Object.assign(camera, { minZ: 1e5, maxZ: 1e8 });
            kit.hover(stage, [44.9, 35.1, 1e7]);
            await stage.settleAsync(planet, moon);
            const first = await stage.settleAsync(planet, moon);
            const before = planet.stats.totalUploadedBytes + moon.stats.totalUploadedBytes;
            const changes = [1, 2, 3].map((frame) => {
                planet.position.set(1e7 * frame, 0, -3e6 * frame);
                planet.rotationQuaternion = BABYLON.Quaternion.FromEulerAngles(frame, 0.3 * frame, 0);
                return kit.difference(first, stage.capture()).mean;
            });
            return {
                uploads: planet.stats.totalUploadedBytes + moon.stats.totalUploadedBytes - before,
                changes,
                moonPixels: first.filter((red, at) => at % 4 === 0 && red === 255 && first[at + 2] === 0).length,
            };
        }, stageOptions);
        expect(uploads).toBe(0);
        changes.forEach((change) => expect(change).toBeLessThan(0.1));
        expect(moonPixels).toBeGreaterThan(50);
    });
});
