// Resampling is separable: these functions say, for one axis, which samples make each new one and by how much.

const { ceil, floor, max, min } = Math;

/** Positions along one axis, in samples of level 0: the points of heights, or the lower edges of areas. */
export interface IAxis {
    readonly count: number;
    readonly start: number;
    readonly step: number;
    /** No position lies beyond this, so the last interval can be short. */
    readonly end: number;
}

/** The weights that make a run of samples from a window of others. */
export interface ITaps {
    /** The window: its first index, and how many it has. */
    readonly first: number;
    readonly length: number;
    /** Sample i is made of the taps from starts[i] up to starts[i + 1]. */
    readonly starts: number[];
    /** Counted from `first`. */
    readonly indices: number[];
    readonly weights: number[];
}

type AddTap = (index: number, weight: number) => void;

export function positionOf(axis: IAxis, index: number): number {
    return min(axis.start + index * axis.step, axis.end);
}

/** Whether each sample is just the one at its place in the window. */
export const isCopy = ({ indices, starts }: ITaps): boolean =>
    indices.length === starts.length - 1 && indices.every((index, at) => index === at);

function collect(from: number, to: number, addTaps: (index: number, add: AddTap) => void): ITaps {
    const [starts, indices, weights] = [[0], [], []] as number[][];
    const add: AddTap = (index, weight) => {
        if (indices.length > starts[starts.length - 1] && indices[indices.length - 1] === index) {
            weights[weights.length - 1] += weight;
        } else if (weight !== 0) {
            indices.push(index);
            weights.push(weight);
        }
    };
    for (let index = from; index < to; index++) {
        addTaps(index, add);
        starts.push(indices.length);
    }
    const first = min(...indices);
    return {
        first,
        length: max(...indices) + 1 - first,
        starts,
        weights,
        indices: indices.map((index) => index - first),
    };
}

/**
 * Makes the points of `target` with indices in [from, to). Each is the mean of the source at `radius` to either side,
 * or as far as the ends allow, and beyond the ends the slope continues. So a ramp stays the same ramp.
 */
export function pointTaps(source: IAxis, target: IAxis, from: number, to: number, radius = 0): ITaps {
    const end = positionOf(source, source.count - 1);
    return collect(from, to, (index, add) => {
        const middle = positionOf(target, index);
        const reach = max(0, min(radius, middle - source.start, end - middle));
        for (const position of reach ? [middle - reach, middle + reach] : [middle]) {
            const below = max(0, min(floor((position - source.start) / source.step), source.count - 2));
            const low = positionOf(source, below);
            const fraction = source.count > 1 ? (position - low) / (positionOf(source, below + 1) - low) : 0;
            add(below, reach ? (1 - fraction) / 2 : 1 - fraction);
            add(below + 1, reach ? fraction / 2 : fraction);
        }
    });
}

/** Makes each area of `target` from those that it overlaps. A source that wraps repeats from its `end` on. */
export function areaTaps(source: IAxis, target: IAxis, from: number, to: number, wraps = false): ITaps {
    const { count, step } = source;
    const edgeOf = (index: number): number =>
        wraps
            ? floor(index / count) * source.end + (((index % count) + count) % count) * step
            : positionOf(source, index);
    const indexAt = (position: number): number => {
        const turns = wraps ? floor(position / source.end) : 0;
        const within = position - source.start - (wraps ? turns * source.end : 0);
        return turns * count + max(0, min(floor(within / step), count - 1));
    };
    return collect(from, to, (index, add) => {
        const [low, high] = [positionOf(target, index), positionOf(target, index + 1)];
        for (let at = indexAt(low), last = indexAt(high); at <= last; at++) {
            add(at, max(0, min(high, edgeOf(at + 1)) - max(low, edgeOf(at))) / (high - low));
        }
    });
}

/** Interpolates a level from the next coarser one, of which only the indices in [low, high) exist. */
export function doublingTaps(from: number, to: number, low: number, high: number, hasAreas: boolean): ITaps {
    return collect(from, to, (index, add) => {
        const position = max(low, min(hasAreas ? index / 2 - 0.25 : index / 2, high - 1));
        add(floor(position), 1 - (position - floor(position)));
        add(ceil(position), position - floor(position));
    });
}

/** How far `fillHoles` looks, in samples. Nearer than this to a window's cut edge, its result depends on the window. */
export const fillReach = 6;
