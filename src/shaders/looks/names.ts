/** What `$` stands for in the functions of each of a scatter's looks. */
export const lookPrefixes = {
    wind: "clipmapWind",
    tint: "clipmapTint",
    fog: "clipmapFog",
    impostor: "clipmapImpostor",
};

/** The index of each vector in the wind's `$State`. Phases are in turns. */
export const windIndex = {
    /** Where it blows to (xyz), and its strength. */
    way: 0,
    /** The turns of a gust in a unit along each of the world's axes (xyz), and the mesh's height. */
    gusts: 1,
    /** Those of the gusts at the floating origin, of the swing along the wind and across it, and of the leaves. */
    phases: 2,
} as const;
export const windStateLength = 3;
