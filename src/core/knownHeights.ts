import { Box } from "./box.js";
import type { ClipStack } from "./clipStack.js";
import { HeightRange } from "./heightBounds.js";

const everywhere = new Box().set(-Infinity, -Infinity, Infinity, Infinity);

/** The range of all the heights that a stack holds. */
export class KnownHeights {
    /** For each level, the range of its heights and of all coarser ones, as of a revision. */
    private readonly levels: { revision: number; range: HeightRange }[];

    public constructor(private readonly stack: ClipStack) {
        this.levels = stack.levels.map(() => ({ revision: NaN, range: new HeightRange() }));
    }

    public widen(range: HeightRange): void {
        const { levels, stack } = this;
        for (let level = levels.length - 1; level >= 0; level--) {
            const own = levels[level];
            if (own.revision !== stack.revisions[level]) {
                own.revision = stack.revisions[level];
                stack.widenRange(level, everywhere, Object.assign(own.range.clear(), levels[level + 1]?.range));
            }
        }
        range.min = Math.min(range.min, levels[0].range.min);
        range.max = Math.max(range.max, levels[0].range.max);
    }
}
