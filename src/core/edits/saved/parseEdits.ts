import { show } from "../../checks.js";
import type { EditedHeights } from "../editedHeights.js";
import type { Saved } from "../editLayers.js";
import { readEarlyVersionAsync } from "./earlyVersions.js";
import { placeBlocks } from "./placeBlocks.js";
import { signature, version } from "./savedEdits.js";
import { levelOfGrid } from "./levelOfGrid.js";
import { fromSection } from "./readBlocks.js";
import { fromRecordSectionAsync } from "./readRecords.js";
import { damaged, readSections } from "./readSections.js";
import type { SavedGrid } from "./savedGrid.js";
import type { ISection } from "./sections.js";

const headerBytes = 12;
/** No file of any version is shorter. */
const fewestBytes = 20;
const update = "Update babylon-clipmaps.";

/** Reads and checks a whole file, and changes nothing. */
export async function parseEditsAsync(file: Blob, heights: EditedHeights): Promise<Saved[]> {
    const header = await file.slice(0, headerBytes).arrayBuffer();
    if (file.size < fewestBytes || signature.some((byte, at) => new Uint8Array(header)[at] !== byte)) {
        throw new Error("This is not a file of terrain edits, such as saveAsync gives.");
    }
    const [saved] = new Uint32Array(header, signature.length);
    if (saved > version) {
        throw new Error(`These edits have version ${saved}, but the newest known is ${version}. ${update}`);
    }
    if (saved === 1 || saved === 2) {
        const { grid, blocks } = await readEarlyVersionAsync(file.slice(headerBytes), saved);
        return placeBlocks(blocks, levelOfGrid(grid, heights), heights);
    }
    if (saved === 0) {
        throw damaged();
    }
    return parseSectionsAsync(file.slice(headerBytes), heights);
}

async function parseSectionsAsync(body: Blob, heights: EditedHeights): Promise<Saved[]> {
    const edits: Saved[][] = [];
    let gridLevel: number | undefined;
    for await (const section of readSections(body)) {
        const { type } = section.head;
        if (type === "grid") {
            gridLevel = levelOfGrid(parseGrid(section), heights, parseRadius(section));
        } else if (type !== "blocks" && type !== "records") {
            // To pass over it would lose it at the next save.
            throw new Error(`These edits hold a section of the unknown type ${show(type)}. ${update}`);
        } else if (gridLevel === undefined) {
            throw damaged();
        } else if (type === "blocks") {
            edits.push(placeBlocks(fromSection(section), gridLevel, heights));
        } else {
            edits.push(await fromRecordSectionAsync(section, gridLevel, heights));
        }
    }
    if (gridLevel === undefined) {
        throw damaged();
    }
    return edits.flat();
}

function parseGrid({ head: { width, height, spacing } }: ISection): SavedGrid {
    // JSON writes the size of an endless source as null.
    const grid = [width ?? Infinity, height ?? Infinity, spacing].flat();
    if (grid.length !== 4 || !grid.every((value) => typeof value === "number")) {
        throw damaged();
    }
    return grid;
}

function parseRadius({ head: { radius } }: ISection): number | undefined {
    if (radius !== undefined && typeof radius !== "number") {
        throw damaged();
    }
    return radius;
}
