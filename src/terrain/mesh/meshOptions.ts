/** The size of a piece of ground, and how fine its mesh is. */
export interface IMeshSize {
    /** In world units, along x. On a planet, from west to east. */
    width: number;
    /** In world units, along z. On a planet, from south to north. */
    depth: number;
    /** 0, the finest, by default. Each level's cells are twice as wide as the last one's. */
    level?: number;
}

/** A piece of a terrain, which starts at (x, z) and runs towards +x and +z. */
export interface ITerrainMeshOptions extends IMeshSize {
    x: number;
    z: number;
}

/** A piece of a planet, around a place or under a point of the world. */
export type PlanetMeshOptions = IMeshSize &
    ({ longitude: number; latitude: number } | { x: number; y: number; z: number });
