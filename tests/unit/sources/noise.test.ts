import { describe, expect, it } from "@jest/globals";
import { CreateNoiseHeights } from "../../../src/sources/noise/noiseHeights.js";
import { box, largestDifference, loadAsync, range } from "../../support/sources.js";

describe("noise heights", () => {
    it("depend on the seed and on nothing else", async () => {
        const [a, b, c] = await Promise.all(
            [1, 1, 1.5].map((seed) => loadAsync(CreateNoiseHeights({ seed }), 3, box(-4, 0, 4, 4))),
        );
        expect(a).toEqual(b);
        expect(largestDifference(a, c)).toBeGreaterThan(10);
    });

    it("reach from valleys near 0 to peaks over 2,000 m", async () => {
        const [low, high] = range(await loadAsync(CreateNoiseHeights(), 8, box(0, 0, 128, 128)));
        expect([low > -50, low < 150, high > 2000, high < 2900]).toEqual([true, true, true, true]);
    });

    it.each([0, 5e6])("have a coarser level that stays close to the finer one, %i samples out", async (start) => {
        const source = CreateNoiseHeights();
        const fine = await loadAsync(source, 0, box(start, 0, start + 64, 1));
        const coarse = await loadAsync(source, 1, box(start / 2, 0, start / 2 + 32, 1));
        const difference = largestDifference(coarse, (at) => fine[2 * at]);
        expect(difference).toBeGreaterThan(0);
        expect(difference).toBeLessThan(1);
    });
});
