// What the tests of voxel clipmaps and distance fields share in the page.
import { attribute, floatTarget, merge, wire } from "./graphs.js";

/** A generator from one expression for each language, of `voxel` and `voxelSize`. */
export function generatorOf(glsl, wgsl, parameters = {}) {
    return {
        glsl: `vec4 generate(ivec3 voxel, float voxelSize) { return vec4(${glsl}); }`,
        wgsl: `fn generate(voxel: vec3i, voxelSize: f32) -> vec4f { return vec4f(${wgsl}); }`,
        ...parameters,
    };
}

/** Calls `visit(values, voxel)` for each voxel that `readLevelAsync` gives, and counts the calls that return true. */
export async function countVoxelsAsync(volume, level, visit) {
    const { origin, data } = await volume.readLevelAsync(level);
    const size = volume.resolution;
    const channels = data.length / size ** 3;
    let count = 0;
    for (let at = 0; at < size ** 3; at++) {
        const voxel = [at % size, Math.floor(at / size) % size, Math.floor(at / size ** 2)];
        const values = data.subarray(channels * at, channels * (at + 1));
        count += !!visit(
            values,
            voxel.map((offset, axis) => origin[axis] + offset),
        );
    }
    return count;
}

/** How many voxels of two clipmaps differ in any bit, or lie elsewhere. */
export async function countDifferencesAsync(a, b) {
    let count = 0;
    for (let level = 0; level < a.levels; level++) {
        const [first, second] = [await a.readLevelAsync(level), await b.readLevelAsync(level)];
        const isSamePlace = String(first.origin) === String(second.origin);
        count += first.data.filter((value, at) => !isSamePlace || !Object.is(value, second.data[at])).length;
    }
    return count;
}

/**
 * Runs a graph once for each probe, `[x, y, z]` or `[x, y, z, dx, dy, dz]`, and gives its results. `build` gets the
 * probe's point and direction, and returns a 3-vector and a float.
 */
export async function probeAsync(stage, probes, build) {
    const { scene } = stage;
    const size = Math.ceil(Math.sqrt(probes.length));
    const data = { positions: [], normals: [], tangents: [], indices: [] };
    probes.forEach(([x, y, z, ...direction], index) => {
        for (const [u, v] of [
            [0.1, 0.1],
            [1.3, 0.1],
            [0.1, 1.3],
        ]) {
            data.indices.push(data.indices.length);
            data.positions.push(
                (2 * ((index % size) + u)) / size - 1,
                (2 * (Math.floor(index / size) + v)) / size - 1,
                0.5,
            );
            data.normals.push(x, y, z);
            data.tangents.push(...Object.assign([0, 0, 0, 0], direction));
        }
    });
    const mesh = new BABYLON.Mesh("probes", scene);
    Object.assign(new BABYLON.VertexData(), data).applyToMesh(mesh);
    mesh.alwaysSelectAsActiveMesh = true;

    const [vector, w] = build(attribute("normal"), attribute("tangent"));
    const xyzIn = wire(new BABYLON.VectorSplitterBlock("vector"), {
        [isVector3(vector) ? "xyzIn" : "xyzw"]: vector,
    }).xyzOut;
    const material = new BABYLON.NodeMaterial("probes", scene, { shaderLanguage: scene.getEngine().isWebGPU ? 1 : 0 });
    material.addOutputNode(
        wire(new BABYLON.VertexOutputBlock("vertex"), { vector: merge({ xyzIn: attribute("position"), w: 1 }).xyzw }),
    );
    material.addOutputNode(wire(new BABYLON.FragmentOutputBlock("fragment"), { rgba: merge({ xyzIn, w }).xyzw }));
    Object.assign(material, { ignoreAlpha: true, backFaceCulling: false });
    material.build();
    mesh.material = material;

    const results = await floatTarget(stage, size)();
    scene.customRenderTargets.pop().dispose();
    mesh.dispose(false, true);
    return results.slice(0, probes.length);
}

const isVector3 = (port) => port.type === BABYLON.NodeMaterialBlockConnectionPointTypes.Vector3;
