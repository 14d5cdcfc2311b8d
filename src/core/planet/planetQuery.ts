import type { Box } from "../box.js";
import { clamp } from "../clamp.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import { HeightQuery, type HeightCell } from "../heightQuery.js";
import type { MapPoint } from "../mapping.js";
import { dropOntoFacet } from "./facet.js";
import type { PlanetMapping } from "./planetMapping.js";

/** A point that is fewer cells than this beyond its face is on the edge. Less than a ray's step into the next cell. */
const rounding = 2e-7;

/** Reads the cells of a planet's atlas, at the levels whose samples lie on the faces' edges. */
export class PlanetQuery extends HeightQuery {
    public constructor(
        source: EditedHeights,
        protected readonly mapping: PlanetMapping,
        onThrow?: (error: Error) => void,
    ) {
        super(source, Math.log2(mapping.cube.cells), onThrow);
    }

    /** Gives a point the height of its cell. A coarse cell stands in for round ground, which its chords would cut under. */
    public dropInPlace(point: MapPoint, cell: HeightCell): MapPoint {
        cell.dropInPlace(point);
        if (cell.level === 0) {
            dropOntoFacet(this.mapping.body, this.mapping.cube, cell, point);
        }
        return point;
    }

    protected override cellAlong(point: MapPoint, axis: number, level: number): number {
        const { cube } = this.mapping;
        const middle = cube.middle(cube.faceAt(point[0], point[1]), axis);
        const [scale, half] = [1 / (1 << level), cube.cells / 2];
        const cell = super.cellAlong(point, axis, level);
        const isOnFace = Math.abs(point[axis] - middle) < half + rounding;
        return isOnFace ? clamp(cell, (middle - half) * scale, (middle + half) * scale - 1) : cell;
    }
}

/** Reads the ground as it is drawn: no lower than the sea, and as the ellipsoid where nothing has arrived. */
export class FloodedQuery extends PlanetQuery {
    /** Whether the last cell was read, and not guessed. */
    public wasAtHand = false;

    public override readCellToRef(point: MapPoint, finest: number, result: HeightCell): boolean {
        this.wasAtHand = super.readCellToRef(point, finest, result);
        this.flood(this.wasAtHand ? result.corners : result.corners.fill(0));
        return true;
    }

    public override readBox(box: Box, heights: Float32Array): boolean {
        const isAtHand = super.readBox(box, heights);
        this.flood(heights);
        return isAtHand;
    }

    private flood(heights: Float32Array): void {
        for (let at = 0; at < heights.length; at++) {
            heights[at] = Math.max(heights[at], this.mapping.seaLevel);
        }
    }
}
