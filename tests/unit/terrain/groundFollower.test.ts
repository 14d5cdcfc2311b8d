import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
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
