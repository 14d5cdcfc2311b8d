import { expect, test } from "@jest/globals";
import {
    ComputeLevel,
    ComputeMorphFactor,
    ComputeStackUV,
    ComputeUnwrappedUV,
    ComputeVertexMorph,
} from "../../../src/core/arithmetic.js";

const levelAt = (distance, ratio, options = {}) => ComputeLevel([distance, 0], [0, 0], ratio, options);
const justBelow = (value) => value * (1 - 2 ** -53);

test.each([
    [4, 0.125, 1],
    [4, 0.25, 2],
    [4, 0.5, 3],
    [8, 0.0625, 1],
    [8, 0.125, 2],
    [2 ** 30, 0.25, 30],
])("at ratio %d, distance %d is where level %d begins", (ratio, distance, level) => {
    expect([levelAt(justBelow(distance), ratio), levelAt(distance, ratio)]).toEqual([level - 1, level]);
});

test("the centre itself is level 0", () => {
    expect(levelAt(0, 1024)).toBe(0);
});

test("a margin brings each level's edge in", () => {
    expect([0.062, 0.063].map((distance) => levelAt(distance, 4, { margin: 0.25 }))).toEqual([0, 1]);
});

test("the axis that is more layers away decides the level", () => {
    expect(ComputeLevel([0.2, 0.1], [0, 0], [1, 16])).toBe(2);
});

test("distance goes the short way round only on an axis that wraps", () => {
    expect([levelAt(0.95, 4), levelAt(0.95, 4, { wrap: [0, 1] })]).toEqual([0, 3]);
    expect(ComputeUnwrappedUV([0.875, 0.875], [2.125, 0.125], [1, 0])).toEqual([1.875, 0.875]);
});

test("texel t of a level is stored at (t + N / 2) mod N", () => {
    const [width, size, level, texel] = [1024, 64, 2, 201];
    const [u] = ComputeStackUV([((texel + 0.5) * 2 ** level) / width, 0], level, width / size);
    expect((u % 1) * size).toBe(((texel + size / 2) % size) + 0.5);
});

test("the morph factor rises from 0 to 1 over the blend band of the farther axis", () => {
    const factors = [0, 70, 85, 100, 130].map((away) => ComputeMorphFactor([-5, 10 - away], [-5, 10], 100));
    expect(factors).toEqual([0, 0, 0.5, 1, 1]);
    expect([49, 50].map((away) => ComputeMorphFactor([away, 0], [0, 0], 100, 0.5, 0.5))).toEqual([0, 1]);
});

test("odd vertices slide onto the even one below, on both sides of zero", () => {
    expect(ComputeVertexMorph([3, -3], 1, 1)).toEqual([2, -4]);
    expect(ComputeVertexMorph([1.5, 8], [0.5, 4], 0.5)).toEqual([1.25, 8]);
});
