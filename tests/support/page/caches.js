// Graphs for tests of the cache block.
import { add, input, lookDown, scale, split, terrainMaterial, wire } from "./graphs.js";
import { grounds } from "./grounds.js";

/** Between two colours, by octaves of Babylon's simplex noise with features from 64 m down. */
export function noiseColor(worldPosition, octaves) {
    const point = split({ xyzw: worldPosition }).xyzOut;
    const gradient = Array.from({ length: octaves }, (_, octave) => {
        const seed = scale(point, 1.45 ** octave / 64);
        return scale(wire(new BABYLON.SimplexPerlin3DBlock("noise"), { seed }).output, 0.2 * 0.85 ** octave);
    }).reduce((sum, each) => add(sum, each), input("middle", 0.5));
    const [left, right] = [new BABYLON.Color3(0.2, 0.45, 0.1), new BABYLON.Color3(0.8, 0.7, 0.5)];
    return wire(new BABYLON.LerpBlock("color"), { left, right, gradient }).output;
}

export const cacheOf = (value, properties = {}) =>
    Object.assign(wire(new CLIPMAPS.ClipmapCacheBlock("cache"), { input: value }), { stackSize: 128, ...properties });

/** Settles, and gives a picture that is drawn from the terrain's caches, if it has any. */
export async function steadyFrameAsync(stage, terrain = stage.terrain) {
    terrain.material.allowShaderHotSwapping = false;
    await terrain.whenSettledAsync();
    await stage.scene.whenReadyAsync();
    const picture = await stage.settleAsync(terrain);
    const { effect } = terrain.meshes[0].subMeshes[0]._getDrawWrapper(stage.camera.renderPassId);
    if (terrain._views.clipmaps.some(({ name }) => /cache/.test(name)) !== effect.defines.includes("CLIPMAP_CACHED")) {
        throw new Error("The shader does not match the terrain's caches.");
    }
    return picture;
}

/** Bright and dark patches of 32 m, with smooth edges. */
export const patches = (x, z) => [128 + 100 * Math.sin(x / 5), 128 + 100 * Math.sin(z / 5), 60];

/**
 * A terrain in what `paint` makes of the terrain block, seen from above, and the same with the result cached.
 * `showAsync` settles with one of the two, and gives the picture.
 */
export async function cachedStageAsync(paint, { cache, stage: stageOptions, terrain: options } = {}) {
    const stage = await kit.stageAsync({ width: 64, ...stageOptions });
    const heights = CLIPMAPS.CreateHeightsFromFunction(grounds.hills, { spacing: 1 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, {
        heights,
        gridSize: 63,
        levels: 3,
        ...options,
    });
    const graph = (shade) => terrainMaterial(stage.scene, "the terrain block", shade);
    const materials = {};
    const makers = {
        live: () => graph((block) => paint(block, stage)),
        cached: () => graph((block) => cacheOf(paint(block, stage), { spacing: 0.5, ...cache }).rgb),
    };
    const use = (which = "cached") => (terrain.material = materials[which] ??= makers[which]());
    lookDown(stage, [0, 0], 16, 100);
    return Object.assign(stage, {
        terrain,
        use,
        showAsync(which) {
            use(which);
            return steadyFrameAsync(stage, terrain);
        },
        cache: () => terrain._views.clipmaps.find(({ name }) => /cache/.test(name)),
    });
}

/** Every valid texel of a cache's stack, by its level and place. */
export async function texelsAsync(cache) {
    const texels = new Map();
    for (const { level, window } of cache._stack.levels.slice(0, cache.depth)) {
        const values = await cache.stack.readPixels(level);
        const { min, max } = window.valid;
        for (let y = min[1]; y < max[1]; y++) {
            for (let x = min[0]; x < max[0]; x++) {
                const at = 4 * (window.storageIndex(y) * window.size + window.storageIndex(x));
                texels.set(`${level} ${x} ${y}`, values.slice(at, at + 4).join());
            }
        }
    }
    return texels;
}
