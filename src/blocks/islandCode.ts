import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";

/** What one export has declared here, by the list that Babylon keeps for that export's connections. */
const declarations = new WeakMap<object, { blocks: NodeMaterialBlock[]; names: string[] }>();

function connectedTo(block: NodeMaterialBlock): NodeMaterialBlock[] {
    const found = new Set([block]);
    for (const { inputs, outputs } of found) {
        inputs.forEach(({ sourceBlock }) => sourceBlock && found.add(sourceBlock));
        outputs.forEach(({ connectedBlocks }) => connectedBlocks.forEach((each) => found.add(each)));
    }
    return [...found];
}

/**
 * Babylon's generated code declares only the blocks that it can reach from an input block. A part of a graph that
 * starts from a ring or an info block may have none, and this gives the declarations for such a part.
 */
export function declareIsland(block: NodeMaterialBlock, exportKey: object): string {
    const declared = declarations.get(exportKey) ?? { blocks: [], names: [] };
    declarations.set(exportKey, declared);
    if (declared.blocks.includes(block) || connectedTo(block).some(({ isInput }) => isInput)) {
        return "";
    }
    // Babylon's own list of names is out of reach, so these are numbered from 100 to keep clear of it.
    const indexOf = (name: string): number => (/\d{3}$/.test(name) ? declared.names.indexOf(name) : 0);
    const names = { indexOf, push: (name: string) => declared.names.push(name) };
    return block._dumpCode(names as string[], declared.blocks);
}
