import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { MirrorTexture } from "@babylonjs/core/Materials/Textures/mirrorTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, test } from "@jest/globals";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    TerrainScatter,
} from "../../../src/index.js";
import { nullScene } from "../../support/nullScene.js";

function terrainIn(scene, ground = () => 100, options = {}) {
    const heights = CreateHeightsFromFunction(ground, { spacing: 1 });
    ClipmapManager.Get(scene).budget = { milliseconds: Infinity, bytes: Infinity };
    const terrain = new ClipmapTerrain("terrain", scene, { heights, gridSize: 31, levels: 10, ...options });
    terrain.meshes[0].isVisible = false;
    return terrain;
}

function cameraAt(scene, from, at, properties = {}) {
    const camera = Object.assign(new FreeCamera("camera", Vector3.FromArray(from), scene), { maxZ: 1e5 }, properties);
    camera.setTarget(Vector3.FromArray(at));
    return camera;
}

const orthographic = (half) => ({
    mode: Camera.ORTHOGRAPHIC_CAMERA,
    ...{ orthoLeft: -2 * half, orthoRight: 2 * half, orthoBottom: -half, orthoTop: half },
});

/** Updates as a frame does, and counts the views that cameras are drawn with as shown. */
function frame(terrain) {
    const scene = terrain.getScene();
    scene._frameId++;
    // Fades and glides go by the clock, and must take as many frames on a busy machine.
    ClipmapManager.Get(scene).time.lastUpdate = Infinity;
    scene.onBeforeRenderTargetsRenderObservable.notifyObservers(scene);
    for (const camera of scene.activeCameras?.length ? scene.activeCameras : scene.cameras) {
        viewOf(terrain, camera).viewer.isShown = true;
    }
}

const viewOf = (terrain, camera) => terrain._views.seating.viewOf(camera);
const centerOf = (terrain, camera) =>
    [...viewOf(terrain, camera).heights._demand.center].map((at) => Math.round(1000 * at) / 1000 || 0);
const finestOf = (terrain, camera) => viewOf(terrain, camera).heights._stack.finestLevel;
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

describe.each([false, true])("the centre of detail, right-handed: %s", (rightHanded) => {
    const [from, at] = [
        [0, 3100, -7400],
        [500, 100, 0],
    ];

    test.each([
        ["a plain lens", {}, [0, -7400], 0],
        ["a lens of 0.004 rad", { fov: 0.004 }, [500, 0], 5],
        ["an orthographic camera", orthographic(15), [500, 0], 1],
    ])("of %s", async (_, properties, expected, tolerance) => {
        const scene = nullScene({ hasCamera: false, rightHanded });
        const camera = cameraAt(scene, from, at, properties);
        const terrain = terrainIn(scene);
        await terrain.whenSettledAsync();
        expect(gap(centerOf(terrain, camera), expected)).toBeLessThanOrEqual(tolerance);
        expect(finestOf(terrain, camera) < 0.5).toBe(tolerance > 0);
    });

    test("follows an orbit's new target, and a parent", async () => {
        const scene = nullScene({ hasCamera: false, rightHanded });
        const camera = new ArcRotateCamera("orbit", 1, 1, 3000, new Vector3(0, 100, 0), scene);
        const terrain = terrainIn(scene);
        Object.assign(camera, orthographic(15)).setTarget(new Vector3(700, 100, 200));
        camera.parent = Object.assign(new TransformNode("ship", scene), { position: new Vector3(0, 0, 50) });
        await terrain.whenSettledAsync();
        expect(gap(centerOf(terrain, camera), [700, 250])).toBeLessThan(1);
        terrain.focus = new Vector3(5, 100, 6);
        await terrain.whenSettledAsync();
        expect(centerOf(terrain, camera)).toEqual([5, 6]);
    });
});

test("a plain lens that looks straight down gets finer levels than one that looks ahead", async () => {
    const scene = nullScene({ hasCamera: false });
    const camera = cameraAt(scene, [0, 548, 0], [0, 548, 1]);
    const terrain = terrainIn(scene);
    const finestAsync = async (dip) => (
        (camera.rotation.x = dip),
        await terrain.whenSettledAsync(),
        finestOf(terrain, camera)
    );
    // 448 m is 32 radii, and half the picture is 0.42 of that.
    expect([await finestAsync(0), await finestAsync(1.5)]).toEqual([5, expect.closeTo(5 + Math.log2(Math.tan(0.4)))]);
});

test("the centre glides when the ground in view jumps, keeps up with a pan, and is not sought while nothing moves", async () => {
    const scene = nullScene({ hasCamera: false });
    const camera = cameraAt(scene, [0, 1100, -1000], [0, 100, 0], orthographic(15));
    let reads = 0;
    const terrain = terrainIn(scene, () => (reads++, 100));
    await terrain.whenSettledAsync();
    [0, 1].forEach(() => frame(terrain));
    reads = 0;
    frame(terrain);
    expect(reads).toBe(0);

    for (let step = 1; step <= 20; step++) {
        camera.position.z += 4;
        frame(terrain);
        expect(gap(centerOf(terrain, camera), [0, 4 * step])).toBeLessThan(0.1);
    }
    terrain.position.y = 30;
    const path = [centerOf(terrain, camera)];
    do {
        frame(terrain);
        path.push(centerOf(terrain, camera));
    } while (!terrain.isSettled && path.length < 2000);
    expect(gap(path.at(-1), [0, 50])).toBeLessThan(0.1);
    expect(Math.max(...path.slice(1).map((center, index) => gap(center, path[index])))).toBeLessThan(4);
});

describe("several cameras", () => {
    const walkerAt = (scene, x) => cameraAt(scene, [x, 102, 0], [x, 100, 50]);

    async function walkersAsync(places, options) {
        const scene = nullScene({ hasCamera: false });
        const cameras = places.map((x) => walkerAt(scene, x));
        scene.activeCameras = cameras;
        const terrain = terrainIn(scene, undefined, options);
        await terrain.whenSettledAsync();
        return { scene, cameras, terrain, centers: () => cameras.map((camera) => centerOf(terrain, camera)[0]) };
    }

    test("share a view where they are near, and have up to four", async () => {
        const { terrain, centers } = await walkersAsync([0, 2, 9000, 9001, 500, -700, -900]);
        expect([centers(), terrain.stats.views]).toEqual([[0, 0, 9000, 9000, 500, -700, -700], 4]);
    });

    test("have one view around a focus of the user's, and give memory back", async () => {
        const { scene, terrain, centers, cameras } = await walkersAsync([0, 9000]);
        const { gpuBytes } = terrain.stats;
        terrain.focus = new Vector3(7, 0, 0);
        await terrain.whenSettledAsync();
        expect([centers(), terrain.stats.gpuBytes < 0.6 * gpuBytes]).toEqual([[7, 7], true]);
        terrain.focus = null;
        scene.activeCameras = cameras.toReversed();
        await terrain.whenSettledAsync();
        expect([centers(), terrain.heightClipmap._demand.center[0]]).toEqual([[0, 9000], 9000]);
        terrain.dispose();
        expect(ClipmapManager.Get(scene)._objects).toEqual([]);
    });

    test.each([
        ["swapped", (a, b) => [b, a], 2],
        ["the first is dropped", (a, b) => [b], 1],
        ["a third comes first", (a, b, c) => [c, a, b], 3],
        ["a third replaces the first", (a, b, c) => [c, b], 2],
    ])("keep their detail in every frame when %s", async (_, arrange, views) => {
        const { scene, terrain, cameras } = await walkersAsync([0, 9000]);
        frame(terrain);
        const uploaded = terrain.stats.totalUploadedBytes;
        ClipmapManager.Get(scene).budget = { bytes: 20_000 };
        scene.activeCameras = arrange(...cameras, walkerAt(scene, -5000));
        for (let count = 0; count < 80; count++) {
            frame(terrain);
            const { _stack: stack } = viewOf(terrain, cameras[1]).heights;
            expect([stack.demand.center[0], stack.isSettled]).toEqual([expect.closeTo(9000), true]);
        }
        expect([terrain.stats.views, terrain.stats.totalUploadedBytes >= uploaded]).toEqual([views, true]);
    });

    test("of an engine's canvases keep their views while they take turns as the active one", async () => {
        const { scene, terrain, cameras, centers } = await walkersAsync([0, 9000]);
        scene.activeCameras = [];
        Object.defineProperty(scene.getEngine(), "views", {
            value: cameras.map((camera) => ({ camera, enabled: true })),
        });
        for (const camera of [...cameras, ...cameras]) {
            scene.activeCamera = camera;
            frame(terrain);
            expect([centers(), terrain.stats.uploadedBytes]).toEqual([[0, 9000], 0]);
        }
    });

    test("part and meet with no jump of either's centre", async () => {
        const { terrain, cameras, centers } = await walkersAsync([0, 0]);
        const seen = [];
        for (let step = 0; step < 400; step++) {
            cameras[1].position.x = 0.1 * Math.max(Math.min(step, 240 - step), 0);
            frame(terrain);
            seen.push({ center: centers()[1], views: terrain.stats.views });
        }
        expect([10, 120, 399].map((step) => seen[step].views)).toEqual([1, 2, 1]);
        expect(seen[120].center).toBeCloseTo(12);
        expect(
            Math.max(...seen.slice(1).map(({ center }, index) => Math.abs(center - seen[index].center))),
        ).toBeLessThan(0.6);
    });

    test("each get the terrain's maps and scatters, whenever those are added", async () => {
        const imagery = CreateImageryFromFunction(() => [9, 9, 9]);
        const { scene, terrain, cameras } = await walkersAsync([0, 9000], { imagery });
        const map = terrain.addMap("second", imagery, { stackSize: 32 });
        const trees = new TerrainScatter("trees", terrain, {
            mesh: CreateBox("tree", {}, scene),
            density: 0.1,
            range: 30,
        });
        await Promise.all([terrain.whenSettledAsync(), trees.whenSettledAsync()]);
        const found = cameras.map((camera) => {
            scene.activeCamera = camera;
            const maps = [map, terrain.getMap("imagery")].map((each) => Math.round(each._inView()._position.x));
            const { patches } = trees.holdings.current;
            return [...maps, patches.focus[0], patches.shown.length > 20];
        });
        expect(found).toEqual([
            [0, 0, 0, true],
            [9000, 9000, 9000, true],
        ]);
        map.dispose();
        expect(terrain._views.clipmaps).toHaveLength(4);
    });

    test("a minimap loads and draws no level finer than its pixels", async () => {
        const { scene, terrain } = await walkersAsync([0], { gridSize: 255, levels: 8 });
        const viewport = new Viewport(0, 0, 0.25, 0.25);
        const minimap = cameraAt(scene, [0, 500, 0], [0, 0, 1e-3], { ...orthographic(1024), viewport });
        scene.activeCameras = [scene.activeCameras[0], minimap];
        await terrain.whenSettledAsync();
        // Its 64 rows are 32 m each.
        const { levels, finestLevel } = viewOf(terrain, minimap).heights._stack;
        expect([finestLevel, levels.findIndex(({ window }) => !window.valid.isEmpty)]).toEqual([5, 4]);
    });

    test("a rig, a mirror, and cameras that do not draw the terrain add no view; one that draws into a texture does", async () => {
        const { scene, terrain, cameras } = await walkersAsync([0, 9000]);
        cameras[0].setCameraRigMode(Camera.RIG_MODE_STEREOSCOPIC_SIDEBYSIDE_PARALLEL, { interaxialDistance: 0.06 });
        cameras[1].layerMask = 0x10000000;
        const target = Object.assign(new RenderTargetTexture("monitor", 64, scene), {
            activeCamera: walkerAt(scene, 500),
        });
        scene.customRenderTargets.push(new MirrorTexture("mirror", 64, scene), target);
        await terrain.whenSettledAsync();
        expect([terrain.stats.views, terrain._views.first.viewer.sights.length]).toEqual([1, 2]);
        target.renderList.push(...terrain.meshes);
        await terrain.whenSettledAsync();
        expect(centerOf(terrain, target.activeCamera)).toEqual([500, 0]);
    });
});
