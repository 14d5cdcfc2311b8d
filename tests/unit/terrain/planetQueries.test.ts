import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { GroundTarget } from "../../../src/core/groundTarget.js";
import { cornerLatitude, firstHit, hills, LateSource, places, planetOf } from "../../support/planetGround.js";
import { randomDirection, trianglesNear } from "../../support/planetGround.js";
import { seeded } from "../../support/random.js";

const near = (vector, digits) => vector.asArray().map((value) => expect.closeTo(value, digits));
const rayTo = (from, to) => new Ray(from, to.subtract(from).normalize());

describe.each([
    ["a small planet with wide cells", hills(20, 30), { radius: 1000, spacing: 30, isMoved: true }, 25],
    ["an Earth with cells of 2 km", hills(900, 2000), { spacing: 2500, rightHanded: true, isMoved: true }, 2400],
    ["an Earth with cells of 1 m", hills(2, 2), { spacing: 1.3 }, 1.2],
])("on %s", (_, sample, options, cell) => {
    const tolerance = 1e-6 * cell + 1e-6;

    test("heights and normals are those of the drawn triangles", () => {
        const planet = planetOf(sample, options);
        const random = seeded(1);
        for (const place of places) {
            const middle = planet.lonLatToWorld(...place);
            const triangles = trianglesNear(planet, middle, 3);
            for (let count = 0; count < 30; count++) {
                const spot = middle.add(randomDirection(random).scale(count && random() * cell));
                const [longitude, latitude] = planet.worldToLonLat(spot);
                const from = planet.lonLatToWorld(longitude, latitude, 3 * cell);
                const up = planet.getUp(from);
                const { distance, normal } = firstHit(triangles, from, up.negate());
                const height = planet.getHeightAtLonLat(longitude, latitude);
                expect(Math.abs(3 * cell - distance - height)).toBeLessThan(tolerance);
                if (count > 0) {
                    const outward = normal.scale(Math.sign(normal.dot(up)));
                    expect(planet.getNormalAtLonLat(longitude, latitude).asArray()).toEqual(near(outward, 5));
                }
            }
        }
    });

    test("rays meet the first of the drawn triangles, with a sea and without", () => {
        const planet = planetOf(sample, options);
        const random = seeded(2);
        let hits = 0;
        for (const [place, seaLevel] of places.flatMap((place) => [null, 0].map((sea) => [place, sea]))) {
            planet.seaLevel = seaLevel;
            const middle = planet.lonLatToWorld(...place);
            const triangles = trianglesNear(planet, middle, 9);
            for (let count = 0; count < 25; count++) {
                const [from, to] = [0, 1].map(() => middle.add(randomDirection(random).scale(2 * cell)));
                const ray = Object.assign(rayTo(from, to), { length: 4 * cell });
                const { distance } = firstHit(triangles, from, ray.direction);
                const pick = planet.pickWithRay(ray);
                expect(pick.hit).toBe(distance < ray.length);
                expect(pick.hit ? Math.abs(pick.distance - distance) : 0).toBeLessThan(20 * tolerance);
                hits += pick.hit;
            }
        }
        expect(hits).toBeGreaterThan(150);
    });
});

test("rays from orbit and along the horizon end on the ground, after few samples", () => {
    let samples = 0;
    const [mountains, bumps] = [hills(3000, 9000), hills(3, 10)];
    const planet = planetOf((...point) => (samples++, mountains(...point) + bumps(...point)), { isLarge: true });
    const random = seeded(3);
    for (const place of places) {
        const target = planet.lonLatToWorld(...place, planet.getHeightAtLonLat(...place) - 1);
        const up = planet.getUp(target);
        const level = up.cross(randomDirection(random)).normalize();
        for (const way of [up.scale(2e7), up.add(level).scale(2e7), level.scale(2e7), level.scale(3e5)]) {
            samples = 0;
            const ray = rayTo(target.add(way), target);
            const { pickedPoint, distance } = planet.getScene().pickWithRay(ray);
            expect(samples).toBeLessThan(30_000);
            const clearanceOf = (point) => {
                const [longitude, latitude, height] = planet.worldToLonLat(point);
                return height - planet.getHeightAtLonLat(longitude, latitude);
            };
            expect(Math.abs(clearanceOf(pickedPoint))).toBeLessThan(1e-5);
            const before = Array.from({ length: 100 }, (_, at) => ray.direction.scale(distance - 1.13 ** at));
            expect(Math.min(...before.map((step) => clearanceOf(ray.origin.add(step))))).toBeGreaterThan(0);
        }
    }
    samples = 0;
    expect(planet.pickWithRay(new Ray(new Vector3(2e7, 6.39e6, 0), new Vector3(-1, 0, 0))).hit).toBe(false);
    expect(samples).toBeLessThan(30_000);
});

test.each([null, 800])("a long lens finds the ground, or a sea at %s, and nothing beside the planet", (seaLevel) => {
    const planet = planetOf(() => 500, { isMoved: true, seaLevel });
    const target = new GroundTarget(planet._surface.query, planet._surface.mapping);
    const depthAlong = ({ origin, direction }) => {
        const pointToRef = (u, v, depth, result) => {
            const { x, y, z } = origin.add(direction.scale(depth));
            return Object.assign(result, { x, y, z });
        };
        return target.depthAt({ near: 0, far: Infinity, halfHeightAt: (depth) => depth / 1e5, pointToRef }, 0, 0);
    };
    const ray = rayTo(planet.lonLatToWorld(20, 10, 4e6), planet.lonLatToWorld(50, 40));
    expect(Math.abs(depthAlong(ray) - planet.pickWithRay(ray).distance)).toBeLessThan(5);
    expect(depthAlong(rayTo(ray.origin, planet.lonLatToWorld(90, 40, 4e6)))).toBeNaN();
});

test("a ray that is not one hits nothing", () => {
    const planet = planetOf(() => 0, { radius: 1000 });
    const from = new Vector3(2000, 0, 0);
    const rays = [new Ray(from, Vector3.Zero()), new Ray(new Vector3(NaN), from), new Ray(from, new Vector3(NaN))];
    expect(rays.map((ray) => planet.pickWithRay(ray).hit)).toEqual([false, false, false]);
});

test("a pick's normal is in the world or in the planet's own axes", () => {
    const planet = planetOf(() => 0, { radius: 1000, isMoved: true });
    const pick = planet.pickWithRay(rayTo(planet.lonLatToWorld(0, 0, 50), planet.position));
    planet.meshes[0].computeWorldMatrix(true);
    expect(pick.getNormal(true).asArray()).toEqual(near(planet.getUp(pick.pickedPoint), 2));
    expect(pick.getNormal(false).asArray()).toEqual(near(Vector3.Right(), 2));
});

test("while heights are late, rays meet the ellipsoid and then a coarse level, and promises wait", async () => {
    let late;
    const wrap = (source) => (late = new LateSource(source, 99));
    const planet = planetOf((x, y, z, spacing) => (spacing > 2 ? 500 : 700), { wrap });
    const ray = rayTo(planet.lonLatToWorld(40, 30, 2e7), planet.lonLatToWorld(45, cornerLatitude));
    const answers = () => [
        planet.getHeightAtLonLat(45, cornerLatitude),
        planet.getLevelAtLonLat(45, cornerLatitude),
        planet.worldToLonLat(planet.pickWithRay(ray).pickedPoint)[2],
    ];
    const promises = [planet.getHeightAtLonLatAsync(45, cornerLatitude), planet.getNormalAtLonLatAsync(0, 90)];
    expect(answers()).toEqual([null, null, expect.closeTo(0, 5)]);
    late.open(20);
    expect(answers()).toEqual([500, 20, expect.closeTo(500, 5)]);
    late.open();
    expect(answers()).toEqual([expect.closeTo(700, 5), 0, expect.closeTo(700, 5)]);
    const [height, normal] = await Promise.all(promises);
    expect([height, normal.z]).toEqual([expect.closeTo(700, 5), expect.closeTo(1, 5)]);
    await expect(planet.getHeightAtLonLatAsync(0, 91)).rejects.toThrow(/latitude must be from -90 to 90/);
});

test("a retention holds all within its radius, on each face, and little more", async () => {
    let late;
    const planet = planetOf(() => 0, { isMoved: true, wrap: (source) => (late = new LateSource(source, 1)) });
    const { mapping } = planet._surface;
    const random = seeded(4);
    const target = planet.lonLatToWorld(0, 0);
    const retention = planet.retain(target, 50);
    for (const place of places) {
        planet.lonLatToWorld(...place, 0, target);
        expect(retention.isReady).toBe(false);
        const boxes = [...late.leases].flatMap(({ level, box }) => (level || box.isEmpty ? [] : box));
        expect(boxes.reduce((sum, box) => sum + box.cellCount, 0)).toBeLessThan(3 * (100 / mapping.cellSize) ** 2);
        for (let count = 0; count < 50; count++) {
            const level = planet.getUp(target).cross(randomDirection(random)).normalize();
            const cell = planet._surface.cellAt(mapping.toMap(target.add(level.scale(50))));
            expect(boxes.some((box) => box.contains(cell))).toBe(true);
        }
    }
    const ready = retention.whenReadyAsync();
    late.open();
    await ready;
    expect(retention.isReady).toBe(true);
});

test("a position that is no finite vector is refused", () => {
    const planet = planetOf(() => 0, { radius: 2000 });
    for (const position of [1, undefined, [1, 2, 3], { x: 1, z: 2 }, { x: 1, y: NaN, z: 2 }, { x: "1", y: 2, z: 3 }]) {
        expect(() => planet.worldToLonLat(position)).toThrow(/position must be a finite Vector3/);
        expect(() => planet.getUp(position)).toThrow(/position must be a finite Vector3/);
    }
});
