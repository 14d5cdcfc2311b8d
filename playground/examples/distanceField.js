// Shadows from a distance field
// Drag to orbit, and scroll or pinch to zoom. S shows a slice through the field.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.74, 0.83, 0.93, 1);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.2, 1.15, 19, new BABYLON.Vector3(0, 1, 0), scene);
    camera.attachControl(canvas, true);

    const ground = (x, z) => 1.6 * Math.sin(x / 5) * Math.sin(z / 6) + 0.25 * Math.sin(x / 1.7 + z / 2.3);
    const heights = CLIPMAPS.CreateHeightsFromFunction(ground, { spacing: 0.25 });
    const field = new CLIPMAPS.GlobalDistanceField({ levels: 4, resolution: 64, cellSize: 0.25 });
    field.add(CLIPMAPS.CreateHeightsShape(heights));
    const texture = new CLIPMAPS.GlobalDistanceFieldTexture("field", scene, { field });
    texture.focus = camera.target;
    CLIPMAPS.ClipmapManager.Get(scene).budget.milliseconds = 6;

    const wire = (block, inputs) => {
        for (const [name, value] of Object.entries(inputs)) {
            const constant = () => Object.assign(new BABYLON.InputBlock(name), { value }).output;
            (value.connectTo ? value : constant()).connectTo(block[name]);
        }
        return block;
    };
    const node = (type, inputs) => wire(new BABYLON[`${type}Block`](type), inputs);
    const system = (name) =>
        new BABYLON.InputBlock(name).setAsSystemValue(BABYLON.NodeMaterialSystemValues[name]).output;
    const fromMesh = (name, complementW) => {
        const vector = new BABYLON.InputBlock(name).setAsAttribute().output;
        return Object.assign(node("Transform", { vector, transform: system("World") }), { complementW }).output;
    };
    const color = BABYLON.Color3.FromHexString;
    const scale = (input, factor) => node("Scale", { input, factor }).output;
    const mix = (left, right, gradient) => node("Lerp", { left, right, gradient }).output;
    const finish = (worldPosition, rgb) => {
        const material = new BABYLON.NodeMaterial("field", scene, { shaderLanguage: engine.isWebGPU ? 1 : 0 });
        const vector = node("Transform", { vector: worldPosition, transform: system("ViewProjection") }).output;
        material.addOutputNode(node("VertexOutput", { vector }));
        material.addOutputNode(node("FragmentOutput", { rgb }));
        material.build();
        return material;
    };

    // Sunlight times the field's shadow, plus skylight times its occlusion.
    const lit = (hex, worldPosition = fromMesh("position", 1), normal = fromMesh("normal", 0)) => {
        const lightDirection = new BABYLON.Vector3(0.7, -0.55, 0.25).normalize();
        const worldNormal = node("Normalize", { input: node("VectorSplitter", { xyzw: normal }).xyzOut }).output;
        const { shadow } = wire(new CLIPMAPS.DistanceFieldShadowBlock(), {
            worldPosition,
            worldNormal,
            lightDirection,
        });
        const { occlusion } = wire(new CLIPMAPS.DistanceFieldOcclusionBlock(), { worldPosition, worldNormal });
        const facing = node("Clamp", {
            value: node("Dot", { left: worldNormal, right: lightDirection.negate() }).output,
        });
        const sun = scale(scale(color("#c8a878"), facing.output), shadow);
        const light = node("Add", { left: sun, right: scale(color("#90a0c0"), occlusion) }).output;
        const far = node("Length", { value: worldPosition }).output;
        const haze = node("SmoothStep", { value: far, edge0: 10, edge1: 110 }).output;
        return finish(
            worldPosition,
            mix(node("Multiply", { left: light, right: color(hex) }).output, color("#bdd4ed"), haze),
        );
    };
    const { worldPosition, normal } = new CLIPMAPS.ClipmapTerrainBlock();
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, {
        heights,
        gridSize: 127,
        levels: 4,
        material: lit("#dcc49c", worldPosition, normal),
    });
    new CLIPMAPS.GroundFollower(terrain, camera, { height: 1.5 });

    const props = [
        [BABYLON.CreateTorus("ring", { diameter: 4, thickness: 1.2, tessellation: 32 }), "#f07850"],
        [BABYLON.CreateSphere("ball", { diameter: 2.6 }), "#50a8e8"],
        [BABYLON.CreateBox("block", { size: 2 }), "#f0d060"],
        [BABYLON.CreateCapsule("pill", { radius: 0.9, height: 4 }), "#78c888"],
    ].map(([mesh, hex]) => Object.assign(mesh, { material: lit(hex) }));
    props.forEach((mesh) => texture.addMesh(mesh));
    const start = performance.now();
    scene.onBeforeRenderObservable.add(() => {
        const time = (performance.now() - start) / 4000;
        props.forEach(({ position, rotation }, index) => {
            const [x, z] = [Math.sin, Math.cos].map((wave) => 5 * wave(time + (index * Math.PI) / 2));
            position.set(x, ground(x, z) + [2.6, 1.2, 1.3, 1.9][index], z);
            rotation.set(1 + 2 * time, index + time, 0);
        });
    });

    // Contours of the distance: warm outside, blue inside.
    const onSlice = fromMesh("position", 1);
    const { distance } = wire(new CLIPMAPS.DistanceFieldSampleBlock(), { worldPosition: onSlice });
    const side = mix(color("#2060c0"), color("#ffb060"), node("Step", { value: distance, edge: 0 }).output);
    const bands = Object.assign(node("Wave", { input: scale(distance, 2) }), {
        kind: BABYLON.WaveBlockKind.Triangle,
    }).output;
    const slice = BABYLON.CreatePlane("slice", { width: 24, height: 14, sideOrientation: BABYLON.Mesh.DOUBLESIDE });
    slice.material = finish(onSlice, mix(scale(side, 0.85), side, bands));
    slice.isVisible = false;
    scene.onKeyboardObservable.add(
        ({ event }) => event.key === "s" && (slice.isVisible = !slice.isVisible),
        BABYLON.KeyboardEventTypes.KEYDOWN,
    );
    return scene;
};
