// A spline as the history and saved files hold it. A record never changes.
import { check, checkInteger, checkPositive } from "../checks.js";
import { distanceBetween, type SplineSpace } from "./space.js";

export interface IControlPoint {
    /** In samples of level 0. On a planet, its longitude and latitude. */
    readonly at: readonly number[];
    /** In the source's units. Absent until it is fitted. */
    readonly height?: number;
    readonly isGiven?: boolean;
    /** The way to the next point is cut into equal legs. These are the grades of all but the last, in `gradeSteps`. */
    readonly grades?: readonly number[];
}

/** A caller's point: where it is, and any height that it has in world units, with that member's name for messages. */
export interface IReadPoint {
    readonly at: number[];
    readonly height?: number;
    readonly heightName: string;
}

/** Lengths are in world units, as the terrain was scaled when the spline was last set. */
export interface ISplineStyle {
    /** World units in a step along x, along y and up, at that time. All 1 on a planet. */
    readonly unit: readonly number[];
    readonly width: number;
    readonly falloff: number;
    readonly depth?: number;
    readonly maxGrade?: number;
    readonly paint?: string;
    readonly closed?: boolean;
    readonly filled?: boolean;
}

export interface ISplineRecord extends ISplineStyle {
    readonly points: readonly IControlPoint[];
}

/** All that a caller has said of a point. */
export const keyOfPoint = ({ at, height, isGiven }: IControlPoint): string => `${at} ${isGiven && height}`;

/** The steps in a grade of 1. */
export const gradeSteps = 1024;

/** The curve from one point to the next. */
export interface IStretch {
    readonly from: number[];
    readonly to: number[];
    /** The curve's directions at those two. */
    readonly leaving: number[];
    readonly arriving: number[];
    readonly chord: number;
}

/** Gives the three numbers from `first` on a length of 1, unless they have none. */
export function normalizeInPlace(numbers: number[], first = 0): number[] {
    const length = Math.sqrt(numbers[first] ** 2 + numbers[first + 1] ** 2 + numbers[first + 2] ** 2) || 1;
    for (let at = first; at < first + 3; at++) {
        numbers[at] /= length;
    }
    return numbers;
}

/**
 * The curve passes a point in the direction from the one before to the one after, so long straights stay straight.
 * A filled shape has corners there.
 */
export function stretchesOf({ points, unit, closed, filled }: ISplineRecord, space: SplineSpace): IStretch[] {
    const positions = points.map(({ at }) => space.place(at, unit));
    const beside = (index: number, step: number): number[] =>
        positions[closed ? (index + step + points.length) % points.length : index + step] ?? positions[index];
    const directionAt = (index: number, back: number, ahead: number): number[] =>
        normalizeInPlace(beside(index, ahead).map((part, axis) => part - beside(index, back)[axis]));
    return positions.slice(0, closed ? undefined : -1).map((from, index) => ({
        from,
        to: beside(index, 1),
        leaving: directionAt(index, filled ? 0 : -1, 1),
        arriving: directionAt((index + 1) % points.length, -1, filled ? 0 : 1),
        chord: distanceBetween(from, beside(index, 1)),
    }));
}

export const checkPointCount = (count: number, { closed, filled }: Partial<ISplineStyle>): void =>
    checkInteger("The number of points", count, closed ? 3 : 2, filled ? 256 : 4096);

export function checkSpline(record: ISplineRecord, space: SplineSpace): ISplineRecord {
    const { width, falloff, depth = 0, maxGrade = 0, closed = false, filled = false } = record;
    checkPositive("width", width);
    for (const [name, value] of Object.entries({ width, falloff, depth, maxGrade })) {
        const most = Math.min(space.radius / 8, 1e9);
        check(typeof value === "number" && value >= 0 && value <= most, name, `a number from 0 to ${most}`, value);
    }
    check(typeof closed === "boolean", "closed", "true or false", closed);
    check(
        filled === false || (filled === closed && !depth),
        "filled",
        "false, unless closed and with no depth",
        filled,
    );
    let length = 0;
    stretchesOf(record, space).forEach(({ chord }, index) => {
        const way = `The distance from points[${index}] to points[${(index + 1) % record.points.length}]`;
        check(chord > 1e-6, way, "above 0 (leave a repeated point out)", chord);
        check(chord <= space.radius, way, "at most the planet's radius", chord);
        length += chord;
    });
    const longest = Math.min(200_000 * width, filled ? space.radius : Infinity);
    check(length <= longest, "The length of this spline", `at most ${longest} (split it, or widen it)`, length);
    return record;
}

/** Whether it has all its heights. One is enough for a shape that is filled. */
export const isFitted = ({ points, filled }: ISplineRecord): boolean =>
    points[filled ? "some" : "every"](({ height }) => height !== undefined);
