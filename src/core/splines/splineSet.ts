import { Box } from "../box.js";
import type { MapPoint } from "../mapping.js";
import { grader } from "./grader.js";
import { areaOf, findPasses, passes, spot } from "./passes.js";
import { PieceIndex } from "./pieceIndex.js";
import { SplineSpace } from "./space.js";
import { cutIntoPieces, type IPiece } from "./span.js";
import type { ISplineRecord } from "./splineRecord.js";

const around = new Box();

/** All the splines of a terrain, in the form in which they are read. Reading allocates nothing. */
export class SplineSet {
    /** A planet puts its own here, before it has any splines. */
    public space = new SplineSpace();
    public readonly index = new PieceIndex();

    private readonly spans = new Map<number, Map<string, IPiece[]>>();
    private readonly prepared = new WeakMap<ISplineRecord, Map<string, IPiece[]>>();

    /** Does the slow part of `set` for a new spline ahead of time, and changes nothing. */
    public prepare(id: number, record: ISplineRecord): void {
        this.prepared.set(record, cutIntoPieces(id, record, this.space));
    }

    /** Sets or removes a spline, and returns the pieces that have come or gone. */
    public set(id: number, record?: ISplineRecord): IPiece[] {
        const before = this.spans.get(id);
        const after = record && (this.prepared.get(record) ?? cutIntoPieces(id, record, this.space, before));
        // The history keeps records, and does not count their pieces among its bytes.
        this.prepared.delete(record!);
        void (after ? this.spans.set(id, after) : this.spans.delete(id));
        const changed: IPiece[] = [];
        const toggle = (own: typeof before, others: typeof before): void =>
            own?.forEach((pieces, key) => {
                for (const piece of others?.has(key) ? [] : pieces) {
                    this.index.toggle(piece, own === after);
                    changed.push(piece);
                }
            });
        toggle(before, after);
        toggle(after, before);
        return changed;
    }

    public layOver(level: number, box: Box, heights: Float32Array): void {
        const { index } = this;
        const count = index.isEmpty ? 0 : index.collect(areaOf(level, box));
        if (count > 0) {
            grader.layOver(index.found, count, this.space, level, box, heights);
        }
    }

    /** Fills `passes` for a point of level 0, and returns how many there are. */
    public passesAt(point: MapPoint): number {
        const { index } = this;
        for (let axis = 0; axis < 2; axis++) {
            around.min[axis] = around.max[axis] = spot[axis] = point[axis];
        }
        spot[2] = 0;
        const count = index.collect(around);
        return count && findPasses(index.found, count, this.space);
    }

    /** Whether a point of level 0 is within a spline's width, or inside one that is filled. */
    public covers(point: MapPoint): boolean {
        let index = this.passesAt(point) - 1;
        while (index >= 0 && 2 * passes[index].distance > passes[index].span.style.width) {
            index--;
        }
        return index >= 0;
    }
}
