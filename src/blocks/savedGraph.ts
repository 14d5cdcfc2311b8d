import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { GetClass } from "@babylonjs/core/Misc/typeStore.js";

interface ISavedInput {
    inputName?: string;
    targetBlockId?: number;
    targetConnectionName?: string;
}

/** The parts of `NodeMaterial.serialize`'s result that are read here. */
export interface ISavedGraph {
    name?: string;
    blocks: { id: number; customType: string; inputs: ISavedInput[] }[];
    outputNodes?: number[];
    editorData?: { frames?: unknown[] } | null;
}

const cures = {
    graph: "Use a file from the Node Material Editor's Save, or what material.serialize() gives.",
    frame: "Use a file from a frame's Export.",
};

export type SavedKind = keyof typeof cures;

/** Reads the JSON of a whole graph, or of one frame. Babylon empties a material before it finds that it has neither. */
export function readSaved(json: string, kind: SavedKind = "graph"): ISavedGraph {
    const refusal = (reason: string): Error => new Error(`This is no saved ${kind}: ${reason}. ${cures[kind]}`);
    let saved: ISavedGraph;
    try {
        saved = JSON.parse(json);
    } catch {
        throw refusal("it is not JSON");
    }
    if (!Array.isArray(saved?.blocks) || saved.blocks.length === 0) {
        throw refusal("it has no blocks");
    }
    const { blocks, outputNodes, editorData } = saved;
    if (!blocks.every((block) => typeof block?.customType === "string" && Array.isArray(block.inputs))) {
        throw refusal("its blocks are not a material's");
    }
    if (kind === "frame" && !editorData?.frames?.length) {
        throw refusal("it has blocks, but no frame");
    }
    const isBlock = (id: number): boolean => blocks.some((block) => block.id === id);
    if (kind === "graph" && !(Array.isArray(outputNodes) && outputNodes.every(isBlock))) {
        throw refusal("its output blocks are missing");
    }
    return saved;
}

/** The classes that Babylon would leave out of a graph, without a word. */
export function unknownClassesIn({ blocks }: ISavedGraph): string[] {
    return [...new Set(blocks.map(({ customType }) => customType))].filter((name) => !GetClass(name));
}

export function checkClassesIn(saved: ISavedGraph): void {
    const unknown = unknownClassesIn(saved);
    if (unknown.length > 0) {
        throw new Error(
            `The graph has blocks of no known class: ${unknown.join(", ")}. Import the modules that register them.`,
        );
    }
}

/** Call it after parsing. Babylon follows wires from blocks that have no inputs, and so misses those of a loose part. */
export function restoreLooseWires(material: NodeMaterial, { blocks }: ISavedGraph): void {
    const known = blocks.filter(({ customType }) => GetClass(customType));
    const parsed = new Map<unknown, NodeMaterial["attachedBlocks"][0]>(
        known.map(({ id }, index) => [id, material.attachedBlocks[index]]),
    );
    for (const { id, inputs } of known) {
        for (const { inputName = "", targetBlockId, targetConnectionName = "" } of inputs) {
            const input = parsed.get(id)!.getInputByName(inputName);
            if (input && !input.isConnected) {
                parsed.get(targetBlockId)?.getOutputByName(targetConnectionName)?.connectTo(input, true);
            }
        }
    }
}
