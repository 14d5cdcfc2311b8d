import { expect, test } from "@jest/globals";
import { resample } from "../../../src/core/resampleGrid.js";
import { pointTaps } from "../../../src/core/resampleTaps.js";
import { seeded } from "../../support/random.js";

test("a sample with no data changes no bit of the heights that do not depend on it", () => {
    const axis = { count: 21, start: 0.3, step: 1.1, end: Infinity };
    const taps = pointTaps(axis, { count: 10, start: 0, step: 2, end: Infinity }, 0, 10, 0.5);
    const whole = Float32Array.from({ length: taps.length ** 2 }, seeded(2));
    const [plain, holed] = [whole, whole.with(-1, NaN)].map((each) =>
        resample("heights", each, taps.length, taps, taps),
    );
    expect(holed.subarray(0, -1)).toEqual(plain.subarray(0, -1));
    expect(holed.at(-1)).not.toBeNaN();
});
