import { Box } from "./box.js";
import type { Source } from "./source.js";

const cell = new Box();
const corners = new Float32Array(4);

/** Reads the ground from a source, along the same triangles as the rings. Positions are in samples of level 0. */
export class HeightQuery {
    /** Where to read. */
    public readonly point = new Float64Array(2);
    // What the last successful `read` found:
    public height = 0;
    /** Height per sample of level 0. */
    public slopeX = 0;
    public slopeY = 0;
    public level = 0;

    private readonly last: Float64Array;
    private readonly first: number;

    public constructor(
        private readonly source: Source,
        private readonly levelCount: number,
    ) {
        this.last = Float64Array.of(source.width - 1, source.height - 1);
        this.first = source.width === Infinity ? -Infinity : 0;
    }

    /** Whether `point` is on the ground. One that misses the edge by a rounding error is. */
    public get isInside(): boolean {
        const { point, first, last } = this;
        const slack = 1e-6;
        const isAbove = point[0] > first - slack && point[1] > first - slack;
        return isAbove && point[0] < last[0] + slack && point[1] < last[1] + slack;
    }

    /** The samples at the corners of the cell that holds `point`, at one level. */
    public cellToRef(level: number, result: Box): Box {
        const scale = 1 / (1 << level);
        for (let axis = 0; axis < 2; axis++) {
            const lastCell = Math.ceil(this.last[axis] * scale) - 1;
            result.min[axis] = Math.max(this.first, Math.min(Math.floor(this.point[axis] * scale), lastCell));
            result.max[axis] = result.min[axis] + 2;
        }
        return result;
    }

    /** Reads the finest level that the source has at hand, and says whether there was one. */
    public read(): boolean {
        if (!this.isInside) {
            return false;
        }
        for (let level = 0; level < this.levelCount; level++) {
            if (this.source.has(level, this.cellToRef(level, cell))) {
                this.source.read(level, cell, corners);
                const scale = 1 / (1 << level);
                const x = this.point[0] * scale - cell.min[0];
                const y = this.point[1] * scale - cell.min[1];
                const alongX = x >= y ? corners[1] - corners[0] : corners[3] - corners[2];
                const alongY = x >= y ? corners[3] - corners[1] : corners[2] - corners[0];
                this.height = corners[0] + x * alongX + y * alongY;
                this.slopeX = alongX * scale;
                this.slopeY = alongY * scale;
                this.level = level;
                return true;
            }
        }
        return false;
    }
}
