import { expect, test } from "@jest/globals";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { rankWithin } from "../../../src/core/scatter/reach.js";
import { ClipmapManager, CreateHeightsFromFunction } from "../../../src/index.js";
import { gatedHeights, terrainOf } from "../../support/ground.js";
import { boxesOn, frame, heldBy, heldIds } from "../../support/scatter.js";

const flatTerrain = () =>
    terrainOf(
        CreateHeightsFromFunction(() => 0),
        { levels: 1 },
    );
const fieldOf = (scatter) => scatter.holdings.current.field;

/** How many steps of the dither the patches over a point draw between them, and whether any two share one. */
function ditherAt(scatter, x, y) {
    const windows = fieldOf(scatter)
        .tree.shown.filter(({ area: { min, max } }) => x >= min[0] && x < max[0] && y >= min[1] && y < max[1])
        .map(({ window }) => [window & 15, window >> 4]);
    const steps = windows.flatMap(([from, to]) => Array.from({ length: to - from }, (_, step) => from + step));
    return { steps: steps.sort((a, b) => a - b), patches: windows.length };
}

test("three million trees take under 64 MB, and thirty million hardly more", () => {
    const terrain = flatTerrain();
    const bytesOf = (scatter) => scatter.stats.gpuBytes + fieldOf(scatter).pool.instances.bytes;
    const forest = frame(boxesOn(terrain, { range: 10_000, density: 0.01 }));
    expect(forest.isSettled).toBe(true);
    expect(fieldOf(forest).pool.hasRoom).toBe(true);
    const even = boxesOn(terrain, { range: 10_000, density: 0.01, clumping: 0 });
    expect(even.getInstances(new Vector3(9000, 0, 0), 400).length / (Math.PI * 400 ** 2)).toBeCloseTo(0.01, 3.7);
    expect(bytesOf(forest)).toBeLessThan(60e6);
    expect(bytesOf(boxesOn(terrain, { range: 32_000, density: 0.01 }))).toBeLessThan(1.1 * bytesOf(forest));
});

test("a view holds every instance that shows, and after any path what a new one would", () => {
    const terrain = flatTerrain();
    const options = { range: 700, density: 0.5, thinFrom: 60, seed: 1 };
    const scatter = frame(boxesOn(terrain, options));
    const { pool } = fieldOf(scatter);
    for (const [x, y, z] of [
        [30, 0, 0],
        [90, 400, -40],
        [-500, 0, 70],
        [-470, 0, 50],
        [-441, 0, 13],
    ]) {
        terrain.focus.set(x, y, z);
        while (!frame(scatter).isSettled);
        expect(pool.hasRoom).toBe(true);
    }
    expect(heldBy(scatter)).toEqual(heldBy(frame(boxesOn(terrain, options))));

    const { rules, lattice } = scatter._instances.placer;
    const held = new Set(heldIds(scatter));
    const shown = scatter
        .getInstances(terrain.focus, 200)
        .filter(
            ({ id, position }) =>
                +id.split(",")[2] < lattice.capacity * rankWithin(rules, Vector3.Distance(position, terrain.focus)),
        );
    expect(shown.length).toBeGreaterThan(1.8 * 0.5 * Math.PI * 60 ** 2 * 0.8);
    expect(shown.filter(({ id }) => !held.has(id))).toEqual([]);
    expect(held.size).toBeLessThan(2.5 * shown.length);
});

test("as patches split and merge on a tight budget, they draw each pixel once between them", () => {
    const terrain = flatTerrain();
    const scatter = frame(boxesOn(terrain, { range: 400, density: 2, thinFrom: 40, clumping: 0 }));
    terrain._views.first.viewer.isShown = true;
    ClipmapManager.Get(terrain.getScene()).budget = { bytes: 60_000 };
    const whole = Array.from({ length: 15 }, (_, step) => step);
    let fades = 0;
    for (let step = 0; step < 150; step++) {
        terrain.focus.x = 70 * Math.sin(step / 14);
        frame(scatter);
        for (const x of [-60, -13, 2, 31, 77]) {
            const { steps, patches } = ditherAt(scatter, x, 9);
            expect(steps).toEqual(whole);
            fades += +(patches > 1);
        }
    }
    expect(fades).toBeGreaterThan(20);
});

test("a coarser level stands in while the finest is late, and then fades into it", async () => {
    const { heights, open } = gatedHeights((x, _z, level) => (level === 0 && x > 0 ? 9 : 0));
    const terrain = terrainOf(heights, { levels: 2 });
    const scatter = boxesOn(terrain, { range: 400, density: 0.01, clumping: 0, height: [-1, 1] });
    const eastNearby = () => heldBy(frame(scatter)).filter(({ x, y }) => x > 5 && Math.hypot(x, y) < 50).length;
    while (eastNearby() === 0) {
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
    terrain._views.first.viewer.isShown = true;
    open();
    await terrain.retain(Vector3.Zero(), 320).whenReadyAsync();
    const shares = [];
    while (!frame(scatter).isSettled) {
        shares.push(ditherAt(scatter, 20, 9).steps.length);
    }
    expect(eastNearby()).toBe(0);
    expect(shares.filter((share) => share > 0 && share < 15).length).toBeGreaterThanOrEqual(8);
});

test("from a height at which the finest ring is off, the finest tiles are left alone", async () => {
    const { heights } = gatedHeights(() => 0);
    const terrain = terrainOf(heights, { levels: 6 });
    terrain.focus = new Vector3(0, 40, 0);
    const scatter = boxesOn(terrain, { range: 1000, density: 0.002, height: [-1, 1] });
    await Promise.all([terrain.whenSettledAsync(), scatter.whenSettledAsync()]);
    expect(heldBy(scatter).filter(({ x, y }) => Math.hypot(x, y) < 200).length).toBeGreaterThan(100);
});
