import { Box } from "../../core/box.js";
import { priorities, type ILease, type ILeaseListener } from "../../core/source.js";
import { TransientError } from "../errors.js";
import type { Tile } from "./tile.js";
import type { TileGrid } from "./tileGrid.js";
import type { TileStore } from "./tileStore.js";

/** Holds the tiles under a box. */
export class TileLease implements ILease {
    /** The tiles under the box, in tile indices. */
    private readonly range = new Box();
    private readonly next = new Box();
    /** Where the focus was when the range last changed. */
    private readonly focus = new Float64Array(2).fill(NaN);
    private readonly reported = new WeakSet<Error>();
    /** The tiles of `range`, and those that it has left while they were loading. */
    private held: Tile[] = [];
    /** A holder that is disposed in mid-frame may still finish that frame's work. */
    private isReleased = false;

    /** @param spacing Metres between the level's samples. */
    public constructor(
        private readonly store: TileStore,
        private readonly level: number,
        private readonly grid: TileGrid,
        private readonly spacing: number,
        private readonly listener: ILeaseListener,
    ) {}

    public hold(box: Box, x: number, y: number): void {
        if (this.held.length === 0 && box.isEmpty) {
            return;
        }
        const next = this.grid.tilesUnderToRef(box, this.next);
        if (next.intersectInPlace(this.grid.bounds).isEmpty || box.isEmpty || this.isReleased) {
            next.clear();
        }
        if (!next.equals(this.range)) {
            this.move(x, y);
        }
    }

    public release(): void {
        this.isReleased = true;
        this.store.leases.delete(this);
        this.next.clear();
        this.move(NaN, NaN);
    }

    /** By priority, then by the spacing in metres, which other sources can be compared by, and then by distance. */
    public rankOf({ box: { min, max } }: Tile): number {
        const { priority = priorities.physics } = this.listener;
        const distance = Math.hypot((min[0] + max[0]) / 2 - this.focus[0], (min[1] + max[1]) / 2 - this.focus[1]) || 0;
        const coarseness = Math.log2(this.spacing) + 1 / (1 + distance);
        return priority % 1 ? priority : priority + 0.5 - coarseness / 4096;
    }

    /** Tells the listener that a held tile has arrived, or of its failure, unless it has heard of that one. */
    public report(tile: Tile): void {
        const { samples, error } = tile;
        if (!this.isInRange(tile)) {
            if (tile.level === this.level && this.held.includes(tile)) {
                this.held.splice(this.held.indexOf(tile), 1);
                this.store.letGo(tile, this);
            }
            return;
        }
        if (samples) {
            this.listener.onArrival?.();
        } else if (error && !this.reported.has(error)) {
            this.reported.add(error);
            this.listener.onError?.(error, !(error instanceof TransientError));
        }
    }

    private isInRange({ level, x, y }: Tile): boolean {
        const { min, max } = this.range;
        return level === this.level && x >= min[0] && x < max[0] && y >= min[1] && y < max[1];
    }

    private isInReach({ box: { min, max } }: Tile): boolean {
        return this.focus.every(
            (at, axis) => Math.max(min[axis] - at, at - max[axis]) < (this.listener.reach ?? -Infinity),
        );
    }

    private move(x: number, y: number): void {
        const { min, max } = this.range.copyFrom(this.next);
        const old = this.held;
        this.focus.set([x, y]);
        this.held = [];
        for (let row = min[1]; row < max[1]; row++) {
            for (let column = min[0]; column < max[0]; column++) {
                this.held.push(this.store.hold(this.level, this.grid, column, row, this));
            }
        }
        for (const tile of old) {
            if (tile.load && !this.range.isEmpty && !this.isInRange(tile) && this.isInReach(tile)) {
                this.held.push(tile);
            } else {
                this.store.letGo(tile, this);
            }
        }
        for (const tile of this.held) {
            if (tile.error) {
                queueMicrotask(() => this.report(tile));
            }
        }
    }
}
