// Agents walk round a lake
// Drag to orbit, and click the ground to send the red one there. The others follow it.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    // @babylonjs/addons' plugin, and all that @recast-navigation/core and /generators export.
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/navigation.js");
    const { CreateNavigationPluginAsync, Recast } = NAVIGATION;
    await Recast.init();
    // With no instance, it downloads Recast from a CDN.
    const plugin = await CreateNavigationPluginAsync({ instance: Recast });

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.6, 0.4), scene);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.5;
    const paint = (color, more) =>
        Object.assign(new BABYLON.StandardMaterial(color, scene), {
            diffuseColor: BABYLON.Color3.FromHexString(color),
            specularColor: BABYLON.Color3.Black(),
            ...more,
        });

    const heights = CLIPMAPS.CreateHeightsFromFunction(
        (x, z) => 4 + 2 * Math.sin(x / 17) * Math.cos(z / 13) + Math.sin(x / 41 + z / 29),
    );
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127, levels: 5 });
    terrain.edits.lower({ x: 0, z: 0, radius: 28 }, 8);
    terrain.edits.lower({ x: 8, z: 20, radius: 20 }, 6);
    const lake = BABYLON.MeshBuilder.CreateGround("lake", { width: 90, height: 90 }, scene);
    lake.material = paint("#2a6fb0", { alpha: 0.8 });

    const colors = [paint("#e03020"), paint("#ffd040")];
    const walkers = Array.from({ length: 6 }, (_, at) => {
        const walker = BABYLON.MeshBuilder.CreateCapsule("walker", { height: 2.4, radius: 0.6 }, scene);
        walker.bakeTransformIntoVertices(BABYLON.Matrix.Translation(0, 1.2, 0));
        walker.position.set(-32 - 2 * at, 4, 2 * (at % 2));
        return Object.assign(walker, { material: colors[Math.sign(at)] });
    });
    const [player] = walkers;
    const camera = new BABYLON.ArcRotateCamera("camera", -2.4, 1, 55, player.position.clone(), scene);
    Object.assign(camera, { lowerRadiusLimit: 15, upperRadiusLimit: 200, upperBetaLimit: 1.3 });
    camera.attachControl(canvas, false);

    const reach = 80;
    const wires = paint("#ffffff", { wireframe: true, emissiveColor: BABYLON.Color3.White(), alpha: 0.3 });
    let goal = new BABYLON.Vector3(34, 4, 0);
    let [middle, crowd, outline] = [];

    /** Makes the navigation mesh of the dry ground around the player, and moves everyone onto it. */
    async function rebuildAsync() {
        middle = player.position.clone();
        const square = { x: middle.x - reach, z: middle.z - reach, width: 2 * reach, depth: 2 * reach };
        const ground = await terrain.createMeshAsync({ ...square, level: 1 });
        const [positions, indices] = [ground.getVerticesData("position"), ground.getIndices()];
        const isDry = (vertex) => ground.position.y + positions[3 * vertex + 1] > lake.position.y + 0.2;
        ground.setIndices(indices.filter((_, at) => [0, 1, 2].every((to) => isDry(indices[at - (at % 3) + to]))));

        const velocities = walkers.map((_, at) => crowd?.getAgentVelocity(at) ?? BABYLON.Vector3.Zero());
        // Frees the last mesh and its crowd.
        plugin.dispose();
        // Lengths count in cells of `cs` by `ch` metres. With no obstacles, it is one tile.
        const cells = { cs: 0.75, ch: 0.2, walkableRadius: 1, walkableHeight: 12, walkableClimb: 5 };
        plugin.createNavMesh([ground], { ...cells, walkableSlopeAngle: 40, maxObstacles: 0 });
        plugin.setDefaultQueryExtent(new BABYLON.Vector3(reach, reach, reach));
        ground.dispose();
        outline?.dispose();
        outline = Object.assign(plugin.createDebugNavMesh(scene), { material: wires });

        crowd = plugin.createCrowd(walkers.length, 0.6, scene);
        const body = { radius: 0.6, height: 2.4, maxAcceleration: 20, collisionQueryRange: 4, separationWeight: 1 };
        walkers.forEach((walker, at) => {
            crowd.addAgent(plugin.getClosestPoint(walker.position), { ...body, maxSpeed: at ? 5.5 : 6 }, walker);
            crowd.recastCrowd.getAgent(at).raw.set_vel(0, velocities[at].x);
            crowd.recastCrowd.getAgent(at).raw.set_vel(2, velocities[at].z);
        });
        steer();
    }

    /** A goal beyond the navigation mesh is approached a mesh at a time. */
    function steer() {
        const way = goal.subtract(middle);
        const nearer = middle.add(way.scale(Math.min(1, reach / way.length())));
        crowd.agentGoto(0, plugin.getClosestPoint(nearer));
    }

    // After a slow frame, the crowd would take steps too long to steer by.
    scene.onBeforeAnimationsObservable.add(() => (plugin.timeFactor = Math.min(1, 100 / engine.getDeltaTime())));
    await rebuildAsync();
    scene.onPointerObservable.add(() => {
        const ray = scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera);
        goal = terrain.pickWithRay(ray).pickedPoint ?? goal;
        steer();
    }, BABYLON.PointerEventTypes.POINTERTAP);

    scene.onBeforeRenderObservable.add(() => {
        if (BABYLON.Vector3.Distance(player.position, middle) > reach / 4) {
            rebuildAsync();
        }
        // The others stop short, or they would jostle the player off its goal.
        for (let at = 1; at < walkers.length; at++) {
            if (BABYLON.Vector3.Distance(walkers[at].position, player.position) > 3.5) {
                crowd.agentGoto(at, player.position);
            } else {
                crowd.recastCrowd.getAgent(at).resetMoveTarget();
            }
        }
        // A navigation mesh only comes near the ground.
        for (const { position } of walkers) {
            position.y = terrain.getHeightAtCoordinates(position.x, position.z) ?? position.y;
        }
        camera.target.copyFrom(player.position);
    });
    scene.onDisposeObservable.add(() => plugin.dispose());
    return scene;
};
