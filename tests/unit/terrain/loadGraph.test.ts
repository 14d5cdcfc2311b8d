import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { GetClass } from "@babylonjs/core/Misc/typeStore.js";
import { expect, test } from "@jest/globals";
import { LoadGraphAsync } from "../../../src/index.js";
import { createTerrainMaterial, lit, paints } from "../../../src/terrain/terrainGraph.js";
import { nullScene } from "../../support/nullScene.js";

const savedTerrain = () => createTerrainMaterial("mine", nullScene(), lit(paints.ground)).serialize();

function withClass(from, to) {
    return JSON.stringify(savedTerrain()).replaceAll(`BABYLON.${from}`, `BABYLON.${to}`);
}

test("a stock block that was never imported is loaded, wired and built", async () => {
    expect(GetClass("BABYLON.MinBlock")).toBeFalsy();
    const material = await LoadGraphAsync(withClass("AddBlock", "MinBlock"), nullScene());
    expect(material.attachedBlocks).toHaveLength(savedTerrain().blocks.length);
    expect(material.compiledShaders).toMatch(/= min\(\w+, \w+\);/);
});

test("an object, which is left as it was, a file and a URL load alike", async () => {
    const saved = savedTerrain();
    saved.editorData = { locations: [{ blockId: saved.blocks[0].id, x: 1, y: 2 }] };
    const json = JSON.stringify(saved);
    for (const graph of [saved, new Blob([json]), `data:,${encodeURIComponent(json)}`]) {
        const material = await LoadGraphAsync(graph, nullScene());
        expect([material.name, material.attachedBlocks.length]).toEqual(["mine", saved.blocks.length]);
    }
    expect(JSON.stringify(saved)).toBe(json);
});

test("a wire from a block that nothing feeds is kept, which Babylon's parser drops", async () => {
    const saved = savedTerrain();
    saved.blocks.find(({ name }) => name === "flatness").inputs = [];
    // Off the way to the outputs, so that the graph builds.
    const output = saved.blocks.find(({ name }) => name === "fragment output");
    const color = saved.blocks.find(({ name }) => name === "snow color");
    output.inputs = [{ name: "rgb", inputName: "rgb", targetBlockId: color.id, targetConnectionName: "output" }];
    const isWired = (material) => material.getBlockByName("snow depth").right.isConnected;
    expect(isWired(NodeMaterial.Parse(saved, nullScene()))).toBe(false);
    expect(isWired(await LoadGraphAsync(saved, nullScene()))).toBe(true);
});

test.each([
    ["<html>", /no saved graph: it is not JSON/],
    ["[]", /no saved graph: it has no blocks/],
    [{ blocks: [1] }, /its blocks are not a material's/],
    [() => ({ ...savedTerrain(), outputNodes: undefined }), /its output blocks are missing/],
    [() => withClass("AddBlock", "OtherBlock"), /no known class: BABYLON.OtherBlock\. Import/],
    [() => withClass("TransformBlock", "LerpBlock"), /is not connected/],
    ["no scheme", /did not download/],
])("%p is refused, and leaves no material", async (graph, message) => {
    const scene = nullScene();
    await expect(LoadGraphAsync(typeof graph === "function" ? graph() : graph, scene)).rejects.toThrow(message);
    expect(scene.materials).toEqual([]);
});
