import { Box } from "./box.js";
import { latticeCell, readApron } from "./cacheSource.js";
import { clamp } from "./clamp.js";
import type { ClipStack } from "./clipStack.js";
import type { Mapping } from "./mapping.js";
import type { StackLayout } from "./stackLayout.js";

/**
 * How a cache reads a stack: where each texel lies, somewhere near it, or from windows that follow something else.
 * All but the first read whole windows, and blend them as a frame does.
 */
export const manners = { exact: 0, warped: 1, astray: 2 } as const;
export type Manner = (typeof manners)[keyof typeof manners];

/** What one level of a cache reads. */
interface IRead {
    level: number;
    manner: Manner;
    /** Where that level's window was when the cache was last told. */
    readonly corner: Float64Array;
}

const need = new Box();
const point = new Float64Array(3);
const spot = { x: 0, y: 0, z: 0 };

/**
 * Which samples of a clip stack the texels of a cache are drawn from. Each level of the cache reads one level of the
 * stack, whatever else has arrived, so a texel does not depend on when it was drawn.
 */
export class CacheInput {
    /** One for each level of the cache. */
    public readonly reads: IRead[];

    /** From the cache's texels of level 0 to the stack's samples. */
    private readonly scale = new Float64Array(2);
    private readonly shift = new Float64Array(2);
    private manner: Manner | null = null;
    private readonly extents: Box[];

    public constructor(
        private readonly cache: StackLayout,
        public readonly stack: ClipStack,
    ) {
        this.extents = stack.levels.map(({ level }) => stack.layout.extent(level));
        const read = (): IRead => ({ level: 0, manner: manners.exact, corner: new Float64Array(2) });
        this.reads = Array.from({ length: cache.levelCount }, read);
    }

    public place(cache: Mapping, own: Mapping): void {
        let isMoved = false;
        own.toMap(cache.toWorld(point.fill(0), spot), point);
        for (let axis = 0; axis < 2; axis++) {
            // Moving or scaling a terrain moves both, and its rounding errors must not count.
            const scale = Math.fround(cache.scale[axis] / own.scale[axis]);
            const shift = Math.round(1024 * point[axis]) / 1024;
            isMoved ||= scale !== Math.fround(this.scale[axis]) || shift !== this.shift[axis];
            this.scale[axis] = cache.scale[axis] / own.scale[axis];
            this.shift[axis] = shift;
        }
        this.manner = isMoved ? null : this.manner;
    }

    /**
     * Gives each level of the cache one that is about as coarse as its texels, and whose window lies around its own.
     * Says whether the manner or the place differs from last time.
     */
    public chooseLevels(manner: Manner): boolean {
        if (manner === this.manner) {
            return false;
        }
        const { cache, scale } = this;
        const { size, snap, depth, levelCount, isEndless } = this.stack.layout;
        this.manner = manner;
        this.reads.forEach((read, level) => {
            const texel = Math.max(Math.abs(scale[0]), Math.abs(scale[1])) * 2 ** level;
            const isInStack = level < cache.depth;
            const halfWidth = isInStack ? (cache.size + cache.snap) / 2 - cache.inset + latticeCell : cache.size;
            const around = Math.ceil(Math.log2((halfWidth * texel) / ((size - snap) / 2 - readApron - 1)) - 1e-9);
            const wanted = Math.max(
                Math.round(Math.log2(texel)),
                Math.min(around + +(manner === manners.warped), depth),
            );
            read.level = clamp(wanted, 0, levelCount - 1);
            // A pyramid stays where it is, so no window is sure to lie around it.
            const isOutgrown = isEndless && (around >= levelCount || !isInStack);
            read.manner = isOutgrown ? manners.astray : manner;
        });
        return true;
    }

    public toSample(texel: number, axis: number): number {
        return texel * this.scale[axis] + this.shift[axis];
    }

    /** Whether a level of the cache reads a window that is astray, and has moved since the last call. */
    public takeMove(level: number): boolean {
        const { level: own, manner, corner } = this.reads[level];
        const { demand, layout } = this.stack;
        let isMove = false;
        for (let axis = 0; axis < 2 && manner === manners.astray && own < layout.depth; axis++) {
            isMove ||= corner[axis] !== demand.corner(own, axis);
            corner[axis] = demand.corner(own, axis);
        }
        return isMove;
    }

    /**
     * The level to draw a box from now, or −1 if it has to wait. After a fault that is the finest that has arrived, or
     * `levelCount` if none has.
     */
    public levelAtHand(level: number, box: Box): number {
        const { levels } = this.stack;
        const { level: own, manner } = this.reads[level];
        let found = own;
        let mayWait = true;
        for (let each = own; each < levels.length; each++) {
            const { window, scheduler, hasFailed } = levels[each];
            if (!window.valid.contains(this.needToRef(level, box, each, need)) || scheduler.hasStale) {
                mayWait &&= !hasFailed;
                found = each + 1;
                if (mayWait) {
                    return -1;
                }
            } else if (manner === manners.exact) {
                break;
            }
        }
        return found;
    }

    /** Has the stack load what a box is drawn from. */
    public ask(level: number, box: Box): void {
        const { stack } = this;
        const { level: own, manner } = this.reads[level];
        const last = manner === manners.exact ? own : Math.max(own, stack.layout.depth - 1);
        for (let each = own; each <= last; each++) {
            stack.ask(each, this.needToRef(level, box, each, need));
        }
    }

    /** The texels of a level that a box of the stack's level 0 has a part in. */
    public reachToRef({ min, max }: Box, level: number, result: Box): Box {
        const { level: own, manner } = this.reads[level];
        // A change reaches as far into a coarser level as reads do around it.
        const apron = manner === manners.exact ? 2 * readApron * 2 ** own : Infinity;
        for (let axis = 0; axis < 2; axis++) {
            const from = (min[axis] - apron - this.shift[axis]) / this.scale[axis] / 2 ** level;
            const to = (max[axis] + apron - this.shift[axis]) / this.scale[axis] / 2 ** level;
            result.min[axis] = Math.floor(Math.min(from, to)) - latticeCell;
            result.max[axis] = Math.ceil(Math.max(from, to)) + latticeCell;
        }
        return result;
    }

    /** The samples of `own` under a box of the cache, as far as its window has them. Reads beyond an edge take the edge's. */
    private needToRef(level: number, { min, max }: Box, own: number, result: Box): Box {
        const { demand, layout } = this.stack;
        const isExact = this.reads[level].manner === manners.exact;
        const extent = this.extents[own];
        const cell = latticeCell * 2 ** level;
        for (let axis = 0; axis < 2; axis++) {
            const from = this.toSample(Math.floor(min[axis] / latticeCell) * cell, axis) / 2 ** own;
            const to = this.toSample(Math.ceil(max[axis] / latticeCell) * cell, axis) / 2 ** own;
            const low = isExact ? Math.floor(Math.min(from, to)) : -Infinity;
            const high = isExact ? Math.ceil(Math.max(from, to)) : Infinity;
            const corner = own < layout.depth ? demand.corner(own, axis) : 0;
            const first = extent.min[axis];
            const end = extent.max[axis];
            result.min[axis] = Math.max(Math.min(low, end - 1) - readApron, first, corner);
            result.max[axis] = Math.min(Math.max(high, first) + readApron + 1, end, corner + layout.windowSize(own));
        }
        return result;
    }
}
