// Fell and plant trees
// Drag to look. Click a tree to fell it, or the ground to plant one. Space throws a ball, Z undoes and Y redoes.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.003;
    scene.fogColor = new BABYLON.Color3(0.72, 0.82, 0.92);
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.8, 0.4), scene);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.5;
    const paint = (...color) =>
        Object.assign(new BABYLON.StandardMaterial("paint", scene), {
            diffuseColor: new BABYLON.Color3(...color),
            specularColor: BABYLON.Color3.Black(),
        });

    const heights = CLIPMAPS.CreateHeightsFromFunction((x, z) => 6 * Math.sin(x / 45) * Math.cos(z / 60));
    const material = paint(0.45, 0.55, 0.3);
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, material, gridSize: 63, levels: 6 });

    const camera = new BABYLON.UniversalCamera("camera", new BABYLON.Vector3(0, 0, 0), scene);
    Object.assign(camera, { speed: 0.6, minZ: 0.3, maxZ: 1500 });
    camera.attachControl(canvas, true);
    new CLIPMAPS.GroundFollower(terrain, camera, { height: 1.8, walk: true });

    const mesh = BABYLON.MeshBuilder.CreateCylinder("trunk", { height: 8, diameter: 0.6, tessellation: 6 }, scene);
    const crown = BABYLON.MeshBuilder.CreateIcoSphere("crown", { radius: 2.2, radiusY: 3, subdivisions: 2 }, scene);
    mesh.material = paint(0.4, 0.28, 0.18);
    Object.assign(crown, { parent: mesh, material: paint(0.2, 0.45, 0.2) }).position.y = 3;
    const options = { mesh, lift: 3.5, density: 0.008, range: 200, collider: { radius: 0.3, restitution: 0.5 } };
    const trees = new CLIPMAPS.TerrainScatter("trees", terrain, options);
    mesh.dispose();

    scene.onPointerObservable.add(({ pickInfo }) => {
        if (pickInfo.instance) {
            trees.removeInstance(pickInfo.instance.id);
        } else if (pickInfo.hit) {
            trees.addInstance({ position: pickInfo.pickedPoint, scale: 0.6 });
        }
    }, BABYLON.PointerEventTypes.POINTERTAP);

    scene.enablePhysics(new BABYLON.Vector3(0, -9.81, 0), new BABYLON.HavokPlugin(true, await HavokPhysics()));
    new CLIPMAPS.TerrainColliders(terrain);
    const red = paint(0.9, 0.2, 0.1);
    function throwBall() {
        const { origin, direction } = camera.getForwardRay();
        const ball = BABYLON.MeshBuilder.CreateSphere("ball", { diameter: 0.8, segments: 8 }, scene);
        Object.assign(ball, { position: origin.add(direction), material: red, isPickable: false });
        const { body } = new BABYLON.PhysicsAggregate(ball, BABYLON.PhysicsShapeType.SPHERE, { mass: 1 }, scene);
        body.setLinearVelocity(direction.scale(18));
        setTimeout(() => ball.dispose(), 60000);
    }

    const commands = { " ": throwBall, z: () => terrain.edits.undo(), y: () => terrain.edits.redo() };
    scene.onKeyboardObservable.add(
        ({ event }) => commands[event.key.toLowerCase()]?.(),
        BABYLON.KeyboardEventTypes.KEYDOWN,
    );
    return scene;
};
