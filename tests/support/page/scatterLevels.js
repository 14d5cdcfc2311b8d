// Scenes for the tests of a scatter's levels of detail, as the global `scatterLevels`.
const { Color3, Vector3 } = BABYLON;

/** Looks straight down on one instance, which is red nearby and blue from 30 m. The scatter's focus starts at its foot. */
async function oneBallAsync({ shadowLod, farSize = 1, hasShadows = false } = {}) {
    const stage = await kit.stageAsync({ width: 96 });
    const { scene, camera } = stage;
    const glow = (...color) =>
        Object.assign(new BABYLON.StandardMaterial("glow", scene), {
            disableLighting: true,
            emissiveColor: new Color3(...color),
        });
    const material = Object.assign(new BABYLON.StandardMaterial("ground", scene), { specularColor: Color3.Black() });
    const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63, levels: 1, material });
    const [near, far] = [1, farSize].map((size, level) => {
        const ball = BABYLON.CreateSphere("ball", { diameter: 2 * size, segments: 8 }, scene);
        return Object.assign(ball, { material: glow(1 - level, 0, level), isVisible: false });
    });
    const rules = { density: 0.0003, range: 200, clumping: 0, scale: [1, 1], lift: 2, variation: 0 };
    const lods = [{ mesh: far, distance: 30 }];
    const scatter = new CLIPMAPS.TerrainScatter("balls", terrain, { mesh: near, lods, shadowLod, ...rules });
    const [{ position }] = scatter.getInstances(Vector3.Zero(), 100);
    terrain.focus = position.clone();
    scatter.focus = position.clone();
    camera.position.set(position.x + 1, 20, position.z);
    camera.rotation.x = Math.PI / 2;
    Object.assign(camera, { mode: 1, orthoLeft: -3, orthoRight: 3, orthoBottom: -3, orthoTop: 3 });
    const sun = new BABYLON.DirectionalLight("sun", new Vector3(1.2, -1, 0), scene);
    sun.position = position.add(new Vector3(-12, 12, 0));
    Object.assign(sun, { shadowFrustumSize: 6, shadowMinZ: 1, shadowMaxZ: 40 });
    const shadows = hasShadows && new BABYLON.ShadowGenerator(256, sun);
    scatter.meshes.forEach((mesh) => shadows && shadows.addShadowCaster(mesh));
    const steadyAsync = async () => {
        await stage.settleAsync(terrain, scatter);
        await scene.whenReadyAsync(true);
    };
    await steadyAsync();
    /** Draws a frame, and counts the pixels of each pure colour. */
    const count = () => {
        const [pixels, counts] = [stage.capture(), { red: 0, green: 0, blue: 0, black: 0 }];
        const names = { "255,0,0": "red", "0,255,0": "green", "0,0,255": "blue", "0,0,0": "black" };
        for (let at = 0; at < pixels.length; at += 4) {
            const name = names[pixels.subarray(at, at + 3).join()];
            if (name) {
                counts[name]++;
            }
        }
        return counts;
    };
    return { ...stage, scatter, near, glow, count, steadyAsync };
}

/** Looks straight down on thousands of costly instances within a level's edge. Counts them, their draws, and those not seen. */
async function crowdAsync() {
    const [width, reach] = [400, 100];
    const stage = await kit.stageAsync({ width });
    const { scene, camera, engine } = stage;
    const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 63, levels: 3 });
    const mesh = BABYLON.CreateSphere("ball", { diameter: 1.5, segments: 2 }, scene);
    mesh.material = Object.assign(new BABYLON.StandardMaterial("glow", scene), { emissiveColor: Color3.Red() });
    const lods = [{ mesh: BABYLON.CreateBox("box", {}, scene), distance: reach }];
    mesh.isVisible = lods[0].mesh.isVisible = false;
    const rules = { density: 0.2, range: 200, thinFrom: 200, clumping: 0, scale: [1, 1], lift: 2, variation: 0 };
    const scatter = new CLIPMAPS.TerrainScatter("balls", terrain, { mesh, lods, impostor: false, ...rules });
    terrain.focus = scatter.focus = Vector3.Zero();
    camera.position.y = 20;
    camera.rotation.x = Math.PI / 2;
    Object.assign(camera, { mode: 1, orthoLeft: -reach, orthoRight: reach, orthoBottom: -reach, orthoTop: reach });
    await stage.settleAsync(terrain, scatter);
    await scene.whenReadyAsync(true);
    let draws = 0;
    scatter.meshes[0].onBeforeRenderObservable.add(() => (draws -= engine._drawCalls.current));
    scatter.meshes[0].onAfterRenderObservable.add(() => (draws += engine._drawCalls.current));
    const pixels = stage.capture();
    const pixelOf = (along) => Math.floor((width * (reach + along)) / (2 * reach));
    const instances = scatter.getInstances(Vector3.Zero(), 0.85 * reach);
    const missing = instances.filter(({ position: { x, z } }) => pixels[4 * (width * pixelOf(-z) + pixelOf(x))] < 255);
    return { instances: instances.length, draws, missing: missing.length, picture: stage.dataUrl() };
}

/** White ground from far above any instance, with a green forest on its low half. Gives the colour of each half. */
async function farForestAsync(isRound) {
    const stage = await kit.stageAsync({ width: 64 });
    const { scene, camera } = stage;
    const paint = (...color) =>
        Object.assign(new BABYLON.StandardMaterial("paint", scene), {
            diffuseColor: new Color3(...color),
            specularColor: Color3.Black(),
        });
    Object.assign(new BABYLON.HemisphericLight("sky", Vector3.Up(), scene), { groundColor: Color3.White() });
    const options = { gridSize: 15, material: paint(1, 1, 1) };
    const step = (across) => (across > 0 ? 20 : 0);
    const ground = isRound
        ? new CLIPMAPS.ClipmapPlanet("planet", scene, {
              heights: CLIPMAPS.CreatePlanetHeightsFromFunction((_x, _y, z) => step(z), { radius: 1e5, spacing: 8 }),
              ...options,
          })
        : new CLIPMAPS.ClipmapTerrain("terrain", scene, {
              heights: CLIPMAPS.CreateHeightsFromFunction((_x, z) => step(z), { spacing: 8 }),
              levels: 7,
              ...options,
          });
    // Over an edge between two faces.
    const over = (height) => (isRound ? ground.lonLatToWorld(45, 0, height) : new Vector3(0, height, 0));
    Object.assign(camera, { upVector: new Vector3(0, 0, 1), minZ: 100, maxZ: 1e4 });
    stage.look(over(3000).asArray(), over(0).asArray());
    const mesh = BABYLON.CreateSphere("crown", { diameter: 10, segments: 3 }, scene);
    Object.assign(mesh, { material: paint(0, 0.8, 0), isVisible: false });
    const rules = { density: 0.01, range: 800, clumping: 0, height: [-1, 1], impostor: { size: 32 } };
    const scatter = new CLIPMAPS.TerrainScatter("forest", ground, { mesh, ...rules });
    const colorAt = (pixels, row) => [...pixels.subarray(4 * (64 * row + 32), 4 * (64 * row + 32) + 3)];
    // The ground's shader is made again once the overlay's code has come.
    await stage.settleAsync(ground, scatter);
    const pixels = await stage.settleAsync(ground, scatter);
    const result = {
        picture: stage.dataUrl(),
        drawn: scatter.stats.drawnInstances,
        high: colorAt(pixels, 16),
        low: colorAt(pixels, 48),
    };
    const { groundOverlay } = scatter;
    const isListed = () => ground.overlays.includes(groundOverlay);
    const lowAsync = async () => colorAt(await stage.settleAsync(ground, scatter), 48);
    const overlay = { name: groundOverlay.name, isListed: isListed() };
    groundOverlay.opacity = 0.5;
    overlay.halved = await lowAsync();
    groundOverlay.opacity = 1;
    mesh.material.diffuseColor.set(0.8, 0, 0);
    await scatter.whenSettledAsync();
    overlay.reddened = await lowAsync();
    const plain = new CLIPMAPS.TerrainScatter("plain", ground, { mesh, ...rules, colorsGround: false });
    overlay.ofPlain = plain.groundOverlay;
    plain.dispose();
    const thinned = new CLIPMAPS.TerrainScatter("thinned", ground, { mesh, ...rules, thinFrom: 200 });
    overlay.ofThinned = !!thinned.groundOverlay;
    thinned.groundOverlay?.dispose();
    overlay.ofDisposed = thinned.groundOverlay;
    thinned.dispose();
    scatter.dispose();
    overlay.staysListed = isListed();
    await ground.whenSettledAsync();
    return { ...result, overlay, afterwards: colorAt(await stage.settleAsync(ground), 48) };
}

globalThis.scatterLevels = { oneBallAsync, crowdAsync, farForestAsync };
