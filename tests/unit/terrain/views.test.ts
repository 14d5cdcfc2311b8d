import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import "@babylonjs/core/Rendering/depthRendererSceneComponent.js";
import { describe, expect, test } from "@jest/globals";
import { RingLayout } from "../../../src/core/ringLayout.js";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreateSourceFromTiles,
    TerrainScatter,
} from "../../../src/index.js";
import { Surface } from "../../../src/terrain/surface/surface.js";
import { TerrainEdits } from "../../../src/terrain/surface/terrainEdits.js";
import { TerrainView } from "../../../src/terrain/terrainView.js";
import { nullScene } from "../../support/nullScene.js";
import { pauseAsync } from "../../support/sources.js";

const small = { gridSize: 15, levels: 3 };
const ramp = () => CreateHeightsFromFunction((x, z) => x / 4 - z / 8, { spacing: 1 });

function countedTiles(options) {
    const requests = [];
    const tile = (request) => (requests.push(request), new Float32Array(request.size ** 2).fill(7));
    return { requests, heights: CreateSourceFromTiles(tile, { tileSize: 16, ...options }) };
}

describe("a surface", () => {
    const surfaceIn = (scene) => new Surface(ramp(), new TransformNode("node", scene), 4, new AbortController().signal);

    test("answers and is edited with no view, and follows its node", () => {
        const scene = nullScene({ hasCamera: false });
        const surface = surfaceIn(scene);
        new TerrainEdits(surface).raise({ x: 8, z: 0, radius: 2 }, 5);
        expect(surface.heightAt(8, 0)).toBe(7);
        surface.node.parent = Object.assign(new TransformNode("lift", scene), { position: new Vector3(0, 10, 0) });
        expect(surface.heightAt(8, 0)).toBe(17);
        surface.node.parent = null;
        expect(surface.heightAt(8, 0)).toBe(7);
        expect([scene.meshes, scene.textures, ClipmapManager.Get(scene)._objects]).toEqual([[], [], []]);
    });

    test("has two views, which see its edits where they are, and end without it", async () => {
        const scene = nullScene();
        const surface = surfaceIn(scene);
        const edits = new TerrainEdits(surface);
        const options = { layout: new RingLayout(15), levels: 3, mostRings: 3, normalDetail: 2 };
        const views = [0, 9000].map((x) => {
            const view = new TerrainView(`at ${x}`, null, surface, options);
            view.heights.focus = new Vector3(x, x / 4, 0);
            return view;
        });
        await Promise.all(views.map(({ heights }) => heights.whenSettledAsync()));
        const uploadsOfEdit = (x) => {
            edits.raise({ x, z: 0, radius: 2 }, 1);
            scene.render();
            return views.map(({ heights }) => heights.stats.uploadedBytes > 0);
        };
        expect([0, 9000].map(uploadsOfEdit)).toEqual([
            [true, false],
            [false, true],
        ]);
        views[0].dispose();
        expect([uploadsOfEdit(9000)[1], surface.heightAt(0, 0), surface.heightAt(9000, 0)]).toEqual([true, 1, 2252]);
    });

    test("outlives the heights' clipmap, without which nothing is drawn", () => {
        const terrain = new ClipmapTerrain("terrain", nullScene(), { heights: ramp(), ...small });
        terrain.heightClipmap.dispose();
        terrain.getScene().render();
        const drawn = terrain.getScene().getActiveMeshes().length;
        expect([drawn, terrain.isSettled, terrain.getHeightAtCoordinates(8, 0)]).toEqual([0, false, 2]);
    });
});

test("a terrain joins a depth renderer's own list once, and gives none a list", () => {
    const scene = nullScene();
    const terrain = new ClipmapTerrain("terrain", scene, { heights: ramp(), ...small });
    const [listed, plain] = [new DepthRenderer(scene), new DepthRenderer(scene)];
    listed.getDepthMap().renderList = [];
    [listed, listed, plain].forEach((renderer) => terrain.addToDepthRenderer(renderer));
    expect([listed, plain].map((each) => each.getDepthMap().renderList?.length)).toEqual([1, undefined]);
});

describe("a disabled terrain", () => {
    test.each([{}, { width: 2000, height: 2000 }])("of %j asks only for the tiles that queries need", async (size) => {
        const { heights, requests } = countedTiles(size);
        const scene = nullScene();
        const terrain = new ClipmapTerrain("terrain", scene, { heights, ...small });
        terrain.setEnabled(false);
        await pauseAsync(5);
        scene.render();
        await scene.whenReadyAsync();
        await pauseAsync(5);
        expect([requests.length, terrain.stats.totalUploadedBytes, terrain.isEnabled()]).toEqual([0, 0, false]);
        expect(await terrain.getHeightAtCoordinatesAsync(2.2, 2.2)).toBe(7);
        expect(requests.map(({ level }) => level)).toEqual([0]);
        heights.dispose();
    });

    test("loads while it is awaited, shows at once when enabled, and has the edits made meanwhile", async () => {
        const scene = nullScene();
        const terrain = new ClipmapTerrain("terrain", scene, { heights: ramp(), ...small });
        terrain.setEnabled(false);
        await terrain.whenSettledAsync();
        terrain.edits.raise({ x: 0, z: 0, radius: 2 }, 1);
        const frame = () => (scene.render(), [terrain.stats.uploadedBytes > 0, terrain.isSettled]);
        expect(frame()).toEqual([false, false]);
        terrain.setEnabled(true);
        expect([frame(), frame()]).toEqual([
            [true, false],
            [false, true],
        ]);
    });

    test("lets its maps and scatters settle when they alone are awaited", async () => {
        const imagery = CreateImageryFromFunction(() => [0, 0, 0]);
        const terrain = new ClipmapTerrain("terrain", nullScene(), { heights: ramp(), imagery, ...small });
        const mesh = CreateBox("box", {}, terrain.getScene());
        const trees = new TerrainScatter("trees", terrain, { mesh, density: 0.5, range: 12 });
        terrain.setEnabled(false);
        await Promise.all([trees, terrain.getMap("imagery")].map((each) => each.whenSettledAsync()));
        expect([trees.stats.instances > 0, terrain.heightClipmap.stats.totalUploadedBytes]).toEqual([true, 0]);
    });

    test("hides its scatters and from the scene's picks, also through a parent, and keeps its own rays", async () => {
        const scene = nullScene();
        const terrain = new ClipmapTerrain("terrain", scene, { heights: ramp(), ...small });
        const mesh = CreateBox("box", {}, scene);
        mesh.material = new StandardMaterial("bark", scene);
        mesh.setEnabled(false);
        const trees = new TerrainScatter("trees", terrain, { mesh, density: 0.5, range: 12 });
        const parent = (terrain.meshes[0].parent = new TransformNode("world", scene));
        await Promise.all([terrain.whenSettledAsync(), trees.whenSettledAsync(), scene.whenReadyAsync()]);
        const ray = new Ray(new Vector3(0, 9, 0), Vector3.Down());
        const seen = () => {
            scene.render();
            return [trees.stats.drawnInstances > 0, scene.pickWithRay(ray).hit, terrain.pickWithRay(ray).hit];
        };
        expect(seen()).toEqual([true, true, true]);
        parent.setEnabled(false);
        expect([...seen(), terrain.isEnabled(), terrain.isEnabled(false)]).toEqual([false, false, true, false, true]);
        parent.setEnabled(true);
        expect([...seen(), trees.stats.uploadedBytes]).toEqual([true, true, true, 0]);
    });
});

describe("imagery", () => {
    /** The finest spacing that is read of 1 m imagery, from 20 km over flat ground, once the heights are there. */
    async function finestReadAsync(prepare) {
        const scene = nullScene();
        scene.activeCamera.position.y = 20_000;
        const heights = CreateHeightsFromFunction(() => 0, { spacing: 100 });
        const terrain = new ClipmapTerrain("terrain", scene, { heights, ...small });
        prepare(scene.activeCamera, terrain);
        await terrain.whenSettledAsync();
        let finest = Infinity;
        const color = (x, z, spacing) => ((finest = Math.min(finest, spacing)), [0, 0, 0]);
        terrain.addMap("imagery", CreateImageryFromFunction(color, { spacing: 1 }), { stackSize: 16 });
        await terrain.whenSettledAsync();
        return finest;
    }

    // The canvas has 256 rows, so a pixel below is 66 m wide. One in a corner is 48 m, and a level is kept to spare.
    test.each([
        ["a plain lens", 16, () => {}],
        ["a lens 20 times as long", 1, (camera) => (camera.fov = 0.04)],
        [
            "an orthographic camera at 12 m a pixel",
            4,
            (camera) => {
                Object.assign(camera, { mode: Camera.ORTHOGRAPHIC_CAMERA, orthoTop: 1536, orthoBottom: -1536 });
            },
        ],
        ["an explicit focus", 1, (camera, terrain) => (terrain.focus = camera)],
        [
            "a second camera",
            1,
            (camera) => (camera.getScene().activeCameras = [camera, new FreeCamera("low", Vector3.Zero())]),
        ],
    ])("is loaded no finer than %s needs", async (_, spacing, prepare) => {
        expect(await finestReadAsync(prepare)).toBe(spacing);
    });
});
