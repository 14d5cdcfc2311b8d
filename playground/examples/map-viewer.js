// A map viewer, over the Grand Canyon's public tiles
// Drag to orbit, pan with the right button, and scroll to zoom. Drop GeoJSON, and click a feature. Needs a network.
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

    const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const status = create("div", { role: "status" });
    status.style.cssText = "white-space: pre-wrap; overflow-wrap: anywhere; max-height: 40vh; overflow: auto";
    let [overlay, chosen] = [];
    let turn = 0;

    const style = ({ geometry: { type } }) =>
        type.endsWith("Polygon")
            ? { color: "#ffd00050", outlineColor: "#ffd000", outlineWidth: "2px" }
            : { color: "#ffd000", outlineColor: "#000", width: type.endsWith("Point") ? "10px" : "3px" };

    async function openAsync(file) {
        const mine = ++turn;
        let vectors;
        try {
            status.textContent = `Opening ${file.name}`;
            vectors = await CLIPMAPS.OpenVectorsAsync(file, { style });
            if (mine !== turn) {
                return vectors.dispose();
            }
            // The last file stays if this one lies elsewhere.
            const added = terrain.addOverlay(`file ${mine}`, vectors);
            overlay?.dispose();
            overlay?.source.dispose();
            [overlay, chosen] = [added, null];
            status.textContent = `${file.name}: click a feature to see its properties.`;
        } catch (error) {
            vectors?.dispose();
            status.textContent = mine === turn ? error.message : status.textContent;
        }
    }
    canvas.ondragover = () => false;
    canvas.ondrop = (event) => {
        event.preventDefault();
        [...event.dataTransfer.files].slice(0, 1).forEach(openAsync);
    };

    scene.onPointerObservable.add(async () => {
        const vectors = overlay?.source;
        const ray = scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera);
        const found = await vectors?.pickAsync(terrain, terrain.pickWithRay(ray)).catch((error) => error);
        if (!vectors || vectors !== overlay.source) {
            return;
        }
        if (found instanceof Error) {
            status.textContent = found.message;
            return;
        }
        if (chosen) {
            vectors.setFeatureStyle(chosen, null);
        }
        [chosen] = found;
        status.textContent = "";
        if (chosen) {
            const lines = Object.entries(chosen.properties).map(
                ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
            );
            status.textContent = lines.join("\n") || "It has no properties.";
            vectors.setFeatureStyle(chosen, { outlineColor: "#00e0ff", outlineWidth: "3px", order: 1 });
        }
    }, BABYLON.PointerEventTypes.POINTERTAP);

    const toggle = create("input", { type: "checkbox" });
    toggle.onchange = () =>
        (camera.mode = BABYLON.Camera[toggle.checked ? "ORTHOGRAPHIC_CAMERA" : "PERSPECTIVE_CAMERA"]);
    const chooser = create("input", { type: "file" });
    chooser.onchange = () => {
        [...chooser.files].forEach(openAsync);
        chooser.value = "";
    };
    const button = create("button", { textContent: "Open GeoJSON…", onclick: () => chooser.click() });
    const credit = create("small", {
        textContent: " Heights: Mapzen Terrain Tiles, from USGS 3DEP and SRTM. Imagery: USDA, USGS The National Map.",
    });
    const label = create("label");
    label.append(toggle, " Orthographic ");
    const panel = create("div", { ondragover: canvas.ondragover, ondrop: canvas.ondrop });
    panel.style.cssText = "position: absolute; bottom: 0; padding: 6px; background: #000a; color: white";
    panel.append(status, label, button, credit);
    canvas.after(panel);
    scene.onDisposeObservable.add(() => {
        panel.remove();
        canvas.ondragover = canvas.ondrop = null;
        overlay?.source.dispose();
    });
    return scene;
};
