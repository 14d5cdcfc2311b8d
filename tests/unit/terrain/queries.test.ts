import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, test } from "@jest/globals";
import { CreateHeightsFromArray, CreateHeightsFromFunction } from "../../../src/index.js";
import { displace, gatedHeights, roughData, roughHeights, terrainOf } from "../../support/ground.js";
import { seeded } from "../../support/random.js";

const down = (x, z) => new Ray(new Vector3(x, 100, z), Vector3.Down());

/** The stock mesh of the same triangles as `roughHeights(width, height)`. */
function stockTwin(terrain, width, height) {
    const scene = terrain.getScene();
    const north = scene.useRightHandedSystem ? -1 : 1;
    const mesh = new Mesh("twin", scene);
    const positions = [...roughData(width, height)].flatMap((y, at) => [
        (at % width) - (width - 1) / 2,
        y,
        north * ((height - 1) / 2 - Math.floor(at / width)),
    ]);
    const indices = [];
    for (let at = 0; at < width * (height - 1); at++) {
        if (at % width < width - 1) {
            indices.push(at + width, at + width + 1, at + 1, at + width, at + 1, at);
        }
    }
    mesh.setVerticesData("position", positions).setIndices(indices);
    mesh.material = new Material("twin", scene);
    mesh.position = terrain.meshes[0].position;
    mesh.scaling = terrain.meshes[0].scaling;
    mesh.computeWorldMatrix(true);
    return mesh;
}

describe.each([false, true])("right-handed: %s", (rightHanded) => {
    test("picks, heights and normals are those of a stock mesh of the same triangles, moved and scaled", () => {
        const terrain = displace(terrainOf(roughHeights(37, 21), { rightHanded }));
        const twin = stockTwin(terrain, 37, 21);
        const random = seeded(3);
        const point = (reach) => new Vector3(3 + 40 * reach(), -20 + 8 * reach(), 5.5 + 7 * reach());
        let hits = 0;
        for (let turn = 0; turn < 300; turn++) {
            const [from, to] = [0, 1].map(() => point(() => random.between(-1, 1)));
            const ray = new Ray(from, to.subtract(from).normalize(), turn % 3 ? undefined : 15, 0);
            const [ours, theirs] = [terrain.pickWithRay(ray), ray.intersectsMesh(twin)];
            expect(ours.hit).toBe(theirs.hit);
            if (ours.hit) {
                hits++;
                const { x, y, z } = ours.pickedPoint;
                expect(ours.distance).toBeCloseTo(theirs.distance, 3);
                expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(y, 6);
                theirs.ray = ray;
                const normal = theirs.getNormal(true, false);
                expect(ours.getNormal(true).dot(normal)).toBeCloseTo(1, 6);
                expect(terrain.getNormalAtCoordinates(x, z).dot(normal)).toBeCloseTo(Math.sign(normal.y), 6);
            }
        }
        expect(hits).toBeGreaterThan(100);
    });

    test("scene.pick and pointer events hit the terrain, unless a mesh is nearer or it is not pickable", () => {
        const terrain = displace(terrainOf(roughHeights(33), { rightHanded }));
        const scene = terrain.getScene();
        scene.activeCamera.position.set(0, 10, 0);
        scene.activeCamera.setTarget(new Vector3(4, -20, 6));
        scene.render();
        const pick = scene.pick(256, 128);
        expect(pick.pickedMesh).toBe(terrain.meshes[0]);
        expect(pick.pickedPoint.y).toBeCloseTo(terrain.getHeightAtCoordinates(pick.pickedPoint.x, pick.pickedPoint.z));
        expect(pick.distance).toBeCloseTo(terrain.pickWithRay(pick.ray).distance, 3);

        const heard = [];
        scene.onPointerObservable.add(({ pickInfo }) => heard.push(pickInfo.pickedMesh), PointerEventTypes.POINTERDOWN);
        globalThis.PointerEvent ??= class {};
        scene.simulatePointerDown(pick);
        expect(heard).toEqual(terrain.meshes);

        const twin = stockTwin(terrain, 33, 33);
        const pickedWithTwinAt = (y) => {
            twin.position = new Vector3(3, y, 5.5);
            twin.computeWorldMatrix(true);
            return scene.pick(256, 128).pickedMesh.name;
        };
        expect([-12, -28].map(pickedWithTwinAt)).toEqual(["twin", "terrain"]);
        terrain.meshes[0].isPickable = false;
        expect(scene.pick(256, 128).pickedMesh).toBe(twin);
    });
});

test("no ray slips through at a vertex, along an edge or at the border, and a pick gives the uv", () => {
    const terrain = terrainOf(roughHeights(9));
    for (let at = 0; at < 17 * 17; at++) {
        const [x, z] = [(at % 17) / 2 - 4, Math.floor(at / 17) / 2 - 4];
        for (const tilt of [0, 1e-17, -1e-17]) {
            const pick = terrain.pickWithRay(new Ray(new Vector3(x, 50, z), new Vector3(tilt, -1, tilt)));
            expect(pick.pickedPoint.y).toBeCloseTo(terrain.getHeightAtCoordinates(x, z), 6);
        }
    }
    expect(terrain.pickWithRay(down(4, 0)).getTextureCoordinates().asArray()).toEqual([8.5 / 9, 0.5]);
    expect([down(4.01, 0), down(NaN, 0)].map((ray) => terrain.pickWithRay(ray).hit)).toEqual([false, false]);
});

test("a ray finds a lone spike far away, skips ground that it has learnt is lower, and learns of edits", () => {
    let calls = 0;
    const terrain = terrainOf(CreateHeightsFromFunction((x, z) => (calls++, x === 3000 && z === 0 ? 10 : 0)));
    const ray = new Ray(new Vector3(0, 5, 0), Vector3.Right());
    const costs = Array.from({ length: 8 }, () => {
        calls = 0;
        expect(terrain.pickWithRay(ray).distance).toBeCloseTo(2999.5, 6);
        return calls;
    });
    expect(costs.at(-1)).toBeLessThan(costs[0] / 100);
    terrain.edits.raise({ x: 1000, z: 0, radius: 0.5 }, 10);
    expect(terrain.pickWithRay(ray).distance).toBeCloseTo(999.5, 6);
});

test("a ray into the sky of a huge endless terrain ends soon", () => {
    let calls = 0;
    const heights = CreateHeightsFromFunction(() => (calls++, 0));
    const terrain = terrainOf(heights, { levels: 21 });
    expect(terrain.pickWithRay(new Ray(Vector3.Up(), new Vector3(1, 0.1, 0.3))).hit).toBe(false);
    expect(calls).toBeLessThan(1e6);
});

test("a saddle is split along the diagonal that is drawn", () => {
    const terrain = terrainOf(CreateHeightsFromArray([0, 1, 1, 0], { width: 2, height: 2 }));
    expect([terrain.getHeightAtCoordinates(0, 0), terrain.pickWithRay(down(0, 0)).pickedPoint.y]).toEqual([1, 1]);
});

test("queries and rays answer from the best level at hand, and say which", async () => {
    const { heights, open } = gatedHeights((x, z, level) => level);
    const terrain = terrainOf(heights, { levels: 3 });
    const answers = (x) => [
        terrain.getHeightAtCoordinates(x, 0),
        terrain.getLevelAtCoordinates(x, 0),
        terrain.pickWithRay(down(x, 0)).pickedPoint?.y ?? null,
    ];
    expect([answers(0), terrain.getNormalAtCoordinates(0, 0)]).toEqual([[null, null, null], null]);
    open();
    await terrain.whenSettledAsync();
    expect([0, 200].map(answers)).toEqual([0, 3].map((level) => [level, level, level]));
    // Between two levels the ground has a step, which stops a ray too.
    expect(terrain.pickWithRay(new Ray(new Vector3(0, 0.5, 0), Vector3.Right())).hit).toBe(true);
    expect((await terrain.getNormalAtCoordinatesAsync(1e5, 0)).asArray()).toEqual([0, 1, 0]);
    heights.dispose();
});

test("a move shows in the next query, with no frame between", () => {
    const terrain = terrainOf(CreateHeightsFromFunction((x) => x));
    expect(terrain.getHeightAtCoordinates(8, 0)).toBe(8);
    terrain.meshes[0].position.x = 2;
    terrain.meshes[0].scaling.y = 3;
    expect(terrain.getHeightAtCoordinates(8, 0)).toBe(18);
});

test("retained heights follow their node with no frames, outlast the cache's limit, and go once released", async () => {
    const { heights, open } = gatedHeights((x) => x, { cacheBytes: 1 });
    const terrain = terrainOf(heights);
    const node = new TransformNode("player", terrain.getScene());
    const retention = terrain.retain(node, 40);
    const levelsAround = (x) => [x - 40, x, x + 40].map((at) => terrain.getLevelAtCoordinates(at, 40));
    expect(retention.isReady).toBe(false);
    open();
    await retention.whenReadyAsync();
    await terrain.getHeightAtCoordinatesAsync(-1e4, 0);
    expect([retention.isReady, levelsAround(0)]).toEqual([true, [0, 0, 0]]);

    node.position.x = 5000;
    while (levelsAround(5000).includes(null)) {
        await new Promise((resolve) => setTimeout(resolve, 10));
    }
    retention.release();
    await terrain.getHeightAtCoordinatesAsync(-1e4, 0);
    expect([levelsAround(0), levelsAround(5000)].flat()).toEqual(Array(6).fill(null));
    heights.dispose();
});

test("disposal releases what is retained, and bad arguments are refused", async () => {
    const { heights } = gatedHeights(() => 0);
    const terrain = terrainOf(heights);
    expect(() => terrain.retain(Vector3.Zero(), 1e9)).toThrow(/radius must be a number from 0 to 2048/);
    expect(() => terrain.retain(new Vector3(NaN), 1)).toThrow(/target must be a finite Vector3 or a node/);
    const ready = terrain.retain(Vector3.Zero(), 10).whenReadyAsync();
    terrain.dispose();
    await expect(ready).rejects.toMatchObject({ name: "AbortError" });
    expect(heights.pendingTiles).toBe(0);
});
