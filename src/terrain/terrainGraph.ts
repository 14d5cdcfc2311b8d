import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { ColorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/colorSplitterBlock.js";
import { DotBlock } from "@babylonjs/core/Materials/Node/Blocks/dotBlock.js";
import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { LightBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { LerpBlock } from "@babylonjs/core/Materials/Node/Blocks/lerpBlock.js";
import { ModBlock } from "@babylonjs/core/Materials/Node/Blocks/modBlock.js";
import { RemapBlock } from "@babylonjs/core/Materials/Node/Blocks/remapBlock.js";
import { ScaleBlock } from "@babylonjs/core/Materials/Node/Blocks/scaleBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { ClipmapTerrainBlock } from "../blocks/clipmapTerrainBlock.js";
import { ClipmapTextureBlock } from "../blocks/clipmapTextureBlock.js";
import { constant, createNodeMaterial, gradient, setting, systemValue, wire } from "./graph.js";
import { groundColor } from "./groundColor.js";

export type Paint = (terrain: ClipmapTerrainBlock, sea?: ReturnType<Sea>) => NodeMaterialConnectionPoint;
/** A planet's sea: its colour in sRGB, and the share of a pixel that it covers. */
export type Sea = (terrain: ClipmapTerrainBlock) => Record<"color" | "cover", NodeMaterialConnectionPoint>;

/** Gives a pixel's colour before fog. */
export type Shade = (
    terrain: ClipmapTerrainBlock,
    view: NodeMaterialConnectionPoint,
    sea?: ReturnType<Sea>,
) => NodeMaterialConnectionPoint;

/** Puts a value in the place of the ground's, where there is sea. */
export function flood(
    name: string,
    ground: NodeMaterialConnectionPoint,
    sea: ReturnType<Sea> | undefined,
    value = sea?.color,
): NodeMaterialConnectionPoint {
    return sea ? wire(new LerpBlock(name), { left: ground, right: value!, gradient: sea.cover }).output : ground;
}

export function imageryOf({
    worldPosition,
}: ClipmapTerrainBlock): Record<"rgba" | "rgb" | "a", NodeMaterialConnectionPoint> {
    const { rgb, rgba } = wire(new ClipmapTextureBlock("imagery"), { worldPosition });
    return { rgb, rgba, a: wire(new ColorSplitterBlock("opacity"), { rgba }).a };
}

/** Where a terrain's material can take its colour from. */
export const paints = {
    ground: (terrain, sea) => flood("land or sea", groundColor(terrain), sea),
    imagery: (terrain, sea) => {
        const { rgb, a } = imageryOf(terrain);
        const left = flood("land or sea", groundColor(terrain), sea);
        return wire(new LerpBlock("ground or imagery"), { left, right: rgb, gradient: a }).output;
    },
    levels: ({ level }) => {
        const { output } = wire(new ModBlock("repeat"), { left: level, right: setting("colors", levelColors.length) });
        return gradient("level colors", { ...levelColors }, output);
    },
    morph: ({ morphFactor }) => gradient("morph colors", { 0: "#3f6fd0", 1: "#ff9838" }, morphFactor),
} satisfies Record<string, Paint>;

export const levelColors = ["#e6564b", "#f0a23c", "#e5dc55", "#5fbf66", "#4db8d6", "#7d76e0"];

/** A paint under Babylon's light block. */
export const lit =
    (paint: Paint): Shade =>
    (terrain, view, sea) =>
        wire(new LightBlock("lights"), {
            worldPosition: terrain.worldPosition,
            worldNormal: terrain.normal,
            cameraPosition: systemValue("cameraPosition", NodeMaterialSystemValues.CameraPosition),
            diffuseColor: paint(terrain, sea),
            view,
        }).diffuseOutput;

/** A paint under a light of its own, which looks the same under any of the scene's lights, or none. */
export const selfLit =
    (paint: Paint): Shade =>
    (terrain) => {
        const above = wire(new ScaleBlock("above"), { input: terrain.up, factor: constant("rise", 0.8) }).output;
        const right = wire(new AddBlock("to light"), {
            left: above,
            right: constant("aside", new Vector4(-0.6, 0, 0, 0)),
        });
        const facing = wire(new DotBlock("facing"), { left: terrain.normal, right: right.output });
        // From -1 to 1 into 0 to 1, as a remap block does by default.
        const light = wire(new RemapBlock("light"), { input: facing.output });
        return wire(new ScaleBlock("shaded"), { input: paint(terrain), factor: light.output }).output;
    };

/** A graph of public blocks alone: the terrain, shaded and fogged. Not yet built. */
export function createTerrainMaterial(name: string, scene: Scene, shade: Shade, sea?: Sea): NodeMaterial {
    const material = createNodeMaterial(name, scene);
    const terrain = new ClipmapTerrainBlock("terrain");
    const { worldPosition } = terrain;
    const view = systemValue("view", NodeMaterialSystemValues.View);

    const transform = systemValue("viewProjection", NodeMaterialSystemValues.ViewProjection);
    const onScreen = wire(new TransformBlock("on screen"), { vector: worldPosition, transform });
    material.addOutputNode(wire(new VertexOutputBlock("vertex output"), { vector: onScreen.output }));

    const fogColor = systemValue("fogColor", NodeMaterialSystemValues.FogColor);
    const fogged = wire(new FogBlock("fog"), {
        worldPosition,
        view,
        input: shade(terrain, view, sea?.(terrain)),
        fogColor,
    });
    material.addOutputNode(wire(new FragmentOutputBlock("fragment output"), { rgb: fogged.output }));
    return material;
}
