import type { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { bilinear, positive } from "./arithmetic.js";
import type { FieldLevel } from "./fieldLevel.js";

const { abs, ceil, max, min, sqrt } = Math;

/** The height of a column that has no ground. */
export const noGround = -1e30;

/**
 * Turns the heights of a level's columns into distances. Height above the ground would overstate them beside every
 * slope, so each cell searches the columns around it. All lengths here are in cells.
 */
export class GroundPatch {
    /** How many columns `heights` must reach beyond the cells on each side. */
    public readonly margin: number;
    /** x fastest, then z. */
    public heights = new Float64Array(0);
    private width = 0;
    /** Cells beyond these two heights are out of reach of the surface. */
    private bottom = NaN;
    private top = NaN;
    /** The columns within reach, nearest first: x, z, their squared distance, and the height of the sphere there. */
    private readonly offsets: Float64Array;
    private readonly steps: Int32Array;

    public constructor(band: number) {
        const radius = band + 1;
        this.margin = ceil(radius);
        const offsets = [];
        for (let z = -this.margin; z <= this.margin; z++) {
            for (let x = -this.margin; x <= this.margin; x++) {
                offsets.push([x, z, x * x + z * z, sqrt(radius ** 2 - x * x - z * z)]);
            }
        }
        this.offsets = new Float64Array(
            offsets
                .filter((offset) => offset[3] > 0)
                .sort((a, b) => a[2] - b[2])
                .flat(),
        );
        this.steps = new Int32Array(this.offsets.length / 4);
    }

    public resize(width: number, depth: number): void {
        this.width = width;
        if (this.heights.length < width * depth) {
            this.heights = new Float64Array(width * depth);
        }
        for (let index = 0; index < this.steps.length; index++) {
            this.steps[index] = this.offsets[4 * index] + width * this.offsets[4 * index + 1];
        }
    }

    /** Lowers the cells of `part`, whose columns are in `heights`, to their distance from the ground. */
    public composite(level: FieldLevel, part: Box): void {
        const { margin, width } = this;
        const { data, limit, cellSize } = level;
        const { size } = level.window;
        const start = level.indexOf(part.min);
        // A slab of y is mostly all air or all ground, and then no column needs a search.
        this.boundPatch(width * (part.size(2) + 2 * margin));
        const isCut = part.min[1] < this.top && part.max[1] > this.bottom;
        for (let k = 0; k < part.size(2); k++) {
            for (let i = 0; i < width - 2 * margin; i++) {
                const column = i + margin + width * (k + margin);
                if (isCut) {
                    this.boundColumn(column);
                }
                const end = min(this.top, part.max[1]);
                for (let y = part.min[1], at = start + i + size * size * k; y < end; y++, at += size) {
                    const distance = y <= this.bottom ? -limit : this.distanceAt(column, y) * cellSize;
                    data[at] = min(data[at], max(distance, -limit));
                }
            }
        }
    }

    private boundPatch(count: number): void {
        let lowest = Infinity;
        let highest = -Infinity;
        for (let column = 0; column < count; column++) {
            lowest = min(lowest, this.heights[column]);
            highest = max(highest, this.heights[column]);
        }
        this.bottom = lowest - this.margin;
        this.top = highest + this.margin;
    }

    private boundColumn(column: number): void {
        const { heights, offsets, steps } = this;
        let bottom = Infinity;
        let top = -Infinity;
        for (let index = 0; index < steps.length; index++) {
            const height = heights[column + steps[index]];
            const reach = offsets[4 * index + 3];
            top = height + reach > top ? height + reach : top;
            bottom = height - reach < bottom ? height - reach : bottom;
        }
        this.bottom = bottom;
        this.top = top;
    }

    private distanceAt(column: number, y: number): number {
        const { heights, offsets, steps, width } = this;
        const side = y < heights[column] ? -1 : 1;
        // The nearest column's part that is on the other side of the surface.
        let best = Infinity;
        let nearest = 0;
        for (let index = 0; index < steps.length && offsets[4 * index + 2] < best; index++) {
            const squared = offsets[4 * index + 2] + positive(side * (y - heights[column + steps[index]])) ** 2;
            if (squared < best) {
                best = squared;
                nearest = index;
            }
        }

        // The surface between columns is nearer still. On a cliff, try the lines from that column to its neighbours.
        const at = column + steps[nearest];
        const x = -offsets[4 * nearest];
        const z = -offsets[4 * nearest + 1];
        const above = y - heights[at];
        for (let index = 1; index <= 8; index++) {
            const runX = offsets[4 * index];
            const runZ = offsets[4 * index + 1];
            const rise = heights[at + steps[index]] - heights[at];
            const along = clamp((x * runX + above * rise + z * runZ) / (offsets[4 * index + 2] + rise * rise), 0, 1);
            best = min(best, (x - along * runX) ** 2 + (above - along * rise) ** 2 + (z - along * runZ) ** 2);
        }

        // On a slope, try where that column's tangent plane is nearest.
        const slopeX = (heights[at + 1] - heights[at - 1]) / 2;
        const slopeZ = (heights[at + width] - heights[at - width]) / 2;
        const lift = (above - slopeX * x - slopeZ * z) / (1 + slopeX * slopeX + slopeZ * slopeZ);
        const footX = clamp(x + lift * slopeX, -1, 1);
        const footZ = clamp(z + lift * slopeZ, -1, 1);
        const footY = bilinear(heights, at, footX < 0 ? -1 : 1, footZ < 0 ? -width : width, abs(footX), abs(footZ));
        return side * sqrt(min(best, (x - footX) ** 2 + (y - footY) ** 2 + (z - footZ) ** 2));
    }
}
