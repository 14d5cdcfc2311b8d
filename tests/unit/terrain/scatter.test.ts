import { describe, expect, jest, test } from "@jest/globals";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Box } from "../../../src/core/box.js";
import { ClipmapManager, CreateHeightsFromFunction, TerrainLayers } from "../../../src/index.js";
import { displace, gatedHeights, roughHeights, terrainOf } from "../../support/ground.js";
import { boxesOn as scatterOn, frame, heldBy, heldIds } from "../../support/scatter.js";

const pageBytes = 64 * 24;

const hills = (x, z) => 6 * Math.sin(x / 9) * Math.cos(z / 11);
const hillyTerrain = () => terrainOf(CreateHeightsFromFunction(hills), { levels: 1 });
const flatTerrain = () =>
    terrainOf(
        CreateHeightsFromFunction(() => 0),
        { levels: 1 },
    );

const placed = (scatter) => frame(scatter).getInstances();
const onMap = (instances) =>
    instances.map(({ position, rotationQuaternion, scale }) => [position.x, position.z, rotationQuaternion.y, scale]);

describe("placement", () => {
    test.each([0, 1])("has the density that was asked for, with clumping %d", (clumping) => {
        const instances = placed(scatterOn(flatTerrain(), { density: 1, range: 60, clumping, clumpSize: 10 }));
        expect(instances.length / (Math.PI * 60 ** 2)).toBeCloseTo(1, 1);
        const counts = new Array(400).fill(0);
        for (const { position } of instances.filter(({ position: { x, z } }) => Math.max(x, -x, z, -z) < 40)) {
            counts[Math.floor(position.x / 4 + 10) + 20 * Math.floor(position.z / 4 + 10)]++;
        }
        const clearings = counts.filter((count) => count < 4).length / counts.length;
        expect(clumping ? clearings > 0.1 : clearings === 0).toBe(true);
    });

    test("gives the same instances after leaving and returning, by any path and on any budget", () => {
        const terrain = hillyTerrain();
        const rules = { slope: [5, 25], height: [-2, 4] };
        const scatter = scatterOn(terrain, rules);
        const first = placed(scatter);
        expect(first.length).toBeGreaterThan(50);
        terrain.focus = new Vector3(1e7, 0, -300);
        expect(placed(scatter)[0].position.x).toBeGreaterThan(1e7 - 41);
        for (let x = 130; x >= 0; x -= 13) {
            terrain.focus = new Vector3(x, 0, -x / 3);
            frame(scatter);
        }
        expect(scatter.getInstances()).toEqual(first);

        const slow = scatterOn(terrain, rules);
        ClipmapManager.Get(terrain.getScene()).budget = { bytes: pageBytes };
        while (!frame(slow).isSettled) {
            expect(slow.stats.uploadedBytes).toBeLessThanOrEqual(pageBytes);
        }
        expect(heldBy(slow)).toEqual(heldBy(scatter));
        expect(heldIds(slow)).toEqual(expect.arrayContaining(first.map(({ id }) => id)));
    });

    test("follows the seed, or else the name", () => {
        const terrain = flatTerrain();
        const of = (name, seed?) => onMap(placed(scatterOn(terrain, { seed, range: 10 }, name)));
        expect(of("trees", 1)).toEqual(of("rocks", 1));
        expect(of("trees", 1)).not.toEqual(of("trees", 1.5));
        expect(of("trees")).not.toEqual(of("rocks"));
    });

    test.each([false, true])("keeps to heights and slopes on a moved and scaled map (right-handed: %s)", (mirrored) => {
        const terrain = displace(terrainOf(roughHeights(30, 40, 2), { rightHanded: mirrored }));
        const all = placed(scatterOn(terrain, { lean: 1, range: 70 }));
        const some = placed(scatterOn(terrain, { lean: 1, range: 70, height: [-0.5, 1], slope: [20, 50] }));
        const normalAt = ({ position }) => terrain.getNormalAtCoordinates(position.x, position.z);
        const suited = all.filter((instance) => {
            const height = (instance.position.y + 20) / 1.5;
            const slope = (Math.acos(normalAt(instance).y) * 180) / Math.PI;
            return height >= -0.5 && height <= 1 && slope >= 20 && slope <= 50;
        });
        expect(suited.length).toBeGreaterThan(50);
        expect(some).toEqual(suited);
        const tilts = all.map((instance) => {
            const up = Vector3.TransformNormal(
                Vector3.Up(),
                instance.rotationQuaternion.toRotationMatrix(new Matrix()),
            );
            return Vector3.Distance(up, normalAt(instance));
        });
        expect(Math.max(...tilts)).toBeLessThan(1e-5);
    });

    test("varies size and turn as asked", () => {
        const terrain = flatTerrain();
        const varied = placed(scatterOn(terrain, { scale: [2, 3] }));
        const scales = varied.map(({ scale }) => scale);
        expect(Math.min(...scales)).toBeCloseTo(2, 1);
        expect(Math.max(...scales)).toBeCloseTo(3, 1);
        const headings = varied.map(({ rotationQuaternion }) => Math.floor(rotationQuaternion.toEulerAngles().y));
        expect(new Set(headings).size).toBe(8);
        expect(placed(scatterOn(terrain, { turn: false })).every((each) => each.rotationQuaternion.w === 1)).toBe(true);
    });

    test("is made anew when the terrain is scaled", () => {
        const [terrain, scaled] = [hillyTerrain(), hillyTerrain()];
        const scatter = frame(scatterOn(terrain, { slope: [0, 20] }));
        for (const scaling of [new Vector3(1, 2, 1), new Vector3(0.1, 0.2, 3)]) {
            terrain.scaling = scaled.scaling = scaling;
            expect(placed(scatter)).toEqual(placed(scatterOn(scaled, { slope: [0, 20] })));
        }
    });
});

describe("streaming", () => {
    test("sends only the cells that come into range, and nothing for a still focus", () => {
        const terrain = flatTerrain();
        const scatter = frame(scatterOn(terrain, { clumping: 0, density: 0.25 }));
        const { uploadedBytes, instances, gpuBytes } = scatter.stats;
        expect([uploadedBytes, instances]).toEqual([60 * pageBytes, 60 * 25]);
        expect(frame(scatter).stats.uploadedBytes).toBe(0);
        terrain.focus.x += 10;
        expect(frame(scatter).stats).toMatchObject({ uploadedBytes: 8 * pageBytes, gpuBytes, instances });
    });

    test("places nothing under a focus that is far above the ground", () => {
        const terrain = flatTerrain();
        const scatter = frame(scatterOn(terrain));
        terrain.focus.set(20, 500, 0);
        expect(frame(scatter).stats).toMatchObject({ instances: 0, uploadedBytes: 0 });
        expect(scatter.isSettled).toBe(true);
        terrain.focus.y = -500;
        expect(frame(scatter).stats.instances).toBeGreaterThan(250);
    });

    test("leaves a cell empty until its own level is there, and then grows it in", async () => {
        const { heights, open } = gatedHeights((x, z, level) => hills(x, z) + 3 * level);
        const terrain = terrainOf(heights, { levels: 2 });
        const scatter = frame(scatterOn(terrain, { height: [0, 3] }));
        await terrain.getScene().whenReadyAsync();
        expect(frame(scatter).stats).toMatchObject({ instances: 0, progress: 0 });
        terrain._views.first.viewer.isShown = true;
        open();
        await terrain.retain(Vector3.Zero(), 60).whenReadyAsync();
        expect(onMap(placed(scatter))).toEqual(onMap(placed(scatterOn(hillyTerrain(), { height: [0, 3] }))));
        expect(scatter.isSettled).toBe(false);
        await scatter.whenSettledAsync();
    });

    test("follows edits and holes in the cells that they touch, and their undoing", () => {
        const terrain = flatTerrain();
        const scatter = scatterOn(terrain, { density: 0.25, clumping: 0, height: [-1, 1] });
        const before = placed(scatter);
        const [hill, hole] = [new Vector3(15, 0, 15), new Vector3(-20, 0, 0)];
        terrain.edits.raise({ x: hill.x, z: hill.z, radius: 4 }, 50);
        terrain.edits.cutHole({ x: hole.x, z: hole.z, radius: 4 });
        const kept = before.filter(
            ({ position }) => (terrain.getHeightAtCoordinates(position.x, position.z) ?? 9) <= 1,
        );
        expect(before.length - kept.length).toBeGreaterThan(15);
        expect(onMap(placed(scatter))).toEqual(onMap(kept));
        expect(scatter.stats.uploadedBytes).toBeLessThan(0.25 * 60 * pageBytes);
        expect(scatter.stats.instances).toBe(60 * 25 - before.length + kept.length);
        expect(scatter.getInstances(hole, 2)).toEqual([]);
        terrain.edits.undo();
        terrain.edits.undo();
        expect(placed(scatter)).toEqual(before);
        expect(scatter.stats.instances).toBe(60 * 25);
    });

    test.each([40, 4000])("keeps off a spline's very width at a range of %d, until that is removed", (range) => {
        const terrain = flatTerrain();
        const scatter = scatterOn(terrain, { range, density: 3000 / range ** 2 });
        const before = onMap(placed(scatter));
        const points = [-range, range].map((way) => ({ x: 0.8 * way, y: 0, z: 0.6 * way }));
        const road = terrain.edits.addSpline({ points, width: 9 });
        const clear = before.filter(
            ([x, z]) => Math.hypot(Math.max(Math.abs(0.8 * x + 0.6 * z) - range, 0), 0.8 * z - 0.6 * x) > 4.5,
        );
        expect(clear.length).toBeLessThan(before.length - 3);
        expect(onMap(placed(scatter))).toEqual(clear);
        road.remove();
        expect(onMap(placed(scatter))).toEqual(before);
    });

    test("keeps instances by their layers' share, waits for the layers, and follows painting", () => {
        const terrain = flatTerrain();
        const state = { isThere: false, grass: 0.25, listener: null, leases: 0 };
        terrain._surface.cover = {
            names: ["rock", "grass", "sand"],
            finestLevel: 0,
            maps: [],
            onChange(listener) {
                state.listener = listener;
                return () => (state.listener = null);
            },
            lease() {
                state.leases++;
                return { hold() {}, release: () => state.leases-- };
            },
            has: () => state.isThere,
            shareAt: (_level, x, _y, _height, _slope, mask) => (mask === 6 ? (x < 0 ? 1 : state.grass) : 0),
        };
        const scatter = scatterOn(terrain, { layer: ["sand", "grass"], density: 1, clumping: 0 });
        const eastOverWest = () => {
            const instances = placed(scatter);
            return instances.length / instances.filter(({ position }) => position.x < 0).length - 1;
        };
        expect(placed(scatter)).toEqual([]);
        state.isThere = true;
        expect(eastOverWest()).toBeCloseTo(0.25, 1);
        state.grass = 0;
        state.listener(new Box().set(0, -50, 50, 50));
        expect(eastOverWest()).toBe(0);
        expect(() => scatterOn(terrain, { layer: "snow" })).toThrow('"rock", "grass", "sand", but it is "snow"');
        scatter.dispose();
        expect([state.leases, state.listener]).toEqual([0, null]);
    });

    test("stands on one of the terrain's layers, off what is painted over it, and goes with the layers", async () => {
        const terrain = flatTerrain();
        const layers = await TerrainLayers.CreateAsync(terrain, {
            layers: ["grass", "path"].map((name) => ({ name, albedo: Color3.Gray() })),
            stackSize: 16,
        });
        const scatter = scatterOn(terrain, { layer: "grass", clumping: 0 });
        expect(frame(scatter).getInstances(Vector3.Zero(), 8).length).toBeGreaterThan(10);
        terrain.edits.paint({ x: 0, z: 0, radius: 10, hardness: 1 }, "path");
        expect(frame(scatter).getInstances(Vector3.Zero(), 8)).toEqual([]);
        expect(scatter.stats.instances).toBeGreaterThan(400);
        layers.dispose();
        expect(placed(scatter)).toEqual([]);
    });

    test("reports a source that throws, and rejects those who wait", async () => {
        const heights = CreateHeightsFromFunction((x, _z, spacing) => (x > 35 && spacing === 1 ? NaN : 0));
        const scatter = scatterOn(terrainOf(heights, { levels: 2 }));
        await expect(scatter.whenSettledAsync()).rejects.toThrow("must return a finite number");
        expect(scatter.stats.progress).toBeGreaterThan(0.5);
    });

    test("is disposed with its terrain, and leaves the user's mesh and material alone", async () => {
        const terrain = flatTerrain();
        const scene = terrain.getScene();
        const scatter = scatterOn(terrain);
        const { material } = scatter.meshes[0];
        const waiting = scatter.whenSettledAsync();
        terrain.dispose();
        await expect(waiting).rejects.toMatchObject({ name: "AbortError" });
        expect(scene.meshes.map((mesh) => [mesh.name, mesh.hasThinInstances])).toEqual([["box", false]]);
        expect(scene.materials).toContain(material);
        expect(material.shadowDepthWrapper).toBeNull();
    });
});

test("warns of an option that it does not know", () => {
    const warn = jest.spyOn(Logger, "Warn").mockImplementation(() => {});
    const terrain = flatTerrain();
    scatterOn(terrain, { lods: [] });
    scatterOn(terrain, { lod: [] });
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/has no option "lod". It takes .*lods/)]]);
    warn.mockRestore();
});

test.each([
    [{ density: 2000, thinFrom: 40 }, "thinFrom must be smaller at this density, as a view holds 4 million instances"],
    [(scene) => ({ lods: [{ mesh: CreateBox("far", {}, scene) }] }), "lods[0].distance must be a number above 0"],
    [{ lods: [{ distance: 9 }] }, "lods[0].mesh must be a mesh"],
    [{ shadowLod: 1 }, "shadowLod must be a whole number from 0 to 0"],
    [{ impostor: { from: 90 } }, 'impostor has no option "from"'],
    [{ wind: { force: 1 } }, 'wind has no option "force"'],
    [{ avoid: ["rocks"] }, "avoid[0] must be a scatter of the same terrain"],
    [{ densityMap: CreateHeightsFromFunction(() => 1) }, "densityMap must be a source of imagery or data"],
    [{ density: undefined }, "density must be a number above 0"],
    [{ height: [5, 1] }, "height must be [min, max] in that order, but it is [5, 1]"],
    [{ slope: 30 }, "slope must be [min, max] in that order, both from 0 to 90"],
    [{ lean: 45 }, "lean must be a number from 0 to 1"],
    [{ layer: "grass" }, "until the terrain has TerrainLayers"],
    [{ mesh: undefined }, "mesh must be a mesh"],
    [(scene) => ({ mesh: new TransformNode("empty", scene) }), "has triangles"],
    [
        (scene) => ({
            mesh: Object.assign(CreateBox("rock", {}, scene), { material: new ShaderMaterial("own", scene, "own") }),
        }),
        'The material of "rock" must be a StandardMaterial or a PBRMaterial',
    ],
])("refuses bad options (%#)", (options, message) => {
    const terrain = flatTerrain();
    const scene = terrain.getScene();
    expect(() => scatterOn(terrain, typeof options === "function" ? options(scene) : options)).toThrow(message);
    expect(ClipmapManager.Get(scene)._objects).toHaveLength(1);
});

test("a hidden child is left out, unless all is hidden", () => {
    const terrain = flatTerrain();
    const mesh = CreateBox("tree", {}, terrain.getScene());
    Object.assign(CreateBox("collider", {}, terrain.getScene()), { parent: mesh, isVisible: false });
    const parts = () => scatterOn(terrain, { mesh }).meshes.map(({ name }) => name);
    mesh.setEnabled(false);
    expect(parts()).toEqual(["trees tree"]);
    mesh.isVisible = false;
    expect(parts()).toEqual(["trees tree", "trees collider"]);
});

test("a sparse scatter is never all clearing", () => {
    const terrain = flatTerrain();
    const counts = Array.from(
        { length: 20 },
        (_, seed) => placed(scatterOn(terrain, { density: 0.0125, seed })).length,
    );
    // 63 on average.
    expect(Math.min(...counts)).toBeGreaterThan(25);
});

test("new layers that lack a scatter's are reported", async () => {
    const terrain = flatTerrain();
    const errors = [];
    ClipmapManager.Get(terrain.getScene()).onErrorObservable.add(({ message }) => errors.push(message));
    const lay = (name) =>
        TerrainLayers.CreateAsync(terrain, { layers: [{ name, albedo: Color3.Gray() }], stackSize: 16 });
    const layers = await lay("grass");
    const scatter = frame(scatterOn(terrain, { layer: "grass" }));
    layers.dispose();
    await lay("sand");
    frame(scatter);
    expect(errors).toEqual([expect.stringContaining('"grass", a layer that the terrain no longer has')]);
});
