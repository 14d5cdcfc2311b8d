// Runs in the page: one view full of hills, drawn whole by a terrain or by a stock Babylon ground.
const view = { width: 960, height: 540 };
export const rings = { gridSize: 127, levels: 5 };

/** How far the stock ground reaches behind the camera, so that it fills the corners of the view. */
const behind = 32;

/** Patches of colour with a grain, of which each level leaves out what it cannot carry. */
function paint(x, z, spacing) {
    const grain = (90 * (kit.hash(Math.floor(x / spacing), Math.floor(z / spacing)) - 0.5)) / spacing;
    return [130 + 60 * Math.sin(x / 9) + grain, 140 + 50 * Math.sin(z / 13) + grain, 90 + grain, 255];
}

function createTerrain(scene, hasImagery) {
    const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
    const imagery = hasImagery ? CLIPMAPS.CreateImageryFromFunction(paint, { spacing: 1 }) : undefined;
    return new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, imagery, ...rings });
}

/**
 * The same hills as a plain mesh. The terrain draws only the pieces in view, so this spends its
 * triangles on the quarter of the terrain that the camera looks over.
 */
export function createGroundMesh(scene, triangles) {
    const side = (rings.gridSize - 3) * 2 ** (rings.levels - 2);
    const subdivisions = Math.round(Math.sqrt(triangles / 2));
    const data = BABYLON.CreateGroundVertexData({ width: side, height: side, subdivisions });
    for (let at = 0; at < data.positions.length; at += 3) {
        const [x, z] = [0, 2].map((axis) => (data.positions[at + axis] += side / 2 - behind));
        data.positions[at + 1] = kit.grounds.hills(x, z, side / subdivisions);
    }
    BABYLON.VertexData.ComputeNormals(data.positions, data.indices, data.normals);
    const ground = new BABYLON.Mesh("ground", scene);
    data.applyToMesh(ground);
    return { ground, side };
}

/** In a `StandardMaterial` as it comes. */
function createGround(scene, triangles, hasTexture) {
    const { ground } = createGroundMesh(scene, triangles);
    ground.material = new BABYLON.StandardMaterial("stock", scene);
    if (hasTexture) {
        const size = 1024;
        const texels = new Uint8Array(4 * size * size);
        for (let at = 0; at < size * size; at++) {
            texels.set(paint((at % size) - behind, Math.floor(at / size) - behind, 1), 4 * at);
        }
        ground.material.diffuseTexture = BABYLON.RawTexture.CreateRGBATexture(texels, size, size, scene);
    }
}

/** `build(scene)` makes the ground, and returns it if it streams. */
export async function contenderAsync(build, engineOptions) {
    const stage = await kit.stageAsync({ ...view, ...engineOptions });
    const { scene } = stage;
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(-1, 1, 0), scene);
    stage.look([0.3, 45, 0.6], [60, 6, 50]);
    const terrain = await build(scene);
    const picture = await stage.settleAsync(...(terrain ? [terrain] : []));
    return {
        fillsView: kit.backgroundPixels(picture) < 0.001 * view.width * view.height,
        triangles: terrain?.stats.triangles,
        gpuBytes: terrain?.stats.gpuBytes,
        pixels: picture,
        picture: stage.dataUrl(),
        /** Milliseconds until the GPU has finished a frame. */
        async timeAsync() {
            const start = performance.now();
            stage.render();
            await stage.finishAsync();
            return performance.now() - start;
        },
    };
}

export const terrainAsync = (hasImagery) => contenderAsync((scene) => createTerrain(scene, hasImagery));

export const stockAsync = (triangles, hasTexture) =>
    contenderAsync((scene) => createGround(scene, triangles, hasTexture));

/** Each contender's times. They take turns, so that all meet the same load, after two rounds of warming up. */
export async function raceAsync(contenders, rounds) {
    const times = contenders.map(() => []);
    for (let round = 0; round < rounds + 2; round++) {
        for (const [index, contender] of contenders.entries()) {
            times[index].push(await contender.timeAsync());
        }
    }
    return times.map((all) => all.slice(2));
}
