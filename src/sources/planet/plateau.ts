import { Box } from "../../core/box.js";
import { DerivedSource } from "../../core/derivedSource.js";
import type { ILease, ILeaseListener, Samples, Source } from "../../core/source.js";

/** A source's extent, level at about the height of its middle. */
export class Plateau extends DerivedSource {
    private readonly level: number;
    private readonly middle: Box;
    private readonly sample = new Float32Array(1);

    public constructor(base: Source) {
        super(base);
        this.level = Math.max(0, Math.floor(Math.log2(Math.min(base.width, base.height) / 4)));
        const [x, y] = [base.width, base.height].map((size) => Math.round((size - 1) / 2 ** (this.level + 1)));
        this.middle = new Box().set(x, y, x + 1, y + 1);
    }

    public override lease(_: number, listener?: ILeaseListener): ILease {
        const lease = this.base.lease(this.level, listener);
        return {
            hold: (box) => lease.hold(box.isEmpty ? box : this.middle, this.middle.min[0], this.middle.min[1]),
            release: () => lease.release(),
        };
    }

    public override has(): boolean {
        return this.base.has(this.level, this.middle);
    }

    public override read(_: number, box: Box, target: Samples): void {
        this.base.read(this.level, this.middle, this.sample);
        target.fill(this.sample[0], 0, box.cellCount);
    }

    /** Only a change near the middle counts, and then all changes. */
    public override onChange(listener: (box: Box) => void): () => void {
        const [left, bottom, right, top] = [-2, 2].flatMap((side) =>
            [...this.middle.min].map((at) => (at + side) * 2 ** this.level),
        );
        return this.base.onChange((changed) => {
            if (!new Box().set(left, bottom, right + 1, top + 1).intersectInPlace(changed).isEmpty) {
                listener(this.levelBox(0));
            }
        });
    }
}
