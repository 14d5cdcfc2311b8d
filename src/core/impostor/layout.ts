/** An impostor has this many views along each side of a hemi-octahedral grid. It is even, so none looks straight down. */
export const viewsPerSide = 8;

/**
 * The columns of a bake. A view is half as wide as it is tall, so those of albedo and normals make one square, the atlas.
 * Only the means of the last two are kept.
 */
export const columns = { albedo: 0, normals: viewsPerSide, surface: 2 * viewsPerSide, glow: 2 * viewsPerSide + 1 };
export const columnCount = columns.glow + 1;

/** Smaller views than this, in texels of height, could not hold an outline. */
export const smallestView = 8;

/** An upright cylinder and a sphere around a model, with one centre. */
export interface IHull {
    readonly center: number[];
    readonly radius: number;
    readonly halfHeight: number;
    readonly reach: number;
}

/** @param forEachPoint calls its argument with every point of a model */
export function measureHull(forEachPoint: (visit: (point: ArrayLike<number>) => void) => void): IHull {
    const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
    forEachPoint((point) => {
        for (let axis = 0; axis < 3; axis++) {
            min[axis] = Math.min(min[axis], point[axis]);
            max[axis] = Math.max(max[axis], point[axis]);
        }
    });
    const center = min.map((low, axis) => (low + max[axis]) / 2);
    let [radius, reach] = [0, 1e-6];
    forEachPoint((point) => {
        const out = Math.hypot(point[0] - center[0], point[2] - center[2]);
        radius = Math.max(radius, out);
        reach = Math.max(reach, Math.hypot(out, point[1] - center[1]));
    });
    // A clear rim keeps a view's edge from cutting what is filtered.
    const pad = (length: number): number => 1.02 * Math.max(length, 0.01 * reach);
    return { center, radius: pad(radius), halfHeight: pad(max[1] - center[1]), reach: pad(reach) };
}
