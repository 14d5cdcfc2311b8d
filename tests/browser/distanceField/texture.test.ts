import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../../support/browser.js";
import { seeded } from "../../support/random.js";

/* global stageFieldAsync, countWrongCellsAsync */
const context = useLibraryPage();

beforeAll(() =>
    context.page.evaluate(() => {
        /** A ball and a tilted box around (offset, 0, 0), in a field whose texture follows the camera. */
        globalThis.stageFieldAsync = async ({ offset = 0, format, resolution = 24, ...options } = {}) => {
            const stage = await kit.stageAsync({ width: 8, ...options });
            const field = new CLIPMAPS.GlobalDistanceField({ levels: 3, resolution, cellSize: 0.25 });
            const ball = field.add(CLIPMAPS.CreateSphereShape(1.5), { position: [offset + 2, 0, 1] });
            field.add(CLIPMAPS.CreateBoxShape(3, 2, 6), { position: [offset - 4, 1, 0], rotation: [1, 2, 0, 5] });
            stage.camera.position.set(offset - 0.6, 0.3, 0.4);
            const texture = new CLIPMAPS.GlobalDistanceFieldTexture("field", stage.scene, { field, format });
            await texture.whenSettledAsync();
            return { ...stage, field, texture, ball };
        };
        globalThis.countWrongCellsAsync = async (texture, tolerance = 0) => {
            const volume = {
                resolution: texture.field.resolution,
                readLevelAsync: (level) => texture.readLevelAsync(level),
            };
            let count = 0;
            for (const [level, grid] of texture.field.grids.entries()) {
                const isWrong = ([value], cell) =>
                    !(Math.abs(value - grid.data[grid.indexOf(cell)]) <= tolerance * grid.limit);
                count += await kit.countVoxelsAsync(volume, level, isWrong);
            }
            return count;
        };
    }),
);

const random = seeded(2);
const pointWithin = (reach) => [0, 1, 2].map(() => Math.fround(random.between(-reach, reach)));
/** In every level, and beyond the last. */
const points = Array.from({ length: 600 }, (_, index) => pointWithin([3, 6, 11, 20][index % 4]));

describeOnBothBackEnds(context, (run, backEnd) => {
    test.each([
        ["r32f", 0],
        ["r16f", 2 ** -10],
    ])(
        "%s equals the CPU's field to within %d after moves, a short budget and a lost context",
        async (format, tolerance) => {
            const wrong = await run(
                async ({ format, tolerance }) => {
                    const stage = await stageFieldAsync({ format, resolution: 19 });
                    const { camera, field, texture, ball } = stage;
                    CLIPMAPS.ClipmapManager.Get(stage.scene).budget = { bytes: 9000 };
                    for (let step = 0; step < 20; step++) {
                        camera.position.addInPlaceFromFloats(step === 5 ? 50 : step === 8 ? -50 : -0.2, 0.1, -0.15);
                        field.move(ball, { position: [2 - 0.2 * step, 0, 1] });
                        stage.render();
                    }
                    await texture.whenSettledAsync();
                    const before = await countWrongCellsAsync(texture, tolerance);
                    await stage.loseContextAsync();
                    stage.render();
                    return [before, await countWrongCellsAsync(texture, tolerance)];
                },
                { format, tolerance },
            );
            expect(wrong).toEqual([0, 0]);
        },
    );

    test.each([
        ["near the origin", {}],
        ["where floats cannot be filtered", { floatFiltering: false }],
        ["far out with a floating origin", { useLargeWorldRendering: true, offset: 2 ** 27 }],
    ])("distance, gradient and rays agree with the CPU between grid points, %s", async (_, options) => {
        const rays = points.map((point) => [...point, ...pointWithin(4).map((value, axis) => value - point[axis])]);
        const { samples, traces, expected } = await run(
            async ({ options, rays }) => {
                const stage = await stageFieldAsync(options);
                const { field } = stage;
                const samples = await kit.probeAsync(stage, rays, (worldPosition) => {
                    const { gradient, distance } = kit.wire(new CLIPMAPS.DistanceFieldSampleBlock(), { worldPosition });
                    return [gradient, distance];
                });
                const traces = await kit.probeAsync(stage, rays, (origin, direction) => {
                    const { normal, distance, hit } = kit.wire(new CLIPMAPS.DistanceFieldTraceBlock("field"), {
                        origin,
                        direction,
                    });
                    return [normal, kit.scale(kit.add(distance, 1), hit)];
                });
                const expected = rays.map((ray) => {
                    const point = stage.scene.floatingOriginOffset.asArray().map((origin, axis) => origin + ray[axis]);
                    return {
                        distance: field.sample(...point),
                        gradient: field.gradient(...point),
                        hit: field.trace(point, ray.slice(3)),
                    };
                });
                return { samples, traces, expected };
            },
            { options, rays },
        );
        const largestGap = (a, b) => Math.max(...a.map((value, axis) => Math.abs(value - b[axis])));
        expected.forEach(({ distance, gradient, hit }, index) => {
            // Hardware may filter with weights of 8 bits.
            expect(Math.abs(samples[index][3] - distance)).toBeLessThan(2 / 256);
            expect(largestGap(gradient, samples[index])).toBeLessThan(0.02);
            expect(Math.abs(traces[index][3] - (hit ? hit.distance + 1 : 0))).toBeLessThan(0.03);
            expect(hit?.distance > 0 ? largestGap(hit.normal, traces[index]) : 0).toBeLessThan(0.05);
        });
        const hits = expected.filter(({ hit }) => hit).length;
        expect(Math.min(hits, rays.length - hits)).toBeGreaterThan(100);
    });

    test.each([true, false])(
        "a sample just outside a level reads its edge, never the far side (filtering: %s)",
        async (floatFiltering) => {
            const distances = await run(async (floatFiltering) => {
                const stage = await kit.stageAsync({ width: 8, floatFiltering });
                // Cells −8 to 7. The wall's face is at x = 5, so the last cell is 2 inside it and the first is far from it.
                const field = new CLIPMAPS.GlobalDistanceField({ levels: 1, resolution: 16 });
                field.add(CLIPMAPS.CreateBoxShape(100, 100, 100), { position: [55, 0, 0] });
                await new CLIPMAPS.GlobalDistanceFieldTexture("field", stage.scene, { field }).whenSettledAsync();
                const results = await kit.probeAsync(
                    stage,
                    [7, 7.25, 7.5, -8, -8.5].map((x) => [x, 0, 0]),
                    (worldPosition) => {
                        const { gradient, distance } = kit.wire(new CLIPMAPS.DistanceFieldSampleBlock(), {
                            worldPosition,
                        });
                        return [gradient, distance];
                    },
                );
                return results.map((result) => result[3]);
            }, floatFiltering);
            expect(distances).toEqual([-2, -1.75, -1.5, 4, 4].map((distance) => expect.closeTo(distance, 4)));
        },
    );

    test("a ball shadows the floor under it with a soft edge, and darkens it where they meet", async () => {
        const xs = Array.from({ length: 49 }, (_, index) => index / 4);
        const results = await run(async (xs) => {
            const stage = await kit.stageAsync({ width: 8 });
            const field = new CLIPMAPS.GlobalDistanceField({ levels: 3, resolution: 48, cellSize: 0.25 });
            field.add(CLIPMAPS.CreateBoxShape(200, 10, 200), { position: [0, -5, 0] });
            field.add(CLIPMAPS.CreateSphereShape(2), { position: [0, 2, 0] });
            await new CLIPMAPS.GlobalDistanceFieldTexture("field", stage.scene, { field }).whenSettledAsync();
            return kit.probeAsync(
                stage,
                xs.map((x) => [x, 0, 0, 0, 3, 0]),
                (worldPosition, worldNormal) => {
                    const light = { worldPosition, lightDirection: new BABYLON.Vector3(1, -1, 0), softness: 0.15 };
                    const shadowOf = (inputs) =>
                        kit.wire(new CLIPMAPS.DistanceFieldShadowBlock(), { ...light, ...inputs }).shadow;
                    const shadows = kit.merge({
                        x: shadowOf({ worldNormal }),
                        y: shadowOf({}),
                        z: shadowOf({ worldNormal, maxDistance: 0.5 }),
                    });
                    return [
                        shadows.xyzOut,
                        kit.wire(new CLIPMAPS.DistanceFieldOcclusionBlock(), { worldPosition, worldNormal }).occlusion,
                    ];
                },
            );
        }, xs);
        const at = (x) => results[4 * x];
        // A hard shadow would end at 2 + 2√2.
        expect(at(3).slice(0, 3)).toEqual([0, 0, 1]);
        expect(at(4.5)[0]).toBeGreaterThan(0.2);
        expect(at(4.5)[0]).toBeLessThan(0.8);
        expect(at(0.75)[3]).toBeLessThan(0.3);
        results.slice(24).forEach((result) => expect(result).toEqual(Array(4).fill(expect.closeTo(1, 2))));
        results.slice(5).forEach(([shadow, , , occlusion], index) => {
            expect(shadow).toBeGreaterThan(results[index + 4][0] - 0.01);
            expect(occlusion).toBeGreaterThan(results[index + 4][3] - 0.01);
        });
    });

    test.each([true, false])(
        "apply binds it to hand-written shaders, and disposal leaves nothing (filtering: %s)",
        async (floatFiltering) => {
            const { read, expected, before, after } = await run(async (floatFiltering) => {
                const stage = await stageFieldAsync({ floatFiltering });
                const { scene, engine, field, camera } = stage;
                const { isWebGPU } = engine;
                const shaderLanguage = +isWebGPU;
                const texture = new CLIPMAPS.GlobalDistanceFieldTexture("second", scene, { field });
                const distance = `sceneDistance(vec3${isWebGPU ? "f" : ""}(0.1, 0.2, 0.9))`;
                const fragment = (color) =>
                    texture.getShaderInclude("scene") +
                    (isWebGPU
                        ? `@fragment fn main(input: FragmentInputs) -> FragmentOutputs {\nfragmentOutputs.color = vec4f(${color}, 1.0);\n}`
                        : `void main() { gl_FragColor = vec4(${color}, 1.0); }`);
                const vertexSource = isWebGPU
                    ? "attribute position: vec3f;\n@vertex fn main(input: VertexInputs) -> FragmentInputs {\nvertexOutputs.position = vec4f(input.position.xy, 0.5, 1.0);\n}"
                    : "attribute vec3 position;\nvoid main() { gl_Position = vec4(position.xy, 0.5, 1.0); }";
                const plane = Object.assign(BABYLON.CreatePlane("plane", { size: 2 }), {
                    alwaysSelectAsActiveMesh: true,
                });
                plane.material = new BABYLON.ShaderMaterial(
                    "plane",
                    scene,
                    { vertexSource, fragmentSource: fragment(`${distance}, 0.0, 0.0`) },
                    { attributes: ["position"], shaderLanguage },
                );
                texture.apply(plane.material, "scene");
                const expected = [];
                const read = [];
                // A move after `apply` shows that the binding is live.
                const moveAsync = async (x) => {
                    camera.position.x -= 1;
                    field.move(stage.ball, { position: [x, 0, 1] });
                    await texture.whenSettledAsync();
                    expected.push(field.sample(0.1, 0.2, 0.9));
                };
                await moveAsync(1.9);
                read.push((await stage.settleAsync())[0] / 255);

                BABYLON.ShaderStore.GetShadersStore(shaderLanguage).fieldTestFragmentShader = fragment(
                    `0.0, ${distance} * uniformsGain, 0.0`,
                )
                    .replace("uniformsGain", isWebGPU ? "uniforms.gain" : "gain")
                    .replace(/^/, isWebGPU ? "uniform gain: f32;\n" : "uniform float gain;\n");
                const postProcess = new BABYLON.PostProcess("field", "fieldTest", {
                    camera,
                    uniforms: ["gain"],
                    shaderLanguage,
                });
                postProcess.onApplyObservable.add((effect) => effect.setFloat("gain", 0.5));
                texture.apply(postProcess, "scene");
                await moveAsync(2.4);
                while (!postProcess.isReady()) {
                    await kit.pauseAsync(5);
                }
                read.push((2 * stage.capture()[1]) / 255);
                postProcess.dispose();

                if (isWebGPU) {
                    const computeSource = `${texture.getShaderInclude("scene", { group: 1 })}
                    @group(0) @binding(0) var<storage, read_write> result: f32;
                    @compute @workgroup_size(1) fn main() { result = ${distance}; }`;
                    const shader = new BABYLON.ComputeShader(
                        "field",
                        engine,
                        { computeSource },
                        { bindingsMapping: { result: { group: 0, binding: 0 } } },
                    );
                    const result = new BABYLON.StorageBuffer(engine, 4);
                    shader.setStorageBuffer("result", result);
                    texture.apply(shader, "scene");
                    await moveAsync(2.2);
                    await shader.dispatchWhenReady(1, 1, 1);
                    read.push(new Float32Array((await result.read(0, 4, undefined, true)).buffer)[0]);
                    result.dispose();
                }

                const census = () => [
                    kit.census(stage).gpuTextures,
                    engine._storageBuffers.length,
                    plane.material.getActiveTextures().length,
                ];
                const before = census();
                texture.dispose();
                return { read, expected, before, after: census() };
            }, floatFiltering);
            expect(read).toEqual(expected.map((distance) => expect.closeTo(distance, 1.7)));
            expect(new Set(expected).size).toBe(backEnd === "WebGPU" ? 3 : 2);
            expect(after).toEqual([before[0] - 3, 0, 0]);
        },
    );
});
