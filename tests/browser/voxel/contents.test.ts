import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test("generators read vector uniforms and a texture that is still loading, and refill when either changes", async () => {
        const values = await run(async () => {
            const { scene } = await kit.stageAsync({ width: 8, floatFiltering: false });
            const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
            Object.assign(canvas.getContext("2d"), { fillStyle: "#f00" }).fillRect(0, 0, 2, 1);
            const generator = kit.generatorOf(
                "textureLod(map, spot, 0.0).r + gain * tint.z",
                "textureSampleLevel(map, mapSampler, uniforms.spot, 0.0).r + uniforms.gain * uniforms.tint.z",
                {
                    uniforms: { gain: 2, spot: [0.5, 0.75], tint: new BABYLON.Color3(0, 0, 5) },
                    textures: { map: new BABYLON.Texture(canvas.toDataURL(), scene) },
                },
            );
            const volume = new CLIPMAPS.VoxelClipmap("volume", scene, { levels: 1, resolution: 8, generator });
            const read = async () => [...new Set((await volume.readLevelAsync(0)).data)];
            const values = [await read()];
            volume.setUniform("spot", new BABYLON.Vector2(0.5, 0.25));
            values.push(await read());
            volume.setTexture("map", BABYLON.RawTexture.CreateRTexture(new Float32Array([7]), 1, 1, scene, false));
            return [...values, await read()];
        });
        expect(values).toEqual([[11], [10], [17]]);
    });

    test("a generator that does not compile is reported once, with its own line", async () => {
        const { messages, rejection } = await run(async () => {
            const { scene, render } = await kit.stageAsync({ width: 8 });
            const messages = [];
            CLIPMAPS.ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => messages.push(message));
            const generator = {
                glsl: "// Rock\n\nvec4 generate(ivec3 voxel, float voxelSize) {\n    return vec4(granite);\n}",
                wgsl: "// Rock\n\nfn generate(voxel: vec3i, voxelSize: f32) -> vec4f {\n    return vec4f(granite);\n}",
                uniforms: { a: 1, b: 2 },
            };
            const volume = new CLIPMAPS.VoxelClipmap("rock", scene, { resolution: 8, generator });
            const rejection = await volume.whenSettledAsync().catch(({ message }) => message);
            await scene.whenReadyAsync();
            [1, 2].forEach(render);
            await new CLIPMAPS.VoxelClipmap("void", scene, { resolution: 8, generator: { glsl: "", wgsl: "" } })
                .whenSettledAsync()
                .catch(() => {});
            return { messages, rejection };
        });
        expect(rejection).toMatch(
            /VoxelClipmap "rock".*does not compile.\nline 4: .*granite.*\n {4}return vec4f?\(granite\);/,
        );
        expect(messages).toEqual([rejection, expect.stringContaining("is generate(voxel, voxelSize) defined")]);
    });

    test("a generator in the wrong language and a resolution beyond the device are refused, leaving nothing", async () => {
        const { messages, before, after } = await run(async () => {
            const stage = await kit.stageAsync({ width: 8 });
            const { glsl, wgsl } = CLIPMAPS.CreateCaveGenerator();
            const before = kit.census(stage);
            const messages = [
                { generator: stage.engine.isWebGPU ? { glsl } : { wgsl } },
                { generator: null, resolution: 4096 },
            ].map((options) => {
                try {
                    new CLIPMAPS.VoxelClipmap("volume", stage.scene, options);
                } catch (error) {
                    return error.message;
                }
            });
            return { messages, before, after: kit.census(stage) };
        });
        expect(messages[0]).toMatch(
            new RegExp(`generator\\.(glsl|wgsl) must be .* code, because this engine runs ${backEnd}`),
        );
        expect(messages[1]).toMatch(/On this device, resolution must be .* to \d+, but it is 4096/);
        expect(after).toEqual(before);
    });

    test.each(["shader", "function"])(
        "a hole dug in a %s's rock is still there after leaving, and goes with its shape",
        async (kind) => {
            const wrong = await run(async (kind) => {
                const { scene } = await kit.stageAsync({ width: 8 });
                const generator = kind === "function" ? () => -3 : kit.generatorOf("-3.0", "-3.0");
                const volume = new CLIPMAPS.VoxelClipmap("rock", scene, { levels: 2, resolution: 16, generator });
                const visit = (x) => Object.assign(volume, { focus: new BABYLON.Vector3(x, 0, 0) }).whenSettledAsync();
                const countWrong = async (distance) => {
                    const isWrong =
                        (size) =>
                        ([value], voxel) =>
                            Math.abs(value - Math.max(-3, -distance(voxel.map((index) => index * size)))) > 1e-5;
                    return (
                        (await kit.countVoxelsAsync(volume, 0, isWrong(1))) +
                        (await kit.countVoxelsAsync(volume, 1, isWrong(2)))
                    );
                };
                await visit(0);
                const hole = volume.addSphere({ position: [1.2, -2, 0.4], radius: 2.5, carve: true });
                const counts = [await countWrong(([x, y, z]) => Math.hypot(x - 1.2, y + 2, z - 0.4) - 2.5)];
                await visit(500);
                counts.push(await countWrong(() => Infinity));
                await visit(-2);
                counts.push(await countWrong(([x, y, z]) => Math.hypot(x - 1.2, y + 2, z - 0.4) - 2.5));
                volume.moveShape(hole, { position: new BABYLON.Vector3(-6, 3, 1) });
                counts.push(await countWrong(([x, y, z]) => Math.hypot(x + 6, y - 3, z - 1) - 2.5));
                volume.removeShape(hole);
                const rotation = BABYLON.Quaternion.FromEulerAngles(0.3, 0.9, -0.5);
                volume.addBox({ size: [8, 2, 4], rotation, carve: true });
                const toBox = (point) => {
                    const local = BABYLON.Vector3.FromArray(point).applyRotationQuaternion(rotation.conjugate());
                    const gaps = local.asArray().map((value, axis) => Math.abs(value) - [4, 1, 2][axis]);
                    return Math.hypot(...gaps.map((gap) => Math.max(gap, 0))) + Math.min(Math.max(...gaps), 0);
                };
                return [...counts, await countWrong(toBox)];
            }, kind);
            expect(wrong).toEqual([0, 0, 0, 0, 0]);
        },
    );

    test("shapes paint an empty RGBA8 volume in order", async () => {
        const wrong = await run(async () => {
            const { scene } = await kit.stageAsync({ width: 8 });
            const volume = new CLIPMAPS.VoxelClipmap("paint", scene, {
                levels: 1,
                resolution: 12,
                format: "rgba8",
                generator: null,
                maxShapes: 2,
            });
            volume.addBox({ size: 7, value: new BABYLON.Color3(1, 0.2, 0) });
            volume.addSphere({ radius: 2.1, carve: true });
            const isSolid = (voxel) => Math.max(...voxel.map(Math.abs)) < 3.5 && Math.hypot(...voxel) > 2.1;
            return kit.countVoxelsAsync(
                volume,
                0,
                (rgba, voxel) => String(rgba) !== (isSolid(voxel) ? "255,51,0,255" : "0,0,0,0"),
            );
        });
        expect(wrong).toBe(0);
    });
});
