import { Box } from "./box.js";
import { toError } from "./checks.js";
import { clamp } from "./clamp.js";
import { FillScheduler } from "./fillScheduler.js";
import type { HeightBounds } from "./heightBounds.js";
import type { IQueuedLevel } from "./levelQueue.js";
import type { Source } from "./source.js";
import type { StackWriter } from "./stackWriter.js";
import { stagingCapacity } from "./staging.js";
import type { ToroidalWindow } from "./toroidalWindow.js";

/** The part of a source that one level reads. */
export type LevelSource = Pick<Source, "tileSize" | "onChange" | "lease" | "has" | "read">;

/** How far a change at level 0 can reach into a coarser level's filtered samples, in that level's samples. */
const filterReach = 3;

const reach = new Box();

/** Fills one level's window from a source, a chunk at a time, outward from the focus. */
export class LevelLoader implements IQueuedLevel {
    public readonly scheduler: FillScheduler;
    /** Set by a fault, and cleared by whoever sees that the level is whole again. */
    public hasFailed = false;
    private hasNewChanges = false;
    private readonly stopListening: () => void;
    /** Set when a user's function has thrown, so that it is not called again until its window moves on. */
    private readonly failed = new Box();

    public constructor(
        public readonly level: number,
        public readonly window: ToroidalWindow,
        public readonly bounds: HeightBounds | null,
        private readonly source: LevelSource,
        private readonly writer: StackWriter,
    ) {
        this.scheduler = new FillScheduler(window, {
            tileSize: source.tileSize,
            canStart: (slab) => this.isAtHand(slab),
            fill: (chunk) => this.isAtHand(chunk) && this.send(chunk),
        });
        this.stopListening = source.onChange((box, only = level) => only === level && this.markStale(box));
    }

    public get isComplete(): boolean {
        return this.scheduler.isComplete;
    }

    /** Uploads one chunk whose samples are at hand. Slopes need whole rows, so it has at least one. */
    public fill(limit: number): number {
        if (!this.failed.isEmpty && this.window.box.contains(this.failed)) {
            return 0;
        }
        const samples = clamp(limit, this.window.size, stagingCapacity);
        return this.scheduler.fillStale(samples) || this.scheduler.fillMissing(samples);
    }

    /** Uploads what is at hand of what has changed since the last call, and leaves all beyond about `most` samples to `fill`. */
    public refresh(most: number): number {
        let sent = 0;
        while (this.hasNewChanges && sent < most) {
            const samples = this.scheduler.fillStale(Math.min(stagingCapacity, most));
            this.hasNewChanges = samples > 0;
            sent += samples;
        }
        this.hasNewChanges = false;
        return sent;
    }

    /** Has the next `refresh` upload a box of this level again. */
    public invalidate(box: Box): void {
        this.scheduler.invalidate(box);
        this.hasNewChanges = true;
    }

    public onError(error: Error, isFinal: boolean): void {
        this.hasFailed = true;
        this.writer.output.onError(error, isFinal);
    }

    public dispose(): void {
        this.stopListening();
    }

    private markStale(box: Box): void {
        const changed = new Box();
        for (const axis of [0, 1]) {
            const margin = this.level > 0 ? filterReach : 0;
            changed.min[axis] = Math.floor(box.min[axis] / 2 ** this.level) - margin;
            changed.max[axis] = Math.ceil(box.max[axis] / 2 ** this.level) + margin;
        }
        this.invalidate(changed);
        this.failed.clear();
    }

    /** Finds what `send` would read for the chunk, and says whether the source has it. */
    private isAtHand(chunk: Box): boolean {
        return this.source.has(this.level, this.writer.reachToRef(this.window, chunk, reach));
    }

    private send(chunk: Box): boolean {
        const { writer } = this;
        if (writer.output.draw) {
            writer.output.draw(this.level, chunk);
            return true;
        }
        try {
            this.source.read(this.level, reach, writer.roomFor(reach));
        } catch (error) {
            this.hasFailed = true;
            this.failed.copyFrom(chunk);
            writer.output.onThrow(toError(error));
            return false;
        }
        writer.write(this, chunk, reach);
        return true;
    }
}
