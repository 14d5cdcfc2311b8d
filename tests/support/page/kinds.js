// The four kinds of clipmap, for tests that put each through the same fault, in Node and in a page.

/**
 * Each makes a small clipmap from the library's exports. Voxels come from `generator`, and all else from `heights`.
 * The terrain has `imagery` too, so that it is more than one clipmap.
 */
export const kinds = {
    TextureClipmap: (library, scene, { heights }) =>
        new library.TextureClipmap("subject", scene, { source: heights, stackSize: 32, levels: 3 }),

    ClipmapTerrain(library, scene, { heights }) {
        const imagery = library.CreateImageryFromFunction((x, z) => [(8 * x) & 255, (8 * z) & 255, 90], { spacing: 4 });
        const terrain = new library.ClipmapTerrain("subject", scene, { heights, gridSize: 15, levels: 3 });
        terrain.addMap("colors", imagery, { stackSize: 16 });
        return terrain;
    },

    VoxelClipmap: (library, scene, { generator, format }) =>
        new library.VoxelClipmap("subject", scene, { generator, format, levels: 2, resolution: 12, maxShapes: 16 }),

    GlobalDistanceFieldTexture(library, scene, { heights, onError }) {
        const field = new library.GlobalDistanceField({ levels: 2, resolution: 12, onError });
        field.add(library.CreateHeightsShape(heights));
        return new library.GlobalDistanceFieldTexture("subject", scene, { field });
    },
};

/** How much of each thing a scene and its engine hold, to compare before an object is made and after it is disposed. */
export function census({ scene }) {
    const engine = scene.getEngine();
    const counts = { gpuTextures: engine.getLoadedTexturesCache().length };
    for (const list of ["textures", "meshes", "materials", "geometries", "transformNodes", "_isReadyChecks"]) {
        counts[list] = scene[list].length;
    }
    for (const [owner, members] of Object.entries({ scene, engine })) {
        for (const [name, member] of Object.entries(members).filter(([name]) => name.endsWith("Observable"))) {
            counts[`${owner}.${name}`] = member?.observers.filter((each) => !each._willBeUnregistered).length;
        }
    }
    return counts;
}
