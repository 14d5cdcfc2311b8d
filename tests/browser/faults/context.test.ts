import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

/* global showKind */
const context = useLibraryPage();

beforeAll(() =>
    context.page.evaluate(() => {
        const hills = (x, z) => 3 * Math.sin(x / 5) + 2 * Math.cos(z / 7);
        const getTile = async ({ x, z, size, spacing }) => {
            await kit.pauseAsync(2);
            const heightAt = (_, at) => hills(x + (at % size) * spacing, z + Math.floor(at / size) * spacing);
            return Float32Array.from({ length: size * size }, heightAt);
        };
        const generator = kit.generatorOf(
            "3.0 * sin(float(voxel.x + 2 * voxel.z) * voxelSize / 5.0)",
            "3.0 * sin(f32(voxel.x + 2 * voxel.z) * voxelSize / 5.0)",
        );
        const readers = {
            TextureClipmap: ["ClipmapTextureBlock", "value"],
            VoxelClipmap: ["VoxelSampleBlock", "value"],
            GlobalDistanceFieldTexture: ["DistanceFieldSampleBlock", "distance"],
        };
        /** Makes a clipmap, and what shows its values from above. `dispose` takes away both. */
        globalThis.showKind = (kind, { scene }, format) => {
            const heights = CLIPMAPS.CreateSourceFromTiles(getTile, { tileSize: 32 });
            const subject = kit.kinds[kind](CLIPMAPS, scene, { heights, generator, format });
            subject.focus = BABYLON.Vector3.Zero();
            subject.addSphere?.({ radius: 2 });
            subject.edits?.cutHole({ x: 3, z: 3, radius: 2 });
            const shade = (value) => kit.merge({ x: kit.add(kit.scale(value, 0.1), 0.5) }).xyzOut;
            const mesh = subject.meshes?.[0] ?? BABYLON.CreateGround("ground", { width: 20, height: 20 }, scene);
            if (readers[kind]) {
                const [type, output] = readers[kind];
                const block = kit.wire(new CLIPMAPS[type]("subject"), { worldPosition: kit.meshWorldPosition() });
                mesh.material = kit.material(scene, kit.meshWorldPosition(), shade(block[output]));
            } else {
                subject.material = kit.terrainMaterial(scene, "the terrain block", ({ height }) => shade(height));
            }
            const { material } = mesh;
            return {
                subject,
                dispose: () => [subject, subject.field, heights, mesh, material].forEach((each) => each?.dispose(true)),
            };
        };
    }),
);

describeOnBothBackEnds(context, (run, backEnd) => {
    test("a bounded terrain with detail, a scatter and the default material draws the same after the GPU is lost", async () => {
        const { largest, byScatter } = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const data = Float32Array.from({ length: 300 * 300 }, (_, at) => kit.grounds.hills(at % 300, at / 300, 1));
            const coarse = CLIPMAPS.CreateHeightsFromArray(data, { width: 300, height: 300, spacing: 1 });
            const heights = CLIPMAPS.CreateDetailedHeights(coarse, { levels: 1 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, { heights, gridSize: 31 });
            new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), stage.scene);
            stage.look([0, 25, 0], [0, 0, 40]);
            const mesh = BABYLON.CreateBox("rock", { size: 3 }, stage.scene);
            mesh.material = new BABYLON.StandardMaterial("rock", stage.scene);
            mesh.setEnabled(false);
            const scatter = new CLIPMAPS.TerrainScatter("rocks", terrain, { mesh, density: 0.02, range: 80 });
            const before = await stage.settleAsync(terrain, scatter);
            await stage.loseContextAsync();
            const { largest } = kit.difference(before, await stage.settleAsync(terrain, scatter));
            scatter.dispose();
            heights.dispose();
            return { largest, byScatter: kit.difference(before, stage.capture()).largest };
        });
        expect(largest).toBe(0);
        expect(byScatter).toBeGreaterThan(20);
    });

    test.each([
        ["TextureClipmap", "r32f"],
        ["ClipmapTerrain", "r32f"],
        ["VoxelClipmap", "r32f"],
        ["VoxelClipmap", "r16f"],
        ["GlobalDistanceFieldTexture", "r32f"],
    ])("a %s (%s) draws the same after the GPU is lost, and leaves nothing when disposed", async (kind, format) => {
        const { picture, ...result } = await run(
            async ({ kind, format }) => {
                const stage = await kit.stageAsync({ width: 32 });
                const manager = CLIPMAPS.ClipmapManager.Get(stage.scene);
                kit.lookDown(stage, [0, 0], 10, 50);
                // Babylon makes it when it restores WebGPU.
                void stage.scene.defaultMaterial;
                stage.render();
                const empty = kit.census(stage);
                let shown = showKind(kind, stage, format);
                const before = await stage.settleAsync(shown.subject);
                const result = { picture: stage.dataUrl(), hasDetail: new Set(before).size > 20 };
                const changeAsync = async () => kit.difference(before, await stage.settleAsync(shown.subject)).largest;

                await stage.loseContextAsync(() => (result.isSettledWhileLost = shown.subject.isSettled));
                result.atRest = await changeAsync();

                shown.subject.focus.x = 5000;
                await shown.subject.whenSettledAsync();
                shown.subject.focus.x = 0;
                shown.subject.source?.invalidate();
                manager.budget = { bytes: 2000 };
                stage.render();
                result.wasStreaming = shown.subject.stats.progress < 1;
                const waiting = shown.subject.whenSettledAsync();
                await stage.loseContextAsync();
                await waiting;
                result.inMidStream = await changeAsync();

                await stage.loseContextAsync(() => {
                    shown.dispose();
                    shown = showKind(kind, stage, format);
                });
                result.madeWhileLost = await changeAsync();

                shown.dispose();
                stage.render();
                // Shaders stay in Babylon's cache.
                const left = Object.entries(kit.census(stage)).filter(
                    ([name, count]) => count > empty[name] && !name.includes("ReleaseEffects"),
                );
                return { ...result, left };
            },
            { kind, format },
        );
        savePicture(`context-${kind}-${backEnd}`, picture);
        expect(result).toEqual({
            hasDetail: true,
            isSettledWhileLost: false,
            atRest: 0,
            wasStreaming: true,
            inMidStream: 0,
            madeWhileLost: 0,
            left: [],
        });
    });
});
