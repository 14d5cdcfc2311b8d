import { Box } from "../box.js";
import { halvePoints } from "../resample.js";
import { levelSize, Source, type ILease, type ILeaseListener, type Samples } from "../source.js";
import { SparseGrid } from "./sparseGrid.js";

/** New values for a box of level 0: what is added to the source's heights, or 1 for each cell that is a hole. */
export interface IChange {
    readonly layer: "offsets" | "holes";
    readonly box: Box;
    readonly values: Float64Array;
}

/**
 * A source of heights with edits laid over it. Edits are offsets, filtered into each level on their own, so every level
 * shows them whichever of the source's tiles are at hand.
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
    public readonly offsets = new SparseGrid();
    public readonly holes = new SparseGrid();
    /** Counts the changes to the holes. */
    public holesVersion = 0;

    private readonly levels = [this.offsets];
    private readonly listeners = new Map<ILease, ILeaseListener>();
    private hasOffsets = false;

    public constructor(public readonly base: Source) {
        super();
        this.width = base.width;
        this.height = base.height;
        this.spacing = base.spacing;
        this.placement = base.placement;
        this.tileSize = base.tileSize;
        this.addedLevels = base.addedLevels;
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
        if (this.hasOffsets) {
            this.level(level).addTo(box, target as Float32Array);
        }
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const isAtHand = this.base.readCell(level, cell, target);
        if (isAtHand && this.hasOffsets) {
            this.level(level).addTo(cell, target);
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
        const first = this.width < Infinity ? 0 : -Infinity;
        const [right, top] = [this.width, this.height].map((size) => levelSize("heights", size, level));
        return new Box().set(first, first, right, top);
    }

    /** Makes a change, and returns the one that takes it back. */
    public apply({ layer, box, values }: IChange): IChange {
        const before = this[layer].read(box);
        this[layer].write(box, values, box);
        if (layer === "holes") {
            this.holesVersion++;
        } else {
            this.hasOffsets = this.offsets.blocks.size > 0;
            for (let level = 1, changed = box; level < this.levels.length; level++) {
                changed = this.filter(level, changed);
            }
        }
        this.listeners.forEach((listener) => listener.onChange(box));
        return { layer, box, values: before };
    }

    /** A level's offsets, which are made when it is first read. */
    private level(level: number): SparseGrid {
        if (!this.levels[level]) {
            const finer = this.level(level - 1);
            this.levels[level] = new SparseGrid();
            finer.forEachBlock((box) => this.filter(level, box));
        }
        return this.levels[level];
    }

    /** Brings a level up to date with a box of the next finer one, and returns the samples that this has touched. */
    private filter(level: number, { min, max }: Box): Box {
        const { floor } = Math;
        // One more than the filter reaches, for a last sample that continues the slope beyond the edge.
        const changed = new Box().set(
            floor(min[0] / 2),
            floor(min[1] / 2),
            floor(max[0] / 2) + 2,
            floor(max[1] / 2) + 2,
        );
        changed.intersectInPlace(this.extent(level));
        const finer = new Box()
            .set(2 * changed.min[0] - 2, 2 * changed.min[1] - 2, 2 * changed.max[0], 2 * changed.max[1])
            .intersectInPlace(this.extent(level - 1));
        const [left, bottom, width, height] = [finer.min[0] / 2, finer.min[1] / 2, finer.size(0), finer.size(1)];
        const halved = halvePoints(
            this.levels[level - 1].addTo(finer, new Float32Array(width * height)),
            width,
            height,
        );
        const within = new Box().set(left, bottom, left + (width >> 1) + 1, bottom + (height >> 1) + 1);
        this.levels[level].write(changed, halved, within);
        return changed;
    }
}
