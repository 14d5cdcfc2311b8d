import { Box } from "../box.js";
import { startTimer } from "../timer.js";
import { blockSize } from "./blocks.js";
import type { EditSubject, IOldBlock } from "./editLayers.js";

/** What a call does to the history. */
export type HistoryEffect = "edit" | "undo" | "redo" | "begin stroke" | "end stroke" | "forget" | "none";

/** What an edit reads and writes. */
export interface IArea {
    readonly subject: EditSubject;
    readonly box: Box;
}

/** A call that waits for its turn, or for something that it needs. */
export interface ICall {
    effect: HistoryEffect;
    /** Where later edits have to wait for it. */
    area?: IArea | "everywhere";
    /** What it does in its turn. Absent until it has all that it needs. */
    act?: () => void;
    /** For an edit that was made ahead of its turn, the blocks that it replaced. */
    readonly replaced?: IOldBlock[];
    readonly isSave?: boolean;
    readonly isLoad?: boolean;
    /** For one that needs tiles: since when, and what ends the wait. */
    readonly wait?: { readonly since: number; giveUp(): void };
}

/** Whole blocks count, since those are what the history keeps. */
function overlaps(a: IArea, b: IArea): boolean {
    const passes = ({ max }: Box, { min }: Box, axis: number): boolean =>
        max[axis] > Math.floor(min[axis] / blockSize) * blockSize;
    return a.subject === b.subject && [0, 1].every((axis) => passes(a.box, b.box, axis) && passes(b.box, a.box, axis));
}

const shared = new Box();

export const reaches = (area: ICall["area"], box: Box): boolean =>
    area === "everywhere" || (!!area && !shared.copyFrom(area.box).intersectInPlace(box).isEmpty);

/** Gives calls their turns in the order in which they came, and ends a wait for tiles that do not come. */
export class CallQueue {
    public readonly calls: ICall[] = [];
    /** Milliseconds without a tile after which the first call is given up. */
    public timeout = 30_000;

    private lastArrival = -Infinity;
    private timer: ReturnType<typeof setTimeout> | undefined;

    public get isLoading(): boolean {
        return this.calls.some(({ isLoad, area }) => isLoad && area);
    }

    /** Whether a call that waits may change a box. */
    public willChange(box: Box): boolean {
        return this.calls.some(({ area }) => reaches(area, box));
    }

    /** Resolves when the calls so far that may change a box have had their turns. Holds up no call. */
    public whenChangedAsync(box: Box): Promise<void> {
        const after = this.calls.findLastIndex(({ area }) => reaches(area, box)) + 1;
        return new Promise((act) => (after > 0 ? this.calls.splice(after, 0, { effect: "none", act }) : act()));
    }

    /** Whether an edit gives the same result now as it would in its turn, and changes that of no call before it. */
    public isFree(area: IArea): boolean {
        return !this.calls.findLast((call) => call.area && (call.area === "everywhere" || overlaps(call.area, area)));
    }

    public add(call: ICall): void {
        this.calls.push(call);
        this.advance();
    }

    /**
     * Hears that a tile has come for a call, which shows that those of the calls around it may still be on their way.
     * Calls from much later do not count, or a stream of them would keep the first one waiting for ever.
     */
    public noteArrival({ wait }: ICall): void {
        if (wait!.since - (this.calls[0]?.wait?.since ?? Infinity) < this.timeout) {
            this.lastArrival = performance.now();
        }
    }

    /** Makes the calls whose turn has come. */
    public advance(): void {
        while (this.calls[0]?.act) {
            this.calls.shift()!.act!();
        }
        clearTimeout(this.timer);
        const wait = this.calls[0]?.wait;
        if (wait) {
            const left = Math.max(wait.since, this.lastArrival) + this.timeout - performance.now();
            if (left > 0) {
                this.timer = startTimer(() => this.advance(), left);
            } else {
                wait.giveUp();
            }
        }
    }
}
