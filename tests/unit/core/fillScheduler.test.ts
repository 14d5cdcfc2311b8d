import { describe, expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { FillScheduler } from "../../../src/core/fillScheduler.js";
import { LevelQueue } from "../../../src/core/levelQueue.js";
import { ToroidalWindow } from "../../../src/core/toroidalWindow.js";
import { cellsOf } from "../../support/cells.js";
import { seeded } from "../../support/random.js";

const boxOf = (min, max) => new Box(min.length).copyFrom({ min, max });

/** A window over a world whose cells count their changes, with a filler that copies them as a texture would. */
function create(dimensions, size, { limits = undefined, isLate = undefined, ...filler } = {}) {
    const window = new ToroidalWindow(dimensions, size, 1, limits);
    const [changes, storage, written] = [new Map(), new Map(), []];
    const slotOf = (cell) => String(cell.map((at) => window.storageIndex(at)));
    const truth = (cell) => `${cell}:${changes.get(String(cell)) ?? 0}`;
    const scheduler = new FillScheduler(window, {
        ...filler,
        fill(box) {
            if (isLate?.(box)) {
                return false;
            }
            for (const cell of cellsOf(box)) {
                storage.set(slotOf(cell), truth(cell));
                written.push(String(cell));
            }
            return true;
        },
    });
    return {
        window,
        scheduler,
        written,
        truth,
        read: (cell) => storage.get(slotOf(cell)),
        change(box) {
            cellsOf(box).forEach((cell) => changes.set(String(cell), (changes.get(String(cell)) ?? 0) + 1));
            scheduler.invalidate(box);
        },
        finish(limit) {
            while (scheduler.fillMissing(limit) || scheduler.fillStale(limit));
        },
    };
}

describe.each([
    ["a square", 2, 9, {}, 0],
    ["a square of tiles, far out", 2, 12, { tileSize: 5 }, -(2 ** 40)],
    ["a square with limits", 2, 8, { limits: boxOf([-3, -20], [4, 20]) }, 0],
    ["a cube", 3, 5, {}, 0],
    ["a cube of tiles", 3, 6, { tileSize: 4 }, 0],
])("%s", (_, dimensions, size, options, start) => {
    const pointNear = (random, point, reach) => point.map((at) => at + random.integer(-reach, reach));
    const origin = Array(dimensions).fill(start);

    test.each([1, 2])("equals its world after any moves, changes, faults and limits (seed %d)", (seed) => {
        const random = seeded(seed);
        let faults = 0;
        const { window, scheduler, written, truth, read, change, finish } = create(dimensions, size, {
            ...options,
            canStart: () => random() >= faults,
            isLate() {
                if (random() < faults / 2) {
                    throw new Error("A fault");
                }
                return random() < faults;
            },
        });
        // What a reader would have, who copied each updated box.
        const copy = new Map();
        const step = (limit) => {
            written.length = 0;
            try {
                const cells = random() < 0.6 ? scheduler.fillMissing(limit) : scheduler.fillStale(limit);
                cellsOf(scheduler.updated).forEach((cell) => copy.set(String(cell), read(cell)));
                return cells;
            } catch (error) {
                return error.message === "A fault" ? 0 : error;
            }
        };

        let focus = origin;
        for (let frame = 1; frame <= 120; frame++) {
            focus = pointNear(random, frame % 37 ? focus : origin, [0, 0, 1, 2][random.integer(0, 3)]);
            scheduler.centerOn(focus, 1);
            if (frame % 53 === 0) {
                scheduler.clear();
            }
            const isChecked = frame % 5 === 0;
            for (let steps = random.integer(0, 12); steps > 0 || (isChecked && !scheduler.isComplete); steps--) {
                faults = steps > 0 ? 0.2 : 0;
                if (steps > 0 && random() < 0.2) {
                    const corner = pointNear(random, focus, size >> 1);
                    change(
                        boxOf(
                            corner,
                            corner.map((at) => at + random.integer(1, 4)),
                        ),
                    );
                }
                const limit = [1, 3, 11, 40][random.integer(0, 3)];
                const cells = step(limit);
                if (cells !== written.length || cells > limit) {
                    throw new Error(`Reported ${cells} and wrote ${written.length}, with a limit of ${limit}.`);
                }
            }
            const valid = cellsOf(window.valid);
            expect(valid.filter((cell) => !read(cell)?.startsWith(`${cell}:`))).toEqual([]);
            expect(valid.map((cell) => copy.get(String(cell)))).toEqual(valid.map(read));
            if (isChecked) {
                expect(cellsOf(window.box).map(read)).toEqual(cellsOf(window.box).map(truth));
            }
        }
        written.length = 0;
        finish(Infinity);
        expect(written).toEqual([]);
    });

    test.each([1, 7, 50, Infinity])("writes each new or changed cell once, and no other, %d at a time", (limit) => {
        const random = seeded(3);
        const { window, scheduler, written, change, finish } = create(dimensions, size, options);
        for (let move = 0; move < 30; move++) {
            const kept = new Set(cellsOf(window.box).map(String));
            const corner = pointNear(random, origin, 3);
            const changed = boxOf(
                corner,
                corner.map((at) => at + 3),
            );
            change(changed);
            cellsOf(changed).forEach((cell) => kept.delete(String(cell)));
            scheduler.centerOn(pointNear(random, origin, move % 9 ? 2 : size), 1);
            finish(limit);
            const expected = cellsOf(window.box).map(String);
            expect(written.splice(0).sort()).toEqual(expected.filter((cell) => !kept.has(cell)).sort());
        }
    });
});

test("a square grows evenly from its focus, and a cube in layers", () => {
    const { window, scheduler } = create(2, 64);
    scheduler.centerOn([100, 100], 1);
    scheduler.fillMissing(64);
    expect(window.valid).toEqual(boxOf([96, 96], [104, 104]));
    [16, 16, 24, 24].forEach((limit) => scheduler.fillMissing(limit));
    expect(window.valid).toEqual(boxOf([94, 94], [106, 106]));

    const cube = create(3, 10);
    cube.scheduler.centerOn([0, 0, 0], 1);
    [250, 100, 100].forEach((limit) => cube.scheduler.fillMissing(limit));
    expect(cube.window.valid).toEqual(boxOf([-5, -5, -2], [5, 5, 2]));
});

test("a late tile holds up only what lies behind it", () => {
    const late = boxOf([8, 0], [12, 4]);
    const canStart = (slab) => new Box().copyFrom(slab).intersectInPlace(late).isEmpty;
    const { window, scheduler, finish } = create(2, 32, { tileSize: 4, canStart });
    scheduler.centerOn([1, 1], 1);
    finish(1000);
    expect(window.valid).toEqual(boxOf([-15, -15], [8, 17]));
});

test("a stale box that has to wait lets the others go first", () => {
    let lateColumn = NaN;
    const { scheduler, change, finish } = create(2, 16, { isLate: (box) => box.min[0] === lateColumn });
    scheduler.moveTo([0, 0]);
    finish(Infinity);
    change(boxOf([(lateColumn = 0), 0], [2, 16]));
    change(boxOf([9, 9], [10, 10]));
    expect([scheduler.fillStale(2), scheduler.fillStale(2), scheduler.hasStale]).toEqual([0, 1, true]);
});

test.each(["fillMissing", "fillStale"])("changes that keep coming do not keep %s from any cell", (method) => {
    const { window, scheduler, written, change, finish } = create(3, 4);
    scheduler.moveTo([0, 0, 0]);
    finish(Infinity);
    if (method === "fillMissing") {
        scheduler.clear();
    }
    written.length = 0;
    for (let step = 0; step < 64; step++) {
        change(window.box);
        scheduler[method](1);
    }
    expect(new Set(written).size).toBe(64);
});

test("a queue takes the coarsest level first, and passes over one that waits until the next frame", () => {
    const left = [2, 1, 1, 0, 2];
    const order = [];
    const queue = new LevelQueue(
        left.map((_, level) => ({
            get isComplete() {
                return left[level] === 0;
            },
            fill() {
                order.push(level);
                return level === 2 ? 0 : left[level]--;
            },
        })),
    );
    for (const finest of [1, 0]) {
        for (queue.restart(finest); queue.nextLevel >= 0;) {
            queue.fill(1);
        }
    }
    expect(order).toEqual([4, 4, 2, 1, 2, 0, 0]);
});
