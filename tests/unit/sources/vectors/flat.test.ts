import { expect, jest, test } from "@jest/globals";
import { CreateHeightsFromFunction } from "../../../../src/index.js";
import { shapesInOrder } from "../../../../src/sources/vectors/raster/drawing.js";
import { vectorJobs } from "../../../../src/sources/vectors/runner.js";
import { seeded } from "../../../support/random.js";
import { box, loadAsync, wholeLevel } from "../../../support/sources.js";
import {
    alphaAt,
    distanceToPath,
    feature,
    isInside,
    layAsync,
    plain,
    rectangle,
    texelsAsync,
    worstAlpha,
} from "../../../support/vectors.js";

const inWorld = { coordinates: "world", spacing: 1 };
/** Where four tiles of level 0 meet, in the middle of 512 cells. */
const middle = box(216, 216, 296, 296);
const colorAsync = async (laid, x, z, level = 0) => {
    const [column, row] = [x, z].map((at) => Math.floor((at + laid.width / 2) / 2 ** level));
    return [...(await loadAsync(laid, level, box(column, row, column + 1, row + 1)))];
};

test("texels have their corners on the heights' samples, and are no coarser than asked", async () => {
    const dot = [feature("Point", [0, 0])];
    const { laid } = await layAsync(dot, plain(8, 3), { coordinates: "world", spacing: 1 });
    expect(laid).toMatchObject({ width: 32, spacing: { x: 0.75 }, placement: { x: -12 + 0.375, z: -12 + 0.375 } });
    expect((await layAsync(dot, plain(8, 2), { coordinates: "world" })).laid.spacing.x).toBe(0.25);
    expect((await layAsync(dot, plain(8, 30), { coordinates: "world" })).laid.spacing.x).toBe(30 / 32);
});

test.each([1, 2, 3])("a polygon with a hole covers each texel by its area, across tiles (seed %i)", async (seed) => {
    const random = seeded(seed);
    const star = (count, least, most, turn) =>
        Array.from({ length: count }, (_, at) => {
            const [angle, radius] = [(turn * 2 * Math.PI * at) / count, random.between(least, most)];
            return [radius * Math.cos(angle), radius * Math.sin(angle)];
        });
    // Open rings, in each pair of windings, with spikes that reach far out of the tiles.
    const rings = [star(12, 25, seed === 3 ? 4000 : 45, seed === 1 ? -1 : 1), star(7, 6, 15, seed === 2 ? -1 : 1)];
    const { laid } = await layAsync([feature("Polygon", rings, { color: "blue" })], plain(512), inWorld);
    const texels = await texelsAsync(laid, 0, middle);
    const share = ({ column, row }) => {
        const [x, z] = [column - 256, row - 256];
        const isNear = rings.some((ring) => distanceToPath([...ring, ring[0]], [x + 0.5, z + 0.5]) < 1);
        const side = isNear ? 24 : 1;
        let count = 0;
        for (let at = 0; at < side * side; at++) {
            count += isInside(rings, x + ((at % side) + 0.5) / side, z + (Math.floor(at / side) + 0.5) / side);
        }
        return (255 * count) / side ** 2;
    };
    expect(worstAlpha(texels, share)).toBeLessThan(7);
});

test.each([
    ["5px", 0, 5],
    ["5px", 3, 5],
    [12, 0, 12],
    ["12m", 2, 3],
])("a line of width %s is at level %i so many texels wide: %i", async (width, level, texelsWide) => {
    const random = seeded(level);
    const path = Array.from({ length: 9 }, () => [random.between(-90, 90), random.between(-90, 90)]);
    const { laid } = await layAsync([feature("LineString", path, { width })], plain(512), inWorld);
    const texels = await texelsAsync(laid, level, level ? wholeLevel(laid, level) : middle);
    const size = 2 ** level;
    const distance = ({ column, row }) => distanceToPath(path, [(column + 0.5) * size - 256, (row + 0.5) * size - 256]);
    expect(worstAlpha(texels, (texel) => alphaAt(distance(texel) / size, texelsWide))).toBeLessThan(1);
});

test("a path of many positions is simplified by no more than a tenth of a texel", async () => {
    const path = Array.from({ length: 3000 }, (_, at) => [at - 1500, 20 * Math.sin(at / 9) + 0.2 * Math.sin(at)]);
    const { laid } = await layAsync([feature("LineString", path, { width: "3px" })], plain(512), inWorld);
    const near = path.slice(1400, 1600);
    const expected = ({ column, row }) => alphaAt(distanceToPath(near, [column - 255.5, row - 255.5]), 3);
    expect(worstAlpha(await texelsAsync(laid, 0, middle), expected)).toBeLessThan(27);
});

test("a point is round where cells are oblong, also from beyond the terrain's edge", async () => {
    const dots = [feature("Point", [2, 3], { width: 30 }), feature("Point", [1020, 0], { width: 2000 })];
    const { laid } = await layAsync(dots, plain(64, { x: 1, z: 4 }), { coordinates: "world", spacing: 4 });
    const expected = ({ column, row }) => {
        const [x, z] = [column - 31.5, 4 * (row - 31.5)];
        const [a, b] = [alphaAt(Math.hypot(x - 2, z - 3) / 2, 15), alphaAt(Math.hypot(x - 1020, z) / 2, 1000)];
        return a + b - (a * b) / 255;
    };
    expect(worstAlpha(await texelsAsync(laid, 0, wholeLevel(laid, 0)), expected)).toBeLessThan(1);
});

test("a line that is thinner than a texel fades by its width", async () => {
    const line = feature("LineString", rectangle(-99, 3, 99, 3).slice(0, 2), { width: 2 });
    const { laid } = await layAsync([line], plain(512), inWorld);
    expect((await colorAsync(laid, 0, 3, 3))[3]).toBe(64);
});

test("outlines, opacity and order", async () => {
    const line = (z, style) => feature("LineString", rectangle(-20, z, 20, z).slice(0, 2), style);
    const { laid } = await layAsync(
        [
            line(20, { color: "rgb(0 255 0 / 50%)", width: 4, outlineColor: { r: 1, g: 0, b: 0 }, outlineWidth: 2 }),
            line(10, { color: "#00f", width: 4, order: 1 }),
            line(10, { color: "white", width: 8, opacity: 0.2 }),
            line(-25, { isVisible: false }),
            line(-25, null),
            feature("Polygon", [rectangle(-10, -20, 10, 0)], { outlineColor: "teal", outlineWidth: "2px" }),
        ],
        plain(64),
        inWorld,
    );
    const colors = await Promise.all([21, 23, 11, 13, 0, -1].map((z) => colorAsync(laid, 0, z)));
    expect(colors).toEqual([
        [0, 255, 0, 128],
        [255, 0, 0, 255],
        [0, 0, 255, 255],
        [255, 255, 255, 51],
        [0, 128, 128, 255],
        [0, 128, 128, 255],
    ]);
    const alphas = await Promise.all([24, -2, -25].map(async (z) => (await colorAsync(laid, 0, z))[3]));
    expect(alphas).toEqual([0, 0, 0]);
});

test("no ground shows between polygons that share an edge", async () => {
    const halves = [
        [-20, -20],
        [20, 17],
    ].map((corner) => [[-20.3, 20], [20, -20.6], corner]);
    const features = halves.map((ring, at) => feature("Polygon", [ring], { color: ["red", "blue"][at] }));
    const { laid } = await layAsync(features, plain(64), inWorld);
    expect(worstAlpha(await texelsAsync(laid, 0, box(22, 22, 42, 42)), () => 255)).toBe(0);
});

test.each([4, 7, 9])("at level %i, polygons far smaller than a texel still add up to their share", async (level) => {
    const random = seeded(level);
    // A quarter of each of 128² cells, of 4 m.
    const houses = Array.from({ length: 128 ** 2 }, (_, at) => {
        const [x, z] = [at % 128, at >> 7].map((cell) => 4 * cell - 256 + random.between(0, 2));
        return [rectangle(x, z, x + 2, z + 2)];
    });
    const { laid } = await layAsync([feature("MultiPolygon", houses, { color: "red" })], plain(512), inWorld);
    const texels = await texelsAsync(laid, level, wholeLevel(laid, level));
    const mean = texels.reduce((sum, { color }) => sum + color[3], 0) / texels.length;
    expect(Math.abs(mean - 64)).toBeLessThan(7);
});

test("of a crowd of dots in one place only those that show are drawn, and they look as all would", async () => {
    const dots = (count, style) => new Array(count).fill(feature("Point", [0.5, 0.5], style));
    const crowd = [
        ...dots(1, { color: "lime", width: "3px", order: 1 }),
        ...dots(1, { color: "white", width: "20px" }),
        ...dots(500, { color: "blue" }),
        ...dots(500, { color: "red" }),
        ...dots(2, { color: "#00000080" }),
    ];
    const { laid } = await layAsync(crowd, plain(64), inWorld);
    const jobs = jest.spyOn(vectorJobs, "runAsync");
    const colors = await Promise.all([0, 3, 8].map((x) => colorAsync(laid, x, 0)));
    expect(colors).toEqual([
        [0, 255, 0, 255],
        [63, 0, 0, 255],
        [255, 255, 255, 255],
    ]);
    expect(shapesInOrder(jobs.mock.calls[0][1].sheets[0].shapes)).toHaveLength(5);
    jobs.mockRestore();
});

test("a clear texel has the colour of its neighbour, also in the next tile", async () => {
    const square = feature("Polygon", [rectangle(-9, -9, 0, 0)], { color: "#fc0" });
    const { laid } = await layAsync([square], plain(512), inWorld);
    expect(await colorAsync(laid, 0, 0)).toEqual([255, 204, 0, 0]);
    expect(await colorAsync(laid, -5, -10)).toEqual([255, 204, 0, 0]);
});

test("endless ground takes features far from its origin, on either side", async () => {
    const dot = feature("Point", [-1e7 + 0.5, 3e6 + 0.5], { width: 1.5 });
    const { laid } = await layAsync(
        [dot],
        CreateHeightsFromFunction(() => 0),
        inWorld,
    );
    const texels = await texelsAsync(laid, 0, box(-1e7 - 1, 3e6, -1e7 + 3, 3e6 + 1));
    expect(texels.map(({ color }) => color[3])).toEqual([64, 255, 64, 0]);
});

test("features that cannot lie on the heights are refused with the cure", async () => {
    await expect(layAsync([feature("Point", [5, 5])], plain(8))).rejects.toThrow(/no georeference.*"world"/);
    await expect(layAsync([feature("Point", [50, 5])], plain(8), inWorld)).rejects.toThrow(/\[50, 5\].*none is on/);
});
