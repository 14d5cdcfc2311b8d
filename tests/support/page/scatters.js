// Scenes for the tests of scattering, as the global `scatters`.

/** A tree as a glTF file gives it: a mirrored root, and children of which one has two materials. */
function createTree(scene, type) {
    const paint = (...color) => {
        const material = new BABYLON[type]("paint", scene);
        const shade = new BABYLON.Color3(...color);
        const rough = { metallic: 0, roughness: 1, specularColor: BABYLON.Color3.Black() };
        return Object.assign(material, { albedoColor: shade, diffuseColor: shade }, rough);
    };
    const root = new BABYLON.TransformNode("tree", scene);
    root.scaling.set(1, 1.5, -1);
    const trunk = BABYLON.CreateBox("trunk", { width: 0.4, depth: 0.4, height: 2 }, scene);
    const cones = [0, 1].map((index) => {
        const cone = BABYLON.CreateCylinder("cone", { diameterTop: 0, diameterBottom: 2.5, tessellation: 5 }, scene);
        cone.position.set(0.5 * index, 2 + index, 0);
        return Object.assign(cone, { material: paint(index, 0.8, 0.2) });
    });
    const crown = BABYLON.Mesh.MergeMeshes(cones, true, false, undefined, false, true);
    Object.assign(trunk, { parent: root, material: paint(0.6, 0.3, 0.1), receiveShadows: true });
    Object.assign(crown, { parent: root, receiveShadows: true });
    trunk.position.y = 0.5;
    return { root, paint };
}

/** Trees on hills, in the sun and in fog, `far` from the origin. */
async function forestAsync({ type, far = 0, ...options }) {
    const stage = await kit.stageAsync({ width: 128, ...options });
    const { scene, camera } = stage;
    const { root, paint } = createTree(scene, type);
    const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => 3 * Math.sin((x - far) / 9) + Math.cos(z / 7));
    const material = paint(0.7, 0.7, 0.7);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127, levels: 1, material });
    Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0.015 });
    Object.assign(camera, { minZ: 1, maxZ: 45 });
    stage.look([far - 8, 22, -12], [far, 0, 0]);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.8, 0.4), scene);
    sun.position.set(far - 50, 40, -20);
    Object.assign(sun, { shadowFrustumSize: 70, shadowMinZ: 1, shadowMaxZ: 150 });
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.3;
    const rules = { density: 0.02, range: 90, lean: 0.7, clumping: 0 };
    const scatter = new CLIPMAPS.TerrainScatter("trees", terrain, { mesh: root, ...rules, variation: 0 });
    root.setEnabled(false);
    /** A frame, once the shaders of every pass are there. Some are only asked for by drawing. */
    const steadyAsync = async () => {
        await stage.settleAsync(terrain, scatter);
        await scene.whenReadyAsync(true);
        return stage.capture();
    };
    /** Puts ordinary copies of the tree in the place of the instances. */
    const useCopies = () => {
        scatter.meshes.forEach((mesh) => mesh.setEnabled(false));
        return scatter.getInstances(camera.position, 42).flatMap(({ position, rotationQuaternion, scale }) => {
            const foot = Object.assign(new BABYLON.TransformNode("foot", scene), { position, rotationQuaternion });
            foot.scaling.setAll(scale);
            root.instantiateHierarchy(foot, { doNotInstantiate: true }).setEnabled(true);
            return foot.getChildMeshes();
        });
    };
    return { ...stage, terrain, scatter, sun, steadyAsync, useCopies };
}

/**
 * Looks straight down on small flat plates, with one depth map of the ground and one of the plates. `gapsAsync()` draws a
 * frame, and gives each plate's distance from the ground as it is drawn, and as queries know it.
 */
async function platesAsync(heights, { x = 0, scaling = [1, 1, 1], isLate = false, ...options } = {}) {
    const [size, half, top] = [256, 32, 400];
    const stage = await kit.stageAsync({ width: size, ...options });
    const { scene, camera } = stage;
    // The ground and the plates share it, so that one material draws both.
    const material = new BABYLON.StandardMaterial("plain", scene);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 15, levels: 6, material });
    terrain.scaling.fromArray(scaling);
    terrain.position.set(5, -7, 3);
    terrain.focus = new BABYLON.Vector3(x + 1.3, -7, -0.6);
    camera.position.set(x, top, 0);
    camera.rotation.x = ((scene.useRightHandedSystem ? -1 : 1) * Math.PI) / 2;
    Object.assign(camera, { mode: 1, orthoLeft: -half, orthoRight: half, orthoBottom: -half, orthoTop: half });
    const mesh = BABYLON.CreateGround("plate", { width: 0.35, height: 0.35 }, scene);
    Object.assign(mesh, { material, isVisible: false });
    const rules = { density: 0.15, range: 260, clumping: 0, scale: [1, 1], turn: false };
    const scatter = new CLIPMAPS.TerrainScatter("plates", terrain, { mesh, ...rules });
    const maps = [terrain, scatter].map(({ meshes }) => {
        const renderer = new BABYLON.DepthRenderer(scene, BABYLON.Constants.TEXTURETYPE_FLOAT, camera, false, 1, true);
        scene.customRenderTargets.push(Object.assign(renderer.getDepthMap(), { renderList: [...meshes] }));
        return renderer.getDepthMap();
    });
    if (isLate) {
        // It shows a coarser level, and does not settle. A wait that was left open would run fades on between frames.
        CLIPMAPS.ClipmapManager.Get(scene).budget = { milliseconds: 100, bytes: Infinity };
        for (let [before, stillFrames] = [0, 0]; stillFrames < 12; before = scatter.stats.instances) {
            stage.render();
            await kit.pauseAsync(30);
            stillFrames = before >= 40_000 && before === scatter.stats.instances ? stillFrames + 1 : 0;
        }
    } else {
        await scatter.whenSettledAsync();
    }
    await scene.whenReadyAsync(true);
    const gapsAsync = async () => {
        stage.render();
        const instances = scatter.getInstances(camera.position, half - 1);
        const [ground, plates] = await Promise.all(maps.map((map) => map.readPixels()));
        const read = (map, u, v) => top - Math.abs(map[(map.length / size ** 2) * (v * size + u)]);
        const gaps = instances.flatMap(({ position }) => {
            const point = BABYLON.Vector3.TransformCoordinates(position, camera.getTransformationMatrix());
            const [u, v] = [point.x, point.y].map((each) => 0.5 * (each + 1) * size - 0.5);
            const [left, bottom] = [Math.floor(u), Math.floor(v)];
            const row = (y) => read(ground, left, y) * (left + 1 - u) + read(ground, left + 1, y) * (u - left);
            const drawn = row(bottom) * (bottom + 1 - v) + row(bottom + 1) * (v - bottom);
            const plate = read(plates, Math.round(u), Math.round(v));
            // Reading between pixels is exact only inside one triangle, so plates on a crease are left out.
            const at = (x, y) => read(ground, left + x, bottom + y);
            const bends = [
                at(0, 0) + at(1, 1) - at(0, 1) - at(1, 0),
                at(-1, 0) - 2 * at(0, 0) + at(1, 0),
                at(0, -1) - 2 * at(0, 0) + at(0, 1),
            ];
            const isPlane = bends.every((bend) => Math.abs(bend) < 0.005);
            return isPlane ? [[Math.abs(plate - drawn), Math.abs(position.y - drawn)]] : [];
        });
        const [drawn, queried] = [0, 1].map((index) => gaps.map((gap) => gap[index]).sort((a, b) => a - b));
        return { count: gaps.length, largest: drawn.at(-1), medianOfQueries: queried[gaps.length >> 1] };
    };
    return { ...stage, terrain, scatter, gapsAsync };
}

globalThis.scatters = { forestAsync, platesAsync };
