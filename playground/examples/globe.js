// A globe with no seam
// Drag to turn it, and scroll or pinch to zoom.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.02, 0.02, 0.06, 1);
    const camera = new BABYLON.ArcRotateCamera("camera", 0.3, 1.2, 3.2, BABYLON.Vector3.Zero(), scene);
    Object.assign(camera, { minZ: 0.01, lowerRadiusLimit: 1.05, wheelDeltaPercentage: 0.01 });
    camera.attachControl(canvas, true);

    // A painted planet. For the Earth, give the URL of a world map instead, such as NASA's Blue Marble.
    const map = new OffscreenCanvas(2700, 1350).getContext("2d", { willReadFrequently: true });
    const paint = (fillStyle, ...rectangle) => Object.assign(map, { fillStyle }).fillRect(...rectangle);
    paint("#1b4a80", 0, 0, 2700, 1350);
    for (let step = 0, x = 0, y = 675; step < 40000; step++) {
        x = (x + 2700 + 36 * (Math.random() - 0.5)) % 2700;
        y = 675 + 0.9998 * (y - 675) + 22 * (Math.random() - 0.5);
        [x, x - 2700].forEach((left) => paint(`hsl(${60 + Math.abs(y - 675) / 5} 35% 45% / 0.4)`, left, y, 14, 14));
    }
    [0, 1240].forEach((top) => paint("#e8eef4", 0, top, 2700, 110));
    const source = await CLIPMAPS.OpenImageryAsync(await map.canvas.convertToBlob(), { wrap: true });
    new CLIPMAPS.TextureClipmap("planet", scene, { source });

    // The texture block reads the clipmap that has its name.
    const picture = new CLIPMAPS.ClipmapTextureBlock("planet");
    const transform = new BABYLON.TransformBlock("transform");
    const [vertex, fragment] = [new BABYLON.VertexOutputBlock("vertex"), new BABYLON.FragmentOutputBlock("fragment")];
    new BABYLON.InputBlock("uv").setAsAttribute("uv").output.connectTo(picture.uv);
    transform.output.connectTo(vertex.vector);
    picture.rgb.connectTo(fragment.rgb);
    new BABYLON.InputBlock("position").setAsAttribute("position").output.connectTo(transform.vector);
    const matrix = new BABYLON.InputBlock("worldViewProjection");
    matrix.setAsSystemValue(BABYLON.NodeMaterialSystemValues.WorldViewProjection).output.connectTo(transform.transform);
    const material = new BABYLON.NodeMaterial("material", scene, { shaderLanguage: engine.isWebGPU ? 1 : 0 });
    material.addOutputNode(vertex).addOutputNode(fragment).build();

    // Babylon's sphere has v = 0 at the top, so it is turned over.
    const globe = BABYLON.MeshBuilder.CreateSphere("globe", { diameter: 2, segments: 48 }, scene);
    globe.rotation.x = Math.PI;
    globe.material = material;
    return scene;
};
