import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { HingeConstraint } from "@babylonjs/core/Physics/v2/physicsConstraint.js";
import { describe, expect, test } from "@jest/globals";
import { ClipmapTerrain, CreateDetailedHeights, TerrainColliders } from "../../../src/index.js";
import { gatedHeights, terrainOf } from "../../support/ground.js";
import { flat, heightOf, world } from "../../support/physics.js";

const near = (...values) => values.map((value) => expect.closeTo(value, 1));
const plateau = { x: 200, z: 0, radius: 25, hardness: 1 };
const cube = [1, 1, 1];
const rises = [
    ["an edit", ({ edits }, by) => edits.raise(plateau, by)],
    ["a move", ({ position }, by) => (position.y += by)],
];

function stageOf(heights = flat()) {
    const stage = world(heights);
    /** A box that stays where it is put, as it would on the floor of a cave. */
    const hovering = (size, ...position) => {
        const body = stage.box(size, ...position);
        body.setGravityFactor(0);
        return body;
    };
    return { ...stage, hovering, colliders: new TerrainColliders(stage.terrain) };
}

function savedAsync(amount) {
    const { edits } = terrainOf(flat());
    edits.raise(plateau, amount);
    return edits.saveAsync();
}

describe.each(["none", "some", "late"])("where there are %s colliders", (kind) => {
    test.each(rises)("%s lifts what was made just before it, but nothing in a cave", async (_, rise) => {
        const { heights, open } = kind === "late" ? gatedHeights(() => 0) : { heights: flat(), open() {} };
        const { terrain, colliders, box, hovering, character, run } = stageOf(heights);
        if (kind === "some") {
            colliders.follow(new Vector3(200, 0, 0), 30);
        }
        run(5);
        const walker = character(190, 1.05, 0);
        colliders.follow(walker);
        const bodies = [box(cube, 200, 0.5, 0), box(cube, 200, 1.5, 0), hovering([8, 0.2, 1], 200, -1, 5)];
        rise(terrain, 4);
        bodies.push(box(cube, 205, 4.5, 0), hovering(cube, 210, 2, 0));
        rise(terrain, 1);
        run(5);
        open();
        await colliders.whenReadyAsync();
        run(60);
        expect(bodies.map(heightOf)).toEqual(near(5.5, 6.5, -1, 5.5, 2));
        expect(walker.getPosition().y).toBeCloseTo(6.05, 0.5);
        heights.dispose();
    });
});

test.each(rises)("%s lifts what was teleported just before it, unless that was into a cave", (_, rise) => {
    const { terrain, colliders, hovering, character, run } = stageOf();
    const [walker, ...bodies] = [character(0, 1.05, 9), hovering(cube, 0, 0.5, 0), hovering(cube, 0, 0.5, 3)];
    colliders.follow(walker);
    run(5);
    terrain.edits.raise({ x: -500, z: 0, radius: 2 }, 1);
    walker.setPosition(new Vector3(200, 1.05, 9));
    bodies.forEach((body, at) => {
        body.disablePreStep = false;
        body.transformNode.position.set(200, at ? -3 : 0.5, 3 * at);
    });
    rise(terrain, 4);
    run(30);
    expect(bodies.map(heightOf)).toEqual(near(4.5, -3));
    expect(walker.getPosition().y).toBeCloseTo(5.05, 0.5);
});

test("a new body rises with an edit of the terrain that its own is made from", () => {
    const { terrain, scene, box, run } = world(flat());
    new TerrainColliders(new ClipmapTerrain("upper", scene, { heights: terrain.surface, gridSize: 15 }));
    const body = box(cube, 200, 0.5, 0);
    terrain.edits.raise(plateau, 3);
    run(30);
    expect(heightOf(body)).toBeCloseTo(3.5, 1);
});

test("a new body rises with an edit of the terrain under its own terrain's detail, unless it is in a cave", async () => {
    const { terrain, scene, box, run } = world(flat());
    const heights = CreateDetailedHeights(terrain.surface, { levels: 1, strength: 0 });
    const colliders = new TerrainColliders(new ClipmapTerrain("upper", scene, { heights, gridSize: 15 }));
    const bodies = [box(cube, 200, 0.5, 0), box(cube, 205, -2, 0)];
    bodies[1].setGravityFactor(0);
    terrain.edits.raise(plateau, 3);
    await colliders.whenReadyAsync();
    run(30);
    expect(bodies.map(heightOf)).toEqual(near(3.5, -2));
    heights.dispose();
});

describe("while a save is being loaded", () => {
    test.each([-10, 10])("what is put on or under its ground at %d waits for it", async (level) => {
        const { terrain, colliders, box, hovering, run } = stageOf();
        void terrain.edits.loadAsync(await savedAsync(level));
        const bodies = [box(cube, 200, level + 0.5, 0), hovering(cube, 205, level - 5, 0)];
        run(60);
        terrain.edits.raise(plateau, 2);
        await colliders.whenReadyAsync();
        run(60);
        expect(bodies.map(heightOf)).toEqual(near(level + 2.5, level - 5));
    });

    test("what was there before is lifted by it", async () => {
        const { terrain, box, run } = stageOf();
        const [saved, bodies] = [await savedAsync(10), [box(cube, 190, 0.5, 0)]];
        run(5);
        bodies.push(box(cube, 215, 0.5, 0));
        const loading = terrain.edits.loadAsync(saved);
        run(30);
        await loading;
        run(30);
        expect(bodies.map(heightOf)).toEqual(near(10.5, 10.5));
    });

    test("time stands still, and goes on if it fails", async () => {
        const { terrain, box, run } = stageOf();
        const body = box(cube, 0, 3, 0);
        const loading = terrain.edits.loadAsync(new Uint8Array(50));
        run(60);
        await expect(loading).rejects.toThrow("not a file of terrain edits");
        expect(heightOf(body)).toBe(3);
        run(120);
        expect(heightOf(body)).toBeCloseTo(0.5, 1);
    });
});

describe("a car whose body is clear of the ground", () => {
    function carOn({ scene, box, ball }) {
        const car = box([3, 0.5, 2], 200, 1.6, 0);
        const joints = [-1.2, 1.2].flatMap((x) =>
            [-1.6, 1.6].map((z) => {
                const axis = new Vector3(0, 0, 1);
                const joint = new HingeConstraint(new Vector3(x, -1.1, z), Vector3.Zero(), axis, axis, scene);
                car.addConstraint(ball(200 + x, 0.5, z), joint);
                return joint;
            }),
        );
        return { car, joints };
    }

    test.each([0.3, 1, 3])("rises by %d with its wheels and its cargo, and is not thrown", (amount) => {
        const stage = stageOf();
        const bodies = [carOn(stage).car, stage.box(cube, 200, 2.35, 0)];
        stage.run(200);
        stage.terrain.edits.raise(plateau, amount);
        for (const steps of [1, 180]) {
            stage.run(steps);
            expect(bodies.flatMap((body) => body.transformNode.position.asArray())).toEqual(
                near(200, 1.6 + amount, 0, 200, 2.35 + amount, 0),
            );
        }
    });

    test("is not lifted through joints that are switched off or disposed", () => {
        const stage = stageOf();
        const { car, joints } = carOn(stage);
        car.setGravityFactor(0);
        stage.run(5);
        joints.forEach((joint, at) => (at % 2 ? joint.dispose() : (joint.isEnabled = false)));
        stage.terrain.edits.raise(plateau, 0.3);
        stage.run(1);
        expect(heightOf(car)).toBeCloseTo(1.6, 1);
    });
});

describe("an animated body", () => {
    function buried() {
        const stage = stageOf();
        const body = stage.hovering(cube, 200, 0.5, 0);
        body.setMotionType(PhysicsMotionType.ANIMATED);
        body.disablePreStep = false;
        stage.run(5);
        [2, 3].forEach((amount) => (stage.terrain.edits.raise(plateau, amount), stage.run(5)));
        const travel = (x, y, steps) =>
            stage.run(steps, () => body.transformNode.position.addInPlaceFromFloats(x, y, 0));
        const release = () => (body.setMotionType(PhysicsMotionType.DYNAMIC), stage.run(30), heightOf(body));
        return { body, travel, release };
    }

    test("follows its program under risen ground, and is lifted when it is made dynamic", () => {
        const { body, travel, release } = buried();
        travel(0.1, 0, 20);
        expect([heightOf(body), release()]).toEqual(near(0.5, 5.5));
    });

    test("stays in a cave that its program has taken it to since", () => {
        const [driven, teleported] = [buried(), buried()];
        driven.travel(0, 0.5, 12);
        driven.travel(0, -0.5, 10);
        teleported.travel(0, -9, 1);
        teleported.travel(0, 0, 1);
        expect([driven.release(), teleported.release()]).toEqual(near(1.5, -8.5));
    });
});
