import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test.each([
        ["the default material", { useLargeWorldRendering: true }],
        ["a displacing graph", { rightHanded: true }],
        ["a PBRMaterial", {}],
        ["a scatter", {}],
    ])(
        "in a frame graph's shadows, objects, geometry, glow and highlight, %s equals a stock mesh",
        async (kind, options) => {
            const { mismatches, pictures } = await run(observe, { kind, options });
            pictures.forEach((picture, index) => savePicture(`frameGraph-${kind}-${backEnd}-${index}`, picture));
            expect(mismatches).toEqual([]);
        },
    );

    test("with no active camera, a terrain follows the frame graph's", async () => {
        const seen = await run(async () => {
            const stage = await kit.stageAsync({ width: 8 });
            const { scene, camera } = stage;
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0, { spacing: 1 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 15, levels: 2 });
            const graph = (scene.frameGraph = new BABYLON.FrameGraph(scene));
            const clear = Object.assign(new BABYLON.FrameGraphClearTextureTask("clear", graph), {
                targetTexture: BABYLON.backbufferColorTextureHandle,
                depthTexture: BABYLON.backbufferDepthStencilTextureHandle,
                color: scene.clearColor,
                clearDepth: true,
            });
            const objects = Object.assign(new BABYLON.FrameGraphObjectRendererTask("objects", graph, scene), {
                camera,
                objectList: { meshes: [...terrain.meshes], particleSystems: [] },
                targetTexture: clear.outputTexture,
                depthTexture: clear.outputDepthTexture,
            });
            [clear, objects].forEach((task) => graph.addTask(task));
            await graph.buildAsync();
            const gaps = [];
            for (const [x, focus] of [
                [5000, null],
                [-9000, null],
                [-9000, BABYLON.Vector3.Zero()],
            ]) {
                kit.lookDown(stage, [x, 0], 4, 3);
                terrain.focus = focus;
                gaps.push(kit.backgroundPixels(await stage.settleAsync(terrain)));
            }
            return { gaps, hasActiveCamera: !!scene.activeCamera };
        });
        expect(seen).toEqual({ gaps: [0, 0, 64], hasActiveCamera: false });
    });
});

async function observe({ kind, options }) {
    const twins = await kit.observeTwinsAsync(kind, options, async (stage, mesh) => {
        const { scene, camera, sun } = stage;
        const { Constants } = BABYLON;
        const lamp = BABYLON.CreateGround("lamp", { width: 200, height: 200 }, scene);
        lamp.position.y = -2;
        lamp.material = new BABYLON.StandardMaterial("lamp", scene);
        Object.assign(lamp.material, { emissiveColor: BABYLON.Color3.Red(), disableLighting: true });
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.05;
        Object.assign(sun, { shadowFrustumSize: 60, shadowMinZ: 1, shadowMaxZ: 100 });
        sun.position.set(-40, 20, -4);

        const graph = (scene.frameGraph = new BABYLON.FrameGraph(scene));
        graph.optimizeTextureAllocation = false;
        const add = (type, properties, ...more) => {
            const task = Object.assign(new BABYLON[`FrameGraph${type}Task`](type, graph, ...more), properties);
            graph.addTask(task);
            return task;
        };
        const texture = (format) =>
            graph.textureManager.createRenderTargetTexture("target", {
                size: { width: 100, height: 100 },
                sizeIsPercentage: true,
                options: { types: [Constants.TEXTURETYPE_UNSIGNED_BYTE], formats: [format], samples: 1 },
            });
        const depthTexture = () => texture(Constants.TEXTUREFORMAT_DEPTH24_STENCIL8);
        const alone = { camera, objectList: { meshes: [mesh], particleSystems: [] } };

        const kinds = {
            ViewDepth: "DEPTH",
            NormViewDepth: "NORMALIZED_VIEW_DEPTH",
            ViewNormal: "NORMAL",
            Velocity: "VELOCITY",
        };
        const textureDescriptions = Object.values(kinds).map((name) => ({
            type: Constants[`PREPASS_${name}_TEXTURE_TYPE`],
            textureType: Constants.TEXTURETYPE_HALF_FLOAT,
            textureFormat: Constants.TEXTUREFORMAT_RGBA,
        }));
        const cleared = add("ClearTexture", { depthTexture: depthTexture(), clearColor: false, clearDepth: true });
        const geometry = add(
            "GeometryRenderer",
            { ...alone, textureDescriptions, depthTexture: cleared.outputDepthTexture },
            scene,
        );

        const shadows = add("ShadowGenerator", { ...alone, light: sun, mapSize: 256, bias: 0.004, normalBias: 0.2 });
        const targets = { targetTexture: texture(Constants.TEXTUREFORMAT_RGBA), depthTexture: depthTexture() };
        const clear = add("ClearTexture", { ...targets, clearDepth: true, clearStencil: true });
        const objects = add(
            "ObjectRenderer",
            {
                camera,
                objectList: { meshes: [mesh, lamp], particleSystems: [] },
                targetTexture: clear.outputTexture,
                depthTexture: clear.outputDepthTexture,
                shadowGenerators: [shadows],
            },
            scene,
        );
        const over = ({ outputTexture }) => ({ targetTexture: outputTexture, objectRendererTask: objects });
        const glow = add("GlowLayer", over(objects), scene, { blurKernelSize: 4 });
        const highlight = add("HighlightLayer", over(glow), scene, { blurHorizontalSize: 0.3, blurVerticalSize: 0.3 });
        highlight.layer.addMesh(lamp, BABYLON.Color3.Blue());
        add("CopyToBackbufferColor", { sourceTexture: highlight.outputTexture });
        await graph.buildAsync();
        await stage.steadyAsync();

        camera.position.x += 1;
        const pixels = stage.capture();
        // The twins' materials differ, so only what is dark, red or blue is compared.
        const classes = Array.from({ length: 64 ** 2 }, (_, at) => {
            const [red, green, blue] = pixels.subarray(4 * at);
            return red - green > 100
                ? 1
                : blue - green > 100
                  ? 2
                  : green < (kind === "a PBRMaterial" ? 70 : 15)
                    ? 3
                    : 0;
        });
        const seen = { classes, picture: stage.dataUrl() };
        for (const name of Object.keys(kinds)) {
            const internal = graph.textureManager.getTextureFromHandle(geometry[`geometry${name}Texture`]);
            seen[name] = await stage.readAsync(new BABYLON.BaseTexture(scene, internal));
        }
        return seen;
    });
    return {
        mismatches: [
            ...kit.mismatches(twins, { ViewDepth: 0.1, NormViewDepth: 1e-3, ViewNormal: 0.15, Velocity: 0.01 }),
            ...kit.mismatches(twins, { classes: 0 }, 0.03),
        ],
        pictures: twins.map(({ picture }) => picture),
    };
}
