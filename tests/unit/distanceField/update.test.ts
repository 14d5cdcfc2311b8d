import { expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import {
    BakeDistanceField,
    CreateBoxShape,
    CreateCapsuleShape,
    CreateSphereShape,
    GlobalDistanceField,
} from "../../../src/core/index.js";
import { ahead, contents, filled, randomPoint } from "../../support/distances.js";
import { boxMesh } from "../../support/meshes.js";
import { seeded } from "../../support/random.js";

const mesh = boxMesh([1, 0.2, 0.6]);
const ball = CreateSphereShape(0.7);
const shapes = [
    ball,
    CreateBoxShape(2, 0.1, 1),
    CreateCapsuleShape(0.3, 2),
    BakeDistanceField(mesh.positions, mesh.indices, { resolution: 8 }),
];
const create = (options = {}) =>
    new GlobalDistanceField({ levels: 2, resolution: 11, cellSize: 0.7, band: 2.5, ...options });

const randomTransform = (random) => ({
    position: randomPoint(random, 9),
    rotation: [...randomPoint(random, 1), random()],
    scale: random() < 0.5 ? random.between(0.3, 2) : randomPoint(random, 2),
});
const scatter = (random, count) => Array.from({ length: count }, (_, at) => [shapes[at % 4], randomTransform(random)]);

function cellsFor(field, work) {
    const before = field.stats.cells;
    work();
    return field.stats.cells - before;
}

test("scrolled equals rebuilt, bit for bit", () => {
    const random = seeded(1);
    const instances = scatter(random, 16);
    const field = filled(create(), instances);
    let focus = [0, 0, 0];
    for (let turn = 0; turn < 12; turn++) {
        focus = turn % 6 ? ahead(focus, randomPoint(random, 2), 1) : randomPoint(random, 9);
        expect(field.update(...focus)).toBe(true);
        expect(contents(field)).toEqual(contents(filled(create(), instances, focus)));
    }
});

test.each([
    [Infinity, 0],
    [700, 1.5],
    [37, 0],
    [5, 0],
])("moved equals rebuilt, and so does a copy made from the changes, at %d cells a call", (budget, minThickness) => {
    const random = seeded(2);
    const field = create({ minThickness });
    const instances = scatter(random, 12).map(([shape, transform]) => field.add(shape, transform));
    const copies = field.grids.map((level) => ({
        level,
        changes: level.watch(),
        data: new Float32Array(level.data.length),
    }));
    const box = new Box(3);
    const upload = ({ level, changes, data }) => {
        while (changes.takeToRef(box)) {
            expect(level.window.valid.contains(box)).toBe(true);
            for (let at = 0, [width, height] = [box.size(0), box.size(1)], count = box.cellCount; at < count; at++) {
                const index = level.indexOf(
                    ahead(box.min, [at % width, ((at / width) | 0) % height, (at / width / height) | 0], 1),
                );
                data[index] = level.data[index];
            }
        }
    };

    let focus = [0, 0, 0];
    for (let turn = 1; turn <= 24; turn++) {
        field.move(instances[random.integer(0, 11)], randomTransform(random));
        if (turn % 3 === 0) {
            expect(field.remove(instances.shift())).toBe(true);
            instances.push(field.add(shapes[turn % 4], randomTransform(random)));
            focus = ahead(focus, randomPoint(random, 1.5), 1);
        }
        expect(cellsFor(field, () => field.update(...focus, budget))).toBeLessThanOrEqual(budget);
        if (turn % 8 === 0) {
            while (!field.update(...focus, budget));
            const rebuilt = filled(
                create({ minThickness }),
                instances.toReversed().map((instance) => [instance.shape, instance]),
                focus,
            );
            expect(contents(field)).toEqual(contents(rebuilt));
            copies.forEach(upload);
            expect(contents({ grids: copies.map(({ level, data }) => ({ window: level.window, data })) })).toEqual(
                contents(rebuilt),
            );
        }
    }
});

test("an instance that is added to a half-made slab is not missed", () => {
    const field = create({ levels: 1 });
    field.update(0, 0, 0, 100);
    const wall = [CreateBoxShape(3, 3, 30)];
    expect(contents(filled(field, [wall]))).toEqual(contents(filled(create({ levels: 1 }), [wall])));
});

test("more moves than the list of changes has room for all take effect", () => {
    const random = seeded(3);
    const field = filled(create({ levels: 1, resolution: 40, band: 2 }), []);
    const instances = Array.from({ length: 80 }, () => [ball, { position: randomPoint(random, 13), scale: 0.2 }]);
    expect(contents(filled(field, instances))).toEqual(
        contents(filled(create({ levels: 1, resolution: 40, band: 2 }), instances)),
    );
});

test("work follows what changed: nothing, a layer, or an instance's surroundings", () => {
    const field = create({ resolution: 24, cellSize: 1, band: 2 });
    const instance = field.add(ball);
    expect(cellsFor(field, () => field.update(0, 0, 0))).toBe(2 * 24 ** 3);
    field.move(instance, { position: [0, 0, 0], scale: 1 });
    expect(cellsFor(field, () => field.update(0.9, 0, 0))).toBe(0);
    expect(cellsFor(field, () => field.update(1, 0, 0))).toBe(24 ** 2);
    expect(cellsFor(field, () => field.update(2, 0, 0))).toBe(2 * 24 ** 2);
    field.move(instance, { position: [0.1, 0, 0] });
    expect(cellsFor(field, () => field.update(2, 0, 0))).toBe(2 * 5 ** 3);
});

test("far instances, small or large, are never looked at", () => {
    const random = seeded(4);
    const near = scatter(random, 10);
    const far = Array.from({ length: 90 }, (_, at) => [
        ball,
        { position: ahead([3000, 0, 0], randomPoint(random, 1000), 1), scale: 1 + at },
    ]);
    const [alone, crowded] = [near, [...near, ...far]].map((instances) => filled(create(), instances));
    expect(crowded.stats).toEqual({ instances: 100, cells: alone.stats.cells });
    expect(crowded.octree.comparisons).toBe(alone.octree.comparisons);
});

test("with a short budget the coarsest level comes first, and constant motion starves no level", () => {
    const field = create();
    const mover = field.add(ball, { scale: 5, position: [0, -5, 0] });
    expect(field.update(0, 0, 0, 11 ** 3)).toBe(false);
    expect(field.grids.map(({ window }) => window.isComplete)).toEqual([false, true]);

    field.update(0, 0, 0);
    field.add(ball, { position: [0, 2.8, 0] });
    for (let turn = 0; turn < 40; turn++) {
        field.move(mover, { position: [turn / 100, -5, 0] });
        field.update(0, 0, 0, 200);
    }
    expect(field.grids.map((level) => level.read(0, 2.8 / level.cellSize, 0))).toEqual([
        expect.closeTo(-0.7),
        expect.closeTo(-0.7),
    ]);
});

test("a level reports changes only while it is watched", () => {
    const field = filled(create(), []);
    const [level] = field.grids;
    const changes = level.watch();
    const box = new Box(3);
    expect(changes.takeToRef(box) && box).toEqual(level.window.box);
    level.unwatch(changes);
    expect(filled(field, [[ball]]) && changes.isEmpty).toBe(true);
});

test("dispose removes every instance", () => {
    const field = filled(create(), scatter(seeded(5), 8));
    field.dispose();
    expect(field.stats.instances).toBe(0);
    expect(contents(filled(field, []))).toEqual(contents(filled(create(), [])));
});

test("a refused move leaves the instance where it was", () => {
    const field = create();
    const instance = field.add(ball, { position: [1, 2, 3] });
    expect(() => field.move(instance, { position: [4, 5, 6], scale: 0 })).toThrow(/scale .* other than 0/);
    expect(instance.position).toEqual([1, 2, 3]);
    expect(create().remove(instance)).toBe(false);
});

test.each([
    [() => create({ levels: 0 }), /levels must be a whole number from 1 to 12/],
    [() => create({ resolution: 1024 }), /resolution must be a whole number from 4 to 256/],
    [() => create({ cellSize: -1 }), /cellSize must be a number above 0/],
    [() => create({ band: 1 }), /band must be .*, but it is 1/],
    [() => create({ band: 1e6 }), /band must be .*, but it is 1000000/],
    [() => create({ band: "4" }), /band must be .*, but it is "4"/],
    [() => create().update(0, 0, 0, null), /maxCells must be 0 or more, but it is null/],
    [() => create().trace([0, 0, 0], [1, 0, 0], null), /maxDistance must be 0 or more, but it is null/],
    [() => create({ minThickness: NaN }), /minThickness must be/],
    [() => create().sample([0, 0, 0]), /x must be a number, followed by y and z, but it is \[0, 0, 0\]/],
    [() => create().add(Promise.resolve(ball)), /shape must be .*, but it is a value of type Promise/],
    [() => create().add(ball, { position: { x: 1, y: 2, z: 3 } }), /position must be an array of 3 numbers/],
    [() => create().add(ball, { position: [0, NaN, 0] }), /position must be made of finite numbers, but it is NaN/],
    [() => create().add(ball, { rotation: [0, 1, 0] }), /rotation must be an array of 4 numbers/],
    [() => create().add(ball, { rotation: [0, 0, 0, 0] }), /length of rotation must be above 0/],
    [() => create().move(create().add(ball), {}), /instance must be one that is in this field/],
    [() => create().update(0, NaN, 0), /focus must be .*, but it is NaN/],
    [() => create().update(0, 0, 0, -1), /maxCells must be 0 or more/],
    [() => create().trace([0, 0, 0], [0, 0, 0]), /length of direction must be a number above 0/],
    [() => CreateSphereShape(0), /radius must be a number above 0/],
    [() => CreateBoxShape(1, 1), /depth must be a number above 0, but it is undefined/],
    [() => CreateCapsuleShape(1, 1), /height must be at least twice the radius, 2, but it is 1/],
])("bad input %# is refused with its cause", (call, message) => {
    expect(call).toThrow(message);
});
