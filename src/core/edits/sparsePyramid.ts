import { Box } from "../box.js";
import { GridMap } from "../gridMap.js";
import { halvePoints } from "../resample.js";
import { blockAt, blockSize } from "./blocks.js";
import { SparseGrid } from "./sparseGrid.js";

/** A sparse grid of points, and the coarser levels that are filtered from it. */
export class SparsePyramid {
    public readonly finest = new SparseGrid();

    private readonly levels = [this.finest];

    /**
     * @param bounds the samples that the finest level has
     * @param faces gives the parts of a level that are filtered apart, each with the part of the finer one that feeds it
     */
    public constructor(
        public readonly bounds: Box,
        private readonly faces: (level: number) => [face: Box, finer: Box][],
    ) {}

    /** A level is made when it is first read. */
    public level(level: number): SparseGrid {
        if (!this.levels[level]) {
            const blocks: Box[] = [];
            this.level(level - 1).blocks.forEach((_, column, row) => blocks.push(blockAt(column, row)));
            this.levels[level] = new SparseGrid();
            this.filterAll(level, blocks);
        }
        return this.levels[level];
    }

    /** Brings the coarser levels up to date with boxes of the finest. */
    public refresh(changed: Box[]): void {
        for (let level = 1; level < this.levels.length; level++) {
            changed = this.filterAll(level, changed);
        }
    }

    /** Takes boxes of the next finer level, and joins those that start in one block, so that each level has fewer. */
    private filterAll(level: number, boxes: Box[]): Box[] {
        const joined = new GridMap<Box>();
        for (const box of boxes) {
            const [column, row] = [0, 1].map((axis) => Math.floor(box.min[axis] / (2 * blockSize)));
            (joined.get(column, row) ?? joined.set(column, row, new Box())).encloseInPlace(box);
        }
        const changed: Box[] = [];
        for (const [face, finer] of this.faces(level)) {
            joined.forEach((box) => changed.push(this.filter(level, box, face, finer)));
        }
        return changed.filter((box) => !box.isEmpty);
    }

    /** Brings a level up to date with a box of the next finer one, and returns the samples that this has touched. */
    private filter(level: number, { min, max }: Box, face: Box, finerFace: Box): Box {
        const { floor } = Math;
        // One more than the filter reaches, for a last sample that continues the slope beyond the edge.
        const changed = new Box().set(
            floor(min[0] / 2),
            floor(min[1] / 2),
            floor(max[0] / 2) + 2,
            floor(max[1] / 2) + 2,
        );
        if (changed.intersectInPlace(face).isEmpty) {
            return changed;
        }
        const finer = new Box()
            .set(2 * changed.min[0] - 2, 2 * changed.min[1] - 2, 2 * changed.max[0], 2 * changed.max[1])
            .intersectInPlace(finerFace);
        const [left, bottom, width, height] = [finer.min[0] / 2, finer.min[1] / 2, finer.size(0), finer.size(1)];
        const halved = halvePoints(
            this.levels[level - 1].layOver(finer, new Float32Array(width * height)),
            width,
            height,
        );
        const within = new Box().set(left, bottom, left + (width >> 1) + 1, bottom + (height >> 1) + 1);
        this.levels[level].overwrite(changed, halved, within);
        return changed;
    }
}
