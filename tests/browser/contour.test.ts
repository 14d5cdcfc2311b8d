import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

/** Runs in the page: for each case, rows of [coverage, indexCoverage] where the value is `base` plus `slope` a pixel. */
async function drawContours(cases) {
    const stage = await kit.stageAsync({ width: 4 });
    const ground = BABYLON.CreateGround("ground", { width: 64, height: 64, subdivisions: 8 }, stage.scene);
    const settings = { interval: 1, width: 1, indexEvery: 0, indexWidth: 2, base: 0, slope: [0, 0], noise: 0 };
    const ports = Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, kit.input(name, value)]));
    const { base, slope, noise, ...inputs } = ports;
    const position = kit.meshWorldPosition();
    const seed = kit.scale(kit.attribute("uv"), 64);
    const ramp = kit.wire(new BABYLON.DotBlock("ramp"), { left: seed, right: slope }).output;
    const random = kit.wire(new BABYLON.RandomNumberBlock("random"), { seed }).output;
    const value = kit.add(kit.add(ramp, base), kit.scale(random, noise));
    const block = kit.wire(new CLIPMAPS.ClipmapContourBlock(), { value, ...inputs });
    ground.material = kit.material(
        stage.scene,
        position,
        kit.merge({ x: block.coverage, y: block.indexCoverage }).xyzw,
    );
    kit.lookDown(stage, [0, 0], 32);
    const readAsync = kit.floatTarget(stage, 64);
    const pictures = [];
    for (const each of cases) {
        for (const [name, value] of Object.entries({ ...settings, ...each })) {
            ports[name].ownerBlock.value = Array.isArray(value) ? BABYLON.Vector2.FromArray(value) : value;
        }
        pictures.push(await readAsync());
    }
    return pictures;
}

const ink = (pixels, channel = 0) => pixels.reduce((sum, pixel) => sum + pixel[channel], 0);
/** The summed coverage of each line that a row crosses. */
function widthsAlong(pixels, channel = 0) {
    const runs = pixels.slice(0, 64).map((pixel) => (pixel[channel] > 0.002 ? pixel[channel] : "|"));
    return runs
        .join(" ")
        .split("|")
        .filter((run) => run.trim())
        .map(
            (run) =>
                +run
                    .split(" ")
                    .reduce((sum, share) => sum + +share, 0)
                    .toFixed(1),
        );
}

describeOnBothBackEnds(context, (run) => {
    test("lines lie at the interval's multiples, as wide as asked on any slope, and index lines are heavier", async () => {
        const [gentle, steep, falling, slanted, indexed] = await run(drawContours, [
            { slope: [0.05, 0], base: 0.4875, width: 1.5 },
            { slope: [10, 0], base: 3040, interval: 160, width: 1.5 },
            { slope: [-0.05, 0], base: -0.4875, width: 0.5 },
            { slope: [0.05, 0.05], base: 0.3, width: 2 },
            { slope: [0.1, 0], base: -1.53, indexEvery: 3, indexWidth: 3 },
        ]);
        // The first line is 10.25 pixels in, so it covers from 9.5 to 11.
        expect(gentle.slice(8, 12).map(([share]) => share)).toEqual([0, 0.5, 1, 0].map((x) => expect.closeTo(x, 2)));
        expect(widthsAlong(gentle)).toEqual([1.5, 1.5, 1.5]);
        expect(widthsAlong(steep).slice(1, -1)).toEqual([1.5, 1.5, 1.5]);
        expect(widthsAlong(falling)).toEqual([0.5, 0.5, 0.5]);
        expect(ink(slanted) / 64 ** 2).toBeCloseTo(2 * Math.hypot(0.05, 0.05), 2);
        expect(ink(gentle, 1)).toBe(0);
        expect(widthsAlong(indexed)).toEqual([1, 3, 1, 1, 3, 1]);
        expect(widthsAlong(indexed, 1)).toEqual([3, 3]);
    });

    test("crowded lines fade out before index lines do, and ground that is flat at a line's value stays clear", async () => {
        const [crowded, ...clear] = await run(drawContours, [
            { slope: [0.45, 0], base: 0.5, indexEvery: 5 },
            { slope: [0.93, 0.2] },
            { slope: [300, 0], indexEvery: 5 },
            { base: 0, indexEvery: 5 },
            { base: -200, interval: 20, indexEvery: 5 },
            { base: 3000, interval: 20, indexEvery: 5, noise: 5e-4 },
            { slope: [0.05, 0], interval: 0 },
        ]);
        expect(ink(crowded)).toBe(ink(crowded, 1));
        expect(widthsAlong(crowded)).toEqual([2, 2, 2, 2, 2]);
        expect(clear.map((pixels) => ink(pixels))).toEqual(clear.map(() => 0));
    });
});
