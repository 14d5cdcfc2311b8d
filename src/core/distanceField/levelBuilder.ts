import { Box } from "../box.js";
import { BoxList } from "../boxList.js";
import type { FieldLevel } from "./fieldLevel.js";
import type { Instance } from "./instance.js";
import { touches, type LooseOctree } from "./looseOctree.js";

const corner = new Float64Array(3);
const cells = new Box(3);
const reached = new Box(3);
const known = new Box(3);
const around = new Box(3);

/** Keeps a level equal to its instances, a given number of cells at a time. */
export class LevelBuilder {
    /** Cells that were composited before an instance near them changed. */
    private readonly stale = new BoxList();
    /** The box being worked through: stale cells, or a slab that joins the valid cells when all of it is done. */
    private readonly job = new Box(3);
    private isSlab = false;
    private cellsDone = 0;
    private readonly piece = new Box(3);
    /** The piece, cut at the seams. */
    private readonly parts = Array.from({ length: 8 }, () => new Box(3));
    private partCount = 0;

    /** @param isReady whether all that a box of cells is made from has arrived */
    public constructor(
        public readonly level: FieldLevel,
        private readonly instances: LooseOctree<Instance>,
        private readonly isReady: (box: Box) => boolean,
    ) {}

    public get isFinished(): boolean {
        return this.level.window.isComplete && this.job.isEmpty && this.stale.isEmpty;
    }

    public centerOn(focus: Float64Array): void {
        const { window, cellSize } = this.level;
        let isMoved = window.box.isEmpty;
        for (let axis = 0; axis < 3; axis++) {
            corner[axis] = Math.floor(focus[axis] / cellSize) - (window.size >> 1);
            isMoved ||= corner[axis] !== window.box.min[axis];
        }
        if (isMoved) {
            this.level.moveTo(corner);
            this.stale.intersectInPlace(window.valid);
            if (this.isSlab || cells.copyFrom(this.job).intersectInPlace(window.valid).isEmpty) {
                this.job.clear();
            }
        }
    }

    /** Notes that something within `bounds` has changed. */
    public invalidate(instance: Instance): void {
        this.invalidateCells(this.level.reachToRef(instance, cells));
    }

    public invalidateCells(box: Box): void {
        known.copyFrom(this.level.window.valid);
        this.stale.add((this.isSlab ? known.encloseInPlace(this.job) : known).intersectInPlace(box));
    }

    /** Composites at most `budget` cells, missing ones or stale ones, and says how many it did. */
    public work(isFilling: boolean, budget: number): number {
        const { job, piece, level } = this;
        let spent = 0;
        while (spent < budget && (!job.isEmpty || this.startJob(isFilling, budget - spent))) {
            const count = this.cutPiece(budget - spent);
            if (this.isSlab) {
                this.composite(piece);
            } else if (!piece.intersectInPlace(level.window.valid).isEmpty) {
                this.composite(piece);
                level.reportChange(piece);
            }
            spent += count;
            this.cellsDone += count;
            if (this.cellsDone === job.cellCount) {
                if (this.isSlab) {
                    level.window.markFilled(job);
                    level.reportChange(job);
                }
                job.clear();
            }
        }
        return spent;
    }

    private startJob(isSlab: boolean, budget: number): boolean {
        const { job } = this;
        const { window } = this.level;
        this.isSlab = isSlab;
        this.cellsDone = 0;
        if (!isSlab) {
            return this.stale.takeToRef(job);
        }
        // Layers of z come first: they are the cheapest to walk through.
        for (let side = window.sideCount - 1; side >= 0; side--) {
            if (window.slabToRef(side, job)) {
                // Only the layers that the budget allows, since a move abandons a slab that is not done.
                const axis = side >> 1;
                const layers = Math.max(1, Math.floor((budget * job.size(axis)) / job.cellCount));
                if (side & 1) {
                    job.max[axis] = Math.min(job.max[axis], job.min[axis] + layers);
                } else {
                    job.min[axis] = Math.max(job.min[axis], job.max[axis] - layers);
                }
                if (this.isReady(job)) {
                    return true;
                }
            }
        }
        job.clear();
        return false;
    }

    /** Takes from the job the largest box that comes next and fits the budget: layers, rows or a part of a row. */
    private cutPiece(budget: number): number {
        const { job, piece } = this;
        let count = 1;
        for (let axis = 0, stride = 1; axis < 3; stride *= job.size(axis++)) {
            const first = Math.floor(this.cellsDone / stride) % job.size(axis);
            const length = count === stride ? Math.min(job.size(axis) - first, Math.floor(budget / stride)) : 1;
            piece.min[axis] = job.min[axis] + first;
            piece.max[axis] = piece.min[axis] + length;
            count *= length;
        }
        return count;
    }

    private composite(box: Box): void {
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
