import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Box } from "../core/box.js";
import type { HeightRange } from "../core/heightBounds.js";
import { PieceRanges } from "../core/ringDetail.js";
import { isInHole, maxPieces, maxRings, piecesPerSide, type RingLayout } from "../core/ringLayout.js";
import { encodePiece, encodeQuarter } from "../shaders/rings.js";
import type { TextureClipmap } from "./textureClipmap.js";

/** Where each column of a ring's pieces, and then each row, starts and ends, in samples of level 0. */
const [starts, ends] = [new Float64Array(2 * piecesPerSide), new Float64Array(2 * piecesPerSide)];
const shifts = new Int32Array(2);
const area = new Box();
const quarterBox = new Float64Array(6);
const whole = new Box(3);
const [low, high] = [new Vector3(), new Vector3()];

const halvesAt = (level: number, line: number): number => 4 * (2 * piecesPerSide * level + line);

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
    /** The mesh's bounding box, in its own space. */
    private readonly bounds = new Box(3);
    private readonly ranges: PieceRanges[] = [];
    private readonly codes = new Int32Array(maxPieces);
    /** Each piece's centre, then its half size. */
    private readonly boxes = new Float64Array(6 * maxPieces);
    /** For each column and then each row of each ring, the world centre and half size of its two halves. */
    private readonly halves = new Float64Array(4 * 2 * piecesPerSide * maxRings);
    /** For each piece, where its column and its row start in `halves`. */
    private readonly places = new Int32Array(2 * maxPieces);

    public constructor(
        private readonly heights: TextureClipmap,
        private readonly layout: RingLayout,
    ) {}

    /** Lays out rings `finest` to `end` − 1, as far as they lie in `extent`. */
    public place(finest: number, end: number, extent: Box): void {
        this.count = 0;
        this.rings = Math.max(0, end - finest);
        for (let level = finest; level < end; level++) {
            const ranges = (this.ranges[level] ??= new PieceRanges(this.heights._stack, level));
            ranges.refresh();
            const ring = this.cutRing(level, extent);
            for (let row = 0; row < piecesPerSide; row++) {
                area.min[1] = starts[piecesPerSide + row];
                area.max[1] = ends[piecesPerSide + row];
                for (let column = 0; column < piecesPerSide && area.min[1] < area.max[1]; column++) {
                    area.min[0] = starts[column];
                    area.max[0] = ends[column];
                    if (area.min[0] < area.max[0] && (level === finest || !isInHole(column, row))) {
                        this.places[2 * this.count] = halvesAt(level, column);
                        this.places[2 * this.count + 1] = halvesAt(level, piecesPerSide + row);
                        this.add(
                            ring | encodePiece(0, column, row, 0, 0),
                            ranges.get(row * piecesPerSide + column, area),
                        );
                    }
                }
            }
        }
    }

    /**
     * Lists what is in the current pass's view in `target`, and returns the number of entries: quarters of pieces, or whole
     * pieces where the quarters would be too many.
     */
    public cull(scene: Scene, target: Float32Array, start: number): number {
        const planes = scene.skipFrustumClipping ? null : scene.frustumPlanes;
        const quarters = planes ? this.list(planes, true, target, start) : Infinity;
        const count = quarters <= maxPieces ? quarters : this.list(planes, false, target, start);
        this.patches = quarters <= maxPieces ? count : 4 * count;
        return count;
    }

    /** Keeps the mesh's bounding box around all the pieces, for shadow generators to fit their depth range to. */
    public enclose(mesh: Mesh): void {
        const { boxes, bounds } = this;
        const matrix = mesh.getWorldMatrix();
        let hasChanged = false;
        for (let axis = 0; axis < 3 && this.count > 0; axis++) {
            let start = Infinity;
            let end = -Infinity;
            for (let at = axis; at < 6 * this.count; at += 6) {
                start = Math.min(start, boxes[at] - boxes[at + 3]);
                end = Math.max(end, boxes[at] + boxes[at + 3]);
            }
            const scale = 1 / matrix.m[5 * axis];
            const middle = (0.5 * (start + end) - matrix.m[12 + axis]) * scale;
            // In coarse steps, so that a shadow map that is fitted to it does not swim.
            const half = 0.5 * (end - start) * Math.abs(scale);
            const step = 2 ** Math.ceil(Math.log2(half + 1) - 4);
            whole.min[axis] = Math.floor((middle - half) / step) * step;
            whole.max[axis] = Math.ceil((middle + half) / step) * step;
            hasChanged ||= whole.min[axis] !== bounds.min[axis] || whole.max[axis] !== bounds.max[axis];
        }
        if (hasChanged && Number.isFinite(whole.size(0) + whole.size(1) + whole.size(2))) {
            bounds.copyFrom(whole);
            const { min, max } = bounds;
            mesh.getBoundingInfo().reConstruct(
                low.set(min[0], min[1], min[2]),
                high.set(max[0], max[1], max[2]),
                matrix,
            );
        }
    }

    private list(planes: Plane[] | null, inQuarters: boolean, target: Float32Array, start: number): number {
        let count = 0;
        this.drawn = 0;
        for (let piece = 0; piece < this.count && count <= maxPieces; piece++) {
            if (planes && !isBoxInView(this.boxes, 6 * piece, planes)) {
                continue;
            }
            const before = count;
            for (let quarter = 0; quarter < (inQuarters ? 4 : 1); quarter++) {
                if (!inQuarters || isBoxInView(this.boxOfQuarter(piece, quarter), 0, planes!)) {
                    target[start + count++] = encodeQuarter(this.codes[piece], quarter);
                }
            }
            this.drawn += +(count > before);
        }
        return count;
    }

    /** A quarter has its piece's heights. The result is reused by the next call. */
    private boxOfQuarter(piece: number, quarter: number): Float64Array {
        for (let axis = 0; axis < 2; axis++) {
            const at = this.places[2 * piece + axis] + 2 * ((quarter >> axis) & 1);
            quarterBox[2 * axis] = this.halves[at];
            quarterBox[2 * axis + 3] = this.halves[at + 1];
        }
        quarterBox[1] = this.boxes[6 * piece + 1];
        quarterBox[4] = this.boxes[6 * piece + 4];
        return quarterBox;
    }

    /** Fills `starts`, `ends` and the ring's `halves`, and returns the part of a code that all of the ring's pieces share. */
    private cutRing(level: number, extent: Box): number {
        const { layout, halves } = this;
        const { origin, unit } = this.heights._frame;
        const cell = 1 << level;
        for (let axis = 0; axis < 2; axis++) {
            const focusCell = Math.floor(this.heights._stack.focus[axis] / cell);
            const corner = layout.corner(focusCell);
            const shift = (shifts[axis] = layout.holeShift(focusCell));
            for (let index = 0, at = axis * piecesPerSide; index < piecesPerSide; index++, at++) {
                // Odd vertices slide down by up to a cell.
                starts[at] = Math.max((corner + layout.cut(index, shift) - 1) * cell, extent.min[axis]);
                ends[at] = Math.min((corner + layout.cut(index + 1, shift)) * cell, extent.max[axis]);
                const middle = (corner + layout.cut(index, shift) + layout.patchSize) * cell;
                for (let half = 0, to = halvesAt(level, at); half < 2; half++, to += 2) {
                    const min = half ? Math.min(Math.max(middle - cell, starts[at]), ends[at]) : starts[at];
                    const max = half ? ends[at] : Math.max(Math.min(middle, ends[at]), starts[at]);
                    halves[to] = origin[2 * axis] + 0.5 * (min + max) * unit[2 * axis];
                    halves[to + 1] = 0.5 * (max - min) * Math.abs(unit[2 * axis]) + this.margin;
                }
            }
        }
        return encodePiece(level, 0, 0, shifts[0], shifts[1]);
    }

    private add(code: number, range: Readonly<HeightRange>): void {
        const { origin, unit } = this.heights._frame;
        const at = 6 * this.count;
        for (let axis = 0; axis < 3; axis++) {
            const min = axis === 1 ? range.min : area.min[axis >> 1];
            const max = axis === 1 ? range.max : area.max[axis >> 1];
            this.boxes[at + axis] = origin[axis] + 0.5 * (min + max) * unit[axis];
            this.boxes[at + 3 + axis] = 0.5 * (max - min) * Math.abs(unit[axis]) + this.margin;
        }
        this.codes[this.count++] = code;
    }
}

/** `boxes` holds a centre at `at`, and then a half size. */
export function isBoxInView(boxes: Float64Array, at: number, planes: readonly Plane[]): boolean {
    // The near plane is left out: the sides cull nearly as much, and a shadow pass draws what lies before it.
    for (let index = planes.length - 1; index > 0; index--) {
        const { normal, d } = planes[index];
        const { x, y, z } = normal;
        const centre = x * boxes[at] + y * boxes[at + 1] + z * boxes[at + 2] + d;
        if (centre + Math.abs(x) * boxes[at + 3] + Math.abs(y) * boxes[at + 4] + Math.abs(z) * boxes[at + 5] < 0) {
            return false;
        }
    }
    return true;
}
