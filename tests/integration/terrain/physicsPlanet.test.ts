import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { describe, expect, test } from "@jest/globals";
import { TerrainColliders } from "../../../src/index.js";
import { flat, gravity, havok, world, worldOf } from "../../support/physics.js";
import { cornerLatitude, hills, LateSource, places, planetOf, randomDirection } from "../../support/planetGround.js";
import { seeded } from "../../support/random.js";

const corner = [45, cornerLatitude];
const small = { radius: 2000, spacing: 1 };
const positionOf = (body) => body.transformNode?.position ?? body.getPosition();
const isAsleep = (body) =>
    havok.HP_Body_GetActivationState(body._pluginData.hpBodyId)[1] === havok.ActivationState.INACTIVE;

function planetWorld(sample, options, colliderOptions) {
    const planet = planetOf(sample, options);
    const tools = worldOf(planet);
    const colliders = new TerrainColliders(planet, colliderOptions);
    const over = (place, height) => planet.lonLatToWorld(...place, height).asArray();
    const heightOf = (body) => planet.worldToLonLat(positionOf(body))[2];
    /** Steps the scene, and walks a character along a direction as a game would. */
    const walk = (character, way, steps, afterStep = () => {}) => {
        for (let step = 0; step < steps; step++) {
            tools.scene._advancePhysicsEngineStep(1000 / 60);
            const [{ up }, pull] = [character, colliders.getGravity(character.getPosition())];
            const climb = character.getVelocity().dot(up) - pull.length() / 60;
            character.setVelocity(way.add(up.scale(Math.min(climb, 0) - way.dot(up))));
            character.integrate(1 / 60, character.checkSupport(1 / 60, up.negate()), pull);
            afterStep();
        }
    };
    return { ...tools, planet, colliders, over, heightOf, walk };
}

describe.each([
    ["a small planet, moved and turned", { ...small, isMoved: true }],
    ["a right-handed one", { ...small, radius: 1000, rightHanded: true }],
    ["an Earth", { isLarge: true }],
])("on %s", (_, options) => {
    test.each([
        ["a cube's corner", corner],
        ["a pole", [0, 90]],
        ["the bottom of the world", [90, 0]],
    ])("a character walks upright over %s", (_, place) => {
        const { planet, colliders, character, walk } = planetWorld(hills(1, 4), options);
        const middle = planet.lonLatToWorld(...place, 3);
        const way = planet
            .getUp(middle)
            .cross(new Vector3(1, 2, 3))
            .normalize()
            .scale(4);
        const walker = character(...middle.subtract(way.scale(3)).asArray());
        colliders.follow(walker);
        walk(walker, Vector3.Zero(), 60);
        const gaps = [];
        let nearest = Infinity;
        walk(walker, way, 400, () => {
            const [longitude, latitude, height] = planet.worldToLonLat(walker.getPosition());
            gaps.push(height - 1 - planet.getHeightAtLonLat(longitude, latitude));
            nearest = Math.min(nearest, Vector3.Distance(planet.lonLatToWorld(longitude, latitude, 3), middle));
        });
        expect(nearest).toBeLessThan(0.7);
        expect(walker.getPosition().subtract(middle).dot(way) / 4).toBeGreaterThan(10);
        expect(Math.min(...gaps)).toBeGreaterThan(-0.01);
        expect(Math.max(...gaps)).toBeLessThan(0.3);
        expect(walker.up.dot(planet.getUp(walker.getPosition()))).toBeCloseTo(1, 6);
    });

    test("crates all round fall straight down, and go to sleep there", () => {
        const { planet, addBody, nodeAt, boxShape, run, over } = planetWorld(() => 50, options);
        const crates = places.map((place) => {
            const node = nodeAt(...over(place, 52));
            node.setDirection(planet.getUp(node.position));
            return addBody(node, boxShape([1, 1, 1]));
        });
        run(240);
        expect(crates.map(isAsleep)).toEqual(places.map(() => true));
        const misses = crates.map((crate, at) =>
            Vector3.Distance(positionOf(crate), new Vector3(...over(places[at], 50.5))),
        );
        // A crate skids a little on the triangles' edges as it lands.
        expect(Math.max(...misses)).toBeLessThan(0.15);
        const resting = crates.map((crate) => positionOf(crate).asArray());
        run(120);
        expect(crates.map((crate) => positionOf(crate).asArray())).toEqual(resting);
    });

    test("a stack comes to rest with no speed left", () => {
        const { planet, addBody, nodeAt, boxShape, run, over } = planetWorld(() => 50, options);
        const nodes = [50.52, 51.54, 52.56, 53.58].map((height) => nodeAt(...over([10, 20], height)));
        const crates = nodes.map((node) =>
            addBody(node.setDirection(planet.getUp(node.position)), boxShape([1, 1, 1])),
        );
        run(300);
        expect(crates.map(isAsleep)).toEqual([true, true, true, true]);
        expect(Vector3.Distance(nodes[3].position, new Vector3(...over([10, 20], 53.5)))).toBeLessThan(0.05);
        expect(crates[3].getLinearVelocity().length()).toBeLessThan(0.01);
    });

    test("rising ground lifts a stack and a character over a corner, and a hole drops them", () => {
        const { planet, colliders, ball, character, over, heightOf, walk } = planetWorld(() => 0, options);
        const [lower, upper] = [ball(...over(corner, 0.5)), ball(...over(corner, 1.5))];
        const aside = [45, cornerLatitude + 200 / planet.radius.equatorial];
        const walker = character(...over(aside, 1.1));
        colliders.follow(walker);
        walk(walker, Vector3.Zero(), 5);
        const brush = { longitude: 45, latitude: cornerLatitude, radius: 12, hardness: 1 };
        planet.edits.raise(brush, 6);
        walk(walker, Vector3.Zero(), 2);
        expect([lower, upper, walker].map(heightOf)).toEqual(
            [6.5, 7.5, 7.05].map((height) => expect.closeTo(height, 1)),
        );
        planet.edits.cutHole(brush);
        walk(walker, Vector3.Zero(), 60);
        expect(Math.max(...[lower, upper, walker].map(heightOf))).toBeLessThan(4);
    });
});

test.each([
    [{ radius: 1000, spacing: 30, isMoved: true }, 25],
    [{ spacing: 2500, isLarge: true, rightHanded: true }, 2400],
    [{ isLarge: true }, 0.6],
])("colliders are the drawn triangles, on a planet of %j", (options, cell) => {
    const { planet, scene, colliders } = planetWorld(hills(cell / 2, cell), options, { radius: 2 * cell });
    const random = seeded(1);
    let error = 0;
    for (const place of places) {
        const middle = planet.lonLatToWorld(...place);
        colliders.follow(middle);
        colliders.update();
        for (let count = 0; count < 20; count++) {
            const [longitude, latitude] = planet.worldToLonLat(middle.add(randomDirection(random).scale(cell)));
            const [from, to] = [cell, -cell].map((height) => planet.lonLatToWorld(longitude, latitude, height));
            const { hitPointWorld } = scene.getPhysicsEngine().raycast(from, to);
            const height = planet.getHeightAtLonLat(longitude, latitude);
            error = Math.max(error, Math.abs(planet.worldToLonLat(hitPointWorld)[2] - height));
        }
    }
    // Havok rounds a mesh's vertices, as it does on a terrain.
    expect(error).toBeLessThan(0.01);
});

test("a body and a character wait for late heights, and then land", () => {
    let late;
    const wrap = (source) => (late = new LateSource(source, 99));
    const { colliders, ball, character, over, heightOf, walk } = planetWorld(() => 0, { ...small, wrap });
    const all = [ball(...over(corner, 3)), ball(...over([0, -90], 3)), character(...over([180, 0], 3))];
    colliders.follow(all[2]);
    walk(all[2], Vector3.Zero(), 90);
    expect(all.map(heightOf)).toEqual(all.map(() => expect.closeTo(3, 1)));
    expect(all[2].getVelocity().length()).toBeLessThan(0.2);
    late.open();
    walk(all[2], Vector3.Zero(), 90);
    expect(all.map(heightOf)).toEqual([0.5, 0.5, 1.05].map((height) => expect.closeTo(height, 1)));
});

test("a planet that moves takes its colliders along, and lifts what it runs into", () => {
    const { planet, ball, run, over, heightOf } = planetWorld(() => 0, small);
    const body = ball(...over(corner, 0.5));
    run(10);
    planet.position.addInPlace(planet.getUp(positionOf(body)).scale(5));
    planet.meshes[0].rotate(Vector3.Up(), 0.001);
    run(10);
    expect(heightOf(body)).toBeCloseTo(0.5, 1);
});

test("each of two planets draws the bodies near it, in place of the scene's gravity, until they are disposed", () => {
    const { planet, scene, colliders, ball, crowd, character, run, over } = planetWorld(() => 0, small);
    const moon = planetOf(() => 0, { ...small, radius: 1000, scene });
    moon.position.x = 5000;
    const walker = character(3900, 0, 0);
    colliders.follow(walker);
    const moonColliders = new TerrainColliders(moon, { gravity: 1.6, follow: [walker] });
    const bodies = [ball(2100, 0, 0), ball(3900, 0, 9), ball(...over([0, 90], 100)), ball(...over([0, -90], 100))];
    bodies[2].setGravityFactor(0.5);
    bodies[3].setMotionType(PhysicsMotionType.ANIMATED);
    const instances = crowd([-2100, 0, 0], [6100, 0, 0]);
    bodies.forEach((body) => body.setLinearDamping(0));
    instances.setLinearDamping(0);
    const velocities = () => [
        ...bodies.map((body) => body.getLinearVelocity()),
        ...[0, 1].map((at) => instances.getLinearVelocity(at)),
    ];
    const rounded = (vectors) =>
        vectors.map((vector) => vector.asArray().map((value) => Math.round(10 * value) / 10 + 0));
    for (let step = 0; step < 60; step++) {
        scene._advancePhysicsEngineStep(1000 / 60);
    }
    const before = velocities();
    expect(rounded(before)).toEqual([
        [-9.8, 0, 0],
        [1.6, 0, 0],
        [0, 0, -4.9],
        [0, 0, 0],
        [9.8, 0, 0],
        [-1.6, 0, 0],
    ]);
    expect(rounded([walker.up, colliders.getGravity(walker.getPosition())])).toEqual([
        [-1, 0, 0],
        [1.6, 0, 0],
    ]);
    planet.dispose();
    moonColliders.dispose();
    run(60);
    expect(rounded([velocities()[0].subtract(before[0]), colliders.getGravity(Vector3.Zero())])).toEqual(
        rounded([gravity, gravity]),
    );
});

test("what cannot work is refused with a cure", () => {
    expect(() => planetWorld(() => 0, {})).toThrow(/6378 km is too large for Havok.*useLargeWorldRendering/);
    expect(() => planetWorld(() => 0, small, { shape: "heightField" })).toThrow(/"mesh" on a planet/);
    expect(() => planetWorld(() => 0, small, { gravity: gravity })).toThrow(/gravity must be a number/);
    expect(() => new TerrainColliders(world(flat()).terrain, { gravity: 3 })).toThrow(/left out for a terrain/);
});
