import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";
import { describeWithData } from "../support/realData.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test("a grey, and a fine check of black and white, each keep their brightness at every level", async () => {
        const { grey, check } = await run(async () => {
            const results = {};
            for (const [name, shade] of Object.entries({ grey: () => 119, check: (x, y) => 255 * ((x + y) % 2) })) {
                const stage = await kit.stageAsync({ width: 4 });
                const source = await CLIPMAPS.OpenImageryAsync(
                    await kit.pngAsync(600, 600, (x, y) => Array(3).fill(shade(x, y))),
                );
                const clipmap = new CLIPMAPS.TextureClipmap("picture", stage.scene, { source, stackSize: 64 });
                const { value, level } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("picture"), {
                    uv: kit.attribute("uv"),
                });
                const ground = BABYLON.CreateGround("ground", { width: 600, height: 600 }, stage.scene);
                ground.material = kit.material(
                    stage.scene,
                    kit.meshWorldPosition(),
                    kit.merge({ x: value, y: level }).xyzw,
                );
                const readAsync = kit.floatTarget(stage, 32);
                await clipmap.whenSettledAsync();
                results[name] = [];
                for (const half of [32, 80, 130, 280, 700, 2500]) {
                    kit.lookDown(stage, [0, 0], half);
                    results[name].push(...(await readAsync()).filter(Boolean));
                }
                source.dispose();
            }
            return results;
        });
        const bytes = (pixels) => [...new Set(pixels.map(([value]) => Math.round(255 * value)))];
        expect(bytes(grey)).toEqual([119]);
        // Half the light, where averaging the bytes would give 128.
        expect(bytes(check)).toEqual([188]);
        expect([...new Set(grey.map(([, level]) => Math.floor(level + 0.01)))].sort()).toEqual([1, 2, 3, 4, 5, 7]);
    });

    test("stripes that run away from a low camera stay sharper with anisotropy", async () => {
        const [plain, anisotropic] = await run(async () => {
            const stage = await kit.stageAsync({ width: 128 });
            const stripes = (x, z, spacing) => Array(4).fill(spacing > 1 ? 188 : 255 * (Math.floor(x) & 1));
            const source = CLIPMAPS.CreateImageryFromFunction(stripes, { spacing: 1 });
            const clipmap = new CLIPMAPS.TextureClipmap("stripes", stage.scene, { source, stackSize: 256, levels: 4 });
            const worldPosition = kit.meshWorldPosition();
            const { rgb } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("stripes"), { worldPosition });
            BABYLON.CreateGround("ground", { width: 900, height: 900 }, stage.scene).material = kit.material(
                stage.scene,
                worldPosition,
                rgb,
            );
            stage.look([0, 7, 0], [0, 0, 55]);
            const contrasts = [];
            for (clipmap.anisotropicFilteringLevel of [1, 8]) {
                const row = (await stage.settleAsync(clipmap))
                    .subarray(4 * 128 * 64, 4 * 128 * 65)
                    .filter((_, at) => at % 4 === 0);
                contrasts.push(Math.max(...row) - Math.min(...row));
            }
            return contrasts;
        });
        expect(plain).toBe(0);
        expect(anisotropic).toBeGreaterThan(150);
    });

    test("endless imagery reaches to the horizon, where a pixel spans more than its last level", async () => {
        const darkest = await run(async () => {
            const stage = await kit.stageAsync({ width: 160, height: 100 });
            const source = CLIPMAPS.CreateImageryFromFunction(() => [255, 255, 255], { spacing: 1 });
            const clipmap = new CLIPMAPS.TextureClipmap("white", stage.scene, { source, stackSize: 64, levels: 5 });
            const worldPosition = kit.meshWorldPosition();
            const { rgb } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("white"), { worldPosition });
            const ground = BABYLON.CreateGround("ground", { width: 880, height: 880 }, stage.scene);
            ground.material = kit.material(stage.scene, worldPosition, rgb);
            const darkest = [];
            for (let height = 1; height < 9; height++) {
                stage.look([0, height, 0], [30, height, 100]);
                darkest.push(Math.min(...(await stage.settleAsync(clipmap)).filter((_, at) => at % 4 === 0)));
            }
            return darkest;
        });
        expect(darkest).toEqual(Array(8).fill(255));
    });

    test.each([false, true])(
        "imagery is draped north up, and a data map keeps its floats (right-handed: %s)",
        async (rightHanded) => {
            const { corners, dataError } = await run(async (rightHanded) => {
                const stage = await kit.stageAsync({ width: 32, rightHanded, floatFiltering: false });
                const heights = CLIPMAPS.CreateHeightsFromArray(new Float32Array(101 * 101), {
                    width: 101,
                    height: 101,
                    spacing: 2,
                });
                const imagery = await CLIPMAPS.OpenImageryAsync(
                    await kit.pngAsync(300, 70, (x, y) => [x < 150 ? 0 : 255, y < 35 ? 255 : 0, 40]),
                );
                const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, imagery, gridSize: 31 });
                new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), stage.scene);
                kit.lookDown(stage, [0, 0], 99);
                const picture = await stage.settleAsync(terrain);
                const corners = [0, 31, 992, 1023].map((pixel) => [...picture.subarray(4 * pixel, 4 * pixel + 3)]);

                const valueAt = (x, z) => [60000 + x, -z / 1000];
                const tile = ({ x, z, size, spacing }) =>
                    Array.from({ length: size * size }, (_, at) =>
                        valueAt(x + (at % size) * spacing, z + Math.floor(at / size) * spacing),
                    ).flat();
                const moisture = CLIPMAPS.CreateSourceFromTiles(tile, { channels: 2, spacing: 0.5, tileSize: 32 });
                terrain.addMap("moisture", moisture, { stackSize: 64 });
                terrain.material = kit.terrainMaterial(stage.scene, "the terrain block", ({ worldPosition }) => {
                    const { rgba } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("moisture"), { worldPosition });
                    const position = kit.split({ xyzw: worldPosition });
                    return kit.merge({ xyIn: kit.split({ xyzw: rgba }).xyOut, z: position.x, w: position.z }).xyzw;
                });
                await terrain.whenSettledAsync();
                const errors = (await kit.floatTarget(stage, 128)()).map(([a, b, x, z]) =>
                    Math.hypot(a - valueAt(x, z)[0], 1000 * (b - valueAt(x, z)[1])),
                );
                [imagery, moisture].forEach((source) => source.dispose());
                return { corners, dataError: Math.max(...errors) };
            }, rightHanded);
            expect(corners).toEqual([
                [0, 255, 40],
                [255, 255, 40],
                [0, 0, 40],
                [255, 0, 40],
            ]);
            expect(dataError).toBeLessThan(0.02);
        },
    );

    test("a picture that wraps is right across its seam, wherever the focus is and however often it has gone round", async () => {
        const errors = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const wave = (u) => 150 + 60 * Math.sin(2 * Math.PI * u);
            const png = await kit.pngAsync(1350, 90, (x) => [wave((x + 0.5) / 1350), 0, 0]);
            const source = await CLIPMAPS.OpenImageryAsync(png, { wrap: true });
            const clipmap = new CLIPMAPS.TextureClipmap("picture", stage.scene, { source, stackSize: 64 });
            // The seam runs down the middle of the ground.
            const uv = kit.add(kit.attribute("uv"), [0.5, 0]);
            const { value } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("picture"), { uv });
            const color = kit.merge({ xyIn: uv, z: value }).xyzw;
            BABYLON.CreateGround("ground", { width: 2, height: 30 }, stage.scene).material = kit.material(
                stage.scene,
                kit.meshWorldPosition(),
                color,
            );
            const readAsync = kit.floatTarget(stage, 128);
            const errors = [];
            for (const [u, half] of [
                [0.999, 0.1],
                [0.002, 0.1],
                [0.4, 1],
                [0.8, 1],
                [0.01, 0.1],
                [0.5, 0.1],
            ]) {
                clipmap.uvFocus = new BABYLON.Vector2(u, 0.5);
                kit.lookDown(stage, [0, 0], half);
                await clipmap.whenSettledAsync();
                errors.push(Math.max(...(await readAsync()).map(([u, , value]) => Math.abs(255 * value - wave(u)))));
            }
            source.dispose();
            return errors;
        });
        expect(Math.max(...errors)).toBeLessThan(2);
    });

    describeWithData("with real files", () => {
        test("the Blue Marble on a sphere has no seam at the date line", async () => {
            const { seam, difference, picture } = await run(async () => {
                const stage = await kit.stageAsync({ width: 256 });
                const url = "/data/imagery/blue-marble-5400x2700.jpg";
                const source = await CLIPMAPS.OpenImageryAsync(url, {
                    sideFiles: false,
                    wrap: true,
                });
                const clipmap = new CLIPMAPS.TextureClipmap("earth", stage.scene, { source, stackSize: 512 });
                clipmap.uvFocus = new BABYLON.Vector2(0.02, 0.8);
                const { rgb } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("earth"), { uv: kit.attribute("uv") });
                const globe = BABYLON.CreateSphere("globe", { diameter: 2, segments: 32 }, stage.scene);
                globe.rotation.x = Math.PI;
                globe.material = kit.material(stage.scene, kit.meshWorldPosition(), rgb);
                stage.camera.minZ = 0.1;
                stage.look([1.3, 1.5, 0], [0, 0, 0]);
                /** How much the two columns of pixels that meet at the date line differ. */
                const seamOf = (pixels) => {
                    const steps = Array.from(
                        { length: 256 },
                        (_, y) => pixels[4 * (256 * y + 128)] - pixels[4 * (256 * y + 127)],
                    );
                    return steps.reduce((sum, step) => sum + Math.abs(step), 0);
                };
                const ours = await stage.settleAsync(clipmap);
                const picture = stage.dataUrl();
                const emissiveTexture = new BABYLON.Texture(url, stage.scene);
                globe.material = Object.assign(new BABYLON.StandardMaterial("stock"), { emissiveTexture });
                const stock = await stage.settleAsync();
                source.dispose();
                return { seam: seamOf(ours) / seamOf(stock), difference: kit.difference(ours, stock).mean, picture };
            });
            savePicture(`blue-marble-${backEnd}`, picture);
            // The photograph has a faint seam of its own, which Babylon's repeating texture shows too.
            expect(seam).toBeLessThan(1.1);
            expect(difference).toBeLessThan(1.5);
        });
    });
});
