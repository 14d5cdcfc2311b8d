// Walk, throw and sculpt
// Drag to use a tool (1 to 8). WASD walks, the right button looks, Space throws, Z undoes and Y redoes.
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
    const layers = [
        { name: "grass", albedo: new BABYLON.Color3(0.4, 0.55, 0.25) },
        { name: "sand", albedo: new BABYLON.Color3(0.8, 0.74, 0.55), height: [-Infinity, 1] },
        { name: "rock", albedo: new BABYLON.Color3(0.55, 0.5, 0.45), slope: [35, 90] },
        { name: "road", albedo: new BABYLON.Color3(0.3, 0.3, 0.32) },
    ];
    await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers, stackSize: 256 });
    sun.intensity = 2;

    const camera = new BABYLON.FreeCamera("camera", new BABYLON.Vector3(5, 0, 15), scene);
    camera.rotation.set(0.15, -0.6, 0);
    Object.assign(camera, { speed: 0.6, minZ: 0.3, maxZ: 4000 });
    Object.assign(camera, { keysUp: [87, 38], keysLeft: [65, 37], keysDown: [83, 40], keysRight: [68, 39] });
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
    // The chosen point: of a road, or with no road the place where the next one will start.
    let chosen = null;
    let grip = null;
    const handles = [];
    const yellow = Object.assign(red.clone("yellow"), { diffuseColor: BABYLON.Color3.Yellow() });
    const isRoadTool = () => tool.value === "Road";
    const chosenPoint = () => chosen?.road?.options?.points[chosen.index];
    /** Splices the chosen road's points, and chooses the one at `index`. */
    function splicePoints(index, count, ...added) {
        const { road } = chosen;
        const points = road.options.points.toSpliced(index, count, ...added);
        // A spline refuses two points in a row on one spot.
        if (points.every(({ x, z }, at) => at === 0 || Math.hypot(x - points[at - 1].x, z - points[at - 1].z) > 0.1)) {
            void (points.length > 1 ? road.update({ points }) : road.remove());
            chosen = { road, index: Math.min(index, points.length - 1) };
        }
    }
    function pressRoad() {
        const hit = scene.pick(scene.pointerX, scene.pointerY, (mesh) => mesh.isEnabled() && handles.includes(mesh));
        const ground = scene.pick(scene.pointerX, scene.pointerY).pickedPoint;
        const point = ground && { x: ground.x, z: ground.z };
        if (hit.hit) {
            chosen = hit.pickedMesh.metadata;
            grip = [scene.pointerX, scene.pointerY];
        } else if (point && chosen?.start && (point.x !== chosen.start.x || point.z !== chosen.start.z)) {
            const options = { points: [chosen.start, point], width: 4, falloff: 6, maxGrade: 0.15, paint: "road" };
            chosen = { road: edits.addSpline(options), index: 1 };
        } else if (point && chosenPoint()) {
            // A road grows from its first point backwards.
            splicePoints(chosen.index && chosen.index + 1, 0, point);
        } else if (point) {
            chosen = { start: point };
        }
    }
    function dragRoad(point) {
        // The ground moves with the road, so a pointer that rests must not move the point again.
        if (grip && chosenPoint() && (grip[0] !== scene.pointerX || grip[1] !== scene.pointerY)) {
            grip = [scene.pointerX, scene.pointerY];
            splicePoints(chosen.index, 1, { x: point.x, z: point.z });
        }
    }
    function removePoint() {
        if (isRoadTool() && chosenPoint()) {
            splicePoints(chosen.index, 1);
        }
    }
    // Handles are laid out from the edits in every frame, so they follow undo and loading.
    function showHandles() {
        const all = edits.splines.flatMap((road) => road.options.points.map((at, index) => ({ road, index, at })));
        const shown = isRoadTool() ? [...all, ...(chosen?.start ? [{ ...chosen, at: chosen.start }] : [])] : [];
        shown.forEach((metadata, slot) => {
            const { road, index, at } = metadata;
            const handle = (handles[slot] ??= BABYLON.MeshBuilder.CreateSphere("handle", { segments: 6 }, scene));
            handle.position.set(at.x, terrain.getHeightAtCoordinates(at.x, at.z) ?? 0, at.z);
            handle.scaling.setAll(0.04 * BABYLON.Vector3.Distance(handle.position, camera.position));
            const material = road === chosen?.road && index === chosen?.index ? yellow : red;
            Object.assign(handle, { metadata, material, isPickable: false });
        });
        handles.forEach((handle, slot) => handle.setEnabled(slot < shown.length));
    }

    const tools = {
        Raise: (brush, seconds) => edits.raise(brush, 4 * seconds),
        Lower: (brush, seconds) => edits.lower(brush, 4 * seconds),
        Flatten: (brush, seconds, start) => edits.flattenAsync(brush, start.y, 5 * seconds),
        Smooth: (brush, seconds) => edits.smoothAsync(brush, 10 * seconds),
        Cut: (brush) => edits.cutHole({ ...brush, radius: 1.5 }),
        Fill: (brush) => edits.fillHole(brush),
        Look: () => {},
        Road: dragRoad,
    };
    const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const [tool, message] = [create("select", { ariaLabel: "Tool" }), create("div", { role: "status" })];
    tool.append(...Object.keys(tools).map((name) => new Option(name)));
    tool.onchange = () => {
        camera.inputs.attached.mouse.buttons = tool.value === "Look" ? [0, 2] : [2];
        const help = "Click to add a point by the yellow one, or drag a point.";
        message.textContent = isRoadTool() ? help : "";
        canvas.focus();
    };
    tool.onchange();

    async function save() {
        const href = URL.createObjectURL(new Blob([await edits.saveAsync()]));
        create("a", { href, download: "edits.bin" }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
    }
    const file = create("input", { type: "file" });
    file.onchange = async () => {
        message.textContent = "";
        await edits.loadAsync(file.files[0]).catch((error) => (message.textContent = error.message));
        file.value = "";
    };
    const commands = {
        Throw: throwBall,
        "New road": () => (chosen = null),
        "Remove point": removePoint,
        Undo: () => edits.undo(),
        Redo: () => edits.redo(),
        Save: save,
        Load: () => file.click(),
    };
    const keys = { Space: commands.Throw, KeyZ: commands.Undo, KeyY: commands.Redo };
    Object.assign(keys, { Escape: commands["New road"], Delete: removePoint, Backspace: removePoint });
    scene.onKeyboardObservable.add(({ event }) => {
        keys[event.code]?.();
        if (/^Digit[1-8]/.test(event.code)) {
            tool.selectedIndex = event.code.at(-1) - 1;
            tool.onchange();
        }
    }, BABYLON.KeyboardEventTypes.KEYDOWN);

    let pace = 0;
    const pedals = Object.entries({ Forward: 6, Back: -6 }).map(([textContent, speed]) =>
        create("button", {
            textContent,
            onpointerdown: () => (pace = speed),
            onpointerup: () => (pace = 0),
            onpointerleave: () => (pace = 0),
            oncontextmenu: () => false,
        }),
    );
    const buttons = Object.entries(commands).map(([textContent, onclick]) =>
        create("button", { textContent, onclick }),
    );
    const bar = create("div", {
        style: "position: absolute; bottom: 0; padding: 6px; color: white; background: #0008",
    });
    bar.append(tool, ...pedals, ...buttons, message);
    // The keys stay with the canvas.
    bar.onmousedown = ({ target }) => target.tagName !== "BUTTON";
    Object.assign(bar.style, { display: "flex", flexWrap: "wrap", gap: "4px", fontSize: "12px", userSelect: "none" });
    canvas.after(bar);
    scene.onDisposeObservable.add(() => bar.remove());

    let strokeStart = null;
    scene.onPointerDown = (event, pick) => {
        strokeStart = event.button === 0 ? pick.pickedPoint : null;
        edits.beginStroke();
        if (event.button === 0 && isRoadTool()) {
            pressRoad();
        }
    };
    scene.onPointerUp = () => {
        strokeStart = grip = null;
        edits.endStroke();
    };
    scene.onBeforeRenderObservable.add(() => {
        const seconds = Math.min(engine.getDeltaTime() / 1000, 0.1);
        camera.position.addInPlace(camera.getForwardRay().direction.scale(pace * seconds));
        const point = (strokeStart || grip) && scene.pick(scene.pointerX, scene.pointerY).pickedPoint;
        if (point) {
            tools[tool.value]({ x: point.x, z: point.z, radius: 5 }, seconds, strokeStart);
        }
        showHandles();
    });
    return scene;
};
