/** Two numbers: u and v, or x and z. */
export type Pair = readonly [number, number];

export interface ILevelOptions {
    /** The fraction of a layer to keep clear at each edge. 0 by default. */
    margin?: number;
    /** 1 for each axis that wraps, 0 for each that does not. Both wrap by default. */
    wrap?: Pair;
}

export const defaultBlendStart = 0.7;
export const defaultBlendEnd = 1;

const perAxis = (compute: (axis: number) => number): Pair => [compute(0), compute(1)];
const along = (value: number | Pair, axis: number): number => (typeof value === "number" ? value : value[axis]);

/** ⌊log₂ value⌋, which `Math.log2` alone gets wrong just below a power of two. */
function floorLog2(value: number): number {
    const guess = Math.floor(Math.log2(value));
    return 2 ** guess > value ? guess - 1 : guess;
}

/** The repeat of `uv` that lies nearest to `center`, on the axes that wrap. */
export function ComputeUnwrappedUV(uv: Pair, center: Pair, wrap: Pair = [1, 1]): Pair {
    return perAxis((axis) => uv[axis] - wrap[axis] * Math.round(uv[axis] - center[axis]));
}

/** The finest level whose window covers `uv`. `ratio` is the source's size over the stack's. */
export function ComputeLevel(uv: Pair, center: Pair, ratio: number | Pair, options: ILevelOptions = {}): number {
    const unwrapped = ComputeUnwrappedUV(uv, center, options.wrap);
    const layers = perAxis((axis) => Math.abs(unwrapped[axis] - center[axis]) * along(ratio, axis));
    return Math.max(0, floorLog2(Math.max(...layers) / (1 - 2 * (options.margin ?? 0))) + 2);
}

/** Where `uv` lies in a level's layer of the stack, which is read with repeat addressing. */
export function ComputeStackUV(uv: Pair, level: number, ratio: number | Pair): Pair {
    return perAxis((axis) => (uv[axis] * along(ratio, axis)) / 2 ** level + 0.5);
}

/** How far a vertex has turned into the next coarser ring's: 0 near the centre, 1 at the border. */
export function ComputeMorphFactor(
    position: Pair,
    center: Pair,
    radius: number,
    blendStart = defaultBlendStart,
    blendEnd = defaultBlendEnd,
): number {
    const distance = Math.max(...perAxis((axis) => Math.abs(position[axis] - center[axis])));
    const [start, end] = [blendStart * radius, blendEnd * radius];
    return distance >= end ? 1 : distance <= start ? 0 : (distance - start) / (end - start);
}

/** Slides an odd vertex towards the even one below it. */
export function ComputeVertexMorph(position: Pair, spacing: number | Pair, factor: number): Pair {
    return perAxis((axis) => {
        const step = along(spacing, axis);
        const target = Math.floor((position[axis] + step / 2) / (2 * step)) * 2 * step;
        return position[axis] * (1 - factor) + target * factor;
    });
}
