// The heights of a line of stations: near the ground, smooth, and no steeper than a limit.
import { clamp } from "../clamp.js";

export interface IStation {
    /** The way to the next station, in units of height. The last of an open line has none. */
    readonly run: number;
    /** A height that it must have. */
    pin?: number;
    /** A height that it should have, as far as the pins and the limit allow. */
    wish?: number;
    ground?: number;
}

/** How steeply a line leaves its course for a height that it should have. */
const rampGrade = 0.1;

/** The highest line that is nowhere above `tops`, and no steeper than `limit`. With `sign` −1, the lowest above them. */
function envelope(stations: IStation[], tops: (number | undefined)[], limit: number, sign: number): number[] {
    const line = tops.map((top) => (top === undefined ? Infinity : sign * top));
    const count = line.length;
    const riseAfter = (at: number): number => (stations[at].run < Infinity ? limit * stations[at].run : Infinity);
    // Twice round, for a closed line.
    for (let turn = 0; turn < 2 * count; turn++) {
        const [at, next] = [turn % count, (turn + 1) % count];
        line[next] = Math.min(line[next], line[at] + riseAfter(at));
    }
    for (let turn = 2 * count - 1; turn >= 0; turn--) {
        const [at, next] = [turn % count, (turn + 1) % count];
        line[at] = Math.min(line[at], line[next] + riseAfter(at));
    }
    return line.map((height) => sign * height);
}

/** The lowest and the highest that each station can be, to reach some heights within the limit. */
function boundsFor(stations: IStation[], heights: (number | undefined)[], limit: number): number[][] {
    return [-1, 1].map((sign) => envelope(stations, heights, limit, sign));
}

/** Halfway between the line within the limit that only fills, and the one that only cuts. */
function limited(stations: IStation[], heights: (number | undefined)[], limit: number): number[] {
    const [filling, cutting] = boundsFor(stations, heights, limit);
    return filling.map((fill, at) => (fill + cutting[at]) / 2);
}

/** Moves a line within reach of some heights. Between two that are too far apart for the limit, it goes halfway. */
function within(line: number[], [lows, highs]: number[][]): number[] {
    return line.map((height, at) =>
        lows[at] > highs[at] ? (lows[at] + highs[at]) / 2 : clamp(height, lows[at], highs[at]),
    );
}

/** Each run of stations with no pin, as their indices with those of the pins at both ends. */
export function runsBetweenPins(stations: IStation[]): { indices: number[]; length: number; rise: number }[] {
    return stations.flatMap(({ pin }, first) => {
        const indices = [first];
        let length = 0;
        while (pin !== undefined && length < Infinity) {
            length += stations[indices.at(-1)!].run;
            const next = (indices.at(-1)! + 1) % stations.length;
            indices.push(next);
            if (stations[next].pin !== undefined) {
                return length < Infinity && indices.length > 2
                    ? { indices, length, rise: stations[next].pin - pin }
                    : [];
            }
        }
        return [];
    });
}

export function gradeLine(stations: IStation[], limit: number): number[] {
    const rough = limited(
        stations,
        stations.map(({ ground }) => ground),
        limit,
    );
    const smooth = rough.map((height, at) => {
        const [before, after] = [(at + rough.length - 1) % rough.length, (at + 1) % rough.length];
        const [back, ahead] = [stations[before].run, stations[at].run];
        const bend = (rough[after] - height) / ahead - (height - rough[before]) / back;
        // Each leg's grade becomes a mean of its own and its neighbours', so the limit still holds.
        return back + ahead < Infinity && Number.isFinite(bend) ? height + (bend * Math.min(back, ahead)) / 4 : height;
    });
    const wishes = stations.map(({ wish }) => wish);
    const gaps = stations
        .map(({ pin, wish }, at) => (pin ?? wish ?? NaN) - smooth[at])
        .map((gap) => (Number.isNaN(gap) ? undefined : gap));
    const ramps = within(Array(stations.length).fill(0), boundsFor(stations, gaps, rampGrade));
    const ramped = smooth.map((height, at) => height + ramps[at]);
    const line = within(limited(stations, ramped, limit), boundsFor(stations, wishes, limit));
    stations.forEach(({ pin }, at) => (line[at] = pin ?? line[at]));
    // A pin binds the stations up to the next one, and no further.
    const bind = (from: number, step: number, grade: number): void => {
        const count = stations.length;
        for (let at = from, way = 0; ;) {
            const next = (at + step + count) % count;
            way += stations[step > 0 ? at : next].run;
            if (way === Infinity || stations[next].pin !== undefined) {
                return;
            }
            line[next] = clamp(line[next], line[from] - grade * way, line[from] + grade * way);
            at = next;
        }
    };
    stations.forEach(({ pin }, at) => pin !== undefined && [-1, 1].forEach((step) => bind(at, step, limit)));
    for (const { indices, length, rise } of runsBetweenPins(stations)) {
        if (Math.abs(rise) > limit * length) {
            indices.slice(1, -1).forEach((at, leg) => {
                line[at] = line[indices[leg]] + (rise * stations[indices[leg]].run) / length;
            });
        }
    }
    return line;
}
