import { describe, expect, test } from "@jest/globals";
import {
    BakeDistanceField,
    CreateBoxShape,
    CreateCapsuleShape,
    CreateSphereShape,
    GlobalDistanceField,
} from "../../../src/core/index.js";
import {
    ahead,
    contents,
    dot,
    filled,
    minus,
    norm,
    randomPoint,
    rotate,
    toBox,
    toSegment,
    toSphere,
} from "../../support/distances.js";
import { boxMesh, join, sphereMesh, translate } from "../../support/meshes.js";
import { seeded } from "../../support/random.js";

const fieldOf = (instances, options = {}) =>
    filled(new GlobalDistanceField({ levels: 3, resolution: 20, cellSize: 0.5, ...options }), instances);
const bake = ({ positions, indices }) => BakeDistanceField(positions, indices, { resolution: 12 });

const position = [2.3, -0.4, 1.1];
const rotation = [0.1, 0.7, -0.5, 0.5];
const local = (point) => rotate(minus(point, position), [-0.1, -0.7, 0.5, 0.5]);

const sphere = [CreateSphereShape(4), { position }];
const toTheSphere = (point) => toSphere(point, position, 4);
const box = [CreateBoxShape(14, 3, 5), { position, rotation }];
const toTheBox = (point) => toBox(local(point), [7, 1.5, 2.5]);

/** Samples all levels. `over` and `near` are the worst errors in cells: of overstating, and within a cell of the surface. */
function errorsOf(field, truth, allowance = 0) {
    const random = seeded(2);
    const errors = { over: -Infinity, near: 0, nearCount: 0 };
    for (let turn = 0; turn < 1500; turn++) {
        const point = randomPoint(random, [4.5, 9, 18][turn % 3]);
        const [value, exact] = [field.sample(...point), truth(point)];
        const { cellSize } = field.reader.answering;
        errors.over = Math.max(errors.over, ((value - exact) * Math.sign(value) - allowance) / cellSize);
        if (Math.abs(exact) < cellSize) {
            errors.near = Math.max(errors.near, (Math.abs(value - exact) - allowance) / cellSize);
            errors.nearCount++;
        }
    }
    expect(errors.nearCount).toBeGreaterThan(20);
    return errors;
}

describe("sample", () => {
    const capsule = [CreateCapsuleShape(1, 8), { position, rotation, scale: 2.5 }];

    test.each([
        ["a sphere", [sphere], toTheSphere],
        ["a turned and scaled capsule", [capsule], (point) => toSegment(local(point), [0, -7.5, 0], [0, 7.5, 0]) - 2.5],
        ["a turned box", [box], toTheBox],
        [
            "a stretched and mirrored cube",
            [[CreateBoxShape(1, 1, 1), { position, rotation, scale: [14, -3, 5] }]],
            toTheBox,
        ],
        ["a union", [sphere, box], (point) => Math.min(toTheSphere(point), toTheBox(point))],
    ])("is within half a cell near %s, and never overstates by √3/2 of one", (_, instances, truth) => {
        const { near, over } = errorsOf(fieldOf(instances), truth);
        expect(near).toBeLessThanOrEqual(0.5);
        expect(over).toBeLessThanOrEqual(Math.sqrt(3) / 2);
    });

    test("adds only the bake's error for a mesh that is off centre, mirrored and turned", () => {
        const shape = bake(translate(boxMesh([3.5, 0.75, 1.25]), [1, 0, 0]));
        const field = fieldOf([[shape, { position, rotation, scale: [-2, 2, 2] }]]);
        const { near, over } = errorsOf(
            field,
            (point) => toBox(minus(local(point), [-2, 0, 0]), [7, 1.5, 2.5]),
            2 * shape.maxError,
        );
        expect(near).toBeLessThanOrEqual(0.5);
        expect(over).toBeLessThanOrEqual(Math.sqrt(3) / 2);
    });

    test("stays round beyond the grid of a baked sphere", () => {
        const field = fieldOf([[bake(sphereMesh(12))]], { minThickness: 0 });
        for (const point of [
            [1.5, 1.5, 1.5],
            [2, 0, 0],
            [0, 2, -2],
            [-4, 4, 2],
        ]) {
            expect(Math.abs(field.sample(...point) - (norm(point) - 1))).toBeLessThan(0.03);
        }
    });

    test("is a lower bound with the right sign at each cell of a stretched sphere", () => {
        const scale = [4, 1, 2];
        const field = fieldOf([[CreateSphereShape(1), { scale }]], { levels: 1, resolution: 24 });
        const { positions } = sphereMesh(16);
        const surface = Array.from({ length: positions.length / 3 }, (_, at) =>
            scale.map((by, axis) => by * positions[3 * at + axis]),
        );
        const random = seeded(3);
        for (let turn = 0; turn < 200; turn++) {
            const point = randomPoint(random, turn % 2 ? 2 : 5).map((value) => Math.round(2 * value) / 2);
            const value = field.sample(...point);
            expect(Math.abs(value)).toBeLessThanOrEqual(
                Math.min(...surface.map((on) => norm(minus(on, point)))) + 1e-6,
            );
            expect(Math.sign(value)).toBe(Math.sign(norm(point.map((along, axis) => along / scale[axis])) - 1));
        }
        expect(field.sample(5, 0, 0)).toBe(1);
    });

    test("asks the next level where one is saturated, and gives the coarsest band where all are", () => {
        const field = fieldOf([[CreateBoxShape(100, 2, 100), { position: [0, -5, 0] }]]);
        expect([-3, -1, 1, 15].map((y) => [field.sample(0, y, 0), field.reader.answering.cellSize])).toEqual([
            [1, 0.5],
            [3, 1],
            [5, 2],
            [8, 2],
        ]);
    });

    test("is a lower bound outside every level, also beside an instance there", () => {
        const field = fieldOf([sphere, [CreateSphereShape(2), { position: [40, 0, 0] }]]);
        for (let x = 18.1; x < 60; x += 0.7) {
            expect(field.sample(x, 0, 0)).toBeLessThanOrEqual(Math.max(0, Math.abs(x - 40) - 2) + 1e-9);
        }
        expect(field.sample(0, 1000, 0)).toBe(8);
        expect(new GlobalDistanceField().sample(0, 0, 0)).toBe(32);
    });

    test("forgets a removed instance outside every level", () => {
        const field = fieldOf([sphere]);
        const far = field.add(CreateSphereShape(2), { position: [400, 0, 0] });
        expect(field.sample(403, 0, 0)).toBe(1);
        field.remove(far);
        expect(field.sample(403, 0, 0)).toBe(8);
    });

    test("reads the edge just outside a level, never the far side", () => {
        const field = fieldOf([[CreateBoxShape(4, 100, 100), { position: [-5, 0, 0] }]], { levels: 1 });
        expect(field.grids[0].read(9.5, 0, 0)).toBe(2);
        expect(field.grids[0].read(-10.5, 0, 0)).toBe(-2);
        expect([field.sample(4.75, 0, 0), field.sample(-5.25, 0, 0)]).toEqual([2, -1.75]);
    });

    test("is as exact 1,000 km from the origin", () => {
        const field = filled(
            new GlobalDistanceField({ levels: 1, resolution: 16, cellSize: 0.1 }),
            [[CreateBoxShape(1, 9, 9), { position: [1e6, 0, -1e6] }]],
            [1e6, 0, -1e6],
        );
        expect(field.sample(1e6 + 0.623, 0.01, -1e6)).toBeCloseTo(0.123, 6);
    });
});

describe("gradient", () => {
    test("points away from a sphere and is about 1 long", () => {
        const field = fieldOf([sphere]);
        const random = seeded(4);
        for (let turn = 0; turn < 200; turn++) {
            const away = randomPoint(random, 1);
            const gradient = field.gradient(...ahead(position, away, 4.2 / norm(away)));
            expect(dot(gradient, away) / norm(away) / norm(gradient)).toBeGreaterThan(0.995);
            expect(Math.abs(norm(gradient) - 1)).toBeLessThan(0.05);
        }
    });

    test("keeps its length at a level's edge, and is zero outside", () => {
        const field = fieldOf([[CreateBoxShape(8, 100, 100)]], { levels: 1 });
        expect(field.gradient(4.5, 0, 0)).toEqual([1, 0, 0]);
        expect(field.gradient(50, 0, 0)).toEqual([0, 0, 0]);
    });
});

describe("trace", () => {
    test("meets a sphere where its equation does, from any level and from outside them", () => {
        const field = fieldOf([sphere]);
        const random = seeded(5);
        for (let turn = 0; turn < 200; turn++) {
            const away = randomPoint(random, 1);
            const origin = ahead(position, away, random.between(5, 60) / norm(away));
            const direction = minus(ahead(position, randomPoint(random, 1.5), 1), origin);
            const middle = dot(minus(position, origin), direction) / norm(direction);
            const exact = middle - Math.sqrt(16 - norm(minus(position, origin)) ** 2 + middle ** 2);

            const hit = field.trace(origin, direction, 100);
            expect(Math.abs(hit.distance - exact)).toBeLessThan(0.15 * field.reader.answering.cellSize);
            expect(norm(minus(hit.position, ahead(origin, direction, hit.distance / norm(direction))))).toBeLessThan(
                1e-9,
            );
            expect(dot(hit.normal, minus(hit.position, position)) / 4).toBeGreaterThan(0.98);
        }
    });

    test("meets the face of a box that only the coarsest level holds", () => {
        const field = fieldOf([[CreateBoxShape(8, 20, 20), { position: [17.3, 0, 0] }]]);
        expect(field.trace([-1e15, 0, 0], [1, 0, 0]).position[0]).toBeCloseTo(13.3, 2);
        expect(field.trace([0, 0, 0], [4, 0, 1], 100).distance).toBeCloseTo((13.3 * Math.sqrt(17)) / 4, 2);
        expect(field.trace([0, 0, 0], [2, 0, 0], 100).normal).toEqual([-1, 0, 0]);
    });

    test("misses what is beside, behind or too far, and hits at once from inside", () => {
        const field = fieldOf([[CreateSphereShape(2)]]);
        expect(field.trace([-9, 2.1, 0], [1, 0, 0])).toBeNull();
        expect(field.trace([-9, 0, 0], [-1, 0, 0])).toBeNull();
        expect(field.trace([-9, 0, 0], [1, 0, 0], 6.9)).toBeNull();
        expect(field.trace([-9, 99, 0], [1, 0, 0])).toBeNull();
        expect(field.trace([1, 0, 0], [1, 0, 0]).distance).toBe(0);
        expect(new GlobalDistanceField().trace([0, 0, 0], [1, 0, 0])).toBeNull();
    });
});

describe("a wall thinner than a cell", () => {
    const sheet = bake({ positions: [0, -60, -40, 0, -60, 40, 0, 60, 0].map((value) => value / 2), indices: null });
    const turnOf = (parts) => parts.map((part) => part / Math.hypot(...parts));
    const turned = ({ positions, indices }, turn) => ({
        positions: positions.flatMap((_, at) => (at % 3 ? [] : rotate(positions.slice(at, at + 3), turn))),
        indices,
    });

    function leaks(shape, minThickness) {
        const random = seeded(6);
        let count = 0;
        for (const x of [0.25, 6.5, 11, 12.3]) {
            const turn = x === 12.3 ? rotation : [0, 0, 0, 1];
            const field = fieldOf([[shape, { position: [x, 0, 0], rotation: turn }]], {
                minThickness,
                resolution: 16,
                cellSize: 0.5,
            });
            for (let ray = 0; ray < 25; ray++) {
                const direction = rotate(ahead([1, 0, 0], randomPoint(random, 0.5), 1), turn);
                count += field.trace(ahead([x, 0, 0], direction, -random.between(6, 9)), direction) ? 0 : 1;
            }
        }
        return count;
    }

    test.each([
        ["a box", CreateBoxShape(0.02, 30, 30)],
        ["a baked sheet", sheet],
    ])("leaks as %s with no minimum thickness, but not by default", (_, shape) => {
        expect(leaks(shape, 0)).toBeGreaterThan(50);
        expect(leaks(shape)).toBe(0);
    });

    test.each([1, 2, 3, 4, 5, 6, 7, 8])("does not leak down to its foot in random mesh %d", (seed) => {
        const random = seeded(seed);
        const turn = turnOf(seed % 4 ? [...randomPoint(random, 1), 0.5] : [0, 0, 0, 1]);
        const wall = boxMesh([2 ** random.between(-7, -1), 6, 6]);
        const mesh = turned(join(wall, translate(boxMesh([5, 2, 6]), [random.between(-1, 1), -5, 0])), turn);
        const shape = BakeDistanceField(mesh.positions, mesh.indices, { resolution: random.integer(10, 24) });
        // From far finer than the bake's cells to coarser.
        const field = fieldOf([[shape]], { levels: 2, resolution: 32, cellSize: 2 ** (seed / 2 - 3) });
        for (let ray = 0; ray < 100; ray++) {
            const origin = rotate([-1.5, random.between(-2.95, 1), random.between(-2, 2)], turn);
            expect(field.trace(origin, rotate([1, 0, random.between(-0.3, 0.3)], turn), 3)).not.toBeNull();
        }
    });

    test("grows by no more than half a cell on each side", () => {
        const field = fieldOf([[CreateBoxShape(0.02, 30, 30), { position: [0.1, 0, 0] }]]);
        expect(field.trace([-3, 0, 0], [1, 0, 0]).position[0]).toBeCloseTo(0.1 - 0.25, 1);
    });

    test("is the only shape that the minimum thickness changes, also where a bake is coarser than the field", () => {
        const meshes = [sphereMesh(12), boxMesh([1, 1, 1]), turned(boxMesh([1, 1, 1]), turnOf(rotation))];
        for (const instance of [sphere, box, ...meshes.map((mesh) => [bake(mesh), { position, scale: 4 }])]) {
            const [grown, plain] = [1, 0].map((minThickness) => fieldOf([instance], { minThickness }));
            const random = seeded(3);
            for (let turn = 0; turn < 300; turn++) {
                const point = randomPoint(random, 8);
                // Further out, either gives only a lower bound.
                if (Math.abs(plain.sample(...point)) < 0.5) {
                    expect(grown.sample(...point)).toBeCloseTo(plain.sample(...point), 2);
                }
            }
        }
        expect(contents(fieldOf([sphere, box], { minThickness: 0 }))).toEqual(contents(fieldOf([sphere, box])));
    });
});
