// A 65,536² texture, with its levels shown
// Drag to orbit, scroll or pinch to zoom, and pan with the right button or two fingers.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.2, 1.15, 14, BABYLON.Vector3.Zero(), scene);
    Object.assign(camera, { minZ: 0.1, wheelDeltaPercentage: 0.02, panningSensibility: 100, upperBetaLimit: 1.5 });
    camera.panningAxis.set(1, 0, 1);
    camera.attachControl(canvas, true);

    // One texel is a centimetre. Each tile is painted in its level's colour, with its name on it.
    const painter = new OffscreenCanvas(128, 128).getContext("2d", { willReadFrequently: true });
    const paintTile = ({ level, column, row, size }) => {
        // The first row of a tile is its southern edge.
        painter.setTransform(1, 0, 0, -1, 0, size);
        painter.fillStyle = `hsl(${level * 47} 60% ${(column + row) % 2 ? 62 : 72}%)`;
        painter.fillRect(0, 0, size, size);
        Object.assign(painter, { fillStyle: "#123", font: "24px sans-serif", textAlign: "center" });
        painter.fillText(`level ${level}`, size / 2, 56);
        painter.fillText(`${column}, ${row}`, size / 2, 88);
        return painter.getImageData(0, 0, size, size).data;
    };
    const source = CLIPMAPS.CreateSourceFromTiles(paintTile, {
        spacing: 0.01,
        channels: 4,
        width: 65536,
        height: 65536,
    });
    new CLIPMAPS.TextureClipmap("picture", scene, { source });

    // The texture block reads the clipmap that has its name.
    const picture = new CLIPMAPS.ClipmapTextureBlock("picture");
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

    BABYLON.MeshBuilder.CreateGround("plane", { width: 655.36, height: 655.36 }, scene).material = material;
    return scene;
};
