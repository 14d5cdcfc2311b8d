// Cache a costly ground
// Drag to look, and fly with the arrow keys. Switch the cache off to work out all 16 octaves in every pixel.
export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync("http://127.0.0.1:8080/dist/babylon-clipmaps.umd.js");
    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.72, 0.82, 0.92, 1);
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(-1, 0.8, -0.4), scene);

    /** Makes a block, and connects each input to an output, or to a value. */
    function add(Block, inputs = {}) {
        const block = new Block("");
        for (const [name, value] of Object.entries(inputs)) {
            const output = value.connectTo ? value : Object.assign(new BABYLON.InputBlock(name), { value }).output;
            output.connectTo(block.getInputByName(name));
        }
        return block;
    }

    function createMaterial(isCached) {
        const { worldPosition, normal } = add(CLIPMAPS.ClipmapTerrainBlock);
        const point = add(BABYLON.VectorSplitterBlock, { xyzw: worldPosition }).xyzOut;
        let gradient = 0.5;
        for (let octave = 0; octave < 16; octave++) {
            const seed = add(BABYLON.ScaleBlock, { input: point, factor: 1.6 ** octave / 2000 }).output;
            const noise = add(BABYLON.SimplexPerlin3DBlock, { seed }).output;
            const right = add(BABYLON.ScaleBlock, { input: noise, factor: 0.16 * 0.93 ** octave }).output;
            gradient = add(BABYLON.AddBlock, { left: gradient, right }).output;
        }
        const [left, right] = [new BABYLON.Color3(0.2, 0.35, 0.15), new BABYLON.Color3(0.75, 0.65, 0.45)];
        const color = add(BABYLON.LerpBlock, { left, right, gradient }).output;

        // The one block that differs. The light comes after it, as it depends on the camera.
        const diffuseColor = isCached ? add(CLIPMAPS.ClipmapCacheBlock, { input: color }).rgb : color;

        const light = add(BABYLON.LightBlock, { worldPosition, worldNormal: normal, diffuseColor });
        const { ViewProjection } = BABYLON.NodeMaterialSystemValues;
        const transform = new BABYLON.InputBlock("viewProjection").setAsSystemValue(ViewProjection).output;
        const vector = add(BABYLON.TransformBlock, { vector: worldPosition, transform }).output;
        const material = new BABYLON.NodeMaterial(isCached ? "cached" : "live", scene, {
            shaderLanguage: engine.isWebGPU ? BABYLON.ShaderLanguage.WGSL : BABYLON.ShaderLanguage.GLSL,
        });
        material.addOutputNode(add(BABYLON.VertexOutputBlock, { vector }));
        material.addOutputNode(add(BABYLON.FragmentOutputBlock, { rgb: light.diffuseOutput }));
        material.build();
        return material;
    }

    const [cached, live] = [createMaterial(true), createMaterial(false)];
    const heights = CLIPMAPS.CreateNoiseHeights({ seed: 7 });
    const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127, material: cached });

    const camera = new BABYLON.UniversalCamera("camera", BABYLON.Vector3.Zero(), scene);
    await terrain.frameAsync(camera);
    new CLIPMAPS.GroundFollower(terrain, camera, { height: 10 });
    camera.speed = 50;
    camera.attachControl(canvas, true);

    const panel = document.createElement("label");
    panel.style.cssText = "position: absolute; bottom: 0; padding: 6px; background: #000a; color: white";
    const toggle = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    toggle.onchange = () => (terrain.material = toggle.checked ? cached : live);
    const time = document.createElement("output");
    panel.append(toggle, " Cache ", time);
    canvas.parentElement.append(panel);
    scene.onDisposeObservable.add(() => panel.remove());

    // A frame waits for the screen, so on a fast GPU both read the same until the window is large.
    let milliseconds = 0;
    scene.onAfterRenderObservable.add(() => {
        milliseconds += (engine.getDeltaTime() - milliseconds) * Math.min(engine.getDeltaTime() / 400, 1);
        time.value = `${milliseconds.toFixed(1)} ms a frame`;
    });
    return scene;
};
