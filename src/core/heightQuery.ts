import { Box } from "./box.js";
import { toError } from "./checks.js";
import type { EditedHeights } from "./edits/editedHeights.js";
import type { MapPoint } from "./mapping.js";
import type { Source } from "./source.js";

/** A cell of one level, whose two triangles are those of the rings. */
export class HeightCell {
    public level = 0;
    /** The samples at its corners, at that level, and their heights. */
    public readonly box = new Box();
    public readonly corners = new Float32Array(4);
    /** The rise over a sample of level 0, on the triangle that a point was last dropped onto. */
    public slopeX = 0;
    public slopeY = 0;

    /** Gives a point the height of the triangle under it. */
    public dropInPlace(point: MapPoint): MapPoint {
        const { corners, box } = this;
        const scale = 1 / (1 << this.level);
        const x = point[0] * scale - box.min[0];
        const y = point[1] * scale - box.min[1];
        // An index, because a branch here is taken at random, and costs more than all the arithmetic.
        const side = +(x < y);
        const alongX = corners[1 + 2 * side] - corners[2 * side];
        const alongY = corners[3 - side] - corners[1 - side];
        point[2] = corners[0] + x * alongX + y * alongY;
        this.slopeX = alongX * scale;
        this.slopeY = alongY * scale;
        return point;
    }
}

/** Finds and reads the cells of a source that points lie in. */
export class HeightQuery {
    /** The lowest sample along both axes, and the highest along each. */
    public readonly first: number;
    public readonly last: Float64Array;

    /** @param onThrow Hears what the source's function throws. There is no ground where it does. */
    public constructor(
        public readonly source: EditedHeights,
        public readonly levelCount: number,
        private readonly onThrow?: (error: Error) => void,
    ) {
        const { min, max } = source.extent(0);
        this.last = max.map((end) => end - 1);
        this.first = min[0];
    }

    /** Whether a point is within the source's edges. One that misses them by a rounding error is. */
    public contains(point: MapPoint): boolean {
        const { first, last } = this;
        const slack = 1e-6;
        const isAbove = point[0] > first - slack && point[1] > first - slack;
        return isAbove && point[0] < last[0] + slack && point[1] < last[1] + slack;
    }

    public isInHole(point: MapPoint): boolean {
        const { source } = this;
        return source.holeTable.count > 0 && source.isHole(this.cellAlong(point, 0, 0), this.cellAlong(point, 1, 0));
    }

    /** The samples at the corners of the cell that holds a point, at one level. */
    public cellToRef(point: MapPoint, level: number, result: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            result.min[axis] = this.cellAlong(point, axis, level);
            result.max[axis] = result.min[axis] + 2;
        }
        return result;
    }

    /**
     * Reads a point's cell at the first level from `finest` up that is at hand, and says whether there was one. If not,
     * `result` is the cell of the coarsest level, with no heights.
     */
    public readCellToRef(point: MapPoint, finest: number, result: HeightCell): boolean {
        const { source } = this;
        try {
            for (let level = finest; level < this.levelCount; level++) {
                if (source.readCell(level, this.cellToRef(point, level, result.box), result.corners)) {
                    result.level = level;
                    return true;
                }
            }
        } catch (thrown) {
            this.onThrow?.(toError(thrown));
        }
        this.cellToRef(point, (result.level = this.levelCount - 1), result.box);
        return false;
    }

    /** Reads a box of level 0 if it is at hand, and says whether it was. */
    public readBox(box: Box, heights: Float32Array, source: Source = this.source): boolean {
        try {
            const isAtHand = source.has(0, box);
            if (isAtHand) {
                source.read(0, box, heights);
            }
            return isAtHand;
        } catch (thrown) {
            this.onThrow?.(toError(thrown));
            return false;
        }
    }

    protected cellAlong(point: MapPoint, axis: number, level: number): number {
        const scale = 1 / (1 << level);
        const lastCell = Math.ceil(this.last[axis] * scale) - 1;
        return Math.max(this.first, Math.min(Math.floor(point[axis] * scale), lastCell));
    }
}
