// One scattered tree on level ground, seen through a long lens, as the global `groves`. It needs `TREES`.
const { Vector3 } = BABYLON;
const [side, away] = [96, 120];

/**
 * @param options `far` moves it from the origin, `isPlanet` puts it on one, and `shadows` names a generator. The rest are the stage's.
 */
async function groveAsync({ far = 0, isPlanet, shadows, ...stageOptions } = {}) {
    const stage = await kit.stageAsync({ width: side, useLargeWorldRendering: !!(far || isPlanet), ...stageOptions });
    const { scene, camera } = stage;
    const material = new BABYLON.StandardMaterial("ground", scene);
    // Only the ground is blue.
    Object.assign(material, { diffuseColor: new BABYLON.Color3(0, 0, 0.3), specularColor: BABYLON.Color3.Black() });
    const options = { material, gridSize: 63 };
    const terrain = isPlanet
        ? new CLIPMAPS.ClipmapPlanet("planet", scene, {
              ...options,
              heights: CLIPMAPS.CreatePlanetHeightsFromFunction(() => 5, { radius: 20_000, spacing: 16 }),
          })
        : new CLIPMAPS.ClipmapTerrain("terrain", scene, {
              ...options,
              heights: CLIPMAPS.CreateHeightsFromFunction(() => 5, { spacing: 16 }),
              levels: 1,
          });
    terrain.focus = isPlanet ? terrain.lonLatToWorld(130, -20, 5) : new Vector3(far, 5, 0);
    const up = isPlanet ? terrain.getUp(terrain.focus) : Vector3.Up();
    const east = up.cross(Vector3.Forward()).normalize();
    const toward = (turn, rise) =>
        east
            .scale(Math.cos(turn))
            .add(up.cross(east).scale(Math.sin(turn)))
            .scale(Math.cos(rise))
            .add(up.scale(Math.sin(rise)));
    Object.assign(camera, { fov: 0.22, minZ: away - 40, maxZ: away + 40, upVector: up });
    scene.clearColor = new BABYLON.Color4(0, 0, 1, 1);
    new BABYLON.HemisphericLight("sky", up, scene).intensity = 0.3;
    const sun = Object.assign(new BABYLON.DirectionalLight("sun", up.negate(), scene), { intensity: 2 });
    Object.assign(sun, { shadowFrustumSize: 36, shadowMinZ: 1, shadowMaxZ: 100 });
    const generator = shadows && new BABYLON[shadows](256, sun);
    Object.assign(generator || {}, { bias: 0.003, usePercentageCloserFiltering: true });

    const subjects = [];
    const add = (subject) => {
        subject.meshes.forEach((mesh) => generator?.addShadowCaster(mesh, false));
        return subjects[subjects.push(subject) - 1];
    };
    const grove = {
        ...stage,
        terrain,
        sun,
        tree: null,
        pictures: [],
        /** Every scatter has the same trees, far apart, and a focus that is far enough for any impostor. */
        async scatterAsync(mesh, options) {
            const rules = {
                density: 5e-5,
                range: 600,
                clumping: 0,
                seed: 3,
                scale: [1.1, 1.1],
                variation: 0,
                impostor: false,
                colorsGround: false,
            };
            const scatter = new CLIPMAPS.TerrainScatter("trees", terrain, { mesh, ...rules, ...options });
            mesh.setEnabled(false);
            const distance = ({ position }) => Vector3.Distance(position, terrain.focus);
            grove.trees = (await scatter.getInstancesAsync(terrain.focus, 250)).sort(
                (a, b) => distance(a) - distance(b),
            );
            grove.tree ??= grove.trees[0];
            scatter.focus = grove.tree.position.add(east.scale(100));
            return add(scatter);
        },
        /** Ordinary meshes in the tree's place. */
        copy(mesh) {
            const { position, rotationQuaternion, scale } = grove.tree;
            const foot = Object.assign(new BABYLON.TransformNode("foot", scene), { position, rotationQuaternion });
            foot.scaling.setAll(scale);
            mesh.instantiateHierarchy(foot, { doNotInstantiate: true }).setEnabled(true);
            const meshes = foot.getChildMeshes().filter((each) => each.getTotalVertices() > 0);
            meshes.forEach((each) => (each.receiveShadows = true));
            return add({ meshes });
        },
        /** Places the camera and the sun, each by a turn and a rise. */
        aim(view, light = [2, 0.8]) {
            const middle = grove.tree.position.add(up.scale(8));
            camera.position.copyFrom(middle.add(toward(...view).scale(away)));
            const matrix = BABYLON.Matrix[scene.useRightHandedSystem ? "LookAtRH" : "LookAtLH"](
                toward(...view),
                Vector3.Zero(),
                up,
            );
            camera.rotationQuaternion = BABYLON.Quaternion.FromRotationMatrix(matrix.invert());
            camera.upVector = Vector3.Up().applyRotationQuaternion(camera.rotationQuaternion);
            sun.direction = toward(...light).negate();
            sun.position = middle.add(toward(...light).scale(40));
        },
        /** A frame of one subject alone. */
        async shootAsync(subject) {
            subjects.forEach((each) => each.meshes.forEach((mesh) => mesh.setEnabled(each === subject)));
            await stage.settleAsync(terrain, ...(subject?.whenSettledAsync ? [subject] : []));
            await scene.whenReadyAsync(true);
            const pixels = stage.capture();
            grove.pictures.push(stage.dataUrl());
            return pixels;
        },
    };
    return grove;
}

const isTree = (pixels, at) => pixels[at] + pixels[at + 1] > 0 || pixels[at + 2] === 0;

/** How much tree and shadow a picture has, the tree's mean red and green, and the middle of each. */
function measure(pixels) {
    const [tree, shadow] = [0, 1].map(() => ({ count: 0, x: 0, y: 0, red: 0, green: 0 }));
    const lit = Math.max(...pixels.filter((blue, at) => at % 4 === 2 && blue < 250 && !isTree(pixels, at - 2)));
    for (let at = 0; at < pixels.length; at += 4) {
        const [sums, weight] = isTree(pixels, at) ? [tree, 1] : [shadow, Math.max(0.95 - pixels[at + 2] / lit, 0)];
        const values = {
            count: 1,
            x: (at / 4) % side,
            y: Math.floor(at / 4 / side),
            red: pixels[at],
            green: pixels[at + 1],
        };
        Object.keys(sums).forEach((key) => (sums[key] += weight * values[key]));
    }
    [tree, shadow].forEach((sums) => ["x", "y", "red", "green"].forEach((key) => (sums[key] /= sums.count || 1)));
    return { tree, shadow };
}

/** How much the green of two pictures differs, in blocks that hide dither, as a share of all that the first has. */
function blockDifference(a, b, block = 8) {
    const sums = new Float64Array((side / block) ** 2);
    let total = 0;
    for (let pixel = 0; pixel < side * side; pixel++) {
        sums[Math.floor(pixel / side / block) * (side / block) + Math.floor((pixel % side) / block)] +=
            a[4 * pixel + 1] - b[4 * pixel + 1];
        total += a[4 * pixel + 1];
    }
    return sums.reduce((sum, each) => sum + Math.abs(each), 0) / total;
}

/** The second picture over the first, in cover, brightness and shadow, and how far its shapes differ. */
function compare(a, b) {
    const [first, second] = [a, b].map(measure);
    const ratio = (kind, key) => (first[kind][key] > 0 ? +(second[kind][key] / first[kind][key]).toFixed(3) : null);
    const shapes = +blockDifference(a, b).toFixed(3);
    return {
        cover: ratio("tree", "count"),
        green: ratio("tree", "green"),
        red: ratio("tree", "red"),
        shadow: ratio("shadow", "count"),
        shapes,
    };
}

/** The playground's material as a graph. `change` may replace the vertex's `position` and the `color`. */
function graphLike(material, { isPbr, change = () => ({}) } = {}) {
    const { wire, attribute } = kit;
    const scene = material.getScene();
    const system = (name) =>
        new BABYLON.InputBlock(name).setAsSystemValue(BABYLON.NodeMaterialSystemValues[name]).output;
    const multiply = (left, right) => wire(new BABYLON.MultiplyBlock("multiply"), { left, right }).output;
    const instance = new CLIPMAPS.ScatterInstanceBlock("instance");
    const image = wire(new BABYLON.TextureBlock("image"), { uv: attribute("uv") });
    Object.assign(image, { texture: material.getActiveTextures()[0], convertToLinearSpace: isPbr });
    const shade = wire(new BABYLON.ColorSplitterBlock("shade"), { rgba: attribute("color") }).rgbOut;
    const own = { position: attribute("position"), color: multiply(image.rgb, shade) };
    const { position, color } = { ...own, ...change({ ...own, instance }) };
    const place = (vector, complementW) =>
        Object.assign(wire(new BABYLON.TransformBlock("place"), { vector, transform: instance.world }), { complementW })
            .output;
    const surface = {
        worldPosition: place(position, 1),
        worldNormal: place(attribute("normal"), 0),
        cameraPosition: system("CameraPosition"),
        view: system("View"),
    };
    const lit = isPbr
        ? wire(new BABYLON.PBRMetallicRoughnessBlock("pbr"), {
              ...surface,
              baseColor: color,
              metallic: 0,
              roughness: 1,
          }).lighting
        : multiply(wire(new BABYLON.LightBlock("lights"), surface).diffuseOutput, color);
    const cutOut = material.backFaceCulling
        ? []
        : [wire(new BABYLON.DiscardBlock("cut"), { value: image.a, cutoff: 0.4 })];
    return Object.assign(kit.material(scene, surface.worldPosition, lit, cutOut), {
        backFaceCulling: material.backFaceCulling,
    });
}

globalThis.groves = { groveAsync, measure, blockDifference, compare, graphLike };
