import {
    TrigonometryBlock,
    TrigonometryBlockOperations,
} from "@babylonjs/core/Materials/Node/Blocks/trigonometryBlock.js";
import { VectorMergerBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorMergerBlock.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { ClipmapCacheBlock } from "../blocks/cache/clipmapCacheBlock.js";
import { ClipmapLevelBlock } from "../blocks/clipmapLevelBlock.js";
import { ClipmapStackUVBlock } from "../blocks/clipmapStackUVBlock.js";
import { SamplerBlock } from "../blocks/samplerBlock.js";
import { gradient, wire } from "../terrain/graph.js";
import { levelColors } from "../terrain/terrainGraph.js";
import { DropInputs } from "./dropInputs.js";
import { needsTerrain } from "./preview.js";

export interface ILocation {
    blockId: number;
    x: number;
    y: number;
}

/** Whether a block comes with a terrain block, or is one. */
export const isForTerrains = (block: NodeMaterialBlock): boolean =>
    needsTerrain(block) || block instanceof ClipmapCacheBlock;

/** A new block at (x, y). After it come the new blocks that feed it, in columns to its left, and its viewers, below. */
export function createDrop(
    blockClass: new () => NodeMaterialBlock,
    graph: readonly NodeMaterialBlock[],
    x: number,
    y: number,
): { blocks: NodeMaterialBlock[]; locations: ILocation[] } {
    const block = new blockClass();
    const isTerrain = isForTerrains(block) || graph.some(needsTerrain);
    new DropInputs(graph, isTerrain).connect(block);
    const columns = new Map<NodeMaterialBlock, number>();
    const place = (each: NodeMaterialBlock | null, column: number): void => {
        if (each && !graph.includes(each)) {
            columns.set(each, Math.max(column, columns.get(each) ?? 0));
            each.inputs.forEach((input) => place(input.sourceBlock, column + 1));
        }
    };
    place(block, 0);
    (isTerrain ? createViewers(block) : []).forEach((viewer) => columns.set(viewer, 0));
    const filled: number[] = [];
    const locations = [...columns].map(([each, column]) => {
        const top = filled[column] ?? 0;
        filled[column] = top + (each.isInput ? 100 : 120 + 20 * Math.max(each.inputs.length, each.outputs.length));
        return { blockId: each.uniqueId, x: x - 300 * column, y: y + top };
    });
    return { blocks: [...columns.keys()], locations };
}

/** Blocks that make a colour of an output that, on a terrain, lies far outside 0 to 1 and would be plain white. */
function createViewers(block: NodeMaterialBlock): NodeMaterialBlock[] {
    if (block instanceof ClipmapLevelBlock) {
        return [rainbow("level as colour", block.level, 1)];
    }
    if (block instanceof SamplerBlock) {
        return [rainbow("height as colour", block.value, 300)];
    }
    if (block instanceof ClipmapStackUVBlock) {
        const repeat = wire(new TrigonometryBlock("repeat"), { input: block.stackUV });
        repeat.operation = TrigonometryBlockOperations.Fract;
        const color = new VectorMergerBlock("uv as colour");
        repeat.output.connectTo(color.xyIn);
        return [repeat, color];
    }
    return [];
}

/** The levels' colours twice over, one for each step from 0. */
function rainbow(name: string, value: NodeMaterialConnectionPoint, step: number): NodeMaterialBlock {
    const colors = [...levelColors, ...levelColors].map((color, index) => [index * step, color]);
    return gradient(name, Object.fromEntries(colors), value).ownerBlock;
}
