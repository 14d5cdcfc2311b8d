import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Box } from "../core/box.js";
import type { HeightRange } from "../core/heightBounds.js";
import { PieceRanges } from "../core/ringDetail.js";
import { isInHole, maxPieces, piecesPerSide, type RingLayout } from "../core/ringLayout.js";
import { encodePiece } from "../shaders/rings.js";
import type { TextureClipmap } from "./textureClipmap.js";

/** Where each column of a ring's pieces, and then each row, starts and ends, in samples of level 0. */
const [starts, ends] = [new Float64Array(2 * piecesPerSide), new Float64Array(2 * piecesPerSide)];
const shifts = new Int32Array(2);
const area = new Box();
const whole = new Box(3);
const [low, high] = [new Vector3(), new Vector3()];

/** The pieces of a terrain's rings, finest first, each with the box in the world that it stays inside. */
export class RingPieces {
    /** How far a graph may move vertices, in world units, without their being culled too soon. */
    public margin = 0;
    public rings = 0;
    /** Pieces that the last pass drew. */
    public drawn = 0;

    private count = 0;
    /** The mesh's bounding box, in its own space. */
    private readonly bounds = new Box(3);
    private readonly ranges: PieceRanges[] = [];
    private readonly codes = new Int32Array(maxPieces);
    /** Each piece's centre, then its half size. */
    private readonly boxes = new Float64Array(6 * maxPieces);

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
                        this.add(
                            ring | encodePiece(0, column, row, 0, 0),
                            ranges.get(row * piecesPerSide + column, area),
                        );
                    }
                }
            }
        }
    }

    /** Writes the codes of the pieces in the current pass's view into `target`, and returns their number. */
    public cull(scene: Scene, target: Float32Array, start: number): number {
        const planes = scene.skipFrustumClipping ? null : scene.frustumPlanes;
        this.drawn = 0;
        for (let piece = 0; piece < this.count; piece++) {
            if (!planes || isBoxInView(this.boxes, 6 * piece, planes)) {
                target[start + this.drawn++] = this.codes[piece];
            }
        }
        return this.drawn;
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

    /** Fills `starts` and `ends`, and returns the part of a code that all of the ring's pieces share. */
    private cutRing(level: number, extent: Box): number {
        const { layout } = this;
        const cell = 1 << level;
        for (let axis = 0; axis < 2; axis++) {
            const focusCell = Math.floor(this.heights._stack.focus[axis] / cell);
            const corner = layout.corner(focusCell);
            const shift = (shifts[axis] = layout.holeShift(focusCell));
            for (let index = 0, at = axis * piecesPerSide; index < piecesPerSide; index++, at++) {
                // Odd vertices slide down by up to a cell.
                starts[at] = Math.max((corner + layout.cut(index, shift) - 1) * cell, extent.min[axis]);
                ends[at] = Math.min((corner + layout.cut(index + 1, shift)) * cell, extent.max[axis]);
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
