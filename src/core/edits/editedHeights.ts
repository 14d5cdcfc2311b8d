import { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import { onAbort } from "../onAbort.js";
import { furthestSample, levelSize, Source, type ILease, type ILeaseListener, type Samples } from "../source.js";
import { CallQueue, type ICall } from "./callQueue.js";
import { EditLayers, subjectOf, type IChange, type IOldBlock } from "./editLayers.js";
import { reachOf } from "./enlarge.js";
import { HoleTable } from "./holeTable.js";
import type { SparseGrid } from "./sparseGrid.js";

/** Hears of an edit of the ground as it is called, and returns what to call just before it is made. */
export type EditWatcher = (area: ICall["area"]) => () => void;

/**
 * A source of heights with edits laid over it. Edits are filtered into each level on their own, so every level shows
 * them whichever of the source's tiles are at hand.
 */
export class EditedHeights extends Source {
    public readonly kind = "heights";
    public readonly wraps = false;
    public readonly width;
    public readonly height;
    public readonly spacing;
    public readonly placement;
    public readonly tileSize;
    public override readonly addedLevels;
    public override readonly spacingAliases;
    public readonly layers: EditLayers;
    public readonly holes: SparseGrid;
    public readonly holeTable = new HoleTable();
    /** The calls that have yet to act on these edits. */
    public readonly queue = new CallQueue();
    public readonly watchers = new Set<EditWatcher>();
    /** The edited heights that these lie over, from the lowest up, and then these. */
    public readonly stack: readonly EditedHeights[];
    public onPaint: ((box: Box) => void) | null = null;

    private readonly listeners = new Map<ILease, ILeaseListener>();
    /** Spares the queries of ground that was never edited a look at the layers. */
    private hasHeightEdits = false;

    public constructor(public readonly base: Source) {
        super();
        this.width = base.width;
        this.height = base.height;
        this.spacing = base.spacing;
        this.placement = base.placement;
        this.tileSize = base.tileSize;
        this.addedLevels = base.addedLevels;
        this.spacingAliases = base.spacingAliases;
        this.layers = new EditLayers((level) => this.extent(level));
        this.holes = this.layers.grid("holes");
        this.stack = [...(base instanceof EditedHeights ? base.stack : []), this];
    }

    public get pendingTiles(): number {
        return this.base.pendingTiles;
    }

    public lease(level: number, listener: ILeaseListener): ILease {
        const held = this.base.lease(level, listener);
        const lease: ILease = {
            hold: held.hold.bind(held),
            release: () => {
                this.listeners.delete(lease);
                held.release();
            },
        };
        this.listeners.set(lease, listener);
        return lease;
    }

    public has(level: number, box: Box): boolean {
        return this.base.has(level, box);
    }

    public read(level: number, box: Box, target: Samples): void {
        this.base.read(level, box, target);
        if (this.hasHeightEdits) {
            this.layers.layOver("offsets", level, box, target as Float32Array);
        }
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const isAtHand = this.base.readCell(level, cell, target);
        if (isAtHand && this.hasHeightEdits) {
            this.layers.layOver("offsets", level, cell, target);
        }
        return isAtHand;
    }

    public override isHole(x: number, y: number): boolean {
        return this.holes.get(x, y) > 0;
    }

    /** The source belongs to whoever opened it. */
    public dispose(): void {}

    /** The samples that a level has. */
    public extent(level: number): Box {
        const first = this.width < Infinity ? 0 : -furthestSample;
        const [right, top] = [this.width, this.height].map((size) =>
            Math.min(levelSize("heights", size, level), furthestSample),
        );
        return new Box().set(first, first, right, top);
    }

    /** Whether a call that waits, here or further down the stack, may change a box. */
    public willChange(box: Box): boolean {
        return this.stack.some(({ queue }) => queue.willChange(box));
    }

    /** Resolves when those calls have been made, or have failed. Rejects as soon as `signal` aborts. */
    public whenChangedAsync(box: Box, signal: AbortSignal): Promise<void> {
        return new Promise((resolve, reject) => {
            signal.throwIfAborted();
            const stopListening = onAbort(signal, () => reject(signal.reason));
            void Promise.all(this.stack.map(({ queue }) => queue.whenChangedAsync(box))).then(() => {
                stopListening();
                resolve();
            });
        });
    }

    /** Makes changes, tells the readers once all are made, and returns the blocks that they replaced. */
    public apply(changes: IChange[]): IOldBlock[] {
        const old = this.layers.write(changes);
        // A load or a long stroke has thousands of boxes, and each reader has work to do for each that it hears of.
        const [ground, paint] = [new BoxList(2), new BoxList(2)];
        for (const { layer, level, box } of changes) {
            const subject = subjectOf(layer);
            const reached = level > 0 ? reachOf(box, 2 ** level).intersectInPlace(this.extent(0)) : box;
            (subject === "paint" ? paint : ground).add(reached);
            this.hasHeightEdits ||= subject === "heights";
            if (subject === "holes") {
                this.updateHoles(box);
            }
        }
        for (let box = new Box(); ground.takeToRef(box); box = new Box()) {
            this.listeners.forEach((listener) => listener.onChange(box));
        }
        for (let box = new Box(); paint.takeToRef(box); box = new Box()) {
            this.onPaint?.(box);
        }
        return old;
    }

    protected updateHoles(box: Box): void {
        this.holeTable.update(box, this.holes);
    }
}
