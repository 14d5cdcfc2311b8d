import { Box } from "../box.js";

/** Three coordinates in world units, in which a spline's curve is drawn and distances from it are measured. */
export type Position = ArrayLike<number>;

/** Where splines lie: here a plane, whose sample (x, y) is at (x, y, 0) times a spline's `unit`. */
export class SplineSpace {
    /** Of the ground's curvature. */
    public readonly radius: number = Infinity;

    /** The position of a spline's point. */
    public place(at: readonly number[], unit: readonly number[]): number[] {
        return [at[0] * unit[0], at[1] * unit[1], 0];
    }

    /** Writes the position of a point of level 0, before any `unit`, and returns its face. */
    public locate(point: Float64Array, result: Float64Array): number {
        result[0] = point[0];
        result[1] = point[1];
        return (result[2] = 0);
    }

    /** The shorter side of a cell of level 0. */
    public cellSize(unit: readonly number[]): number {
        return Math.min(unit[0], unit[1]);
    }

    /** For each face, the samples within `reach` of a line through some positions. */
    public boxesAround(line: Position[], reach: number, unit: readonly number[]): Box[] {
        const box = new Box();
        for (const axis of [0, 1]) {
            let [least, most] = [Infinity, -Infinity];
            for (const position of line) {
                least = Math.min(least, position[axis]);
                most = Math.max(most, position[axis]);
            }
            box.min[axis] = Math.floor((least - reach) / unit[axis]);
            box.max[axis] = Math.ceil((most + reach) / unit[axis]) + 1;
        }
        return [box];
    }

    /** Where the ground is curved: moves a position onto it. */
    public dropInPlace?(position: number[]): void;

    /** Where the ground is curved: the point of level 0 at a position. */
    public toMap?(position: Position): Float64Array;

    /** Where the ground is curved: the coordinate that changes least around a position. */
    public upAxisAt?(position: Position): number;
}

export const distanceBetween = (a: Position, b: Position): number =>
    Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
