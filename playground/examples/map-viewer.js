// A map viewer, over the Grand Canyon's public tiles
// Drag to orbit, pan with the right button or two fingers, and scroll to zoom to the pointer. This needs a network.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(-1, 1, -0.3), scene).intensity = 1.2;

    const place = { origin: [-112.1, 36.1], bounds: [-112.5, 35.9, -111.7, 36.5], maxZoom: 15 };
    const [heights, imagery] = await Promise.all([
        CLIPMAPS.OpenHeightsAsync("https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png", {
            ...place,
            encoding: "terrarium",
        }),
        CLIPMAPS.OpenImageryAsync(
            "https://basemap.nationalmap.gov/arcgis/rest/services/USGSImageryOnly/MapServer/tile/{z}/{y}/{x}",
            place,
        ),
    ]);
    // It serves both cameras, whatever their lenses, with nothing to set.
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, imagery });

    const camera = new BABYLON.ArcRotateCamera("camera", -1.4, 0.9, 15000, new BABYLON.Vector3(0, 1200, 0), scene);
    Object.assign(camera, { mapPanning: true, lowerRadiusLimit: 100, upperRadiusLimit: 150000, upperBetaLimit: 1.4 });
    Object.assign(camera, { maxZ: 400000, panningInertia: 0, useNaturalPinchZoom: true });
    camera.inputs.remove(camera.inputs.attached.mousewheel);
    camera.attachControl(canvas, false);

    const minimap = new BABYLON.TargetCamera("minimap", new BABYLON.Vector3(0, 9000, 0), scene);
    minimap.rotation.x = Math.PI / 2;
    minimap.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
    minimap.viewport = new BABYLON.Viewport(0.74, 0.69, 0.25, 0.3);
    scene.activeCameras = [camera, minimap];
    scene.cameraToUseForPointers = camera;

    // Only the minimap draws the dot that marks what the camera looks at.
    const dot = BABYLON.MeshBuilder.CreateSphere("dot", { diameter: 1500, segments: 4 }, scene);
    dot.material = Object.assign(new BABYLON.StandardMaterial("dot", scene), { emissiveColor: BABYLON.Color3.Red() });
    dot.material.disableLighting = true;
    dot.layerMask = 0x10000000;
    minimap.layerMask |= dot.layerMask;

    // Scaling the whole orbit about the ground under the pointer keeps that ground where it is on screen.
    scene.onPointerObservable.add(({ event }) => {
        event.preventDefault();
        const ray = scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera);
        const point = terrain.pickWithRay(ray).pickedPoint ?? camera.target;
        const wanted = camera.radius * 1.2 ** Math.sign(event.deltaY);
        const scale = BABYLON.Clamp(wanted, camera.lowerRadiusLimit, camera.upperRadiusLimit) / camera.radius;
        camera.target.copyFrom(BABYLON.Vector3.Lerp(point, camera.target, scale));
        camera.radius *= scale;
    }, BABYLON.PointerEventTypes.POINTERWHEEL);

    const showHeight = (each, half) => {
        const right = half * engine.getAspectRatio(each);
        Object.assign(each, { orthoLeft: -right, orthoRight: right, orthoBottom: -half, orthoTop: half });
    };
    scene.onBeforeRenderObservable.add(() => {
        const half = camera.radius * Math.tan(camera.fov / 2);
        showHeight(camera, half);
        showHeight(minimap, 20000);
        camera.minZ = camera.mode === BABYLON.Camera.ORTHOGRAPHIC_CAMERA ? -camera.radius : camera.radius / 100;
        camera.panningSensibility = canvas.clientHeight / (2 * half);
        minimap.position.set(camera.target.x, 9000, camera.target.z);
        dot.position.set(camera.target.x, 4000, camera.target.z);
    });

    const [panel, label, toggle, credit] = ["div", "label", "input", "small"].map((tag) => document.createElement(tag));
    panel.style.cssText = "position: absolute; bottom: 0; padding: 6px; background: #000a; color: white";
    toggle.type = "checkbox";
    toggle.onchange = () =>
        (camera.mode = BABYLON.Camera[toggle.checked ? "ORTHOGRAPHIC_CAMERA" : "PERSPECTIVE_CAMERA"]);
    credit.textContent =
        "Heights: Mapzen Terrain Tiles, from USGS 3DEP and SRTM. Imagery: USDA, USGS The National Map.";
    label.append(toggle, " Orthographic ");
    panel.append(label, credit);
    canvas.after(panel);
    scene.onDisposeObservable.add(() => panel.remove());
    return scene;
};
