import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { LightBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { ModBlock } from "@babylonjs/core/Materials/Node/Blocks/modBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrainBlock } from "../blocks/clipmapTerrainBlock.js";
import { ClipmapTextureBlock } from "../blocks/clipmapTextureBlock.js";
import { gradient, setting, systemValue, wire } from "./graph.js";
import { groundColor } from "./groundColor.js";

type Paint = (terrain: ClipmapTerrainBlock) => NodeMaterialConnectionPoint;
/** Gives a pixel's colour before fog. */
export type Shade = (terrain: ClipmapTerrainBlock, view: NodeMaterialConnectionPoint) => NodeMaterialConnectionPoint;

/** Where a terrain's material can take its colour from. */
export const paints = {
    ground: groundColor,
    imagery: ({ worldPosition }) => wire(new ClipmapTextureBlock("imagery"), { worldPosition }).rgb,
    levels: ({ level }) => {
        const { output } = wire(new ModBlock("repeat"), { left: level, right: setting("colors", levelColors.length) });
        return gradient("level colors", { ...levelColors }, output);
    },
    morph: ({ morphFactor }) => gradient("morph colors", { 0: "#3f6fd0", 1: "#ff9838" }, morphFactor),
} satisfies Record<string, Paint>;

const levelColors = ["#e6564b", "#f0a23c", "#e5dc55", "#5fbf66", "#4db8d6", "#7d76e0"];

/** A paint under Babylon's light block. */
export const lit =
    (paint: Paint): Shade =>
    (terrain, view) =>
        wire(new LightBlock("lights"), {
            worldPosition: terrain.worldPosition,
            worldNormal: terrain.normal,
            cameraPosition: systemValue("cameraPosition", NodeMaterialSystemValues.CameraPosition),
            diffuseColor: paint(terrain),
            view,
        }).diffuseOutput;

/** A graph of public blocks alone: the terrain, shaded and fogged. Not yet built. */
export function createTerrainMaterial(name: string, scene: Scene, shade: Shade): NodeMaterial {
    // GLSL on WebGPU would make Babylon download a compiler.
    const shaderLanguage = scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
    const material = new NodeMaterial(name, scene, { shaderLanguage });
    const terrain = new ClipmapTerrainBlock("terrain");
    const { worldPosition } = terrain;
    const view = systemValue("view", NodeMaterialSystemValues.View);

    const transform = systemValue("viewProjection", NodeMaterialSystemValues.ViewProjection);
    const onScreen = wire(new TransformBlock("on screen"), { vector: worldPosition, transform });
    material.addOutputNode(wire(new VertexOutputBlock("vertex output"), { vector: onScreen.output }));

    const fogColor = systemValue("fogColor", NodeMaterialSystemValues.FogColor);
    const fogged = wire(new FogBlock("fog"), { worldPosition, view, input: shade(terrain, view), fogColor });
    material.addOutputNode(wire(new FragmentOutputBlock("fragment output"), { rgb: fogged.output }));
    return material;
}
