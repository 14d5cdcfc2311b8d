// Endless caves to dig in
// Drag to look. The arrow keys fly, a click or Space digs, and L shows the levels and slabs.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    const generator = CLIPMAPS.CreateCaveGenerator({ seed: 5, groundHeight: 12, roughness: 0.45 });
    const caves = new CLIPMAPS.VoxelClipmap("caves", scene, { generator, levels: 5, voxelSize: 0.25 });

    const camera = new BABYLON.UniversalCamera("camera", new BABYLON.Vector3(-1, 0, 0), scene);
    camera.rotation.y = -0.5;
    Object.assign(camera, { speed: 0.6, minZ: 0.1, fov: 1.1 });
    camera.attachControl(canvas, true);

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
    const ramp = (gradient, stops) => {
        const colorSteps = stops.map(
            ([at, hex]) => new BABYLON.GradientBlockColorStep(at, BABYLON.Color3.FromHexString(hex)),
        );
        return Object.assign(node("Gradient", { gradient }), { colorSteps }).output;
    };
    const mix = (left, right, gradient) => node("Lerp", { left, right, gradient }).output;
    const times = (left, right) => node("Multiply", { left, right }).output;

    // Each pixel of a box around the camera sends a ray into the volume.
    const [origin, viewProjection] = [system("CameraPosition"), system("ViewProjection")];
    const onBox = node("Transform", {
        vector: new BABYLON.InputBlock("position").setAsAttribute().output,
        transform: system("World"),
    });
    const direction = node("Normalize", { input: node("Subtract", { left: onBox.xyz, right: origin }).output }).output;
    const ray = wire(new CLIPMAPS.VoxelRayMarchBlock("caves"), { origin, direction, viewProjection });
    const position = node("VectorSplitter", { xyzw: ray.position });
    const normal = node("VectorSplitter", { xyzw: ray.normal });

    // Layered rock, lit by a lamp on the camera, and darker in hollows: there, a point off the wall is still near rock.
    const offWall = node("Add", { left: position.xyzOut, right: normal.xyzOut }).output;
    const room = wire(new CLIPMAPS.VoxelSampleBlock("caves"), { worldPosition: offWall }).value;
    const layers = node("SimplexPerlin3D", {
        seed: times(position.xyzOut, new BABYLON.Vector3(0.03, 0.5, 0.03)),
    }).output;
    const rock = ramp(layers, [
        [-0.7, "#8f5a3c"],
        [-0.1, "#c98f5e"],
        [0.3, "#dfb589"],
        [0.8, "#a9806a"],
    ]);
    const lamp = ramp(node("Dot", { left: normal.xyzOut, right: direction }).output, [
        [-1, "#fff8ea"],
        [-0.4, "#b0a4a0"],
        [0, "#484860"],
    ]);
    const showLevels = Object.assign(new BABYLON.InputBlock("show levels"), { value: 0 });
    const levels = ramp(ray.level, [
        [0, "#ff6050"],
        [1, "#ffd040"],
        [2, "#50e070"],
        [3, "#40b0ff"],
        [4, "#c070ff"],
    ]);
    const lit = times(
        times(mix(rock, levels, showLevels.output), lamp),
        ramp(room, [
            [0, "#403838"],
            [0.8, "#ffffff"],
        ]),
    );
    const haze = node("SmoothStep", { value: ray.distance, edge0: -15, edge1: 110 }).output;
    const sky = ramp(node("VectorSplitter", { xyzIn: direction }).y, [
        [0, "#141c2c"],
        [0.7, "#3c5a8c"],
    ]);

    const material = new BABYLON.NodeMaterial("caves", scene, { shaderLanguage: engine.isWebGPU ? 1 : 0 });
    material.addOutputNode(
        node("VertexOutput", { vector: node("Transform", { vector: onBox.output, transform: viewProjection }).output }),
    );
    material.addOutputNode(node("FragmentOutput", { rgb: mix(sky, mix(lit, sky, haze), ray.hit) }));
    material.addOutputNode(node("FragDepth", { depth: ray.depth }));
    material.build();
    Object.assign(BABYLON.CreateBox("view", { sideOrientation: BABYLON.Mesh.BACKSIDE }, scene), {
        material,
        parent: camera,
    });

    const dig = () =>
        caves.stats.shapes < 4096 && caves.addSphere({ position: camera.getFrontPosition(3), radius: 2, carve: true });
    scene.onPointerObservable.add(dig, BABYLON.PointerEventTypes.POINTERTAP);
    scene.onKeyboardObservable.add(({ event }) => {
        if (event.key === " ") dig();
        if (event.key === "l") showLevels.value = 1 - showLevels.value;
    }, BABYLON.KeyboardEventTypes.KEYDOWN);

    // Outline each slab for a moment as it is filled.
    const wireframe = Object.assign(new BABYLON.StandardMaterial("slab"), {
        wireframe: true,
        emissiveColor: BABYLON.Color3.White(),
    });
    caves.onSlabFilledObservable.add(({ level, min, max }) => {
        if (!showLevels.value) return;
        const [low, high] = [min, max].map((voxel) =>
            BABYLON.Vector3.FromArray(voxel).scale(caves.voxelSize * 2 ** level),
        );
        const box = BABYLON.CreateBox("slab", {}, scene);
        Object.assign(box, {
            material: wireframe,
            position: BABYLON.Vector3.Center(low, high),
            scaling: high.subtract(low),
            renderingGroupId: 1,
        });
        setTimeout(() => box.dispose(), 150);
    });
    return scene;
};
