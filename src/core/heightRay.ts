import { Box } from "./box.js";
import { GridMap } from "./gridMap.js";
import { HeightRange } from "./heightBounds.js";
import type { HeightQuery } from "./heightQuery.js";

const blockSize = 16;
/** Measuring a block costs as much as a few walks through it, so only blocks that rays keep crossing are measured. */
const visitsBeforeMeasuring = 4;
const mostBlocks = 32768;
/** An endless source is read one level coarser at each doubling of this distance, so that every ray ends soon. */
const exactReach = 16384;
/** How far, in cells, a step reaches into the next cell, so that rounding never leaves it in the same one. */
const nudge = 1e-6;

class Block extends HeightRange {
    public visits = 0;
}

const box = new Box();
const heights = new Float32Array((blockSize + 1) ** 2);

/** Finds where a ray first meets the triangles that a `HeightQuery` reads, from above or from below. */
export class HeightRay {
    /** x and y in samples of level 0, and then the height. */
    public readonly origin = new Float64Array(3);
    public readonly direction = new Float64Array(3);

    private readonly blocks = new GridMap<Block>();

    /** @param reach how far from its origin, in cells, a ray is followed over an endless source */
    public constructor(
        private readonly query: HeightQuery,
        private readonly reach: number,
    ) {
        // Claims nothing: the lease is only there to hear of changes.
        const lease = query.source.lease(0, { onArrival() {}, onError() {}, onChange: () => this.blocks.clear() });
        this.dispose = () => lease.release();
    }

    public readonly dispose: () => void;

    /** The hit's distance in multiples of `direction`, or −1. After a hit, the query holds its point and slope. */
    public cast(length: number): number {
        const { origin, direction, query } = this;
        const { first, last, point, cell } = query;
        const isEndless = first < 0;
        const speed = Math.max(Math.abs(direction[0]), Math.abs(direction[1]));
        let t = 0;
        let end = Math.min(length, 1e30, isEndless ? this.reach / speed : Infinity);
        for (let axis = 0; axis < 2; axis++) {
            const [toFirst, toLast] = [first - nudge, last[axis] + nudge].map(
                (edge) => (edge - origin[axis]) / direction[axis],
            );
            t = Math.max(t, Math.min(toFirst, toLast));
            end = Math.min(end, Math.max(toFirst, toLast));
        }
        // How far above the ground the ray was at `t`. Carried from cell to cell, so that no ray slips between two.
        let before = NaN;
        let blockEnd = t;
        for (let next; t < end; t = next) {
            point[0] = origin[0] + t * direction[0];
            point[1] = origin[1] + t * direction[1];
            if (t >= blockEnd && (!isEndless || t * speed < exactReach)) {
                const block = this.visit();
                next = blockEnd = Math.min(this.exit(box, 1), end);
                const [from, to] = [origin[2] + t * direction[2], origin[2] + next * direction[2]];
                const side = Math.min(from, to) > block.max ? 1 : Math.max(from, to) < block.min ? -1 : 0;
                if (block.min <= block.max && side && !(side * before < 0) && next > t) {
                    before = side;
                    continue;
                }
            }
            const isAtHand = query.read(isEndless ? 32 - Math.clz32((t * speed) / exactReach) : 0);
            // Where nothing is at hand, `cell` is left at the coarsest level.
            const size = 1 << (isAtHand ? query.level : query.levelCount - 1);
            next = Math.min(this.exit(cell, size), end);
            if (!(next > t)) {
                // So far out that numbers no longer tell cells apart.
                break;
            }
            if (!isAtHand) {
                before = NaN;
                continue;
            }
            const offset = origin[1] - origin[0] - (cell.min[1] - cell.min[0]) * size;
            const diagonal = offset / (direction[0] - direction[1]);
            for (let part = 0, from = t; part < 3; part++) {
                const to = part === 0 ? t : part === 1 && diagonal > t && diagonal < next ? diagonal : next;
                const after = this.clearance(to);
                if (after === 0 || before * after < 0) {
                    const hit = after === 0 ? to : from + (to - from) * (before / (before - after));
                    this.clearance(hit);
                    if (!query.isInHole) {
                        return hit;
                    }
                }
                before = after;
                from = to;
            }
        }
        return -1;
    }

    /** How far the ray is above the cell that was last read. */
    private clearance(t: number): number {
        const { origin, direction, query } = this;
        query.point[0] = origin[0] + t * direction[0];
        query.point[1] = origin[1] + t * direction[1];
        query.interpolate();
        return origin[2] + t * direction[2] - query.height;
    }

    /** Where the ray leaves the cells between a box of samples, which are `size` apart. */
    private exit({ min, max }: Box, size: number): number {
        const { origin, direction } = this;
        let exit = Infinity;
        for (let axis = 0; axis < 2; axis++) {
            const edge = direction[axis] > 0 ? (max[axis] - 1) * size + nudge : min[axis] * size - nudge;
            exit = direction[axis] ? Math.min(exit, (edge - origin[axis]) / direction[axis]) : exit;
        }
        return exit;
    }

    /** The block under the query's point, whose samples are left in `box`. */
    private visit(): Block {
        const { blocks, query } = this;
        const { min } = query.cellToRef(0, box);
        const [x, y] = [Math.floor(min[0] / blockSize), Math.floor(min[1] / blockSize)];
        const right = Math.min((x + 1) * blockSize, query.last[0]);
        box.set(x * blockSize, y * blockSize, right + 1, Math.min((y + 1) * blockSize, query.last[1]) + 1);
        if (blocks.size > mostBlocks) {
            blocks.clear();
        }
        const block = blocks.get(x, y) ?? (query.source.has(0, box) ? blocks.set(x, y, new Block()) : new Block());
        if (++block.visits > visitsBeforeMeasuring && block.min > block.max && query.readBox(box, heights)) {
            for (let at = box.cellCount - 1; at >= 0; at--) {
                block.min = Math.min(block.min, heights[at]);
                block.max = Math.max(block.max, heights[at]);
            }
        }
        return block;
    }
}
