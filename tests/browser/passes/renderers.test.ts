import { describe, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    describe.each([
        ["the default material", { useLargeWorldRendering: true }],
        ["a displacing graph", { rightHanded: true }],
        ["a discarding graph", {}],
        ["a StandardMaterial", { rightHanded: true }],
        ["a PBRMaterial", { useLargeWorldRendering: true }],
        ["a scatter", {}],
    ])("%s (%j) equals a stock mesh", (kind, options) => {
        test("in depth renderers, the geometry buffer, shadow maps, effect layers and the GPU picker, until it is disabled", async () => {
            const { mismatches, shownWhileDisabled, lamps, pictures } = await run(observeRenderers, { kind, options });
            pictures.forEach((picture, index) => savePicture(`glow-${kind}-${backEnd}-${index}`, picture));
            expect({ mismatches, shownWhileDisabled }).toEqual({ mismatches: [], shownWhileDisabled: [] });
            // Some of the lamp shows, and much is hidden.
            expect(Math.min(...lamps)).toBeGreaterThan(0.01);
            expect(Math.max(...lamps)).toBeLessThan(0.5);
        });
    });

    test.each([
        ["the default material", "CascadedShadowGenerator", { useLargeWorldRendering: true }],
        ["a displacing graph", "ShadowGenerator", { rightHanded: true }],
        ["a StandardMaterial", "CascadedShadowGenerator", { rightHanded: true }],
        ["a PBRMaterial", "ShadowGenerator", { useLargeWorldRendering: true }],
    ])("%s equals a stock mesh in the shadows of a %s, and in the pre-pass (%j)", async (kind, generator, options) => {
        const { mismatches, shadowed, pictures } = await run(observeLit, { kind, options, generator });
        pictures.forEach((picture, index) => savePicture(`${generator}-${kind}-${backEnd}-${index}`, picture));
        expect(mismatches).toEqual([]);
        expect(shadowed).toBeGreaterThan(0.2);
    });
});

async function observeRenderers({ kind, options }) {
    // Babylon's geometry buffer of three textures is over WebGPU's default limit.
    const requiredLimits = { maxColorAttachmentBytesPerSample: 48 };
    options.deviceDescriptor = { requiredFeatures: ["float32-filterable"], requiredLimits };
    const twins = await kit.observeTwinsAsync(kind, options, async (stage, mesh, terrain) => {
        const { scene, camera, sun } = stage;
        const float = BABYLON.Constants.TEXTURETYPE_FLOAT;
        const maps = {
            linear: scene.enableDepthRenderer(camera, false, true).getDepthMap(),
            screen: new BABYLON.DepthRenderer(scene, float, camera, true).getDepthMap(),
            view: new BABYLON.DepthRenderer(scene, float, camera, false, 1, true).getDepthMap(),
            packed: new BABYLON.DepthRenderer(scene, 0, camera).getDepthMap(),
        };
        scene.customRenderTargets.push(maps.screen, maps.view, maps.packed);
        const geometry = Object.assign(scene.enableGeometryBufferRenderer(), { enablePosition: true });
        [maps.depth, maps.normal, maps.position] = geometry.getGBuffer().textures;
        Object.assign(sun, { shadowFrustumSize: 40, shadowMinZ: 1, shadowMaxZ: 100 });
        sun.position.set(-40, 20, -4);
        const shadows = Object.assign(new BABYLON.ShadowGenerator(64, sun, true), { normalBias: 0.3 });
        maps.shadow = shadows.addShadowCaster(mesh).getShadowMap();
        mesh.receiveShadows = false;

        // A sheet that would fill the view, far enough to be under most of the ground, and behind most boxes.
        const lamp = BABYLON.CreateGround("lamp", { width: 200, height: 200 }, scene);
        lamp.position.y = -2;
        lamp.material = new BABYLON.StandardMaterial("lamp", scene);
        Object.assign(lamp.material, { emissiveColor: BABYLON.Color3.Red(), disableLighting: true });
        maps.glow = new BABYLON.GlowLayer("glow", scene).mainTexture;
        const highlight = new BABYLON.HighlightLayer("highlight", scene);
        highlight.addMesh(lamp, BABYLON.Color3.Red());
        maps.highlight = highlight.mainTexture;
        [maps.linear, maps.screen, maps.view, maps.packed, geometry.getGBuffer()].forEach(
            (map) => (map.renderList = [mesh]),
        );

        await stage.steadyAsync();
        const picture = stage.dataUrl();

        const picker = Object.assign(new BABYLON.GPUPicker(), { enableDepthPicking: true });
        picker.setPickingList([lamp, kind === "a StandardMaterial" ? (terrain?.pickingEntry ?? mesh) : mesh]);
        // From edge to edge, as on WebGPU Babylon reads back only rectangles that are 64 pixels across.
        const grid = Array.from({ length: 256 }, (_, at) => ({ x: 9 * (at % 8), y: 2 * (at >> 3) }));
        const readbackStrategy = BABYLON.GPUMultiPickReadbackStrategy.Rectangle;
        async function readAllAsync() {
            let picked;
            void picker.multiPickAsync(grid, false, { readbackStrategy }).then((result) => (picked = result));
            for (let frame = 0; !picked && frame < 200; frame++) {
                stage.render();
                // Otherwise frames would run ahead of a busy GPU, and be used up before it has drawn the first.
                await Promise.all([stage.finishAsync(), kit.pauseAsync(20)]);
            }
            const seen = {
                picked: picked.meshes.map((each) => +(each === mesh)),
                pickedPoints: picked.pickedPoints.flatMap((point) => point?.asArray() ?? [0, 0, 0]),
            };
            for (const [name, map] of Object.entries(maps)) {
                const values = await stage.readAsync(map);
                const stride = values.length / map.getSize().width ** 2;
                const isVector = name === "normal" || name === "position";
                seen[name] = values.filter((_, at) => isVector || at % stride === (name === "packed" ? 3 : 0));
            }
            return seen;
        }
        const seen = await readAllAsync();
        (terrain ?? mesh).setEnabled(false);
        return { ...seen, picture, disabled: await readAllAsync() };
    });
    const depths = { linear: 1e-3, screen: 1e-4, view: 0.1, packed: 1, depth: 0.1, position: 0.1, shadow: 2e-3 };
    return {
        mismatches: kit.mismatches(twins, {
            ...depths,
            normal: 0.15,
            glow: 8,
            highlight: 8,
            picked: 0,
            pickedPoints: 0.1,
        }),
        shownWhileDisabled: Object.keys(twins[0].disabled).filter(
            (name) =>
                kit.shareDiffering(
                    twins.map(({ disabled }) => disabled[name]),
                    1e-3,
                ) > 0,
        ),
        lamps: ["glow", "highlight"].map((name) => twins[0][name].filter(Boolean).length / twins[0][name].length),
        pictures: twins.map(({ picture }) => picture),
    };
}

async function observeLit({ kind, options, generator }) {
    const twins = await kit.observeTwinsAsync(kind, options, async (stage, mesh) => {
        const { scene, camera, sun } = stage;
        sun.autoCalcShadowZBounds = true;
        const shadows = new BABYLON[generator](256, sun).addShadowCaster(mesh);
        Object.assign(shadows, { bias: 0.004, normalBias: 0.2, usePercentageCloserFiltering: true, darkness: 1 });
        // The shadows' shaders are asked for while the pre-pass is on.
        const prePass = scene.enablePrePassRenderer();
        const { PREPASS_DEPTH_TEXTURE_TYPE: depth, PREPASS_NORMAL_TEXTURE_TYPE: normal } = BABYLON.Constants;
        new BABYLON.SSAO2RenderingPipeline("ssao", scene, 0.25, [camera]).samples = 1;
        await stage.steadyAsync();
        const readAsync = (type) => stage.readAsync(prePass.getRenderTarget().textures[prePass.getIndex(type)]);
        const seen = { depth: await readAsync(depth), normal: await readAsync(normal) };

        // The ridge is behind the camera, and only its shadow is in view.
        stage.look([-7, 14, 0], [3, 0, 0.01]);
        const lit = stage.capture();
        shadows.darkness = 0;
        const darkened = Array.from(stage.capture(), (value, at) => +(value < 0.5 * lit[at]));
        return { ...seen, darkened, picture: stage.dataUrl() };
    });
    return {
        mismatches: [
            ...kit.mismatches(twins, { depth: 0.1, normal: 0.15 }, 0.01),
            ...kit.mismatches(twins, { darkened: 0 }, 0.03),
        ],
        shadowed: twins[0].darkened.filter(Boolean).length / twins[0].darkened.length,
        pictures: twins.map(({ picture }) => picture),
    };
}
