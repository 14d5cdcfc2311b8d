import "@babylonjs/core/Materials/standardMaterial.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { describe, expect, jest, test } from "@jest/globals";
import { Ground } from "../../../src/core/scatter/ground.js";
import { ClipmapTerrain, CreateHeightsFromFunction, TerrainScatter } from "../../../src/index.js";
import { displace, gatedHeights, terrainOf } from "../../support/ground.js";
import { nullScene } from "../../support/nullScene.js";
import { cornerLatitude, hills, planetOf, randomDirection } from "../../support/planetGround.js";
import { seeded } from "../../support/random.js";

const waves = () => CreateHeightsFromFunction((x, z) => 4 * Math.sin(x / 9) * Math.cos(z / 13));
const flat = () => CreateHeightsFromFunction(() => 0);
const serverTerrain = (heights) => new ClipmapTerrain("terrain", nullScene({ hasCamera: false }), { heights });

/** A trunk 4 high, and a crown to one side of it. */
function createTree(scene) {
    const trunk = CreateCylinder("trunk", { height: 4, diameter: 0.8, tessellation: 5 }, scene);
    trunk.position.y = 2;
    trunk.bakeCurrentTransformIntoVertices();
    Object.assign(CreateBox("crown", { width: 3, height: 1, depth: 1.5 }, scene), { parent: trunk }).position.set(
        1,
        4,
        0,
    );
    return trunk;
}

function forestOn(terrain, options) {
    const mesh = createTree(terrain.getScene());
    const scatter = new TerrainScatter("trees", terrain, { mesh, density: 0.02, range: 100, ...options });
    mesh.setEnabled(false);
    return { scatter, mesh };
}

/** Babylon's own pick of the model, stood in the place of each instance in turn. Counts from the ray's origin, for precision. */
function bruteForce(ray, instances, mesh, terrain) {
    const local = new Ray(Vector3.Zero(), ray.direction, ray.length);
    const ground = terrain.pickWithRay(ray);
    let best = { distance: ground.hit ? ground.distance : Infinity };
    for (const { id, position, rotationQuaternion, scale } of instances) {
        Object.assign(mesh, { position: position.subtract(ray.origin), rotationQuaternion }).scaling.setAll(scale);
        for (const part of mesh.position.cross(ray.direction).length() < 6 * scale
            ? [mesh, ...mesh.getChildMeshes()]
            : []) {
            part.computeWorldMatrix(true);
            const inPart = Ray.Transform(local, part.getWorldMatrix().clone().invert());
            const hit = part.intersects(Object.assign(inPart, { epsilon: 0 }));
            if (hit.hit && hit.distance < best.distance) {
                const normals = [true, false].map((isSmooth) =>
                    Object.assign(hit, { ray: local }).getNormal(true, isSmooth),
                );
                best = { id, distance: hit.distance, normals, uv: hit.getTextureCoordinates() };
            }
        }
    }
    return best;
}

const small = { radius: 1000, spacing: 1 };
const onPlanet = (place, options) => () => {
    const planet = planetOf(hills(5, 10), options);
    return [planet, planet.lonLatToWorld(...place, 0)];
};

describe("a ray hits what Babylon's picks of ordinary meshes hit", () => {
    test.each([
        ["on a server", () => [serverTerrain(waves()), new Vector3(5e4, 0, -300)], {}],
        ["on a moved and stretched terrain", () => [displace(terrainOf(waves())), new Vector3(0, -20, 0)], { lean: 1 }],
        [
            "in a right-handed scene",
            () => [terrainOf(waves(), { rightHanded: true }), Vector3.Zero()],
            { slope: [0, 15] },
        ],
        ["over a turned planet's corner", onPlanet([45, cornerLatitude], { ...small, isMoved: true }), {}],
        ["over a right-handed planet's edge", onPlanet([45, 0], { ...small, rightHanded: true }), { lean: 0.5 }],
        ["on an Earth", onPlanet([10, 50], { isLarge: true }), {}],
    ])("%s", (_, create, options) => {
        const [terrain, center] = create();
        const { scatter, mesh } = forestOn(terrain, options);
        const random = seeded(3);
        const up = terrain.getUp?.(center) ?? Vector3.Up();
        const near = (reach, height) => {
            const way = randomDirection(random).scale(reach);
            return center.add(way).add(up.scale(height - way.dot(up)));
        };
        scatter.getInstances(center, 30).forEach(({ id }, at) => at % 4 === 0 && scatter.removeInstance(id));
        for (let count = 0; count < 8; count++) {
            const rotationQuaternion = Quaternion.FromEulerAngles(count, 2 * count, 0);
            scatter.addInstance({ position: near(30, 0), rotationQuaternion, scale: 0.5 + count / 3 });
        }
        const instances = scatter.getInstances(center, 180);
        const counts = { generated: 0, added: 0, none: 0 };
        for (let count = 0; count < 150; count++) {
            const origin = near(40, random.between(4, count % 3 ? 8 : 60));
            const ray = new Ray(origin, near(40, random.between(0, 6)).subtract(origin).normalize(), 110);
            const expected = bruteForce(ray, instances, mesh, terrain);
            const found = scatter.pickWithRay(ray);
            expect([found.hit, found.instance?.id]).toEqual([!!expected.id, expected.id]);
            counts[expected.id ? (expected.id.includes(",") ? "generated" : "added") : "none"]++;
            if (found.hit) {
                expect(found.distance).toBeCloseTo(expected.distance, 2);
                expect(
                    Vector3.Distance(found.pickedPoint, origin.add(ray.direction.scale(found.distance))),
                ).toBeLessThan(1e-6);
                expect(Math.abs(found.getNormal(true).dot(expected.normals[0]))).toBeCloseTo(1, 3);
                expect(Math.abs(found.getNormal(true, false).dot(expected.normals[1]))).toBeCloseTo(1, 3);
                expect(found.getNormal(true).dot(ray.direction)).toBeLessThanOrEqual(0);
                expect(found.getTextureCoordinates().subtract(expected.uv).length()).toBeLessThan(0.01);
                expect(found.instance).toEqual(scatter.getInstanceById(expected.id));
            }
        }
        expect(Math.min(counts.generated / 15, counts.added / 2, counts.none / 15)).toBeGreaterThanOrEqual(1);
    });
});

/** Straight down at an instance's trunk. */
const downAt = ({ position }, height = 50) => new Ray(position.add(new Vector3(0, height, 0)), Vector3.Down());

describe("scatter.pickWithRay", () => {
    test("hits from orbit, and nothing on the planet's far side", () => {
        const planet = planetOf(() => 0, { isLarge: true });
        const { scatter } = forestOn(planet);
        const [tree] = scatter.getInstances(planet.lonLatToWorld(30, 45, 0), 40);
        const up = planet.getUp(tree.position);
        const ray = new Ray(tree.position.add(up.scale(2e7)), up.negate(), 4e7);
        expect(scatter.pickWithRay(ray).instance.id).toBe(tree.id);
        scatter.removeInstance(tree.id);
        expect(scatter.pickWithRay(ray).hit).toBe(false);
    });

    test("asks the ground about a thousandth of three million trees along 10 km, and hits the last", () => {
        const terrain = serverTerrain(flat());
        const { scatter } = forestOn(terrain, { density: 0.01, range: 10000 });
        const id = scatter.addInstance({ position: new Vector3(7000, 0, 7000), scale: 3 });
        const reads = jest.spyOn(terrain._surface, "findAt");
        const judged = jest.spyOn(Ground.prototype, "shareAt");
        expect(scatter.pickWithRay(new Ray(new Vector3(0, 8, 0), new Vector3(1, 0, 1).normalize())).instance.id).toBe(
            id,
        );
        expect([reads.mock.calls.length < 1000, judged.mock.calls.length]).toEqual([true, 0]);
        judged.mockRestore();
    });

    test("follows a ray with no length over the range, and one with a length to its end", () => {
        const { scatter } = forestOn(serverTerrain(flat()), { height: [5, 6] });
        scatter.addInstance({ position: new Vector3(101, 0, 0) });
        const hits = (x, length) => scatter.pickWithRay(new Ray(new Vector3(x, 1, 0), Vector3.Right(), length)).hit;
        expect([hits(0), hits(2), hits(-900, 1100), hits(-900, 1000)]).toEqual([false, true, true, false]);
    });

    test("reads the finest level at hand, as a distant tree is drawn", async () => {
        const { heights, open } = gatedHeights((x, z, level) => (level ? 3 : 0));
        const terrain = terrainOf(heights);
        const [tree] = forestOn(terrainOf(flat())).scatter.getInstances(Vector3.Zero(), 20);
        const { scatter } = forestOn(terrain, { height: [-1, 5] });
        expect(scatter.pickWithRay(downAt(tree)).hit).toBe(false);
        const lease = scatter._instances.placer.needs.lease(1);
        lease.hold({ min: [-30, -30], max: [30, 30] });
        await new Promise((resolve) => setTimeout(resolve, 100));
        expect(scatter.pickWithRay(downAt(tree)).instance.position.y).toBe(3);
        open();
        await terrain.retain(tree.position, 5).whenReadyAsync();
        expect(scatter.pickWithRay(downAt(tree)).instance).toEqual(tree);
    });

    test("misses with a ray that goes nowhere, and refuses what is no ray", () => {
        const { scatter } = forestOn(terrainOf(flat()));
        const rays = [new Ray(Vector3.Up(), Vector3.Zero()), new Ray(new Vector3(NaN, 1, 0), Vector3.Right())];
        expect(rays.map((ray) => scatter.pickWithRay(ray).hit)).toEqual([false, false]);
        expect(() => scatter.pickWithRay(Vector3.Up())).toThrow("ray must be a Ray");
    });
});

describe("the scene's picks", () => {
    test("hit instances with no camera, and a hill hides them even if it is not pickable", () => {
        const terrain = serverTerrain(flat());
        const { scatter } = forestOn(terrain, { height: [50, 60] });
        const id = scatter.addInstance({ position: new Vector3(40, 0, 0) });
        const pick = () => terrain.getScene().pickWithRay(new Ray(new Vector3(0, 1, 0), Vector3.Right()));
        const { instance, pickedMesh, scatter: owner } = pick();
        expect([instance.id, pickedMesh === scatter.meshes[0], owner === scatter]).toEqual([id, true, true]);
        terrain.edits.raise({ x: 20, z: 0, radius: 8 }, 5);
        expect([pick().pickedMesh === terrain.meshes[0], pick().instance]).toEqual([true, undefined]);
        terrain.meshes[0].isPickable = false;
        expect(pick().hit).toBe(false);
    });

    test("pass through grass, and through a scatter that is not pickable or not shown, whatever the predicate", () => {
        const terrain = terrainOf(flat());
        const { scatter, mesh } = forestOn(terrain, { density: 2, range: 20, clumping: 0 });
        const ray = downAt(scatter.getInstances(Vector3.Zero(), 2)[0]);
        const hits = () =>
            terrain
                .getScene()
                .multiPickWithRay(ray, (each) => each !== mesh && each.parent !== mesh)
                .map(({ pickedMesh }) => pickedMesh.name);
        expect([scatter.isPickable, hits(), scatter.pickWithRay(ray).hit]).toEqual([false, ["terrain"], true]);
        scatter.isPickable = true;
        expect(hits()).toEqual(["terrain", "trees trunk"]);
        terrain.setEnabled(false);
        expect(hits()).toEqual(["terrain"]);
        expect(forestOn(terrain, { isPickable: false }).scatter.isPickable).toBe(false);
        expect(() => forestOn(terrain, { isPickable: 0 })).toThrow("isPickable must be true or false");
    });

    test("on a GPU, hit only what shows from the focus", async () => {
        const terrain = terrainOf(flat());
        terrain.focus = new Vector3(500, 0, 0);
        const { scatter } = forestOn(terrain, { thinFrom: 30 });
        await scatter.whenSettledAsync();
        const engine = terrain.getScene().getEngine();
        const shareHit = (from, to) => {
            const all = scatter
                .getInstances(terrain.focus, to)
                .filter(({ position }) => Vector3.Distance(position, terrain.focus) > from);
            return (
                all.filter(
                    (tree) =>
                        terrain.getScene().pickWithRay(downAt(tree)).instance?.id ===
                        scatter.pickWithRay(downAt(tree)).instance.id,
                ).length / all.length
            );
        };
        engine._gl = {};
        const shares = [shareHit(0, 30), shareHit(35, 45), shareHit(100, 110)];
        delete engine._gl;
        expect(shares).toEqual([1, expect.closeTo(0.33, 0.5), 0]);
    });
});
