import { Box, copyBox } from "../box.js";
import { blockAt, blockLength, emptyBlock, narrow } from "./blocks.js";
import type { HistoryEffect } from "./callQueue.js";
import type { EditedHeights } from "./editedHeights.js";
import { keyOf, type Change, type IChange, type IOldBlock, type Replaced } from "./editLayers.js";
import { isRecord } from "./records.js";

/** The oldest steps are forgotten beyond this many bytes. */
const mostBytes = 64 << 20;
/** About what the objects around a change's values take. */
const bytesPerChange = 512;

/** What takes an edit or a stroke back: one change for each block or record that it touched, however often it did. */
class Step {
    public readonly changes = new Map<string, Change>();
    public bytes = 0;

    public add(replaced: Replaced[]): this {
        for (const old of replaced) {
            const key = keyOf(old);
            const known = this.changes.get(key) as IChange | undefined;
            if (isRecord(old) ? !known : !known?.box.contains(old.part)) {
                const change = isRecord(old) ? old : takeBack(old, known);
                this.bytes += bytesOf(change) - (known ? bytesOf(known) : 0);
                this.changes.set(key, change);
            }
        }
        return this;
    }
}

function bytesOf(change: Change): number {
    if (isRecord(change)) {
        return bytesPerChange + 2 * JSON.stringify(change).length;
    }
    return bytesPerChange + (change.values === emptyBlock ? 0 : change.values.byteLength);
}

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

    /** Notes what an edit has replaced. */
    public record(replaced: Replaced[]): void {
        if (replaced.length === 0) {
            return;
        }
        const step = this.stroke ?? new Step();
        if (step.changes.size === 0) {
            this.done.push(step);
            this.undone.length = 0;
        }
        this.bytes -= step.bytes;
        this.bytes += step.add(replaced).bytes;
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
