// Gives a spline the heights that its caller left out. Loaded when it is first needed.
import { clamp } from "../clamp.js";
import type { EditedHeights } from "../edits/editedHeights.js";
import type { IWaiting } from "../edits/orderedEdits.js";
import type { MapPoint } from "../mapping.js";
import { isSliceOver, nextSliceAsync } from "../slices.js";
import { gradeLine, runsBetweenPins, type IStation } from "./gradeLine.js";
import { readGroundAsync } from "./groundAlong.js";
import { passes } from "./passes.js";
import type { SplineSpace } from "./space.js";
import { trace } from "./span.js";
import { gradeSteps, keyOfPoint, stretchesOf } from "./splineRecord.js";
import type { IControlPoint, ISplineRecord, IStretch } from "./splineRecord.js";
import type { SplineSet } from "./splineSet.js";

/** A leg is at most this many widths long, or cells if those are wider. Shorter bumps are smoothed away. */
const legWidths = 4;
/** How often along a leg other splines are looked for. */
const probesPerLeg = 16;

/** The stations from one point up to the next. */
interface IFitted {
    readonly stations: IStation[];
    /** The point of level 0 at a number of legs along. Absent where heights are not fitted. */
    readonly pointAt?: (legs: number) => MapPoint;
}

/** @param old what the spline was, whose heights are kept wherever its curve stays as it is */
export async function fitAsync(
    id: number,
    record: ISplineRecord,
    old: ISplineRecord | undefined,
    heights: EditedHeights,
    waiting: IWaiting,
): Promise<ISplineRecord> {
    // Where tiles are at hand, all the fits that wait would otherwise be one task.
    if (isSliceOver()) {
        await nextSliceAsync();
    }
    const { space } = heights.splines;
    const twins = findTwins(record, old);
    const { points, unit, width, maxGrade, filled } = record;
    if (filled && twins.some((twin) => twin >= 0)) {
        const { height } = old!.points.find((point) => point.height !== undefined)!;
        return { ...record, points: points.map(({ at }) => ({ at, height })) };
    }
    const stretches = stretchesOf(record, space);
    const cell = space.cellSize(unit);
    const leg = legWidths * Math.max(width, cell);
    // Rounding a grade can add a step to it.
    const limit = Math.max((maxGrade ?? 1e9) - 1 / gradeSteps, 0);
    const kept = findKept(record, stretches, twins, old, space);
    let spans = layStations(record, stretches, kept, leg, space);
    while (giveRoom(spans, kept, limit)) {
        spans = layStations(record, stretches, kept, leg, space);
    }

    const stations = spans.flatMap((span) => span.stations);
    const read = spans.flatMap(({ stations, pointAt }) =>
        pointAt ? stations.map((station, legs) => ({ station, point: pointAt(legs) })) : [],
    );
    const level = Math.floor(clamp(Math.log2(Math.min(leg / 2, space.radius / 8) / cell), 0, 20));
    const places = read.map(({ point }) => point);
    const ground = await readGroundAsync(heights, level, places, waiting);
    if (filled) {
        const height = Math.fround(ground.reduce((sum, each) => sum + each) / ground.length);
        return { ...record, points: points.map(({ at }) => ({ at, height })) };
    }
    read.forEach(({ station }, at) => (station.ground = ground[at]));
    stations.forEach((station) => (station.ground ??= station.pin));
    if (!record.depth) {
        meetOthers(id, spans, heights.splines);
    }
    const line = gradeLine(stations, limit);
    let first = 0;
    const fitted = points.map((point, index): IControlPoint => {
        const { stations, pointAt } = spans[index];
        const own = line.slice(first, (first += stations.length));
        const height = stations[0].pin ?? Math.fround(own[0]);
        const steps = own.map((each) => Math.round(((each - height) / stations[0].run) * gradeSteps));
        const grades = pointAt ? steps.slice(1).map((step, at) => step - steps[at] || 0) : kept[index]?.from.grades;
        return { ...point, height, grades };
    });
    return { ...record, points: fitted };
}

/** For each point, the index of the old one that it is, or −1. */
function findTwins(record: ISplineRecord, old?: ISplineRecord): number[] {
    const rulesOf = (of?: ISplineRecord): string => `${[of?.unit, of?.maxGrade, !of?.filled]}`;
    const before = rulesOf(old) === rulesOf(record) ? old!.points.map(keyOfPoint) : [];
    let next = 0;
    return record.points.map(keyOfPoint).map((key) => {
        // A curve can come through one place twice.
        const twin = before[next] === key ? next : before.indexOf(key);
        next = twin < 0 ? next : twin + 1;
        return twin;
    });
}

type Kept = { from: IControlPoint; to: IControlPoint } | undefined;

/** For each stretch whose curve is as it was, its old ends. */
function findKept(
    { points, filled }: ISplineRecord,
    stretches: IStretch[],
    twins: number[],
    old: ISplineRecord | undefined,
    space: SplineSpace,
): Kept[] {
    const before = old && !filled ? stretchesOf(old, space) : [];
    return stretches.map((stretch, index) => {
        const [from, to] = [twins[index], twins[(index + 1) % points.length]];
        const isSame = to >= 0 && JSON.stringify(before[from]) === JSON.stringify(stretch);
        return isSame ? { from: old!.points[from], to: old!.points[to] } : undefined;
    });
}

/** One entry for each point. A stretch that is kept, or has both its heights given, is one station. */
function layStations(
    { points, unit, width, closed }: ISplineRecord,
    stretches: IStretch[],
    kept: Kept[],
    leg: number,
    space: SplineSpace,
): IFitted[] {
    const follow = (stretch: IStretch, legs: number): ((along: number) => MapPoint) => {
        let line: number[][];
        return (along) => {
            line ??= trace(stretch, width, space);
            const way = (along / legs) * line.at(-1)![6];
            let [low, high] = [0, line.length - 1];
            while (high - low > 1) {
                const middle = (low + high) >> 1;
                [low, high] = line[middle][6] > way ? [low, middle] : [middle, high];
            }
            const share = (way - line[low][6]) / (line[high][6] - line[low][6]) || 0;
            const position = [0, 1, 2].map((axis) => line[low][axis] + share * (line[high][axis] - line[low][axis]));
            return space.toMap?.(position) ?? Float64Array.of(position[0] / unit[0], position[1] / unit[1]);
        };
    };
    return points.map(({ height, isGiven }, index) => {
        const pin = height ?? kept[index]?.from.height ?? (closed ? kept.at(index - 1) : kept[index - 1])?.to.height;
        const stretch = stretches[index];
        if (!stretch) {
            const end = follow(stretches[index - 1], 1);
            return { stations: [{ run: Infinity, pin }], pointAt: pin === undefined ? () => end(1) : undefined };
        }
        if (kept[index] || (isGiven && points[(index + 1) % points.length].isGiven)) {
            return { stations: [{ run: stretch.chord / unit[2], pin }] };
        }
        const legs = Math.ceil(stretch.chord / leg);
        const run = stretch.chord / legs / unit[2];
        const stations = Array.from({ length: legs }, (_, at) => ({ run, pin: at > 0 ? undefined : pin }));
        return { stations, pointAt: follow(stretch, legs) };
    });
}

/** Where kept heights are too far apart for the way that is now between them, gives up the next ones. Says if it did. */
function giveRoom(spans: IFitted[], kept: Kept[], limit: number): boolean {
    const owners = spans.flatMap(({ stations }, index) => stations.map(() => index));
    let hasChanged = false;
    for (const { indices, length, rise } of runsBetweenPins(spans.flatMap(({ stations }) => stations))) {
        const ends = [(owners[indices[0]] + spans.length - 1) % spans.length, owners[indices.at(-1)!]];
        ends.forEach((index, side) => {
            const end = side ? kept[index]?.from : kept[index]?.to;
            // Half a step is what the last fit's rounding can have added.
            if (end && !end.isGiven && Math.abs(rise) > (limit + 0.5 / gradeSteps) * length) {
                kept[index] = undefined;
                hasChanged = true;
            }
        });
    }
    return hasChanged;
}

/** Has both ends of each leg that runs onto another spline wish for that one's height. Rivers are left out. */
function meetOthers(id: number, spans: IFitted[], splines: SplineSet): void {
    const nearest = new Map<IStation, number>();
    spans.forEach(({ stations, pointAt }, index) => {
        const ends = [...stations, spans[(index + 1) % spans.length].stations[0]];
        const probes = stations[0].run < Infinity ? stations.length * probesPerLeg : -1;
        for (let probe = 0; pointAt && probe <= probes; probe++) {
            const legs = probe / probesPerLeg;
            const count = splines.passesAt(pointAt(legs));
            const [met] = passes
                .slice(0, count)
                .filter(({ span, distance }) => span.id !== id && !span.style.depth && distance <= span.style.width)
                .sort((a, b) => a.distance - b.distance || a.height - b.height);
            for (const at of met ? [Math.floor(legs), Math.ceil(legs)] : []) {
                // The nearer to the other's middle the better, and then the nearer to the station.
                const miss = (4 * met.distance) / met.span.style.width + Math.abs(at - legs);
                if (miss < (nearest.get(ends[at]) ?? Infinity)) {
                    nearest.set(ends[at], miss);
                    ends[at].wish = met.height;
                }
            }
        }
    });
}
