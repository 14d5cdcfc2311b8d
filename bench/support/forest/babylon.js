// Runs in the page: one forest on hills, drawn by a scatter or by Babylon's thin instances.

/** The triangles of each level of detail, and the distances from which the coarser ones and a card are drawn. */
export const model = { kind: "spruce", triangles: [400, 80, 24], distances: [60, 130], cardFrom: 260 };
export const view = { width: 640, height: 360, from: [0, 70, 0], at: [300, 0, 240], step: [1.5, 0, 1.2] };
const density = 0.01;

const side = 1024;
const map = new Float32Array(side * side).map((_, at) => {
    const [x, z] = [at % side, Math.floor(at / side)].map((each) => (2 * Math.PI * each) / side);
    return 14 * Math.sin(x) * Math.cos(z) + 5 * Math.sin(3 * x + 2 * z) + Math.sin(11 * x) * Math.sin(13 * z);
});
export const heightAt = (x, z) => map[(z & (side - 1)) * side + (x & (side - 1))];

/** A scene with the terrain, and with about so many `trees`, if any. */
export async function forestAsync({ trees, hasShadows, width = view.width, height = view.height }) {
    const stage = await kit.stageAsync({ width, height });
    const { scene, camera } = stage;
    Object.assign(camera, { minZ: 2, maxZ: 20_000 });
    stage.look(view.from, view.at);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -1, 0.3), scene);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.4;
    const heights = CLIPMAPS.CreateHeightsFromFunction(heightAt);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63, levels: 10 });
    const streamed = [terrain];
    const bareBytes = terrain.stats.gpuBytes;
    const range = Math.sqrt(trees / (Math.PI * density));
    const meshes = trees
        ? TREES.createTree(scene, model.kind, { triangles: model.triangles, shading: "standard" })
        : [];
    if (trees) {
        const lods = model.distances.map((distance, at) => ({ mesh: meshes[at + 1], distance }));
        const options = {
            mesh: meshes[0],
            lods,
            impostor: { distance: model.cardFrom },
            density,
            range,
            slope: [0, 50],
        };
        streamed.push(new CLIPMAPS.TerrainScatter("trees", terrain, options));
        meshes.forEach((mesh) => mesh.setEnabled(false));
    }
    if (hasShadows) {
        const shadows = Object.assign(new BABYLON.CascadedShadowGenerator(1024, sun), { shadowMaxZ: 2000 });
        streamed.flatMap(({ meshes }) => meshes).forEach((mesh) => shadows.addShadowCaster(mesh));
    }
    await stage.settleAsync(...streamed);
    await scene.whenReadyAsync(true);
    const fly = () => {
        camera.position.addInPlaceFromFloats(...view.step);
        stage.render();
    };
    return {
        ...stage,
        terrain,
        scatter: streamed[1],
        tree: meshes[0],
        fly,
        /** With the impostor, and the ground's colour. */
        gpuBytes: trees && streamed[1].stats.gpuBytes + terrain.stats.gpuBytes - bareBytes,
        picture: () => (stage.capture(), stage.dataUrl()),
        /** Milliseconds until the GPU has finished the next frame of the flight. */
        async timeAsync() {
            const start = performance.now();
            fly();
            await stage.finishAsync();
            return performance.now() - start;
        },
    };
}

/** The world matrix of each of a scatter's instances. */
export function matricesOf(scatter) {
    const instances = scatter.getInstances();
    const [matrices, matrix] = [new Float32Array(16 * instances.length), new BABYLON.Matrix()];
    instances.forEach(({ position, rotationQuaternion, scale }, at) => {
        const scaling = new BABYLON.Vector3(scale, scale, scale);
        BABYLON.Matrix.ComposeToRef(scaling, rotationQuaternion, position, matrix).copyToArray(matrices, 16 * at);
    });
    return matrices;
}

/** Puts thin instances of the finest mesh in the place of a forest's scatter, and times one frame, which takes seconds. */
export async function timeThinInstancesAsync(forest, matrices) {
    const meshes = [forest.tree, ...forest.tree.getChildMeshes()];
    forest.scatter.dispose();
    forest.tree.setEnabled(true);
    for (const mesh of meshes) {
        mesh.thinInstanceSetBuffer("matrix", matrices);
        Object.assign(mesh, { thinInstanceCount: 1, alwaysSelectAsActiveMesh: true });
    }
    await forest.settleAsync(forest.terrain);
    await forest.timeAsync();
    meshes.forEach((mesh) => (mesh.thinInstanceCount = matrices.length / 16));
    return forest.timeAsync();
}
