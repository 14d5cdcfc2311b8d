import type { Box } from "../box.js";
import { toError } from "../checks.js";
import { withBoxLoadedAsync } from "../loadBox.js";
import { onAbort } from "../listen.js";
import { startTimer } from "../timer.js";
import { blockAt, emptyBlock } from "./blocks.js";
import type { CallQueue, IArea, ICall } from "./callQueue.js";
import type { EditedHeights } from "./editedHeights.js";
import { keyOf, type Change, type IBlock, type IChange, type Saved } from "./editLayers.js";
import { History } from "./history.js";
import { isRecord, type IRecord } from "./records.js";

/** What an edit loads its tiles with. */
export interface IWaiting {
    readonly signal: AbortSignal;
    readonly onError: (error: Error) => void;
    readonly onArrival: () => void;
}

const toChange = ({ layer, level, column, row, values }: IBlock): IChange => ({
    layer,
    level,
    box: blockAt(column, row),
    values,
});

/** The last of each block or record in a list, unless that holds nothing. */
function latest<T extends Saved>(list: T[]): T[] {
    const last = new Map(list.map((each) => [keyOf(each), each]));
    return [...last.values()].filter((each: Saved) => (isRecord(each) ? each.value : each.values !== emptyBlock));
}

/**
 * Edits, undo, saves and loads, each with the result that it would have if all before it had been awaited. An edit that
 * has nothing to do with the calls that wait is made at once, and only its step of undo waits.
 */
export class OrderedEdits {
    public readonly queue: CallQueue;

    private readonly history: History;

    /**
     * @param signal ends the waits for tiles. The calls behind those are still made, so that a last save comes out.
     * @param onError hears of faults that no caller may be waiting for
     */
    public constructor(
        private readonly heights: EditedHeights,
        private readonly signal: AbortSignal,
        private readonly onError: (error: Error) => void,
    ) {
        this.queue = heights.queue;
        this.history = new History(heights);
    }

    /** Whether calls wait that may change any record. */
    public get isUnsettled(): boolean {
        return this.queue.calls.some(({ area, expected }) => expected || area === "everywhere");
    }

    /** A record's value, after the edits of it that wait. A load, an undo or a clear counts only once it is made. */
    public foreseeRecord(record: IRecord): object | undefined {
        const call = this.queue.calls.findLast(
            ({ expected }) => expected?.id === record.id && expected.kind === record.kind,
        );
        return (call?.expected ?? this.heights.records.get(keyOf(record)))?.value;
    }

    /** All the records, counted in the same way. */
    public foreseeRecords(): IRecord[] {
        return latest([
            ...this.heights.records.values(),
            ...this.queue.calls.flatMap(({ expected }) => expected ?? []),
        ]);
    }

    /** Whether there will be a step to go, if each waiting edit changes something. */
    public canTravel(way: "undo" | "redo"): boolean {
        return this.history.foresee(this.queue.calls)[way] > 0;
    }

    public travel(way: "undo" | "redo"): boolean {
        const hasStep = this.canTravel(way);
        this.changeAll(way, () => this.history.travel(way));
        return hasStep;
    }

    public beginStroke(): void {
        this.queue.add({ effect: "begin stroke", act: () => this.history.beginStroke() });
    }

    public endStroke(): void {
        this.queue.add({ effect: "end stroke", act: () => this.history.endStroke() });
    }

    /** Resolves when the edit is made. One that can be made now is, and then throws rather than rejects. */
    public edit(area: IArea, getChanges: () => Change[]): Promise<void> {
        this.signal.throwIfAborted();
        if (area.boxes.length === 0) {
            return Promise.resolve();
        }
        if (!this.queue.isFree(area)) {
            return this.reported(this.inTurnAsync({ effect: "edit", area }, () => this.make(getChanges())));
        }
        this.queue.announce(area)();
        const replaced = this.heights.apply(getChanges());
        if (replaced.length > 0) {
            this.queue.add({ effect: "edit", replaced, act: () => this.history.record(replaced) });
        }
        return Promise.resolve();
    }

    /** As `edit`, for one that needs the source's finest heights in each box of its area. */
    public editOverSource(area: IArea, getChanges: (source: Float32Array[]) => IChange[]): Promise<void> {
        this.signal.throwIfAborted();
        const { base } = this.heights;
        const samples = area.boxes.map((box) => new Float32Array(box.cellCount));
        const read = (box: Box, index: number): void => base.read(0, box, samples[index]);
        if (area.boxes.every((box) => base.has(0, box))) {
            area.boxes.forEach(read);
            return this.edit(area, () => getChanges(samples));
        }
        const call: ICall = { effect: "edit", area };
        const arrival = this.waitAsync(call, ({ signal, onError, onArrival }) =>
            Promise.all(
                area.boxes.map((box, index) =>
                    withBoxLoadedAsync(base, 0, box, signal, () => read(box, index), onError, onArrival),
                ),
            ),
        );
        return this.reported(this.inTurnAsync(call, () => this.make(getChanges(samples)), arrival));
    }

    /** An edit of a record that is worked out once all calls before it are made, and that may wait for tiles. */
    public editInTurn(
        area: ICall["area"],
        expected: IRecord,
        work: (waiting: IWaiting) => Promise<IRecord>,
    ): Promise<void> {
        this.signal.throwIfAborted();
        const call: ICall = { effect: "edit", area, expected };
        const result = new Promise<IRecord>((resolve) => {
            call.start = () => {
                call.start = undefined;
                resolve(this.waitAsync(call, work));
            };
        });
        return this.reported(this.inTurnAsync(call, (record) => this.make([record]), result));
    }

    /** Resolves when the source has a box of its finest level, fails to give it, or takes too long. Holds up no call. */
    public async tryToLoadAsync(box: Box): Promise<void> {
        const { base } = this.heights;
        if (box.isEmpty || this.signal.aborted || base.has(0, box)) {
            return;
        }
        const waiting = new AbortController();
        const stop = (): void => waiting.abort();
        const timer = startTimer(stop, this.queue.timeout);
        const stopListening = onAbort(this.signal, stop);
        await withBoxLoadedAsync(base, 0, box, waiting.signal, stop, stop).catch(stop);
        clearTimeout(timer);
        stopListening();
    }

    public clear(): void {
        this.changeAll("edit", () => this.make(this.replacing([])));
    }

    /** Replaces all edits. Unless that is to be a step of undo, the history ends, as its steps are of other edits. */
    public loadAsync(saved: Promise<Saved[]>, isUndoable: boolean): Promise<void> {
        const load = (loaded: Saved[]): void => {
            const replaced = this.heights.apply(this.replacing(loaded));
            return isUndoable ? this.history.record(replaced) : this.history.forget();
        };
        const call: ICall = { effect: isUndoable ? "edit" : "forget", area: "everywhere", isLoad: true };
        return this.inTurnAsync(call, load, saved);
    }

    /** All the edits that were called before this, and none that were called after it. */
    public snapshotAsync(): Promise<Saved[]> {
        return this.inTurnAsync({ effect: "none", isSave: true }, () => {
            const older = this.queue.calls.flatMap(({ replaced }) => replaced ?? []).reverse();
            return latest<Saved>([...this.listAll(), ...older]);
        });
    }

    public whenDoneAsync(): Promise<void> {
        return this.inTurnAsync({ effect: "none" }, () => {});
    }

    private changeAll(effect: ICall["effect"], change: () => void): void {
        const warn = this.queue.announce("everywhere");
        this.queue.add({ effect, area: "everywhere", act: () => (warn(), change()) });
    }

    private make(changes: Change[]): void {
        this.history.record(this.heights.apply(changes));
    }

    private listAll(): Saved[] {
        return [...this.heights.layers.listBlocks(), ...this.heights.records.values()];
    }

    private replacing(saved: Saved[]): Change[] {
        const erase = (each: Saved): Saved =>
            isRecord(each) ? { ...each, value: undefined } : { ...each, values: emptyBlock };
        return [...this.listAll().map(erase), ...saved].map((each) => (isRecord(each) ? each : toChange(each)));
    }

    /** Lets a call load what it needs, until nothing has arrived for too long or the terrain ends. */
    private waitAsync<T>(call: ICall, load: (waiting: IWaiting) => Promise<T>): Promise<T> {
        const { queue, onError } = this;
        const waiting = new AbortController();
        const { signal } = waiting;
        const end = (): void => waiting.abort(this.signal.reason);
        if (this.signal.aborted) {
            end();
        }
        return new Promise<T>((resolve, reject) => {
            const giveUp = (): void => {
                const cure = "Check the connection, or raise edits.timeout.";
                reject(new Error(`None of the heights that it needs arrived for ${queue.timeout} ms. ${cure}`));
            };
            call.wait = { since: performance.now(), giveUp };
            load({ signal, onError, onArrival: () => queue.noteArrival(call) }).then(resolve, reject);
        })
            .finally(onAbort(this.signal, end))
            .catch((error) => {
                // Its other tiles are of no use now.
                waiting.abort();
                // An edit that ends with its terrain is a loss only if a save was to hold it.
                const isLoss = !this.signal.aborted || queue.calls.some(({ isSave }) => isSave);
                throw isLoss ? new Error(`An edit was dropped. ${error.message}`, { cause: error }) : error;
            });
    }

    /** Calls `use` in the call's turn, once `input` is there. If that fails, it is as if the call had not been made. */
    private inTurnAsync<T, Input = void>(call: ICall, use: (input: Input) => T, input?: Promise<Input>): Promise<T> {
        const warn = this.queue.announce(call.area);
        return new Promise((resolve, reject) => {
            const actOn = (value: Input) => (): void => {
                try {
                    warn();
                    resolve(use(value));
                } catch (thrown) {
                    reject(toError(thrown));
                }
            };
            const drop = (error: Error): void => {
                Object.assign(call, { effect: "none", area: undefined, expected: undefined, act() {} });
                reject(error);
            };
            call.act = input ? undefined : actOn(undefined as Input);
            void input?.then((value) => (call.act = actOn(value)), drop).then(() => this.queue.advance());
            this.queue.add(call);
        });
    }

    /** Brushes are called from pointer handlers, which await nothing. */
    private reported(edit: Promise<void>): Promise<void> {
        edit.catch((error) => error !== this.signal.reason && this.onError(error));
        return edit;
    }
}
