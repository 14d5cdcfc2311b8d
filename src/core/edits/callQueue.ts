import { Box } from "../box.js";
import { callAll, listen } from "../listen.js";
import { startTimer } from "../timer.js";
import { blockSize } from "./blocks.js";
import type { Replaced } from "./editLayers.js";
import type { EditSubject } from "./layerNames.js";
import type { IRecord } from "./records.js";

/** What a call does to the history. */
export type HistoryEffect = "edit" | "undo" | "redo" | "begin stroke" | "end stroke" | "forget" | "none";

/** What an edit reads and writes. */
export interface IArea {
    readonly subject: EditSubject;
    /** One for each face that it reaches. */
    readonly boxes: readonly Box[];
}

/** A call that waits for its turn, or for something that it needs. */
export interface ICall {
    effect: HistoryEffect;
    /** Where later edits have to wait for it. */
    area?: IArea | "everywhere";
    /** What it does in its turn. Absent until it has all that it needs. */
    act?: () => void;
    /** For an edit that was made ahead of its turn, what it replaced. */
    readonly replaced?: Replaced[];
    /** For an edit of a record, what that is expected to become. */
    expected?: IRecord;
    /** For one that cannot tell what it needs until its turn has come: what asks for that. */
    start?: () => void;
    readonly isSave?: boolean;
    readonly isLoad?: boolean;
    /** For one that needs tiles: since when, and what ends the wait. */
    wait?: { readonly since: number; giveUp(): void };
}

/** Hears of an edit of the ground as it is called, and returns what to call just before it is made. */
export type EditWatcher = (box: Box) => () => void;

/** The calls that have yet to act on one terrain's edits. Boxes are of level 0. */
export interface IPendingEdits {
    isLoading(): boolean;
    /** Whether a call that waits may change a box. */
    willChange(box: Box): boolean;
    /** Resolves when the calls so far that may change a box have had their turns. Holds up no call. */
    whenChangedAsync(box: Box): Promise<void>;
    /** Returns what stops the watcher. */
    watch(watcher: EditWatcher): () => void;
}

/** Whole blocks count, since those are what the history keeps. */
function overlaps(a: IArea, b: IArea): boolean {
    const passes = ({ max }: Box, { min }: Box, axis: number): boolean =>
        max[axis] > Math.floor(min[axis] / blockSize) * blockSize;
    const meet = (one: Box, other: Box): boolean =>
        [0, 1].every((axis) => passes(one, other, axis) && passes(other, one, axis));
    return a.subject === b.subject && a.boxes.some((one) => b.boxes.some((other) => meet(one, other)));
}

const ofGround: EditSubject[] = ["heights", "holes"];

const shared = new Box();
const everywhere = new Box().set(-Infinity, -Infinity, Infinity, Infinity);

const reaches = (area: ICall["area"], box: Box): boolean =>
    area === "everywhere" || !!area?.boxes.some((own) => !shared.copyFrom(own).intersectInPlace(box).isEmpty);

/** Gives calls their turns in the order in which they came, and ends a wait for tiles that do not come. */
export class CallQueue implements IPendingEdits {
    public readonly calls: ICall[] = [];
    /** Milliseconds without a tile after which the first call is given up. */
    public timeout = 30_000;

    private readonly watchers = new Set<EditWatcher>();
    private lastArrival = -Infinity;
    private timer: ReturnType<typeof setTimeout> | undefined;

    public isLoading(): boolean {
        return this.calls.some(({ isLoad, area }) => isLoad && area);
    }

    public willChange(box: Box): boolean {
        return this.calls.some(({ area }) => reaches(area, box));
    }

    public whenChangedAsync(box: Box): Promise<void> {
        const after = this.calls.findLastIndex(({ area }) => reaches(area, box)) + 1;
        return new Promise((act) => (after > 0 ? this.calls.splice(after, 0, { effect: "none", act }) : act()));
    }

    public watch(watcher: EditWatcher): () => void {
        return listen(this.watchers, watcher);
    }

    /** Tells the watchers of a call, and returns what tells them that its turn has come. */
    public announce(area: ICall["area"]): () => void {
        const boxes = area === "everywhere" ? [everywhere] : area && ofGround.includes(area.subject) ? area.boxes : [];
        return callAll(boxes.flatMap((box) => [...this.watchers].map((watcher) => watcher(box))));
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
        this.calls[0]?.start?.();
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
