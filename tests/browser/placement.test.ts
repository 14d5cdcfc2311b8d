import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

/** Runs in the page: the same hills in the default material, with the camera `offset` east and north of the origin. */
async function pictureOfHills({ offset = 0, ...stageOptions }) {
    const stage = await kit.stageAsync({ width: 200, height: 120, ...stageOptions });
    const ground = (x, z, spacing) => kit.grounds.hills(x - offset, z - offset, spacing);
    const heights = CLIPMAPS.CreateHeightsFromFunction(ground, { spacing: 0.5 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 63, levels: 6 });
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.7, 0.3), stage.scene);
    stage.look([offset + 0.3, 25, offset + 0.2], [offset + 20, 0, offset + 50]);
    const picture = [...(await stage.settleAsync(terrain))];
    return { picture, filters: stage.engine.getCaps().textureFloatLinearFiltering };
}

function compare(a, b) {
    const steps = a.picture.map((value, at) => Math.abs(value - b.picture[at]));
    return { shades: new Set(a.picture).size, differing: steps.filter((step) => step > 1).length };
}

describeOnBothBackEnds(context, (run) => {
    test("the same ground gives the same picture 10,000 km out", async () => {
        const near = await run(pictureOfHills, { useLargeWorldRendering: true });
        const far = await run(pictureOfHills, { useLargeWorldRendering: true, offset: 9766 * 1024 });
        expect(compare(near, far).shades).toBeGreaterThan(80);
        expect(compare(near, far).differing).toBe(0);
    });

    test("the picture is the same where float textures cannot be filtered", async () => {
        const [filtered, unfiltered] = [
            await run(pictureOfHills, {}),
            await run(pictureOfHills, { floatFiltering: false }),
        ];
        expect([filtered.filters, unfiltered.filters]).toEqual([true, false]);
        expect(unfiltered.picture).toEqual(filtered.picture);
    });

    test.each([
        [false, 1025, 700],
        [true, 1024, 513],
    ])(
        "a ramp keeps one slope and one normal to its edges (right-handed: %s, %d × %d)",
        async (rightHanded, width, height) => {
            const result = await run(
                async ({ rightHanded, width, height }) => {
                    const stage = await kit.stageAsync({ width: 4, rightHanded });
                    const spacing = { x: 2, z: 3 };
                    // Rises by 0.25 towards the east and by 0.1 towards the north, which is row 0.
                    const north = rightHanded ? -1 : 1;
                    const ramp = (x, z) => 100 + 0.25 * x + 0.1 * north * z;
                    const data = Float32Array.from({ length: width * height }, (_, at) =>
                        ramp(
                            ((at % width) - (width - 1) / 2) * 2,
                            north * ((height - 1) / 2 - Math.floor(at / width)) * 3,
                        ),
                    );
                    const heights = CLIPMAPS.CreateHeightsFromArray(data, { width, height, spacing });
                    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 31 });
                    terrain.focus = new BABYLON.Vector3(-900, -500, 300);
                    await terrain.whenSettledAsync();
                    kit.lookDown(stage, [0, 0], 1280);
                    const readAsync = kit.floatTarget(stage, 512);
                    const pixelsAsync = async (shade) => {
                        terrain.material = kit.terrainMaterial(stage.scene, "the terrain block", kit.shades[shade]);
                        return (await readAsync()).filter(Boolean);
                    };
                    const largest = (pixels, error) =>
                        pixels.reduce((worst, pixel) => Math.max(worst, error(pixel)), 0);
                    const positions = await pixelsAsync("position");
                    const normal = new BABYLON.Vector3(-0.25, 1, -0.1 * north).normalize();
                    const normalError = (pixel) => BABYLON.Vector3.Distance(BABYLON.Vector3.FromArray(pixel), normal);
                    const inView = (size) => 2 * Math.ceil(size / 2 / 5 - 0.5);
                    return {
                        heightError: largest(positions, ([x, y, z]) => Math.abs(y - ramp(x, z))),
                        normalError: largest(await pixelsAsync("normal"), normalError),
                        queryError: Math.abs(terrain.getHeightAtCoordinates(123.4, -567.8) - ramp(123.4, -567.8)),
                        levels: new Set(positions.map((pixel) => pixel[3])).size,
                        pixels: positions.length,
                        pixelsOnTheMap: inView(2 * (width - 1)) * inView(3 * (height - 1)),
                    };
                },
                { rightHanded, width, height },
            );
            expect(result.heightError).toBeLessThan(0.002);
            expect(result.normalError).toBeLessThan(0.0002);
            expect(result.queryError).toBeLessThan(0.0001);
            expect(result.levels).toBeGreaterThanOrEqual(7);
            expect(result.pixels).toBe(result.pixelsOnTheMap);
        },
    );

    test.each([false, true])("queries follow the drawn triangles (right-handed: %s)", async (rightHanded) => {
        const errors = await run(async (rightHanded) => {
            const stage = await kit.stageAsync({ width: 4, rightHanded });
            const data = Float32Array.from({ length: 200 * 150 }, (_, at) => 5 * kit.hash(at, 3));
            const sources = [
                CLIPMAPS.CreateHeightsFromArray(data, { width: 200, height: 150, spacing: 1 }),
                CLIPMAPS.CreateHeightsFromFunction(kit.grounds.rough, { spacing: 1 }),
            ];
            kit.lookDown(stage, [-11, 7], 15);
            const readAsync = kit.floatTarget(stage, 97);
            const errors = [];
            for (const heights of sources) {
                const material = kit.terrainMaterial(stage.scene, "the terrain block", kit.shades.position);
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                    heights,
                    gridSize: 63,
                    material,
                });
                terrain.focus = new BABYLON.Vector3(-11, 0, 7);
                await terrain.whenSettledAsync();
                const pixels = await readAsync();
                errors.push(Math.max(...pixels.map(([x, y, z]) => Math.abs(y - terrain.getHeightAtCoordinates(x, z)))));
                terrain.dispose();
            }
            return errors;
        }, rightHanded);
        // A pixel on an edge can belong to either triangle, as vertices snap to a sixteenth of a pixel.
        expect(Math.max(...errors)).toBeLessThan(0.15);
    });

    test("the small blocks draw the same surface as the terrain block", async () => {
        const { error, levels } = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const data = Float32Array.from({ length: 701 * 500 }, (_, at) => 20 * kit.hash(at, 4));
            const heights = CLIPMAPS.CreateHeightsFromArray(data, { width: 701, height: 500, spacing: 1.3 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 31 });
            // High enough for level 0 to be on its way out.
            terrain.focus = new BABYLON.Vector3(40.2, 45, -17.9);
            await terrain.whenSettledAsync();
            kit.lookDown(stage, [0, 0], 300);
            const readAsync = kit.floatTarget(stage, 256);
            const surfaces = [];
            for (const blocks of ["the terrain block", "the small blocks"]) {
                terrain.material = kit.terrainMaterial(stage.scene, blocks, kit.shades.position);
                surfaces.push((await readAsync()).flat());
            }
            return {
                error: surfaces[0].reduce((worst, value, at) => Math.max(worst, Math.abs(value - surfaces[1][at])), 0),
                levels: new Set(surfaces[0].filter((_, at) => at % 4 === 3)).size,
            };
        });
        expect(levels).toBeGreaterThanOrEqual(5);
        expect(error).toBeLessThan(0.02);
    });

    test("two terrains that share a node material are drawn the same once it is frozen", async () => {
        const { largest } = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const material = kit.terrainMaterial(stage.scene, "the terrain block", kit.shades.normal);
            const terrains = [-20, 20].map((x) => {
                const data = Float32Array.from({ length: 33 * 33 }, (_, at) => kit.hash(at, x));
                const heights = CLIPMAPS.CreateHeightsFromArray(data, { width: 33, height: 33, spacing: 1 });
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
                    heights,
                    gridSize: 15,
                    material,
                });
                terrain.position.x = x;
                return terrain;
            });
            stage.look([0, 30, -60], [0, 0, 0]);
            const before = await stage.settleAsync(...terrains);
            material.freeze();
            stage.render();
            return kit.difference(before, stage.capture());
        });
        expect(largest).toBe(0);
    });

    test("culling drops most pieces and parts of others, and changes no pixel, in one draw call", async () => {
        const { views, totals } = await run(async () => {
            const stage = await kit.stageAsync({ width: 96, height: 64 });
            const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 31, levels: 7 });
            new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(1, 1, 0), stage.scene);
            const calls = new BABYLON.SceneInstrumentation(stage.scene).drawCallsCounter;
            const views = [];
            const totals = { triangles: 0, ofWholePieces: 0 };
            for (let view = 0; view < 16; view++) {
                const [x, z] = [500 * kit.hash(view, 1), -500 * kit.hash(view, 2)];
                stage.camera.position.set(x, terrain.getHeightAtCoordinates(x, z) + 2 + view, z);
                stage.camera.rotation.set(2.6 * kit.hash(view, 3) - 1.1, 6.3 * kit.hash(view, 4), 0);
                stage.scene.skipFrustumClipping = true;
                const whole = await stage.settleAsync(terrain);
                const all = terrain.stats.pieces;
                stage.scene.skipFrustumClipping = false;
                const { largest } = kit.difference(whole, stage.capture());
                const { pieces, triangles } = terrain.stats;
                totals.triangles += triangles;
                totals.ofWholePieces += pieces * 2 * 8 * 8;
                views.push({ largest, calls: calls.current, isMostlyCulled: pieces < all / 2 });
            }
            return { views, totals };
        });
        expect(views).toEqual(Array(16).fill({ largest: 0, calls: 1, isMostlyCulled: true }));
        expect(totals.triangles).toBeLessThan(0.85 * totals.ofWholePieces);
    });
});

test("WebGL2 and WebGPU draw the same picture", async () => {
    const pictures = [];
    for (const backEnd of ["WebGL2", "WebGPU"]) {
        await context.page.evaluate((name) => void (kit.backEnd = name), backEnd);
        pictures.push(await context.page.evaluate(pictureOfHills, {}));
    }
    // Their fill rules mirror each other, so a pixel on a silhouette may differ.
    expect(compare(...pictures).differing).toBeLessThan(30);
});
