import { Ray } from "@babylonjs/core/Culling/ray.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { describe, expect, test } from "@jest/globals";
import { ClipmapManager, GroundFollower, TerrainScatter } from "../../../src/index.js";
import { createKind, errorsOf, hills, hillTiles, kindNames } from "../../support/faults.js";
import { nullScene } from "../../support/nullScene.js";

// An exception that leaves `scene.render()` ends Babylon's frame loop for good.
function renderFrames(scene, count = 5) {
    ClipmapManager.Get(scene).budget = { milliseconds: Infinity };
    for (let frame = 0; frame < count; frame++) {
        scene.render();
    }
}

function fail(thrown) {
    throw thrown;
}

const badFunctions = [
    ["throws an error", () => fail(new Error("No ground here.")), /No ground here/],
    ["throws a string", () => fail("No ground here."), /No ground here/],
    ["throws null", () => fail(null), /null/],
    ["returns NaN", () => NaN, /must .* number.*NaN/],
    ["returns nothing", () => undefined, /must .* number.*(undefined|NaN)/],
];

describe.each(kindNames)("a %s", (kind) => {
    test.each([
        ["x", NaN],
        ["y", Infinity],
        ["z", -Infinity],
    ])("reports once a focus whose %s is %d, and keeps the last good one", async (axis, value) => {
        const scene = nullScene();
        const errors = errorsOf(scene);
        const subject = createKind(kind, scene);
        subject.focus = new Vector3(40, 1, 0);
        await subject.whenSettledAsync();
        const { totalUploadedBytes } = subject.stats;
        subject.focus[axis] = value;
        renderFrames(scene);
        expect(errors).toEqual([expect.stringMatching(`^The focus of ${kind} "subject" must be finite.*${value}`)]);
        expect([subject.isSettled, subject.stats.totalUploadedBytes]).toEqual([true, totalUploadedBytes]);
        subject.focus.set(-40, 1, 0);
        await subject.whenSettledAsync();
        expect(subject.stats.totalUploadedBytes).toBeGreaterThan(totalUploadedBytes);
    });

    test.each([2 ** 53, -1e300])("reports a focus at %d once, and comes back from there", async (value) => {
        for (const options of [{}, { heights: hillTiles() }]) {
            const scene = nullScene();
            const errors = errorsOf(scene);
            const subject = createKind(kind, scene, options);
            subject.focus = new Vector3(value, 1, value);
            renderFrames(scene);
            await expect(subject.whenSettledAsync()).rejects.toThrow(/focus.* must be .*within 2\^\d+/);
            subject.focus.set(5, 1, 5);
            await subject.whenSettledAsync();
            expect(errors).toHaveLength(1);
        }
    });

    test.each(badFunctions)("reports once a function that %s, and spares its neighbour", async (_, bad, message) => {
        const scene = nullScene();
        const errors = errorsOf(scene);
        const [subject, neighbour] = [createKind(kind, scene, { heightAt: bad }), createKind(kind, scene)];
        scene.onBeforeRenderObservable.add(() => (scene.activeCamera.position.x += 2));
        renderFrames(scene);
        await expect(subject.whenSettledAsync()).rejects.toThrow(message);
        await neighbour.whenSettledAsync();
        expect(errors).toEqual([expect.stringMatching(message)]);
    });

    test("settles again once it has left the place where its function fails", async () => {
        const scene = nullScene();
        const subject = createKind(kind, scene, { heightAt: (x, z) => (x > 1000 ? NaN : hills(x, z)) });
        subject.focus = new Vector3(1000, 0, 0);
        renderFrames(scene);
        await expect(subject.whenSettledAsync()).rejects.toThrow(/NaN/);
        subject.focus.x = 0;
        // A generator that has failed rests until this call.
        subject.invalidate?.();
        await subject.whenSettledAsync();
        expect(subject.stats.progress).toBe(1);
    });
});

describe("a terrain", () => {
    function crowdedTerrain(scene, options) {
        const terrain = createKind("ClipmapTerrain", scene, options);
        new GroundFollower(terrain, scene.activeCamera);
        new TerrainScatter("trees", terrain, { mesh: CreateBox("tree", {}, scene), density: 0.1, range: 10 });
        return terrain;
    }
    const down = (x) => new Ray(new Vector3(x, 50, 0), Vector3.Down());

    test.each(badFunctions)("whose function %s has no ground for what stands on it", async (_, bad, message) => {
        const scene = nullScene();
        const errors = errorsOf(scene);
        const terrain = crowdedTerrain(scene, { heightAt: bad });
        renderFrames(scene);
        const hits = Array.from({ length: 9 }, () => terrain.pickWithRay(down(0)).hit);
        expect([terrain.getHeightAtCoordinates(0, 0), hits.includes(true)]).toEqual([null, false]);
        await expect(terrain.getHeightAtCoordinatesAsync(0, 0)).rejects.toThrow(message);
        expect(errors).toEqual([expect.stringMatching(message)]);
    });

    test.each([2 ** 53, 1e20, -1e300, Infinity, NaN])("has no ground at %d", async (x) => {
        for (const options of [{}, { heights: hillTiles() }]) {
            const terrain = createKind("ClipmapTerrain", nullScene(), options);
            expect([terrain.getHeightAtCoordinates(x, 0), terrain.pickWithRay(down(x)).hit]).toEqual([null, false]);
            expect(await terrain.getHeightAtCoordinatesAsync(x, 0)).toBe(null);
        }
    });

    test.each([
        ["position", (terrain, value) => (terrain.position.x = value)],
        ["scaling", (terrain, value) => (terrain.scaling.z = value)],
        ["focus", (terrain, value) => (terrain.focus = new Vector3(value, 0, 0))],
        ["uvFocus", (terrain, value) => (terrain.getMap("colors").uvFocus = new Vector2(value, 0))],
    ])("reports a bad %s once, and settles when it is mended", async (name, set) => {
        const scene = nullScene();
        const errors = errorsOf(scene);
        const terrain = crowdedTerrain(scene);
        set(terrain, name === "focus" ? 1e20 : NaN);
        renderFrames(scene);
        expect(errors).toEqual([expect.stringContaining(name)]);
        set(terrain, 1);
        await terrain.whenSettledAsync();
        expect(terrain.stats).toMatchObject({ progress: 1, rings: 3 });
    });
});
