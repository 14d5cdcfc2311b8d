import { describe, expect, test } from "@jest/globals";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/MSFT_lod.js";
import { CanopySource } from "../../../src/core/scatter/canopy.js";
import { Box } from "../../../src/core/box.js";
import {
    ClipmapManager,
    ClipmapPlanet,
    CreateHeightsFromFunction,
    CreatePlanetHeightsFromFunction,
    KeepGltfLods,
    ScatterInstanceBlock,
} from "../../../src/index.js";
import { terrainOf } from "../../support/ground.js";
import { nullScene } from "../../support/nullScene.js";
import { boxesOn, frame } from "../../support/scatter.js";

const hillyTerrain = () =>
    terrainOf(
        CreateHeightsFromFunction((x, z) => 6 * Math.sin(x / 9) * Math.cos(z / 11)),
        { gridSize: 63, levels: 4 },
    );
const ball = (terrain, name, segments = 3) => CreateSphere(name, { segments, diameter: 2 }, terrain.getScene());
/** The name of each mesh, and the distances between which it is drawn. */
const bandsOf = (scatter, isShadow = false) =>
    scatter.meshes.map(({ name, options }) => {
        const band = options.bandFor(isShadow);
        return [name.replace("trees ", ""), ...(band ? [band.near, band.far].map(Math.round) : [])];
    });

describe("levels of detail", () => {
    test("come from `lods`, of which a coarser one can cast the shadows of the finer", () => {
        const terrain = hillyTerrain();
        const [mesh, middle, far] = ["near", "middle", "far"].map((name) => ball(terrain, name));
        far.parent = mesh;
        const lods = [
            { mesh: middle, distance: 10 },
            { mesh: far, distance: 25 },
        ];
        const scatter = boxesOn(terrain, { mesh, lods, shadowLod: 1 });
        expect(bandsOf(scatter)).toEqual([
            ["near", 0, 10],
            ["middle", 10, 25],
            ["far", 25, Infinity],
        ]);
        expect(bandsOf(scatter, true)).toEqual([["near"], ["middle", 0, 25], ["far", 25, Infinity]]);
        expect(() => boxesOn(terrain, { mesh, lods: lods.toReversed() })).toThrow(
            "lods[1].distance must be a number above 25",
        );
    });

    test("come from `addLODLevel`, child by child, where `null` ends a part", () => {
        const terrain = hillyTerrain();
        const [mesh, leaves, coarse] = ["trunk", "leaves", "coarse"].map((name) => ball(terrain, name));
        leaves.parent = coarse.parent = mesh;
        leaves.addLODLevel(10, coarse);
        mesh.addLODLevel(20, null);
        expect(bandsOf(boxesOn(terrain, { mesh }))).toEqual([
            ["trunk", 0, 10],
            ["leaves", 0, 10],
            ["trunk", 10, 20],
            ["coarse", 10, 20],
            ["coarse", 20, Infinity],
        ]);
        expect(bandsOf(boxesOn(terrain, { mesh, lods: [] }))).toEqual([
            ["trunk", 0, Infinity],
            ["leaves", 0, Infinity],
        ]);
    });

    test("come from children that are named for them, hidden or not", () => {
        const terrain = hillyTerrain();
        const mesh = new TransformNode("oak", terrain.getScene());
        ["Oak_LOD1", "Oak_LOD0", "Oak_LOD2.001"].forEach((name, at) =>
            Object.assign(ball(terrain, name), { parent: mesh, isVisible: at === 1 }),
        );
        expect(bandsOf(boxesOn(terrain, { mesh }))).toEqual([
            ["Oak_LOD0", 0, 3],
            ["Oak_LOD1", 3, 6],
            ["Oak_LOD2.001", 6, Infinity],
        ]);
    });

    test("leave a part that only a coarse level has out of the finer ones", () => {
        const terrain = hillyTerrain();
        const mesh = new TransformNode("oak", terrain.getScene());
        ["Trunk_LOD0", "Trunk_LOD1", "Billboard_LOD1"].forEach((name) => (ball(terrain, name).parent = mesh));
        expect(bandsOf(boxesOn(terrain, { mesh }))).toEqual([
            ["Trunk_LOD0", 0, 3],
            ["Trunk_LOD1", 3, Infinity],
            ["Billboard_LOD1", 3, Infinity],
        ]);
    });

    test("do not come from a word that merely ends like one", () => {
        const terrain = hillyTerrain();
        const mesh = new TransformNode("earth", terrain.getScene());
        ["Clod1", "Clod2"].forEach((name) => (ball(terrain, name).parent = mesh));
        expect(bandsOf(boxesOn(terrain, { mesh })).map((band) => band.slice(1))).toEqual([
            [0, Infinity],
            [0, Infinity],
        ]);
    });

    test("come from `MSFT_lod` through Babylon's loader, at their screen coverage", async () => {
        const terrain = hillyTerrain();
        const corners = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 10, 0).buffer);
        const primitive = { attributes: { POSITION: 0 } };
        const file = {
            asset: { version: "2.0" },
            extensionsUsed: ["MSFT_lod"],
            buffers: [{ byteLength: 36, uri: `data:application/octet-stream;base64,${corners.toString("base64")}` }],
            bufferViews: [{ buffer: 0, byteLength: 36 }],
            accessors: [
                { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 10, 0] },
            ],
            meshes: [{ primitives: [primitive, primitive] }, { primitives: [primitive] }],
            nodes: [
                {
                    name: "oak",
                    mesh: 0,
                    extensions: { MSFT_lod: { ids: [1] } },
                    extras: { MSFT_screencoverage: [0.1, 0] },
                },
                { mesh: 1 },
            ],
            scenes: [{ nodes: [0] }],
            scene: 0,
        };
        const pluginOptions = { gltf: { onParsed: KeepGltfLods, skipMaterials: true } };
        const { meshes } = await ImportMeshAsync(`data:${JSON.stringify(file)}`, terrain.getScene(), {
            pluginOptions,
            pluginExtension: ".gltf",
        });
        expect(bandsOf(boxesOn(terrain, { mesh: meshes[0] }))).toEqual([
            ["oak 0_LOD0_primitive0", 0, 25],
            ["oak 0_LOD0_primitive1", 0, 25],
            ["oak 0_LOD1", 25, Infinity],
        ]);
    });

    test("are kept from a glTF file's `MSFT_lod`, also where two nodes share them", () => {
        const tree = (name) => ({
            name,
            mesh: 0,
            extensions: { MSFT_lod: { ids: [2] } },
            extras: { MSFT_screencoverage: [0.1, 0] },
        });
        const json = { scenes: [{ nodes: [0, 3] }], nodes: [tree("oak"), tree("oak"), { mesh: 1 }, { children: [1] }] };
        KeepGltfLods({ json });
        const named = (list) => list.map((index) => `${json.nodes[index].name}: ${json.nodes[index].mesh}`);
        expect(named(json.scenes[0].nodes.slice(0, 1).concat(json.scenes[0].nodes.slice(2)))).toEqual([
            "oak 0_LOD0: 0",
            "oak 0_LOD1: 1",
        ]);
        expect(named(json.nodes[3].children)).toEqual(["oak 1_LOD0: 0", "oak 1_LOD1: 1"]);
        expect(JSON.stringify(json)).not.toContain("MSFT_lod");
    });

    test("are given children of their own where they are shared, as the loader wants one parent for each", async () => {
        const tree = { extensions: { MSFT_lod: { ids: [2] } } };
        const nodes = [tree, tree, { children: [3] }, { name: "bough", children: [4] }, { name: "twig" }];
        const file = { asset: { version: "2.0" }, nodes, scenes: [{ nodes: [0, 1] }], scene: 0 };
        const { transformNodes } = await ImportMeshAsync(`data:${JSON.stringify(file)}`, nullScene(), {
            pluginOptions: { gltf: { onParsed: KeepGltfLods } },
            pluginExtension: ".gltf",
        });
        const twigs = transformNodes.filter(({ name }) => name === "twig");
        expect(twigs.map(({ parent }) => parent.parent.name)).toEqual(["node 0_LOD1", "node 1_LOD1"]);
    });

    test("end in an impostor by default only where the mesh is costly at its range", () => {
        const terrain = hillyTerrain();
        const hasImpostor = (options) => bandsOf(boxesOn(terrain, options)).at(-1)[0] === "impostor";
        const mesh = ball(terrain, "ball");
        expect([{ mesh, range: 40 }, { mesh, range: 400 }, { range: 900 }].map(hasImpostor)).toEqual([
            false,
            true,
            false,
        ]);
        expect(
            [
                { mesh, range: 40, impostor: true },
                { mesh, range: 400, impostor: false },
            ].map(hasImpostor),
        ).toEqual([true, false]);
        expect(() => hasImpostor({ impostor: { distance: -1 } })).toThrow("impostor.distance must be a number above 0");
    });
});

test("a material that is assigned after scattering is taken, and one that cannot be is reported once", () => {
    const terrain = hillyTerrain();
    const scene = terrain.getScene();
    const errors = [];
    ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => errors.push(message));
    const mesh = ball(terrain, "ball");
    const scatter = boxesOn(terrain, { mesh });
    const bark = (mesh.material = new StandardMaterial("bark", scene));
    expect(frame(scatter).meshes[0].material).toBe(bark);
    mesh.material = new ShaderMaterial("own", scene, "own");
    expect(frame(frame(scatter)).meshes[0].material).toBe(bark);
    mesh.dispose();
    expect(frame(scatter).meshes[0].material).toBe(bark);
    expect(errors).toEqual([expect.stringContaining('The material of "ball" must be')]);
});

test("a graph that was refused is taken once it has the block", () => {
    const terrain = hillyTerrain();
    const errors = [];
    ClipmapManager.Get(terrain.getScene()).onErrorObservable.add(({ message }) => errors.push(message));
    const mesh = ball(terrain, "ball");
    const scatter = boxesOn(terrain, { mesh });
    const graph = (mesh.material = new NodeMaterial("graph", terrain.getScene()));
    graph.attachedBlocks.push(new InputBlock("world"));
    expect(frame(frame(scatter)).meshes[0].material === graph).toBe(false);
    graph.attachedBlocks.push(new ScatterInstanceBlock("instance"));
    expect(frame(scatter).meshes[0].material === graph).toBe(true);
    expect(errors).toEqual([expect.stringContaining("with a ScatterInstanceBlock")]);
});

function smallPlanet() {
    const heights = CreatePlanetHeightsFromFunction((x, y) => 5 * Math.sin(x / 20 + y / 30), {
        radius: 3000,
        spacing: 1,
    });
    const planet = new ClipmapPlanet("planet", nullScene(), { heights, gridSize: 63 });
    return Object.assign(planet, { focus: planet.lonLatToWorld(20, 15, 9) });
}

test.each([
    ["a terrain", () => Object.assign(hillyTerrain(), { focus: new Vector3(-5000, 9, 40) })],
    ["a small planet", smallPlanet],
])("a pass over %s draws each instance that it sees at a level that shows, and few others", async (_, create) => {
    const terrain = create();
    const { focus } = terrain;
    const [mesh, coarse] = [ball(terrain, "near"), ball(terrain, "far")];
    const scatter = boxesOn(terrain, {
        mesh,
        lods: [{ mesh: coarse, distance: 60 }],
        impostor: false,
        range: 400,
        scale: [1, 1],
    });
    await Promise.all([terrain.whenSettledAsync(), scatter.whenSettledAsync()]);
    const camera = terrain.getScene().activeCamera;
    camera.upVector = terrain.getUp?.(focus) ?? Vector3.Up();
    camera.position = focus.clone();
    camera.setTarget(focus.add(Vector3.Cross(camera.upVector, new Vector3(0.3, 0.2, 1))));
    const planes = Frustum.GetPlanes(camera.getViewMatrix().multiply(camera.getProjectionMatrix()));

    const inView = scatter.holdings.current;
    const { pool, tree } = inView.field;
    const { singles, pages } = inView.selectionOf(scatter.meshes[0].options.bandFor(false).listed).cull(planes);
    const listed = new Set(singles.values.slice(0, singles.length));
    const drawn = tree.shown.flatMap((patch) => {
        const cell = [0, 1].map((axis) =>
            Math.floor((patch.area.min[axis] + 0.01) / inView.field.layout.placer.side[axis]),
        );
        const slots = Array.from({ length: patch.count }, (_, at) => pool.slotOf(patch, at));
        return slots
            .filter((slot) => listed.has(pool.addressOf(slot)))
            .map((slot) => `${inView.field.layout.placer.lattice.stamp}:${cell},${pool.instances.indices[slot]}`);
    });
    const seen = scatter
        .getInstances(focus, 45)
        .filter(({ position }) => planes.slice(1).every((plane) => plane.dotCoordinate(position) > -1))
        .map(({ id }) => id);
    expect(seen.length).toBeGreaterThan(30);
    expect(drawn).toEqual(expect.arrayContaining(seen));
    expect(pages.length).toBe(0);
    expect(drawn.length).toBeLessThan(0.45 * scatter.getInstances(focus, 60).length);
});

test("the ground's colour is as opaque as the instances are dense, and follows edits", () => {
    const terrain = terrainOf(
        CreateHeightsFromFunction((x) => (x < 0 ? 9 : 0)),
        { levels: 1 },
    );
    const scatter = boxesOn(terrain, { range: 300, density: 0.02, clumpSize: 90, height: [-1, 1], scale: [1, 1] });
    const source = new CanopySource(terrain._surface.source, 1);
    const alphasOf = (level, box) => {
        const texels = new Uint8Array(4 * box.cellCount);
        source.read(level, box, texels);
        return texels.filter((_, at) => at % 4 === 3);
    };
    const alphaAt = ({ x, z }) => alphasOf(2, new Box().set(x >> 2, z >> 2, (x >> 2) + 1, (z >> 2) + 1))[0] / 255;
    const box = new Box().set(-40, 500, 60, 600);
    expect(source.has(2, box)).toBe(false);
    source.show(scatter._instances.placer, { color: [0, 0.5, 0], area: 30 });
    expect(source.has(2, box)).toBe(true);
    expect(Math.max(...alphasOf(0, box))).toBe(0);
    expect(alphaAt({ x: -20, z: 2000 })).toBe(0);

    const places = Array.from(
        { length: 150 },
        (_, at) => new Vector3(100 + 37 * (at % 15), 0, 2000 + 41 * Math.floor(at / 15)),
    );
    const errors = places.map((place) => {
        const density = scatter.getInstances(place, 14).length / (Math.PI * 14 ** 2);
        return Math.abs(alphaAt(place) - 1 + Math.exp(-30 * density));
    });
    expect(Math.max(...places.map(alphaAt)) - Math.min(...places.map(alphaAt))).toBeGreaterThan(0.6);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.08);

    const [densest] = places.toSorted((a, b) => alphaAt(b) - alphaAt(a));
    const changed = [];
    source.onChange((box) => changed.push(box));
    terrain.edits.raise({ x: densest.x, z: densest.z, radius: 30 }, 50);
    expect(alphaAt(densest)).toBe(0);
    expect(changed[0].contains(new Box().set(densest.x - 30, densest.z - 30, densest.x + 30, densest.z + 30))).toBe(
        true,
    );
});
