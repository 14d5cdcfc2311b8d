import type { Box } from "../../core/box.js";
import { DerivedSource } from "../../core/derivedSource.js";
import type { ILease, ILeaseListener, Samples, Source } from "../../core/source.js";

/** Has the finest levels made in tiles of their own, and leaves the others to the original. */
export class RefinedSource extends DerivedSource {
    private readonly fine: Source;

    public constructor(
        original: Source,
        refinement: DerivedSource["refinement"],
        createFine: (whole: DerivedSource) => Source,
    ) {
        super(original, { tileSize: 64 }, refinement);
        this.fine = createFine(this);
    }

    public override get pendingTiles(): number {
        return this.fine.pendingTiles + super.pendingTiles;
    }

    public override lease(level: number, listener?: ILeaseListener): ILease {
        return level < this.refinement.levels ? this.fine.lease(level, listener) : super.lease(level, listener);
    }

    public override has(level: number, box: Box): boolean {
        return level < this.refinement.levels ? this.fine.has(level, box) : super.has(level, box);
    }

    public override read(level: number, box: Box, target: Samples): void {
        return level < this.refinement.levels ? this.fine.read(level, box, target) : super.read(level, box, target);
    }

    public override readCell(level: number, cell: Box, target: Float32Array): boolean {
        const { levels } = this.refinement;
        return level < levels
            ? this.fine.readCell(level, cell, target)
            : this.base.readCell(level - levels, cell, target);
    }

    public override dispose(): void {
        this.fine.dispose();
    }

    /** Readers hear once the tiles have been forgotten. */
    public override onChange(listener: (box: Box) => void): () => void {
        return this.fine.onChange(listener);
    }
}
