import { describe, expect, it } from "@jest/globals";
import { Box } from "../../../../src/core/box.js";
import { Cube } from "../../../../src/core/planet/cube.js";
import { CreatePlanetNoiseHeights } from "../../../../src/sources/planet/planetNoise.js";
import {
    boxAround,
    compareEdgesAsync,
    cornerEdges,
    faces,
    largestStep,
    levelsOf,
    samplesInAsync,
} from "../../../support/atlas.js";
import { box, largestDifference, loadAsync, range } from "../../../support/sources.js";

/** Every sample of the level whose faces have 32 cells a side. */
async function overviewAsync(atlas) {
    const level = levelsOf(atlas).length - 5;
    const faceAsync = (face) => samplesInAsync(atlas, level, Cube.Of(atlas).boxToRef(face, level, 0, true, new Box()));
    return (await Promise.all(faces.map(faceAsync))).flat();
}

describe.each([
    [1000, 30, 150],
    [undefined, 2000, 9000],
])("a planet of noise with a radius of %s", (radius, lowestPeak, highestPeak) => {
    const atlas = CreatePlanetNoiseHeights({ radius, seed: 3 });

    it("has seas, land and mountains of a fitting height", async () => {
        const heights = (await overviewAsync(atlas)).map(({ value }) => value);
        const land = heights.filter((height) => height > 0).length / heights.length;
        expect(Math.abs(land - 0.5)).toBeLessThan(0.25);
        expect(range(heights)[1]).toBeGreaterThan(lowestPeak);
        expect(range(heights)[1]).toBeLessThan(highestPeak);
        expect(atlas.spacing.x).toBeLessThanOrEqual(2);
    });

    it("has the same bits on both sides of each edge", async () => {
        const levels = levelsOf(atlas).filter((level) => level % 3 === 0);
        const { cracks, heightCount } = await compareEdgesAsync(atlas, {
            levels,
            edges: [...cornerEdges, [1, 5]],
            at: [1],
        });
        expect(cracks).toEqual([]);
        expect(heightCount).toBeGreaterThan(150);
    });

    it("has at each level the next coarser one's ground with more detail, and no wall between tiles", async () => {
        const { up } = (await overviewAsync(atlas)).reduce((best, sample) =>
            sample.value > best.value ? sample : best,
        );
        for (const level of [0, 2, 4, 5]) {
            const coarseBox = boxAround(atlas, level + 1, up, 18);
            const { min, max } = coarseBox;
            const fineBox = box(2 * min[0], 2 * min[1], 2 * max[0], 2 * max[1]);
            const [coarse, fine] = [
                await loadAsync(atlas, level + 1, coarseBox),
                await loadAsync(atlas, level, fineBox),
            ];
            const [width, spacing] = [coarseBox.size(0), atlas.spacing.x * 2 ** level];
            const added = largestDifference(coarse, (at) => fine[4 * (at - (at % width)) + 2 * (at % width)]);
            expect(added / spacing).toBeGreaterThan(0.005);
            expect(added / spacing).toBeLessThan(2);
            expect(largestStep(fine, 2 * width) / spacing).toBeLessThan(3);
        }
    });
});

describe("a planet of noise", () => {
    it("is chosen by its seed", async () => {
        const [first, again, other] = await Promise.all(
            [1, 1, 1.5].map((seed) => loadAsync(CreatePlanetNoiseHeights({ seed }), 21)),
        );
        expect(again).toEqual(first);
        expect(largestDifference(first, other)).toBeGreaterThan(1000);
    });

    it.each([
        ["seed", "a"],
        ["radius", 999],
        ["spacing", 0],
        ["spacing", 0.1],
    ])("refuses a %s of %s", (option, value) => {
        expect(() => CreatePlanetNoiseHeights({ [option]: value })).toThrow(`${option} must be`);
    });
});
