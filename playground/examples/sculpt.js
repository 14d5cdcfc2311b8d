// Walk, throw and sculpt
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.0006;
    scene.fogColor = new BABYLON.Color3(0.72, 0.82, 0.92);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.45, -0.2), scene);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.6;

    // Each level leaves out the waves that are too short for it.
    const heights = CLIPMAPS.CreateHeightsFromFunction((x, z, spacing) => {
        let y = 6;
        for (let length = 700, turn = 0; length > Math.max(8, 4 * spacing); length /= 2.1, turn += 2.4) {
            const [u, v] = [x * Math.cos(turn) + z * Math.sin(turn), z * Math.cos(turn) - x * Math.sin(turn)];
            y += (length / 22) * Math.sin((6.28 * u) / length + turn) * Math.sin((6.28 * v) / length + 3 * turn);
        }
        return y;
    });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127, levels: 6 });

    const camera = new BABYLON.UniversalCamera("camera", new BABYLON.Vector3(5, 0, 15), scene);
    camera.rotation.set(0.15, -0.6, 0);
    Object.assign(camera, { speed: 0.6, minZ: 0.3, maxZ: 4000 });
    Object.assign(camera, { keysUp: [87, 38], keysLeft: [65, 37], keysDown: [83, 40], keysRight: [68, 39] });
    camera.inputs.attached.mouse.buttons = [2];
    camera.attachControl(canvas, false);
    new CLIPMAPS.GroundFollower(terrain, camera, { height: 1.8, walk: true });

    const shadows = new BABYLON.CascadedShadowGenerator(1024, sun);
    Object.assign(shadows, { numCascades: 2, shadowMaxZ: 300, normalBias: 0.3, bias: 0.002 });
    shadows.addShadowCaster(terrain.meshes[0]);

    const water = new BABYLON.WaterMaterial("water", scene, new BABYLON.Vector2(512, 512));
    const ripples = Uint8Array.from({ length: 4 * 64 * 64 }, (_, at) => (at % 4 < 2 ? 96 + 64 * Math.random() : 255));
    water.bumpTexture = BABYLON.RawTexture.CreateRGBATexture(ripples, 64, 64, scene);
    water.bumpTexture.wrapU = water.bumpTexture.wrapV = BABYLON.Texture.WRAP_ADDRESSMODE;
    Object.assign(water, { waveHeight: 0, waveLength: 0.005, windForce: 0.3, bumpHeight: 0.08 });
    water.addToRenderList(terrain.meshes[0]);
    const sea = BABYLON.MeshBuilder.CreateGround("sea", { width: 8000, height: 8000 }, scene);
    Object.assign(sea, { material: water, isPickable: false });

    scene.enablePhysics(new BABYLON.Vector3(0, -9.81, 0), new BABYLON.HavokPlugin(true, await HavokPhysics()));
    new CLIPMAPS.TerrainColliders(terrain);
    const red = new BABYLON.StandardMaterial("red", scene);
    red.diffuseColor = new BABYLON.Color3(0.9, 0.2, 0.1);
    function throwBall() {
        const { origin, direction } = camera.getForwardRay();
        const ball = BABYLON.MeshBuilder.CreateSphere("ball", { diameter: 0.8, segments: 8 }, scene);
        Object.assign(ball, { position: origin.add(direction), material: red, isPickable: false });
        const options = { mass: 1, restitution: 0.4 };
        const { body } = new BABYLON.PhysicsAggregate(ball, BABYLON.PhysicsShapeType.SPHERE, options, scene);
        body.setLinearVelocity(direction.scale(18));
        shadows.addShadowCaster(ball);
        setTimeout(() => ball.dispose(), 60000);
    }

    const { edits } = terrain;
    const tools = {
        Digit1: (brush, seconds) => edits.raise(brush, 4 * seconds),
        Digit2: (brush, seconds) => edits.lower(brush, 4 * seconds),
        Digit3: (brush, seconds, start) => edits.flattenAsync(brush, start.y, 5 * seconds),
        Digit4: (brush, seconds) => edits.smoothAsync(brush, 10 * seconds),
        Digit5: (brush) => edits.cutHole({ ...brush, radius: 1.5 }),
        Digit6: (brush) => edits.fillHole(brush),
    };
    const commands = { Space: throwBall, KeyZ: () => edits.undo(), KeyY: () => edits.redo() };
    let tool = tools.Digit1;
    let strokeStart = null;
    scene.onKeyboardObservable.add(({ event }) => {
        tool = tools[event.code] ?? tool;
        commands[event.code]?.();
    }, BABYLON.KeyboardEventTypes.KEYDOWN);
    scene.onPointerDown = (event, pick) => {
        strokeStart = event.button === 0 ? pick.pickedPoint : null;
        edits.beginStroke();
    };
    scene.onPointerUp = () => {
        strokeStart = null;
        edits.endStroke();
    };
    scene.onBeforeRenderObservable.add(() => {
        const point = strokeStart && scene.pick(scene.pointerX, scene.pointerY).pickedPoint;
        if (point) {
            tool({ x: point.x, z: point.z, radius: 5 }, Math.min(engine.getDeltaTime() / 1000, 0.1), strokeStart);
        }
    });

    const help = canvas.parentElement.appendChild(document.createElement("div"));
    help.style = "position: absolute; left: 0; bottom: 0; padding: 6px; color: white; background: #0008";
    help.textContent =
        "WASD walks, the right button looks, Space throws. The left button sculpts: " +
        "1 raise, 2 lower, 3 flatten, 4 smooth, 5 cut, 6 fill. Z undoes, Y redoes.";
    scene.onDisposeObservable.add(() => help.remove());
    return scene;
};
