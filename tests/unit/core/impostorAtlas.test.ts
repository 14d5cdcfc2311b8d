import { expect, test } from "@jest/globals";
import { buildAtlas } from "../../../src/core/impostor/atlas.js";
import { measureHull, surfaceAreaOf } from "../../../src/core/impostor/hull.js";
import { columnCount, viewsPerSide } from "../../../src/core/impostor/layout.js";
import { srgbToLinear } from "../../../src/core/srgb.js";
import { seeded } from "../../support/random.js";

const size = 64;

/** Every view is a disc of sparse leaves of one colour, which face up or down. */
function bakeLeaves(density) {
    const width = (columnCount * size) / 2;
    const pixels = new Uint8Array(4 * width * viewsPerSide * size);
    const random = seeded(1);
    let covered = 0;
    for (let y = 0; y < viewsPerSide * size; y++) {
        for (let x = 0; x < (viewsPerSide * size) / 2; x++) {
            if (Math.hypot((((2 * x) / size) % 1) - 0.5, ((y / size) % 1) - 0.5) < 0.45 && random() < density) {
                pixels.set([51, 153, 102, 255], 4 * (y * width + x));
                pixels.set([128, random() < 0.25 ? 0 : 255, 128, 90], 4 * (y * width + x + (viewsPerSide * size) / 2));
                covered++;
            }
        }
    }
    return { atlas: buildAtlas({ pixels, size }), cover: (2 * covered) / (viewsPerSide * size) ** 2 };
}

/** The share of a mip's albedo that passes the test when it is filtered, as a card's pixels do. */
function shareShown(mip) {
    const side = Math.sqrt(mip.length / 4);
    const [width, height, random] = [side / 2 / viewsPerSide, side / viewsPerSide, seeded(2)];
    const within = (length) =>
        length * Math.floor(viewsPerSide * random()) + Math.min(Math.max(length * random() - 0.5, 0), length - 1);
    let shown = 0;
    for (let sample = 0; sample < 20_000; sample++) {
        const [x, y] = [within(width), within(height)];
        const at = (dx, dy) => mip[4 * (side * (Math.floor(y) + dy) + Math.floor(x) + dx) + 3] ?? 0;
        const along = (dy) => at(0, dy) * (1 - (x % 1)) + at(1, dy) * (x % 1);
        shown += along(0) * (1 - (y % 1)) + along(1) * (y % 1) > 127.5;
    }
    return shown / 20_000;
}

test.each([0.15, 0.5, 1])("every mip covers what leaves of density %d do", (density) => {
    const { atlas, cover } = bakeLeaves(density);
    expect(atlas.mips.map((mip) => Math.sqrt(mip.length / 4))).toEqual([512, 256, 128, 64]);
    for (const mip of atlas.mips) {
        expect(Math.abs(shareShown(mip) / cover - 1)).toBeLessThan(0.15);
    }
    expect(atlas.cover).toBeCloseTo(cover, 1);
});

test("bare texels have the leaves' colour, and normals keep their spread in every mip", () => {
    const { atlas } = bakeLeaves(0.3);
    expect(atlas.color.map((part) => +part.toFixed(3))).toEqual([0.04, 0.36, 0.16]);
    for (const mip of atlas.mips) {
        const side = Math.sqrt(mip.length / 4);
        const [greens, ups] = [new Set(), []];
        for (let texel = 0; texel < side * side; texel++) {
            const value = srgbToLinear[mip[4 * texel + 1]];
            void (texel % side < side / 2 ? greens.add(+value.toFixed(2)) : ups.push(value));
        }
        expect([...greens]).toEqual([0.36]);
        expect(new Set(ups)).toEqual(new Set([0, 1]));
        expect(Math.abs(ups.filter(Boolean).length / ups.length - 0.75)).toBeLessThan(0.05);
    }
});

const soupOf = (points) => ({ positions: points.flat(), indices: points.map((_, at) => at) });

test("a hull holds every point, also of a model that is flat", () => {
    const random = seeded(3);
    const points = Array.from({ length: 201 }, () => [5 + 4 * random(), 2, -3 * random()]);
    const { center, radius, halfHeight, reach } = measureHull([soupOf(points)]);
    const farthest = Math.max(...points.map(([x, , z]) => Math.hypot(x - center[0], z - center[2])));
    expect([radius, reach].map((each) => each / farthest)).toEqual([expect.closeTo(1.02), expect.closeTo(1.02)]);
    expect(halfHeight).toBeGreaterThan(0);
});

test("a card passes through where a model is widest, however finely the rest is cut", () => {
    const skirt = [-1, 1].flatMap((side) => [
        [0, 2, -2],
        [0, 2, 2],
        [4 * side, 2, 0],
    ]);
    const pole = Array.from({ length: 300 }, (_, at) => [at % 3 ? 0 : 0.1, (20 * at) / 299, 0]);
    const { center, waist, steepness } = measureHull([soupOf(skirt), soupOf(pole)]);
    expect(center[1] + waist).toBeCloseTo(2, 1);
    expect(steepness).toBeGreaterThan(1);
    expect(surfaceAreaOf(soupOf(skirt))).toBe(16);
});
