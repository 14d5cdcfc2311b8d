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
