import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { LerpBlock } from "@babylonjs/core/Materials/Node/Blocks/lerpBlock.js";
import { ScaleBlock } from "@babylonjs/core/Materials/Node/Blocks/scaleBlock.js";
import { SimplexPerlin3DBlock } from "@babylonjs/core/Materials/Node/Blocks/simplexPerlin3DBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import {
    ClipmapCacheBlock,
    ClipmapContourBlock,
    ClipmapFetchBlock,
    ClipmapInfoBlock,
    ClipmapMorphFactorBlock,
    ClipmapRingBlock,
    ClipmapRingPositionBlock,
    ClipmapStackUVBlock,
    ClipmapTextureBlock,
    ClipmapVertexMorphBlock,
    type ClipmapTerrainBlock,
} from "babylon-clipmaps";
import { constant, gradient, setting, wire } from "../../src/terrain/graph.js";
import { createTerrainMaterial, lit, paints, selfLit } from "../../src/terrain/terrainGraph.js";

type Port = NodeMaterialConnectionPoint;

/** What `ClipmapTerrainBlock` gives, from the small blocks. Those that name no clipmap read the terrain's heights. */
function surfaceByHand(): Record<string, Port> {
    const { position, center, radius, level } = new ClipmapRingBlock("ring");
    const { factor } = wire(new ClipmapMorphFactorBlock("morph factor"), { position, center, radius });
    const one = setting("one", 1);
    const { morphed } = wire(new ClipmapVertexMorphBlock("morph"), { position, spacing: one, factor });
    const { uv } = wire(new ClipmapRingPositionBlock("flat position"), { position: morphed });
    const { ratio } = new ClipmapInfoBlock("heights");
    const heightAt = (name: string, level: Port): Port => {
        const { stackUV } = wire(new ClipmapStackUVBlock(`${name} stack UV`), { uv, level, ratio });
        return wire(new ClipmapFetchBlock(`${name} height`), { stackUV, uv, level }).value;
    };
    const height = wire(new LerpBlock("height"), {
        left: heightAt("fine", level),
        right: heightAt("coarse", wire(new AddBlock("next level"), { left: level, right: one }).output),
        gradient: factor,
    }).output;
    const { worldPosition } = wire(new ClipmapRingPositionBlock("raised position"), { position: morphed, height });
    const { normal } = wire(new ClipmapTextureBlock("normal map"), { worldPosition });
    return { worldPosition, normal, height, up: constant("up", new Vector4(0, 1, 0, 0)) };
}

function wiredByHand(name: string, scene: Scene): NodeMaterial {
    const surface = surfaceByHand();
    let replaced: readonly Port[] = [];
    const material = createTerrainMaterial(name, scene, (terrain, view) => {
        replaced = terrain.outputs;
        return lit(paints.ground)(terrain, view);
    });
    for (const output of replaced) {
        for (const input of [...output.endpoints]) {
            output.disconnectFrom(input);
            surface[output.name].connectTo(input);
        }
    }
    return material;
}

/** Four octaves of noise pick the ground's colour, once a texel. */
function cachedNoise({ worldPosition }: ClipmapTerrainBlock): Port {
    const point = wire(new VectorSplitterBlock("position"), { xyzw: worldPosition }).xyzOut;
    const octaves = [900, 150, 25, 4].map((size) => {
        const factor = setting(`1 / ${size} m`, 1 / size);
        const seed = wire(new ScaleBlock(`${size} m`), { input: point, factor }).output;
        return wire(new SimplexPerlin3DBlock(`noise of ${size} m`), { seed }).output;
    });
    const sum = octaves.reduce((left, right) => wire(new AddBlock("sum"), { left, right }).output);
    const colors = { [-1.5]: "#2f4a26", [-0.2]: "#5d7a3a", 0.5: "#9a8f5c", 1.5: "#d8ccaa" };
    return wire(new ClipmapCacheBlock("cache"), { input: gradient("colors", colors, sum) }).rgb;
}

/** Tints by height, under brown contours. */
function topographicMap({ height }: ClipmapTerrainBlock): Port {
    const tints = { 0: "#b9dca0", 700: "#e6efb8", 1400: "#fbeec0", 2100: "#f0d2a8", 2800: "#ffffff" };
    const { coverage } = wire(new ClipmapContourBlock("contours"), {
        value: height,
        interval: setting("interval", 40),
        width: setting("line width", 1),
    });
    return wire(new LerpBlock("tint or line"), {
        left: gradient("tints", tints, height),
        right: setting("line color", Color3.FromHexString("#7a4a22")),
        gradient: coverage,
    }).output;
}

/** Each makes a material that is not yet built. */
export const starterGraphs: Record<string, (name: string, scene: Scene) => NodeMaterial> = {
    "Default terrain": (name, scene) => createTerrainMaterial(name, scene, lit(paints.ground)),
    "Level colours": (name, scene) => createTerrainMaterial(name, scene, lit(paints.levels)),
    "Wired by hand": wiredByHand,
    "Cached noise": (name, scene) => createTerrainMaterial(name, scene, lit(cachedNoise)),
    "Topographic map": (name, scene) => createTerrainMaterial(name, scene, selfLit(topographicMap)),
};
