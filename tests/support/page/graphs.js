// Node graphs for tests, wired from public blocks as a user would.

export function wire(block, inputs) {
    for (const [name, value] of Object.entries(inputs)) {
        (value?.connectTo ? value : input(name, value)).connectTo(block.getInputByName(name) ?? block[name]);
    }
    return block;
}

export function input(name, value) {
    const block = new BABYLON.InputBlock(`${name} value`);
    block.value = Array.isArray(value) ? BABYLON.Vector2.FromArray(value) : value;
    return block.output;
}

export const attribute = (name) => new BABYLON.InputBlock(name).setAsAttribute(name).output;

const system = (name) => new BABYLON.InputBlock(name).setAsSystemValue(BABYLON.NodeMaterialSystemValues[name]).output;

export const merge = (inputs) => wire(new BABYLON.VectorMergerBlock("merge"), inputs);
export const split = (inputs) => wire(new BABYLON.VectorSplitterBlock("split"), inputs);
export const add = (left, right) => wire(new BABYLON.AddBlock("add"), { left, right }).output;
export const scale = (value, factor) => wire(new BABYLON.ScaleBlock("scale"), { input: value, factor }).output;

export function meshWorldPosition() {
    return wire(new BABYLON.TransformBlock("world"), { vector: attribute("position"), transform: system("World") })
        .output;
}

/** A built material that puts `worldPosition` on the screen in `color`, a 3- or 4-vector. */
export function material(scene, worldPosition, color, otherOutputs = []) {
    const result = new BABYLON.NodeMaterial("test", scene, { shaderLanguage: scene.getEngine().isWebGPU ? 1 : 0 });
    const transform = system("ViewProjection");
    const onScreen = wire(new BABYLON.TransformBlock("on screen"), { vector: worldPosition, transform });
    const { Vector4, Color4 } = BABYLON.NodeMaterialBlockConnectionPointTypes;
    const port = [Vector4, Color4].includes(color.type) ? "rgba" : "rgb";
    result.addOutputNode(wire(new BABYLON.VertexOutputBlock("vertex"), { vector: onScreen.output }));
    result.addOutputNode(wire(new BABYLON.FragmentOutputBlock("fragment"), { [port]: color }));
    otherOutputs.forEach((block) => result.addOutputNode(block));
    // The values are data: alpha must not blend.
    result.ignoreAlpha = true;
    result.build();
    return result;
}

/** The Fetch block for one level, with its stack UV. */
export function fetchLevel(info, uv, level) {
    const { stackUV } = wire(new CLIPMAPS.ClipmapStackUVBlock("stack uv"), { uv, level, ratio: info.ratio });
    return wire(new CLIPMAPS.ClipmapFetchBlock(info.name), { stackUV, uv, level });
}

/** The outputs of `ClipmapTerrainBlock`, from the small blocks. */
function wiredByHand() {
    const info = new CLIPMAPS.ClipmapInfoBlock("info");
    const { position, center, radius, level } = new CLIPMAPS.ClipmapRingBlock("ring");
    const { factor } = wire(new CLIPMAPS.ClipmapMorphFactorBlock("factor"), { position, center, radius });
    const { morphed } = wire(new CLIPMAPS.ClipmapVertexMorphBlock("morph"), { position, spacing: 1, factor });
    const { uv } = wire(new CLIPMAPS.ClipmapRingPositionBlock("flat"), { position: morphed });
    const height = wire(new BABYLON.LerpBlock("height"), {
        left: fetchLevel(info, uv, level).value,
        right: fetchLevel(info, uv, add(level, 1)).value,
        gradient: factor,
    }).output;
    const { worldPosition } = wire(new CLIPMAPS.ClipmapRingPositionBlock("raised"), { position: morphed, height });
    const { normal } = wire(new CLIPMAPS.ClipmapTextureBlock("normal map"), { worldPosition });
    return { worldPosition, uv, level, morphFactor: factor, height, normal };
}

/** A terrain's material, from `"the terrain block"` or `"the small blocks"`. `shade` turns its outputs into a colour. */
export function terrainMaterial(scene, blocks, shade) {
    const terrain = blocks === "the small blocks" ? wiredByHand() : new CLIPMAPS.ClipmapTerrainBlock("terrain");
    return material(scene, terrain.worldPosition, shade(terrain));
}

export const shades = {
    /** Never the background's magenta. */
    plain: () => input("grey", new BABYLON.Color3(0.5, 0.5, 0.5)),
    position: ({ worldPosition, level }) => merge({ xyzIn: split({ xyzw: worldPosition }).xyzOut, w: level }).xyzw,
    normal: ({ normal, level }) => merge({ xyzIn: split({ xyzw: normal }).xyzOut, w: level }).xyzw,
};

/** Draws the scene into a float texture. `readAsync` gives its pixels as arrays, bottom row first; empty ones are null. */
export function floatTarget({ scene, render }, size) {
    const target = new BABYLON.RenderTargetTexture("values", size, scene, {
        type: BABYLON.Constants.TEXTURETYPE_FLOAT,
        samplingMode: BABYLON.Constants.TEXTURE_NEAREST_NEAREST,
    });
    target.renderListPredicate = () => true;
    target.clearColor = new BABYLON.Color4(0, 0, 0, -1000);
    scene.customRenderTargets.push(target);
    return async () => {
        await scene.whenReadyAsync(true);
        // Nothing is drawn to the canvas, which would double the vertices and cost a second pipeline.
        scene.onBeforeDrawPhaseObservable.addOnce(() => scene.renderingManager.reset());
        render();
        const values = await target.readPixels();
        const pixels = [];
        for (let at = 0; at < values.length; at += 4) {
            pixels.push(values[at + 3] === -1000 ? null : [values[at], values[at + 1], values[at + 2], values[at + 3]]);
        }
        return pixels;
    };
}

/** Makes the camera look straight down on a square, with +x to the right and, in a left-handed scene, +z up. */
export function lookDown({ camera, scene }, [x, z], half, y = 5000) {
    Object.assign(camera, { orthoLeft: -half, orthoRight: half, orthoBottom: -half, orthoTop: half, maxZ: 4 * y });
    camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
    camera.position.set(x, y, z);
    camera.rotationQuaternion = BABYLON.Quaternion.RotationAxis(
        BABYLON.Axis.X,
        (scene.useRightHandedSystem ? -Math.PI : Math.PI) / 2,
    );
}
