import "@babylonjs/core/Materials/standardMaterial.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { describe, expect, test } from "@jest/globals";
import {
    CreateHeightsFromFunction,
    CreateSourceFromTiles,
    TerrainColliders,
    TerrainScatter,
} from "../../../src/index.js";
import { displace } from "../../support/ground.js";
import { flat, havok, heightOf, world, worldOf } from "../../support/physics.js";
import { cornerLatitude, planetOf } from "../../support/planetGround.js";

const trunk = { radius: 0.5, restitution: 0.8 };
const positionOf = (body) => body.transformNode.position;

/** Pillars 1 wide and 6 high, which seldom stand near each other. */
function plant(terrain, options, name = "trees") {
    const mesh = CreateBox("pillar", { height: 6 }, terrain.getScene());
    const rules = { density: 0.005, clumping: 0, turn: false, lift: 3, collider: trunk };
    return new TerrainScatter(name, terrain, { mesh, ...rules, ...options });
}

const onTerrain =
    (center, options, change = (terrain) => terrain) =>
    () => {
        const tools = world(flat(), options);
        change(tools.terrain);
        return { ...tools, center };
    };
const onPlanet = (place, options) => () => {
    const planet = planetOf(() => 0, options);
    return { ...worldOf(planet), center: planet.lonLatToWorld(...place, 0) };
};

describe.each([
    ["a terrain", onTerrain(Vector3.Zero())],
    ["a moved, stretched and right-handed one", onTerrain(Vector3.Zero(), { rightHanded: true }, displace)],
    ["one 5,000 km out", onTerrain(new Vector3(5e6, 0, 2e5), { isLarge: true })],
    ["a turned planet's corner", onPlanet([45, cornerLatitude], { radius: 2000, spacing: 1, isMoved: true })],
    ["an Earth", onPlanet([-70, -30], { isLarge: true })],
])("on %s", (_, create) => {
    test("a ball bounces off a trunk, passes once it is felled, and bounces off one that is added", () => {
        const { terrain, center, ball, run } = create();
        const colliders = new TerrainColliders(terrain);
        const scatter = plant(terrain);
        const [tree] = scatter.getInstances(center, 20);
        const [up, way] = [Vector3.Up(), Vector3.Right()].map((axis) =>
            axis.applyRotationQuaternion(tree.rotationQuaternion),
        );
        const throwBall = () => {
            const body = ball(...tree.position.add(up.scale(3)).subtract(way.scale(3)).asArray());
            const hits = new Set();
            body.shape.material = { restitution: 0.8 };
            body.setLinearVelocity(way.scale(12));
            body.setCollisionCallbackEnabled(true);
            body.getCollisionObservable().add(({ collider, collidedAgainst }) => {
                const hit = colliders.getInstanceOf(collidedAgainst) ?? colliders.getInstanceOf(collider);
                hits.add(hit?.scatter === scatter && hit.instance.id);
            });
            run(30);
            const result = [
                Math.sign(positionOf(body).subtract(tree.position).dot(way)),
                body.getLinearVelocity().dot(way) < -5,
                ...hits,
            ];
            body.transformNode.dispose();
            return result;
        };
        expect(throwBall()).toEqual([-1, true, tree.id]);
        scatter.removeInstance(tree.id);
        expect(throwBall()).toEqual([1, false]);
        const added = scatter.addInstance({ position: tree.position });
        expect(throwBall()).toEqual([-1, true, added]);
        void [terrain.edits.undo(), terrain.edits.undo()];
        expect(throwBall()).toEqual([-1, true, tree.id]);
    });
});

describe("the instances' colliders", () => {
    test.each([0, 2e5])("stop a character %d units out, until the tree is felled", (far) => {
        const { terrain, character, run } = world(flat(), { isLarge: true });
        const scatter = plant(terrain, { collider: true });
        const [{ id, position, scale }] = scatter.getInstances(new Vector3(far, 0, 0), 20);
        const walker = Object.assign(character(position.x - 4, 1.1, position.z), { pace: 4 });
        new TerrainColliders(terrain, { follow: [walker] });
        run(120);
        expect(position.x - walker.getPosition().x).toBeCloseTo(scale / 2 + 0.65, 1);
        scatter.removeInstance(id);
        run(60);
        expect(walker.getPosition().x).toBeGreaterThan(position.x + 2);
    });

    test.each([
        ["triangles", () => true, 0.5, 6],
        ["a hull", () => ({ shape: "hull" }), 0.5, 6],
        ["a cylinder", () => ({ radius: 0.2, height: 2 }), 0.2, 2],
        ["the cylinder around the mesh", () => ({ shape: "cylinder" }), Math.SQRT1_2, 6],
        ["the user's shape", ({ boxShape }) => ({ shape: boxShape([4, 2, 4], [0, 1, 0]) }), 2, 2],
    ])("can be %s, scaled and turned with each instance", (_, colliderOf, width, height) => {
        const tools = world(flat());
        const { terrain, scene, castDown } = tools;
        const collider = colliderOf(tools);
        const scatter = plant(terrain, { collider, height: [5, 6] });
        const lying = Quaternion.FromEulerAngles(Math.PI / 2, 0, 0);
        const id = scatter.addInstance({ position: Vector3.Zero(), scale: 3 });
        scatter.addInstance({ position: new Vector3(0, 0, 10), rotationQuaternion: lying, scale: 2 });
        const colliders = new TerrainColliders(terrain, { follow: [Vector3.Zero()] });
        const side = scene.getPhysicsEngine().raycast(new Vector3(-20, 1, 0), new Vector3(0, 1, 0));
        const expected = [3 * width, 3 * height, 2 * width].map((value) => expect.closeTo(value, 1));
        expect([-side.hitPointWorld.x, castDown(0, 0), castDown(0, 12)]).toEqual(expected);
        expect(colliders.getInstanceOf(side.body).instance).toEqual(scatter.getInstanceById(id));
        scatter.dispose();
        expect(castDown(0, 0)).toBeCloseTo(0);
        expect(!collider.shape?.getBoundingBox || !!collider.shape._pluginData).toBe(true);
    });

    test("follow the ground's edits and moves, and let what slept on them fall", () => {
        const { terrain, box, run, castDown } = world(flat());
        const scatter = plant(terrain, { collider: true, scale: [1, 1] });
        const [{ id, position }] = scatter.getInstances(Vector3.Zero(), 20);
        const { x, z } = position;
        new TerrainColliders(terrain, { follow: [position] });
        terrain.edits.raise({ x, z, radius: 5, hardness: 0.9 }, 2);
        run(1);
        expect(castDown(x, z)).toBeCloseTo(8, 1);
        terrain.position.y = -1;
        run(1);
        expect(castDown(x, z)).toBeCloseTo(7, 1);
        terrain.scaling.y = 2;
        const crate = box([0.5, 0.5, 0.5], x, 9.3, z);
        run(300);
        const isAsleep = () =>
            havok.HP_Body_GetActivationState(crate._pluginData.hpBodyId)[1] === havok.ActivationState.INACTIVE;
        expect([heightOf(crate), isAsleep()]).toEqual([expect.closeTo(9.25, 1), true]);
        scatter.removeInstance(id);
        run(120);
        expect(heightOf(crate)).toBeCloseTo(3.25, 1);
    });

    test("are few around a ball on coarse ground, reach as far as is asked, and go with their targets", () => {
        const { terrain, scene, ball, run } = world(CreateHeightsFromFunction(() => 0, { spacing: 30 }));
        const scatter = plant(terrain, { density: 0.01 });
        plant(terrain, { density: 1, collider: undefined }, "grass");
        const colliders = new TerrainColliders(terrain);
        const [made, spot] = [[], new Vector3(1000, 300, 0)];
        const solid = () => colliders.bodies.flatMap((body) => colliders.getInstanceOf(body)?.instance.id ?? []);
        colliders.onBodyCreatedObservable.add((body) => made.push(colliders.getInstanceOf(body)?.instance.id));
        const body = ball(0, 0.5, 0);
        run(1);
        expect(solid().length).toBeGreaterThan(10);
        expect(solid().length).toBeLessThan(40);
        expect(made.filter(Boolean).sort()).toEqual(solid().sort());
        colliders.follow(spot, 80);
        run(1);
        expect(solid()).toEqual(expect.arrayContaining(scatter.getInstances(spot, 80).map(({ id }) => id)));
        colliders.unfollow(spot);
        body.transformNode.dispose();
        run(63);
        expect([scene.getPhysicsEngine().getBodies().length, scene.transformNodes.length]).toEqual([0, 0]);
    });

    test("stop a bullet, and hold a ball while a map that decides them is late", async () => {
        const { terrain, ball, run } = world(flat());
        let open;
        const gate = new Promise((resolve) => (open = resolve));
        const densityMap = CreateSourceFromTiles(
            async ({ size }) => (await gate, new Uint8Array(4 * size * size).fill(255)),
            { kind: "imagery", tileSize: 64 },
        );
        const [tree] = plant(world(flat()).terrain).getInstances(Vector3.Zero(), 20);
        plant(terrain, { densityMap });
        const colliders = new TerrainColliders(terrain);
        const bullet = ball(tree.position.x - 6, 2, tree.position.z);
        bullet.setLinearVelocity(new Vector3(150, 0, 0));
        run(10);
        expect(positionOf(bullet).x).toBeCloseTo(tree.position.x - 6);
        open();
        await colliders.whenReadyAsync();
        run(10);
        expect([positionOf(bullet).x < tree.position.x, bullet.getLinearVelocity().x < 1]).toEqual([true, true]);
    });

    test("refuse what is no collider", () => {
        const { terrain, ballShape } = world(flat());
        const refusals = [
            ["hull", "collider must be true, false or { shape, radius"],
            [ballShape(), "collider must be true, false or { shape, radius"],
            [{ shape: "box" }, 'collider.shape must be "cylinder", "hull", "mesh" or a PhysicsShape'],
            [{ radius: 0 }, "collider.radius must be a number above 0"],
            [{ shape: "hull", height: 2 }, "collider.height must be left out"],
            [{ shape: ballShape(), friction: 1 }, "collider.friction must be left out"],
            [{ restitution: -1 }, "collider.restitution must be a number of 0 or more"],
        ];
        refusals.forEach(([collider, message]) => expect(() => plant(terrain, { collider })).toThrow(message));
    });
});
