import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateTorus } from "@babylonjs/core/Meshes/Builders/torusBuilder.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { HingeConstraint } from "@babylonjs/core/Physics/v2/physicsConstraint.js";
import {
    PhysicsShapeCapsule,
    PhysicsShapeContainer,
    PhysicsShapeMesh,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import { describe, expect, test } from "@jest/globals";
import { CreateHeightsFromFunction, TerrainColliders } from "../../../src/index.js";
import { flat, havok, heightOf, world } from "../../support/physics.js";
import { seeded } from "../../support/random.js";

const near = (values) => values.map((value) => expect.closeTo(value, 1));
const plateau = { x: 0, z: 0, radius: 25, hardness: 1 };

function compound({ scene, boxShape }, ...parts) {
    const shape = new PhysicsShapeContainer(scene);
    parts.forEach(([size, center]) => shape.addChild(boxShape(size, center)));
    return shape;
}

/** 6 long and 2.2 high, with its origin on the ground between its legs. */
const table = (stage) =>
    compound(
        stage,
        [
            [6, 0.2, 2],
            [0, 2.1, 0],
        ],
        [
            [0.4, 2, 2],
            [-2.8, 1, 0],
        ],
        [
            [0.4, 2, 2],
            [2.8, 1, 0],
        ],
    );

describe.each(["heightField", "mesh"])("on a %s", (shape) => {
    test("a plank is lifted by a mound under one end, and leans on it", () => {
        const { terrain, box, run } = world(flat());
        new TerrainColliders(terrain, { shape });
        const plank = box([8, 0.2, 1], 0, 0.1, 0);
        run(200);
        terrain.edits.raise({ x: 3, z: 0, radius: 2.5 }, 0.5);
        run(300);
        // From its far end on level ground, over a top that is 0.5 high and 7 away.
        expect(heightOf(plank)).toBeCloseTo(0.1 + (0.5 * 4) / 7, 1);
    });

    test.each([
        ["an edit", ({ edits }) => edits.raise(plateau, 7)],
        ["a move", ({ position }) => (position.y = 7)],
    ])("a sleeping arrangement keeps its form through %s", (_, rise) => {
        const stage = world(flat());
        const { terrain, scene, box, ball, crowd, character, addBody, nodeAt, boxShape, run } = stage;
        const walkers = [character(-10, 1.05, 0), character(-10, 2.05, 5)];
        new TerrainColliders(terrain, { shape, follow: walkers });
        const [child, teleported] = [nodeAt(0, 0, 0), ball(-15, 0.5, 0)];
        child.parent = Object.assign(nodeAt(15, 0.5, 0), { rotation: new Vector3(1, 0, 0) });
        teleported.disablePreStep = false;
        const instances = [crowd([0, 0.5, 10], [3, 0.5, 10]), crowd([0, 0.5, 13], [3, 0.5, 13])];
        instances[1].disablePreStep = false;
        const ring = new PhysicsShapeMesh(
            CreateTorus("ring", { diameter: 3, thickness: 0.5, tessellation: 8 }, scene),
            scene,
        );
        const bodies = [
            ...[4, 3, 2, 1, 0].map((floor) => box([1, 1, 1], 10, floor + 0.5, 0)),
            addBody(nodeAt(0, 0, 0), table(stage)),
            box([1, 1, 1], 0, 0.5, 0),
            box([1, 1, 1], 1, 2.7, 0),
            box([2, 1, 2], -10, 0.5, 5),
            addBody(nodeAt(0, 0.25, -10), ring),
            addBody(nodeAt(5, 0.5, -10), boxShape([1, 1, 1]), PhysicsMotionType.DYNAMIC, true),
            addBody(child, boxShape([1, 1, 1])),
            teleported,
        ];
        const all = () => [
            ...bodies.map((body) => body.transformNode.computeWorldMatrix(true).getTranslation().y),
            ...walkers.map((walker) => walker.getPosition().y),
            ...instances.flatMap((body) => [0, 1].map((at) => body.getObjectCenterWorld(at).y)),
        ];
        run(400);
        const before = all();
        expect(havok.HP_Body_GetActivationState(bodies[0]._pluginData.hpBodyId)[1]).toBe(
            havok.ActivationState.INACTIVE,
        );
        rise(terrain);
        for (const steps of [1, 120]) {
            run(steps);
            expect(all()).toEqual(near(before.map((y) => y + 7)));
        }
    });
});

test("what the ground does not reach stays where it is", () => {
    const stage = world(flat());
    const { terrain, box, ball, addBody, nodeAt, run } = stage;
    new TerrainColliders(terrain);
    terrain.edits.cutHole({ x: 20, z: 0, radius: 2 });
    const floating = [ball(0, 9, 0), ball(0, -2, 0), ball(20, -4, 0), box([8, 0.2, 1], 10, -0.3, 0)];
    floating.forEach((body) => body.setGravityFactor(0));
    const [arch, pushed, beside] = [
        addBody(nodeAt(0, 0, 0), table(stage)),
        box([4, 1, 1], 1, 0.5, 10),
        box([1, 3, 1], 3.5, 1.5, 10),
    ];
    run(60);
    [0, 10].forEach((x) => terrain.edits.raise({ x, z: 0, radius: 1.5 }, 1.5));
    terrain.edits.raise({ x: 0, z: 10, radius: 1.5 }, 2);
    terrain.edits.fillHole({ x: 20, z: 0, radius: 2 });
    run(1);
    expect([...floating, arch, pushed, beside].map(heightOf)).toEqual(near([9, -2, -4, -0.3, 0, 2.5, 1.5]));
});

test("a cart on hinged wheels rises whole", () => {
    const { terrain, scene, box, ball, run } = world(flat());
    new TerrainColliders(terrain);
    const cart = box([3, 0.4, 1], 0, 0.5, 0);
    const wheels = [-1, 1].flatMap((x) =>
        [-1.2, 1.2].map((z) => {
            const [wheel, axis] = [ball(x, 0.5, z), new Vector3(0, 0, 1)];
            cart.addConstraint(wheel, new HingeConstraint(new Vector3(x, 0, z), Vector3.Zero(), axis, axis, scene));
            return wheel;
        }),
    );
    run(60);
    terrain.edits.raise(plateau, 5);
    run(120);
    expect([cart, ...wheels].map(heightOf)).toEqual(near([5.5, 5.5, 5.5, 5.5, 5.5]));
});

test("a stack rides ground that rises a little in each step, and comes down with it", () => {
    const { terrain, box, run } = world(flat());
    new TerrainColliders(terrain);
    const stack = [0.5, 1.5, 2.5].map((y) => box([2, 1, 2], 0, y, 0));
    run(200, () => terrain.edits.raise(plateau, 0.05));
    run(400);
    expect(stack.map(heightOf)).toEqual(near([10.5, 11.5, 12.5]));
    terrain.position.y = -0.5;
    run(120);
    expect(stack.map(heightOf)).toEqual(near([10, 11, 12]));
});

test("moving a terrain makes no collider anew, and rays meet the moved ones at once", () => {
    const { terrain, ball, castDown, run } = world(CreateHeightsFromFunction((x, z) => Math.sin(x) * Math.cos(z)));
    const colliders = new TerrainColliders(terrain, { radius: 2 });
    [0, 1, 2].forEach((at) => ball(8 + 64 * at, 2, 8));
    run(1);
    let made = 0;
    colliders.onBodyCreatedObservable.add(() => made++);
    terrain.position.set(1.5, 4, -2);
    colliders.update();
    expect([made, colliders.bodies.length]).toEqual([0, 3]);
    expect(castDown(76, 5)).toBeCloseTo(terrain.getHeightAtCoordinates(76, 5), 3);
    terrain.scaling.y = 3;
    colliders.update();
    expect(castDown(76, 5)).toBeCloseTo(terrain.getHeightAtCoordinates(76, 5), 3);
});

test.each([1, 2, 3, 4])("no body of random heap %d is lost to random edits and moves", (seed) => {
    const random = seeded(seed);
    const hills = CreateHeightsFromFunction((x, z) => Math.sin(x / 4) * Math.cos(z / 5));
    const stage = world(hills, { rightHanded: seed % 2 === 0 });
    const { terrain, scene, addBody, nodeAt, boxShape, ballShape, character, run } = stage;
    const spot = () => random.between(-10, 10);
    const walkers = [0, 1].map(() => Object.assign(character(spot(), 3, spot()), { pace: 0 }));
    new TerrainColliders(terrain, { follow: walkers });
    const shapes = [
        () => boxShape([8, 0.2, 1]),
        () => boxShape([0, 1, 2].map(() => random.between(0.3, 3))),
        () => ballShape(random.between(0.2, 1)),
        () => new PhysicsShapeCapsule(new Vector3(-2, 0, 0), new Vector3(2, 0, 0), 0.3, scene),
        () => table(stage),
    ];
    const bodies = Array.from({ length: 25 }, (_, at) => {
        const node = nodeAt(spot(), 6 + at, spot());
        node.rotationQuaternion = Quaternion.FromEulerAngles(0, spot(), spot() / 10);
        return addBody(node, shapes[at % shapes.length]());
    });
    const brush = () => ({ x: spot(), z: spot(), radius: random.between(1.5, 12), hardness: random() / 2 });
    const changes = [
        () => terrain.edits.raise(brush(), random.between(0.1, 6)),
        () => terrain.edits.raise(brush(), random.between(-3, 1)),
        () => terrain.edits.flattenAsync(brush(), terrain.position.y + random.between(0, 5)),
        () => terrain.edits.undo(),
        () => terrain.position.addInPlaceFromFloats(spot() / 3, random.between(-1, 4), spot() / 3),
        () => (terrain.scaling.y = random.between(0.7, 1.3)),
    ];
    run(200);
    for (let turn = 0; turn < 30; turn++) {
        changes[random.integer(0, changes.length - 1)]();
        run(random.integer(1, 40));
    }
    run(200);
    const places = [...bodies.map((body) => body.transformNode.position), ...walkers.map((each) => each.getPosition())];
    // A table's origin lies outside it, and can be under the ground.
    expect(places.filter(({ x, y, z }) => !(y > terrain.getHeightAtCoordinates(x, z) - 8))).toEqual([]);
});

test("a spline lifts what lies where it is laid, also a body made just before, and lets it down when it moves", () => {
    const { terrain, ball, run } = world(flat());
    new TerrainColliders(terrain);
    const resting = ball(0, 0.5, 0);
    run(10);
    const fresh = ball(10, 0.5, 0);
    const pointsAt = (z) => [-30, 30].map((x) => ({ x, y: 3, z }));
    const road = terrain.edits.addSpline({ points: pointsAt(0), width: 8 });
    run(30);
    expect([resting, fresh].map(heightOf)).toEqual([3.5, 3.5].map((y) => expect.closeTo(y, 1)));
    road.update({ points: pointsAt(40) });
    run(120);
    expect([resting, fresh].map(heightOf)).toEqual([0.5, 0.5].map((y) => expect.closeTo(y, 1)));
});
