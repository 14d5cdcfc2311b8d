import { beforeAll, describe, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

/** Runs in the page: a terrain with imagery, a hole, fog and four cascades, in layers and two maps or in a `PBRMaterial`. */
async function drawAll({
    hasLayers = true,
    maps = ["moisture", "owners"],
    hasUniformBuffers = true,
    hasGap = false,
    hasScatter = false,
    overlays = 0,
}) {
    let stage, picture;
    const shaders = await kit.watchShadersAsync(async () => {
        stage = await kit.hillsAsync({ uniformBuffers: hasUniformBuffers }, { hasImagery: true });
        kit.cutHole(stage);
        await kit.dressAsync(stage.terrain, { hasScatter, cacheSize: 64 });
        if (hasLayers) {
            await kit.addMapsAsync(stage, maps);
        } else {
            stage.terrain.material = new BABYLON.PBRMaterial("pbr", stage.scene);
        }
        for (let index = 0; index < overlays; index++) {
            const source = CLIPMAPS.CreateImageryFromFunction(() => [0, 0, 255, 9], { spacing: 16 });
            stage.terrain.addOverlay(`${index}`, source);
        }
        kit.castCascades(stage);
        Object.defineProperty(stage.terrain.heightClipmap._stack, "hasGap", { value: hasGap });
        picture = await kit.steadyAsync(stage);
    });
    const most = (stage, kind) => Math.max(...shaders.filter((each) => each.stage === stage).map((each) => each[kind]));
    return {
        vertex: most("vertex", "vectors"),
        pixel: most("pixel", "vectors"),
        textures: Math.max(most("vertex", "textures"), most("pixel", "textures")),
        varyings: most("pixel", "varyings"),
        code: shaders.map(({ code }) => code).join("\n"),
        hasCache: stage.terrain._views.clipmaps.some(({ name }) => name.endsWith("cache")),
        holePixels: kit.backgroundPixels(picture),
        picture: stage.dataUrl(),
    };
}

describe("within what WebGL2 guarantees", () => {
    beforeAll(() => context.page.evaluate(() => void (kit.backEnd = "WebGL2")));

    test.each([
        ["layers, imagery, a hole, two maps and cascades", {}],
        ["the same without uniform buffers, after a failed tile", { hasUniformBuffers: false, hasGap: true }],
        [
            "the same with one map, which leaves room for the layers' cache",
            { hasUniformBuffers: false, hasGap: true, maps: ["owners"] },
        ],
        [
            "the same with eight overlays in place of the map",
            { hasUniformBuffers: false, hasGap: true, maps: [], overlays: 8 },
        ],
        ["a PBRMaterial and a scatter without them", { hasUniformBuffers: false, hasLayers: false, hasScatter: true }],
    ])("fit %s", async (_, options) => {
        const used = await context.page.evaluate(drawAll, options);
        const guaranteed = await context.page.evaluate(() => kit.guaranteed);
        for (const part of ["CLIPMAP_HOLES", "SHADOWCSM0", "SM_"]) {
            expect(used.code).toContain(`#define ${part}`);
        }
        expect(used.code.includes("#define CLIPMAP_OVERLAYS")).toBe(!!options.overlays);
        if (options.hasLayers !== false) {
            expect(used.hasCache).toBe(!!options.maps);
        }
        expect(/^uniform Light0/m.test(used.code)).toBe(options.hasUniformBuffers ?? true);
        for (const [kind, limit] of Object.entries(guaranteed)) {
            expect([kind, used[kind] > 0, Math.max(used[kind], limit)]).toEqual([kind, true, limit]);
        }
    });

    test("a graph with more uniforms than the device has is told once what takes them", async () => {
        const messages = await context.page.evaluate(async () => {
            const stage = await kit.hillsAsync();
            stage.engine.getCaps().maxFragmentUniformVectors = kit.guaranteed.pixel;
            const messages = [];
            CLIPMAPS.ClipmapManager.Get(stage.scene).onErrorObservable.add(({ message }) => messages.push(message));
            await kit.addMapsAsync(stage, [..."abcde"]);
            await kit.steadyAsync(stage);
            messages.push("two more");
            await kit.addMapsAsync(stage, [..."fg"]);
            await kit.steadyAsync(stage);
            return messages;
        });
        expect(messages).toEqual([
            "two more",
            expect.stringMatching(
                /"terrain material" reads 2\d\d uniform vectors in a pixel, but this device allows 224/,
            ),
        ]);
        expect(messages[1]).toContain('\n  ClipmapTextureBlock "g": 31');
    });

    test("structures carry only colours and shares, as some phones keep their members in 16 bits", async () => {
        const code = await context.page.evaluate(async () => {
            const shaders = await kit.watchShadersAsync(async () => {
                for (const createAsync of Object.values(kit.phoneScenes)) {
                    await kit.steadyAsync(await createAsync({ width: 4, height: 4 }));
                }
            });
            return shaders.map((shader) => shader.code).join("\n");
        });
        const members = [...code.matchAll(/struct Clipmap\w+\s*\{([^}]*)\}/g)].flatMap(([, body]) =>
            body.match(/\w+(?=;)/g),
        );
        expect([...new Set(members)].sort()).toEqual(["color", "ids", "relief", "uncovered", "weights"]);
    });
});

describeOnBothBackEnds(context, (run, backEnd) => {
    test("layers, imagery, a hole, two maps and cascades are drawn together", async () => {
        const { holePixels, picture } = await run(drawAll, {});
        savePicture(`all-at-once-${backEnd}`, picture);
        expect(holePixels).toBeGreaterThan(20);
        expect(holePixels).toBeLessThan(600);
    });
});
