import fs from "node:fs";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, jest, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { freezeEdits } from "../../../src/core/edits/frozenEdits.js";
import { writeSections } from "../../../src/core/edits/saved/sections.js";
import {
    ClipmapManager,
    CreateDetailedHeights,
    CreateHeightsFromFunction,
    CreateSourceFromTiles,
    TerrainLayers,
} from "../../../src/index.js";
import { allLevels, along, flat } from "../../support/edits.js";
import { displace, largestDifference, roughHeights, terrainOf } from "../../support/ground.js";
import { LateSource } from "../../support/planetGround.js";
import { seeded } from "../../support/random.js";
import { centerLine, readBox, steepestOf } from "../../support/splines.js";

const hillAt = (x, z) => 30 * Math.sin(x / 90) * Math.cos(z / 130) + 3 * Math.sin(x / 7 + z / 5);
const hills = () => CreateHeightsFromFunction(hillAt);
const pointsOf = (...list) => list.map(([x, z, y]) => ({ x, z, ...(y !== undefined && { y }) }));
const straight = { points: pointsOf([-40, 0, 2], [40, 0, 10]), width: 8, falloff: 6 };
const winding = (count, step = 150) =>
    Array.from({ length: count }, (_, at) => ({ x: step * at, z: 0.4 * step * Math.sin(1.7 * at) }));

function watchChanges(terrain) {
    const boxes = [];
    terrain._surface.source.onChange((box) => boxes.push(box));
    return boxes;
}

describe("a spline whose heights are given", () => {
    test.each([false, true])("grades a moved and stretched terrain at once; right-handed: %s", (rightHanded) => {
        const terrain = displace(terrainOf(roughHeights(257), { rightHanded }));
        const beside = [-11.5, 10.5].map((z) => terrain.getHeightAtCoordinates(3, z));
        const road = terrain.edits.addSpline(straight);
        for (const x of [-37, -10, 3, 30]) {
            for (const z of [-4, -1.2, 0, 4]) {
                expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(6 + x / 10, 4);
            }
        }
        expect([-11.5, 10.5].map((z) => terrain.getHeightAtCoordinates(3, z))).toEqual(beside);
        const hit = terrain.getScene().pickWithRay(new Ray(new Vector3(10, 50, 2), Vector3.Down()));
        expect(hit.pickedPoint.y).toBeCloseTo(7, 4);
        expect(road.options).toEqual(straight);
    });

    test("follows its curve, is level across it, and keeps clear what is within its width", () => {
        const terrain = terrainOf(flat());
        const points = pointsOf([0, 0, 5], [60, 30, 9], [130, -10, 8], [150, -70, 14]);
        terrain.edits.addSpline({ points, width: 10, falloff: 8 });
        points.forEach(({ x, y, z }) => expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(y, 5));
        const line = centerLine(points, 500);
        const random = seeded(3);
        for (let turn = 0; turn < 1500; turn++) {
            const near = line[Math.floor(random() * line.length)];
            const [x, z] = [near.x, near.z].map((middle) => Math.round(middle + random.between(-16, 16)));
            const distances = line.map((each) => Math.hypot(each.x - x, each.z - z));
            const distance = Math.min(...distances);
            const foot = line[distances.indexOf(distance)];
            const fade = Math.min(Math.max((13 - distance) / 8, 0), 1);
            const expected = terrain.getHeightAtCoordinates(foot.x, foot.z) * fade ** 2 * (3 - 2 * fade);
            expect(Math.abs(terrain.getHeightAtCoordinates(x, z) - expected)).toBeLessThan(
                distance < 4.9 ? 0.02 : 0.12,
            );
            if (Math.abs(distance - 5) > 0.05) {
                expect(terrain._surface.source.isKeptClear(Float64Array.of(x, z, 0))).toBe(distance < 5);
            }
        }
    });

    test("takes a Vector3, also one that has been spread", () => {
        const points = [new Vector3(-40, 2, 0), { ...new Vector3(40, 0, 0), y: 10 }];
        expect(terrainOf(flat()).edits.addSpline({ ...straight, points }).options).toEqual(straight);
    });

    test("shows at coarse levels without the fine tiles", async () => {
        const terrain = terrainOf(new LateSource(flat(), 3));
        terrain.edits.addSpline({ points: pointsOf([0, 0, 7], [100_000, 0, 7]), width: 16 });
        expect(along(terrain, [10, 50_000, 99_000])).toEqual([7, 7, 7]);
        expect((await terrain.edits.saveAsync()).length).toBeLessThan(400);
    });

    test("meets another without a step, and leaves one beside it level", () => {
        const terrain = terrainOf(flat());
        terrain.edits.addSpline({ points: pointsOf([-50, 0, 4], [50, 0, 4]), width: 8, falloff: 20 });
        terrain.edits.addSpline({ points: pointsOf([0, -50, 6], [0, 10, 6]), width: 8, falloff: 20 });
        const steps = Array.from({ length: 61 }, (_, at) => at - 30);
        expect(
            steepestOf(
                terrain,
                steps.map((x) => ({ x, z: 0 })),
            ),
        ).toBeLessThan(0.25);
        expect(
            steepestOf(
                terrain,
                steps.slice(0, 35).map((z) => ({ x: 0, z })),
            ),
        ).toBeLessThan(0.25);
        terrain.edits.addSpline({ points: pointsOf([-50, 16, 9], [50, 16, 9]), width: 8, falloff: 20 });
        expect([-4, 4, 12, 20].map((z) => terrain.getHeightAtCoordinates(40, z))).toEqual([4, 4, 9, 9]);
    });

    test("has no step in the banks of a hairpin, or where it turns straight back", () => {
        for (const points of [
            pointsOf([-60, 0, 0], [0, 0, 4], [10, 10, 5], [0, 20, 6], [-60, 20, 10]),
            pointsOf([-60, 0, 3], [0, 0, 3], [-60, 0, 3]),
        ]) {
            const terrain = terrainOf(CreateHeightsFromFunction(() => 4, { spacing: 0.25 }));
            terrain.edits.addSpline({ points, width: 6, falloff: 14 });
            const heights = readBox(terrain, 0, new Box().set(-160, -90, 140, 170));
            const rises = [1, 300].map((step) =>
                heights.reduce(
                    (most, y, at) =>
                        (at + 1) % 300 && Math.abs(heights[at + step] - y) > most
                            ? Math.abs(heights[at + step] - y)
                            : most,
                    0,
                ),
            );
            expect(Math.max(...rises)).toBeLessThan(0.3);
            expect(terrain.getHeightAtCoordinates(2, 0)).not.toBe(4);
        }
    });

    test("cuts a river's bed, and raises nothing", () => {
        const terrain = terrainOf(CreateHeightsFromFunction((x) => (x > 20 ? -9 : 0)));
        terrain.edits.addSpline({ points: pointsOf([-40, 0, 0], [40, 0, 0]), width: 8, depth: 2 });
        expect([0, 2, 4].map((z) => terrain.getHeightAtCoordinates(0, z))).toEqual([-2, -1.5, 0]);
        expect(terrain.getHeightAtCoordinates(30, 0)).toBe(-9);
    });

    test("of a river raises no road whose cutting it crosses, and makes a ford of one that is higher", () => {
        const terrain = terrainOf(flat());
        const road = terrain.edits.addSpline({ points: pointsOf([-40, 0, -7], [40, 0, -7]), width: 8 });
        const box = new Box().set(-20, -20, 21, 21);
        const before = readBox(terrain, 0, box);
        terrain.edits.addSpline({ points: pointsOf([0, -40, 0], [0, 40, 0]), width: 8, depth: 2 });
        expect(readBox(terrain, 0, box).filter((height, at) => height > before[at])).toHaveLength(0);
        expect(along(terrain, [-6, -3, 0, 3, 6])).toEqual([-7, -7, -7, -7, -7]);
        expect(terrain.getHeightAtCoordinates(0, 18)).toBe(-2);
        road.update({ points: pointsOf([-40, 0, 0], [40, 0, 0]) });
        expect(along(terrain, [0, 20])).toEqual([-1, 0]);
    });

    test("that is filled has straight sides, with banks round its corners", () => {
        const terrain = terrainOf(flat());
        const points = pointsOf([-20, -10, 4], [20, -10, 4], [20, 10, 4], [-20, 10, 4]);
        terrain.edits.addSpline({ points, width: 2, falloff: 6, closed: true, filled: true });
        const wanted = Float32Array.from({ length: 61 * 61 }, (_, at) => {
            const [x, z] = [at % 61, Math.floor(at / 61)].map((index) => Math.abs(index - 30));
            const outside = Math.hypot(Math.max(x - 20, 0), Math.max(z - 10, 0));
            const t = Math.min(Math.max(1 - (outside - 1) / 6, 0), 1);
            return 4 * t * t * (3 - 2 * t);
        });
        expect(largestDifference(readBox(terrain, 0, new Box().set(-30, -30, 31, 31)), wanted)).toBeLessThan(1e-4);
    });

    test("flattens all inside a filled shape, and only the outline of a closed one", () => {
        const terrain = terrainOf(flat());
        const points = pointsOf([-50, -50, 3], [50, -50, 3], [50, 50, 3], [0, 10, 3], [-50, 50, 3]);
        const site = terrain.edits.addSpline({ points, width: 2, closed: true });
        const at = () =>
            [
                [0, -20],
                [-50, -50],
                [30, 20],
                [0, 45],
                [90, 0],
            ].map(([x, z]) => terrain.getHeightAtCoordinates(x, z));
        expect(at()).toEqual([0, 3, 0, 0, 0]);
        site.update({ filled: true });
        expect(at()).toEqual([3, 3, 3, 0, 0]);
        expect(terrain._surface.source.isKeptClear(Float64Array.of(0, -20, 0))).toBe(true);
    });
});

test("a sample is the same bits in any box, and in any order of the splines", () => {
    const random = seeded(5);
    const roads = Array.from({ length: 8 }, (_, at) => ({
        points: [0, 1, 2, 3].map(() => ({
            x: random.between(-60, 60),
            y: random.between(0, 9),
            z: random.between(-60, 60),
        })),
        width: random.between(1, 9),
        closed: at < 2,
        filled: at < 1,
    }));
    const [first, second] = [roads, roads.toReversed()].map((list) => {
        const terrain = terrainOf(hills());
        list.forEach((road) => terrain.edits.addSpline(road));
        return terrain;
    });
    for (const level of [0, 1, 3, 6]) {
        const whole = readBox(first, level, new Box().set(-30, -30, 30, 30));
        const one = (_, at) => {
            const [x, y] = [(at % 60) - 30, Math.floor(at / 60) - 30];
            return readBox(second, level, new Box().set(x, y, x + 1, y + 1))[0];
        };
        expect(largestDifference(whole, whole.map(one))).toBe(0);
    }
});

describe("fitted heights", () => {
    test.each([false, true])("follow the ground, within maxGrade; closed: %s", async (closed) => {
        const points = closed ? pointsOf([0, 0], [400, 30], [450, 380], [200, 500], [-30, 350]) : winding(9);
        const line = centerLine(points, 100, closed);
        const measure = async (maxGrade) => {
            const terrain = terrainOf(hills());
            terrain.edits.addSpline({ points, width: 6, maxGrade, closed });
            await terrain.edits.whenAppliedAsync();
            const gaps = line.map(({ x, z }) => Math.abs(terrain.getHeightAtCoordinates(x, z) - hillAt(x, z)));
            return { grade: steepestOf(terrain, line), gap: gaps.reduce((sum, gap) => sum + gap) / gaps.length };
        };
        const [free, limited] = [await measure(), await measure(0.08)];
        expect(free.gap).toBeLessThan(3);
        expect(free.grade).toBeGreaterThan(0.2);
        expect(limited.grade).toBeLessThan(0.081);
        expect(limited.grade).toBeGreaterThan(0.06);
        expect(limited.gap).toBeLessThan(12);
    });

    test("pass through those that are given, and read the brushes before them but not those after", async () => {
        const terrain = terrainOf(flat());
        terrain.edits.raise({ x: 0, z: 0, radius: 200, hardness: 1 }, 5);
        terrain.edits.addSpline({ points: pointsOf([-100, 0], [0, 0], [100, 0, 9]), width: 4, maxGrade: 0.1 });
        terrain.edits.raise({ x: 0, z: 0, radius: 200, hardness: 1 }, 20);
        expect(await terrain.getHeightAtCoordinatesAsync(-50, 0)).toBe(5);
        expect(along(terrain, [0, 100, 150])).toEqual([5, 9, 25]);
    });

    test("wait for a coarse level only, and do not depend on what else has arrived", async () => {
        const late = new LateSource(hills(), 9);
        const [waiting, ready] = [late, hills()].map((heights) => terrainOf(heights));
        [waiting, ready].forEach(({ edits }) => edits.addSpline({ points: winding(4), width: 8 }));
        const saves = Promise.all([waiting, ready].map(({ edits }) => edits.saveAsync()));
        await ready.edits.whenAppliedAsync();
        expect([waiting.edits.splines.length, waiting._surface.source.records.size]).toEqual([1, 0]);
        late.open(4);
        const [first, second] = await saves;
        expect(first).toEqual(second);
    });

    test("are dropped with a message when no tiles come, and later calls go on", async () => {
        const terrain = terrainOf(CreateSourceFromTiles(() => new Promise(() => {})));
        const errors = [];
        ClipmapManager.Get(terrain.getScene()).onErrorObservable.add(({ message }) => errors.push(message));
        terrain.edits.timeout = 20;
        const lost = terrain.edits.addSpline({ points: winding(3), width: 8 });
        const kept = terrain.edits.addSpline(straight);
        await terrain.edits.whenAppliedAsync();
        expect(errors).toEqual([expect.stringMatching(/An edit was dropped. None of the heights/)]);
        expect([lost.options, terrain.edits.splines.length, terrain.edits.splines[0] === kept]).toEqual([
            null,
            1,
            true,
        ]);
    });

    test.each([0.1, undefined])("ramp up to a road that they cross, with maxGrade %s", async (maxGrade) => {
        const terrain = terrainOf(flat());
        terrain.edits.addSpline({ points: pointsOf([-90, 0, 6], [90, 0, 6]), width: 8 });
        terrain.edits.addSpline({ points: pointsOf([10, -190], [-10, 213]), width: 6, maxGrade });
        await terrain.edits.whenAppliedAsync();
        along(terrain, [-12, -4, 0, 4, 12]).forEach((y) => expect(y).toBeCloseTo(6, 1));
        expect(steepestOf(terrain, centerLine(pointsOf([10, -190], [-10, 213]), 200))).toBeLessThan(
            maxGrade ? 0.101 : 0.15,
        );
    });

    test("change only near a point that moves, and stay within maxGrade", async () => {
        const terrain = displace(terrainOf(hills()));
        const road = terrain.edits.addSpline({ points: winding(30), width: 8, maxGrade: 0.05 });
        await terrain.edits.whenAppliedAsync();
        const boxes = watchChanges(terrain);
        const { points } = road.options;
        points[15].z += 70;
        road.update({ points });
        await terrain.edits.whenAppliedAsync();
        const xs = boxes.flatMap(({ min, max }) => [min[0], max[0]]).map((column) => 2 * column + 3);
        expect(Math.min(...xs)).toBeGreaterThan(11.5 * 150);
        expect(Math.max(...xs)).toBeLessThan(18.5 * 150);
        expect(steepestOf(terrain, centerLine(points, 40))).toBeLessThan(0.051);
    });

    test("give way further along when a short cut would be too steep", async () => {
        const terrain = terrainOf(CreateHeightsFromFunction((x) => 0.4 * x));
        const points = Array.from({ length: 15 }, (_, at) => ({ x: 60 * at, z: at === 7 ? 900 : 0 }));
        const road = terrain.edits.addSpline({ points, width: 4, maxGrade: 0.1 });
        points[7].z = 0;
        road.update({ points });
        await terrain.edits.whenAppliedAsync();
        expect(steepestOf(terrain, centerLine(points, 20))).toBeLessThan(0.101);
    });

    test("level a filled shape at the mean of the ground", async () => {
        const terrain = terrainOf(CreateHeightsFromFunction((x) => 10 + x / 4));
        const points = pointsOf([-20, -20], [20, -20], [20, 20], [-20, 20]);
        terrain.edits.addSpline({ points, width: 1, closed: true, filled: true });
        await terrain.edits.whenAppliedAsync();
        along(terrain, [-19, 0, 19]).forEach((y) => expect(y).toBeCloseTo(10, 2));
    });

    test("of 100 km take a few kilobytes, and are in a save that the terrain does not outlive", async () => {
        const terrain = terrainOf(hills());
        terrain.edits.addSpline({ points: winding(101, 1000), width: 8, maxGrade: 0.08 });
        const save = terrain.edits.saveAsync();
        terrain.dispose();
        const { length } = await save;
        expect([length > 2000, length < 8000]).toEqual([true, true]);
    });
});

test("moving a point of one road among 1,000 touches only its neighbourhood", () => {
    const terrain = terrainOf(flat());
    const { source } = terrain._surface;
    const roads = Array.from({ length: 1000 }, (_, row) =>
        terrain.edits.addSpline({
            points: winding(12, 60).map(({ x, z }) => ({ x, y: 1, z: z + 100 * row })),
            width: 8,
        }),
    );
    const boxes = watchChanges(terrain);
    const { points } = roads[500].options;
    points[6].z += 10;
    roads[500].update({ points });
    const near = new Box().set(4 * 60 - 15, 50_000 - 50, 8 * 60 + 15, 50_000 + 50);
    expect(boxes.length).toBeGreaterThan(0);
    expect(boxes.filter((box) => !near.contains(box))).toEqual([]);
    expect(source.splines.index.collect(new Box().set(360, 50_000, 362, 50_002))).toBeLessThan(60);
});

describe("many roads", () => {
    const rowOf = (row, y) => ({ points: winding(3, 60).map(({ x, z }) => ({ x, y, z: z + 100 * row })), width: 8 });
    let time = 0;
    /** With a clock by which every slice of time is over at once. */
    const eachTaskAsync = async (work, look) => {
        let isDone = false;
        time = Math.max(time, performance.now());
        const clock = jest.spyOn(performance, "now").mockImplementation(() => (time += 7));
        const tick = () => isDone || (look(), setImmediate(tick));
        setImmediate(tick);
        await work();
        isDone = true;
        clock.mockRestore();
    };

    test("are loaded over many tasks, but come all at once and before the calls after the load", async () => {
        const [saved, terrain] = [0, 1].map(() => terrainOf(flat()));
        Array.from({ length: 300 }, (_, row) => saved.edits.addSpline(rowOf(row, 1)));
        const file = await saved.edits.saveAsync();
        const { records, splines } = terrain._surface.source;
        const [boxes, prepared, set] = [
            watchChanges(terrain),
            jest.spyOn(splines, "prepare"),
            jest.spyOn(splines, "set"),
        ];
        const states = new Set();
        await eachTaskAsync(
            () => {
                void terrain.edits.loadAsync(file);
                terrain.edits.addSpline(rowOf(-1, 2));
                return terrain.edits.whenAppliedAsync();
            },
            () => states.add(`${prepared.mock.calls.length} ${records.size}`),
        );
        expect(states.size).toBeGreaterThan(100);
        expect([...states].filter((state) => !/ (0|301)$/.test(state))).toEqual([]);
        expect(terrain.edits.splines.at(-1).options).toMatchObject({ points: { 0: { z: -100 } } });
        const box = new Box().set(-20, 2000, 140, 2050);
        expect(readBox(terrain, 0, box)).toEqual(readBox(saved, 0, box));
        const pieces = set.mock.results.flatMap(({ value }) => value);
        expect(pieces.filter((piece) => !boxes.some((told) => told.contains(piece.box)))).toEqual([]);
        terrain.edits.undo();
        terrain.edits.undo();
        expect(splines.index.isEmpty).toBe(true);
        terrain.edits.redo();
        expect(readBox(terrain, 0, box)).toEqual(readBox(saved, 0, box));
    });

    test("are fitted over many tasks", async () => {
        const terrain = terrainOf(flat());
        Array.from({ length: 30 }, (_, row) => terrain.edits.addSpline(rowOf(row)));
        const counts = new Set();
        await eachTaskAsync(
            () => terrain.edits.whenAppliedAsync(),
            () => counts.add(terrain._surface.source.records.size),
        );
        expect(counts.size).toBeGreaterThan(10);
    });
});

describe("among other edits, splines", () => {
    test("lie over brushes, and give back the brushed ground", () => {
        const terrain = terrainOf(flat());
        const road = terrain.edits.addSpline(straight);
        terrain.edits.raise({ x: 0, z: 0, radius: 30 }, 20);
        expect(along(terrain, [0])).toEqual([6]);
        road.update({ points: pointsOf([-40, 90, 2], [40, 90, 10]) });
        expect(along(terrain, [0])).toEqual([20]);
    });

    test("give the same result whether or not calls are awaited, through undo, clear and load", async () => {
        const run = async (seed, isAwaited) => {
            const terrain = terrainOf(roughHeights(65));
            const { edits } = terrain;
            edits.addSpline({ ...straight, width: 3 });
            const file = await edits.saveAsync();
            const random = seeded(seed);
            const point = () => ({
                x: random.between(-30, 30),
                z: random.between(-30, 30),
                y: random() < 0.7 ? 3 : undefined,
            });
            const roads = edits.splines;
            const pick = () => roads[Math.floor(random() * roads.length)];
            const update = (road, options) => {
                try {
                    road.update(options);
                } catch (error) {
                    expect(error.message).toMatch(/has been removed/);
                }
            };
            const calls = [
                () => roads.push(edits.addSpline({ points: [point(), point(), point()], width: 3 })),
                () => roads.push(edits.addSpline({ points: [point(), point()], width: 2, maxGrade: 0.1 })),
                () => update(pick(), { points: [point(), point(), point()] }),
                () => update(pick(), { width: random.between(1, 5) }),
                () => pick().remove(),
                () => edits.raise({ ...point(), radius: 15 }, 4),
                () => edits.undo(),
                () => edits.undo(),
                () => edits.redo(),
                () => (random() < 0.5 ? edits.clear() : edits.loadAsync(file)),
                () => saves.push(edits.saveAsync()),
            ];
            const saves = [];
            for (let turn = 0; turn < 30; turn++) {
                void calls[Math.floor(random() * calls.length)]();
                void (isAwaited && (await edits.whenAppliedAsync()));
            }
            const files = await Promise.all([...saves, edits.saveAsync()]);
            return [files.join(), allLevels(terrain._surface.source).join()];
        };
        for (let seed = 1; seed <= 8; seed++) {
            expect(await run(seed, false)).toEqual(await run(seed, true));
        }
    });

    test("are dragged in one step of undo, and come back as the same objects", async () => {
        const terrain = terrainOf(flat());
        const { edits } = terrain;
        const road = edits.addSpline(straight);
        edits.beginStroke();
        [3, 4, 5].forEach((width) => road.update({ width }));
        edits.endStroke();
        edits.undo();
        expect(road.options.width).toBe(8);
        edits.clear();
        expect([road.options, edits.splines, along(terrain, [0])]).toEqual([null, [], [0]]);
        expect(() => road.update({ width: 1 })).toThrow(/has been removed/);
        edits.undo();
        expect([edits.splines[0] === road, along(terrain, [0])]).toEqual([true, [6]]);
        await edits.loadAsync(await edits.saveAsync());
        expect([road.options, edits.splines[0].options]).toEqual([null, straight]);
        const [loaded] = edits.splines;
        loaded.update({ ...loaded.options, width: 3 });
        expect(edits.addSpline({ ...loaded.options }).options).toEqual({ ...straight, width: 3 });
    });

    test("load to the same bits, and onto heights with more detail", async () => {
        const [first, second] = [0, 1].map(() => terrainOf(roughHeights(65, 65, 4)));
        first.edits.addSpline({ points: pointsOf([-90, -40], [0, 20], [90, 0]), width: 16 });
        const file = await first.edits.saveAsync();
        await second.edits.loadAsync(file);
        expect(allLevels(second._surface.source)).toEqual(allLevels(first._surface.source));
        expect(await second.edits.saveAsync()).toEqual(file);
        const detailed = terrainOf(CreateDetailedHeights(roughHeights(65, 65, 4), { levels: 2 }));
        await detailed.edits.loadAsync(file);
        expect(detailed.edits.splines[0].options).toEqual(first.edits.splines[0].options);
        expect(await detailed.getHeightAtCoordinatesAsync(4, 24)).toBe(first.getHeightAtCoordinates(4, 24));
    });

    test("of the stored version 4 load", async () => {
        const terrain = terrainOf(flat());
        await terrain.edits.loadAsync(fs.readFileSync("tests/fixtures/edits-v4.bin"));
        expect(along(terrain, [0, 200])).toEqual([6, 3]);
        expect(along(terrain, [0, 40, 100], 100)).toEqual([8, expect.closeTo(4.03, 1), 0]);
    });

    const point = { at: [0, 0], height: 1 };
    const sound = { unit: [1, 1, 1], width: 2, falloff: 2, points: [point, { ...point, at: [9, 0] }] };
    test.each([
        [{ kind: "bridges", records: [] }, /unknown kind "bridges". Update/],
        [{ records: [{ value: { ...sound, width: null } }] }, /damaged/],
        [{ records: [{ value: { ...sound, points: [point, { at: [9, 0] }] } }] }, /damaged/],
        [{ records: [{ value: { ...sound, unit: [1, 0, 1] } }] }, /damaged/],
        [{ records: 3 }, /damaged/],
    ])("refuse a file with %j", async (head, message) => {
        const grid = { type: "grid", width: null, height: null, spacing: [1, 1] };
        const parts = ["CLIPEDIT", Uint32Array.of(4)];
        for await (const part of writeSections([
            { head: grid },
            { head: { type: "records", kind: "splines", ...head } },
        ])) {
            parts.push(part);
        }
        await expect(terrainOf(flat()).edits.loadAsync(new Blob(parts))).rejects.toThrow(message);
    });

    test("are in the ground that bodies remember", () => {
        const terrain = terrainOf(hills());
        const road = terrain.edits.addSpline({ ...straight, depth: 9 });
        const box = new Box().set(-9, -9, 9, 9);
        const [then, recall] = [readBox(terrain, 0, box), freezeEdits(terrain._surface.query, box)];
        road.remove();
        expect(largestDifference(recall().heights, then)).toBe(0);
        expect(largestDifference(readBox(terrain, 0, box), then)).toBeGreaterThan(0.1);
    });

    test("paint up to their very edge, the newest on top", async () => {
        const terrain = terrainOf(CreateHeightsFromFunction(() => 0, { spacing: 2 }));
        const names = ["grass", "road", "sand", "path"];
        const layers = await TerrainLayers.CreateAsync(terrain, {
            layers: names.map((name) => ({ name, albedo: Color3.Gray() })),
        });
        terrain.edits.paint({ x: 0, z: 0, radius: 20, hardness: 1 }, "sand");
        const road = terrain.edits.addSpline({ points: pointsOf([-80, -60, 0], [80, 60, 0]), width: 7, paint: "road" });
        const at = (way, aside) => layers.getLayerAtCoordinates(0.8 * way - 0.6 * aside, 0.6 * way + 0.8 * aside);
        for (let way = 0; way < 10; way += 0.7) {
            expect([at(way, 3.4), at(way, -3.6), at(way + 40, -3.4), at(way + 40, 3.6)]).toEqual([
                "road",
                "sand",
                "road",
                "grass",
            ]);
        }
        terrain.edits.addSpline({ points: pointsOf([0, -50, 0], [0, 50, 0]), width: 4, paint: "path" });
        expect([at(0, 0), at(6, 0)]).toEqual(["path", "road"]);
        road.update({ paint: undefined });
        expect(at(6, 0)).toBe("sand");
    });
});

test.each([
    [{ points: undefined }, /points must be an array, but it is undefined/],
    [{ points: pointsOf([0, 0]) }, /number of points must be a whole number from 2 to 4096, but it is 1/],
    [{ points: Array(1e6) }, /from 2 to 4096, but it is 1000000/],
    [{ points: [{ x: 0, z: 0 }, null] }, /points\[1\] must be an object/],
    [{ points: [{ x: 0, z: 0 }, [9, 9]] }, /points\[1\] must be an object with named coordinates/],
    [{ points: pointsOf([0, 0], [NaN, 0]) }, /points\[1\].x must be a number/],
    [{ points: pointsOf([0, 0, NaN], [5, 0]) }, /points\[0\].y must be a finite number/],
    [{ points: [0, 5].map((x) => ({ x, z: 0, height: 3 })) }, /points\[0\] has no option "height". It takes x, y, z/],
    [{ points: [0, 5].map((x) => ({ x, z: 0, width: 3 })) }, /points\[0\] has no option "width"/],
    [{ points: pointsOf([0, 0], [5, 0], [5, 0, 3]) }, /points\[1\] to points\[2\] must be above 0 \(leave a repeated/],
    [{ points: pointsOf([0, 0], [5, 0], [5, 5], [0, 0]), closed: true }, /points\[3\] to points\[0\]/],
    [{ points: pointsOf([0, 0], [1e9, 0]) }, /length of this spline must be at most 1600000/],
    [{ closed: true }, /from 3 to 4096, but it is 2/],
    [{ filled: true }, /filled must be false, unless closed/],
    [{ width: 0 }, /width must be a number above 0, but it is 0/],
    [{ falloff: -1 }, /falloff must be a number from 0/],
    [{ maxGrade: "5%" }, /maxGrade must be a number/],
    [{ layer: "tar" }, /A spline has no option "layer". It takes points, width, falloff, paint,/],
    [{ paint: "tar" }, /paint must be a layer of a TerrainLayers/],
])("bad options are refused, and change nothing: %#", (options, message) => {
    const { edits } = terrainOf(flat());
    expect(() => edits.addSpline({ ...straight, ...options })).toThrow(message);
    const road = edits.addSpline(straight);
    expect(() => road.update(options)).toThrow(message);
    expect(edits.splines.map((each) => each.options)).toEqual([straight]);
});
