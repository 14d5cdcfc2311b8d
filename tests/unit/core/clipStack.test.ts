import { expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { ClipStack } from "../../../src/core/clipStack.js";
import { Demand } from "../../../src/core/demand.js";
import { HeightRange } from "../../../src/core/heightBounds.js";
import { PieceRanges, widenToDrawn } from "../../../src/core/ringDetail.js";
import { floatPoints } from "../../../src/core/sampleFormat.js";
import { StackLayout } from "../../../src/core/stackLayout.js";
import { CreateHeightsFromArray } from "../../../src/sources/arraySource.js";
import { CreateHeightsFromFunction } from "../../../src/sources/functionSources.js";
import { seeded } from "../../support/random.js";

const size = 32;
const endless = () => CreateHeightsFromFunction((x, z, spacing) => Math.sin(x + 1.7 * z + spacing), { spacing: 1 });
const bounded = () =>
    CreateHeightsFromArray(Float32Array.from({ length: 300 * 77 }, seeded(1)), { width: 300, height: 77 });

/** A clip stack whose GPU is plain arrays. */
function createStack(source) {
    const layout = new StackLayout(source, size, 4);
    const layers = Array.from({ length: layout.levelCount }, () => new Float32Array(size * size));
    const levelsWritten = [];
    const stack = new ClipStack(source, new Demand(layout), {
        write(level, x, y, width, height, samples) {
            levelsWritten.push(level);
            for (let row = 0; row < height; row++) {
                layers[level].set(samples.subarray(row * width, (row + 1) * width), (y + row) * size + x);
            }
        },
    });
    const frame = (focus, bytes = 1e6) => {
        stack.demand.moveTo(focus);
        stack.follow();
        let sent = 0;
        while (stack.nextLevel >= 0 && sent < bytes) {
            sent += 4 * stack.fill((bytes - sent) / 4);
        }
        stack.present(0.1);
        return sent / 4;
    };
    /** Counts the texels that claim to be valid and differ from the source. */
    const staleTexels = () => {
        let count = 0;
        for (const { level, window } of stack.levels.filter(({ window }) => !window.valid.isEmpty)) {
            const { valid } = window;
            const expected = new Float32Array(valid.cellCount);
            source.read(level, valid, expected);
            const shift = level < layout.depth ? size / 2 : 0;
            expected.forEach((value, at) => {
                const [x, y] = [valid.min[0] + (at % valid.size(0)), valid.min[1] + Math.floor(at / valid.size(0))];
                count += layers[level][((y + shift) & (size - 1)) * size + ((x + shift) & (size - 1))] !== value;
            });
        }
        return count;
    };
    return { stack, frame, staleTexels, levelsWritten };
}

test.each([
    ["an endless source", endless],
    ["a bounded source", bounded],
])("on %s, no walk on a tight budget leaves or shows a stale texel", (_, createSource) => {
    const random = seeded(3);
    const { stack, frame, staleTexels } = createStack(createSource());
    let focus = [0, 0];
    for (let step = 0; step < 200; step++) {
        const reach = [0, 1, 5, 60][random.integer(0, 3)];
        focus = focus.map((at) => 0.98 * at + random.between(-reach, reach));
        frame(focus, random.integer(4, 3000));
        expect(staleTexels()).toBe(0);
        stack.fades.forEach(({ from, to }, level) => {
            const { window } = stack.levels[level];
            expect(to.contains(from)).toBe(true);
            expect(window.valid.contains(new Box().copyFrom(to).intersectInPlace(window.box))).toBe(true);
        });
    }
    for (let step = 0; step < 60 && !stack.isSettled; step++) {
        frame(focus);
    }
    const fresh = createStack(createSource());
    fresh.frame(focus);
    const windows = ({ levels }) =>
        levels.map(({ window: { valid } }) => (valid.isEmpty ? null : [...valid.min, ...valid.max]));
    expect([stack.isSettled, staleTexels(), windows(stack)]).toEqual([true, 0, windows(fresh.stack)]);
});

test("only the texels that come into a window are uploaded, and none while the focus is still", () => {
    const { stack, frame } = createStack(endless());
    expect(frame([0, 0])).toBe(4 * size * size);
    for (let step = 1; step < 50; step++) {
        const before = stack.levels.map(({ window }) => new Box().copyFrom(window.box));
        const sent = frame([-1.5 * step, 1.2 * step]);
        const kept = stack.levels.map(({ window }, level) => before[level].intersectInPlace(window.box).cellCount);
        expect(sent).toBe(4 * size * size - kept.reduce((a, b) => a + b));
        expect(frame([-1.5 * step, 1.2 * step])).toBe(0);
    }
});

test("coarse levels are uploaded first", () => {
    const { frame, levelsWritten, stack } = createStack(bounded());
    while (!stack.isSettled) {
        frame([100, 40], 500);
    }
    expect(levelsWritten).toEqual(levelsWritten.toSorted((a, b) => b - a));
    expect(new Set(levelsWritten).size).toBe(stack.layout.levelCount);
});

test("a level that arrives fades in, and steady flight starts no fade", () => {
    const { stack, frame } = createStack(endless());
    frame([0, 0], 0);
    const progress = Array.from({ length: 3 }, () => (frame([0, 0]), stack.fades[0].progress));
    expect(progress).toEqual([0.1, 0.2, 0.3].map((value) => expect.closeTo(value)));
    while (!stack.isSettled) {
        frame([0, 0]);
    }
    for (let step = 0; step < 100; step++) {
        frame([step, -step]);
        expect(stack.isSettled).toBe(true);
    }
});

test.each([
    [512, 512, 1],
    [1024, 2, 1],
    [1025, 2, 2],
    [3, 2 ** 26, 17],
])("a %d × %d source has a stack of depth %d", (width, height, depth) => {
    expect(new StackLayout({ format: floatPoints, width, height }, 512, 0).depth).toBe(depth);
});

test("a piece's kept range of heights holds all that a fresh one would, also while data is late", () => {
    const random = seeded(9);
    const { stack, frame } = createStack(CreateHeightsFromFunction((x, z, spacing) => x + 3 * z + 99 * spacing));
    const ranges = [0, 1].map((level) => new PieceRanges(stack, level));
    let focus = [0, 0];
    for (let step = 0; step < 600; step++) {
        focus = focus.map((at) => at + random.between(-0.8, 0.8) + (step % 100 ? 0 : 70));
        frame(focus, step % 100 < 30 ? 200 : 1e6);
        ranges.forEach((kept, level) => {
            const [x, y] = focus.map((at) => Math.floor(at / 2 ** level) * 2 ** level);
            // The ground's edge cuts pieces short, and can jump.
            const place = new Box().set(x, y, x + random.integer(1, 12), y + 4);
            const fresh = new HeightRange();
            widenToDrawn(stack, level, place, fresh);
            kept.refresh();
            const { min, max } = kept.get(5, place);
            expect([Math.min(min, fresh.min), Math.max(max, fresh.max)]).toEqual([min, max]);
        });
    }
});
