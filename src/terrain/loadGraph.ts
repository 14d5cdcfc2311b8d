import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "../blocks/index.js";
import { checkClassesIn, readSaved, restoreLooseWires, unknownClassesIn } from "../blocks/savedGraph.js";
import { reasonOf } from "../core/checks.js";
import { createNodeMaterial } from "./graph.js";

/**
 * Loads a saved node material with every block, Babylon's own included, in the engine's own shader language. It
 * resolves once the material is built, and rejects if a block is unknown or the graph does not build.
 * @param graph a URL, a file, the JSON, or the object that it holds
 * @param rootUrl what the URLs of the graph's textures are relative to
 */
export async function LoadGraphAsync(
    graph: string | URL | Blob | object,
    scene: Scene,
    rootUrl = "",
): Promise<NodeMaterial> {
    const saved = readSaved(await readTextAsync(graph));
    if (unknownClassesIn(saved).length > 0) {
        await import("@babylonjs/core/Materials/Node/Blocks/index.js");
    }
    if (saved.blocks.some((block) => "texture" in block)) {
        await import("@babylonjs/core/Materials/Textures/texture.js");
        await import("@babylonjs/core/Materials/Textures/cubeTexture.js");
    }
    checkClassesIn(saved);
    const material = createNodeMaterial(saved.name ?? "graph", scene);
    try {
        material.parseSerializedObject(saved, rootUrl);
        restoreLooseWires(material, saved);
        await new Promise((resolve, reject) => {
            material.onBuildObservable.addOnce(resolve);
            material.onBuildErrorObservable.addOnce((message) => reject(new Error(message)));
            material.build();
        });
    } catch (error) {
        material.dispose(true, true);
        throw error;
    }
    return material;
}

async function readTextAsync(graph: string | URL | Blob | object): Promise<string> {
    if (graph instanceof Blob) {
        return graph.text();
    }
    if (typeof graph !== "string" && !(graph instanceof URL)) {
        return JSON.stringify(graph);
    }
    if (/^\s*([{[<]|$)/.test(String(graph))) {
        return String(graph);
    }
    const fail = (reason: string): never => {
        throw new Error(`The graph did not download: ${reason}. Check its URL.`);
    };
    const response = await fetch(graph).catch((error) => fail(reasonOf(error)));
    return response.ok ? response.text() : fail(`the server answered ${response.status}`);
}
