import { Box, copyBox } from "../box.js";
import { blockAt, blockLength, emptyBlock, narrow } from "./blocks.js";
import type { HistoryEffect } from "./callQueue.js";
import type { EditedHeights } from "./editedHeights.js";
import { keyOf, type IChange, type IOldBlock } from "./editLayers.js";

/** The oldest steps are forgotten beyond this many bytes. */
const mostBytes = 64 << 20;
/** About what the objects around a change's values take. */
const bytesPerChange = 512;

/** What takes an edit or a stroke back: one change for each block that it touched, however often it did. */
class Step {
    public readonly changes = new Map<string, IChange>();
    public bytes = 0;

    public add(blocks: IOldBlock[]): this {
        for (const block of blocks) {
            const key = keyOf(block);
            const known = this.changes.get(key);
            if (!known?.box.contains(block.part)) {
                const change = takeBack(block, known);
                this.bytes += bytesOf(change) - (known ? bytesOf(known) : 0);
                this.changes.set(key, change);
            }
        }
        return this;
    }
}

const bytesOf = ({ values }: IChange): number => bytesPerChange + (values === emptyBlock ? 0 : values.byteLength);

/** Restores a part of a block. `known` restores what the same step touched earlier, and has the older values. */
function takeBack({ layer, level, column, row, part, values }: IOldBlock, known?: IChange): IChange {
    if (!known && (values === emptyBlock || part.cellCount === blockLength)) {
        return { layer, level, box: part, values };
    }
    const box = new Box().copyFrom(part).encloseInPlace(known?.box ?? part);
    const before = copyBox(values, blockAt(column, row), new Float64Array(box.cellCount), box);
    return {
        layer,
        level,
        box,
        values: narrow(known ? copyBox(known.values, known.box, before, box) : before),
    };
}

/** Undo and redo. */
export class History {
    private readonly done: Step[] = [];
    private readonly undone: Step[] = [];
    /** The step that edits join, while a stroke lasts. */
    private stroke: Step | null = null;
    /** Of the steps that can be undone. */
    private bytes = 0;

    public constructor(private readonly heights: EditedHeights) {}

    public beginStroke(): void {
        this.stroke = new Step();
    }

    public endStroke(): void {
        this.stroke = null;
    }

    /** Notes the blocks that an edit has replaced. */
    public record(blocks: IOldBlock[]): void {
        if (blocks.length === 0) {
            return;
        }
        const step = this.stroke ?? new Step();
        if (step.changes.size === 0) {
            this.done.push(step);
            this.undone.length = 0;
        }
        this.bytes -= step.bytes;
        this.bytes += step.add(blocks).bytes;
        while (this.bytes > mostBytes && this.done.length > 1) {
            this.bytes -= this.done.shift()!.bytes;
        }
    }

    /** Goes one step, if there is one. */
    public travel(way: "undo" | "redo"): void {
        this.stroke &&= new Step();
        const [from, to] = way === "undo" ? [this.done, this.undone] : [this.undone, this.done];
        const step = from.pop();
        if (step) {
            const back = new Step().add(this.heights.apply([...step.changes.values()]));
            to.push(back);
            this.bytes += way === "undo" ? -step.bytes : back.bytes;
        }
    }

    public forget(): void {
        this.stroke &&= new Step();
        this.done.length = this.undone.length = this.bytes = 0;
    }

    /** How many steps there will be to go each way, after calls that are still to be made. */
    public foresee(calls: readonly { effect: HistoryEffect }[]): { undo: number; redo: number } {
        const steps = { undo: this.done.length, redo: this.undone.length };
        let isInStroke = !!this.stroke;
        let joinsLastStep = !!this.stroke?.changes.size;
        for (const { effect } of calls) {
            if (effect === "edit") {
                Object.assign(steps, { undo: steps.undo + (joinsLastStep ? 0 : 1), redo: 0 });
            } else if (effect === "forget") {
                steps.undo = steps.redo = 0;
            } else if (effect === "begin stroke" || effect === "end stroke") {
                isInStroke = effect === "begin stroke";
            } else if (effect === "none") {
                continue;
            } else if (steps[effect] > 0) {
                steps[effect]--;
                steps[effect === "undo" ? "redo" : "undo"]++;
            }
            joinsLastStep = isInStroke && effect === "edit";
        }
        return steps;
    }
}
