import { describe, expect, it } from "@jest/globals";
import { CreateHeightsFromArray } from "../../../src/sources/arraySource.js";
import { CreateHeightsFromFunction, CreateImageryFromFunction } from "../../../src/sources/functionSources.js";
import { box, read, wholeLevel } from "../../support/sources.js";

describe("a function source", () => {
    it("samples heights on its level's points, with that level's spacing", () => {
        const source = CreateHeightsFromFunction((x, z, spacing) => x + 100 * z + spacing / 8, { spacing: 0.5 });
        expect([...read(source, 2, box(-1, 1, 1, 3))]).toEqual([198.25, 200.25, 398.25, 400.25]);
    });

    it("samples imagery at texel centres, rounded and clamped, and opaque without an alpha", () => {
        const source = CreateImageryFromFunction((x, z) => [x + 0.6, z, 300], { spacing: 2 });
        expect([...read(source, 1, box(0, -1, 1, 1))]).toEqual([3, 0, 255, 255, 3, 2, 255, 255]);
    });

    it.each([NaN, undefined, 1e39, "4"])("says where the function gave %p", (value) => {
        const source = CreateHeightsFromFunction(() => value);
        expect(() => read(source, 0, box(3, 4, 5, 5))).toThrow(/finite number, but at x = 3, z = 4/);
    });

    it("refuses a colour that is no array", () => {
        const source = CreateImageryFromFunction(() => undefined);
        expect(() => read(source, 0, box(0, 0, 1, 1))).toThrow(/\[r, g, b, a\].*undefined/);
    });
});

describe("an array source", () => {
    it("has its first row in the north and its middle on the origin", () => {
        const source = CreateHeightsFromArray([1, 2, 3, 4, 5, 6], { width: 3, height: 2, spacing: { x: 2, z: 10 } });
        expect([...read(source, 0)]).toEqual([4, 5, 6, 1, 2, 3]);
        expect(source.placement).toEqual({ x: -2, z: -5, isMap: true });
    });

    it.each([
        [33, 33],
        [38, 21],
        [2, 100],
    ])("keeps a ramp of %i × %i the same ramp at every level", (width, height) => {
        const data = Array.from({ length: width * height }, (_, at) => 3 * (at % width) + Math.floor(at / width));
        const source = CreateHeightsFromArray(data, { width, height });
        for (let level = 0; level < 10; level++) {
            const columns = wholeLevel(source, level).size(0);
            const samples = read(source, level);
            const ramp = (_, at) => (3 * (at % columns) - Math.floor(at / columns)) * 2 ** level + height - 1;
            expect(samples).toEqual(samples.map(ramp));
        }
    });

    it("filters out of a level the detail that it cannot hold", () => {
        const stripes = Array.from({ length: 81 }, (_, at) => ((at % 9) % 2) * 8);
        const source = CreateHeightsFromArray(stripes, { width: 9, height: 9 });
        expect([...read(source, 1, box(1, 2, 4, 3))]).toEqual([4, 4, 4]);
    });

    it("refuses data of the wrong length", () => {
        expect(() => CreateHeightsFromArray([1, 2, 3], { width: 2, height: 2 })).toThrow(/= 4, but it is 3/);
    });
});
