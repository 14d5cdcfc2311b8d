import { expect, test } from "@jest/globals";
import { LevelBands } from "../../../src/terrain/scatter/levelBands.js";

const edges = [0, 60, 130, 260, Infinity];
const bands = [0, 1, 2, 3].map((level) => ({ near: edges[level], far: edges[level + 1], isHeavy: level < 3 }));

test.each([0, 1, 2, 3])(
    "one level casts each distance's shadows, and lists it, with a shadowLod of %d",
    (shadowLod) => {
        for (let share = 0; share <= 1; share += 1 / 16) {
            const levels = new LevelBands(bands, shadowLod, () => share);
            for (let away = 0; away < 300; away += 7) {
                const casters = [0, 1, 2, 3].filter((level) => {
                    const band = levels.inPass(level, true);
                    return band && [band, band.listed].every(({ near, far }) => near <= away && away < far);
                });
                const seen = bands.findIndex(({ far }) => away < far);
                expect(casters).toEqual([away >= 260 * share ? 3 : Math.max(seen, shadowLod)]);
                expect(levels.inPass(seen, false)).toMatchObject({ near: edges[seen], far: edges[seen + 1] });
            }
        }
    },
);
