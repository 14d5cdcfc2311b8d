import { Box } from "../box.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import type { Mapping } from "../mapping.js";
import { cellsInRange } from "./cell.js";

/** The range spans at most this many samples of the level that placement reads. A default terrain loads as many. */
const samplesInRange = 256;
const coarsestLevel = 22;

/** The most samples along a side of the box that a cell reads. */
export const largestBox = samplesInRange / cellsInRange + 3;

/** How cells lie over a source, at one scale of the terrain. */
export class CellGrid {
    public readonly mapping: Mapping;
    /** A cell's side, in samples of level 0, along x and y. */
    public readonly side: Float64Array;
    /** The one level that placement reads, so that it does not matter which others have arrived. */
    public readonly level: number;
    /** False for a terrain that is scaled down to next to nothing. */
    public readonly isUsable: boolean;

    private readonly extent: Box;

    /** @param face on a planet, the samples of the one face that is scattered on, with `max` included */
    public constructor(
        surface: EditedHeights,
        range: number,
        mapping: Mapping,
        public readonly face?: Box,
    ) {
        this.mapping = mapping.clone();
        this.side = mapping.scale.slice(0, 2).map((each) => range / cellsInRange / Math.abs(each));
        const level = Math.ceil(Math.log2((Math.max(...this.side) * cellsInRange) / samplesInRange));
        this.isUsable = level <= coarsestLevel;
        this.level = this.isUsable ? Math.max(level, 0) : 0;
        this.extent = surface.extent(this.level);
        for (let axis = 0; face && axis < 2; axis++) {
            this.extent.min[axis] = Math.floor(face.min[axis] / 2 ** this.level);
            this.extent.max[axis] = Math.ceil(face.max[axis] / 2 ** this.level) + 1;
        }
    }

    /** Turns a box of cells into the samples of `level` that it reads. Beyond the source's edge, that is none. */
    public toSamplesInPlace(box: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            const side = this.side[axis] / (1 << this.level);
            box.min[axis] = Math.floor(box.min[axis] * side);
            box.max[axis] = Math.floor(box.max[axis] * side) + 2;
        }
        box.intersectInPlace(this.extent);
        return box.size(0) > 1 && box.size(1) > 1 ? box : box.clear();
    }

    /** The samples of level 0 that lie between those of a box of `level`. */
    public areaToRef(box: Box, area: Box): Box {
        for (let axis = 0; axis < 2; axis++) {
            area.min[axis] = box.min[axis] * (1 << this.level);
            area.max[axis] = (box.max[axis] - 1) * (1 << this.level) + 1;
        }
        return area;
    }
}
