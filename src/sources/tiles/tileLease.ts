import { Box } from "../../core/box.js";
import type { ILease, ILeaseListener } from "../../core/source.js";
import { TransientError } from "../errors.js";
import type { Tile } from "./tile.js";
import type { TileStore } from "./tileStore.js";

/** Holds the tiles under a box, and one more row of them in the direction of travel. */
export class TileLease implements ILease {
    /** The tiles under the box, in tile indices. */
    private readonly range = new Box();
    private readonly next = new Box();
    /** Where the focus was, in tiles, when the range last changed. */
    private readonly focus = new Float64Array(2).fill(NaN);
    private readonly reported = new WeakSet<Error>();
    private needed: Tile[] = [];
    private ahead: Tile[] = [];
    /** A holder that is disposed in mid-frame may still finish that frame's work. */
    private isReleased = false;

    /** @param bounds The tiles that the level has. */
    public constructor(
        private readonly store: TileStore,
        private readonly level: number,
        private readonly bounds: Box,
        private readonly tileSize: number,
        public readonly listener: ILeaseListener,
    ) {}

    public hold(box: Box, x: number, y: number): void {
        const next = this.next;
        for (let axis = 0; axis < 2; axis++) {
            next.min[axis] = Math.floor(box.min[axis] / this.tileSize);
            next.max[axis] = Math.ceil(box.max[axis] / this.tileSize);
        }
        if (next.intersectInPlace(this.bounds).isEmpty || box.isEmpty || this.isReleased) {
            next.clear();
        }
        if (!next.contains(this.range) || !this.range.contains(next)) {
            this.move(x / this.tileSize, y / this.tileSize);
        }
    }

    public release(): void {
        this.isReleased = true;
        this.store.leases.delete(this);
        this.next.clear();
        this.move(NaN, NaN);
    }

    public needs({ level, x, y }: Tile): boolean {
        return level === this.level && includes(this.range, x, y);
    }

    /** From the focus to the tile's middle, in tiles. */
    public distanceTo({ level, x, y }: Tile): number {
        const distance = level === this.level ? Math.hypot(x + 0.5 - this.focus[0], y + 0.5 - this.focus[1]) : NaN;
        return Number.isNaN(distance) ? Infinity : distance;
    }

    /** Tells the listener of a needed tile's failure, unless it has heard of that one. */
    public report(tile: Tile): void {
        if (tile.error && this.needs(tile) && !this.reported.has(tile.error)) {
            this.reported.add(tile.error);
            this.listener.onError(tile.error, !(tile.error instanceof TransientError));
        }
    }

    private move(x: number, y: number): void {
        const range = this.range.copyFrom(this.next);
        const reach = new Box().copyFrom(range);
        const step = [x - this.focus[0], y - this.focus[1]];
        const length = Math.hypot(...step);
        this.focus.set([x, y]);
        // A longer step is a teleport, which says nothing of where the focus goes next.
        for (let axis = 0; axis < 2 && length < 2 && !range.isEmpty; axis++) {
            reach.min[axis] -= Number(step[axis] < -length / 3);
            reach.max[axis] += Number(step[axis] > length / 3);
        }
        reach.intersectInPlace(this.bounds);

        const [needed, ahead] = [this.needed, this.ahead];
        this.needed = [];
        this.ahead = [];
        for (let row = reach.min[1]; row < reach.max[1]; row++) {
            for (let column = reach.min[0]; column < reach.max[0]; column++) {
                const isNeeded = includes(range, column, row);
                (isNeeded ? this.needed : this.ahead).push(this.store.hold(this.level, column, row, isNeeded));
            }
        }
        needed.forEach((tile) => this.store.letGo(tile, true));
        ahead.forEach((tile) => this.store.letGo(tile, false));
        for (const tile of this.needed) {
            if (tile.error) {
                queueMicrotask(() => this.report(tile));
            }
        }
    }
}

function includes({ min, max }: Box, x: number, y: number): boolean {
    return x >= min[0] && x < max[0] && y >= min[1] && y < max[1];
}
