import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NegateBlock } from "@babylonjs/core/Materials/Node/Blocks/negateBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { ViewDirectionBlock } from "@babylonjs/core/Materials/Node/Blocks/viewDirectionBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Type } from "../blocks/blockCode.js";
import { ClipmapInfoBlock } from "../blocks/clipmapInfoBlock.js";
import { ClipmapRingBlock } from "../blocks/clipmapRingBlock.js";
import { ClipmapRingPositionBlock } from "../blocks/clipmapRingPositionBlock.js";
import { ClipmapStackUVBlock } from "../blocks/clipmapStackUVBlock.js";
import { ClipmapTextureBlock } from "../blocks/clipmapTextureBlock.js";
import { LayerBlock } from "../blocks/layers/layerBlock.js";
import { TerrainLayerWeightsBlock } from "../blocks/layers/terrainLayerWeightsBlock.js";
import { systemValue, wire } from "../terrain/graph.js";
import { needsTerrain } from "./preview.js";

type Port = NodeMaterialConnectionPoint;

export interface ILocation {
    blockId: number;
    x: number;
    y: number;
}

/** Values, by the input's name, that show each block's work on a unit square of uv. */
const values: Record<string, number | number[]> = {
    center: [0.5, 0.5],
    ratio: 8,
    level: 1,
    radius: 0.5,
    spacing: 0.125,
    factor: 0.5,
    lightDirection: [0.6, -0.7, 0.4],
};

/** A new block at (x, y), and after it the new blocks that feed it, which lie in columns to its left. */
export function createDrop(
    blockClass: new () => NodeMaterialBlock,
    graph: readonly NodeMaterialBlock[],
    x: number,
    y: number,
): { blocks: NodeMaterialBlock[]; locations: ILocation[] } {
    const block = new blockClass();
    connectInputs(block, graph);
    const columns = new Map<NodeMaterialBlock, number>();
    const place = (each: NodeMaterialBlock | null, column: number): void => {
        if (each && !graph.includes(each)) {
            columns.set(each, Math.max(column, columns.get(each) ?? 0));
            each.inputs.forEach((input) => place(input.sourceBlock, column + 1));
        }
    };
    place(block, 0);
    const filled: number[] = [];
    const locations = [...columns].map(([each, column]) => {
        const top = filled[column] ?? 0;
        filled[column] = top + (each.isInput ? 100 : 220);
        return { blockId: each.uniqueId, x: x - 300 * column, y: y + top };
    });
    return { blocks: [...columns.keys()], locations };
}

function connectInputs(block: NodeMaterialBlock, graph: readonly NodeMaterialBlock[]): void {
    // A terrain's mesh has no attributes. The last block in the chain has the finished surface.
    const ofTerrain = (name: string): Port | undefined =>
        graph
            .filter((each) => needsTerrain(each) && !(each instanceof LayerBlock))
            .map((each) => each.getOutputByName(name))
            .find((output) => output?.hasEndpoints || output?.ownerBlock.inputs.length === 0) ?? undefined;
    const attribute = (name: string): Port => new InputBlock(name).setAsAttribute(name).output;
    const inWorld = (name: string, complementW: number): Port => {
        const inputs = { vector: attribute(name), transform: systemValue("world", NodeMaterialSystemValues.World) };
        return Object.assign(wire(new TransformBlock(`world ${name}`), inputs), { complementW }).output;
    };
    const worldPosition = ofTerrain("worldPosition") ?? inWorld("position", 1);
    const worldNormal = ofTerrain("normal") ?? inWorld("normal", 0);
    let chosen: NodeMaterialBlock | undefined = graph.find((each) => each instanceof TerrainLayerWeightsBlock);
    const camera = systemValue("cameraPosition", NodeMaterialSystemValues.CameraPosition);
    // On a terrain, morphing is done in the cells of a ring.
    const isInCells =
        block instanceof ClipmapRingPositionBlock || (/Morph/.test(block.getClassName()) && graph.some(needsTerrain));
    const ring = isInCells ? (graph.find((each) => each instanceof ClipmapRingBlock) ?? new ClipmapRingBlock()) : null;
    const choose = ({ name, type }: Port): Port => {
        if (ring?.getOutputByName(name)) {
            return ring.getOutputByName(name)!;
        }
        if (name === "stackUV") {
            const [uv, level] = ["uv", "level"].map((each) => block.getInputByName(each)!.connectedPoint!);
            return wire(new ClipmapStackUVBlock(), { uv, level, ratio: new ClipmapInfoBlock().ratio }).stackUV;
        }
        if (name === "weights" || name === "layers") {
            chosen ??= wire(new TerrainLayerWeightsBlock(), { worldPosition, worldNormal });
            return chosen.getOutputByName(name)!;
        }
        if (/^(uv|position)$/.test(name) && type === Type.Vector2) {
            return ofTerrain("uv") ?? attribute("uv");
        }
        if (name === "origin") {
            return camera;
        }
        if (name === "direction") {
            const toCamera = wire(new ViewDirectionBlock("to camera"), { worldPosition, cameraPosition: camera });
            return wire(new NegateBlock("from camera"), { value: toCamera.output }).output;
        }
        if (name === "worldPosition") {
            return worldPosition;
        }
        if (name === "worldNormal") {
            return worldNormal;
        }
        const value = ring && name === "spacing" ? 1 : values[name];
        const input = new InputBlock(name, undefined, value === undefined ? type : undefined);
        input.value = Array.isArray(value)
            ? (value.length > 2 ? Vector3 : Vector2).FromArray(value)
            : (value ?? input.value);
        return input.output;
    };
    const inputs =
        block instanceof ClipmapTextureBlock
            ? [ofTerrain("worldPosition") ? block.worldPosition : block.uv]
            : block.inputs.filter((input) => !input.isOptional || input.name === "worldNormal");
    // Backwards, because a stack UV is made of the inputs after it.
    inputs.reverse().forEach((input) => choose(input).connectTo(input));
}
