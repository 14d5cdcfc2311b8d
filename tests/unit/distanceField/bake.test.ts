import path from "node:path";
import { describe, expect, test } from "@jest/globals";
import { BakeDistanceField } from "../../../src/core/index.js";
import { toBox, toTriangles, trianglesOf, windingNumber } from "../../support/distances.js";
import { boxMesh, join, readMesh, translate } from "../../support/meshes.js";
import { seeded } from "../../support/random.js";
import { dataFolder, describeWithData } from "../../support/realData.js";

const bake = ({ positions, indices }, resolution = 12) => BakeDistanceField(positions, indices, { resolution });

const pointOf = ({ origin, spacing, resolution }, at) =>
    origin.map((first, axis) => first + (Math.floor(at / resolution ** axis) % resolution) * spacing[axis]);

const worstError = (shape, truth) =>
    shape.distances.reduce((worst, value, at) => Math.max(worst, Math.abs(value - truth(pointOf(shape, at)))), 0);

describe("a baked box", () => {
    const halfSize = [1, 0.6, 0.8];
    const box = boxMesh(halfSize);
    const reversed = { ...box, indices: box.indices.toReversed() };

    test.each([
        ["as it is", box],
        ["wound the other way", reversed],
        [
            "with half of its triangles flipped",
            { ...box, indices: box.indices.map((_, at) => box.indices[at + [0, 1, -1, 0, 0, 0][at % 6]]) },
        ],
        ["modelled twice", join(box, box)],
        ["with both sides", join(box, reversed)],
        ["without indices", { positions: trianglesOf(box).flat(2), indices: null }],
        [
            "beside triangles with no area",
            join(box, { positions: [5, 5, 5, 6, 6, 6, 7, 7, 7], indices: [0, 1, 2, 0, 0, 0, 1, 1, 2] }),
        ],
    ])("%s has the box's signed distance at each grid point", (_, mesh) => {
        expect(worstError(bake(mesh), (point) => toBox(point, halfSize))).toBeLessThan(1e-6);
    });

    test.each([
        ["its top", 6],
        ["its top and bottom", 12],
    ])("without %s keeps its inside", (_, missing) => {
        const open = { ...box, indices: box.indices.slice(0, -missing) };
        const truth = (point) => Math.sign(toBox(point, halfSize)) * toTriangles(point, trianglesOf(open));
        expect(worstError(bake(open), truth)).toBeLessThan(1e-6);
    });

    test("is inside where it overlaps another", () => {
        const mesh = join(box, translate(box, [0.7, 0.3, 0.2]));
        const triangles = trianglesOf(mesh);
        const truth = (point) => (windingNumber(point, triangles) > 0.5 ? -1 : 1) * toTriangles(point, triangles);
        expect(worstError(bake(mesh), truth)).toBeLessThan(1e-6);
    });

    test("is empty in a cavity", () => {
        const cavity = boxMesh([0.5, 0.3, 0.4]);
        const shape = bake(join(box, { ...cavity, indices: cavity.indices.toReversed() }));
        expect(
            worstError(shape, (point) => Math.max(toBox(point, halfSize), -toBox(point, [0.5, 0.3, 0.4]))),
        ).toBeLessThan(1e-6);
    });

    test("reports rising progress that ends at 1", () => {
        const fractions = [];
        BakeDistanceField(box.positions, box.indices, { resolution: 4, onProgress: (done) => fractions.push(done) });
        expect(fractions).toEqual([0.25, 0.5, 0.75, 1]);
    });
});

test.each([
    ["flat", [0, 0, 0, 1, 0, 0, 0, 0, 1]],
    ["tilted", [1, 0, 0, 0, 1, 0, 0, 0, 1]],
    ["needle-thin", [0, 0, 0, 1, 1, 1, 0.5, 0.5, 0.5 + 1e-15]],
])("a lone %s triangle has no inside", (_, positions) => {
    const mesh = { positions, indices: [0, 1, 2] };
    expect(worstError(bake(mesh, 8), (point) => toTriangles(point, trianglesOf(mesh)))).toBeLessThan(1e-6);
});

const triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0];

test.each([
    [[], [], /mesh is empty/],
    [triangle, [0, 0, 1], /mesh is empty/],
    [null, null, /positions must be an array of numbers, but it is null/],
    [triangle.with(4, NaN), [0, 1, 2], /positions\[4\] must be a finite number, but it is NaN/],
    [triangle.slice(1), [0, 1, 2], /length of positions must be a multiple of 3, but it is 8/],
    [triangle, [0, 1], /number of indices must be a multiple of 3/],
    [triangle, [0, 1, 3], /indices\[2\] must be a whole number from 0 to 2, but it is 3/],
    [triangle, [0, 1, 1 / 3], /indices\[2\] must be a whole number/],
])("refuses positions %j with indices %j", (positions, indices, message) => {
    expect(() => BakeDistanceField(positions, indices)).toThrow(message);
});

test("refuses a resolution past its limit", () => {
    expect(() => bake({ positions: triangle, indices: null }, 1000)).toThrow(/resolution .* from 4 to 256/);
});

describeWithData("real meshes", () => {
    test.each([
        ["spot.obj", 70],
        ["kenney-character.glb", 300],
        ["kenney-flag.glb", 600],
    ])("%s agrees with brute force in size and sign", (name, count) => {
        const mesh = readMesh(path.join(dataFolder, "mesh", name));
        const shape = bake(mesh, 12);
        const triangles = trianglesOf(mesh);
        const random = seeded(1);
        const signs = { "-1": 0, 1: 0 };
        for (let turn = 0; turn < count; turn++) {
            const at = random.integer(0, shape.distances.length - 1);
            const point = pointOf(shape, at);
            const distance = toTriangles(point, triangles);
            expect(Math.abs(shape.distances[at])).toBeCloseTo(distance, 6);
            // In the mouth of an opening, neither sign is wrong.
            const winding = windingNumber(point, triangles);
            if (Math.abs(winding - 0.5) > 0.2 && distance > 1e-6) {
                expect(Math.sign(shape.distances[at])).toBe(winding > 0.5 ? -1 : 1);
                signs[Math.sign(shape.distances[at])]++;
            }
        }
        expect(Math.min(signs[1], signs[-1])).toBeGreaterThan(5);
    });
});
