import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import {
    ClipmapManager,
    CreateDetailedHeights,
    GroundFollower,
    TerrainLayers,
    TerrainScatter,
} from "../../../src/index.js";
import { createKind, errorsOf, hills, hillTiles, kindNames, liveBytesAsync } from "../../support/faults.js";
import { nullScene } from "../../support/nullScene.js";
import { census } from "../../support/page/kinds.js";
import { pauseAsync, untilAsync } from "../../support/sources.js";

// Jest itself fails a test during which a rejection goes unhandled.

afterEach(() => jest.useRealTimers());

const layers = ["grass", "rock"].map((name) => ({ name, albedo: Color3.Gray() }));

/** Gives a clipmap more to hold than it has when it is new, and returns the promises that this leaves pending. */
const putToWork = {
    TextureClipmap: () => [],
    ClipmapTerrain(terrain) {
        terrain.debugView = "levels";
        terrain.edits.cutHole({ x: 3, z: 3, radius: 2 });
        new GroundFollower(terrain, terrain.getScene().activeCamera);
        const [mesh] = terrain.getScene().meshes;
        return [
            new TerrainScatter("trees", terrain, { mesh, density: 0.1, range: 10 }).whenSettledAsync(),
            TerrainLayers.CreateAsync(terrain, { layers, stackSize: 16 }),
            terrain.getHeightAtCoordinatesAsync(900, 0),
            terrain.edits.smoothAsync({ x: 0, z: 500, radius: 3 }),
            terrain.retain(new Vector3(-700, 0, 0), 5).whenReadyAsync(),
        ];
    },
    VoxelClipmap: (volume) => (volume.addSphere({ radius: 2 }), []),
    GlobalDistanceFieldTexture: (texture) => [texture.addMesh(texture.getScene().meshes[0], { resolution: 8 })],
};

/** With `endFrame`, in which Babylon frees the shaders that were let go. */
function render(scene) {
    scene.getEngine().beginFrame();
    scene.render();
    scene.getEngine().endFrame();
}

function stage() {
    const scene = nullScene();
    CreateBox("box", {}, scene).material = new StandardMaterial("bark", scene);
    render(scene);
    ClipmapManager.Get(scene).budget = { bytes: 3000, milliseconds: Infinity };
    return scene;
}

describe.each(kindNames)("a %s", (kind) => {
    const endings = {
        "twice over": (subject) => (subject.dispose(), subject.dispose()),
        "after its source": (subject, heights) => (heights.dispose(), subject.dispose()),
        "over detailed heights": (subject, heights) => (subject.dispose(), heights.dispose()),
        "with its scene and engine": (subject) => subject.getScene().getEngine().dispose(),
    };

    test.each(Object.keys(endings))("disposed %s after any frame leaves nothing", async (ending) => {
        for (const frames of [0, 1, 2, 5, 20]) {
            jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask"] });
            const scene = stage();
            const before = census({ scene });
            const requests = new Set();
            let count = 0;
            // Tiles come late, or fail and wait to be tried again, or never come.
            const tiles = hillTiles(({ signal }) => {
                const turn = count++ % 8;
                return new Promise((resolve, reject) => {
                    const timer = setTimeout(() => {
                        requests.delete(signal);
                        return turn === 3 ? reject(new Error("It is down.")) : resolve();
                    }, 4 ** turn);
                    requests.add(signal);
                    signal.addEventListener("abort", () => (clearTimeout(timer), requests.delete(signal)));
                });
            });
            const heights = ending.includes("detailed") ? CreateDetailedHeights(tiles, { levels: 1 }) : tiles;
            const subject = createKind(kind, scene, { heights, onError() {} });
            const outcomes = Promise.allSettled([subject.whenSettledAsync(), ...putToWork[kind](subject)]);
            for (let frame = 0; frame < frames; frame++) {
                scene.activeCamera.position.x += 3;
                render(scene);
                await jest.advanceTimersByTimeAsync(16);
            }
            const errors = errorsOf(scene);
            endings[ending](subject, heights);
            expect(subject.isDisposed).toBe(true);
            subject.field?.dispose();

            const rejections = (await outcomes).flatMap(({ reason }) => reason?.name ?? []);
            expect(rejections.filter((name) => name !== "AbortError")).toEqual([]);
            await expect(subject.whenSettledAsync()).rejects.toThrow("was disposed");
            // Babylon removes observers, and the source ends its pause between requests, a moment later.
            await jest.advanceTimersByTimeAsync(20);
            expect({ frames, timers: jest.getTimerCount(), requests: requests.size, errors }).toEqual({
                frames,
                timers: 0,
                requests: 0,
                errors: [],
            });
            if (!scene.isDisposed) {
                render(scene);
                expect(census({ scene })).toEqual(before);
            }
        }
    });

    test.each(["its own function", "a report of its fault"])(
        "can be disposed from %s, in mid-frame",
        async (caller) => {
            for (const callsBefore of [0, 700]) {
                const scene = stage();
                const other = createKind(kind, scene);
                await other.whenSettledAsync();
                render(scene);
                const before = census({ scene });
                let calls = 0;
                const heightAt = (x, z) => {
                    if (calls++ === callsBefore) {
                        return caller === "its own function" ? (subject.dispose(), 0) : NaN;
                    }
                    return hills(x, z);
                };
                const subject = createKind(kind, scene, { heightAt });
                const errors = errorsOf(scene);
                ClipmapManager.Get(scene).onErrorObservable.add(() => subject.dispose());
                await untilAsync(() => (render(scene), subject.isDisposed));
                render(scene);
                expect([census({ scene }), subject.isSettled, other.isSettled]).toEqual([before, false, true]);
                expect(errors).toHaveLength(caller === "its own function" ? 0 : 1);
            }
        },
    );

    test("made and disposed a hundred times leaves memory flat", async () => {
        const scene = stage();
        ClipmapManager.Get(scene).budget = { bytes: Infinity };
        const heights = hillTiles();
        const cycleAsync = async () => {
            const subject = createKind(kind, scene, { heights });
            const outcomes = Promise.allSettled(putToWork[kind](subject));
            await pauseAsync();
            render(scene);
            subject.dispose();
            subject.field?.dispose();
            await outcomes;
            return new WeakRef(subject);
        };
        const repeatAsync = async (times) => {
            const made = [];
            while (made.length < times) {
                made.push(await cycleAsync());
            }
            render(scene);
            return { made, bytes: await liveBytesAsync() };
        };
        const warm = await repeatAsync(20);
        const { made, bytes } = await repeatAsync(100);
        // Babylon remembers the last mesh and material that it drew.
        expect(made.filter((each) => each.deref()).length).toBeLessThanOrEqual(1);
        // Compiled code comes and goes by a megabyte or two.
        expect(bytes - warm.bytes).toBeLessThan(5e6);
        heights.dispose();
    });
});

test("disposing a terrain ends the download of its layers' images", async () => {
    const terrain = createKind("ClipmapTerrain", stage());
    const engine = terrain.getScene().getEngine();
    const signals = [];
    const fetch = (_, { signal }) => new Promise(() => signals.push(signal));
    // Images are loaded only for an engine that has a device.
    engine._gl = {};
    const laying = TerrainLayers.CreateAsync(terrain, { layers: [{ name: "rock", albedo: "rock.png" }], fetch });
    engine._gl = undefined;
    await untilAsync(() => signals.length);
    terrain.dispose();
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
    await expect(laying).rejects.toThrow("was disposed");
});
