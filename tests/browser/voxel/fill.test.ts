import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../../support/browser.js";
import { seeded } from "../../support/random.js";

const context = useLibraryPage();

/** Single steps, diagonals, long strides and teleports, on both sides of the origin. */
function walk(seed, steps = 24) {
    const random = seeded(seed);
    let position = [-3.3, 0.2, 2.6];
    return Array.from({ length: steps }, (_, step) => {
        const stride = step % 11 === 5 ? 300 : [0.6, 1.5, 6][step % 3];
        return (position = position.map((value) => value + random.between(-stride, stride)));
    });
}

describeOnBothBackEnds(context, (run) => {
    test.each([
        ["r32f", 16, "shader"],
        ["r16f", 13, "shader"],
        ["rgba8", 12, "shader"],
        ["r32f", 9, "function"],
        ["r16f", 11, "function"],
        ["rgba8", 8, "function"],
    ])("a walk leaves %s at %d³ equal to the closed form of a %s", async (format, resolution, kind) => {
        const wrong = await run(
            async ({ format, resolution, kind, path }) => {
                const { scene, render } = await kit.stageAsync({ width: 8 });
                const scale = format === "rgba8" ? 255 : 1;
                const byte = ([x, y, z], size) => (7 * x + 31 * y + 101 * z + 4 * size) & 255;
                const sum = "7 * voxel.x + 31 * voxel.y + 101 * voxel.z";
                const generator =
                    kind === "function"
                        ? (voxel, size) => [byte(voxel, size) / scale, 0.2, 0.4, 0.6]
                        : kit.generatorOf(
                              `float((${sum} + int(4.0 * voxelSize)) & 255) / ${scale}.0, 0.2, 0.4, 0.6`,
                              `f32((${sum} + i32(4.0 * voxelSize)) & 255) / ${scale}.0, 0.2, 0.4, 0.6`,
                          );
                const volume = new CLIPMAPS.VoxelClipmap("volume", scene, {
                    levels: 3,
                    resolution,
                    voxelSize: 0.5,
                    format,
                    generator,
                });
                await volume.whenSettledAsync();
                // Short of what a stride needs, so that the next step finds slabs half done.
                CLIPMAPS.ClipmapManager.Get(scene).budget = { bytes: 9000 };
                for (const position of path) {
                    volume.focus = BABYLON.Vector3.FromArray(position);
                    render();
                }
                const counts = [];
                for (let level = 0; level < 3; level++) {
                    const size = 0.5 * 2 ** level;
                    const corner = path.at(-1).map((value) => Math.floor(value / size) - (resolution >> 1));
                    const isWrong = ([first, ...rest], voxel) =>
                        first !== byte(voxel, size) ||
                        String(rest) !== (format === "rgba8" ? "51,102,153" : "") ||
                        voxel.some((index, axis) => index < corner[axis] || index >= corner[axis] + resolution);
                    counts.push(await kit.countVoxelsAsync(volume, level, isWrong));
                }
                return counts;
            },
            { format, resolution, kind, path: walk(resolution) },
        );
        expect(wrong).toEqual([0, 0, 0]);
    });

    test.each([0, 1e8])("dug caves equal a fresh build bit for bit after a walk %d units out", async (offset) => {
        const { differences, solid } = await run(
            async ({ path, offset }) => {
                const { scene, render } = await kit.stageAsync({ width: 8 });
                const at = ([x, y, z]) => new BABYLON.Vector3(x + offset, y, z - offset);
                const [endX, endY, endZ] = path.at(-1);
                const create = (focus) => {
                    const generator = CLIPMAPS.CreateCaveGenerator({
                        seed: 3,
                        groundHeight: endY,
                        caveSpacing: 8,
                        caveRadius: 1,
                    });
                    return Object.assign(
                        new CLIPMAPS.VoxelClipmap("caves", scene, {
                            levels: 3,
                            resolution: 20,
                            voxelSize: 0.3,
                            generator,
                        }),
                        { focus },
                    );
                };
                const dig = (volume, index) => {
                    const position = at([endX, endY, endZ].map((value, axis) => value + 8 * kit.hash(index, axis) - 4));
                    return index % 3
                        ? volume.addSphere({ position, radius: 0.7, carve: index % 2 === 0 })
                        : volume.addBox({
                              position,
                              size: [2, 0.5, 1],
                              rotation: [index, 1, 2, 3],
                              carve: index % 2 === 0,
                          });
                };
                const walked = create(at(path[0]));
                await walked.whenSettledAsync();
                path.forEach((position, index) => {
                    walked.focus = at(position);
                    dig(walked, index);
                    render();
                });
                const fresh = create(walked.focus);
                path.forEach((_, index) => dig(fresh, index));
                const differences = await kit.countDifferencesAsync(walked, fresh);
                return { differences, solid: (await kit.countVoxelsAsync(fresh, 2, ([value]) => value < 0)) / 8000 };
            },
            { path: walk(1, 27), offset },
        );
        expect(differences).toBe(0);
        expect(solid).toBeGreaterThan(0.1);
        expect(solid).toBeLessThan(0.9);
    });

    test("a one-voxel step writes one plane of that level, and a still focus sends the GPU no work", async () => {
        const result = await run(async () => {
            const { scene, render } = await kit.stageAsync({ width: 8 });
            // A texture's contents can change unannounced, so its value marks the voxels written since.
            const stamp = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene, false);
            const generator = kit.generatorOf(
                "textureLod(stamp, vec2(0.5), 0.0)",
                "textureSampleLevel(stamp, stampSampler, vec2f(0.5), 0.0)",
                { textures: { stamp } },
            );
            const volume = new CLIPMAPS.VoxelClipmap("volume", scene, {
                levels: 2,
                resolution: 24,
                format: "rgba8",
                generator,
            });
            volume.focus = new BABYLON.Vector3(-5.5, 4.5, 10.5);
            await volume.whenSettledAsync();
            const steps = [];
            for (const [index, axis] of ["x", "y", "z"].entries()) {
                const before = volume.stats.voxels;
                stamp.update(new Uint8Array(4).fill(index + 1));
                volume.focus[axis] += 1;
                render();
                const stamped = (level) => kit.countVoxelsAsync(volume, level, ([red]) => red === index + 1);
                steps.push([volume.isSettled, volume.stats.voxels - before, await stamped(0), await stamped(1)]);
            }
            const [type, method] = scene.getEngine().isWebGPU
                ? [GPUComputePassEncoder, "dispatchWorkgroupsIndirect"]
                : [WebGL2RenderingContext, "drawArrays"];
            const original = type.prototype[method];
            const calls = [0];
            type.prototype[method] = function (...args) {
                calls[calls.length - 1]++;
                original.apply(this, args);
            };
            [1, 2, 3].forEach(render);
            calls.push(0);
            volume.focus.z -= 1;
            render();
            type.prototype[method] = original;
            return { steps, calls };
        });
        expect(result.steps).toEqual(Array(3).fill([true, 24 ** 2, 24 ** 2, 0]));
        expect(result.calls).toEqual([0, 1]);
    });

    test.each(["shader", "function"])("a level seeded by a %s never sees a stale parent", async (kind) => {
        const { wrong, order } = await run(
            async ({ kind, path }) => {
                const { scene, render } = await kit.stageAsync({ width: 8 });
                let base = 0;
                // Only the coarsest level knows the base. The others copy it from two voxels away, and add 1.
                const generator =
                    kind === "function"
                        ? ([x, y, z], size, readCoarser) =>
                              readCoarser ? readCoarser([x + 2, y - 2, z])[0] + 1 : base + size * x
                        : kit.generatorOf(
                              "hasCoarser() ? readCoarser(voxel + ivec3(2, -2, 0)).x + 1.0 : base + voxelSize * float(voxel.x)",
                              "select(uniforms.base + voxelSize * f32(voxel.x), readCoarser(voxel + vec3i(2, -2, 0)).x + 1.0, hasCoarser())",
                              { uniforms: { base } },
                          );
                const volume = new CLIPMAPS.VoxelClipmap("volume", scene, { levels: 3, resolution: 16, generator });
                const setBase = (value) => {
                    base = value;
                    return kind === "function" ? volume.invalidate() : volume.setUniform("base", value);
                };
                await volume.whenSettledAsync();
                CLIPMAPS.ClipmapManager.Get(scene).budget = { bytes: 12000 };
                path.forEach((position, index) => {
                    volume.focus = BABYLON.Vector3.FromArray(position);
                    setBase(100 * (index >> 2));
                    render();
                });
                const countWrong = () => kit.countVoxelsAsync(volume, 0, ([value], [x]) => value !== base + x + 8);
                const wrong = [await countWrong()];
                const order = new Set();
                volume.onSlabFilledObservable.add(({ level }) => order.add(level));
                setBase(-50);
                wrong.push(await countWrong());
                return { wrong, order: [...order] };
            },
            { kind, path: walk(4) },
        );
        expect(wrong).toEqual([0, 0]);
        expect(order).toEqual([2, 1, 0]);
    });
});
