import { expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { ToroidalWindow } from "../../../src/core/toroidalWindow.js";
import { cellsOf } from "../../support/cells.js";
import { seeded } from "../../support/random.js";

/** Fills the window as a GPU copy would, one contiguous part at a time, and returns the cells written. */
function fill(window, storage) {
    const [slab, part] = [new Box(window.box.dimensions), new Box(window.box.dimensions)];
    const written = [];
    for (let side = 0; side < window.sideCount; side++) {
        if (!window.slabToRef(side, slab)) {
            continue;
        }
        for (let index = 0; index < window.partCount; index++) {
            for (const cell of window.partToRef(slab, index, part) ? cellsOf(part) : []) {
                const place = cell.map((at, axis) => window.storageIndex(part.min[axis]) + at - part.min[axis]);
                storage[place.join()] = cell.join();
                written.push(cell.join());
            }
        }
        window.markFilled(slab);
    }
    return written;
}

test.each([
    [2, 8, 4, 0],
    [2, 6, 0, -(2 ** 40)],
    [3, 4, 0, 0],
])(
    "any walk in %d dimensions writes each new cell once, and equals a fresh build",
    (dimensions, size, shift, start) => {
        const random = seeded(size);
        const window = new ToroidalWindow(dimensions, size, shift);
        const storage = {};
        let corner = Array(dimensions).fill(start);
        let inView = new Set();
        for (let move = 0; move < 150; move++) {
            const reach = [0, 1, 1, 3, 2 * size][random.integer(0, 4)];
            corner = corner.map((at) => at + random.integer(-reach, reach));
            window.moveTo(corner);
            const cells = cellsOf(window.box).map(String);
            expect(fill(window, storage).sort()).toEqual(cells.filter((cell) => !inView.has(cell)).sort());
            inView = new Set(cells);

            const fresh = new ToroidalWindow(dimensions, size, shift);
            const freshStorage = {};
            fresh.moveTo(corner);
            fill(fresh, freshStorage);
            expect(storage).toEqual(freshStorage);
        }
        expect(Object.keys(storage)).toHaveLength(size ** dimensions);
    },
);

test("a window holds no cell beyond its limits", () => {
    const window = new ToroidalWindow(2, 8, 0, new Box().set(0, 0, 3, 100));
    window.moveTo([-2, -7]);
    expect(fill(window, {})).toEqual(["0,0", "1,0", "2,0"]);
    window.moveTo([50, 0]);
    expect([fill(window, {}), window.isComplete]).toEqual([[], true]);
});
