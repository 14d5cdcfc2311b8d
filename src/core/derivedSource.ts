import { Box } from "./box.js";
import type { IPendingEdits } from "./edits/callQueue.js";
import { Source } from "./source.js";
import type { ChangeListener, ILease, ILeaseListener, ISourcePose, Samples, SourceShape } from "./source.js";

/** How a source of points can be finer than the one that it lies over. */
interface IRefinement {
    /** The levels that it has below the other's finest, each with half the spacing. */
    readonly levels: number;
    /** How far from itself one of the other's samples has a part, in those samples. */
    readonly reach: number;
}

/** A source over another. All that `shape` and a subclass leave alone is the base's, in this source's own indices. */
export class DerivedSource extends Source {
    public override readonly pendingEdits: readonly IPendingEdits[];
    /** The samples in one cell of the base, along each axis. */
    public readonly scale: number;

    public constructor(
        public readonly base: Source,
        shape: Partial<SourceShape> = {},
        public readonly refinement: IRefinement = { levels: 0, reach: 0 },
    ) {
        const scale = 2 ** refinement.levels;
        const [width, height] = [base.width, base.height].map((size) => (size - 1) * scale + 1);
        const spacing = { x: base.spacing.x / scale, z: base.spacing.z / scale };
        super({ ...base, width, height, spacing, addedLevels: base.addedLevels + refinement.levels, ...shape });
        this.scale = scale;
        this.pendingEdits = base.pendingEdits.map((edits) => ({
            isLoading: () => edits.isLoading(),
            willChange: (box) => edits.willChange(this.toBase(box)),
            whenChangedAsync: (box) => edits.whenChangedAsync(this.toBase(box)),
            watch: (watcher) => edits.watch((box) => watcher(this.fromBase(box))),
        }));
    }

    public get pendingTiles(): number {
        return this.base.pendingTiles;
    }

    public lease(level: number, listener?: ILeaseListener): ILease {
        return this.base.lease(level - this.refinement.levels, listener);
    }

    public has(level: number, box: Box): boolean {
        return this.base.has(level - this.refinement.levels, box);
    }

    public read(level: number, box: Box, target: Samples): void {
        this.base.read(level - this.refinement.levels, box, target);
    }

    public onChange(listener: ChangeListener): () => void {
        return this.base.onChange((box, level) => listener(this.fromBase(box), level));
    }

    public override getPose(): ISourcePose | undefined {
        return this.base.getPose?.();
    }

    public override isHole(x: number, y: number): boolean {
        return !!this.base.isHole?.(Math.floor(x / this.scale), Math.floor(y / this.scale));
    }

    public override watchHoles(listener: (box: Box) => void, signal: AbortSignal): void {
        const { scale } = this;
        this.base.watchHoles?.(
            ({ min, max }) => listener(new Box().set(min[0] * scale, min[1] * scale, max[0] * scale, max[1] * scale)),
            signal,
        );
    }

    /** The base belongs to whoever opened it. */
    public dispose(): void {}

    /** The samples of level 0 that some of the base's have a part in. */
    public fromBase({ min, max }: Box): Box {
        const { reach } = this.refinement;
        const [left, bottom] = min.map((first) => (first - reach) * this.scale);
        const [right, top] = max.map((end) => (end - 1 + reach) * this.scale + 1);
        return new Box().set(left, bottom, right, top);
    }

    /** The base's samples that have a part in some of level 0. */
    public toBase({ min, max, isEmpty }: Box): Box {
        const { reach } = this.refinement;
        const [left, bottom] = min.map((first) => Math.ceil(first / this.scale - reach));
        const [right, top] = max.map((end) => Math.floor((end - 1) / this.scale + reach) + 1);
        return isEmpty ? new Box() : new Box().set(left, bottom, right, top);
    }
}
