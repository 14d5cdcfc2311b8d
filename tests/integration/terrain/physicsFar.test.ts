import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ProximityCastResult } from "@babylonjs/core/Physics/proximityCastResult.js";
import { ShapeCastResult } from "@babylonjs/core/Physics/shapeCastResult.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { describe, expect, test } from "@jest/globals";
import { CreateHeightsFromFunction, TerrainColliders } from "../../../src/index.js";
import { gatedHeights } from "../../support/ground.js";
import { flat, heightOf, world } from "../../support/physics.js";

const isLarge = true;
const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));
const waves = () => CreateHeightsFromFunction((x, z) => Math.sin(x / 5) + Math.cos(z / 7));

describe.each([2e5, 5e6])("with large-world rendering, %d units out", (far) => {
    test.each([true, false])(
        "a character walks on the ground (followed: %s), as a ball rests at the origin",
        (isFollowed) => {
            const { terrain, ball, character, run } = world(waves(), { isLarge });
            const [walker, home] = [character(far, 4, far), ball(-2.5 * Math.PI, 0, 7 * Math.PI)];
            new TerrainColliders(terrain, { follow: isFollowed ? [walker] : [] });
            run(90);
            walker.pace = 4;
            const gaps = [];
            run(600, () => {
                const { x, y, z } = walker.getPosition();
                gaps.push(y - 1 - terrain.getHeightAtCoordinates(x, z));
            });
            expect(walker.getPosition().x - far).toBeGreaterThan(35);
            expect([Math.min(...gaps) > -0.01, Math.max(...gaps) < 0.3]).toEqual([true, true]);
            expect(heightOf(home)).toBeCloseTo(-1.5, 1);
        },
    );

    test("rays and shape queries meet the ground to a millimetre", () => {
        const { terrain, scene, ballShape, castDown } = world(waves(), { isLarge });
        new TerrainColliders(terrain, { follow: [new Vector3(far, 0, 0), Vector3.Zero()] });
        const places = [far - 3.3, far + 0.01, far + 5.7, 1.2];
        expect(places.map((x) => castDown(x, 0.4))).toEqual(
            near(
                places.map((x) => terrain.getHeightAtCoordinates(x, 0.4)),
                3,
            ),
        );

        terrain.edits.flattenAsync({ x: far, z: 0, radius: 6, hardness: 1 }, 2);
        scene._advancePhysicsEngineStep(16);
        const plugin = scene.getPhysicsEngine().getPhysicsPlugin();
        const [position, endPosition] = [5, -5].map((y) => new Vector3(far + 0.3, y, 0.4));
        const common = {
            shape: ballShape(),
            rotation: Quaternion.Identity(),
            maxDistance: 9,
            shouldHitTriggers: false,
        };
        const ray = scene.getPhysicsEngine().raycast(position, endPosition);
        const [point, own, closest] = [0, 1, 2].map(() => new ProximityCastResult());
        const cast = new ShapeCastResult();
        plugin.pointProximity({ ...common, position }, point);
        plugin.shapeProximity({ ...common, position }, own, closest);
        plugin.shapeCast({ ...common, startPosition: position, endPosition }, new ShapeCastResult(), cast);
        for (const { hitPoint } of [ray, point, closest, cast]) {
            expect(hitPoint.asArray()).toEqual(near([far + 0.3, 2, 0.4]));
        }
        expect([ray.hitDistance, point.hitDistance, closest.hitDistance, cast.hitFraction]).toEqual(
            near([3, 3, 2.5, 0.25]),
        );
        expect(own.hitPoint.asArray()).toEqual(near([0, -0.5, 0]));
    });

    test("a character pushes a crate, and both rise with the ground", () => {
        const { terrain, box, character, run } = world(flat(), { isLarge });
        const [walker, crate] = [character(far, 1.05, 0), box([1, 2, 4], far + 2, 1, 0)];
        new TerrainColliders(terrain, { follow: [walker] });
        crate.setMassProperties({ mass: 1, inertia: Vector3.Zero() });
        walker.pace = 2;
        run(120);
        expect(crate.transformNode.position.x - far).toBeGreaterThan(4);
        walker.pace = 0;
        terrain.edits.raise({ x: far, z: 0, radius: 30, hardness: 1 }, 4);
        run(60);
        expect([heightOf(crate), walker.getPosition().y]).toEqual([expect.closeTo(5, 1), expect.closeTo(5.1, 0.5)]);
    });

    test("thin instances rest there, and a body hears of its collision with the ground", () => {
        const { terrain, ball, crowd, run } = world(flat(), { isLarge });
        const [body, instances] = [ball(far, 2, 0), crowd([-far, 2, 0], [0, 2, far], [0, 2, 0])];
        const colliders = new TerrainColliders(terrain);
        const met = new Set();
        body.setCollisionCallbackEnabled(true);
        body.getCollisionObservable().add(({ collidedAgainst }) => met.add(colliders.bodies.includes(collidedAgainst)));
        run(120);
        terrain.position.y = 3;
        run(60);
        expect([0, 1, 2].map((at) => instances.getObjectCenterWorld(at).y)).toEqual(near([3.5, 3.5, 3.5]));
        expect([...met]).toEqual([true]);
    });

    test("regions that a character has left are freed", () => {
        const { terrain, scene, character, run } = world(flat(), { isLarge });
        const walker = character(0, 1.05, 0);
        new TerrainColliders(terrain, { follow: [walker] });
        for (let trip = 1; trip <= 4; trip++) {
            walker.setPosition(new Vector3(trip * far, 1.05, 0));
            run(70);
            expect(walker.getPosition().y).toBeCloseTo(1.05, 1);
        }
        expect(scene.getPhysicsEngine().getPhysicsPlugin()._worldRegions.length).toBe(2);
    });

    test("what is teleported there waits for its heights, and lands", async () => {
        const { heights, open } = gatedHeights(() => 0);
        const { terrain, ball, character, run } = world(heights, { isLarge });
        const [walker, body] = [character(0, 1.05, 0), ball(3, 0.5, 0)];
        const colliders = new TerrainColliders(terrain, { follow: [walker] });
        run(5);
        walker.setPosition(new Vector3(far, 1.05, 0));
        body.disablePreStep = false;
        body.transformNode.position.set(far + 3, 0.5, 0);
        run(60);
        open();
        await colliders.whenReadyAsync();
        run(60);
        expect(body.transformNode.position.asArray()).toEqual(near([far + 3, 0.5, 0]));
        expect(walker.getPosition().asArray()).toEqual(near([far, 1.05, 0], 1));
        heights.dispose();
    });
});

// A new body gets a region of its own beyond 100 km, and a moving one changes region at 120 km.
describe.each([1e5, 1.2e5])("over the line at %d", (line) => {
    test("a ball rolls and a character walks, and each ray meets the ground once", () => {
        const { terrain, scene, ball, character, run } = world(flat(), {
            isLarge,
            physics: { maxQueryCollectorHits: 4 },
        });
        const [walker, body] = [character(0, 1.05, 5), ball(0, 0.5, 0)];
        new TerrainColliders(terrain, { follow: [walker] });
        body.disablePreStep = false;
        body.transformNode.position.x = line - 40;
        walker.setPosition(new Vector3(line - 40, 1.05, 5));
        walker.pace = 8;
        const [balls, walkers, hits] = [[], [], new Set()];
        run(600, () => {
            body.setLinearVelocity(new Vector3(8, body.getLinearVelocity().y, 0));
            const { x } = body.transformNode.position;
            balls.push(heightOf(body));
            walkers.push(walker.getPosition().y);
            hits.add(scene.getPhysicsEngine().raycastMulti(new Vector3(x, 9, 2.37), new Vector3(x, -9, 2.37)).length);
        });
        expect([body.transformNode.position.x, walker.getPosition().x].map((x) => x > line + 35)).toEqual([true, true]);
        expect([Math.min(...balls), Math.max(...balls)]).toEqual(near([0.5, 0.5], 1));
        expect([Math.min(...walkers) > 1, Math.max(...walkers) < 1.2]).toEqual([true, true]);
        expect([...hits]).toEqual([1]);
    });
});

test("where regions overlap, bodies of both rest, and a ray finds the nearest but for the one that it ignores", () => {
    const { terrain, scene, ball, nodeAt, addBody, boxShape, castDown, run } = world(flat(), { isLarge });
    const traveller = ball(0, 0.5, 0);
    traveller.disablePreStep = false;
    traveller.transformNode.position.x = 1.1e5;
    const native = ball(1.1e5 + 3, 0.5, 0);
    addBody(nodeAt(1.1e5, 5, 0), boxShape([1, 1, 1]), PhysicsMotionType.STATIC);
    const colliders = new TerrainColliders(terrain);
    run(60);
    expect([heightOf(traveller), heightOf(native), castDown(1.1e5, 0), castDown(1.1e5 + 3, 0)]).toEqual(
        near([0.5, 0.5, 5.5, 1]),
    );
    const [from, to] = [-2, 9].map((x) => new Vector3(1.1e5 + x, 0.5, 0));
    const hit = (query) => scene.getPhysicsEngine().raycast(from, to, query).body;
    expect([hit() === traveller, hit({ ignoreBody: traveller }) === native]).toEqual([true, true]);

    colliders.dispose();
    expect(scene.getPhysicsEngine().getBodies().length).toBe(3);
});

test("a terrain that is moved far away takes its colliders along", () => {
    const { terrain, nodeAt, castDown, run } = world(waves(), { isLarge });
    const node = nodeAt(0, 0, 0);
    new TerrainColliders(terrain, { follow: [node] });
    node.position.x = terrain.position.x = 5e6 + 0.3;
    run(1);
    expect(castDown(5e6 + 2.1, 1)).toBeCloseTo(terrain.getHeightAtCoordinates(5e6 + 2.1, 1), 3);
});

test("regions that are switched off stay off", () => {
    const { terrain, ball, castDown, run } = world(flat(), { isLarge, physics: { disableWorldRegions: true } });
    const body = ball(3e5, 1, 0);
    new TerrainColliders(terrain);
    run(60);
    expect([heightOf(body), castDown(3e5 + 3, 0)]).toEqual(near([0.5, 0], 1));
});
