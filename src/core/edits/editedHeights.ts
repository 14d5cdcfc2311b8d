import { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import { DerivedSource } from "../derivedSource.js";
import { callAll, listen, onAbort } from "../listen.js";
import type { MapPoint } from "../mapping.js";
import { furthestSample, type Samples, type Source } from "../source.js";
import type { ISplineRecord } from "../splines/splineRecord.js";
import { SplineSet } from "../splines/splineSet.js";
import { blockAt, blockSize } from "./blocks.js";
import { CallQueue, type IPendingEdits } from "./callQueue.js";
import { EditLayers, type Change, type IChange, type Replaced } from "./editLayers.js";
import { subjectOf } from "./layerNames.js";
import { reachOf } from "./enlarge.js";
import { HoleTable } from "./holeTable.js";
import { isRecord, keyOfRecord, type IRecord } from "./records.js";
import type { SparseGrid } from "./sparseGrid.js";

/** Among more changes than this, as in a load, readers hear of each spline as a whole and not piece by piece. */
const manyChanges = 256;

const reachable = new Box().set(-furthestSample, -furthestSample, furthestSample, furthestSample);

/**
 * A source of heights with edits laid over it. Edits are filtered into each level on their own, so every level shows
 * them whichever of the source's tiles are at hand. Splines lie over all other edits.
 */
export class EditedHeights extends DerivedSource {
    public readonly layers: EditLayers;
    public readonly holes: SparseGrid;
    public readonly holeTable = new HoleTable();
    /** By `keyOfRecord`. */
    public readonly records = new Map<string, IRecord>();
    public readonly splines = new SplineSet();
    /** The calls that have yet to act on these edits. */
    public readonly queue = new CallQueue();
    public override readonly pendingEdits: readonly IPendingEdits[] = [...this.base.pendingEdits, this.queue];
    /** Whether the ground has ever been painted. */
    public hasPaint = false;
    /** Hear of each list of changes, once all are made. */
    public readonly applyListeners = new Set<(all: Change[]) => void>();

    private readonly editListeners = new Set<(box: Box) => void>();
    private readonly holeListeners = new Set<(box: Box) => void>();
    private readonly paintListeners = new Set<(box: Box) => void>();
    /** Spares the queries of ground that was never edited a look at the layers. */
    private hasHeightEdits = false;
    /** Whether the base has had holes. */
    private inheritsHoles = false;

    /** Follows the holes of `base` until `signal` aborts. */
    public constructor(base: Source, signal = new AbortController().signal, Layers = EditLayers) {
        super(base);
        this.layers = new Layers((level) => this.extent(level));
        this.holes = this.layers.grid("holes");
        base.watchHoles?.((box) => {
            this.inheritsHoles = true;
            this.updateHoles(box);
        }, signal);
    }

    public override read(level: number, box: Box, target: Samples): void {
        this.base.read(level, box, target);
        if (this.hasHeightEdits) {
            this.layers.layOver("offsets", level, box, target as Float32Array);
            this.splines.layOver(level, box, target as Float32Array);
        }
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const isAtHand = this.base.readCell(level, cell, target);
        if (isAtHand && this.hasHeightEdits) {
            this.layers.layOver("offsets", level, cell, target);
            this.splines.layOver(level, cell, target);
        }
        return isAtHand;
    }

    /** Whether scatters keep off a point of level 0. Needs no tiles, and allocates nothing. `onChange` tells of changes. */
    public isKeptClear(point: MapPoint): boolean {
        return this.splines.covers(point);
    }

    public override isHole(x: number, y: number): boolean {
        return this.holes.get(x, y) > 0 || (this.inheritsHoles && this.base.isHole!(x, y));
    }

    public override watchHoles(listener: (box: Box) => void, signal: AbortSignal): void {
        // Later changes to the source's holes come through `updateHoles`.
        const once = new AbortController();
        this.base.watchHoles?.(listener, once.signal);
        once.abort();
        this.holes.blocks.forEach((cells, column, row) => {
            const [left, bottom] = blockAt(column, row).min;
            const around = new Box();
            const cell = new Box();
            cells.forEach((value, at) => {
                const [x, y] = [left + (at % blockSize), bottom + Math.floor(at / blockSize)];
                if (value > 0) {
                    around.encloseInPlace(cell.set(x, y, x + 1, y + 1));
                }
            });
            listener(around);
        });
        onAbort(signal, listen(this.holeListeners, listener));
    }

    public override onChange(listener: (box: Box) => void): () => void {
        return callAll([super.onChange(listener), listen(this.editListeners, listener)]);
    }

    /** As `onChange`, for paint. */
    public onPaint(listener: (box: Box) => void): () => void {
        return listen(this.paintListeners, listener);
    }

    /** The samples that a level has, as far as indices can count. */
    public extent(level: number): Box {
        return this.levelBox(level).intersectInPlace(reachable);
    }

    /** Whether a call that waits, here or further down, may change a box. */
    public willChange(box: Box): boolean {
        return this.pendingEdits.some((edits) => edits.willChange(box));
    }

    /** Resolves when those calls have been made, or have failed. Rejects as soon as `signal` aborts. */
    public whenChangedAsync(box: Box, signal: AbortSignal): Promise<void> {
        return new Promise((resolve, reject) => {
            signal.throwIfAborted();
            const stopListening = onAbort(signal, () => reject(signal.reason));
            void Promise.all(this.pendingEdits.map((edits) => edits.whenChangedAsync(box))).then(() => {
                stopListening();
                resolve();
            });
        });
    }

    /** Makes changes, tells the readers once all are made, and returns what they replaced. */
    public apply(all: Change[]): Replaced[] {
        const changes = all.filter((change): change is IChange => !isRecord(change));
        const old: Replaced[] = this.layers.write(changes);
        // A load or a long stroke has thousands of boxes, and each reader has work to do for each that it hears of.
        const [ground, paint] = [new BoxList(2), new BoxList(2)];
        for (const { layer, level, box } of changes) {
            const subject = subjectOf(layer);
            const reached = level > 0 ? reachOf(box, 2 ** level).intersectInPlace(this.extent(0)) : box;
            (subject === "paint" ? paint : ground).add(reached);
            this.hasHeightEdits ||= subject === "heights";
            this.hasPaint ||= subject === "paint";
            if (subject === "holes") {
                this.updateHoles(box);
            }
        }
        for (const record of all.filter(isRecord)) {
            const key = keyOfRecord(record);
            const before = this.records.get(key)?.value;
            if (before !== record.value) {
                old.push({ ...record, value: before });
                void (record.value ? this.records.set(key, record) : this.records.delete(key));
                if (record.kind === "splines") {
                    this.followSpline(record, ground, paint, all.length > manyChanges);
                }
            }
        }
        this.tell(this.editListeners, ground);
        this.tell(this.paintListeners, paint);
        this.applyListeners.forEach((listener) => listener(all));
        return old;
    }

    /** Brings a spline up to date, and lists the samples that this changes. */
    private followSpline({ id, value }: IRecord, ground: BoxList, paint: BoxList, isRough: boolean): void {
        const pieces = this.splines.set(+id, value as ISplineRecord | undefined);
        const isPainted = pieces.some(({ span }) => span.style.paint !== undefined);
        const boxes: Box[] = [];
        pieces.forEach(({ box, face }, at) => (boxes[isRough ? face : at] ??= new Box()).encloseInPlace(box));
        boxes.forEach((box) => (ground.add(box), isPainted && paint.add(box)));
        this.hasHeightEdits = true;
        this.hasPaint ||= isPainted;
    }

    private tell(listeners: Set<(box: Box) => void>, changed: BoxList): void {
        for (let box = new Box(); changed.takeToRef(box); box = new Box()) {
            for (const each of [box, ...(this.layers.echoesOf?.(box) ?? [])]) {
                listeners.forEach((listener) => listener(each));
            }
        }
    }

    private updateHoles(box: Box): void {
        const layOver = (tile: Box, cells: Float32Array): void => {
            const width = tile.size(0);
            cells.forEach(
                (_, at) => (cells[at] = +this.isHole(tile.min[0] + (at % width), tile.min[1] + Math.floor(at / width))),
            );
        };
        this.holeTable.update(box, this.inheritsHoles ? { layOver } : this.holes);
        this.holeListeners.forEach((listener) => listener(box));
    }
}
