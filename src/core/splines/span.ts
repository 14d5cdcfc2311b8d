// From a spline's record to short straight segments, and the heights along them.
import type { Box } from "../box.js";
import { clamp } from "../clamp.js";
import { distanceBetween, type SplineSpace } from "./space.js";
import { gradeSteps, normalizeInPlace, stretchesOf } from "./splineRecord.js";
import type { ISplineRecord, ISplineStyle, IStretch } from "./splineRecord.js";

/** A vertex is a position, the curve's direction there, and the way to it from the start of its span. */
export const vertexLength = 7;

/** One stretch of a spline, or the inside of one that is filled. It never changes. */
export interface ISpan {
    /** The spline's. */
    readonly id: number;
    readonly style: ISplineStyle;
    readonly vertices: Float64Array;
    /** For each leg, the four coefficients of its height. */
    readonly profile: number[];
    /** Whether it has a round cap at its start, and at its end. */
    readonly isFirst?: boolean;
    readonly isLast?: boolean;
    /** For an inside: the coordinate to leave out, to see it from above. */
    readonly upAxis?: number;
}

/** A few segments of a span, and the samples of one face that they can change. */
export interface IPiece {
    readonly span: ISpan;
    /** Indices of `vertices`. */
    readonly first: number;
    readonly last: number;
    readonly face: number;
    readonly box: Box;
}

/** How many segments a stretch takes, to stay within 1/256 of its width of the true curve. */
function countSegments({ from, to, leaving, arriving, chord }: IStretch, width: number, radius: number): number {
    const straight = normalizeInPlace(to.map((part, axis) => part - from[axis]));
    const turn = distanceBetween(straight, leaving) + distanceBetween(straight, arriving);
    return Math.ceil(Math.sqrt((32 * chord * (4 * turn + chord / radius)) / width) + 4 * turn) || 1;
}

/** The vertices of a stretch, in a multiple of `parts` segments. Two stretches have the same bits where they meet. */
export function trace(stretch: IStretch, width: number, space: SplineSpace, parts = 1): number[][] {
    const { from, to, leaving, arriving, chord } = stretch;
    const count = parts * Math.ceil(countSegments(stretch, width, space.radius) / parts);
    const cubics = from.map((start, axis) => cubic(start, to[axis], chord * leaving[axis], chord * arriving[axis]));
    const vertices = [[...from, ...leaving, 0]];
    for (let index = 1; index <= count; index++) {
        const t = index / count;
        const vertex = t < 1 ? vertexAt(cubics, t, space) : [...to, ...arriving, 0];
        vertex[6] = vertices[index - 1][6] + distanceBetween(vertex, vertices[index - 1]);
        vertices.push(vertex);
    }
    return vertices;
}

/** A load makes these by the hundred thousand, so it allocates nothing else. */
function vertexAt(cubics: number[][], t: number, space: SplineSpace): number[] {
    const vertex = [NaN, NaN, NaN, NaN, NaN, NaN, NaN];
    for (let axis = 0; axis < 3; axis++) {
        const { 0: a, 1: b, 2: c, 3: d } = cubics[axis];
        vertex[axis] = a + t * (b + t * (c + t * d));
        vertex[3 + axis] = b + t * (2 * c + 3 * t * d);
    }
    space.dropInPlace?.(vertex);
    return normalizeInPlace(vertex, 3);
}

function cubic(from: number, to: number, leaving: number, arriving: number): number[] {
    return [from, leaving, 3 * (to - from) - 2 * leaving - arriving, leaving + arriving - 2 * (to - from)];
}

/** Heights that change smoothly, overshoot no leg's ends, and are no steeper than `maxGrade` unless their leg is. */
function profilesOf({ points, unit, maxGrade = Infinity, closed }: ISplineRecord, stretches: IStretch[]): number[][] {
    const legs = stretches.map(({ chord }, index) => {
        const { height, grades = [] } = points[index];
        const run = chord / (grades.length + 1) / unit[2];
        const heights = [height!];
        grades.forEach((grade, leg) => heights.push(heights[leg] + (grade / gradeSteps) * run));
        heights.push(points[(index + 1) % points.length].height!);
        return { run, heights, grades: heights.slice(1).map((next, leg) => (next - heights[leg]) / run) };
    });
    return legs.map(({ run, heights, grades }, index) => {
        const before = (closed ? legs.at(index - 1) : legs[index - 1])?.grades.at(-1);
        const after = legs[closed ? (index + 1) % legs.length : index + 1]?.grades[0];
        return grades.flatMap((grade, leg) => {
            const room = 2 * Math.max(maxGrade - Math.abs(grade), 0);
            const towards = (other = grade): number =>
                run * clamp(other * grade > 0 ? (2 * other * grade) / (other + grade) : 0, grade - room, grade + room);
            const [leaving, arriving] = [grades[leg - 1] ?? before, grades[leg + 1] ?? after].map(towards);
            return cubic(heights[leg], heights[leg + 1], leaving, arriving);
        });
    });
}

/** The pieces of each span, under a key that is all that they depend on. Those that `known` has are not made again. */
export function cutIntoPieces(
    id: number,
    record: ISplineRecord,
    space: SplineSpace,
    known?: Map<string, IPiece[]>,
): Map<string, IPiece[]> {
    const { points, ...style } = record;
    const { width, falloff, unit, closed, filled } = style;
    const stretches = stretchesOf(record, space);
    const given = points.flatMap(({ height }) => height ?? []);
    const level = [given.reduce((sum, height) => sum + height) / given.length, 0, 0, 0];
    const profiles = filled ? stretches.map(() => level) : profilesOf(record, stretches);
    const pieces = new Map<string, IPiece[]>();
    const add = (own: IStretch[], shape: Omit<ISpan, "id" | "style" | "vertices">): void => {
        const key = JSON.stringify([own, shape, style]);
        const make = (): IPiece[] => {
            const isInside = own.length > 1;
            const parts = isInside ? 1 : Math.ceil(own[0].chord / (4 * (width + falloff)));
            const line = own.flatMap((stretch) => trace(stretch, width, space, parts));
            const vertices = new Float64Array(line.length * vertexLength);
            for (let at = 0; at < vertices.length; at++) {
                vertices[at] = line[(at / vertexLength) | 0][at % vertexLength];
            }
            const span = { id, style, vertices, ...shape };
            const count = (line.length - 1) / parts;
            return Array.from({ length: parts }, (_, part) => part * count).flatMap((start) =>
                space.boxesAround(line.slice(start, start + count + 1), width / 2 + falloff, unit).map((box, face) => ({
                    span,
                    first: start * vertexLength,
                    last: (start + count) * vertexLength,
                    face,
                    box,
                })),
            );
        };
        pieces.set(key, known?.get(key) ?? make().filter(({ box }) => !box.isEmpty));
    };
    stretches.forEach((stretch, index) =>
        add([stretch], {
            profile: profiles[index],
            isFirst: filled || (!closed && index === 0),
            isLast: filled || (!closed && index === stretches.length - 1),
        }),
    );
    if (filled) {
        add(stretches, { profile: level, upAxis: space.upAxisAt?.(stretches[0].from) ?? 2 });
    }
    return pieces;
}
