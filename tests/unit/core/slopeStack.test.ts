import { FromHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import { expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { ClipStack } from "../../../src/core/clipStack.js";
import { Demand } from "../../../src/core/demand.js";
import { EditedHeights } from "../../../src/core/edits/editedHeights.js";
import { slopeApron } from "../../../src/core/slopeStack.js";
import { filterMargin, StackLayout } from "../../../src/core/stackLayout.js";
import { CreateHeightsFromArray } from "../../../src/sources/arraySource.js";
import { CreateHeightsFromFunction } from "../../../src/sources/functionSources.js";
import { seeded } from "../../support/random.js";

const size = 32;
const margin = filterMargin + slopeApron;
const bounded = (width, height) => () =>
    CreateHeightsFromArray(Float32Array.from({ length: width * height }, seeded(1)), { width, height });

/** A clip stack whose slopes are kept in plain arrays. */
function createStack(source) {
    const layout = new StackLayout(source, size, 4);
    const layers = Array.from({ length: layout.packedLayers }, () => new Uint16Array(2 * size * size).fill(0x7e00));
    const written = { count: 0 };
    const stack = new ClipStack(source, new Demand(layout), {
        write: () => written.count++,
        writeSlopes(layer, x, y, width, height, halves) {
            for (let row = 0; row < height; row++) {
                layers[layer].set(halves.subarray(2 * row * width, 2 * (row + 1) * width), 2 * ((y + row) * size + x));
            }
        },
    });
    const frame = (focus, bytes = 1e6) => {
        stack.demand.moveTo(focus);
        stack.follow();
        stack.refresh();
        for (let sent = 0; stack.nextLevel >= 0 && sent < bytes;) {
            sent += stack.bytesPerSample * stack.fill((bytes - sent) / stack.bytesPerSample);
        }
        stack.present(1);
    };
    /** A cell's rise over a sample of level 0, from where a shader looks for it. */
    const slopeAt = (level, ...cell) => {
        const [x, y] = cell.map((index) => (index - layout.origin / 2 ** level) & (size - 1));
        const at = 2 * (y * size + x);
        const halves = layers[Math.min(level, layers.length - 1)].subarray(at, at + 2);
        return Array.from(halves, (half) => FromHalfFloat(half) / stack.slopes.gain);
    };
    return { stack, layout, frame, slopeAt, written };
}

/** The cells that a filter meets anywhere in the part of a level that shaders may read. */
function readableCells({ stack, layout }, level) {
    const { valid, box } = stack.levels[level].window;
    const extent = layout.extent(level);
    const [xs, ys] = [0, 1].map((axis) => {
        const isWhole = (edge, side) =>
            valid[side][axis] === edge || (level >= layout.depth && valid[side][axis] === box[side][axis]);
        const first = isWhole(extent.min[axis], "min") ? 0 : Math.floor(valid.min[axis] + margin - 0.5);
        const end = isWhole(extent.max[axis], "max")
            ? Math.min(extent.max[axis] - 1, valid.max[axis])
            : Math.ceil(valid.max[axis] - margin + 0.5);
        return Array.from({ length: valid.isEmpty ? 0 : Math.max(end - first, 0) }, (_, index) => first + index);
    });
    return ys.flatMap((y) => xs.map((x) => [x, y]));
}

/** The same slope by brute force, from one sample at a time. */
function expectedSlope(source, layout, level, cell) {
    const extent = layout.extent(level);
    const last = [0, 1].map(
        (axis) => Math.min(extent.max[axis], level < layout.depth ? Infinity : layout.windowSize(level)) - 1,
    );
    const [x, y] = cell.map((index, axis) => Math.min(index, last[axis] - 1));
    const height = (...point) => {
        const [left, bottom] = point.map((index, axis) => Math.max(extent.min[axis], Math.min(index, last[axis])));
        const sample = new Float32Array(1);
        source.read(level, new Box().set(left, bottom, left + 1, bottom + 1), sample);
        return sample[0];
    };
    const across = (rise) => {
        const mean = (rise(0) + rise(1)) / 2;
        const cubic = [-1, 9, 9, -1].reduce((sum, weight, at) => sum + weight * rise(at - 1), 0) / 16;
        const [least, most] = [0.75 * mean, 1.25 * mean].sort((a, b) => a - b);
        return Math.min(Math.max(cubic, least), most) / 2 ** level;
    };
    return [
        across((step) => height(x + 1, y + step) - height(x, y + step)),
        across((step) => height(x + step, y + 1) - height(x + step, y)),
    ];
}

test.each([
    ["an endless source", () => CreateHeightsFromFunction((x, z, spacing) => Math.sin(x + 1.7 * z + spacing))],
    ["a bounded source", bounded(300, 77)],
    ["one whose mips are a sample short", bounded(128, 128)],
    ["one that is two samples high", bounded(400, 2)],
])("on %s, every slope that can be read is right, through a walk with edits on a tight budget", (_, createSource) => {
    const random = seeded(5);
    const source = new EditedHeights(createSource());
    const walker = createStack(source);
    let focus = [0, 0];
    let checked = 0;
    for (let step = 0; step < 60; step++) {
        const reach = [0, 1, 5, 60][random.integer(0, 3)];
        focus = focus.map((at) => 0.9 * at + 3 + random.between(-reach, reach));
        const [x, y] = focus.map((at) => Math.floor(at) + random.integer(-9, 9));
        const box = new Box().set(x, y, x + 3, y + 2).intersectInPlace(source.extent(0));
        if (step % 3 === 0 && !box.isEmpty) {
            const values = Float64Array.from({ length: box.cellCount }, random);
            source.apply([{ layer: "offsets", level: 0, box, values }]);
        }
        walker.frame(focus, step % 10 === 9 ? 1e6 : random.integer(8, 6000));
        for (let level = 0; step % 4 === 3 && level < walker.layout.levelCount; level++) {
            const wrong = readableCells(walker, level).filter((cell) => {
                const expected = expectedSlope(source, walker.layout, level, cell);
                const isNear = (value, axis) =>
                    Math.abs(value - expected[axis]) <= Math.abs(expected[axis]) / 2000 + 1e-8;
                checked++;
                return !walker.slopeAt(level, ...cell).every(isNear);
            });
            expect({ step, level, wrong }).toEqual({ step, level, wrong: [] });
        }
    }
    expect(checked).toBeGreaterThan(1000);

    const fresh = createStack(source);
    fresh.frame(focus);
    const slopesOf = (each) =>
        fresh.stack.levels.map(({ level }) => readableCells(fresh, level).map((cell) => each.slopeAt(level, ...cell)));
    expect(slopesOf(walker)).toEqual(slopesOf(fresh));
});

test.each([1e-9, 1e-4, 1, 1e3, 1e9])("heights in units of %d world units keep their slope", (unit) => {
    const { stack, frame, slopeAt } = createStack(CreateHeightsFromFunction((x, z) => (0.3 * x - 0.002 * z) / unit));
    frame([0, 0]);
    stack.fitSlopes(unit);
    const [alongX, alongY] = slopeAt(0, 0, 0).map((slope) => slope * unit);
    expect(alongX).toBeCloseTo(0.3, 3);
    expect(alongY).toBeCloseTo(-0.002, 4);
});

test.each([3000, 65535, 2e6])(
    "over a cliff of %d, an exaggeration that grows from 0 writes no slope again",
    (cliff) => {
        const { stack, frame, written } = createStack(CreateHeightsFromFunction((x) => (x > 0 ? cliff : 0)));
        frame([0, 0]);
        stack.fitSlopes(1);
        const steps = [1e-12, 1e-6, 1e-3, 1, cliff > 3000 ? 50 : 1000];
        written.count = 0;
        steps.forEach((steepness) => stack.fitSlopes(steepness));
        expect(written.count).toBe(0);
    },
);

test("level ground beside a round cliff stays level", () => {
    const isOnTop = (x, z) => Math.hypot(x, z) < 7;
    const { frame, slopeAt } = createStack(CreateHeightsFromFunction((x, z) => (isOnTop(x, z) ? 10 : 0)));
    frame([0, 0]);
    const cells = Array.from({ length: 24 * 24 }, (_, at) => [(at % 24) - 12, Math.floor(at / 24) - 12]);
    const isLevel = ([x, z]) =>
        new Set([0, 1, 2, 3].map((corner) => isOnTop(x + (corner & 1), z + (corner >> 1)))).size === 1;
    expect(cells.filter((cell) => slopeAt(0, ...cell).some((slope) => slope !== 0) === isLevel(cell))).toEqual([]);
});
