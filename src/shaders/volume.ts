// What voxel clipmaps and distance fields share. Shaders address a volume by `q`: cells of level 0, counted from an
// anchor near the focus, which keeps float32 exact in a world of any size. A `texel` is the same point in one level's
// texture, before it wraps around.

/** The index of each vector in a volume's `$State` array. */
export const volumeIndex = {
    /** The anchor's world position (xyz), and the width of a cell of level 0 (w). */
    world: 0,
    /** The resolution (x), the number of levels (y), and a band in cells (z). */
    layout: 1,
    /** The lowest and the highest q that a ray may visit. */
    extent: 2,
    /** For a distance field, the lowest and the highest q of its instances. */
    contents: 4,
    /**
     * Five vectors for each level: the anchor's texel (xyz) and a fade's progress (w); the lowest and the highest texel
     * that may be read; the same two for the box that fades out.
     */
    levels: 6,
} as const;

export const vectorsPerVolumeLevel = 5;

export const volumeStateLength = (levels: number): number => volumeIndex.levels + vectorsPerVolumeLevel * levels;

const levelVector = (index: number): string =>
    `$State[${volumeIndex.levels + index} + ${vectorsPerVolumeLevel} * level]`;

/** Expressions that read the state, in either language. Those of a level use the variable `level`. */
export const volume = {
    anchor: `$State[${volumeIndex.world}].xyz`,
    cellSize: `$State[${volumeIndex.world}].w`,
    resolution: `$State[${volumeIndex.layout}].x`,
    levels: `$State[${volumeIndex.layout}].y`,
    band: `$State[${volumeIndex.layout}].z`,
    extentLow: `$State[${volumeIndex.extent}].xyz`,
    extentHigh: `$State[${volumeIndex.extent + 1}].xyz`,
    contentsLow: `$State[${volumeIndex.contents}].xyz`,
    contentsHigh: `$State[${volumeIndex.contents + 1}].xyz`,
    anchorTexel: `${levelVector(0)}.xyz`,
    progress: `${levelVector(0)}.w`,
    low: `${levelVector(1)}.xyz`,
    high: `${levelVector(2)}.xyz`,
    oldLow: `${levelVector(3)}.xyz`,
    oldHigh: `${levelVector(4)}.xyz`,
};

/** What a shader that reads a volume is written for. */
export interface IVolumeLayout {
    readonly levels: number;
    /** Whether the device can filter the format. If not, the shader does, from eight texels. */
    readonly isFiltered: boolean;
}

/** The texture of a level. The first one's sampler, `$Level0Sampler`, serves them all. */
export const levelTexture = (level: number): string => `$Level${level}`;

/** The names under which a shader knows one volume. */
export interface IVolumeNames {
    readonly state: string;
    readonly levels: readonly string[];
}

export function volumeNames(prefix: string, levels: number): IVolumeNames {
    const levelName = (_: unknown, level: number): string => prefix + levelTexture(level).slice(1);
    return { state: `${prefix}State`, levels: Array.from({ length: levels }, levelName) };
}
