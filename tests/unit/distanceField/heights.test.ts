import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { CreateHeightsShape, CreateSphereShape, GlobalDistanceField } from "../../../src/core/index.js";
import { CreateHeightsFromArray } from "../../../src/sources/arraySource.js";
import { CreateHeightsFromFunction, CreateImageryFromFunction } from "../../../src/sources/functionSources.js";
import { CreateNoiseHeights } from "../../../src/sources/noise/noiseHeights.js";
import { contents, filled, randomPoint, toSegment, toSphere, toTriangles } from "../../support/distances.js";
import { seeded } from "../../support/random.js";

const create = (options = {}) => new GlobalDistanceField({ levels: 2, resolution: 12, band: 3, ...options });
const ground = (height, spacing = 0.5) => CreateHeightsShape(CreateHeightsFromFunction(height, { spacing }));
const hills = (x, z) => 2 * Math.sin(x / 3) + Math.cos(z / 2 + x / 5);

describe("the distance to heights", () => {
    const toProfile = (height) => {
        const line = Array.from({ length: 161 }, (_, at) => [at / 4 - 20, height(at / 4 - 20), 0]);
        return ([x, y]) =>
            Math.sign(y - height(x)) * Math.min(...line.slice(1).map((to, at) => toSegment([x, y, 0], line[at], to)));
    };
    const waves = (x) => 4 * Math.sin(x / 3);
    const cliff = (x) => 3 * Math.tanh(x - 0.3);

    test.each([
        ["a gentle slope", (x, z) => 0.2 * x - 0.1 * z, ([x, y, z]) => (y - 0.2 * x + 0.1 * z) / Math.sqrt(1.05)],
        ["a steep slope", (x, z) => 3 * x + 2 * z, ([x, y, z]) => (y - 3 * x - 2 * z) / Math.sqrt(14)],
        [
            "a dome",
            (x, z) => Math.sqrt(Math.max(0, 900 - x * x - z * z)) - 28,
            (point) => toSphere(point, [0, -28, 0], 30),
        ],
        ["waves", waves, toProfile(waves)],
        ["a cliff", cliff, toProfile(cliff)],
    ])("is within half a cell near %s, and never overstated by √3/2 of one", (_, height, truth) => {
        const field = filled(create(), [[ground(height)]]);
        const random = seeded(1);
        let [near, over] = [-1, -1];
        for (let turn = 0; turn < 400; turn++) {
            const point = randomPoint(random, turn % 2 ? 5 : 10);
            const [value, exact] = [field.sample(...point), truth(point)];
            const { cellSize } = field.reader.answering;
            over = Math.max(over, ((value - exact) * Math.sign(value)) / cellSize);
            near = Math.max(near, Math.abs(exact) < cellSize ? Math.abs(value - exact) / cellSize : -1);
        }
        expect(near).toBeGreaterThanOrEqual(0);
        expect(near).toBeLessThanOrEqual(0.5);
        expect(over).toBeLessThanOrEqual(Math.sqrt(3) / 2);
    });
});

test("spikes far steeper than a cell are not overstated by √3/2 of one", () => {
    const spikes = (x, z) => Math.fround(20 * Math.sin(12.9 * x * x + 78.2 * z * z + x * z));
    const field = filled(create({ levels: 1, resolution: 8 }), [[ground(spikes, 1)]]);
    const corner = (x, z) => [x, spikes(x, z), z];
    const random = seeded(3);
    for (let turn = 0; turn < 150; turn++) {
        const [x, y, z] = randomPoint(random, 3).map(Math.round);
        const triangles = Array.from({ length: 36 }, (_, at) => [x - 3 + (at % 6), z - 3 + Math.floor(at / 6)]).flatMap(
            ([u, v]) => [corner(u + 1, v), corner(u, v + 1)].map((side) => [corner(u, v), side, corner(u + 1, v + 1)]),
        );
        expect(Math.abs(field.sample(x, y, z)) - toTriangles([x, y, z], triangles)).toBeLessThan(Math.sqrt(3) / 2);
    }
});

describe("a map", () => {
    // 8 m wide, rising by 2 m to the north and by 1 m to the east.
    const map = CreateHeightsFromArray([2, 3, 0, 1], { width: 2, height: 2, spacing: 8 });
    const heightAt = (field, x, z) => field.trace([x, 9, z], [0, -1, 0])?.position[1];

    test.each([
        ["lies north along z", {}, {}, 2.25],
        ["lies north along −z when right-handed", { rightHanded: true }, {}, 1.25],
        ["moves and scales", {}, { position: [2, -3, 0], scale: [1, 2, 2] }, 0.5],
        ["turns about y", {}, { rotation: [0, 1, 0, 1] }, 1.75],
    ])("%s", (_, options, transform, expected) => {
        expect(heightAt(filled(create(), [[CreateHeightsShape(map, options), transform]]), 2, 2)).toBeCloseTo(
            expected,
            2,
        );
    });

    test("ends at its edge", () => {
        const field = filled(create(), [[CreateHeightsShape(map)]]);
        expect(heightAt(field, 7, 0)).toBeUndefined();
        expect(Math.abs(field.trace([-9, -3, 0], [1, 0, 0]).position[0] + 4)).toBeLessThan(0.51);
        expect(filled(field, [], [500, 0, 0]).sample(500, 0, 0)).toBe(6);
    });
});

test("scrolled and moved heights equal rebuilt ones, bit for bit", () => {
    const random = seeded(2);
    const map = CreateHeightsFromArray(
        Array.from({ length: 900 }, () => random.between(-2, 2)),
        { width: 30, height: 30, spacing: { x: 0.4, z: 0.7 } },
    );
    for (const shape of [ground(hills, 0.3), CreateHeightsShape(map)]) {
        const field = create();
        const instances = [field.add(shape), field.add(CreateSphereShape(2))];
        for (let turn = 0; turn < 4; turn++) {
            const focus = randomPoint(random, 4);
            field.move(instances[turn === 2 ? 0 : 1], {
                position: randomPoint(random, 3),
                rotation: [0, random(), 0, 1],
                scale: 2.2,
            });
            while (!field.update(...focus, 1000));
            expect(contents(field)).toEqual(
                contents(
                    filled(
                        create(),
                        instances.map((instance) => [instance.shape, instance]),
                        focus,
                    ),
                ),
            );
        }
    }
});

describe("heights that arrive late", () => {
    /** Gives only the levels in `arrived`, and of them only what a lease holds. */
    function lateHeights(height) {
        const source = CreateHeightsFromFunction(height, { spacing: 1 });
        const read = source.read.bind(source);
        return Object.assign(source, {
            arrived: new Set(),
            leases: new Set(),
            onChange(listener) {
                source.tell = listener;
                return () => (source.tell = null);
            },
            lease(level, listener) {
                const lease = {
                    level,
                    listener,
                    box: new Box(),
                    hold: (box) => lease.box.copyFrom(box),
                    release: () => source.leases.delete(lease),
                };
                source.leases.add(lease);
                return lease;
            },
            has: (level, box) =>
                source.arrived.has(level) &&
                [...source.leases].some((lease) => lease.level === level && lease.box.contains(box)),
            read(level, box, target) {
                expect(source.has(level, box)).toBe(true);
                read(level, box, target);
            },
        });
    }
    const rebuilt = (height) => contents(filled(create(), [[ground(height, 1)]]));

    test("hold their level back, while a coarser one answers", () => {
        const source = lateHeights(hills);
        const field = filled(create(), [[CreateHeightsShape(source)]]);
        source.arrived.add(1);
        expect(field.update(0, 0, 0)).toBe(false);
        expect([field.sample(0, 1, 0), field.reader.answering.cellSize]).toEqual([expect.closeTo(0, 1), 2]);
        source.arrived.add(0);
        expect(field.update(0, 0, 0)).toBe(true);
        expect(contents(field)).toEqual(rebuilt(hills));
        expect(field.stats.cells).toBe(2 * 12 ** 3);
    });

    test("from a tiled source come to lie on its samples", async () => {
        const source = CreateNoiseHeights({ seed: 1 });
        const field = create({ cellSize: 4, resolution: 8 });
        field.add(CreateHeightsShape(source));
        const settleAsync = async (y) => {
            while (!field.update(40, y, -80)) {
                await setTimeout(1);
            }
        };
        expect(field.update(40, 0, -80)).toBe(false);
        await settleAsync(0);
        const height = new Float32Array(1);
        source.read(1, new Box().set(10, -20, 11, -19), height);
        await settleAsync(height[0]);
        expect(field.trace([40, height[0] + 20, -80], [0, -1, 0]).distance).toBeCloseTo(20, 0);
        field.dispose();
        source.dispose();
    });

    test("are put into cells that were made without them", () => {
        const source = lateHeights(hills);
        const field = filled(create(), []);
        field.add(CreateHeightsShape(source));
        expect(field.update(0, 0, 0)).toBe(false);
        source.arrived.add(0).add(1);
        expect(field.update(0, 0, 0)).toBe(true);
        expect(contents(field)).toEqual(rebuilt(hills));
    });

    test("cost only detail when they fail, and the failure is reported once", () => {
        const source = lateHeights(hills);
        const errors = [];
        const field = filled(create({ onError: (error) => errors.push(error.message) }), [
            [CreateHeightsShape(source)],
        ]);
        source.arrived.add(1);
        const fault = new Error("No tile.");
        source.leases.forEach(({ listener }) => listener.onError(fault, true));
        expect(field.update(0, 0, 0)).toBe(true);
        expect(errors).toEqual(["No tile."]);
        expect(field.grids[0].read(0, 1, 0)).toBeCloseTo(0, 1);
        source.arrived.add(0);
        expect(contents(filled(field, []))).toEqual(rebuilt(hills));
    });

    test("are composited again around an edit, and let go on removal", () => {
        let bump = 0;
        const edited = (x, z) => hills(x, z) + (x === 8 && z === -10 ? bump : 0);
        const source = lateHeights(edited);
        source.arrived.add(0).add(1);
        const field = filled(create(), [[CreateHeightsShape(source)]]);
        bump = 5;
        source.tell(new Box().set(8, -10, 9, -9));
        expect(contents(filled(field, []))).toEqual(rebuilt(edited));
        expect(field.stats.cells).toBeLessThan(3 * 12 ** 3);
        field.dispose();
        expect([source.leases.size, source.tell]).toEqual([0, null]);
    });

    test("are not listened to if their transform is refused", () => {
        const source = lateHeights(hills);
        expect(() => create().add(CreateHeightsShape(source), { scale: -1 })).toThrow("above 0");
        expect(source.tell).toBeUndefined();
    });
});

test.each([
    [() => CreateHeightsShape([1, 2]), /heights must be a height source/],
    [() => CreateHeightsShape(CreateImageryFromFunction(() => [0, 0, 0, 0], {})), /"heights", but it is "imagery"/],
    [() => create().add(ground(hills), { rotation: [1, 0, 0, 1] }), /about the y axis alone/],
    [() => create().add(ground(hills), { scale: -1 }), /y scale of heights must be above 0/],
])("bad heights %# are refused with the cause", (call, message) => {
    expect(call).toThrow(message);
});
