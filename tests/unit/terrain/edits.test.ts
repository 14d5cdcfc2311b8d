import fs from "node:fs";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, jest, test } from "@jest/globals";
import {
    ClipmapManager,
    CreateHeightsFromArray,
    CreateHeightsFromFunction,
    CreateHeightsShape,
    GlobalDistanceField,
} from "../../../src/index.js";
import { GpuTexture } from "../../../src/runtime/gpuTexture.js";
import { displace, gatedHeights, largestDifference, readLevel, roughHeights, terrainOf } from "../../support/ground.js";
import { seeded } from "../../support/random.js";

const flat = () => CreateHeightsFromFunction(() => 0);
const along = (terrain, xs, z = 0) => xs.map((x) => terrain.getHeightAtCoordinates(x, z));
const allLevels = (source) => [0, 1, 2, 3, 4, 5, 6].flatMap((level) => [...readLevel(source, level)]);
const fingerprint = (source) => [allLevels(source), source.holes.read(source.extent(0))].join();

async function scribbleAsync({ edits }, seed, count) {
    const random = seeded(seed);
    for (let turn = 0; turn < count; turn++) {
        const brush = { x: random.between(-40, 40), z: random.between(-25, 25), radius: random.between(1, 12) };
        await [
            () => edits.raise(brush, 3),
            () => edits.flattenAsync(brush, 1),
            () => edits.smoothAsync(brush),
            () => edits.cutHole({ ...brush, radius: 2 }),
        ][turn % 4]();
    }
}

describe.each([false, true])("right-handed: %s", (rightHanded) => {
    test("a brush is round and in world units on a moved and scaled terrain", () => {
        const heights = CreateHeightsFromArray(new Float32Array(65 * 65), { width: 65, height: 65 });
        const terrain = displace(terrainOf(heights, { rightHanded }));
        terrain.edits.raise({ x: 7, z: 3.5, radius: 4 }, 3);
        expect(along(terrain, [3, 5, 7, 9, 11], 3.5)).toEqual([-20, -18.5, -17, -18.5, -20]);
        expect([5.5, 7.5].map((z) => terrain.getHeightAtCoordinates(7, z))).toEqual([-18.5, -20]);
        terrain.edits.lower({ x: 7, z: 3.5, radius: 4, hardness: 1, shape: "square" }, 6);
        expect(along(terrain, [3, 11, 13], 7.5)).toEqual([-26, -26, -20]);
        expect(readLevel(heights, 0).some(Boolean)).toBe(false);
    });

    test("a rectangle reads back exactly, towards +x and +z, and is cut off at the edge", async () => {
        const terrain = terrainOf(roughHeights(9), { rightHanded });
        const written = [0.001, 2, 3, 4000.5, 5, 6].map(Math.fround);
        await terrain.edits.setHeightsAsync({ x: 3, z: 1, columns: 3, rows: 2 }, written);
        expect([1, 2].flatMap((z) => along(terrain, [3, 4], z))).toEqual([0, 1, 3, 4].map((at) => written[at]));
    });

    test("a hole is no ground to queries and rays, until it is filled", async () => {
        const terrain = terrainOf(roughHeights(9), { rightHanded });
        const answers = () =>
            [0.99, 1.01, 1.99, 2.01].map((z) => [
                terrain.getHeightAtCoordinates(-1.5, z) !== null,
                terrain.pickWithRay(new Ray(new Vector3(-1.5, 9, z), Vector3.Down())).hit,
            ]);
        terrain.edits.cutHole({ x: -1.2, z: 1.7, radius: 0 });
        expect(answers()).toEqual([true, false, false, true].map((isGround) => [isGround, isGround]));
        expect(await terrain.getHeightAtCoordinatesAsync(-1.5, 1.5)).toBeNull();
        terrain.edits.fillHole({ x: 0, z: 0, radius: 3 });
        expect(answers().flat()).not.toContain(false);
    });
});

test("flattening reaches its height, and smoothing spreads a spike but keeps a ramp up to the edge", async () => {
    const ramp = Array.from({ length: 81 }, (_, at) => at % 9);
    const terrain = terrainOf(CreateHeightsFromArray(ramp, { width: 9, height: 9 }));
    terrain.edits.raise({ x: 0, z: 0, radius: 0.5 }, 16);
    await terrain.edits.smoothAsync({ x: 0, z: 0, radius: 20, hardness: 1 });
    expect(along(terrain, [-4, -1, 0, 1, 4])).toEqual([0, 3 + 2, 4 + 4, 5 + 2, 8]);
    void terrain.edits.flattenAsync({ x: 0, z: 0, radius: 2, hardness: 0.5 }, -1);
    expect(along(terrain, [-2, -1, 0, 1, 2])).toEqual([2, -1, -1, -1, 6]);
});

test.each([
    [65, 33],
    [70, 44],
])("every level of edited heights is that of a source made from them (%i × %i)", async (width, height) => {
    const terrain = terrainOf(roughHeights(width, height));
    await scribbleAsync(terrain, 1, 12);
    // The first levels are now kept up to date edit by edit, and the others are made at the end.
    readLevel(terrain.surface, 3);
    await scribbleAsync(terrain, 2, 40);
    const finest = readLevel(terrain.surface, 0);
    const northFirst = finest.map((_, at) => finest[(height - 1 - Math.floor(at / width)) * width + (at % width)]);
    const twin = CreateHeightsFromArray(northFirst, { width, height });
    // Within float32 rounding of the largest height, which is one that continues a slope beyond the edge.
    const rounding = 1e-6 * Math.max(...allLevels(twin).map(Math.abs));
    expect(largestDifference(allLevels(terrain.surface), allLevels(twin))).toBeLessThan(rounding);
});

test("undo and redo restore every level bit for bit, a stroke at a time", async () => {
    const terrain = terrainOf(roughHeights(70, 44));
    const { edits, surface } = terrain;
    const states = [];
    const note = () => fingerprint(surface);
    for (const seed of [1, 2]) {
        states.push(note());
        edits.beginStroke();
        await scribbleAsync(terrain, seed, 8);
        edits.endStroke();
    }
    states.push(note());
    expect([edits.undo(), note()]).toEqual([true, states[1]]);
    expect([edits.undo(), note()]).toEqual([true, states[0]]);
    expect([edits.canUndo, edits.undo(), surface.offsets.blocks.size]).toEqual([false, false, 0]);
    expect([edits.redo(), edits.redo(), edits.redo(), note()]).toEqual([true, true, false, states[2]]);
    edits.clear();
    expect(note()).toEqual(states[0]);
    edits.undo();
    edits.raise({ x: 1e6, z: 0, radius: 1 }, 1);
    expect([edits.canRedo, note()]).toEqual([true, states[2]]);
    edits.raise({ x: 0, z: 0, radius: 1 }, 1);
    expect(edits.canRedo).toBe(false);
});

test("two 8 × 8 edits upload only their own neighbourhoods, at every level in the next frame, with no budget", async () => {
    const terrain = terrainOf(flat(), { gridSize: 127, levels: 4 });
    const scene = terrain.getScene();
    await terrain.whenSettledAsync();
    ClipmapManager.Get(scene).budget = { milliseconds: 0, bytes: 0 };
    const write = jest.spyOn(GpuTexture.prototype, "write");
    for (const x of [-120, 100]) {
        await terrain.edits.setHeightsAsync({ x, z: x, columns: 8, rows: 8 }, Array(64).fill(1));
    }
    scene.render();
    const [heights, slopes] = [Float32Array, Uint16Array].map((type) => {
        const counts = [0, 0, 0, 0, 0];
        const calls = write.mock.calls.filter((call) => call[5] instanceof type);
        calls.forEach(([level, , , width, height]) => (counts[level] += width * height));
        return counts;
    });
    write.mockRestore();
    expect([heights[0], slopes[0]]).toEqual([2 * 8 * 8, 2 * 11 * 11]);
    expect(heights.filter((count) => count > 0 && count <= 2 * 11 * 11)).toHaveLength(5);
    expect(slopes.filter((count) => count > 0 && count <= 2 * 14 * 14)).toHaveLength(5);
    expect(terrain.stats.uploadedBytes).toBe(4 * [...heights, ...slopes].reduce((sum, count) => sum + count));
    scene.render();
    expect([terrain.stats.uploadedBytes, terrain.isSettled]).toEqual([0, true]);
});

test("edits wait for the heights that they need, and survive their eviction", async () => {
    const { heights, open } = gatedHeights((x) => x, { cacheBytes: 1 });
    const terrain = terrainOf(heights);
    const flattened = terrain.edits.flattenAsync({ x: 100, z: 0, radius: 4 }, 7);
    terrain.edits.raise({ x: 200, z: 0, radius: 4 }, 1);
    open();
    await flattened;
    await terrain.getHeightAtCoordinatesAsync(-1e4, 0);
    expect(terrain.getHeightAtCoordinates(100, 0)).toBeNull();
    expect(await Promise.all([100, 200].map((x) => terrain.getHeightAtCoordinatesAsync(x, 0)))).toEqual([7, 201]);
    heights.dispose();
});

test("edits and holes reach the distance field", () => {
    const terrain = terrainOf(flat());
    const field = new GlobalDistanceField({ levels: 1, resolution: 32, cellSize: 1 });
    field.add(CreateHeightsShape(terrain.surface));
    const distance = () => (field.update(0, 0, 0), field.sample(0, 1, 0));
    expect(distance()).toBeCloseTo(1);
    terrain.edits.lower({ x: 0, z: 0, radius: 10, hardness: 1 }, 2);
    expect(distance()).toBeCloseTo(3);
    terrain.edits.cutHole({ x: 0, z: 0, radius: 8 });
    expect(distance()).toBeCloseTo(4);
});

test.each([
    [(edits) => edits.raise({ x: NaN, z: 0, radius: 1 }, 1), /brush's x must be a finite number, but it is NaN/],
    [(edits) => edits.raise({ x: 0, z: 0, radius: 1e6 }, 1), /radius must be a number from 0 to 1024/],
    [(edits) => edits.lower({ x: 0, z: 0, radius: 1 }), /amount must be a finite number/],
    [(edits) => edits.cutHole(), /brush's x/],
    [(edits) => edits.smoothAsync({ x: 0, z: 0, radius: 1 }, 2), /strength must be from 0 to 1/],
    [(edits) => edits.setHeightsAsync({ x: 0, z: 0, columns: 2, rows: 1 }, [1]), /columns × rows = 2, but it is 1/],
    [(edits) => edits.setHeightsAsync({ x: 0, z: 0, columns: 2, rows: 1 }, [1, NaN]), /Each height must be a finite/],
    [(edits) => edits.loadAsync("edits.bin"), /data must be a Blob/],
])("bad edit %# is refused and changes nothing", async (edit, message) => {
    const { edits } = terrainOf(flat());
    await expect((async () => edit(edits))()).rejects.toThrow(message);
    expect(edits.canUndo).toBe(false);
});

describe("saved edits", () => {
    const version1 = () => new Uint8Array(fs.readFileSync("tests/fixtures/edits-v1.bin"));

    test("load to the same surface, in place of other edits, and take a few bytes a sample", async () => {
        const [first, second] = [0, 1].map(() => terrainOf(roughHeights(70, 44)));
        await scribbleAsync(first, 1, 20);
        await scribbleAsync(second, 2, 8);
        const saved = await first.edits.saveAsync();
        await second.edits.loadAsync(saved.buffer);
        expect(fingerprint(second.surface)).toBe(fingerprint(first.surface));
        expect(saved.length).toBeLessThan(
            6 * first.surface.offsets.read(first.surface.extent(0)).filter(Boolean).length,
        );
    });

    test("of version 1 still load", async () => {
        const terrain = terrainOf(flat());
        await terrain.edits.loadAsync(new Blob([version1()]));
        expect(along(terrain, [-41.5, -40.5, -4, -2, 0, 2])).toEqual([0, null, 0, 4, 8, 4]);
    });

    test.each([
        ["another file", (bytes) => bytes.fill(65, 0, 4), /not a file of terrain edits/],
        ["an empty file", (bytes) => bytes.slice(0, 0), /not a file of terrain edits/],
        ["a newer version", (bytes) => bytes.fill(3, 8, 9), /version 3, but the newest known is 2/],
        ["a wrong count", (bytes) => bytes.fill(1, 12, 13), /damaged/],
        ["a huge count", (bytes) => bytes.fill(255, 12, 16), /damaged/],
        ["a changed byte", (bytes) => ((bytes[bytes.length >> 1] ^= 4), bytes), /damaged/],
        ["a missing end", (bytes) => bytes.slice(0, -3), /damaged/],
        ["other heights", () => terrainOf(roughHeights(9)).edits.saveAsync(), /for heights of 9 × 9 samples/],
    ])("with %s are refused, and change nothing", async (_, damage, message) => {
        const terrain = terrainOf(flat());
        terrain.edits.raise({ x: 0, z: 0, radius: 4 }, 1);
        await expect(terrain.edits.loadAsync(await damage(version1()))).rejects.toThrow(message);
        expect([along(terrain, [0]), terrain.edits.undo(), terrain.edits.undo()]).toEqual([[1], true, false]);
    });
});
