import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ClipmapPlanet, OpenVectorsAsync } from "../../../src/index.js";
import { Cube } from "../../../src/core/planet/cube.js";
import { lonLatToUp } from "../../../src/core/planet/ellipsoid.js";
import { vectorJobs } from "../../../src/sources/vectors/runner.js";
import { displace, terrainOf } from "../../support/ground.js";
import { nullScene } from "../../support/nullScene.js";
import { box, loadAsync, untilAsync, watch, wholeLevel } from "../../support/sources.js";
import { collection, feature, globe, layAsync, ownStyle, plain, rectangle } from "../../support/vectors.js";

afterEach(() => jest.restoreAllMocks());

const openAsync = (features, options = { coordinates: "world" }) =>
    OpenVectorsAsync(collection(...features), { style: ownStyle, ...options });

describe("picking", () => {
    const features = [
        feature("Polygon", [rectangle(-20, 0, 20, 30), rectangle(5, 5, 15, 15)], {}, "park"),
        feature(
            "LineString",
            [
                [-30, 20],
                [30, 20],
            ],
            { width: 4 },
            "road",
        ),
        feature("Point", [0, 20], { width: 2, order: -1 }, "drain"),
        feature("Point", [0, 20], { isVisible: false }, "hidden"),
        feature(
            "LineString",
            [
                [-30, -20],
                [30, -20],
            ],
            { width: "10px" },
            "trail",
        ),
    ];
    const idsAsync = async (vectors, ...pick) => (await vectors.pickAsync(...pick)).map(({ id }) => id);

    test.each([false, true])(
        "finds features topmost first on a moved terrain (right-handed: %s)",
        async (rightHanded) => {
            const vectors = await openAsync(features);
            const terrain = displace(terrainOf(plain(64), { rightHanded }));
            terrain.addOverlay("vectors", vectors);
            await terrain.whenSettledAsync();
            const atAsync = (x, z) => {
                const ray = new Ray(new Vector3(3 + 2 * x, 50, 5.5 + z / 2), Vector3.Down());
                return idsAsync(vectors, terrain, terrain.pickWithRay(ray), { tolerance: 0 });
            };
            expect(await atAsync(0, 20)).toEqual(["road", "park", "drain"]);
            expect(await atAsync(25, 21.9)).toEqual(["road"]);
            expect(await atAsync(25, 22.1)).toEqual([]);
            expect(await atAsync(10, 10)).toEqual([]);
            expect(await atAsync(-10, 10)).toEqual(["park"]);
            expect(await atAsync(500, 0)).toEqual([]);
        },
    );

    test("widths in pixels and the tolerance follow the camera, and near misses come last", async () => {
        const vectors = await openAsync(features);
        const terrain = terrainOf(plain(64));
        const camera = terrain.getScene().activeCamera;
        const pickAsync = (z, pixel, tolerance) => {
            const half = (pixel * terrain.getScene().getEngine().getRenderHeight()) / 2;
            Object.assign(camera, { mode: Camera.ORTHOGRAPHIC_CAMERA, orthoTop: half, orthoBottom: -half });
            return idsAsync(vectors, terrain, new Vector3(-10, 0, z), { tolerance });
        };
        expect(await pickAsync(-15.1, 1, 0)).toEqual(["trail"]);
        expect(await pickAsync(-14.9, 1, 0)).toEqual([]);
        expect(await pickAsync(-12.1, 1)).toEqual(["trail"]);
        expect(await pickAsync(-17, 0.25)).toEqual([]);
        expect(await pickAsync(23, 1)).toEqual(["park", "road"]);
    });

    test("a plain x and z lie on the ground, and pixels are measured there", async () => {
        const vectors = await openAsync(features);
        const terrain = terrainOf(plain(64));
        terrain.position.y = 1000;
        terrain.edits.raise({ x: 0, z: -20, radius: 30, hardness: 1 }, 500);
        terrain.getScene().activeCamera.position.set(0, 1520, -20);
        expect(await idsAsync(vectors, terrain, { x: 0, z: -20 })).toEqual(["trail"]);
        expect(await idsAsync(vectors, terrain, { x: 0, z: -15 })).toEqual([]);
        expect(await idsAsync(vectors, terrain, { x: 0, y: 1000, z: -15 })).toEqual(["trail"]);
        expect(await idsAsync(vectors, terrain, { x: 9000, z: 0 })).toEqual([]);
    });

    test.each([null, { isVisible: false }])("a highlight does not show a feature whose style is %j", async (style) => {
        const vectors = await openAsync([feature("Point", [0, 0], style, "dot")]);
        const terrain = terrainOf(plain(8));
        vectors.setFeatureStyle(vectors.features[0], { color: "cyan" });
        expect(await idsAsync(vectors, terrain, Vector3.Zero())).toEqual([]);
        vectors.setFeatureStyle(vectors.features[0], { isVisible: true });
        expect(await idsAsync(vectors, terrain, Vector3.Zero())).toEqual(["dot"]);
    });

    test("a highlight keeps a feature's own where its member is undefined", async () => {
        const vectors = await openAsync([feature("Point", [0, 0], { width: 6 }, "dot")]);
        vectors.setFeatureStyle(vectors.features[0], { color: "cyan", width: undefined });
        const options = { tolerance: 0, camera: null };
        expect(await idsAsync(vectors, terrainOf(plain(8)), { x: 2.8, z: 0 }, options)).toEqual(["dot"]);
    });

    test("on a planet it finds a feature across the date line", async () => {
        const vectors = await openAsync([feature("Point", [179.999, 60], { width: 400 }, "buoy")], {});
        const planet = new ClipmapPlanet("planet", nullScene({ isLarge: true, hasCamera: false }), {
            heights: globe(),
            gridSize: 15,
        });
        planet.position.set(5e6, 0, 1e6);
        expect(await idsAsync(vectors, planet, planet.lonLatToWorld(-179.998, 60, 0))).toEqual(["buoy"]);
        expect(await idsAsync(vectors, planet, planet.lonLatToWorld(-179.997, 60, 0))).toEqual([]);
        expect(await idsAsync(vectors, planet, { longitude: -179.998, latitude: 60 })).toEqual(["buoy"]);
        await expect(vectors.pickAsync(planet, { x: 0, z: 0 })).rejects.toThrow("or { longitude, latitude }");
    });

    test("refuses what is no ground or no point", async () => {
        const vectors = await openAsync(features);
        await expect(vectors.pickAsync(Vector3.Zero())).rejects.toThrow("ground must be a ClipmapTerrain");
        await expect(vectors.pickAsync(terrainOf(plain(8)), [1, 2])).rejects.toThrow("point must be");
        await expect(vectors.pickAsync(terrainOf(plain(8)), { x: 1, y: 2 })).rejects.toThrow("or { x, z }");
        await expect(vectors.pickAsync(terrainOf(plain(8)), null, { radius: 2 })).rejects.toThrow('no option "radius"');
        await expect(vectors.pickAsync(terrainOf(plain(8)), null, { camera: "main" })).rejects.toThrow(
            "camera must be",
        );
        expect(() => vectors.setFeatureStyle(features[0], {})).toThrow("feature must be one from this source's");
    });
});

describe("restyling", () => {
    /** A dot in each tile, so that none is passed over as empty. */
    const ground = feature(
        "MultiPoint",
        Array.from({ length: 64 }, (_, at) => [at % 8, at >> 3].map((tile) => 256 * tile - 1000)),
    );
    const diagonal = [
        [-1000, -872],
        [872, 1000],
    ];
    const highlight = { color: "yellow", width: "24px" };
    const options = { coordinates: "world", spacing: 1 };
    const countDraws = () => jest.spyOn(vectorJobs, "runAsync").mock.calls;

    test.each([
        ["Point", [100, 100], 1],
        ["Point", [100, 250], 2],
        ["LineString", diagonal, 15],
    ])("a %s at %j draws %i of 64 tiles again, as a new source would", async (type, coordinates, tiles) => {
        const { vectors, laid } = await layAsync([ground, feature(type, coordinates)], plain(256, 8), options);
        const all = wholeLevel(laid, 0);
        watch(laid, 0).hold(all);
        await untilAsync(() => laid.has(0, all));
        const draws = countDraws();
        vectors.setFeatureStyle(vectors.features[1], highlight);
        const after = await loadAsync(laid, 0, all);
        expect(draws.length).toBeGreaterThanOrEqual(tiles);
        expect(draws.length).toBeLessThanOrEqual(1.5 * tiles);
        const fresh = await layAsync([ground, feature(type, coordinates, highlight)], plain(256, 8), options);
        expect(Buffer.compare(after, await loadAsync(fresh.laid, 0, all))).toBe(0);
    });

    test.each(["flat", "planet"])(
        "on %s ground each level is told of all texels that change, and of few others",
        async (form) => {
            const isFlat = form === "flat";
            const dot = feature("Point", isFlat ? [0, 0] : [45, 10], { color: "red" });
            const { vectors, laid } = await layAsync([dot], isFlat ? plain(256, 8) : globe(), isFlat ? options : {});
            const middle = isFlat
                ? [1024, 1024]
                : Cube.Of(laid).locate(lonLatToUp(45, 10, new Float64Array(3)), [0, 0]);
            for (const level of [0, 4]) {
                const [x, y] = middle.map((at) => Math.round(at / 2 ** level));
                const area = box(x - 40, y - 40, x + 40, y + 40);
                const before = await loadAsync(laid, level, area);
                const told = [];
                const stop = laid.onChange((changed, only) => only === level && told.push(changed));
                const isTold = (at) => {
                    const [u, v] = [area.min[0] + (at % 80), area.min[1] + Math.floor(at / 80)].map(
                        (index) => index * 2 ** level,
                    );
                    return told.some((each) => each.contains(box(u, v, u + 1, v + 1)));
                };
                vectors.setFeatureStyle(vectors.features[0], { width: "24px" });
                stop();
                const after = await loadAsync(laid, level, area);
                const texels = Array.from({ length: area.cellCount }, (_, at) => at);
                const changed = texels.filter((at) =>
                    [0, 3].some((byte) => after[4 * at + byte] !== before[4 * at + byte]),
                );
                expect(changed.length).toBeGreaterThan(350);
                expect(changed.filter((at) => !isTold(at))).toEqual([]);
                expect(texels.filter(isTold).length).toBeLessThan(3 * changed.length);
                vectors.setFeatureStyle(vectors.features[0], null);
                expect(Buffer.compare(await loadAsync(laid, level, area), before)).toBe(0);
            }
        },
    );

    test("a highlight uploads a small part of an overlay's clipmap", async () => {
        const vectors = await openAsync([ground, feature("Point", [5, 5])], { ...options, spacing: 0.5 });
        const terrain = terrainOf(plain(256, 8));
        terrain.getScene().activeCamera.position.y = 20;
        terrain.addOverlay("vectors", vectors);
        await terrain.whenSettledAsync();
        const [{ source }] = [...terrain._views.first.maps.values()].slice(-1);
        const reads = jest.spyOn(source, "read").mock.calls;
        let texels = 0;
        source.read.mockImplementation((_, area) => (texels += area.cellCount));
        vectors.setFeatureStyle(vectors.features[1], highlight);
        await terrain.whenSettledAsync();
        expect(new Set(reads.map(([level]) => level)).size).toBeGreaterThan(9);
        expect(texels).toBeLessThan(20_000);
    });

    test("a new style keeps single features' own, the latest call wins, and a bad one changes nothing", async () => {
        const dots = [feature("Point", [-10.5, 0.5]), feature("Point", [10.5, 0.5])];
        const { vectors, laid } = await layAsync(dots, plain(64), options);
        const colorsAsync = () =>
            Promise.all([21, 42].map(async (x) => [...(await loadAsync(laid, 0, box(x, 32, x + 1, 33)))]));
        await colorsAsync();
        vectors.setFeatureStyle(vectors.features[0], { opacity: 0.2 });
        await Promise.all([vectors.setStyleAsync(() => ({ color: "red" })), vectors.setStyleAsync({ color: "blue" })]);
        await expect(vectors.setStyleAsync(() => ({ color: "bleu" }))).rejects.toThrow("bleu");
        expect(await colorsAsync()).toEqual([
            [0, 0, 255, 51],
            [0, 0, 255, 255],
        ]);
    });
});

test("vectors serve as a planet's imagery, and let go of a ground that is disposed", async () => {
    const imagery = await openAsync([feature("Polygon", [rectangle(-30, -30, 30, 30)])], { spacing: 1e5 });
    const planet = new ClipmapPlanet("planet", nullScene({ isLarge: true }), {
        heights: globe(),
        gridSize: 15,
        imagery,
    });
    planet.getScene().activeCamera.position.x = 2e7;
    const draws = jest.spyOn(vectorJobs, "runAsync").mock.calls;
    await planet.whenSettledAsync();
    expect(draws.length).toBeGreaterThan(0);
    expect(imagery.drawn.size).toBe(1);
    planet.dispose();
    expect(imagery.drawn.size).toBe(0);
});
