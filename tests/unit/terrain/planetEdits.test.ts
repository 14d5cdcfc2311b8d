import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { axisAlong, axisOf, signOf } from "../../../src/core/planet/cube.js";
import { CreateDetailedHeights } from "../../../src/index.js";
import { largestDifference, roughHeights, terrainOf } from "../../support/ground.js";
import { cornerLatitude, hills, LateSource, places, planetOf, randomDirection } from "../../support/planetGround.js";
import { seeded } from "../../support/random.js";

const cells = 128;
const small = { radius: 1000, spacing: 13 };
const corner = { longitude: 45, latitude: cornerLatitude };
const levels = [0, 1, 2, 3, 4, 5, 6];

/** Visits a level's samples of each face, and `margin` beyond its edges. */
function forEachSample(planet, level, margin, visit, layer) {
    const { source, mapping } = planet._surface;
    for (let face = 0; face < 6; face++) {
        const box = mapping.cube.boxToRef(face, level, margin, true, new Box());
        const values = new Float32Array(box.cellCount);
        void (layer ? source.layers.layOver(layer, level, box, values) : source.read(level, box, values));
        values.forEach((value, at) => {
            const [x, y] = [box.min[0] + (at % box.size(0)), box.min[1] + Math.floor(at / box.size(0))];
            visit(value, x * 2 ** level, y * 2 ** level, face);
        });
    }
}

function readAll(planet, level = 0, margin = 0) {
    const values = [];
    forEachSample(planet, level, margin, (value) => values.push(value));
    return Float32Array.from(values);
}

/** How many samples on the cube's edges differ from one face to another. */
function countCracks(planet, level, layer) {
    const { cube } = planet._surface.mapping;
    const seen = new Map();
    let cracks = 0;
    const visit = (value, x, y, face) => {
        const [across, up] = [x - cube.middle(face, 0), y - cube.middle(face, 1)];
        if (Math.max(Math.abs(across), Math.abs(up)) === cells / 2) {
            const place = [];
            place[axisOf(face)] = (signOf(face) * cells) / 2;
            [place[axisAlong(face, 0)], place[axisAlong(face, 1)]] = [across, up];
            cracks += (seen.get(`${place}`) ?? value) !== value;
            seen.set(`${place}`, value);
        }
    };
    forEachSample(planet, level, 0, visit, layer);
    expect(seen.size).toBe((12 * cells) / 2 ** level - 4);
    return cracks;
}

describe.each([false, true])("in a scene that is right-handed: %s", (rightHanded) => {
    test("a brush is round in metres anywhere on a turned Earth, and one step of undo", () => {
        const planet = planetOf(() => 100, { rightHanded, isMoved: true });
        const random = seeded(1);
        for (const [index, [longitude, latitude]] of places.entries()) {
            const center = planet.lonLatToWorld(longitude, latitude);
            const where = [{ longitude, latitude }, { ...center }, center.clone()][index % 3];
            planet.edits.raise(Object.assign(where, { radius: 40 }), 10);
            for (const way of [0, 10, 20, 20, 20, 30, 41]) {
                const step = planet.getUp(center).cross(randomDirection(random)).normalize().scale(way);
                const [otherLongitude, otherLatitude] = planet.worldToLonLat(center.add(step));
                const fade = Math.max(1 - way / 40, 0);
                const height = planet.getHeightAtLonLat(otherLongitude, otherLatitude);
                expect(height).toBeCloseTo(100 + 10 * fade ** 2 * (3 - 2 * fade), 1);
            }
            expect([planet.edits.undo(), planet.edits.canUndo]).toEqual([true, false]);
            expect(planet._surface.source.layers.listBlocks()).toEqual([]);
        }
    });
});

test("a square brush faces north and east", async () => {
    const planet = planetOf(() => 100, { radius: 1e5, spacing: 1 });
    await planet.edits.flattenAsync({ ...corner, radius: 30, hardness: 1, shape: "square" }, -5);
    const degrees = 180 / Math.PI / 1e5;
    const heightAt = (east, north) =>
        planet.getHeightAtLonLat(45 + (east * degrees) / Math.sqrt(2 / 3), cornerLatitude + north * degrees);
    const heights = [heightAt(28, 28), heightAt(-28, 28), heightAt(28, -28), heightAt(32, 0), heightAt(0, -32)];
    expect(heights.map(Math.round)).toEqual([-5, -5, -5, 100, 100]);
});

test("faces keep the same bits on their edges at every level, through all kinds of edits, undo and saving", async () => {
    const planet = planetOf(hills(20, 30), small);
    planet._surface.cover = { names: ["sand"] };
    const { edits } = planet;
    const random = seeded(2);
    // Half of the levels are kept up to date, and the others are made at the end.
    edits.raise({ ...corner, radius: 2500 }, 30);
    readAll(planet, 3);
    for (const [longitude, latitude] of places) {
        const brush = () => ({
            longitude: longitude + random.between(-4, 4),
            latitude: latitude * random.between(0.9, 1),
            radius: random.between(50, 400),
            hardness: random(),
            shape: random() < 0.5 ? "circle" : "square",
        });
        edits.raise(brush(), 40);
        await edits.flattenAsync(brush(), 7, 0.8);
        await edits.smoothAsync(brush());
        edits.paint(brush(), "sand", 0.7);
        edits.lower(brush(), 9);
        edits.undo();
    }
    const cracks = levels.map((level) => countCracks(planet, level) + countCracks(planet, level, "paint sand"));
    expect(cracks).toEqual(levels.map(() => 0));

    const other = planetOf(hills(20, 30), small);
    await other.edits.loadAsync(await edits.saveAsync());
    for (const level of levels) {
        expect(Buffer.compare(...[planet, other].map((each) => Buffer.from(readAll(each, level, 2).buffer)))).toBe(0);
    }
});

test("at every level, aprons go on as the edited ground does, and flat ground is flat across a corner", async () => {
    const planet = planetOf(hills(20, 30), small);
    const { mapping } = planet._surface;
    const center = planet.lonLatToWorld(45, cornerLatitude);
    const wayTo = (x, y) => 1000 * Math.acos(Math.min(mapping.toWorld([x, y, 0], new Vector3()).dot(center) / 1e6, 1));
    await planet.edits.flattenAsync({ ...corner, radius: 1400, hardness: 1 }, 7);
    for (const level of [0, 1, 2, 3, 4]) {
        const heights = new Set();
        forEachSample(planet, level, 3, (height, x, y) => wayTo(x, y) < 900 && heights.add(height));
        expect([...heights]).toEqual([7]);
    }
    planet.edits.raise({ ...corner, radius: 900 }, 100);
    for (const level of [0, 1, 2]) {
        let error = 0;
        forEachSample(planet, level, 6, (height, x, y) => {
            const fade = 1 - wayTo(x, y) / 900;
            error = Math.max(error, fade > 0 ? Math.abs(height - 7 - 100 * fade ** 2 * (3 - 2 * fade)) : 0);
        });
        expect(error).toBeLessThan(0.04 * 4 ** level);
    }
});

test("each sample that an edit changes is announced, on other faces' aprons too", () => {
    const planet = planetOf(() => 0, small);
    const changes = [];
    planet._surface.source.onChange((box) => changes.push(box));
    for (const [longitude, latitude] of [
        [41, 30],
        [-100, -40],
        [20, 10],
        [45, cornerLatitude],
    ]) {
        changes.length = 0;
        planet.edits.raise({ longitude, latitude, radius: 30 }, 50);
        const faces = new Set();
        for (const level of levels) {
            const reach = 2 ** level - 1;
            forEachSample(planet, level, 12, (height, x, y, face) => {
                if (height !== 0) {
                    const isNear = ({ min, max }) =>
                        [x, y].every((at, i) => at + reach >= min[i] && at - reach < max[i]);
                    expect(changes.some(isNear)).toBe(true);
                    faces.add(face);
                }
            });
        }
        expect(faces.size).toBeGreaterThan(1);
        planet.edits.undo();
    }
});

test("a smoothing over a corner waits for all its faces, and later edits for it", async () => {
    let late;
    const [prompt, waiting] = [undefined, (source) => (late = new LateSource(source, 1))].map((wrap) =>
        planetOf(hills(20, 8), { ...small, wrap }),
    );
    const before = prompt.getHeightAtLonLat(45, cornerLatitude);
    await prompt.edits.smoothAsync({ ...corner, radius: 100 });
    expect(Math.abs(prompt.getHeightAtLonLat(45, cornerLatitude) - before)).toBeGreaterThan(0.1);
    void waiting.edits.smoothAsync({ ...corner, radius: 100 });
    [prompt, waiting].forEach(({ edits }) => edits.raise({ longitude: 45, latitude: 39, radius: 30 }, 50));
    late.open();
    await waiting.edits.whenAppliedAsync();
    expect(largestDifference(readAll(waiting), readAll(prompt))).toBe(0);
});

test("a hole over a corner lets rays through on each face, until it is filled", () => {
    const planet = planetOf(() => 0, small);
    const probes = [
        [44, 34],
        [46, 34],
        [45, 37],
        [45, 45],
    ];
    const isSolid = () =>
        probes.map((place) => {
            const from = planet.lonLatToWorld(...place, 10);
            const { hit } = planet.pickWithRay(new Ray(from, planet.getUp(from).negate(), 20));
            expect(planet.getHeightAtLonLat(...place) !== null).toBe(hit);
            return hit;
        });
    planet.edits.cutHole({ ...corner, radius: 60 });
    expect(isSolid()).toEqual([false, false, false, true]);
    planet.edits.fillHole({ ...corner, radius: 60 });
    expect(isSolid()).toEqual([true, true, true, true]);
    for (const [longitude, latitude] of places) {
        planet.edits.cutHole({ longitude, latitude, radius: 0 });
        expect(planet.getHeightAtLonLat(longitude, latitude)).toBeNull();
    }
});

test("edits that were saved before detail was added keep the edges' bits under new ones", async () => {
    const plain = planetOf(hills(20, 90), { radius: 1000, spacing: 26 });
    await plain.edits.flattenAsync({ ...corner, radius: 200, hardness: 0.5 }, 7);
    const wrap = (source) => CreateDetailedHeights(source, { levels: 1 });
    const planet = planetOf(hills(20, 90), { radius: 1000, spacing: 26, wrap });
    await planet.edits.loadAsync(await plain.edits.saveAsync());
    expect(await planet.getHeightAtLonLatAsync(45, cornerLatitude)).toBeCloseTo(7, 4);
    await planet.edits.smoothAsync({ ...corner, radius: 300 });
    await planet.retain(planet.lonLatToWorld(0, 0), 4000).whenReadyAsync();
    expect(countCracks(planet, 0)).toBe(0);
    expect(levels.map((level) => countCracks(planet, level, "offsets"))).toEqual(levels.map(() => 0));
});

test("a planet over a turned one's surface has its edits, and is not scaled", () => {
    const first = planetOf(() => 0, { ...small, isMoved: true });
    const second = planetOf(() => 0, { ...small, wrap: () => first.surface });
    first.edits.raise({ ...corner, radius: 50 }, 5);
    expect(second.getHeightAtLonLat(45, cornerLatitude)).toBeCloseTo(5, 5);
    expect(second.meshes[0].scaling.asArray()).toEqual([1, 1, 1]);
});

test("what a planet cannot take is refused with a cure", async () => {
    const [planet, terrain] = [planetOf(() => 0, small), terrainOf(roughHeights(6 * cells + 1, 4 * cells + 1))];
    expect(() => planet.edits.raise({ x: 1, z: 2, radius: 5 }, 1)).toThrow(
        /a longitude and a latitude, or .* y = undefined/,
    );
    expect(() => planet.edits.raise({ longitude: 1, radius: 5 }, 1)).toThrow(/latitude must be from -90 to 90/);
    expect(() => planet.edits.cutHole(null)).toThrow(/radius must be/);
    const rectangle = { x: 0, z: 0, columns: 1, rows: 1 };
    await expect(planet.edits.setHeightsAsync(rectangle, [1])).rejects.toThrow(/Use flattenAsync/);
    const [round, flat] = await Promise.all([planet, terrain].map(({ edits }) => edits.saveAsync()));
    await expect(terrain.edits.loadAsync(round)).rejects.toThrow(/for a ClipmapPlanet, not a ClipmapTerrain/);
    await expect(planet.edits.loadAsync(flat)).rejects.toThrow(/for a ClipmapTerrain, not a ClipmapPlanet/);
    const larger = planetOf(() => 0, { radius: 1050, spacing: 13 });
    await expect(larger.edits.loadAsync(round)).rejects.toThrow(/These edits are for heights of/);
    await expect(larger.edits.loadAsync(round)).rejects.toThrow(/radius of 1000 m, but this one's is 1050 m/);
    const coarser = planetOf(() => 0, { ...small, spacing: 30 });
    await expect(coarser.edits.loadAsync(round)).rejects.toThrow(/spacing of 12.3 m, but this one's is 24.5 m/);
});

test("a terrain refuses a planet's surface in a plain sentence", () => {
    expect(() => terrainOf(planetOf(() => 0, small).surface)).toThrow(/^These heights are a planet's/);
});

describe("a spline", () => {
    const around = (longitude, latitude, reach) =>
        [0, 2, 4].map((turn) => ({
            longitude: longitude + reach * Math.cos(turn),
            latitude: latitude + reach * Math.sin(turn),
        }));

    test("over a corner of the cube leaves no crack at any level, and loads to the same bits", async () => {
        const [planet, copy] = [0, 1].map(() => planetOf(hills(30, 90), small));
        const before = readAll(planet);
        const [first, , last] = around(45, cornerLatitude, 25);
        planet.edits.addSpline({ points: [first, { ...corner, height: 50 }, last], width: 60, maxGrade: 0.2 });
        planet.edits.addSpline({ points: around(45, cornerLatitude, 12), width: 30, closed: true });
        planet.edits.addSpline({ points: around(-135, -cornerLatitude, 9), width: 9, closed: true, filled: true });
        await copy.edits.loadAsync(await planet.edits.saveAsync());
        expect(planet.getHeightAtLonLat(45, cornerLatitude)).toBeCloseTo(50, 0);
        const site = [-2, 0, 2].map((step) => planet.getHeightAtLonLat(step - 135, step - cornerLatitude));
        expect(Math.max(...site) - Math.min(...site)).toBeLessThan(0.1);
        expect(levels.map((level) => countCracks(planet, level))).toEqual(levels.map(() => 0));
        expect(largestDifference(readAll(copy), readAll(planet))).toBe(0);
        planet.edits.clear();
        expect(largestDifference(readAll(planet), before)).toBe(0);
    });

    test("refuses a y beside a longitude, which would be no height", () => {
        const points = around(42, 30, 9).map((each) => ({ ...each, y: 9 }));
        const { edits } = planetOf(() => 0, small);
        expect(() => edits.addSpline({ points, width: 40 })).toThrow("points[0].height must be given in place of y");
    });

    test("tells of every sample that it changes, in the aprons too", () => {
        const planet = planetOf(() => 0, small);
        const boxes = [];
        planet._surface.source.onChange((box) => boxes.push(box));
        planet.edits.addSpline({ points: around(42, 30, 9).map((each) => ({ ...each, height: 9 })), width: 40 });
        let [changed, untold] = [0, 0];
        forEachSample(planet, 0, 12, (value, x, y) => {
            changed += value > 0;
            untold += value > 0 && !boxes.some((box) => box.contains(new Box().set(x, y, x + 1, y + 1)));
        });
        expect([changed > 500, untold]).toEqual([true, 0]);
    });

    test("is as wide in metres anywhere on a turned Earth", () => {
        const planet = planetOf(() => 100, { isMoved: true });
        for (const [longitude, latitude] of places) {
            const center = planet.lonLatToWorld(longitude, latitude);
            const ahead = planet
                .getUp(center)
                .cross(new Vector3(1, 2, 3))
                .normalize();
            const aside = planet.getUp(center).cross(ahead);
            const points = [-5000, 5000].map((way) => Object.assign(center.add(ahead.scale(way)), { height: 120 }));
            planet.edits.addSpline({ points, width: 40, falloff: 20 });
            const heights = [0, -17, 17, 30, 43].map((way) =>
                planet.getHeightAtLonLat(...planet.worldToLonLat(center.add(aside.scale(way))).slice(0, 2)),
            );
            expect(heights).toEqual([120, 120, 120, 110, 100].map((height) => expect.closeTo(height, 0)));
        }
        expect(() => planet.edits.addSpline({ points: [corner, { x: 1, z: 2 }], width: 4 })).toThrow(
            /points\[1\] .* a longitude and a latitude/,
        );
    });
});
