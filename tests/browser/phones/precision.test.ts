import { expect, test } from "@jest/globals";
import { ensureMesa } from "../../../scripts/debian.js";
import { createHostedBlocks } from "../../../src/editor/hostedBlocks.js";
import { savePicture, useLibraryPage } from "../../support/browser.js";
import { describeIfPresent } from "../../support/optional.js";

const describeWithMesa = describeIfPresent(
    ensureMesa(),
    "Mesa's OpenGL ES is absent; install libegl-mesa0 and libgles2.",
);

describeWithMesa("where mediump has 16 bits", () => {
    const mesa = useLibraryPage({ renderer: "mesa" });
    const reference = useLibraryPage();

    /** The share of channels in which a picture on Mesa is visibly not the one on SwiftShader, and that one's shades. */
    async function compareAsync(name, draw, argument) {
        const [narrow, wide] = [
            await mesa.page.evaluate(draw, argument),
            await reference.page.evaluate(draw, argument),
        ];
        savePicture(`mediump-${name.replace(/\W+/g, "-")}`, narrow.url);
        const differing = narrow.pixels.filter((value, at) => Math.abs(value - wide.pixels[at]) > 8).length;
        return { differing: differing / wide.pixels.length, shades: new Set(wide.pixels).size };
    }

    /** Runs in the page: a custom block's float output, for ratio 16, as a shade over a stock ground. */
    async function drawCustomBlock(options) {
        const stage = await kit.flatAsync();
        const block = options
            ? Object.assign(new BABYLON.CustomBlock("block"), { options })
            : new CLIPMAPS.ClipmapLevelBlock();
        const values = { uv: kit.attribute("uv"), center: [0.6, 0.6], ratio: 16, margin: 0, wrap: [0, 0] };
        const { level } = kit.wire(block, Object.fromEntries(block.inputs.map(({ name }) => [name, values[name]])));
        const color = kit.merge({ x: kit.scale(level, 0.15) }).xyzOut;
        stage.ground.material = kit.material(stage.scene, kit.meshWorldPosition(), color);
        return { pixels: [...(await kit.steadyAsync(stage))], url: stage.dataUrl() };
    }

    const hosted = createHostedBlocks().ClipmapLevel;

    test("a shift is drawn wrong, unless it comes after the first line of the hosted editor's blocks", async () => {
        const shifted = "int n = int(uv.x * 3.0); level = intBitsToFloat((127 + n) << 23);";
        const code = hosted.code.slice(1).map((line) => (line.startsWith("    level =") ? shifted : line));
        const careless = { ...hosted, code };
        const careful = { ...hosted, code: [hosted.code[0], ...code] };
        expect((await compareAsync("careless", drawCustomBlock, careless)).differing).toBeGreaterThan(0.05);
        expect((await compareAsync("careful", drawCustomBlock, careful)).differing).toBeLessThan(0.002);
    });

    test.each([
        ["the level block", null],
        ["the hosted editor's level block", hosted],
    ])("%s is right", async (name, options) => {
        const { differing, shades } = await compareAsync(name, drawCustomBlock, options);
        expect(shades).toBeGreaterThan(4);
        expect(differing).toBeLessThan(0.002);
    });

    test.each([
        "the default material",
        "imagery and a hole",
        "layers, paint and a scatter",
        "a PBRMaterial with imagery and a hole",
        "voxels and a distance field",
    ])("%s is the same picture", async (name) => {
        const draw = async (scene) => {
            const stage = await kit.phoneScenes[scene]();
            return { pixels: [...(await kit.steadyAsync(stage))], url: stage.dataUrl() };
        };
        const { differing, shades } = await compareAsync(name, draw, name);
        expect(shades).toBeGreaterThan(60);
        expect(differing).toBeLessThan(0.005);
    });
});
