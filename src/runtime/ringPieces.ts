import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { clamp } from "../core/clamp.js";
import { Box } from "../core/box.js";
import { PieceRanges } from "../core/ringDetail.js";
import { isInHole, maxPieces, piecesPerSide, type RingLayout } from "../core/ringLayout.js";
import { encodePiece, encodeQuarter, levelOfPiece } from "../shaders/rings.js";
import type { IBoundsList } from "./boundsList.js";
import type { Chart } from "./chart.js";

/** Where each column of a ring's pieces, and then each row, starts, is halved and ends, in samples of level 0. */
const [starts, middles, ends] = [0, 1, 2].map(() => new Float64Array(2 * piecesPerSide));
const shifts = new Int32Array(2);
const area = new Box();
const box = new Box(3);

/** The pieces of a terrain's rings, finest first, each with the box in the world that it stays inside. */
export class RingPieces {
    /** How far a graph may move vertices, in world units, without their being culled too soon. */
    public margin = 0;
    public rings = 0;
    /** Pieces that the last pass drew. */
    public drawn = 0;
    /** Quarters of pieces that it drew, each an instance of the patch. */
    public patches = 0;

    private count = 0;
    private readonly ranges: PieceRanges[] = [];
    private readonly codes = new Int32Array(maxPieces);
    private readonly pieces: IBoundsList;
    /** For each piece: where it starts, is halved and ends along each axis, and its lowest and highest height. */
    private readonly cuts = new Float64Array(8 * maxPieces);
    private readonly hasQuarters = new Uint8Array(maxPieces);
    /** Four to a piece, each with its piece's heights. Found when a pass first sees the piece. */
    private readonly quarters: IBoundsList;

    public constructor(
        private readonly chart: Chart,
        private readonly layout: RingLayout,
    ) {
        this.pieces = chart.createBounds(maxPieces);
        this.quarters = chart.createBounds(4 * maxPieces);
    }

    /** Lays out rings `finest` to `end` − 1, as far as they lie in `extent`. */
    public place(finest: number, end: number, extent: Box): void {
        this.count = 0;
        this.rings = Math.max(0, end - finest);
        for (let level = finest; level < end; level++) {
            const ranges = (this.ranges[level] ??= new PieceRanges(this.chart.stack, level));
            ranges.refresh();
            const ring = this.cutRing(level, extent);
            for (let row = 0; row < piecesPerSide; row++) {
                area.min[1] = starts[piecesPerSide + row];
                area.max[1] = ends[piecesPerSide + row];
                for (let column = 0; column < piecesPerSide && area.min[1] < area.max[1]; column++) {
                    area.min[0] = starts[column];
                    area.max[0] = ends[column];
                    if (area.min[0] < area.max[0] && (level === finest || !isInHole(column, row))) {
                        const range = ranges.get(row * piecesPerSide + column, area);
                        box.min[2] = range.min;
                        box.max[2] = range.max;
                        this.add(column, piecesPerSide + row);
                        this.codes[this.count++] = ring | encodePiece(0, column, row, 0, 0);
                    }
                }
            }
        }
    }

    /**
     * Lists what is in the current pass's view in `target`, and returns the number of entries: quarters of pieces, or whole
     * pieces where the quarters would be too many.
     */
    public cull(scene: Scene, camera: Camera | null, target: Float32Array, start: number): number {
        const culls = !scene.skipFrustumClipping;
        if (culls) {
            this.pieces.aim(scene.frustumPlanes, camera);
            this.quarters.aim(scene.frustumPlanes, camera);
        }
        const quarters = culls ? this.list(culls, true, target, start) : Infinity;
        const count = quarters <= maxPieces ? quarters : this.list(culls, false, target, start);
        this.patches = quarters <= maxPieces ? count : 4 * count;
        return count;
    }

    /** Widens a box in the world to all the pieces. */
    public enclose(result: Box): void {
        this.pieces.enclose(this.count, result);
    }

    private list(culls: boolean, inQuarters: boolean, target: Float32Array, start: number): number {
        let count = 0;
        this.drawn = 0;
        for (let piece = 0; piece < this.count && count <= maxPieces; piece++) {
            if (culls && !this.pieces.isInView(piece)) {
                continue;
            }
            const before = count;
            if (inQuarters && !this.hasQuarters[piece]) {
                this.cutQuarters(piece);
            }
            for (let quarter = 0; quarter < (inQuarters ? 4 : 1); quarter++) {
                if (!inQuarters || this.quarters.isInView(4 * piece + quarter)) {
                    target[start + count++] = encodeQuarter(this.codes[piece], quarter);
                }
            }
            this.drawn += +(count > before);
        }
        return count;
    }

    /** Fills `starts`, `middles` and `ends`, and returns the part of a code that all of the ring's pieces share. */
    private cutRing(level: number, extent: Box): number {
        const { layout } = this;
        const cell = 1 << level;
        for (let axis = 0; axis < 2; axis++) {
            const focusCell = Math.floor(this.chart.demand.center[axis] / cell);
            const corner = layout.corner(focusCell);
            const shift = (shifts[axis] = layout.holeShift(focusCell));
            for (let index = 0, at = axis * piecesPerSide; index < piecesPerSide; index++, at++) {
                // Odd vertices slide down by up to a cell.
                starts[at] = Math.max((corner + layout.cut(index, shift) - 1) * cell, extent.min[axis]);
                middles[at] = (corner + layout.cut(index, shift) + layout.patchSize) * cell;
                ends[at] = Math.min((corner + layout.cut(index + 1, shift)) * cell, extent.max[axis]);
            }
        }
        return encodePiece(level, 0, 0, shifts[0], shifts[1]);
    }

    /** Keeps the next piece, with the heights that `box` has. */
    private add(column: number, row: number): void {
        const { cuts, count } = this;
        this.pieces.set(count, box.set(starts[column], starts[row], ends[column], ends[row]), this.margin);
        this.hasQuarters[count] = 0;
        for (let axis = 0, to = 8 * count; axis < 2; axis++, to += 3) {
            const at = axis ? row : column;
            cuts[to] = starts[at];
            cuts[to + 1] = middles[at];
            cuts[to + 2] = ends[at];
        }
        cuts[8 * count + 6] = box.min[2];
        cuts[8 * count + 7] = box.max[2];
    }

    private cutQuarters(piece: number): void {
        const { cuts } = this;
        const cell = 1 << levelOfPiece(this.codes[piece]);
        this.hasQuarters[piece] = 1;
        box.min[2] = cuts[8 * piece + 6];
        box.max[2] = cuts[8 * piece + 7];
        for (let quarter = 0; quarter < 4; quarter++) {
            for (let axis = 0, at = 8 * piece; axis < 2; axis++, at += 3) {
                const isHigh = (quarter >> axis) & 1;
                box.min[axis] = isHigh ? clamp(cuts[at + 1] - cell, cuts[at], cuts[at + 2]) : cuts[at];
                box.max[axis] = isHigh ? cuts[at + 2] : clamp(cuts[at + 1], cuts[at], cuts[at + 2]);
            }
            this.quarters.set(4 * piece + quarter, box, this.margin);
        }
    }
}
