import { Box } from "./box.js";
import { GridMap } from "./gridMap.js";
import { HeightRange } from "./heightBounds.js";
import { HeightCell, type HeightQuery } from "./heightQuery.js";
import { createMapPoint, type MapPoint } from "./mapping.js";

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

/** Points on the map, `direction` apart for each unit of distance. */
interface IMapRay {
    readonly origin: MapPoint;
    readonly direction: MapPoint;
    /** For a ray that is only nearly straight on the map: within `slack` of the ground, its true clearance decides. */
    readonly bend?: { readonly slack: number; clearanceAt(t: number): number };
}

export interface IRayHit {
    readonly distance: number;
    readonly point: MapPoint;
    readonly cell: HeightCell;
}

const box = new Box();
const point = createMapPoint();
const heights = new Float32Array((blockSize + 1) ** 2);

/** Finds where a ray first meets the triangles that a `HeightQuery` reads, from above or from below. */
export class HeightRay {
    private readonly blocks = new GridMap<Block>();

    /** @param reach how far from its origin, in cells, a ray is followed over an endless source */
    public constructor(
        private readonly query: HeightQuery,
        private readonly reach: number,
    ) {
        this.dispose = query.source.onChange(() => this.blocks.clear());
    }

    public readonly dispose: () => void;

    public cast(ray: IMapRay, length: number): IRayHit | null {
        const { query } = this;
        const { origin, direction } = ray;
        const { first, last } = query;
        const cell = new HeightCell();
        const isEndless = first < 0;
        const slack = ray.bend?.slack ?? 0;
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
            pointAt(ray, t, point);
            if (t >= blockEnd && (!isEndless || t * speed < exactReach)) {
                const block = this.visit(point);
                next = blockEnd = Math.min(exit(ray, box, 1), end);
                const [from, to] = [origin[2] + t * direction[2], origin[2] + next * direction[2]];
                const side =
                    Math.min(from, to) > block.max + slack ? 1 : Math.max(from, to) < block.min - slack ? -1 : 0;
                if (!block.isEmpty && side && !(side * before < 0) && next > t) {
                    before = side;
                    continue;
                }
            }
            const isAtHand = query.readCellToRef(
                point,
                isEndless ? 32 - Math.clz32((t * speed) / exactReach) : 0,
                cell,
            );
            const size = 1 << cell.level;
            next = Math.min(exit(ray, cell.box, size), end);
            if (!(next > t)) {
                // So far out that numbers no longer tell cells apart.
                break;
            }
            if (!isAtHand) {
                before = NaN;
                continue;
            }
            const offset = origin[1] - origin[0] - (cell.box.min[1] - cell.box.min[0]) * size;
            const diagonal = offset / (direction[0] - direction[1]);
            for (let part = 0, from = t; part < 3; part++) {
                const to = part === 0 ? t : part === 1 && diagonal > t && diagonal < next ? diagonal : next;
                const after = clearance(ray, to, cell);
                if (after === 0 || before * after < 0) {
                    const distance = after === 0 ? to : from + (to - from) * (before / (before - after));
                    const hit = cell.dropInPlace(pointAt(ray, distance, createMapPoint()));
                    if (!query.isInHole(hit)) {
                        return { distance, point: hit, cell };
                    }
                }
                before = after;
                from = to;
            }
        }
        return null;
    }

    /** The block under a point, whose samples are left in `box`. */
    private visit(point: MapPoint): Block {
        const { blocks, query } = this;
        const { min } = query.cellToRef(point, 0, box);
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

function pointAt({ origin, direction }: IMapRay, t: number, result: MapPoint): MapPoint {
    result[0] = origin[0] + t * direction[0];
    result[1] = origin[1] + t * direction[1];
    return result;
}

/** How far a ray is above a cell's triangles. */
function clearance(ray: IMapRay, t: number, cell: HeightCell): number {
    const straight = ray.origin[2] + t * ray.direction[2] - cell.dropInPlace(pointAt(ray, t, point))[2];
    return ray.bend && Math.abs(straight) < ray.bend.slack ? ray.bend.clearanceAt(t) : straight;
}

/** Where a ray leaves the cells between a box of samples, which are `size` apart. */
function exit({ origin, direction }: IMapRay, { min, max }: Box, size: number): number {
    let exit = Infinity;
    for (let axis = 0; axis < 2; axis++) {
        const edge = direction[axis] > 0 ? (max[axis] - 1) * size + nudge : min[axis] * size - nudge;
        exit = direction[axis] ? Math.min(exit, (edge - origin[axis]) / direction[axis]) : exit;
    }
    return exit;
}
