// The editor's palette is fixed, but for the frames that it keeps in `localStorage`. So each block is a frame.
import { blockClasses, type ClipmapBlock } from "../blocks/clipmapBlock.js";
import { createDrop, type ILocation } from "./drop.js";
import { tooltipOf } from "./tooltips.js";

export interface IPaletteFrame {
    /** The class that the frame stands for. */
    clipmapBlock: string;
    blocks: unknown[];
    editorData: { locations: ILocation[]; frames: { blocks: number[]; [property: string]: unknown }[] };
}

const listKey = "Custom-Frame-List";

export function storePalette(): void {
    const list: Record<string, string> = JSON.parse(localStorage.getItem(listKey) || "{}");
    const isOurs = (key: string): boolean => !!localStorage.getItem(key)?.startsWith(`{"clipmapBlock"`);
    // Another release may have had other blocks.
    for (const key of Object.keys(list).filter(isOurs)) {
        delete list[key];
        localStorage.removeItem(key);
    }
    for (const [className, blockClass] of blockClasses) {
        // The palette shows a key without its last six letters. A space keeps clear of a user's frame of this name.
        const name = className.replace(/Block$/, "");
        const key = list[`${name}Custom`] === undefined ? `${name}Custom` : `${name} Custom`;
        localStorage.setItem(key, JSON.stringify(createFrame(className, blockClass)));
        list[key] = tooltipOf(new blockClass());
    }
    localStorage.setItem(listKey, JSON.stringify(list));
}

function createFrame(clipmapBlock: string, blockClass: new () => ClipmapBlock): IPaletteFrame {
    const { blocks, locations } = createDrop(blockClass, [], 0, 0);
    const ids = blocks.map((block) => block.uniqueId);
    const frame = { x: 0, y: 0, width: 240, height: 260, color: [0.3, 0.3, 0.3], name: blocks[0].name, blocks: ids };
    return {
        clipmapBlock,
        blocks: blocks.map((block) => block.serialize()),
        editorData: { locations, frames: [frame] },
    };
}
