import { describe, expect, test } from "@jest/globals";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import {
    ClipmapPlanet,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreatePlanetHeightsFromFunction,
    CreateSourceFromTiles,
    TerrainLayers,
} from "../../../src/index.js";
import { terrainOf } from "../../support/ground.js";
import { nullScene } from "../../support/nullScene.js";
import { planetOf } from "../../support/planetGround.js";
import { boxesOn, frame, heldBy, heldIds } from "../../support/scatter.js";

const flatTerrain = () =>
    terrainOf(
        CreateHeightsFromFunction(() => 0),
        { levels: 1 },
    );
const idsOf = (instances) => instances.map(({ id }) => id).sort();
/** Ditches 4 m wide, which only the two finest levels have. */
const ditches = (x, spacing) => (spacing <= 2 && ((x % 32) + 32) % 32 < 4 ? -5 : 0);

function tiledDitches(asked = []) {
    return CreateSourceFromTiles(
        async ({ level, x, z, size, spacing }) => {
            asked.push({ level, x, z });
            return Float32Array.from({ length: size * size }, (_, at) => ditches(x + (at % size) * spacing, spacing));
        },
        { tileSize: 64 },
    );
}

describe("at a long range", () => {
    test.each([
        ["a function", () => CreateHeightsFromFunction(() => 0)],
        ["tiles", tiledDitches],
    ])("no tree stands on a painted path 6 m wide, on heights from %s", async (_, heights) => {
        const terrain = terrainOf(heights(), { levels: 6 });
        const layers = ["grass", "path"].map((name) => ({ name, albedo: Color3.Gray() }));
        await terrain.getScene().whenReadyAsync();
        await TerrainLayers.CreateAsync(terrain, { layers, stackSize: 16 });
        for (let x = 900; x <= 1500; x += 2) {
            terrain.edits.paint({ x, z: 100, radius: 4.5, hardness: 1 }, "path");
        }
        const scatter = boxesOn(terrain, { layer: "grass", range: 2000, density: 0.005, clumping: 0 });
        await scatter.whenSettledAsync();
        const given = scatter
            .getInstances(new Vector3(1200, 0, 100), 320)
            .map(({ position: { x, z } }) => ({ x, y: z }));
        for (const trees of [given, heldBy(scatter)]) {
            const along = (z) => trees.filter(({ x, y }) => x > 900 && x < 1500 && Math.abs(y - z) < 3).length;
            expect(along(100)).toBe(0);
            expect(along(112)).toBeGreaterThan(10);
        }
    });

    test("heights that cost no download are read at their finest everywhere", () => {
        const terrain = terrainOf(
            CreateHeightsFromFunction((x, _z, spacing) => ditches(x, spacing)),
            { levels: 1 },
        );
        const held = heldBy(frame(boxesOn(terrain, { range: 2000, density: 0.001, height: [-1, 1] })));
        expect(held.length).toBeGreaterThan(10_000);
        expect(held.filter(({ x }) => terrain.getHeightAtCoordinates(x, 0) < -1)).toEqual([]);
    });

    test("tiles are loaded at their finest only nearby, and no instance is given that they would forbid", async () => {
        const asked = [];
        const rules = { range: 2000, density: 0.002, height: [-1, 1] };
        const scatter = boxesOn(terrainOf(tiledDitches(asked), { levels: 1 }), rules);
        const exact = boxesOn(terrainOf(CreateHeightsFromFunction((x, _z, spacing) => ditches(x, spacing))), rules);
        await scatter.whenSettledAsync();
        const reach = Math.max(...asked.filter(({ level }) => level === 0).map(({ x, z }) => Math.max(x, -x, z, -z)));
        expect(reach).toBeLessThan(450);

        const near = heldBy(scatter).filter(({ x, y }) => Math.hypot(x, y) < 128);
        expect(idsOf(near)).toEqual(idsOf(exact.getInstances(Vector3.Zero(), 128)));
        expect(idsOf(exact.getInstances())).toEqual(expect.arrayContaining(idsOf(scatter.getInstances())));

        const far = new Vector3(1500, 0, 0);
        expect(scatter.getInstances(far, 100)).toEqual([]);
        const loaded = await scatter.getInstancesAsync(far, 400);
        expect(loaded.length).toBeGreaterThan(500);
        expect(idsOf(loaded)).toEqual(idsOf(exact.getInstances(far, 400)));
    });
});

test("a server with no frame and no focus there finds the same instances, also by their ids", async () => {
    const [client, server] = [0, 1].map(() => boxesOn(terrainOf(tiledDitches()), { slope: [0, 20], lean: 1, seed: 4 }));
    const place = new Vector3(-3e6, 0, 777);
    client.focus = place;
    await client.whenSettledAsync();
    const seen = client.getInstances(place, 30);
    const byId = (a, b) => a.id.localeCompare(b.id);
    expect(seen.length).toBeGreaterThan(100);
    expect((await server.getInstancesAsync(place, 30)).sort(byId)).toEqual(seen.sort(byId));
    expect(heldIds(client)).toEqual(expect.arrayContaining(idsOf(seen)));
    expect(seen.map(({ id }) => client.getInstanceById(id))).toEqual(seen);
    expect(["", "1,2", "1,2,1e9", "1, 2,3", "1,2,-1", 7].map((id) => client.getInstanceById(id))).toEqual(
        Array(6).fill(null),
    );
    expect(() => server.getInstances(place, 1e5)).toThrow("radius must be from 0 to 3989");
    await expect(server.getInstancesAsync({ x: 0, z: 0 }, 30)).rejects.toThrow("center must be a finite Vector3");
});

test("a planet's view holds the instances of each face that are given for it", async () => {
    const heights = CreatePlanetHeightsFromFunction(() => 0, { radius: 2e4, spacing: 2 });
    const planet = new ClipmapPlanet("planet", nullScene(), { heights, gridSize: 15 });
    planet.focus = planet.lonLatToWorld(-135, -35.26);
    const scatter = boxesOn(planet, { range: 150, density: 0.05 });
    await scatter.whenSettledAsync();
    const ids = idsOf(scatter.getInstances(planet.focus, 60));
    expect(ids.length).toBeGreaterThan(300);
    expect(heldIds(scatter)).toEqual(expect.arrayContaining(ids));
});

test("a density map thins instances out, and leaves the others where they were", () => {
    const terrain = flatTerrain();
    const densityMap = CreateImageryFromFunction((x) => [x < -10 ? 0 : x < 10 ? 64 : 255, 9, 9], { spacing: 0.5 });
    const [all, some] = [undefined, densityMap].map((densityMap) => boxesOn(terrain, { densityMap, density: 1 }));
    const between = (scatter, from, to) =>
        idsOf(scatter.getInstances().filter(({ position: { x } }) => x > from && x < to));
    expect(between(some, -40, -10.25)).toEqual([]);
    expect(between(some, -9, 9).length / between(all, -9, 9).length).toBeCloseTo(0.25, 1);
    expect(between(some, 10.25, 40)).toEqual(between(all, 10.25, 40));
    expect(heldBy(frame(some)).filter(({ x }) => x < -10.25)).toEqual([]);
});

test("a kind keeps away from those that it avoids, as they follow the ground, until they are disposed", () => {
    const terrain = flatTerrain();
    const trees = boxesOn(terrain, { density: 0.02, range: 300, clumping: 0, height: [-1, 1] });
    const rocks = boxesOn(terrain, { density: 0.05, range: 25, avoid: [trees] }, "rocks");
    const free = boxesOn(terrain, { density: 1, seed: 1 }).getInstances();
    const grass = boxesOn(terrain, { density: 1, seed: 1, avoid: [{ scatter: trees, distance: 4 }, rocks] });
    const expectClear = () => {
        const kinds = [
            [trees, 4],
            [rocks, 2 * 1.2 * Math.SQRT1_2],
        ].map(([kind, gap]) => [kind.getInstances(Vector3.Zero(), 50), gap]);
        const isClear = ({ position: { x, z } }) =>
            kinds.every(([all, gap]) => all.every(({ position }) => Math.hypot(position.x - x, position.z - z) >= gap));
        const expected = idsOf(free.filter(isClear));
        expect(idsOf(frame(grass).getInstances())).toEqual(expected);
        expect(idsOf(heldBy(grass).filter(({ x, y }) => Math.hypot(x, y) < 40))).toEqual(expected);
        return expected.length;
    };
    const before = expectClear();
    expect(before).toBeLessThan(0.8 * free.length);
    terrain.edits.raise({ x: 5, z: 5, radius: 25 }, 50);
    expect(expectClear()).toBeGreaterThan(before);
    [trees, rocks].forEach((kind) => kind.dispose());
    expect(expectClear()).toBe(free.length);
});

test("on a planet that distance is measured on the ground, also where cells are narrow and askew", () => {
    const planet = planetOf(() => 0, { radius: 2e4, spacing: 2 });
    const center = (planet.focus = planet.lonLatToWorld(44.5, 35));
    const trees = boxesOn(planet, { density: 0.02, clumping: 0 });
    const [free, kept] = [[], [{ scatter: trees, distance: 4 }]].map((avoid) =>
        boxesOn(planet, { density: 1, seed: 1, avoid }).getInstances(center, 20),
    );
    const feet = trees.getInstances(center, 25).map(({ position }) => position);
    const expected = free.filter(({ position }) => feet.every((foot) => Vector3.Distance(foot, position) >= 4));
    expect(expected.length).toBeGreaterThan(100);
    expect(idsOf(kept)).toEqual(idsOf(expected));
});

test("a query that waits finds none if the layer that they stand on has gone meanwhile", async () => {
    const terrain = flatTerrain();
    const layers = await TerrainLayers.CreateAsync(terrain, {
        layers: [
            { name: "grass", albedo: Color3.Green() },
            { name: "sand", albedo: Color3.Yellow() },
        ],
        textureSize: 4,
    });
    const found = boxesOn(terrain, { layer: "sand" }).getInstancesAsync(Vector3.Zero(), 20);
    layers.dispose();
    expect(await found).toEqual([]);
});
