// Imports no entry point, so that the parts are absent, as in a bundle that does not use them.
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { expect, test } from "@jest/globals";
import * as blocks from "../../../src/blocks/index.js";
import { ClipmapManager } from "../../../src/runtime/clipmapManager.js";
import { parts } from "../../../src/runtime/parts.js";
import { nullScene, whenBuiltAsync } from "../../support/nullScene.js";

async function drawWithAsync(className, output) {
    const scene = nullScene();
    const errors = [];
    ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => errors.push(message));
    const [block, point] = [new blocks[className](), Object.assign(new InputBlock("point"), { value: Vector4.One() })];
    const [vertex, fragment] = [new VertexOutputBlock("vertex"), new FragmentOutputBlock("fragment")];
    block.inputs.forEach((input) => input.isOptional || point.output.connectTo(input));
    point.output.connectTo(vertex.vector);
    block[output].connectTo(output === "weights" ? fragment.rgba : fragment.rgb);
    const material = new NodeMaterial("graph", scene);
    [vertex, fragment].forEach((node) => material.addOutputNode(node));
    const mesh = Object.assign(CreateBox("box", {}, scene), { material });
    const shaders = await whenBuiltAsync(material);
    return { scene, errors, material, shaders, isReady: () => block.isReady(mesh, material) };
}

test.each([
    ["VoxelRayMarchBlock", "hit", "wants a VoxelClipmap"],
    ["DistanceFieldShadowBlock", "shadow", "wants a GlobalDistanceFieldTexture"],
    ["TerrainLayerWeightsBlock", "weights", "can only draw a ClipmapTerrain"],
    ["TerrainLayerBlendBlock", "albedo", "can only draw a ClipmapTerrain"],
])("without its part, a %s builds, and says what it lacks", async (className, output, message) => {
    const { errors, shaders, isReady } = await drawWithAsync(className, output);
    expect(parts).toEqual({});
    expect(shaders.fragment).toMatch(new RegExp(`${output}\\d* = \\w+\\(0.0\\);`));
    expect([isReady(), errors]).toEqual([false, [expect.stringContaining(message)]]);
});

test("a graph is built again when its part is loaded later", async () => {
    const { scene, material, isReady } = await drawWithAsync("VoxelSampleBlock", "gradient");
    const { VoxelClipmap } = await import("../../../src/runtime/voxel/voxelClipmap.js");
    new VoxelClipmap("caves", scene, { levels: 1, resolution: 16, generator: () => 0 });
    const built = new Promise((resolve) => material.onBuildObservable.addOnce(resolve));
    expect(isReady()).toBe(false);
    await built;
    expect([isReady(), material.compiledShaders]).toEqual([true, expect.stringContaining("clipmapVolumeLevel0")]);
});
