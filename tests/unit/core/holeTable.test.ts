import { expect, test } from "@jest/globals";
import { EditedHeights } from "../../../src/core/edits/editedHeights.js";
import { holeHash } from "../../../src/core/edits/holeTable.js";
import { CreateHeightsFromFunction } from "../../../src/sources/functionSources.js";
import { seeded } from "../../support/random.js";
import { box } from "../../support/sources.js";

const createHeights = () => new EditedHeights(CreateHeightsFromFunction(() => 0));

function setHoles(heights, area, value) {
    heights.apply([{ layer: "holes", level: 0, box: area, values: new Float64Array(area.cellCount).fill(value) }]);
}

/** The shader's look-up. */
function isHole(slots, x, y) {
    const [column, row] = [(x >> 3) & 0xffffff, (y >> 2) & 0xffffff];
    for (let slot = (Math.imul(column, holeHash[0]) ^ Math.imul(row, holeHash[1])) >>> 8; ; slot++) {
        const at = (4 * slot) % slots.length;
        const bits = slots[at + 2] | (slots[at + 3] << 16);
        if (!bits || (slots[at] === column && slots[at + 1] === row)) {
            return ((bits >>> ((y & 3) * 8 + (x & 7))) & 1) > 0;
        }
    }
}

test("a copy that takes only the changed rows has every hole and no other, as the table grows and shrinks", () => {
    const random = seeded(1);
    const heights = createHeights();
    const table = heights.holeTable;
    const sizes = new Set();
    let copy = new Float32Array();
    const expectRightCopy = () => {
        const { size, slots, changedRows } = table;
        copy = copy.length === slots.length ? copy : new Float32Array(slots.length);
        changedRows.forEach((row) => copy.set(slots.subarray(4 * size * row, 4 * size * (row + 1)), 4 * size * row));
        changedRows.clear();
        sizes.add(size);
        let wrong = 0;
        for (let at = 0; at < 200 * 200; at++) {
            const [x, y] = [(at % 200) - 100, Math.floor(at / 200) - 100];
            wrong += +(isHole(copy, x, y) !== heights.isHole(x, y));
        }
        expect(wrong).toBe(0);
    };
    for (let turn = 0; turn < 3000; turn++) {
        const [x, y] = [0, 0].map(() => random.integer(-100, 80));
        const isCut = random() < (turn < 1500 ? 0.9 : 0.1);
        const side = isCut ? random.integer(1, 3) : 20;
        setHoles(heights, box(x, y, x + side, y + side), +isCut);
        if (turn % 50 === 0) {
            expectRightCopy();
        }
    }
    setHoles(heights, box(-100, -100, 100, 100), 0);
    expectRightCopy();
    expect([[...sizes], table.size, table.count]).toEqual([[16, 32, 64], 16, 0]);
});

test("one more hole among 10,000 changes one row", () => {
    const heights = createHeights();
    for (let hole = 0; hole < 10_000; hole++) {
        const [x, y] = [8 * (hole % 100), 4 * Math.floor(hole / 100)];
        setHoles(heights, box(x, y, x + 1, y + 1), 1);
    }
    heights.holeTable.changedRows.clear();
    setHoles(heights, box(-9, -9, -8, -8), 1);
    expect([heights.holeTable.count, heights.holeTable.changedRows.size]).toEqual([10_001, 1]);
});
