// Scenes that ask the most of a phone, and a WebGL2 that has no more to give than the specification guarantees.
import { add, material, merge, meshWorldPosition, split, wire } from "./graphs.js";
import { grounds } from "./grounds.js";
import { dressAsync } from "./layers.js";

export const guaranteed = { vertex: 256, pixel: 224, textures: 16, varyings: 15 };

/** What a finished shader declares, with a whole vector for every scalar. Uniform buffers have room of their own. */
function declaredIn(code) {
    const counts = { vectors: 0, textures: 0, varyings: 0 };
    const declarations = /^\s*(uniform|in) +(?:\w+p )?(\w+) (\w+)(?:\[(\w+)\])?;/gm;
    const seen = new Set();
    for (const [, storage, type, name, length = "1"] of code.matchAll(declarations)) {
        const count = Number(length) || Number(code.match(`#define ${length} (\\d+)`)[1]);
        const kind = storage === "in" ? "varyings" : type.includes("sampler") ? "textures" : "vectors";
        counts[kind] += seen.has(name) ? 0 : count * Number(type.match(/^mat(\d)/)?.[1] ?? 1);
        seen.add(name);
    }
    return counts;
}

/** Runs `use`, and gives each shader of ours that WebGL2 was handed meanwhile, with what it declares. */
export async function watchShadersAsync(use) {
    const prototype = WebGL2RenderingContext.prototype;
    const { shaderSource } = prototype;
    const shaders = [];
    prototype.shaderSource = function (shader, code) {
        const isVertex = this.getShaderParameter(shader, this.SHADER_TYPE) === this.VERTEX_SHADER;
        shaders.push({ stage: isVertex ? "vertex" : "pixel", code, ...declaredIn(code) });
        shaderSource.call(this, shader, code);
    };
    try {
        await use();
    } finally {
        Object.assign(prototype, { shaderSource });
    }
    return shaders.filter(({ code }) => /clipmap/i.test(code));
}

const colors = (x, z) => [140 + 90 * Math.sin(x / 7), 140 + 90 * Math.sin(z / 5), 90];

/** Hills under a sun, seen from above their middle. */
export async function hillsAsync(stageOptions, { hasImagery = false, ...options } = {}) {
    const stage = await kit.stageAsync({ width: 96, height: 64, ...stageOptions });
    const heights = CLIPMAPS.CreateHeightsFromFunction(grounds.hills);
    const imagery = hasImagery ? CLIPMAPS.CreateImageryFromFunction(colors, { spacing: 4 }) : undefined;
    const all = { heights, imagery, gridSize: 31, levels: 5, ...options };
    stage.terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, all);
    stage.sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.8, 0.3), stage.scene);
    stage.look([0, 30, 0], [25, 0, 25]);
    stage.camera.maxZ = 500;
    return stage;
}

export function cutHole({ terrain }) {
    terrain.edits.cutHole({ x: 20, z: 26, radius: 4 });
}

/** Adds maps to the terrain, and a faint tint of each to its graph's colour. */
export async function addMapsAsync({ terrain }, names) {
    const { material } = terrain;
    await terrain.getScene().whenReadyAsync();
    const { rgb } = material.getBlockByName("fragment output");
    const { worldPosition } = material.getBlockByName("terrain");
    for (const name of names) {
        const source = CLIPMAPS.CreateImageryFromFunction(() => [5, 0, 0], { spacing: 8 });
        terrain.addMap(name, source, { stackSize: 16 });
        const left = rgb.connectedPoint;
        left.disconnectFrom(rgb);
        add(left, wire(new CLIPMAPS.ClipmapTextureBlock(name), { worldPosition }).rgb).connectTo(rgb);
    }
    material.build();
}

export function castCascades({ terrain, sun, scene }) {
    const shadows = new BABYLON.CascadedShadowGenerator(64, sun);
    shadows.numCascades = 4;
    scene.meshes.forEach((mesh) => shadows.addShadowCaster(mesh));
    Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 0.001 });
    return terrain;
}

const pbr = (scene) => Object.assign(new BABYLON.PBRMaterial("pbr", scene), { metallic: 0, roughness: 0.9 });

/** Each makes a stage, given its options. Together they run all of the library's kinds of shader. */
export const phoneScenes = {
    "the default material": (options) => hillsAsync(options),

    async "imagery and a hole"(options) {
        const stage = await hillsAsync(options, { hasImagery: true });
        cutHole(stage);
        return stage;
    },

    async "layers, paint and a scatter"(options) {
        const stage = await hillsAsync(options);
        await dressAsync(stage.terrain, { hasScatter: true, cacheSize: 128 });
        return stage;
    },

    async "a PBRMaterial with imagery and a hole"(options) {
        const stage = await hillsAsync(options, { hasImagery: true });
        stage.terrain.material = pbr(stage.scene);
        cutHole(stage);
        return stage;
    },

    async "voxels and a distance field"(options) {
        const stage = await flatAsync(options);
        const generator = ([x, , z], size) => [0.5 + 0.4 * Math.sin((x + 2 * z) * size * 0.2)];
        const sizes = { levels: 3, resolution: 16 };
        stage.terrain = new CLIPMAPS.VoxelClipmap("voxels", stage.scene, { generator, ...sizes });
        const field = new CLIPMAPS.GlobalDistanceField(sizes);
        field.add(CLIPMAPS.CreateSphereShape(5), { position: [8, 0, 8] });
        await new CLIPMAPS.GlobalDistanceFieldTexture("field", stage.scene, { field }).whenSettledAsync();
        const worldPosition = meshWorldPosition();
        const { value, gradient } = wire(new CLIPMAPS.VoxelSampleBlock(), { worldPosition });
        const { distance } = wire(new CLIPMAPS.DistanceFieldSampleBlock(), { worldPosition });
        const color = merge({ x: value, y: distance, z: split({ xyzIn: gradient }).z }).xyzOut;
        stage.ground.material = material(stage.scene, worldPosition, color);
        return stage;
    },
};

/** A stock ground, for graphs that draw no terrain. */
export async function flatAsync(options) {
    const stage = await kit.stageAsync({ width: 96, height: 64, ...options });
    stage.ground = BABYLON.CreateGround("ground", { width: 60, height: 60 }, stage.scene);
    stage.look([0, 9, 0], [8, 0, 8]);
    return stage;
}

/** A frame, once the shaders of every pass are there. Some are only asked for by drawing. */
export async function steadyAsync(stage) {
    await stage.terrain?.whenSettledAsync();
    for (let round = 0; round < 3; round++) {
        stage.render();
        await stage.scene.whenReadyAsync(true);
    }
    return stage.capture();
}
