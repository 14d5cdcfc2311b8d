import { Box } from "./box.js";
import { clamp } from "./clamp.js";

/** How many of a box's layers across an axis hold at most `limit` cells; at least one. */
export function layersWithin(box: Box, axis: number, limit: number): number {
    return clamp(Math.floor((limit * box.size(axis)) / box.cellCount), 1, box.size(axis));
}

/** Works through one box, in pieces of any size: whole layers where they fit, else rows, else a part of a row. */
export class BoxCutter {
    /** What the last cut along each axis has left. */
    private readonly rests: Box[];

    public constructor(dimensions: number) {
        this.rests = Array.from({ length: dimensions }, () => new Box(dimensions));
    }

    public get isEmpty(): boolean {
        return this.nextAxis < 0;
    }

    /** Only while it is empty. */
    public start(box: Box): void {
        this.rests[box.dimensions - 1].copyFrom(box);
    }

    /** Takes the next piece, of at most `limit` cells but at least one, and says whether there was any. */
    public takeToRef(limit: number, piece: Box): boolean {
        let axis = this.nextAxis;
        if (axis < 0) {
            return false;
        }
        for (piece.copyFrom(this.rests[axis]); axis >= 0; axis--) {
            const rest = this.rests[axis].copyFrom(piece);
            rest.min[axis] = piece.max[axis] = piece.min[axis] + layersWithin(piece, axis, limit);
        }
        return true;
    }

    /** Forgets the cells outside `limits`. */
    public intersectInPlace(limits: Box): void {
        for (let axis = 0; axis < this.rests.length; axis++) {
            this.rests[axis].intersectInPlace(limits);
        }
    }

    public clear(): void {
        for (let axis = 0; axis < this.rests.length; axis++) {
            this.rests[axis].clear();
        }
    }

    private get nextAxis(): number {
        for (let axis = 0; axis < this.rests.length; axis++) {
            if (!this.rests[axis].isEmpty) {
                return axis;
            }
        }
        return -1;
    }
}
