import { Box } from "./box.js";
import { toError } from "./checks.js";
import type { EditedHeights } from "./edits/editedHeights.js";
import type { Source } from "./source.js";

/** Reads the ground from a source, along the same triangles as the rings. Positions are in samples of level 0. */
export class HeightQuery {
    /** Where to read. */
    public readonly point = new Float64Array(2);
    // What the last successful `read` found:
    public level = 0;
    /** The samples at the cell's corners, at that level, and their heights. */
    public readonly cell = new Box();
    public readonly corners = new Float32Array(4);
    // What the last `interpolate` found:
    public height = 0;
    /** Height per sample of level 0. */
    public slopeX = 0;
    public slopeY = 0;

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

    /** Whether `point` is within the source's edges. One that misses them by a rounding error is. */
    public get isInside(): boolean {
        const { point, first, last } = this;
        const slack = 1e-6;
        const isAbove = point[0] > first - slack && point[1] > first - slack;
        return isAbove && point[0] < last[0] + slack && point[1] < last[1] + slack;
    }

    public get isInHole(): boolean {
        return this.source.holeTable.count > 0 && this.source.isHole(this.cellAlong(0, 1), this.cellAlong(1, 1));
    }

    /** The samples at the corners of the cell that holds `point`, at one level. */
    public cellToRef(level: number, result: Box): Box {
        const scale = 1 / (1 << level);
        for (let axis = 0; axis < 2; axis++) {
            result.min[axis] = this.cellAlong(axis, scale);
            result.max[axis] = result.min[axis] + 2;
        }
        return result;
    }

    /** Reads the ground at `point`, and says whether there is any. */
    public find(): boolean {
        if (!this.isInside || !this.read(0) || this.isInHole) {
            return false;
        }
        this.interpolate();
        return true;
    }

    /** Reads the cell of `point` at the first level from `finest` up that is at hand, and says whether there was one. */
    public read(finest: number): boolean {
        const { source, cell } = this;
        try {
            for (let level = finest; level < this.levelCount; level++) {
                if (source.readCell(level, this.cellToRef(level, cell), this.corners)) {
                    this.level = level;
                    return true;
                }
            }
        } catch (thrown) {
            this.onThrow?.(toError(thrown));
            this.cellToRef(this.levelCount - 1, cell);
        }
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

    /** Finds the height and the slope at `point`, on the triangles of the cell that was last read. */
    public interpolate(): void {
        const { corners, cell, point } = this;
        const scale = 1 / (1 << this.level);
        const x = point[0] * scale - cell.min[0];
        const y = point[1] * scale - cell.min[1];
        // An index, because a branch here is taken at random, and costs more than all the arithmetic.
        const side = +(x < y);
        const alongX = corners[1 + 2 * side] - corners[2 * side];
        const alongY = corners[3 - side] - corners[1 - side];
        this.height = corners[0] + x * alongX + y * alongY;
        this.slopeX = alongX * scale;
        this.slopeY = alongY * scale;
    }

    private cellAlong(axis: number, scale: number): number {
        const lastCell = Math.ceil(this.last[axis] * scale) - 1;
        return Math.max(this.first, Math.min(Math.floor(this.point[axis] * scale), lastCell));
    }
}
