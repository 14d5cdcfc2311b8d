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
import { allLevels, along, fingerprint, flat, scribbleAsync } from "../../support/edits.js";
import { displace, gatedHeights, largestDifference, readLevel, roughHeights, terrainOf } from "../../support/ground.js";
import { box, range, read, watch } from "../../support/sources.js";

/** A source made from another's finest level. */
function twinOf(source) {
    const { width, height } = source;
    const finest = readLevel(source, 0);
    const northFirst = finest.map((_, at) => finest[(height - 1 - Math.floor(at / width)) * width + (at % width)]);
    return CreateHeightsFromArray(northFirst, { width, height });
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
    const tools = ["raise", "smooth", "cut"];
    await scribbleAsync(terrain, 1, 12, tools);
    // The first levels are now kept up to date edit by edit, and the others are made at the end.
    readLevel(terrain.surface, 3);
    await scribbleAsync(terrain, 2, 40, tools);
    const twin = twinOf(terrain.surface);
    // Within float32 rounding of the largest height, which is one that continues a slope beyond the edge.
    const rounding = 1e-6 * Math.max(...allLevels(twin).map(Math.abs));
    expect(largestDifference(allLevels(terrain.surface), allLevels(twin))).toBeLessThan(rounding);
});

describe("flattened ground", () => {
    /** Each level lacks the waves that are too short for it, so it is not what a filter makes of the finer one. */
    const waves = (x, z, spacing) =>
        [5, 11, 23, 47].reduce(
            (y, length) => y + (length > 4 * spacing ? length * Math.sin((x + z) / length) : 0),
            900,
        );

    test.each([
        ["flattenAsync", { x: 7, z: -3, radius: 200, hardness: 0.8 }, 912.25],
        ["setHeightsAsync", { x: -130, z: -130, columns: 260, rows: 260 }, Array(260 ** 2).fill(912.25)],
    ])("is flat at every level after %s, and after a save", async (method, ...args) => {
        const [first, second] = [0, 1].map(() => terrainOf(CreateHeightsFromFunction(waves)));
        await first.edits[method](...args);
        await second.edits.loadAsync(await first.edits.saveAsync());
        for (let level = 0, reach = 64; level <= 5; level++, reach /= 2) {
            for (const { surface } of [first, second]) {
                expect(range(read(surface, level, box(-reach, -reach, reach, reach)))).toEqual([912.25, 912.25]);
            }
        }
    });

    test("blends into coarse levels at its rim, within a quarter of the roughness that they leave out", async () => {
        const terrain = terrainOf(roughHeights(65, 33));
        await scribbleAsync(terrain, 1, 12);
        readLevel(terrain.surface, 3);
        await scribbleAsync(terrain, 2, 40);
        const twin = twinOf(terrain.surface);
        for (const level of [1, 2, 3, 4, 5]) {
            expect(largestDifference(readLevel(terrain.surface, level), readLevel(twin, level))).toBeLessThan(4 / 4);
        }
    });

    test("is the same at every level, whether that was read before or after the edits", async () => {
        const [early, late] = [0, 1].map(() => terrainOf(roughHeights(70, 44)));
        allLevels(early.surface);
        await Promise.all([early, late].map((terrain) => scribbleAsync(terrain, 3, 40)));
        expect(allLevels(early.surface)).toEqual(allLevels(late.surface));
    });
});

test("a stroke on one spot costs the history that spot once, and readers hear of its undoing once", () => {
    const { edits, surface } = terrainOf(flat());
    edits.raise({ x: 500, z: 0, radius: 4 }, 1);
    edits.beginStroke();
    // Kept one by one, even at 4 bytes a sample, these would push the first step out of the history.
    for (let dab = 0; dab < 450; dab++) {
        edits.raise({ x: dab % 3, z: 0, radius: 100, shape: "square" }, 1);
    }
    edits.endStroke();
    const { changes } = watch(surface, 0);
    expect([edits.undo(), changes.length, edits.undo(), surface.layers.listBlocks()]).toEqual([true, 1, true, []]);
});

test("the history forgets its oldest steps beyond 64 MB", () => {
    const terrain = terrainOf(flat());
    for (let step = 0; step < 20; step++) {
        terrain.edits.raise({ x: 0, z: 0, radius: 511, hardness: 1, shape: "square" }, 1);
    }
    while (terrain.edits.undo());
    expect(along(terrain, [0])).toEqual([20 - 14]);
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
    expect([edits.canUndo, edits.undo(), surface.layers.listBlocks()]).toEqual([false, false, []]);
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

test("edits survive the eviction of the heights under them", async () => {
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
    [(edits) => edits.raise({ x: 0, z: 0, radius: 1 }, 3e38), /amount must be between -1e\+30 and 1e\+30.* is 3e\+38/],
    [(edits) => edits.lower({ x: 0, z: 0, radius: 1 }, 3e38), /amount must be between -1e\+30 and 1e\+30.* is 3e\+38/],
    [(edits) => edits.lower({ x: 0, z: 0, radius: 1 }), /amount must be a finite number/],
    [(edits) => edits.cutHole(), /brush's x/],
    [(edits) => edits.smoothAsync({ x: 0, z: 0, radius: 1 }, 2), /strength must be from 0 to 1/],
    [(edits) => edits.setHeightsAsync({ x: 0, z: 0, columns: 2, rows: 1 }, [1]), /columns × rows = 2, but it is 1/],
    [(edits) => edits.setHeightsAsync({ x: 0, z: 0, columns: 2, rows: 1 }, [1, NaN]), /Each height must be a finite/],
    [(edits) => edits.loadAsync("edits.bin"), /data must be a Blob/],
    [(edits) => edits.loadAsync(new Blob([]), false), /options must be an object/],
    [(edits) => edits.loadAsync(new Blob([]), { undoable: 0 }), /undoable must be true or false/],
    [(edits) => (edits.timeout = NaN), /timeout must be a number above 0/],
])("bad edit %# is refused and changes nothing", async (edit, message) => {
    const { edits } = terrainOf(flat());
    await expect((async () => edit(edits))()).rejects.toThrow(message);
    expect(edits.canUndo).toBe(false);
});
