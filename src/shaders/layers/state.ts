// Layers are laid out in `pattern` space: the world, less the terrain's position, over a period in which every texture
// repeats a whole number of times. The CPU takes whole periods off in float64, so nothing swims far from the origin.

/** The index of each vector in the layers' `$State` array. */
export const layerIndex = {
    /** What to add to a world position before it is scaled to the pattern (xyz), and that scale (w). */
    pattern: 0,
    /** The camera's position (xyz), and the width of a pixel at a depth of 1 (w). */
    camera: 1,
    /** The scale and offset from world y to the source's height (xy), and from that to its bin (zw). */
    height: 2,
    /** Whether there is paint or a splat map (x), the most stretch that taps follow (y), and the images' side (z). */
    cover: 3,
    /** In a draw into a cache, the plane (x). The share of a pixel's footprint that images are filtered over (y).
     * On a planet, the anchor's place in the noise (zw). */
    target: 4,
} as const;

export const layerStateLength = 5;

/** A layer is laid a second time, this many times larger, so that it has features at any distance. */
export const broadScale = 13;
/** A tile fades into its mean colour as it shrinks from the first number of pixels to the second, and is then no longer read. */
export const fadingPixels = [32, 8] as const;

/** The rows of the table. A column is a bin in the first row, and a layer in the others. */
export const tableRow = {
    /** The rules that reach into a bin of heights (xy) and of slopes (zw), 16 bits to a number. */
    masks: 0,
    heightRamp: 1,
    slopeRamp: 2,
    /** The mean of the layer's albedo and height. */
    meanColor: 3,
    /** Its tiles in a period (x), its variation (y), and its mean roughness (z). */
    look: 4,
} as const;

export const layerState = (name: keyof typeof layerIndex): string => `$State[${layerIndex[name]}]`;
