import { GlowLayer } from "@babylonjs/core/Layers/glowLayer.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import "@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Rendering/depthRendererSceneComponent.js";
import { expect, test } from "@jest/globals";
import { CreateHeightsFromFunction } from "../../../src/index.js";
import { errorsOf } from "../../support/faults.js";
import { terrainOf } from "../../support/ground.js";

// The UMD build of the browser tests has every shader from the start.
test("passes whose shaders Babylon imports late get displaced copies, which go with the terrain", async () => {
    const terrain = terrainOf(CreateHeightsFromFunction(() => 0));
    const scene = terrain.getScene();
    const engine = scene.getEngine();
    const errors = errorsOf(scene);
    const sun = new DirectionalLight("sun", Vector3.Down(), scene);
    const copies = () =>
        Object.values(engine["_compiledEffects"])
            .filter((effect) => effect.isReady() && effect.vertexSourceCode.includes("clipmapGraph"))
            .map(({ name }) => name.vertexToken.split("_")[0]);
    async function renderUntilAsync(count) {
        for (let frame = 0; frame < 1000 && copies().length !== count; frame++) {
            engine.beginFrame();
            scene.render();
            engine.endFrame();
            await new Promise((resolve) => setTimeout(resolve, 10));
        }
        return copies().sort();
    }
    // One at a time, as Jest cannot link two imports at once that share a module.
    await scene.whenReadyAsync();
    scene.enableDepthRenderer();
    await renderUntilAsync(1);
    new GlowLayer("glow", scene);
    await renderUntilAsync(2);
    new ShadowGenerator(16, sun).addShadowCaster(terrain.meshes[0]);
    expect(await renderUntilAsync(3)).toEqual(["depth", "glowMapGeneration", "shadowMap"]);
    terrain.dispose();
    expect([await renderUntilAsync(0), errors]).toEqual([[], []]);
});
