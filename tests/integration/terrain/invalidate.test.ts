import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { describe, expect, test } from "@jest/globals";
import { Cube } from "../../../src/core/planet/cube.js";
import { lonLatToUp, upToPoint } from "../../../src/core/planet/ellipsoid.js";
import {
    ClipmapManager,
    ClipmapPlanet,
    CreateDetailedHeights,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreatePlanetHeightsFromFunction,
    TerrainColliders,
    TerrainScatter,
} from "../../../src/index.js";
import { terrainOf } from "../../support/ground.js";
import { nullScene } from "../../support/nullScene.js";
import { world } from "../../support/physics.js";
import { places } from "../../support/planetGround.js";
import { frame } from "../../support/scatter.js";
import { read } from "../../support/sources.js";

const rectangle = { minX: -20, minZ: 4, maxX: 12, maxZ: 30 };
const isInside = (x, z) => x >= -20 && x <= 12 && z >= 4 && z <= 30;
const cubeAround = ([x, y, z], half) => ({
    ...{ minX: x - half, minY: y - half, minZ: z - half },
    ...{ maxX: x + half, maxY: y + half, maxZ: z + half },
});

function changesOf(source, ...region) {
    const boxes = [];
    const stop = source.onChange((box) => boxes.push(box));
    source.invalidate(...region);
    stop();
    return boxes;
}

describe.each([
    ["a rectangle", rectangle],
    ["a half-plane", { ...rectangle, minZ: -Infinity, maxZ: Infinity, maxX: Infinity }],
    ["everything", undefined],
])("invalidating %s", (_, region) => {
    test.each([
        ["a function", false, (source) => source],
        ["a function in a right-handed scene", true, (source) => source],
        ["detail over a function", false, (source) => CreateDetailedHeights(source, { levels: 1, strength: 0 })],
    ])("reaches the queries, rays, colliders and scatters of %s", async (_, rightHanded, wrap) => {
        let top = 1;
        const source = CreateHeightsFromFunction((x, z) => (isInside(x, z) ? top : 0));
        const { terrain, scene, castDown, run } = world(wrap(source), { rightHanded, levels: 2, gridSize: 31 });
        terrain.focus = new Vector3(0, 0, 16);
        const colliders = new TerrainColliders(terrain, { follow: [terrain.focus], radius: 8 });
        const mesh = CreateBox("tree", {}, scene);
        const scatter = new TerrainScatter("trees", terrain, { mesh, density: 0.2, range: 8 });
        const lookAsync = async () => {
            run(1);
            await Promise.all([terrain.whenSettledAsync(), scatter.whenSettledAsync(), colliders.whenReadyAsync()]);
            run(1);
            const ray = new Ray(new Vector3(-5, 20, 16), new Vector3(0.3, -1, 0).normalize());
            const heights = [
                terrain.getHeightAtCoordinates(1, 16),
                terrain.pickWithRay(ray).pickedPoint.y,
                castDown(1, 16),
                ...scatter.getInstances().map(({ position }) => position.y),
            ];
            expect(heights.length).toBeGreaterThan(10);
            return [...new Set(heights.map((height) => +height.toFixed(2)))];
        };
        expect(await lookAsync()).toEqual([1]);
        top = 7;
        source.invalidate(region);
        expect(await lookAsync()).toEqual([7]);
    });
});

test("the function is asked again at every level: near a rectangle, or for no more than the windows hold", () => {
    let calls = [];
    const source = CreateHeightsFromFunction((x, z, spacing) => (calls.push([x, z, spacing]), 0));
    const terrain = terrainOf(source, { levels: 5, gridSize: 31, preload: "around" });
    terrain.focus = Vector3.Zero();
    // A window that is cut into chunks, for lack of time, reads the rows between them twice.
    ClipmapManager.Get(terrain.getScene()).budget = { milliseconds: Infinity, bytes: Infinity };
    const callsAfter = (change) => {
        calls = [];
        change();
        while (!frame(terrain).isSettled);
        return calls;
    };
    const first = callsAfter(() => {});
    const levelsOf = (some) => new Set(some.map(([, , spacing]) => spacing));
    const near = callsAfter(() => source.invalidate({ minX: 1, minZ: 1, maxX: 2, maxZ: 2 }));
    expect(levelsOf(near)).toEqual(levelsOf(first));
    expect(near.filter(([x, z, spacing]) => Math.max(Math.abs(x), Math.abs(z)) > 10 * spacing)).toEqual([]);
    const all = callsAfter(() => [source.invalidate(), source.invalidate()]);
    expect(levelsOf(all)).toEqual(levelsOf(first));
    expect(all.length).toBeLessThanOrEqual(first.length);
});

test("a rectangle is in the function's own metres, whatever the spacing and the kind", () => {
    const options = { spacing: { x: 2, z: 0.5 } };
    const sources = [CreateHeightsFromFunction(() => 0, options), CreateImageryFromFunction(() => [0, 0, 0], options)];
    expect(sources.map((source) => changesOf(source, rectangle).map(({ min, max }) => [...min, ...max]))).toEqual([
        [[-10, 8, 7, 61]],
        [[-11, 7, 7, 61]],
    ]);
});

test.each([null, {}, { ...rectangle, maxX: -30 }, { ...rectangle, minZ: NaN }])("%j is refused", (region) => {
    expect(() => CreateHeightsFromFunction(() => 0).invalidate(region)).toThrow("{ minX, minZ, maxX, maxZ }, lowest");
    expect(() => CreatePlanetHeightsFromFunction(() => 0).invalidate(region)).toThrow("minX, minY, minZ, maxX, maxY");
});

describe("on a planet", () => {
    test.each(places)(
        "a box at %d, %d reaches each sample in it, aprons too, and few others",
        (longitude, latitude) => {
            const holds = (x, y, z) =>
                +(x >= box.minX && x <= box.maxX && y >= box.minY && y <= box.maxY && z >= box.minZ && z <= box.maxZ);
            const source = CreatePlanetHeightsFromFunction(holds, { spacing: 1e5 });
            const up = lonLatToUp(longitude, latitude, new Float64Array(3));
            const box = cubeAround(upToPoint(source.body, up, 0, up), 3e5);
            const changes = changesOf(source, box);
            const cube = Cube.Of(source);
            const inside = [0, 1, 2, 3, 4, 5].flatMap((face) => {
                const area = cube.boxToRef(face, 0, 12, true, source.levelBox(0));
                const place = (at) => [area.min[0] + (at % area.size(0)), area.min[1] + Math.floor(at / area.size(0))];
                return [...read(source, 0, area)].flatMap((value, at) => (value ? [place(at)] : []));
            });
            const isTold = ([x, y]) =>
                changes.some(({ min, max }) => x >= min[0] && x < max[0] && y >= min[1] && y < max[1]);
            expect(inside.length).toBeGreaterThan(20);
            expect(inside.filter((sample) => !isTold(sample))).toEqual([]);
            expect(changes.reduce((sum, { cellCount }) => sum + cellCount, 0)).toBeLessThan(0.1 * 6 * cube.cells ** 2);
        },
    );

    test.each([
        ["a box", cubeAround([5000, 0, 0], 200)],
        ["an endless box", cubeAround([0, 0, 0], Infinity)],
        ["everything", undefined],
    ])("queries and rays follow %s, also through detail", async (_, box) => {
        let top = 1;
        const sample = (x, y, z) => (Math.hypot(x - 5000, y, z) < 200 ? top : 0);
        const source = CreatePlanetHeightsFromFunction(sample, { radius: 5000, spacing: 8 });
        const planets = [source, CreateDetailedHeights(source, { levels: 1, strength: 0 })].map(
            (heights) => new ClipmapPlanet("planet", nullScene(), { heights, gridSize: 15, seaLevel: null }),
        );
        const lookAsync = async (planet) => {
            planet.focus = planet.lonLatToWorld(0, 0, 100);
            await planet.whenSettledAsync();
            const { distance } = planet.pickWithRay(new Ray(planet.focus, planet.getUp(planet.focus).negate()));
            return [await planet.getHeightAtLonLatAsync(0, 0), 100 - distance].map((height) => +height.toFixed(1));
        };
        expect((await Promise.all(planets.map(lookAsync))).flat()).toEqual([1, 1, 1, 1]);
        top = 40;
        source.invalidate(box);
        expect((await Promise.all(planets.map(lookAsync))).flat()).toEqual([40, 40, 40, 40]);
    });
});
