import { expect, test } from "@jest/globals";
import * as core from "../../src/core/arithmetic.js";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";
import { seeded } from "../support/random.js";

const context = useLibraryPage();

/** Runs in the page: the outputs of a block in one stage, for each set of inputs. */
async function evaluateBlock({ className, properties = {}, outputs, cases, shaderStage }) {
    const stage = await kit.stageAsync({ width: 4 });
    const block = Object.assign(new CLIPMAPS[className]("block"), properties);
    kit.wire(block, cases[0]);
    const result = kit.merge(Object.fromEntries(Object.entries(outputs).map(([to, from]) => [to, block[from]])));
    result.target = BABYLON.NodeMaterialBlockTargets[shaderStage];
    const ground = BABYLON.CreateGround("ground", { width: 2, height: 2 }, stage.scene);
    ground.material = kit.material(stage.scene, kit.meshWorldPosition(), result.xyzw);
    kit.lookDown(stage, [0, 0], 1);
    const readAsync = kit.floatTarget(stage, 1);
    const values = [];
    for (const inputs of cases) {
        for (const [name, value] of Object.entries(inputs)) {
            block[name].connectInputBlock.value = Array.isArray(value) ? BABYLON.Vector2.FromArray(value) : value;
        }
        values.push((await readAsync())[0]);
    }
    return values;
}

const random = seeded(11);
const single = (low, high) => Math.fround(random.between(low, high));
const pair = (low, high) => [single(low, high), single(low, high)];
const several = (make) => Array.from({ length: 12 }, make);
const justBelow = (value) => value * (1 - 2 ** -24);
const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

describeOnBothBackEnds(context, (run) => {
    test.each(["Vertex", "Fragment"])(
        "the level block gives the worked numbers in the %s stage",
        async (shaderStage) => {
            const worked = [
                [4, 0, 0],
                [4, justBelow(0.125), 0],
                [4, 0.125, 1],
                [4, justBelow(0.25), 1],
                [4, 0.25, 2],
                [4, justBelow(0.5), 2],
                [4, 0.5, 3],
                [4, 0.875, 1],
                [8, justBelow(0.0625), 0],
                [8, 0.0625, 1],
                [8, 0.125, 2],
                [2 ** 20, justBelow(0.25), 19],
            ];
            const cases = worked.map(([ratio, distance]) => ({ uv: [0, distance], center: [0, 0], ratio }));
            const outputs = { x: "level" };
            const values = await run(evaluateBlock, { className: "ClipmapLevelBlock", outputs, cases, shaderStage });
            expect(values.map(([level]) => level)).toEqual(worked.map(([, , level]) => level));
        },
    );

    test.each(["Vertex", "Fragment"])("each arithmetic block equals core in the %s stage", async (shaderStage) => {
        const blocks = [
            {
                className: "ClipmapLevelBlock",
                outputs: { xyIn: "unwrappedUV", z: "level" },
                cases: several(() => ({
                    uv: pair(0, 1),
                    center: pair(-2, 2),
                    ratio: pair(1, 300),
                    margin: single(0, 0.3),
                    wrap: [random.integer(0, 1), random.integer(0, 1)],
                })),
                expected: ({ uv, center, ratio, margin, wrap }) => [
                    ...core.ComputeUnwrappedUV(uv, center, wrap),
                    core.ComputeLevel(uv, center, ratio, { margin, wrap }),
                ],
            },
            {
                className: "ClipmapStackUVBlock",
                outputs: { xyIn: "stackUV" },
                cases: several(() => ({ uv: pair(-1, 1), level: random.integer(0, 6), ratio: pair(1, 16) })),
                expected: ({ uv, level, ratio }) => core.ComputeStackUV(uv, level, ratio),
            },
            {
                className: "ClipmapMorphFactorBlock",
                properties: { blendStart: 0.25, blendEnd: 0.9 },
                outputs: { x: "factor" },
                cases: several(() => ({ position: pair(-90, 90), center: pair(-9, 9), radius: single(60, 130) })),
                expected: ({ position, center, radius }) => [
                    core.ComputeMorphFactor(position, center, radius, 0.25, 0.9),
                ],
            },
            {
                className: "ClipmapVertexMorphBlock",
                outputs: { xyIn: "morphed" },
                cases: several(() => ({
                    position: [0.5 * random.integer(-9, 9), 2 * random.integer(-9, 9)],
                    spacing: [0.5, 2],
                    factor: single(0, 1),
                })),
                expected: ({ position, spacing, factor }) => core.ComputeVertexMorph(position, spacing, factor),
            },
        ];
        for (const { expected, ...block } of blocks) {
            const values = await run(evaluateBlock, { ...block, shaderStage });
            const wanted = block.cases.map(expected);
            expect(values.map((value) => value.slice(0, wanted[0].length))).toEqual(wanted.map((each) => near(each)));
        }
    });

    test.each([
        [256, 256, 32],
        [301, 90, 32],
        [20, 33, 64],
    ])("Info, Level, StackUV and Fetch read a %d × %d source's own texels", async (width, height, stackSize) => {
        const { checked, wrong, levels, depth } = await run(
            async ({ width, height, stackSize }) => {
                const stage = await kit.stageAsync({ width: 4 });
                const data = Float32Array.from({ length: width * height }, (_, at) => 8000 + kit.hash(at, 1));
                const source = CLIPMAPS.CreateHeightsFromArray(data, { width, height, spacing: 1 });
                const clipmap = new CLIPMAPS.TextureClipmap("heights", stage.scene, { source, stackSize });
                const info = new CLIPMAPS.ClipmapInfoBlock("heights");
                const { center, ratio, margin, wrap } = info;
                const uv = kit.attribute("uv");
                const chosen = kit.wire(new CLIPMAPS.ClipmapLevelBlock("level"), { uv, center, ratio, margin, wrap });
                const { value } = kit.fetchLevel(info, chosen.unwrappedUV, chosen.level);
                // One pixel for each sample.
                const ground = BABYLON.CreateGround("ground", { width, height }, stage.scene);
                const color = kit.merge({ x: value, y: chosen.level }).xyzw;
                ground.material = kit.material(stage.scene, kit.meshWorldPosition(), color);
                kit.lookDown(stage, [(512 - width) / 2, (512 - height) / 2], 256);
                const readAsync = kit.floatTarget(stage, 512);

                const result = { checked: 0, wrong: [], levels: new Set(), depth: clipmap.depth };
                const box = clipmap._stack.levels[0].window.box.clear();
                const texel = new Float32Array(1);
                for (const [x, z] of [
                    [0, 0],
                    [7.3, -4.6],
                    [-0.45 * width, 0.4 * height],
                    [-0.4 * width, 0.3 * height],
                ]) {
                    clipmap.focus = new BABYLON.Vector3(x, 0, z);
                    await clipmap.whenSettledAsync();
                    (await readAsync()).forEach((pixel, at) => {
                        const [column, row] = [at % 512, at >> 9].map((index) => index / 2 ** pixel?.[1]);
                        if (pixel && Number.isInteger(column) && Number.isInteger(row)) {
                            source.read(pixel[1], new box.constructor().set(column, row, column + 1, row + 1), texel);
                            result.checked++;
                            result.levels.add(pixel[1]);
                            if (Math.abs(pixel[0] - texel[0]) > (pixel[1] < clipmap.depth ? 0 : 0.001)) {
                                result.wrong.push({ x, z, column, row, pixel, texel: texel[0] });
                            }
                        }
                    });
                }
                return { ...result, wrong: result.wrong.slice(0, 5), levels: [...result.levels] };
            },
            { width, height, stackSize },
        );
        expect(wrong).toEqual([]);
        expect(checked).toBeGreaterThan(1500);
        expect(levels).toEqual(expect.arrayContaining([0, depth - 1, depth]));
    });

    test("a block that finds no clipmap says which name it wanted, and draws once there is one", async () => {
        const { errors, color } = await run(async () => {
            const stage = await kit.stageAsync({ width: 4 });
            const errors = [];
            CLIPMAPS.ClipmapManager.Get(stage.scene).onErrorObservable.add(({ message }) => errors.push(message));
            const { rgb } = kit.wire(new CLIPMAPS.ClipmapTextureBlock("satellite"), { uv: kit.attribute("uv") });
            const ground = BABYLON.CreateGround("ground", { width: 2, height: 2 }, stage.scene);
            ground.material = kit.material(stage.scene, kit.meshWorldPosition(), rgb);
            kit.lookDown(stage, [0, 0], 1);
            for (let frame = 0; frame < 5; frame++) {
                await kit.pauseAsync(10);
                stage.render();
            }
            const source = CLIPMAPS.CreateImageryFromFunction(() => [10, 120, 240, 255], { spacing: 1 });
            const clipmap = new CLIPMAPS.TextureClipmap("satellite", stage.scene, { source, stackSize: 32, levels: 2 });
            return { errors, color: [...(await stage.settleAsync(clipmap)).subarray(48, 52)] };
        });
        expect(errors).toEqual([expect.stringContaining('wants a TextureClipmap named "satellite"')]);
        expect(color).toEqual([10, 120, 240, 255]);
    });
});
