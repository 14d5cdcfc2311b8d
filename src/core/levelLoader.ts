import { Box } from "./box.js";
import { BoxList } from "./boxList.js";
import { toError } from "./checks.js";
import type { HeightBounds } from "./heightBounds.js";
import type { ILease, ILeaseListener, Source } from "./source.js";
import type { StackWriter } from "./stackWriter.js";
import { stagingCapacity } from "./staging.js";
import type { ToroidalWindow } from "./toroidalWindow.js";

/** The part of a source that one level reads. */
export type LevelSource = Pick<Source, "tileSize" | "lease" | "has" | "read">;

/** How far a change at level 0 can reach into a coarser level's filtered samples, in that level's samples. */
const filterReach = 3;

const chunk = new Box();
const reach = new Box();
const rest = new Box();

/** Fills one level's window from a source, a chunk at a time, outward from the focus. */
export class LevelLoader implements ILeaseListener {
    /** The focus, in this level's samples. */
    public readonly focus = new Float64Array(2);
    /** Set by a fault, and cleared by whoever sees that the level is whole again. */
    public hasFailed = false;
    /** Valid samples that the source has changed since. */
    private readonly stale = new BoxList(2);
    private hasNewChanges = false;
    private readonly lease: ILease;
    private nextSide = 0;
    /** Set when a user's function has thrown, so that it is not called again until its window moves on. */
    private readonly failed = new Box();

    public constructor(
        public readonly level: number,
        public readonly window: ToroidalWindow,
        public readonly bounds: HeightBounds | null,
        private readonly source: LevelSource,
        private readonly writer: StackWriter,
    ) {
        this.lease = source.lease(level, this);
    }

    public get isComplete(): boolean {
        return this.window.isComplete && this.stale.isEmpty;
    }

    /** Asks the source for a box, which may reach beyond the window. */
    public request(box: Box): void {
        // Whole numbers, because V8 allocates for each fraction that it passes.
        this.lease.hold(box, Math.floor(this.focus[0]), Math.floor(this.focus[1]));
        this.stale.intersectInPlace(this.window.valid);
    }

    /**
     * Uploads one chunk whose samples are at hand: up to `limit` samples, but at least a row.
     * @returns the bytes uploaded, which is 0 when there is nothing to do now
     */
    public load(limit: number): number {
        if (this.isComplete || (!this.failed.isEmpty && this.window.box.contains(this.failed))) {
            return 0;
        }
        return this.sendStaleRows(limit) || this.sendMissing(limit);
    }

    /** Uploads all that is at hand of what has changed since the last call, and returns its bytes. */
    public refresh(): number {
        let total = 0;
        while (this.hasNewChanges) {
            const bytes = this.sendStaleRows(stagingCapacity);
            this.hasNewChanges = bytes > 0;
            total += bytes;
        }
        return total;
    }

    /** Has the next `refresh` upload all that is valid again. */
    public invalidate(): void {
        this.stale.add(this.window.valid);
        this.hasNewChanges = true;
    }

    public onArrival(): void {
        // Each frame looks for itself.
    }

    public onError(error: Error, isFinal: boolean): void {
        this.hasFailed = true;
        this.writer.output.onError(error, isFinal);
    }

    public onChange(box: Box): void {
        const changed = new Box();
        for (const axis of [0, 1]) {
            const margin = this.level > 0 ? filterReach : 0;
            changed.min[axis] = Math.floor(box.min[axis] / 2 ** this.level) - margin;
            changed.max[axis] = Math.ceil(box.max[axis] / 2 ** this.level) + margin;
        }
        this.stale.add(changed.intersectInPlace(this.window.valid));
        this.hasNewChanges = true;
        this.failed.clear();
    }

    public dispose(): void {
        this.lease.release();
    }

    private sendStaleRows(limit: number): number {
        if (!this.stale.takeToRef(rest)) {
            return 0;
        }
        chunk.copyFrom(rest);
        chunk.max[1] = Math.min(chunk.max[1], chunk.min[1] + Math.max(1, Math.floor(limit / chunk.size(0))));
        const bytes = this.isAtHand() ? this.send() : 0;
        rest.min[1] = bytes > 0 ? chunk.max[1] : chunk.min[1];
        this.stale.add(rest);
        return bytes;
    }

    private sendMissing(limit: number): number {
        const bytes = (this.window.valid.isEmpty ? this.findSeed(limit) : this.findSlab(limit)) ? this.send() : 0;
        if (bytes > 0) {
            this.window.markFilled(chunk);
        }
        return bytes;
    }

    /** An empty window starts at the focus, with a square that lies in one tile. */
    private findSeed(limit: number): boolean {
        const { box } = this.window;
        const { tileSize } = this.source;
        const half = Math.max(1, Math.floor(Math.sqrt(limit) / 2));
        for (let axis = 0; axis < 2; axis++) {
            const start = Math.min(Math.max(Math.floor(this.focus[axis]), box.min[axis]), box.max[axis] - 1);
            const tileStart = Math.floor(start / tileSize) * tileSize;
            chunk.min[axis] = Math.max(start - half, tileStart);
            chunk.max[axis] = Math.min(start + half, tileStart + tileSize);
        }
        chunk.intersectInPlace(box);
        return this.isAtHand();
    }

    /** The sides take turns, and a slab stops at a tile's edge, so that a late tile holds up only what lies behind it. */
    private findSlab(limit: number): boolean {
        const { window } = this;
        const { tileSize } = this.source;
        for (let tried = 0; tried < window.sideCount; tried++) {
            const side = this.nextSide;
            this.nextSide = (side + 1) % window.sideCount;
            if (!window.slabToRef(side, chunk)) {
                continue;
            }
            const axis = side >> 1;
            const thickness = Math.max(1, Math.floor(limit / chunk.size(1 - axis)));
            const { min, max } = chunk;
            if (side & 1) {
                const tileEnd = (Math.floor(min[axis] / tileSize) + 1) * tileSize;
                max[axis] = Math.min(max[axis], min[axis] + thickness, tileEnd);
            } else {
                const tileStart = (Math.ceil(max[axis] / tileSize) - 1) * tileSize;
                min[axis] = Math.max(min[axis], max[axis] - thickness, tileStart);
            }
            if (this.isAtHand()) {
                return true;
            }
        }
        return false;
    }

    /** Finds what `send` would read for the chunk, and says whether the source has it. */
    private isAtHand(): boolean {
        return this.source.has(this.level, this.writer.reachToRef(this.window, chunk, reach));
    }

    private send(): number {
        const { writer } = this;
        try {
            this.source.read(this.level, reach, writer.roomFor(reach));
        } catch (error) {
            this.hasFailed = true;
            this.failed.copyFrom(chunk);
            writer.output.onThrow(toError(error));
            return 0;
        }
        return writer.write(this, chunk, reach);
    }
}
