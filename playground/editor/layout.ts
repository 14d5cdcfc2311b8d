import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";

type Places = Record<string, [x: number, y: number]>;

/** The blocks that every starter graph ends in. */
const ending: Places = {
    terrain: [0, 100],
    viewProjection: [0, 0],
    "on screen": [320, 0],
    "vertex output": [600, 0],
    cameraPosition: [0, 420],
    view: [0, 510],
    lights: [320, 220],
    fogColor: [300, 560],
    fog: [600, 220],
    "fragment output": [600, 440],
};

/** The blocks that stand in for the terrain block, in two rows above the others. */
const byHand: Places = {
    ring: [0, -780],
    "morph factor": [260, -780],
    one: [240, -580],
    morph: [540, -780],
    "flat position": [800, -780],
    heights: [0, -460],
    "next level": [0, -220],
    "fine stack UV": [280, -420],
    "coarse stack UV": [280, -220],
    "fine height": [540, -420],
    "coarse height": [540, -220],
    height: [800, -420],
    "raised position": [800, -220],
    "normal map": [0, 100],
};

const paintCorner = [0, 600];
const [columnWidth, rowHeight] = [300, 180];

/** How many links, at most, lie between each block and the outputs. */
function findDepths(block: NodeMaterialBlock, depth: number, depths: Map<NodeMaterialBlock, number>): void {
    if (depth > (depths.get(block) ?? -1)) {
        depths.set(block, depth);
        block.inputs.forEach(({ sourceBlock }) => sourceBlock && findDepths(sourceBlock, depth + 1, depths));
    }
}

/** Places a starter graph's blocks to fit a view. Those that make its colour are folded into one frame. */
export function layOut(material: NodeMaterial, viewWidth: number, viewHeight: number): void {
    const depths = new Map<NodeMaterialBlock, number>();
    [...material._vertexOutputNodes, ...material._fragmentOutputNodes].forEach((block) => findDepths(block, 0, depths));
    material.attachedBlocks = [...depths.keys()];
    const places = { ...ending, ...byHand };
    const paint = material.attachedBlocks.filter(({ name }) => !places[name]);
    const shown = material.attachedBlocks.filter(({ name }) => places[name]).map(({ name }) => places[name]);

    const deepest = Math.max(...paint.map((block) => depths.get(block)!));
    const rows: number[] = [];
    const locations = [...depths].map(([{ name, uniqueId }, depth]) => {
        const column = deepest - depth;
        const row = places[name] ? 0 : (rows[column] = (rows[column] ?? 0) + 1) - 1;
        const [x, y] = places[name] ?? [
            paintCorner[0] + 20 + column * columnWidth,
            paintCorner[1] + 100 + row * rowHeight,
        ];
        return { blockId: uniqueId, x, y };
    });
    const frame = {
        ...{ name: "colour", color: [0.25, 0.4, 0.25], isCollapsed: true, x: paintCorner[0], y: paintCorner[1] },
        width: rows.length * columnWidth,
        height: Math.max(...Object.values(rows)) * rowHeight + 200,
        blocks: paint.map((block) => block.uniqueId),
    };

    const top = Math.min(...shown.map(([, y]) => y));
    const [width, height] = [Math.max(...shown.map(([x]) => x)) + 260, paintCorner[1] + 160 - top];
    // Below a half, the labels cannot be read, and it is better to pan.
    const zoom = Math.max(0.5, Math.min(1, viewWidth / width, viewHeight / height));
    const map = Object.fromEntries(frame.blocks.map((id) => [id, id]));
    material.editorData = { locations, frames: [frame], map, zoom, x: 20 * zoom, y: (20 - top) * zoom };
}
