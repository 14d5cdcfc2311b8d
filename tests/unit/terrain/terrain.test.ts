import { Ray } from "@babylonjs/core/Culling/ray.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, jest, test } from "@jest/globals";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateHeightsFromArray,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreateSourceFromTiles,
    TextureClipmap,
} from "../../../src/index.js";
import { errorsOf } from "../../support/faults.js";
import { nullScene } from "../../support/nullScene.js";

const small = { gridSize: 15, levels: 3 };
/** A window of 64² heights, and the slopes that they are enough for. */
const windowBytes = 4 * (64 * 64 + 61 * 61);
const ramp = () => CreateHeightsFromFunction((x, z) => x / 4 - z / 8, { spacing: 1 });

test.each([false, true])("row 0 is north, and the map is centred (right-handed: %s)", (rightHanded) => {
    const heights = CreateHeightsFromArray([1, 2, 3, 4, 5, 6], { width: 3, height: 2, spacing: { x: 10, z: 4 } });
    const terrain = new ClipmapTerrain("terrain", nullScene({ rightHanded }), { heights, gridSize: 15 });
    const north = rightHanded ? -2 : 2;
    const at = ([x, z]) => terrain.getHeightAtCoordinates(x, z);
    expect(
        [
            [-10, north],
            [10, north],
            [0, -north],
            [5, -north],
        ].map(at),
    ).toEqual([1, 3, 5, 5.5]);
    expect(
        [
            [10.01, 0],
            [0, -2.01],
            [NaN, 0],
        ].map(at),
    ).toEqual([null, null, null]);
});

test("a function's coordinates are the world's in a right-handed scene too", () => {
    const terrain = new ClipmapTerrain("terrain", nullScene({ rightHanded: true }), { heights: ramp(), ...small });
    expect(terrain.getHeightAtCoordinates(-1e6, 16.5)).toBe(-250_000 - 16.5 / 8);
});

test("the async query fetches the finest level anywhere, and the plain one answers from what is at hand", async () => {
    const heights = CreateSourceFromTiles(({ level, size }) => new Float32Array(size * size).fill(level), {
        tileSize: 16,
    });
    const terrain = new ClipmapTerrain("terrain", nullScene(), { heights, ...small });
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeNull();
    await terrain.whenSettledAsync();
    expect([0, 200, 1e5].map((x) => terrain.getHeightAtCoordinates(x, 0))).toEqual([0, 3, null]);
    expect(await terrain.getHeightAtCoordinatesAsync(1e5, 0)).toBe(0);
    heights.dispose();
});

test("the scene becomes ready with no render loop, but not before there is something to draw", async () => {
    const scene = nullScene();
    let open;
    const gate = new Promise((resolve) => (open = resolve));
    const source = CreateSourceFromTiles(({ size }) => gate.then(() => new Float32Array(size * size)), {
        tileSize: 16,
    });
    const clipmap = new TextureClipmap("heights", scene, { source, stackSize: 16, levels: 2 });
    expect(scene.isReady()).toBe(false);
    open();
    await scene.whenReadyAsync();
    expect(clipmap.stats.totalUploadedBytes).toBeGreaterThan(0);
    source.dispose();
});

test("all clipmaps share one budget of bytes, and their coarse levels go first", () => {
    const scene = nullScene();
    const manager = ClipmapManager.Get(scene);
    manager.budget = { milliseconds: Infinity, bytes: 20_000 };
    const spacings = [];
    const clipmaps = [1, 3].map((spacing) => {
        const source = CreateHeightsFromFunction((x, z, step) => (spacings.at(-1) === step || spacings.push(step), 0), {
            spacing,
        });
        return new TextureClipmap("heights", scene, { source, stackSize: 64, levels: 3 });
    });
    while (!clipmaps.every(({ isSettled }) => isSettled)) {
        scene.render();
        expect(manager.stats.uploadedBytes).toBeLessThanOrEqual(20_000);
    }
    expect(spacings).toEqual([12, 6, 4, 3, 2, 1]);
    expect(manager.stats).toMatchObject({ totalUploadedBytes: 6 * windowBytes, uploadedBytes: 0, progress: 1 });
});

test.each([NaN, -1, "4", undefined])("a budget of %p is refused, however it is set", (amount) => {
    const manager = ClipmapManager.Get(nullScene());
    manager.budget = { bytes: 9 };
    for (const key of ["bytes", "milliseconds"]) {
        expect(() => (manager.budget[key] = amount)).toThrow(`budget.${key} must be 0 or more`);
        expect(() => (manager.budget = { [key]: amount })).toThrow(`budget.${key} must be 0 or more`);
    }
    expect(() => (manager.budget = amount)).toThrow("budget must be an object");
    expect(manager.budget).toEqual({ milliseconds: 1.5, bytes: 9 });
});

test("with no time to spend, a frame still uploads something, and stops", () => {
    const scene = nullScene();
    ClipmapManager.Get(scene).budget.milliseconds = 0;
    const clipmap = new TextureClipmap("heights", scene, { source: ramp() });
    scene.render();
    expect(clipmap.stats.uploadedBytes).toBeGreaterThan(0);
    expect(clipmap.stats.uploadedBytes).toBeLessThanOrEqual(8192);
});

test("a backlog takes the idle time after a frame, within the bytes that the frame has left", () => {
    const scene = nullScene();
    const manager = Object.assign(ClipmapManager.Get(scene), { budget: { milliseconds: 1e-9, bytes: 100_000 } });
    const clipmap = new TextureClipmap("heights", scene, { source: ramp() });
    const callbacks = [];
    globalThis.requestIdleCallback = (callback) => callbacks.push(callback);
    const bytesAfter = (idleMilliseconds) => {
        manager.budget.milliseconds = 1e-9;
        scene.render();
        manager.budget.milliseconds = 1e9;
        callbacks.splice(0).forEach((callback) => callback({ timeRemaining: () => idleMilliseconds }));
        return clipmap.stats.uploadedBytes;
    };
    const [busy, idle] = [bytesAfter(0), bytesAfter(1e9)];
    delete globalThis.requestIdleCallback;
    expect([busy <= 8192, idle > 90_000, idle <= 100_000]).toEqual([true, true, true]);
});

test("a wait loads between the frames of a slow loop, but runs no fade there until the loop has stalled", async () => {
    jest.useFakeTimers();
    try {
        const scene = nullScene();
        scene.getEngine().customAnimationFrameRequester = { requestAnimationFrame: () => 1 };
        scene.getEngine().runRenderLoop(() => scene.render());
        ClipmapManager.Get(scene).budget = { bytes: 0 };
        const clipmap = new TextureClipmap("heights", scene, { source: ramp(), stackSize: 64, levels: 2 });
        const settled = jest.fn();
        scene.render();
        void clipmap.whenSettledAsync().then(settled);
        await jest.advanceTimersByTimeAsync(400);
        expect(clipmap.stats.progress).toBe(1);
        for (let frame = 1; frame < 10; frame++) {
            scene.render();
            await jest.advanceTimersByTimeAsync(400);
        }
        expect(settled).not.toHaveBeenCalled();
        await jest.advanceTimersByTimeAsync(1500);
        expect(settled).toHaveBeenCalled();
    } finally {
        jest.useRealTimers();
    }
});

test("the focus is the camera as the frame draws it, a node, or a point", () => {
    const scene = nullScene();
    const clipmap = new TextureClipmap("heights", scene, { source: ramp(), stackSize: 16, levels: 1 });
    const focusX = () => (scene.render(), clipmap.center.x * 16 - 0.5);
    scene.onBeforeRenderObservable.add(() => (scene.activeCamera.position.x = 5));
    expect(focusX()).toBe(5);
    clipmap.focus = new TransformNode("child", scene);
    clipmap.focus.parent = Object.assign(new TransformNode("parent", scene), { position: new Vector3(-7, 0, 0) });
    expect(focusX()).toBe(-7);
    clipmap.focus = new Vector3(9, 0, 0);
    expect(focusX()).toBe(9);
});

test("fine rings are switched off, and not loaded, high above the ground", async () => {
    const heights = CreateHeightsFromFunction(() => 2000, { spacing: 1 });
    const terrain = new ClipmapTerrain("terrain", nullScene(), { heights, gridSize: 31, levels: 6 });
    const ringsAtAsync = async (altitude) => {
        terrain.focus = new Vector3(0, 2000 + altitude, 0);
        await terrain.whenSettledAsync();
        return terrain.stats.rings;
    };
    expect([await ringsAtAsync(2), await ringsAtAsync(60), await ringsAtAsync(1e6)]).toEqual([6, 4, 1]);
    // Settling does not wait for the level that is loaded before it shows.
    const whenLoadedAsync = async () => {
        do {
            await terrain.whenSettledAsync();
        } while (terrain.heightClipmap.stats.progress < 1);
    };
    await whenLoadedAsync();
    const { totalUploadedBytes } = terrain.stats;
    terrain.focus.x = 1e5;
    await whenLoadedAsync();
    expect(terrain.stats.totalUploadedBytes - totalUploadedBytes).toBe(3 * windowBytes);
});

test("a terrain 2^26 samples wide needs less than 40 MB on the GPU", () => {
    const heights = CreateSourceFromTiles(() => new Promise(() => {}), { width: 2 ** 26, height: 2 ** 26 });
    expect(new ClipmapTerrain("terrain", nullScene(), { heights }).stats.gpuBytes).toBeLessThan(40e6);
    heights.dispose();
});

test("a graph with no terrain block is reported", () => {
    const scene = nullScene();
    const errors = errorsOf(scene);
    new ClipmapTerrain("terrain", scene, {
        heights: ramp(),
        ...small,
        material: NodeMaterial.CreateDefault("plain", scene),
    });
    expect(errors).toEqual([expect.stringMatching(/"plain" must take its position from a ClipmapTerrainBlock/)]);
});

test("the default graph's code can be pasted after the variable of its terrain", () => {
    const { material } = new ClipmapTerrain("terrain", nullScene(), { heights: ramp(), ...small });
    expect(() => new Function(`const terrain = 0; ${material.generateCode()}`)).not.toThrow();
});

test("a fault that keeps an async query waiting is reported, with no frames", async () => {
    const scene = nullScene();
    const reported = new Promise((resolve) => ClipmapManager.Get(scene).onErrorObservable.add(resolve));
    const heights = CreateSourceFromTiles(() => Promise.reject(new Error("boom")));
    const terrain = new ClipmapTerrain("terrain", scene, { heights, ...small });
    const query = terrain.getHeightAtCoordinatesAsync(0, 0).catch(({ name }) => name);
    expect((await reported).message).toMatch(/boom/);
    terrain.dispose();
    heights.dispose();
    expect(await query).toBe("AbortError");
});

test("a terrain scaled flat can be picked, and says why it cannot be edited", () => {
    const terrain = new ClipmapTerrain("terrain", nullScene(), { heights: ramp(), ...small });
    terrain.scaling.y = 0;
    expect(terrain.pickWithRay(new Ray(new Vector3(40, 5, 0), Vector3.Down())).distance).toBeCloseTo(5, 6);
    expect(() => terrain.edits.raise({ x: 0, z: 0, radius: 3 }, 1)).toThrow("terrain.scaling.y must be other than 0");
});

test("a function cannot be given a size", () => {
    expect(() => CreateHeightsFromFunction(() => 0, { width: 10, height: 10 })).toThrow("a function is endless");
});

test("a rotated terrain is reported once", () => {
    const scene = nullScene();
    const errors = errorsOf(scene);
    new ClipmapTerrain("terrain", scene, { heights: ramp(), ...small }).meshes[0].rotation.y = 1;
    [1, 2, 3].forEach(() => scene.render());
    expect(errors).toEqual(['The terrain "terrain" is rotated, which a terrain cannot be.']);
});

test.each([
    [{ gridSize: 256 }, /gridSize must be one less than a power of two.*but it is 256/],
    [{ levels: 0 }, /levels must be a whole number from 1 to 21, but it is 0/],
    [{ heights: "canyon.tif" }, /heights must be a source, such as OpenHeightsAsync gives, but it is "canyon.tif"/],
    [{ heights: Promise.resolve() }, /await it first/],
    [{ heights: CreateImageryFromFunction(() => [], { spacing: 1 }) }, /heights must be a source of heights/],
    [{ imagery: ramp() }, /imagery must be a source of imagery/],
    [{ material: "grass" }, /material must be/],
])("the option %p is refused, and nothing is left behind", (options, message) => {
    const scene = nullScene();
    expect(() => new ClipmapTerrain("terrain", scene, { heights: ramp(), ...options })).toThrow(message);
    expect([...scene.meshes, ...scene.textures]).toEqual([]);
});
