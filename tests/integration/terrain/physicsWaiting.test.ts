import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { ClipmapTerrain, CreateSourceFromTiles, TerrainColliders } from "../../../src/index.js";
import { gatedHeights } from "../../support/ground.js";
import { heightOf, world } from "../../support/physics.js";

const near = (...values) => values.map((value) => expect.closeTo(value, 2));

/** A world whose finest heights come when `arriveAsync` is called. */
function waitingWorld() {
    const { heights, open } = gatedHeights(() => 0);
    const stage = world(heights);
    const colliders = new TerrainColliders(stage.terrain);
    stage.scene.onDisposeObservable.add(() => heights.dispose());
    return { ...stage, colliders, arriveAsync: () => (open(), colliders.whenReadyAsync()) };
}

test.each([
    [0, 1],
    [1, 0],
])("what starts on the border of two terrains waits for both (%d, then %d), and then falls", async (...order) => {
    const sides = [0, 1].map(() => gatedHeights(() => 0, { width: 65, height: 65 }));
    const { terrain, scene, ball, character, run } = world(sides[0].heights);
    const terrains = [terrain, new ClipmapTerrain("east", scene, { heights: sides[1].heights, gridSize: 15 })];
    terrains.forEach(({ position }, side) => (position.x = side ? 32 : -32));
    const [body, walker] = [ball(0, 2, 0), character(0, 3, 5)];
    body.setGravityFactor(0.5);
    const colliders = terrains.map((each) => new TerrainColliders(each, { follow: [walker] }));
    for (const side of order) {
        run(60);
        expect([heightOf(body), walker.getPosition().y]).toEqual(near(2, 3));
        sides[side].open();
        await colliders[side].whenReadyAsync();
    }
    run(120);
    expect([heightOf(body), body.getGravityFactor(), walker.getPosition().y]).toEqual([
        ...near(0.5, 0.5),
        expect.closeTo(1.1, 0.5),
    ]);

    terrains.forEach(({ edits }) => edits.raise({ x: 0, z: 0, radius: 20, hardness: 1 }, 3));
    run(1);
    expect(heightOf(body)).toBeCloseTo(3.5, 1);
    sides.forEach(({ heights }) => heights.dispose());
});

test("a held body takes velocity, impulses and gravity as a free one does, but no force builds up", async () => {
    const { scene, ball, crowd, run, arriveAsync } = waitingWorld();
    const [thrown, stopped, kicked, driven] = [0, 3, 6, 9].map((z) => ball(0, 1, z));
    const instances = crowd([0, 1, 12], [0, 1, 15]);
    [stopped, kicked].forEach((body) => body.setLinearVelocity(new Vector3(2, 0, 0)));
    kicked.setMassProperties({ mass: 2 });
    run(5);
    thrown.setLinearVelocity(new Vector3(5, 1, 0));
    thrown.setAngularVelocity(new Vector3(0, 3, 0));
    thrown.setGravityFactor(0.25);
    stopped.setLinearVelocity(Vector3.Zero());
    instances.setLinearVelocity(new Vector3(7, 0, 0), 1);
    scene.onBeforePhysicsObservable.addOnce(() =>
        kicked.applyImpulse(new Vector3(4, 0, 0), kicked.getObjectCenterWorld()),
    );
    const drive = () => driven.applyForce(new Vector3(9000, 0, 0), driven.getObjectCenterWorld());
    run(60, drive);
    const speeds = () => [
        ...[thrown, stopped, kicked, driven].map((body) => body.getLinearVelocity().x),
        ...[0, 1].map((at) => instances.getLinearVelocity(at).x),
    ];
    expect(speeds()).toEqual(near(5, 0, 4, 0, 0, 7));
    expect([thrown.transformNode.position.asArray(), instances.getObjectCenterWorld(1).asArray()]).toEqual([
        [0, 1, 0],
        [0, 1, 15],
    ]);

    await arriveAsync();
    run(1);
    expect(speeds()).toEqual(near(5, 0, 4, 0, 0, 7));
    expect([thrown.getAngularVelocity().y, thrown.getGravityFactor()]).toEqual([expect.closeTo(3, 1), 0.25]);
    drive();
    expect(driven.getLinearVelocity().x).toBeGreaterThan(0.1);
});

test("a held character keeps the velocity that it is given, and gathers none from gravity", async () => {
    const { colliders, character, run, arriveAsync } = waitingWorld();
    const walker = character(0, 2, 0);
    colliders.follow(walker);
    run(120);
    walker.setVelocity(new Vector3(3, 5, 0));
    run(120);
    await arriveAsync();
    expect([...walker.getPosition().asArray(), ...walker.getVelocity().asArray()]).toEqual(near(0, 2, 0, 3, 5, 0));
});

test("held bodies can be disposed, and lose instances, just before a step", async () => {
    const { scene, ball, crowd, run, arriveAsync } = waitingWorld();
    const [body, instances] = [ball(0, 1, 0), crowd([0, 1, 3], [0, 1, 6])];
    run(1);
    scene.onBeforePhysicsObservable.addOnce(() => {
        body.dispose();
        instances.transformNode.thinInstanceCount = 1;
        instances.updateBodyInstances();
    });
    run(30);
    expect(instances.getObjectCenterWorld(0).y).toBe(1);
    await arriveAsync();
    run(60);
    expect(instances.getObjectCenterWorld(0).y).toBeCloseTo(0.5, 2);
});

test.each([
    ["an edit", ({ edits }) => edits.raise({ x: 0, z: 0, radius: 20, hardness: 1 }, 6)],
    ["a move", ({ position }) => (position.y = 6)],
])("what waits above the ground rises with %s, and what waits in a cave does not", async (_, rise) => {
    for (const hasCoarse of [false, true]) {
        const { terrain, ball, run, arriveAsync } = waitingWorld();
        while (hasCoarse && terrain.getHeightAtCoordinates(1, 1) === null) {
            terrain.getScene().render();
            await new Promise((resolve) => setTimeout(resolve));
        }
        const [above, inCave] = [ball(1, 1, 1), ball(4, -9, 1)];
        inCave.setGravityFactor(0);
        run(2);
        rise(terrain);
        run(2);
        await arriveAsync();
        run(60);
        expect([heightOf(above), heightOf(inCave)]).toEqual(near(6.5, -9));
    }
});

test("a body stays on a terrain that slides higher ground under it, which has yet to load", async () => {
    const heights = CreateSourceFromTiles(async ({ x, size }) => new Float32Array(size * size).fill(x > 500 ? 40 : 0), {
        tileSize: 16,
    });
    const { terrain, ball, run } = world(heights);
    const body = ball(0, 0.5, 0);
    const colliders = new TerrainColliders(terrain);
    await colliders.whenReadyAsync();
    run(5);
    terrain.position.x = -1000;
    run(5);
    await colliders.whenReadyAsync();
    run(30);
    expect(heightOf(body)).toBeCloseTo(40.5, 2);
    heights.dispose();
});

test("a body that has slept through a long wait falls when the colliders are disposed", () => {
    const { colliders, ball, run } = waitingWorld();
    const body = ball(0, 1, 0);
    run(300);
    colliders.dispose();
    run(60);
    expect(heightOf(body)).toBeLessThan(-3);
});

test("colliders that hold a body can be disposed after the physics engine", () => {
    const { scene, colliders, ball, run } = waitingWorld();
    ball(0, 1, 0);
    run(5);
    scene.disablePhysicsEngine();
    expect(() => colliders.dispose()).not.toThrow();
});
