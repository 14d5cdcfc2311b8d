import { Box } from "../box.js";
import { halvePoints } from "../resample.js";
import { SparseGrid } from "./sparseGrid.js";

/** A sparse grid of points, and the coarser levels that are filtered from it. */
export class SparsePyramid {
    public readonly finest = new SparseGrid();

    private readonly levels = [this.finest];

    /** @param extent gives the samples that a level has */
    public constructor(private readonly extent: (level: number) => Box) {}

    /** A level is made when it is first read. */
    public level(level: number): SparseGrid {
        if (!this.levels[level]) {
            const finer = this.level(level - 1);
            this.levels[level] = new SparseGrid();
            finer.forEachBlock((box) => this.filter(level, box));
        }
        return this.levels[level];
    }

    public write(box: Box, values: Float64Array): void {
        this.finest.write(box, values, box);
        for (let level = 1, changed = box; level < this.levels.length; level++) {
            changed = this.filter(level, changed);
        }
    }

    /** Brings a level up to date with a box of the next finer one, and returns the samples that this has touched. */
    private filter(level: number, { min, max }: Box): Box {
        const { floor } = Math;
        // One more than the filter reaches, for a last sample that continues the slope beyond the edge.
        const changed = new Box().set(
            floor(min[0] / 2),
            floor(min[1] / 2),
            floor(max[0] / 2) + 2,
            floor(max[1] / 2) + 2,
        );
        changed.intersectInPlace(this.extent(level));
        const finer = new Box()
            .set(2 * changed.min[0] - 2, 2 * changed.min[1] - 2, 2 * changed.max[0], 2 * changed.max[1])
            .intersectInPlace(this.extent(level - 1));
        const [left, bottom, width, height] = [finer.min[0] / 2, finer.min[1] / 2, finer.size(0), finer.size(1)];
        const halved = halvePoints(
            this.levels[level - 1].addTo(finer, new Float32Array(width * height)),
            width,
            height,
        );
        const within = new Box().set(left, bottom, left + (width >> 1) + 1, bottom + (height >> 1) + 1);
        this.levels[level].write(changed, halved, within);
        return changed;
    }
}
