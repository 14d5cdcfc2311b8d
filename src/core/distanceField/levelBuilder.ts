import { Box } from "../box.js";
import { FillScheduler } from "../fillScheduler.js";
import type { IQueuedLevel } from "../levelQueue.js";
import type { FieldLevel } from "./fieldLevel.js";
import type { Instance } from "./instance.js";
import { touches, type LooseOctree } from "./looseOctree.js";

const cells = new Box(3);
const reached = new Box(3);
const around = new Box(3);

/** Keeps a level equal to its instances, a given number of cells at a time. */
export class LevelBuilder implements IQueuedLevel {
    public readonly scheduler: FillScheduler;

    /** The box in hand, cut at the seams. */
    private readonly parts = Array.from({ length: 8 }, () => new Box(3));
    private partCount = 0;

    /** @param canStart whether all that a box of cells is made from has arrived */
    public constructor(
        public readonly level: FieldLevel,
        private readonly instances: LooseOctree<Instance>,
        canStart: (box: Box) => boolean,
    ) {
        this.scheduler = new FillScheduler(level.window, { canStart, fill: (box) => this.composite(box) });
    }

    /** Stale cells do not count here, as they take their turns apart. */
    public get isComplete(): boolean {
        return this.level.window.isComplete;
    }

    public centerOn(focus: Float64Array): void {
        if (this.scheduler.centerOn(focus, this.level.cellSize)) {
            this.level.reportMove();
        }
    }

    /** Notes that something within an instance's bounds has changed. */
    public invalidate(instance: Instance): void {
        this.invalidateCells(this.level.reachToRef(instance, cells));
    }

    public invalidateCells(box: Box): void {
        this.scheduler.invalidate(box);
    }

    /** Composites a box of at most `limit` missing cells, and says how many it did. */
    public fill(limit: number): number {
        const count = this.scheduler.fillMissing(limit);
        this.level.reportChange(this.scheduler.updated);
        return count;
    }

    /** The same for stale cells. */
    public refill(limit: number): number {
        const count = this.scheduler.fillStale(limit);
        this.level.reportChange(this.scheduler.updated);
        return count;
    }

    private composite(box: Box): boolean {
        const { window, cellSize, reach } = this.level;
        this.partCount = 0;
        for (let index = 0; index < window.partCount; index++) {
            if (window.partToRef(box, index, this.parts[this.partCount])) {
                this.clear(this.parts[this.partCount++]);
            }
        }
        for (let axis = 0; axis < 3; axis++) {
            // Half a cell more, so that rounding never decides which instances a cell sees.
            around.min[axis] = (box.min[axis] - 0.5) * cellSize - reach;
            around.max[axis] = (box.max[axis] - 0.5) * cellSize + reach;
        }
        this.instances.search(around, this.compositeInstance);
        return true;
    }

    private readonly compositeInstance = (instance: Instance): void => {
        this.level.reachToRef(instance, reached);
        for (let index = 0; index < this.partCount; index++) {
            const part = this.parts[index];
            if (touches(part, reached) && !cells.copyFrom(reached).intersectInPlace(part).isEmpty) {
                instance.composite(this.level, cells);
            }
        }
    };

    private clear(part: Box): void {
        const { data, limit, window } = this.level;
        const start = this.level.indexOf(part.min);
        const width = part.size(0) | 0;
        const height = part.size(1) | 0;
        for (let k = (part.size(2) | 0) - 1; k >= 0; k--) {
            for (let j = 0; j < height; j++) {
                const row = start + window.size * (j + window.size * k);
                for (let at = row; at < row + width; at++) {
                    data[at] = limit;
                }
            }
        }
    }
}
