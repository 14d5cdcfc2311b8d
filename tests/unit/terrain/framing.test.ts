import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { UniversalCamera } from "@babylonjs/core/Cameras/universalCamera.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { describe, expect, test } from "@jest/globals";
import {
    ClipmapTerrain,
    CreateHeightsFromArray,
    CreateHeightsFromFunction,
    CreateSourceFromTiles,
} from "../../../src/index.js";
import { nullScene } from "../../support/nullScene.js";

const free = (scene) => new FreeCamera("free", Vector3.Zero(), scene);
const orbiting = (scene) => new ArcRotateCamera("orbiting", 1, 1, 10, Vector3.Zero(), scene);
const cameras = {
    free,
    universal: (scene) => new UniversalCamera("universal", new Vector3(9, -9, 9), scene),
    "arc-rotate": orbiting,
    quaternion: (scene) => Object.assign(free(scene), { rotationQuaternion: Quaternion.FromEulerAngles(1, 2, 0) }),
    "narrow, horizontal": (scene) => Object.assign(free(scene), { fov: 0.3, fovMode: Camera.FOVMODE_HORIZONTAL_FIXED }),
    orthographic: (scene) => Object.assign(orbiting(scene), { mode: Camera.ORTHOGRAPHIC_CAMERA }),
    parented: (scene) => {
        const parent = new Mesh("rig", scene);
        parent.position.set(40, -700, 3);
        parent.rotation.y = 2;
        parent.scaling.setAll(0.1);
        return Object.assign(free(scene), { parent });
    },
};
const hills = (x, z) => 3000 + 200 * Math.sin(x / 300) * Math.cos(z / 400);

function map(width, height, spacing) {
    const samples = Array.from({ length: width * height }, (_, at) => hills(9 * (at % width), (9 * at) / width));
    return CreateHeightsFromArray(samples, { width, height, spacing });
}

/** From −1 to 1 along each axis, for a point that the camera shows. */
const onScreen = (camera, point) =>
    Vector3.TransformCoordinates(point, camera.getViewMatrix(true).multiply(camera.getProjectionMatrix(true)));

function place(terrain) {
    terrain.position.set(5000, -9000, -700);
    terrain.scaling.set(2, 3, 0.5);
}

describe.each([false, true])("with useRightHandedSystem %s", (rightHanded) => {
    describe.each(Object.keys(cameras))("a camera that is %s", (kind) => {
        test.each([
            [300, 200, 30],
            [2, 2, 100],
            [9, 900, 1e4],
        ])("sees all of a moved and scaled map of %i × %i, with north up", async (width, height, spacing) => {
            const scene = nullScene({ rightHanded, isLarge: true });
            const terrain = new ClipmapTerrain("terrain", scene, { heights: map(width, height, spacing) });
            place(terrain);
            const camera = cameras[kind](scene);
            await terrain.frameAsync(camera);
            const at = (east, north) => {
                const x = 5000 + east * (width - 1) * spacing;
                const z = -700 + (rightHanded ? -north : north) * (height - 1) * (spacing / 4);
                return onScreen(camera, new Vector3(x, terrain.getHeightAtCoordinates(x, z), z));
            };
            const shares = [-1, -0.5, 0, 0.5, 1];
            const points = shares.flatMap((east) => shares.map((north) => at(east, north)));
            const widest = Math.max(...points.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));
            expect(widest).toBeLessThan(1);
            expect(widest).toBeGreaterThan(0.5);
            expect(points.filter(({ z }) => Math.abs(z) >= 1)).toEqual([]);
            expect([at(1, 0).x > at(-1, 0).x, at(0, 1).y > at(0, -1).y]).toEqual([true, true]);
        });

        test("stands above endless ground, and looks at its origin", async () => {
            const scene = nullScene({ rightHanded, isLarge: true });
            const terrain = new ClipmapTerrain("terrain", scene, { heights: CreateHeightsFromFunction(hills) });
            place(terrain);
            const camera = cameras[kind](scene);
            const { min, max } = await terrain.frameAsync(camera);
            expect([min.y / 600, max.y / 600]).toEqual([expect.closeTo(-1, 1), expect.closeTo(1, 1)]);
            expect(camera.globalPosition.y).toBeGreaterThan(600);
            const { x, y, z } = onScreen(camera, new Vector3(5000, 0, -700));
            expect([x, y, Math.abs(z) < 1]).toEqual([expect.closeTo(0), expect.closeTo(0), true]);
        });
    });
});

test("a camera stays within reach of the few rings that a map was given", async () => {
    const scene = nullScene();
    const terrain = new ClipmapTerrain("terrain", scene, { heights: map(300, 300, 10), gridSize: 31, levels: 3 });
    await terrain.frameAsync(scene.activeCamera);
    expect(Math.abs(scene.activeCamera.position.z)).toBeLessThan((14 * 4 * 10) / 2);
});

test("a source as wide as the world is framed at its origin, from a few tiles", async () => {
    const scene = nullScene();
    let tiles = 0;
    const tile = ({ size }) => (tiles++, new Float32Array(size * size).fill(70));
    const heights = CreateSourceFromTiles(tile, { width: 2 ** 23 + 1, height: 2 ** 23 + 1, spacing: 5 });
    await new ClipmapTerrain("terrain", scene, { heights }).frameAsync(scene.activeCamera);
    expect(scene.activeCamera.position.length()).toBeLessThan(30_000);
    expect(scene.activeCamera.maxZ).toBeLessThan(2e6);
    expect(tiles).toBeLessThan(40);
});

test("a camera is not left inside a peak that is too narrow for the coarse level", async () => {
    const scene = nullScene();
    const heights = CreateHeightsFromFunction((x, z, spacing) => (spacing === 1 && z < -100 ? 9000 : 0));
    await new ClipmapTerrain("terrain", scene, { heights }).frameAsync(scene.activeCamera);
    expect(scene.activeCamera.position.y).toBeGreaterThan(9000);
});

test("an orbit's target stays the terrain's focus, and a mesh that was its target stays where it is", async () => {
    const scene = nullScene();
    const terrain = new ClipmapTerrain("terrain", scene, { heights: map(9, 9, 30) });
    const [camera, player] = [orbiting(scene), new Mesh("player", scene)];
    terrain.focus = camera.target;
    await terrain.frameAsync(camera);
    expect([terrain.focus === camera.target, camera.target.y > 2800]).toEqual([true, true]);
    camera.setTarget(player);
    await terrain.frameAsync(camera);
    expect([player.getAbsolutePosition().y, camera.target.y > 2800]).toEqual([0, true]);
});

test("it rejects for what is no camera, for ground that fails, and when the terrain is disposed", async () => {
    const scene = nullScene();
    const frame = (tile, camera = scene.activeCamera) => {
        const terrain = new ClipmapTerrain("terrain", scene, { heights: CreateSourceFromTiles(tile) });
        return { terrain, framing: terrain.frameAsync(camera) };
    };
    await expect(frame(() => [], null).framing).rejects.toThrow(/camera must be a free, universal or arc-rotate/);
    await expect(frame(() => [1, 2]).framing).rejects.toThrow(/tile/);
    const { terrain, framing } = frame(() => new Promise(() => {}));
    terrain.dispose();
    await expect(framing).rejects.toMatchObject({ name: "AbortError" });
});
