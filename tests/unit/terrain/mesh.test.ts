import { describe, expect, test } from "@jest/globals";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateDecal } from "@babylonjs/core/Meshes/Builders/decalBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateHeightsFromArray, CreateHeightsFromFunction, CreateSourceFromTiles } from "../../../src/index.js";
import { displace, gatedHeights, roughHeights, terrainOf } from "../../support/ground.js";
import { hills, places, planetOf } from "../../support/planetGround.js";

const vectorsOf = (mesh, kind) => {
    const values = mesh.getVerticesData(kind);
    return Array.from({ length: values.length / 3 }, (_, at) => Vector3.FromArray(values, 3 * at));
};
const turned = (mesh, vector) =>
    mesh.rotationQuaternion ? vector.applyRotationQuaternion(mesh.rotationQuaternion) : vector;
/** In the world, and in float64. */
const verticesOf = (mesh) => vectorsOf(mesh, "position").map((vertex) => turned(mesh, vertex).add(mesh.position));
const cornersOf = (mesh) => {
    const indices = mesh.getIndices();
    return Array.from({ length: indices.length / 3 }, (_, at) => [...indices.slice(3 * at, 3 * at + 3)]);
};
const trianglesOf = (mesh) => {
    const vertices = verticesOf(mesh);
    return cornersOf(mesh).map((corners) => {
        const [a, b, c] = corners.map((at) => vertices[at]);
        return {
            middle: a
                .add(b)
                .add(c)
                .scale(1 / 3),
            front: c.subtract(a).cross(b.subtract(a)).normalize(),
        };
    });
};
const worst = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
const errorOn = (terrain, mesh) =>
    worst(trianglesOf(mesh).map(({ middle: { x, y, z } }) => (terrain.getHeightAtCoordinates(x, z) ?? NaN) - y));
const rangeOf = (mesh, axis) => [Math.min, Math.max].map((pick) => pick(...verticesOf(mesh).map((at) => at[axis])));

/** The edges that only one triangle has, as pairs of vertices. */
function openEdgesOf(mesh) {
    const edges = cornersOf(mesh).flatMap(([a, b, c]) => [
        [a, b],
        [b, c],
        [c, a],
    ]);
    const names = new Set(edges.map(String));
    return edges.filter(([from, to]) => !names.has(`${to},${from}`));
}

describe("a terrain's mesh", () => {
    describe.each([false, true])("when right-handed is %s", (rightHanded) => {
        test.each([
            [2, 1.5, 0.5],
            [-2, 1.5, 0.5],
            [2, -1.5, 0.5],
            [-2, 1.5, -0.5],
        ])("has the queries' triangles, and faces up, under a scaling of %d, %d, %d", async (...scaling) => {
            const terrain = displace(terrainOf(roughHeights(65), { rightHanded }));
            terrain.scaling.fromArray(scaling);
            terrain.edits.raise({ x: 0, z: 4, radius: 6 }, 5);
            const mesh = await terrain.createMeshAsync({ x: -8.5, z: 1.5, width: 21, depth: 6 });
            expect([rangeOf(mesh, "x"), rangeOf(mesh, "z")]).toEqual([
                [-9, 13],
                [1.5, 7.5],
            ]);
            expect(mesh.getTotalIndices()).toBe(6 * 11 * 12);
            expect(errorOn(terrain, mesh)).toBeLessThan(1e-5);
            const tilts = trianglesOf(mesh).map(({ middle, front }) =>
                Vector3.Distance(front, terrain.getNormalAtCoordinates(middle.x, middle.z)),
            );
            expect(worst(tilts)).toBeLessThan(1e-4);
            const stock = CreateGround("stock", {}, terrain.getScene());
            expect([trianglesOf(stock)[0].front.y, stock.sideOrientation]).toEqual([1, mesh.sideOrientation]);
            expect(vectorsOf(mesh, "normal").every(({ y }) => y > 0)).toBe(true);
            const uvs = mesh.getVerticesData("uv");
            const slips = verticesOf(mesh).flatMap(({ x, z }, at) => [
                (x + 8.5) / 21 - uvs[2 * at],
                (z - 1.5) / 6 - uvs[2 * at + 1],
            ]);
            expect(worst(slips)).toBeLessThan(1e-6);
        });

        test("takes a decal, and is picked as the terrain is", async () => {
            const terrain = terrainOf(
                CreateHeightsFromFunction((x, z) => Math.sin(x / 2) + Math.cos(z / 3)),
                { rightHanded },
            );
            const mesh = await terrain.createMeshAsync({ x: 100, z: -60, width: 10, depth: 10 });
            const ray = new Ray(new Vector3(104.3, 50, -55.6), Vector3.Down());
            const { pickedPoint } = ray.intersectsMesh(mesh);
            expect(pickedPoint.y).toBeCloseTo(terrain.pickWithRay(ray).pickedPoint.y, 4);
            const size = new Vector3(4, 4, 8);
            const decal = CreateDecal("decal", mesh, {
                position: pickedPoint,
                normal: Vector3.Up(),
                size,
                cullBackFaces: true,
            });
            decal.bakeCurrentTransformIntoVertices();
            decal.rotationQuaternion = null;
            expect(rangeOf(decal, "x")).toEqual([expect.closeTo(102.3), expect.closeTo(106.3)]);
            expect(errorOn(terrain, decal)).toBeLessThan(1e-3);
        });
    });

    test("has the uvs of the rectangle, though an edge and a hole take some of it", async () => {
        const terrain = terrainOf(roughHeights(65));
        terrain.edits.cutHole({ x: 20, z: 2, radius: 4, shape: "square" });
        const mesh = await terrain.createMeshAsync({ x: 20, z: 0, width: 40, depth: 4 });
        const uvs = mesh.getVerticesData("uv");
        const slips = verticesOf(mesh).flatMap(({ x, z }, at) => [
            (x - 20) / 40 - uvs[2 * at],
            z / 4 - uvs[2 * at + 1],
        ]);
        expect(rangeOf(mesh, "x")).toEqual([24, 32]);
        expect(worst(slips)).toBeLessThan(1e-6);
    });

    test("has the ground's normals, which are the same on both sides of two pieces' border", async () => {
        const terrain = terrainOf(CreateHeightsFromFunction((x, z) => (x * x) / 20 + z / 2));
        for (const x of [0, 4]) {
            const mesh = await terrain.createMeshAsync({ x, z: 0, width: 4, depth: 4 });
            const wanted = verticesOf(mesh).map(({ x }) => new Vector3(-x / 10, 1, -0.5).normalize());
            expect(
                worst(vectorsOf(mesh, "normal").map((normal, at) => Vector3.Distance(normal, wanted[at]))),
            ).toBeLessThan(1e-5);
        }
    });

    test("leaves out holes, and at a coarse level each cell that has one", async () => {
        const terrain = terrainOf(roughHeights(65));
        terrain.edits.cutHole({ x: -3, z: 2, radius: 2, shape: "square" });
        const piece = { x: -8, z: -8, width: 16, depth: 16 };
        const mesh = await terrain.createMeshAsync(piece);
        expect([mesh.getTotalIndices() / 6, mesh.getTotalVertices()]).toEqual([16 * 16 - 16, 17 * 17 - 9]);
        expect(errorOn(terrain, mesh)).toBeLessThan(1e-5);
        expect((await terrain.createMeshAsync({ ...piece, level: 2 })).getTotalIndices() / 6).toBe(16 - 2);
        expect((await terrain.createMeshAsync({ x: -4, z: 1, width: 2, depth: 2 })).getTotalVertices()).toBe(0);
    });

    test.each([0, 3, 9])("ends at the terrain's edges at level %d", async (level) => {
        const ramp = Float32Array.from({ length: 44 * 30 }, (_, at) => (at % 44) + 3 * Math.floor(at / 44));
        const terrain = terrainOf(CreateHeightsFromArray(ramp, { width: 44, height: 30 }));
        const mesh = await terrain.createMeshAsync({ x: -1e6, z: -1e6, width: 2e6, depth: 2e6, level });
        expect([rangeOf(mesh, "x"), rangeOf(mesh, "z")]).toEqual([
            [-21.5, 21.5],
            [-14.5, 14.5],
        ]);
        expect(errorOn(terrain, mesh)).toBeLessThan(1e-3);
    });

    test("keeps its precision 10,000 km out", async () => {
        const terrain = terrainOf(CreateHeightsFromFunction((x, z) => Math.sin(3 * x) + Math.cos(z), { spacing: 0.1 }));
        const mesh = await terrain.createMeshAsync({ x: 1e7 + 0.33, z: -1e7, width: 2, depth: 2 });
        expect(errorOn(terrain, mesh)).toBeLessThan(1e-5);
        expect(mesh.getWorldMatrix().getTranslation().asArray()).toEqual(mesh.position.asArray());
    });

    test("waits for the finest tiles, and for the edits that were called before it", async () => {
        const { heights, open } = gatedHeights((x, z, level) => (level ? 0 : 4 * Math.sin(x * z)));
        const [terrain, other] = [terrainOf(heights), terrainOf(heights)];
        other.edits.raise({ x: 5, z: 5, radius: 5 }, 30);
        const [piece, saved] = [{ x: 0, z: 0, width: 20, depth: 20 }, await other.edits.saveAsync()];
        const { readable, writable } = new TransformStream();
        void terrain.edits.loadAsync(readable);
        const pending = terrain.createMeshAsync(piece);
        piece.x = 1000;
        setTimeout(open, 20);
        setTimeout(() => new Blob([saved]).stream().pipeTo(writable), 150);
        const mesh = await pending;
        expect(rangeOf(mesh, "y")[1]).toBeGreaterThan(25);
        expect(errorOn(terrain, mesh)).toBeLessThan(1e-4);
    });

    test("is built in many tasks, and has all of an edit that is made between two", async () => {
        let count = 0;
        const slow = () => {
            for (const end = performance.now() + 0.003; performance.now() < end;);
            if (++count === 5000) {
                setTimeout(() => terrain.edits.raise({ x: 60, z: 60, radius: 70, shape: "square", hardness: 1 }, 7));
            }
            return 0;
        };
        const terrain = terrainOf(CreateHeightsFromFunction(slow));
        const mesh = await terrain.createMeshAsync({ x: 0, z: 0, width: 120, depth: 120 });
        expect(rangeOf(mesh, "y")).toEqual([7, 7]);
    });

    test("fails with a tile that does, and when the terrain is disposed, and leaves nothing behind", async () => {
        const piece = { x: 0, z: 0, width: 20, depth: 20 };
        const broken = terrainOf(CreateSourceFromTiles(async () => new Float32Array(3), { tileSize: 16 }));
        await expect(broken.createMeshAsync(piece)).rejects.toThrow(/tile/i);
        expect(broken.getScene().meshes).toHaveLength(1);

        const { heights } = gatedHeights(() => 0);
        const terrain = terrainOf(heights);
        const pending = terrain.createMeshAsync(piece);
        setTimeout(() => terrain.dispose(), 30);
        await expect(pending).rejects.toThrow(/"terrain" was disposed/);
        await expect(terrain.createMeshAsync(piece)).rejects.toThrow(/was disposed/);
        expect([terrain.getScene().meshes.length, heights.pendingTiles]).toEqual([0, 0]);
    });

    test.each([
        [undefined, /^x must be a finite number/],
        [{ x: 0, z: 0, width: 5, height: 5 }, /^A mesh has no option "height". It takes x, z, width, depth, level.$/],
        [{ x: 0, z: 0, width: 5 }, /^depth must be a number above 0/],
        [{ x: 0, z: 0, width: -5, depth: 5 }, /^width must be a number above 0/],
        [{ x: 0, z: 0, width: 5, depth: 5, level: 0.5 }, /^level must be a whole number/],
        [
            { x: -1000, z: 0, width: 2049, depth: 5 },
            /^level must be 2 or more .* at most 1024 cells a side, but it is 0/,
        ],
        [{ x: 1100, z: 0, width: 5, depth: 5 }, /outside the terrain, which has x -1100 to 1100 and z -4 to 4/],
    ])("refuses %j", async (options, message) => {
        await expect(terrainOf(roughHeights(2201, 9)).createMeshAsync(options)).rejects.toThrow(message);
    });
});

describe.each([false, true])("a planet's mesh, when right-handed is %s", (rightHanded) => {
    test.each(places)("is the queries' ground around %d, %d, in one piece", async (longitude, latitude) => {
        const planet = planetOf(hills(30, 20), { spacing: 4, rightHanded, isMoved: true });
        planet.edits.raise({ longitude, latitude, radius: 20 }, 9);
        const mesh = await planet.createMeshAsync({ longitude, latitude, width: 80, depth: 40 });
        const errors = trianglesOf(mesh).flatMap(({ middle, front }) => {
            const [east, north, height] = planet.worldToLonLat(middle);
            return [
                planet.getHeightAtLonLat(east, north) - height,
                Vector3.Distance(front, planet.getNormalAtLonLat(east, north)),
            ];
        });
        expect(worst(errors)).toBeLessThan(1e-4);
        const normals = vectorsOf(mesh, "normal").map((normal) => turned(mesh, normal));
        const fronts = trianglesOf(mesh);
        expect(cornersOf(mesh).every(([at], index) => normals[at].dot(fronts[index].front) > 0.9)).toBe(true);

        // Its own x is east and its y up, and it is open only just beyond the rectangle.
        const local = vectorsOf(mesh, "position");
        const beyond = openEdgesOf(mesh).map(([at]) =>
            Math.max(Math.abs(local[at].x) - 40, Math.abs(local[at].z) - 20),
        );
        expect([Math.min(...beyond) > -0.6, Math.max(...beyond) < 8]).toEqual([true, true]);
    });

    test("has holes across an edge, and can be the whole body", async () => {
        const planet = planetOf(hills(30, 200), { radius: 1000, spacing: 8, rightHanded });
        const whole = { x: 5, y: 6, z: 7, width: 1e4, depth: 1e4, level: 4 };
        const globe = await planet.createMeshAsync(whole);
        expect([globe.getTotalIndices() / 6, openEdgesOf(globe)]).toEqual([6 * 16 * 16, []]);

        const place = { longitude: 45, latitude: 3 };
        planet.edits.cutHole({ ...place, radius: 20 });
        const mesh = await planet.createMeshAsync({ ...place, width: 100, depth: 100 });
        const ways = trianglesOf(mesh).map(({ middle }) => {
            const [longitude, latitude] = planet.worldToLonLat(middle);
            return Vector3.Distance(planet.lonLatToWorld(longitude, latitude), planet.lonLatToWorld(45, 3));
        });
        expect(Math.abs(Math.min(...ways) - 20)).toBeLessThan(3);
    });
});

test.each([4, 5, 24])("at level %i, a terrain's far corner is drawn back onto its twisted ground", async (level) => {
    const data = Float32Array.from({ length: 21 * 21 }, (_, at) => ((at % 21) * (20 - Math.floor(at / 21))) / 10);
    const terrain = terrainOf(CreateHeightsFromArray(data, { width: 21, height: 21 }));
    const mesh = await terrain.createMeshAsync({ x: -10, z: -10, width: 20, depth: 20, level });
    expect(vectorsOf(mesh, "position").at(-1).asArray()).toEqual([10, expect.closeTo(40, 3), 10]);
});

test.each([() => terrainOf(roughHeights(65)), () => planetOf(() => 0, { spacing: 4 })])(
    "a Vector3 can be spread into a mesh's options: %#",
    async (create) => {
        const [ground, size] = [create(), { width: 9, depth: 9 }];
        const spread = await ground.createMeshAsync({ ...new Vector3(5, 6, 7), ...size });
        const plain = await ground.createMeshAsync({ x: 5, y: 6, z: 7, ...size });
        expect(spread.position.asArray()).toEqual(plain.position.asArray());
    },
);

test("a planet refuses a mesh with no place, an unknown option or too many cells", async () => {
    const planet = planetOf(() => 0, { spacing: 4 });
    await expect(planet.createMeshAsync({ x: 0, z: 0, width: 9, depth: 9 })).rejects.toThrow(
        /mesh must have a longitude/,
    );
    const place = { longitude: 0, latitude: 0, width: 9, depth: 9 };
    await expect(planet.createMeshAsync({ ...place, lod: 1 })).rejects.toThrow('no option "lod". It takes longitude');
    const large = { longitude: 0, latitude: 0, width: 1e5, depth: 9 };
    await expect(planet.createMeshAsync(large)).rejects.toThrow(/^level must be \d or more/);
});
