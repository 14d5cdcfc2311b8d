import { Box } from "./box.js";
import { BoxList } from "./boxList.js";
import { toError } from "./checks.js";
import type { HeightBounds } from "./heightBounds.js";
import type { ILease, ILeaseListener, Samples, Source } from "./source.js";
import { stagingCapacity, type Staging } from "./staging.js";
import type { ToroidalWindow } from "./toroidalWindow.js";

/** Where a clip stack's samples and faults go. */
export interface IStackOutput {
    /** Writes a rectangle into a level's layer of the stack, or its mip of the pyramid. */
    write(level: number, x: number, y: number, width: number, height: number, samples: Samples): void;
    /** A tile has failed. */
    onError(error: Error, isFinal: boolean): void;
    /** A user's function has thrown, as it will probably do at every level. */
    onThrow(error: Error): void;
}

/** The part of a source that one level reads. */
export type LevelSource = Pick<Source, "tileSize" | "lease" | "has" | "read">;

/** How far a change at level 0 can reach into a coarser level's filtered samples, in that level's samples. */
const filterReach = 3;

const chunk = new Box();
const part = new Box();
const rest = new Box();

/** Fills one level's window from a source, a chunk at a time, outward from the focus. */
export class LevelLoader implements ILeaseListener {
    /** The focus, in this level's samples. */
    public readonly focus = new Float64Array(2);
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
        private readonly staging: Staging,
        private readonly output: IStackOutput,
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
     * @returns the samples uploaded, which is 0 when there is nothing to do now
     */
    public load(limit: number): number {
        if (this.isComplete || (!this.failed.isEmpty && this.window.box.contains(this.failed))) {
            return 0;
        }
        if (this.sendStaleRows(limit)) {
            return chunk.cellCount;
        }
        if ((this.window.valid.isEmpty ? this.findSeed(limit) : this.findSlab(limit)) && this.send()) {
            this.window.markFilled(chunk);
            return chunk.cellCount;
        }
        return 0;
    }

    /** Uploads all that is at hand of what has changed since the last call, and returns the number of samples. */
    public refresh(): number {
        let samples = 0;
        while (this.hasNewChanges && this.sendStaleRows(stagingCapacity)) {
            samples += chunk.cellCount;
        }
        this.hasNewChanges = false;
        return samples;
    }

    public onArrival(): void {
        // Each frame looks for itself.
    }

    public onError(error: Error, isFinal: boolean): void {
        this.output.onError(error, isFinal);
    }

    public onChange(box: Box): void {
        const changed = new Box();
        for (const axis of [0, 1]) {
            const reach = this.level > 0 ? filterReach : 0;
            changed.min[axis] = Math.floor(box.min[axis] / 2 ** this.level) - reach;
            changed.max[axis] = Math.ceil(box.max[axis] / 2 ** this.level) + reach;
        }
        this.stale.add(changed.intersectInPlace(this.window.valid));
        this.hasNewChanges = true;
        this.failed.clear();
    }

    public dispose(): void {
        this.lease.release();
    }

    private sendStaleRows(limit: number): boolean {
        if (!this.stale.takeToRef(rest)) {
            return false;
        }
        chunk.copyFrom(rest);
        chunk.max[1] = Math.min(chunk.max[1], chunk.min[1] + Math.max(1, Math.floor(limit / chunk.size(0))));
        const isSent = this.source.has(this.level, chunk) && this.send();
        rest.min[1] = isSent ? chunk.max[1] : chunk.min[1];
        this.stale.add(rest);
        return isSent;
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
        return this.source.has(this.level, chunk.intersectInPlace(box));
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
            if (this.source.has(this.level, chunk)) {
                return true;
            }
        }
        return false;
    }

    private send(): boolean {
        const { window, level } = this;
        for (let index = 0; index < window.partCount; index++) {
            if (!window.partToRef(chunk, index, part)) {
                continue;
            }
            const samples = this.staging.view(part.cellCount);
            try {
                this.source.read(level, part, samples);
            } catch (error) {
                this.failed.copyFrom(part);
                this.output.onThrow(toError(error));
                return false;
            }
            this.bounds?.record(part, samples);
            const x = window.storageIndex(part.min[0]);
            const y = window.storageIndex(part.min[1]);
            this.output.write(level, x, y, part.size(0), part.size(1), samples);
        }
        return true;
    }
}
