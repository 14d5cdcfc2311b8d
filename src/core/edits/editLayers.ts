import type { Box } from "../box.js";
import { forEachBlockIn, type Values } from "./blocks.js";
import { layEnlarged, supportOf } from "./enlarge.js";
import type { EditLayer } from "./layerNames.js";
import { isRecord, keyOfRecord, type IRecord } from "./records.js";
import type { SparseGrid } from "./sparseGrid.js";
import { SparsePyramid } from "./sparsePyramid.js";

/** New values for a box of one layer. They may be kept as they are, so nobody changes them afterwards. */
export interface IChange {
    readonly layer: EditLayer;
    /** The level whose samples these are: 0, unless they were edited before detail was added. */
    readonly level: number;
    readonly box: Box;
    readonly values: Values;
}

/** The values of one block of one layer, which never change. */
export interface IBlock {
    readonly layer: EditLayer;
    readonly level: number;
    readonly column: number;
    readonly row: number;
    readonly values: Values;
}

/** A block as it was before a change to `part` of it. */
export interface IOldBlock extends IBlock {
    readonly part: Box;
}

/** What an edit does, what it has replaced, and what a file holds: each either samples or a record. */
export type Change = IChange | IRecord;
export type Replaced = IOldBlock | IRecord;
export type Saved = IBlock | IRecord;

export const keyOf = (edit: Saved): string =>
    isRecord(edit) ? keyOfRecord(edit) : `${edit.level} ${edit.column} ${edit.row} ${edit.layer}`;

/**
 * All the edits of a terrain. Each stays at the level that it was made at, and finer ones lie over coarser ones, so edits
 * that were made without detail take no more memory with it.
 */
export class EditLayers {
    /** The layers of each level. */
    private readonly sheets: Map<EditLayer, SparsePyramid>[] = [];

    /** @param extent gives the samples that a level has */
    public constructor(private readonly extent: (level: number) => Box) {}

    /** The layers that hold anything, or ever have. */
    public get names(): EditLayer[] {
        return [...new Set(this.sheets.flatMap((sheet) => [...sheet.keys()]))];
    }

    /** The values that a change to a layer at level 0 replaces. */
    public grid(layer: EditLayer): SparseGrid {
        return this.pyramid(layer, 0).finest;
    }

    public listBlocks(): IBlock[] {
        const blocks: IBlock[] = [];
        this.sheets.forEach((sheet, level) =>
            sheet.forEach(({ finest }, layer) =>
                finest.blocks.forEach((values, column, row) => blocks.push({ layer, level, column, row, values })),
            ),
        );
        return blocks;
    }

    /** Makes changes, and returns the blocks that they replaced, in that order. */
    public write(changes: IChange[]): IOldBlock[] {
        const old: IOldBlock[] = [];
        const changed = new Map<SparsePyramid, Box[]>();
        for (const { layer, level, box, values } of changes) {
            const pyramid = this.pyramid(layer, level);
            forEachBlockIn(box, (column, row, part) => {
                const before = pyramid.finest.replace(column, row, part, values, box);
                old.push({ layer, level, column, row, part, values: before });
            });
            (changed.get(pyramid) ?? changed.set(pyramid, []).get(pyramid)!).push(box);
        }
        changed.forEach((boxes, pyramid) => pyramid.refresh(boxes));
        return old;
    }

    /** False if the edits of a layer, from level `first` up, are sure to be 0 in a box of `level`. */
    public touches(layer: EditLayer, level: number, box: Box, first = 0): boolean {
        for (let own = first; own < this.sheets.length; own++) {
            const grid = this.sheets[own].get(layer)?.level(Math.max(level - own, 0));
            if (grid?.touches(level < own ? supportOf(box, 1 << (own - level)) : box)) {
                return true;
            }
        }
        return false;
    }

    /** Lays "offsets" or a paint over a box of what is under all edits. Allocates nothing. */
    public layOver(layer: EditLayer, level: number, box: Box, target: Float32Array): Float32Array {
        const mask = layer === "offsets" ? "replaced" : "repainted";
        for (let own = this.sheets.length - 1; own >= 0; own--) {
            lay(this.sheets[own].get(mask), level - own, box, target, true);
            lay(this.sheets[own].get(layer), level - own, box, target, false);
        }
        return target;
    }

    /** The samples of level 0 elsewhere in the source that repeat some of a box. */
    public echoesOf?(box: Box): Box[];

    /** Whether a layer has any edits, from level `first` up. */
    protected holds(layer: EditLayer, first: number): boolean {
        return this.sheets.some((sheet, own) => own >= first && sheet.get(layer)?.finest.blocks.size);
    }

    /** As a `SparsePyramid` takes them. */
    protected facesOf(level: number): [face: Box, finer: Box][] {
        return [[this.extent(level), this.extent(level - 1)]];
    }

    private pyramid(layer: EditLayer, level: number): SparsePyramid {
        while (this.sheets.length <= level) {
            this.sheets.push(new Map());
        }
        const sheet = this.sheets[level];
        if (!sheet.has(layer)) {
            sheet.set(layer, new SparsePyramid(this.extent(level), (above) => this.facesOf(level + above)));
        }
        return sheet.get(layer)!;
    }
}

/** @param level counted from the pyramid's finest, and negative for one that is finer still */
function lay(pyramid: SparsePyramid | undefined, level: number, box: Box, target: Float32Array, isMask: boolean): void {
    if (!pyramid?.finest.blocks.size) {
        return;
    }
    if (level < 0) {
        layEnlarged(pyramid, 1 << -level, box, target, isMask);
    } else {
        pyramid.level(level).layOver(box, target, isMask);
    }
}
