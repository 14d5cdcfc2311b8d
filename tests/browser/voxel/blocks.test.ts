import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";
import { seeded } from "../../support/random.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test.each([
        ["near the origin", {}, 0],
        ["where floats cannot be filtered", { floatFiltering: false }, 0],
        ["far out with a floating origin", { useLargeWorldRendering: true }, 2 ** 27],
    ])("a linear field reads the same across every level boundary, %s", async (_, options, offset) => {
        const focus = [-3.3, 1.1, 7.7];
        const rays = [
            [1, 0.3, -0.2],
            [0.1, -1, 0.5],
            [-0.9, 0.9, -1],
        ];
        const points = rays.flatMap((ray) =>
            Array.from({ length: 260 }, (_, step) => ray.map((along, axis) => focus[axis] + 0.2 * step * along)),
        );
        const [samples, levels] = await run(
            async ({ options, offset, focus, points }) => {
                const stage = await kit.stageAsync({ width: 8, ...options });
                const generator = ([x, y, z], size) => x * size - offset + 2 * y * size - 0.5 * z * size;
                const volume = new CLIPMAPS.VoxelClipmap("ramp", stage.scene, {
                    levels: 4,
                    resolution: 32,
                    voxelSize: 0.5,
                    generator,
                });
                stage.camera.position.set(focus[0] + offset, focus[1], focus[2]);
                await volume.whenSettledAsync();
                const probes = points.map((point) => point.map((value, axis) => value - (offset ? focus[axis] : 0)));
                const probe = (output) =>
                    kit.probeAsync(stage, probes, (worldPosition) => {
                        const block = kit.wire(new CLIPMAPS.VoxelSampleBlock("ramp"), { worldPosition });
                        return [block.gradient, block[output]];
                    });
                return [await probe("value"), (await probe("level")).map((result) => result[3])];
            },
            { options, offset, focus, points },
        );
        points.forEach(([x, y, z], index) => {
            // Hardware may filter with weights of 8 bits.
            const tolerance = (3.5 * 0.5 * 2 ** Math.ceil(levels[index])) / 256;
            expect(Math.abs(samples[index][3] - (x + 2 * y - 0.5 * z))).toBeLessThan(tolerance);
            [1, 2, -0.5].forEach((slope, axis) => expect(Math.abs(samples[index][axis] - slope)).toBeLessThan(0.05));
            const rise = index % 260 ? levels[index] - levels[index - 1] : levels[index];
            expect(rise).toBeGreaterThan(-1e-5);
            expect(rise).toBeLessThan(0.11);
        });
        expect(levels.at(-1)).toBe(3);
    });

    test("a late level is not read, and then fades in", async () => {
        const values = await run(async () => {
            const stage = await kit.stageAsync({ width: 8 });
            const volume = new CLIPMAPS.VoxelClipmap("sizes", stage.scene, {
                levels: 2,
                resolution: 16,
                generator: (_, size) => size / 4,
            });
            const box = BABYLON.CreateBox("box", { size: 3, sideOrientation: 1 });
            const { value } = kit.wire(new CLIPMAPS.VoxelSampleBlock(), { worldPosition: kit.meshWorldPosition() });
            box.material = kit.material(stage.scene, kit.meshWorldPosition(), kit.merge({ x: value }).xyzOut);
            box.parent = stage.camera;
            const values = [(await stage.settleAsync(volume))[0]];
            CLIPMAPS.ClipmapManager.Get(stage.scene).budget = { bytes: 16384, milliseconds: 100 };
            stage.camera.position.x = 100;
            do {
                values.push(stage.capture()[0]);
            } while (!volume.isSettled);
            return values;
        });
        expect([values[0], values[1], values.at(-1)]).toEqual(
            [64, 128, 64].map((value) => expect.closeTo(value, -0.5)),
        );
        values.slice(2).forEach((value, index) => expect(Math.abs(value - values[index + 1])).toBeLessThanOrEqual(8));
    });

    test.each(["r32f", "r16f", "rgba8"])("rays hit a sphere in %s where its equation says", async (format) => {
        const random = seeded(5);
        const rays = Array.from({ length: 200 }, () => {
            const origin = [random.between(-12, 12), random.between(-12, 12), -60];
            return [...origin, ...origin.map((value) => (random.between(-7, 7) - value) / 9)];
        });
        const [hits, normals] = await run(
            async ({ format, rays }) => {
                const stage = await kit.stageAsync({ width: 8 });
                const away = "length(vec3(voxel) * voxelSize) - 5.0";
                const value = format === "rgba8" ? `0.0, 0.0, 0.0, 0.5 - (${away}) / (4.0 * voxelSize)` : away;
                const generator = kit.generatorOf(value, value.replace("vec3(", "vec3f("));
                await new CLIPMAPS.VoxelClipmap("ball", stage.scene, {
                    levels: 3,
                    resolution: 32,
                    voxelSize: 0.5,
                    format,
                    generator,
                }).whenSettledAsync();
                const probe = (vector, float) =>
                    kit.probeAsync(stage, rays, (origin, direction) => {
                        const block = kit.wire(Object.assign(new CLIPMAPS.VoxelRayMarchBlock(), { channel: 3 }), {
                            origin,
                            direction,
                        });
                        return [block[vector], block[float]];
                    });
                return [await probe("position", "hit"), await probe("normal", "distance")];
            },
            { format, rays },
        );
        const counts = [0, 0];
        rays.forEach((ray, index) => {
            const origin = ray.slice(0, 3);
            const direction = ray.slice(3).map((value) => value / Math.hypot(...ray.slice(3)));
            const closest = -origin.reduce((sum, value, axis) => sum + value * direction[axis], 0);
            const gap = Math.sqrt(Math.hypot(...origin) ** 2 - closest ** 2);
            if (Math.abs(gap - 5) > 0.3) {
                counts[+(gap < 5)]++;
                expect(hits[index][3]).toBe(+(gap < 5));
            }
            if (gap < 4.7) {
                const distance = closest - Math.sqrt(25 - gap ** 2);
                expect(Math.abs(normals[index][3] - distance)).toBeLessThan(0.1);
                origin.forEach((value, axis) => {
                    expect(Math.abs(hits[index][axis] - value - distance * direction[axis])).toBeLessThan(0.1);
                    expect(Math.abs(normals[index][axis] - hits[index][axis] / 5)).toBeLessThan(0.06);
                });
            }
        });
        expect(Math.min(...counts)).toBeGreaterThan(40);
    });

    test("nearest gives material ids unmixed, and a saved graph finds its volume again", async () => {
        const { ids, saved } = await run(async () => {
            const stage = await kit.stageAsync({ width: 8 });
            new CLIPMAPS.VoxelClipmap("other", stage.scene, { levels: 1, resolution: 8, generator: null });
            const generator = ([x]) => (x < 1 ? 3 : 200) / 255;
            const clipmap = new CLIPMAPS.VoxelClipmap("ids", stage.scene, {
                levels: 2,
                resolution: 16,
                format: "rgba8",
                generator,
            });
            await clipmap.whenSettledAsync();
            const saved = Object.assign(new CLIPMAPS.VoxelSampleBlock("reader"), { clipmap, channel: 2 }).serialize();
            const results = await kit.probeAsync(
                stage,
                [
                    [0.4, 0, 0],
                    [0.6, 0.3, 0],
                ],
                (worldPosition) => {
                    const block = new (BABYLON.GetClass(saved.customType))();
                    block._deserialize(saved, stage.scene, "");
                    return [kit.wire(block, { worldPosition }).nearest, block.value];
                },
            );
            return { ids: results.map(([id, , , value]) => [id, value].map((each) => Math.round(255 * each))), saved };
        });
        expect(saved).toMatchObject({ clipmapName: "ids", channel: 2 });
        expect(ids).toEqual([
            [3, expect.closeTo(82, -0.5)],
            [200, expect.closeTo(121, -0.5)],
        ]);
    });

    test.each([
        ["", {}, 0],
        [", with a reversed depth buffer in a right-handed scene", { rightHanded: true }, 0],
        [", far out with a floating origin", { useLargeWorldRendering: true }, 1e8],
    ])("meshes and the volume hide each other%s", async (_, options, offset) => {
        const { marched, meshed, picture } = await run(
            async ({ options, offset }) => {
                const stage = await kit.stageAsync({ width: 96, ...options });
                const { scene, camera, engine } = stage;
                engine.useReverseDepthBuffer = !!options.rightHanded;
                stage.look([offset + 3, 4, -9], [offset, 0, 0]);
                const flat = (mesh, color) => {
                    mesh.position.x = offset;
                    mesh.material = Object.assign(new BABYLON.StandardMaterial("flat"), { emissiveColor: color });
                    return mesh;
                };
                flat(BABYLON.CreateBox("bar", { width: 8, height: 1, depth: 1 }), BABYLON.Color3.Red()).rotation.y =
                    0.6;
                const ball = flat(BABYLON.CreateSphere("ball", { diameter: 5 }), BABYLON.Color3.Green());
                const meshed = [...(await stage.settleAsync())];
                ball.dispose();

                const volume = new CLIPMAPS.VoxelClipmap("ball", scene, {
                    levels: 2,
                    resolution: 64,
                    voxelSize: 0.25,
                    generator: null,
                });
                volume.addSphere({ position: [offset, 0, 0], radius: 2.5 });
                const system = (name) =>
                    new BABYLON.InputBlock(name).setAsSystemValue(BABYLON.NodeMaterialSystemValues[name]).output;
                const [origin, onSky] = [system("CameraPosition"), kit.meshWorldPosition()];
                const direction = kit.wire(new BABYLON.SubtractBlock("ray"), {
                    left: kit.split({ xyzw: onSky }).xyzOut,
                    right: origin,
                }).output;
                const { hit, depth } = kit.wire(new CLIPMAPS.VoxelRayMarchBlock(), {
                    origin,
                    direction,
                    viewProjection: system("ViewProjection"),
                });
                const color = kit.wire(new BABYLON.LerpBlock("color"), {
                    left: new BABYLON.Color3(1, 0, 1),
                    right: BABYLON.Color3.Green(),
                    gradient: hit,
                }).output;
                const sky = BABYLON.CreateBox("sky", { size: 4, sideOrientation: 1 });
                sky.position = camera.position;
                sky.material = kit.material(scene, onSky, color, [
                    kit.wire(new BABYLON.FragDepthBlock("depth"), { depth }),
                ]);
                await stage.settleAsync(volume);
                // A frame that also fills slabs must be drawn no differently.
                volume.invalidate({ min: [offset, 0, 0], max: [offset + 1, 1, 1] });
                return { marched: [...stage.capture()], meshed, picture: stage.dataUrl() };
            },
            { options, offset },
        );
        savePicture(`voxel depth ${backEnd}`, picture);
        const pixels = (bytes) => Array.from({ length: 96 * 96 }, (_, at) => String(bytes.slice(4 * at, 4 * at + 3)));
        const [actual, expected] = [pixels(marched), pixels(meshed)];
        expect(expected.filter((color) => color === "255,0,0").length).toBeGreaterThan(300);
        expect(expected.filter((color) => color === "0,255,0").length).toBeGreaterThan(1500);
        expect(actual.filter((color, at) => color !== expected[at]).length).toBeLessThan(40);
    });
});
