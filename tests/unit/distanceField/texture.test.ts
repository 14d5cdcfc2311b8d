import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { expect, test } from "@jest/globals";
import { CreateSphereShape, GlobalDistanceField } from "../../../src/core/index.js";
import { ClipmapManager } from "../../../src/runtime/clipmapManager.js";
import { GlobalDistanceFieldTexture } from "../../../src/runtime/distanceField/globalDistanceFieldTexture.js";

Logger.LogLevels = Logger.WarningLogLevel;

function create(options = {}) {
    const scene = new Scene(new NullEngine());
    scene.getEngine().getCaps().instancedArrays = true;
    const field = new GlobalDistanceField({ levels: 2, resolution: 32, cellSize: 0.5 });
    const texture = new GlobalDistanceFieldTexture("field", scene, { field, ...options });
    /** The distance at a point, once all changes have been followed. */
    const distanceAsync = async (...point) => {
        await texture.whenSettledAsync();
        return field.sample(...point);
    };
    return { scene, field, texture, distanceAsync };
}

test("the first upload creates the textures and fixes the format", () => {
    const { texture } = create();
    expect([texture.isCreated, texture.level(0), texture.sampler, texture.format]).toEqual([false, null, null, "r32f"]);
    texture.format = "r16f";
    texture.upload();
    expect([texture.isCreated, texture.stats.gpuBytes]).toEqual([true, 2 * 2 * 32 ** 3]);
    expect(texture.level(1)).not.toBe(texture.level(0));
    expect(() => (texture.format = "r32f")).toThrow("because the textures have been created");
});

test("only changed boxes are sent, and uploads counts those that sent anything", async () => {
    const { field, texture } = create();
    const bytesFor = (change) => {
        const before = texture.stats.totalUploadedBytes;
        change();
        texture.upload();
        return [texture.stats.totalUploadedBytes - before, texture.uploads];
    };
    expect(bytesFor(() => {})).toEqual([0, 0]);
    expect(bytesFor(() => field.update(0, 0, 0))).toEqual([2 * 4 * 32 ** 3, 1]);
    expect(bytesFor(() => field.update(0, 0, 0))).toEqual([0, 1]);
    expect(bytesFor(() => field.update(0.5, 0, 0))).toEqual([4 * 32 ** 2, 2]);
    field.add(CreateSphereShape(0.4));
    expect(bytesFor(() => field.update(0.5, 0, 0))).toEqual([2 * 4 * 9 ** 3, 3]);
    texture.focus = new Vector3(0.5, 0, 0);
    await texture.whenSettledAsync();
    expect([texture.uploads, texture.stats.uploadedBytes]).toEqual([3, 0]);
});

test("apply names a material's textures as LevelBinding says", () => {
    const { scene, texture } = create();
    const material = new ShaderMaterial("material", scene, "unused");
    texture.apply(material, "world");
    const names = [0, 1].map((level) => GlobalDistanceFieldTexture.LevelBinding(level, "world"));
    expect(material.options.samplers).toEqual(names);
    expect(material.getActiveTextures().map(({ name }) => name)).toEqual(["field level 0", "field level 1"]);
    texture.dispose();

    const halves = create({ format: "r16f" }).texture.getShaderInclude("world", { language: 1 });
    [...names, GlobalDistanceFieldTexture.SamplerBinding("world")].forEach((name) =>
        expect(halves).toContain(`var ${name}:`),
    );
});

test("a mesh is followed through its parent's moves, scaling, hiding and disposal", async () => {
    const { scene, field, texture, distanceAsync } = create();
    const box = CreateBox("box", { size: 2 }, scene);
    const parent = (box.parent = new TransformNode("parent", scene));
    texture.addMesh(box, { resolution: 12 });
    expect(await distanceAsync(1.5, 0, 0)).toBeCloseTo(0.5, 0.7);
    parent.position.x = 4;
    expect(await distanceAsync(2, 0, 0)).toBeCloseTo(1, 0.7);
    box.scaling.set(-3, 3, 3);
    expect(await distanceAsync(2, 0, 0)).toBeCloseTo(-1, 0.7);
    const counts = [];
    for (const change of [
        () => (box.scaling.y = 0),
        () => (box.scaling.y = 1),
        () => parent.setEnabled(false),
        () => parent.setEnabled(true),
        () => box.dispose(),
    ]) {
        change();
        await texture.whenSettledAsync();
        counts.push(field.stats.instances);
    }
    expect(counts).toEqual([0, 1, 0, 1, 0]);
});

test("instances, thin instances and clones share one bake", async () => {
    const { scene, field, texture, distanceAsync } = create();
    const box = CreateBox("box", { size: 2 }, scene);
    const clone = box.clone();
    let bakes = 0;
    const options = { resolution: 12, onProgress: (fraction) => (bakes += +(fraction === 1)) };
    await Promise.all([box, clone, box].map((mesh) => texture.addMesh(mesh, options)));
    const instance = box.createInstance("instance");
    instance.position.z = 5;
    box.isVisible = false;
    clone.position.y = 4;
    clone.thinInstanceAdd([Matrix.Translation(-4, 0, 0), Matrix.Translation(4, 0, 0)]);
    expect(await distanceAsync(0, 0, 3.5)).toBeCloseTo(0.5, 0.7);
    expect(await distanceAsync(4, 2.5, 0)).toBeCloseTo(0.5, 0.7);
    expect([bakes, field.stats.instances]).toEqual([1, 3]);
    clone.thinInstanceSetMatrixAt(1, Matrix.Translation(4, -4, 0));
    instance.dispose();
    expect(await distanceAsync(4, 1.5, 0)).toBeCloseTo(0.5, 0.7);
    expect(field.stats.instances).toBe(2);
    expect([texture.removeMesh(clone), texture.removeMesh(clone), field.stats.instances]).toEqual([true, false, 0]);
});

test("disposal takes its meshes out of the field, and rejects a bake that is under way", async () => {
    const { scene, field, texture } = create();
    field.add(CreateSphereShape(1));
    await texture.addMesh(CreateBox("first", {}, scene), { resolution: 8 });
    await texture.whenSettledAsync();
    const pending = texture.addMesh(CreateBox("second", {}, scene));
    texture.dispose();
    await expect(pending).rejects.toMatchObject({ name: "AbortError" });
    expect([field.stats.instances, field.grids[0].watchers, scene.textures]).toEqual([1, [], []]);
});

test("a mesh that cannot be baked is named, and holds nothing up", async () => {
    const { scene, texture } = create();
    const errors = [];
    ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => errors.push(message));
    const broken = CreateBox("broken", {}, scene);
    broken.getVerticesData("position")[0] = NaN;
    await expect(texture.addMesh(broken)).rejects.toThrow("NaN");
    await texture.whenSettledAsync();
    expect(errors).toEqual([expect.stringContaining('The mesh "broken" could not be baked')]);
    expect(() => texture.addMesh(new Mesh("root", scene))).toThrow("getChildMeshes");
    expect(() => texture.apply(broken)).toThrow("a ShaderMaterial, a PostProcess or a ComputeShader");
    expect(() => create({ field: undefined })).toThrow("field must be a GlobalDistanceField");
});
