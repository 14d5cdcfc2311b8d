import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { CreateHeightsFromFunction, GroundFollower } from "../../../src/index.js";
import { gatedHeights, terrainOf } from "../../support/ground.js";

const ramp = () => terrainOf(CreateHeightsFromFunction((x) => x / 2));

test("a camera is kept above the ground in the frame that moves it, or on it, until disposal", () => {
    const terrain = ramp();
    const scene = terrain.getScene();
    const camera = scene.activeCamera;
    const follower = new GroundFollower(terrain, camera);
    const heightAt = (x) => {
        scene.onBeforeRenderObservable.addOnce(() => (camera.position.x = x));
        scene.render();
        return camera.globalPosition.y;
    };
    expect([20, 4].map(heightAt)).toEqual([12, 12]);
    follower.walk = true;
    terrain.edits.cutHole({ x: -10, z: 0, radius: 2 });
    expect([4, -10, -20].map(heightAt)).toEqual([4, 4, -8]);
    follower.dispose();
    expect(heightAt(20)).toBe(-8);
});

test("a node with a turned and scaled parent walks, far from the camera, once its heights arrive", async () => {
    const { heights, open } = gatedHeights(() => 7);
    const terrain = terrainOf(heights);
    const [node, parent] = ["node", "parent"].map((name) => new TransformNode(name, terrain.getScene()));
    Object.assign(parent, { position: new Vector3(9000, 50, 0), rotation: new Vector3(1, 0, 0) }).scaling.setAll(2);
    node.parent = parent;
    const follower = new GroundFollower(terrain, node, { walk: true });
    open();
    while (terrain.getLevelAtCoordinates(9000, 0) !== 0) {
        await new Promise((resolve) => setTimeout(resolve));
    }
    follower.update();
    expect(node.absolutePosition.asArray()).toEqual([9000, 7, 0].map((value) => expect.closeTo(value, 4)));
    heights.dispose();
});

test("an orbiting camera stays out of the ground, and walks by its target", () => {
    const terrain = ramp();
    const scene = terrain.getScene();
    const camera = (scene.activeCamera = new ArcRotateCamera(
        "orbit",
        0,
        Math.PI / 2,
        20,
        new Vector3(10, 0, 0),
        scene,
    ));
    new GroundFollower(terrain, camera, { height: 1, walk: true });
    scene.render();
    scene.render();
    expect([camera.target.y, camera.position.x, camera.position.y]).toEqual([
        6,
        expect.closeTo(30),
        expect.closeTo(16),
    ]);
    expect(() => new GroundFollower(terrain, Vector3.Zero())).toThrow(/must be a camera or a transform node/);
});

const near = (...values) => values.map((value) => expect.closeTo(value, 3));
const anglesOf = ({ alpha, beta, radius }) => [alpha, beta, radius];

function orbitOver(terrain, beta, target) {
    const scene = terrain.getScene();
    return (scene.activeCamera = new ArcRotateCamera("orbit", Math.PI, beta, 20, target, scene));
}

test.each([1, 2])("an orbiting camera whose parent has scale %d walks by its target's place in the world", (scale) => {
    const terrain = terrainOf(CreateHeightsFromFunction((x) => 100 + x / 2));
    const camera = orbitOver(terrain, 1, new Vector3(4, 0, 0));
    const parent = (camera.parent = new TransformNode("player", terrain.getScene()));
    parent.scaling.setAll(scale);
    new GroundFollower(terrain, camera, { walk: true });
    for (const x of [200, 210, 190]) {
        parent.position.set(x, 100 + x / 2, 0);
        terrain.getScene().render();
        expect(camera.globalPosition.y).toBeCloseTo(100 + (x + 4 * scale) / 2 + 2 + 20 * scale * Math.cos(1), 3);
        expect(anglesOf(camera)).toEqual([Math.PI, 1, 20]);
    }
});

test.each(["target", "lockedTarget"])("an orbit around a mesh that is its %s stays around that mesh", (member) => {
    const terrain = ramp();
    const camera = orbitOver(terrain, 1, Vector3.Zero());
    const bird = CreateBox("bird", {}, terrain.getScene());
    bird.position.y = 30;
    camera[member] = bird;
    Object.assign(camera, { alpha: 0, beta: 1, radius: 20 });
    new GroundFollower(terrain, camera, { walk: true });
    terrain.getScene().render();
    expect([bird.position.y, camera.globalPosition.y]).toEqual(near(30, 30 + 20 * Math.cos(1)));
});

test("an orbit that has passed over a hill has the angles and the radius that its owner gave it", () => {
    const terrain = ramp();
    const scene = terrain.getScene();
    const camera = orbitOver(terrain, 1.5, new Vector3(0, 2, 0));
    new GroundFollower(terrain, camera);
    for (let frame = 0; frame < 40; frame++) {
        camera.alpha += Math.PI / 20;
        // As an input does.
        camera.onAfterCheckInputsObservable.addOnce(() => (camera.radius += 0.1));
        scene.render();
        expect(camera.globalPosition.y).toBeGreaterThan(camera.globalPosition.x / 2 + 1.999);
    }
    expect(anglesOf(camera)).toEqual(near(3 * Math.PI, 1.5, 24));

    camera.alpha = 0;
    scene.render();
    Object.assign(camera, { beta: 0.5, radius: 7 });
    scene.render();
    expect(anglesOf(camera)).toEqual(near(0, 0.5, 7));
});

test("an orbit of a fixed radius clears the ground by tilting", () => {
    const terrain = ramp();
    const camera = orbitOver(terrain, 2, new Vector3(0, 2, 0));
    Object.assign(camera, { alpha: 0, lowerRadiusLimit: 20, upperRadiusLimit: 20 });
    new GroundFollower(terrain, camera);
    expect(camera.radius).toBe(20);
    expect(camera.globalPosition.y).toBeGreaterThan(camera.globalPosition.x / 2 + 1.999);
});

/** Level ground, and from x = 0 a hillside of slope 2, with a hole from x = 0 to 2. */
function hillWithCave() {
    const terrain = terrainOf(CreateHeightsFromFunction((x) => Math.min(Math.max(2 * x, 0), 40)));
    terrain.edits.cutHole({ x: 1, z: 0, radius: 1 });
    return terrain;
}

/** Moves a point along x, a stride each frame, and gives all the heights that the camera had. */
function stroll(scene, point, to, stride) {
    const heights = new Set();
    while (Math.abs(point.x - to) > 1e-6) {
        point.x += Math.sign(to - point.x) * Math.min(stride, Math.abs(to - point.x));
        scene.render();
        heights.add(+scene.activeCamera.globalPosition.y.toFixed(3));
    }
    return [...heights];
}

test.each([
    [true, 0.5],
    [false, 0.5],
    [true, 9],
])("a camera goes into a cave and out again (walk: %s, %d a frame)", (walk, stride) => {
    const terrain = hillWithCave();
    const scene = terrain.getScene();
    const { position } = scene.activeCamera;
    position.set(-5.1, 0, 0.5);
    const follower = new GroundFollower(terrain, scene.activeCamera, { walk });
    expect([stroll(scene, position, 30, stride), follower.isUnderground]).toEqual([[2], true]);
    expect([stroll(scene, position, -5, stride), follower.isUnderground]).toEqual([[2], false]);
    position.z = 9;
    expect(stroll(scene, position, 30, stride).at(-1)).toBe(42);
});

test("an orbiting camera follows its target into a cave, and trails it on the way out", () => {
    const terrain = hillWithCave();
    const scene = terrain.getScene();
    const camera = orbitOver(terrain, Math.PI / 2, new Vector3(-5, 0, 0.5));
    new GroundFollower(terrain, camera, { walk: true });
    expect(stroll(scene, camera.target, 40, 0.5)).toEqual([2]);
    camera.alpha = 0;
    expect(stroll(scene, camera.target, -40, 0.5)).toEqual([2]);
});

test("a teleport ends a stay in a cave, unless the follower is told of one", () => {
    const terrain = hillWithCave();
    const scene = terrain.getScene();
    const { position } = scene.activeCamera;
    position.set(30, 2, 0);
    const follower = new GroundFollower(terrain, scene.activeCamera, { isUnderground: true });
    expect([stroll(scene, position, 31, 1), stroll(scene, position, 99, 99)]).toEqual([[2], [42]]);
    position.y = 2;
    follower.isUnderground = true;
    expect(stroll(scene, position, 30, 99)).toEqual([2]);
    expect(() => (follower.height = NaN)).toThrow("height must be a finite number");
});

test("a node that crosses a hole in a gentle slope climbs the other side", () => {
    const terrain = terrainOf(CreateHeightsFromFunction((x) => x / 10));
    const node = new TransformNode("node", terrain.getScene());
    terrain.edits.cutHole({ x: 3, z: 0, radius: 1 });
    new GroundFollower(terrain, node, { walk: true });
    stroll(terrain.getScene(), node.position, 10, 0.25);
    expect(node.position.y).toBeCloseTo(1);
});
