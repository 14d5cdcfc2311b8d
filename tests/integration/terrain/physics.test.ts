import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsShapeHeightField } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { describe, expect, test } from "@jest/globals";
import { CreateDetailedHeights, CreateHeightsFromFunction, TerrainColliders } from "../../../src/index.js";
import { errorsOf } from "../../support/faults.js";
import { displace, gatedHeights, roughHeights, terrainOf } from "../../support/ground.js";
import { flat, gravity, heightOf, world } from "../../support/physics.js";
import { seeded } from "../../support/random.js";

test("colliders have a source's synthesized detail", async () => {
    const ramp = CreateHeightsFromFunction((x) => x, { spacing: 8 });
    const { terrain, castDown } = world(CreateDetailedHeights(ramp));
    await new TerrainColliders(terrain, { follow: [Vector3.Zero()], radius: 8 }).whenReadyAsync();
    const places = [-5.3, -2.1, 1.2, 3.7, 6.4];
    const hits = places.map((x) => castDown(x, 3.3));
    expect(hits).toEqual(places.map((x) => expect.closeTo(terrain.getHeightAtCoordinates(x, 3.3), 3)));
    expect(Math.max(...places.map((x, at) => Math.abs(hits[at] - x)))).toBeGreaterThan(0.1);
});

describe.each([false, true])("right-handed: %s", (rightHanded) => {
    test.each([
        ["a bounded map", () => roughHeights(41, 37)],
        ["a function", () => CreateHeightsFromFunction((x, z) => 2 * Math.sin(x * z * 12.9))],
    ])("Havok's rays meet the queried ground of %s that is moved, scaled and holed", (_, heights) => {
        const { terrain, castDown, run } = world(heights(), { rightHanded });
        new TerrainColliders(terrain, { follow: [Vector3.Zero()], radius: 50 });
        displace(terrain).edits.cutHole({ x: 8, z: 4, radius: 3 });
        run(1);
        const random = seeded(1);
        const kinds = new Set();
        for (let turn = 0; turn < 1000; turn++) {
            const [x, z] = [random.between(-45, 45), random.between(-6, 16)];
            const [ours, theirs] = [terrain.getHeightAtCoordinates(x, z), castDown(x, z)];
            kinds.add(ours === null);
            expect(ours === null || theirs === null ? +(ours !== theirs) : Math.abs(ours - theirs)).toBeLessThan(1e-3);
        }
        expect(kinds.size).toBe(2);
    });

    test.each(["heightField", "mesh"])("a ball falls through a hole in a %s, and rests beside it", (shape) => {
        const { terrain, ball, run } = world(flat(), { rightHanded });
        new TerrainColliders(terrain, { shape });
        terrain.edits.cutHole({ x: 4, z: 4, radius: 2 });
        const balls = [ball(4, 1, 4), ball(10, 1, 4)];
        run(90);
        expect(heightOf(balls[0])).toBeLessThan(-5);
        expect(heightOf(balls[1])).toBeCloseTo(0.5, 2);
    });
});

describe("a ball that rolls across many joins", () => {
    /** The most that it sinks and rises, on a slope of 1 in 20. */
    function roll({ ball, run }) {
        const body = ball(1, 0.5006, 0.3);
        const { position } = body.transformNode;
        const gaps = [];
        run(1500, () => {
            body.setLinearVelocity(new Vector3(10, body.getLinearVelocity().y, 0));
            gaps.push((position.y + (position.x - 1) / 20) * Math.cos(Math.atan(1 / 20)) - 0.5);
        });
        expect(position.x).toBeGreaterThan(15 * 16);
        return { sinks: -Math.min(...gaps), rises: Math.max(...gaps.slice(30)) };
    }
    const slope = () => CreateHeightsFromFunction((x) => -(x - 1) / 20);

    test("rides as it does on one large height field, and leaves no colliders behind", () => {
        const [patched, whole] = [world(slope()), world(slope())];
        const colliders = new TerrainColliders(patched.terrain);
        const data = Float32Array.from({ length: 301 ** 2 }, (_, at) => -((at % 301) - 1) / 20);
        const field = new PhysicsShapeHeightField(300, 300, 301, 301, data, whole.scene);
        whole.addBody(whole.nodeAt(150, 0, 0), field, PhysicsMotionType.STATIC);
        const [ours, theirs] = [roll(patched), roll(whole)];
        expect(ours.sinks).toBeLessThan(0.01);
        expect(ours.rises).toBeLessThan(theirs.rises + 0.005);
        expect(colliders.bodies.length).toBeLessThanOrEqual(8);
    });

    test("stays within 2 mm of the ground on meshes", () => {
        const patched = world(slope());
        new TerrainColliders(patched.terrain, { shape: "mesh" });
        expect(Math.max(...Object.values(roll(patched)))).toBeLessThan(0.002);
    });
});

test("bodies far apart, thin instances and a character wait for their heights, and then go on", async () => {
    const { heights, open } = gatedHeights(() => 0);
    const { terrain, scene, ball, addBody, run } = world(heights);
    const character = new PhysicsCharacterController(new Vector3(-900, 2, 0), { capsuleHeight: 2 }, scene);
    const colliders = new TerrainColliders(terrain, { follow: [character] });
    const balls = [ball(0, 1, 0), ball(5000, 1, -3000)];
    balls[0].setLinearVelocity(new Vector3(3, 0, 0));
    const crowd = CreateSphere("crowd", { segments: 2 }, scene);
    crowd.thinInstanceSetBuffer(
        "matrix",
        Float32Array.from([300, 600].flatMap((x) => [...Matrix.Translation(x, 1, 0).m])),
    );
    const instances = addBody(crowd, balls[0].shape, PhysicsMotionType.DYNAMIC);
    const fall = () => {
        character.setVelocity(character.getVelocity().add(gravity.scale(1 / 60)));
        character.integrate(1 / 60, character.checkSupport(1 / 60, Vector3.Down()), gravity);
    };
    const all = () => [
        ...balls.map(heightOf),
        ...[0, 1].map((at) => instances.getObjectCenterWorld(at).y),
        character.getPosition().y,
    ];

    run(120, fall);
    expect(all()).toEqual([1, 1, 1, 1, 2].map((y) => expect.closeTo(y, 2)));
    open();
    await colliders.whenReadyAsync();
    run(1);
    expect(balls[0].getLinearVelocity().x).toBeCloseTo(3);
    run(120, fall);
    // A character stops up to 0.15 above what it stands on.
    expect(all()).toEqual([0.5, 0.5, 0.5, 0.5, 1.1].map((y) => expect.closeTo(y, 1)));
    heights.dispose();
});

test("a sleeping ball and a character go up and down with edits, and up with the terrain", () => {
    const { terrain, scene, ball, run } = world(flat());
    const character = new PhysicsCharacterController(new Vector3(3, 1.05, 0), { capsuleHeight: 2 }, scene);
    new TerrainColliders(terrain, { follow: [character] });
    const [body, inCave] = [ball(0, 0.5, 0), ball(-3, -5, 0)];
    inCave.setGravityFactor(0);
    const brush = { x: 0, z: 0, radius: 10, hardness: 1 };
    const heightAfter = (change) => (change(), run(400), heightOf(body));
    expect(heightAfter(() => {})).toBeCloseTo(0.5, 1);
    expect(heightAfter(() => terrain.edits.raise(brush, 5))).toBeCloseTo(5.5, 1);
    expect([character.getPosition().y, heightOf(inCave)]).toEqual([expect.closeTo(6.05), -5]);
    expect(heightAfter(() => terrain.edits.lower(brush, 7))).toBeCloseTo(-1.5, 1);
    expect(heightAfter(() => (terrain.meshes[0].position.y = 30))).toBeCloseTo(28.5, 1);
    expect(heightAfter(() => terrain.edits.cutHole(brush))).toBeLessThan(0);
});

test("disposal removes the colliders and lets held bodies go, also with the scene", () => {
    const { heights } = gatedHeights(() => 0);
    const waiting = world(heights);
    const body = waiting.ball(0, 1, 0);
    new TerrainColliders(waiting.terrain);
    waiting.terrain.dispose();
    waiting.run(60);
    expect([heightOf(body) < -3, heights.pendingTiles]).toEqual([true, 0]);

    const { terrain, scene, nodeAt, castDown, run } = world(flat());
    const node = nodeAt(100, 0, 0);
    const colliders = new TerrainColliders(terrain, { follow: [node, Vector3.Zero()] });
    expect([0, 50, 100].map((x) => castDown(x, 1) !== null)).toEqual([true, false, true]);
    node.dispose();
    run(70);
    expect([0, 100].map((x) => castDown(x, 1) !== null)).toEqual([true, false]);
    colliders.dispose();
    expect([scene.getPhysicsEngine().getBodies(), scene.transformNodes]).toEqual([[], []]);
    new TerrainColliders(terrain, { follow: [Vector3.Zero()] });
    scene.dispose();
    expect(terrain.isDisposed).toBe(true);
});

test("a scene with no physics, and bad options, are refused", () => {
    expect(() => new TerrainColliders(terrainOf(flat()))).toThrow(/Call scene.enablePhysics/);
    const { terrain, scene } = world(flat());
    expect(() => new TerrainColliders(scene)).toThrow(/first argument must be a ClipmapTerrain/);
    expect(() => new TerrainColliders(terrain, { radius: 1e4 })).toThrow(/radius must be a number from 0 to 256/);
    expect(() => new TerrainColliders(terrain, { follow: [null] })).toThrow(/target must be a character controller/);
});

test("a function that throws is reported once, and bodies wait above it", () => {
    const { terrain, scene, ball, run } = world(CreateHeightsFromFunction(() => JSON.parse("{")));
    const errors = errorsOf(scene);
    const { transformNode } = ball(0, 1, 0);
    new TerrainColliders(terrain);
    run(10);
    expect([errors, transformNode.position.y]).toEqual([[expect.stringMatching(/JSON/)], 1]);
});
