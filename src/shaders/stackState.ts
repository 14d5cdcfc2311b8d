// Shaders address a clipmap by `q`: samples of level 0, counted from an anchor near the focus, which keeps float32
// exact in a world of any size.

/** The index of each vector in a clipmap's `$State` array. */
export const stateIndex = {
    /** Samples in a unit of uv (xy), and the anchor in those samples (zw). */
    uv: 0,
    /** The source's lowest (xy) and highest (zw) q. */
    extent: 1,
    /** The scale (xy) and offset (zw) from q to the pyramid's uv. */
    pyramid: 2,
    /** The stack's size, its depth, the coarsest level, and the margin. */
    layout: 3,
    /** The finest level that shows, the finest of the pyramid that does, the most taps, and the coarsest that is late. */
    detail: 4,
    /** The anchor's world x and z (xy), and samples in a world unit (zw). */
    world: 5,
    /** The focus in uv (xy) and in q (zw). */
    center: 6,
    /** The anchor from the layout's origin, in a low (xy) and a high part (zw): either alone is exact in float32. */
    anchor: 7,
    /** The world slope of a stored slope of 1 (xy), the samples after which x repeats or 0 (z), and a level's reach (w). */
    scale: 8,
} as const;

export const stateLength = stateIndex.scale + 1;

/**
 * `$Fades` has the part of each level that has arrived, and is read only while the level is late. Each component is one
 * side, in the level's samples from the anchor's, plus half its range. From its lowest bit it has the side that fades
 * out, the side that fades in, and in x and y the high and the low bits of the fade's progress.
 */
export const fadeBits = { edge: 13, progress: 5 } as const;

/** The names under which a shader knows one clipmap. */
export type IStackNames = Readonly<Record<"state" | "fades" | "stack" | "pyramid" | "slopes", string>>;

export const stackNames = (prefix: string): IStackNames => ({
    state: `${prefix}State`,
    fades: `${prefix}Fades`,
    stack: `${prefix}Stack`,
    pyramid: `${prefix}Pyramid`,
    slopes: `${prefix}Slopes`,
});

const vector = (name: keyof typeof stateIndex): string => `$State[${stateIndex[name]}]`;

/** Expressions that read the state, in either language. */
export const state = {
    virtualSize: `${vector("uv")}.xy`,
    uvAnchor: `${vector("uv")}.zw`,
    lowest: `${vector("extent")}.xy`,
    highest: `${vector("extent")}.zw`,
    toPyramid: vector("pyramid"),
    size: `${vector("layout")}.x`,
    depth: `${vector("layout")}.y`,
    coarsest: `${vector("layout")}.z`,
    margin: `${vector("layout")}.w`,
    finest: `${vector("detail")}.x`,
    finestInPyramid: `${vector("detail")}.y`,
    anisotropy: `${vector("detail")}.z`,
    coarsestLate: `${vector("detail")}.w`,
    worldAnchor: `${vector("world")}.xy`,
    samplesPerUnit: `${vector("world")}.zw`,
    center: `${vector("center")}.xy`,
    focus: `${vector("center")}.zw`,
    anchor: vector("anchor"),
    slopeScale: `${vector("scale")}.xy`,
    period: `${vector("scale")}.z`,
    reach: `${vector("scale")}.w`,
};
