import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { Box } from "../../../src/core/box.js";
import { Eye } from "../../../src/runtime/eye.js";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateHeightsFromArray,
    CreateHeightsFromFunction,
    CreateNoiseHeights,
    CreateSourceFromTiles,
    OpenHeightsAsync,
} from "../../../src/index.js";
import { pngOf, terrarium } from "../../support/fixtures.js";
import { nullScene } from "../../support/nullScene.js";
import { seeded } from "../../support/random.js";
import { pauseAsync } from "../../support/sources.js";

const small = { gridSize: 63, levels: 4 };
const huge = { width: 32768, height: 32768, tileSize: 256, spacing: 10 };

function countedTiles(options) {
    const requests = [];
    const tile = (request) => (requests.push(request), new Float32Array(request.size ** 2 * (options.channels ?? 1)));
    return { requests, source: CreateSourceFromTiles(tile, options) };
}

/** With a camera that is 91° wide. */
function sceneFrom(position, dip, bearing, options) {
    const scene = nullScene(options);
    ClipmapManager.Get(scene).budget = { milliseconds: Infinity, bytes: Infinity };
    const camera = Object.assign(scene.activeCamera, { fov: 2 * Math.atan(Math.tan(0.794) / 2), maxZ: 1e6 });
    camera.position.fromArray(position);
    camera.rotation.set(dip, bearing, 0);
    return { scene, camera };
}

/** The level that shows alone at a point of a terrain whose samples are 1 apart. */
function levelShownAt({ heightClipmap: { _stack: stack } }, x, z) {
    const at = ({ level }) =>
        new Box().set(x / 2 ** level - 1, z / 2 ** level - 1, x / 2 ** level + 1, z / 2 ** level + 1);
    return stack.levels.findIndex(
        (each) => each.window.valid.contains(at(each)) && stack.fades[each.level].from.contains(at(each)),
    );
}

/** Draws frames as if the terrain's shaders were bound in each. */
function frame(terrain) {
    terrain.meshes[0].isVisible = false;
    terrain.getScene().render();
    terrain._views.first.viewer.isShown = true;
}

describe("the rectangle that a camera sees", () => {
    test.each([false, true])("holds every point in view and little more, right-handed: %s", (rightHanded) => {
        const random = seeded(3);
        const { scene, camera } = sceneFrom([0, 0, 0], 0, 0, { rightHanded });
        const { _mapping: mapping } = new ClipmapTerrain("terrain", scene, {
            heights: CreateHeightsFromFunction(() => 0, { spacing: 2 }),
            ...small,
        }).heightClipmap;
        const column = new Box(3).set(-50, -50, 50, 50);
        column.max[2] = 20;
        let seenCount = 0;
        for (let round = 0; round < 60; round++) {
            camera.position.set(random.between(-120, 120), random.between(-10, 80), random.between(-120, 120));
            camera.rotation.set(random.between(-1.5, 1.5), random.between(0, 7), random.between(0, 7));
            const edges = { orthoLeft: -10, orthoRight: 70, orthoBottom: -50, orthoTop: 20 };
            Object.assign(camera, edges, { mode: round % 2, fov: random.between(0.5, 2), minZ: 1e-3, maxZ: 150 });
            const eye = new Eye(camera);
            eye.follow({ revision: 0, rise: 0, depthAt: () => NaN }, 1);
            const [found, sampled] = [new Box().set(Infinity, Infinity, -Infinity, -Infinity), new Box()];
            eye.sights[0].encloseSeen(mapping, column, Infinity, found);
            const matrix = camera.getViewMatrix().multiply(camera.getProjectionMatrix());
            for (let at = 0; at < 41 * 41 * 11; at++) {
                const [x, y, height] = [
                    2.5 * (at % 41) - 50,
                    2.5 * (Math.floor(at / 41) % 41) - 50,
                    2 * Math.floor(at / 1681),
                ];
                const point = new Vector3(2 * x, height, 2 * y);
                const depth = Vector3.TransformCoordinates(point, camera.getViewMatrix()).z * (rightHanded ? -1 : 1);
                const onScreen = Vector3.TransformCoordinates(point, matrix);
                if (depth > 0 && depth < 150 && Math.max(Math.abs(onScreen.x), Math.abs(onScreen.y)) < 1) {
                    sampled.encloseInPlace(new Box().set(x - 1e-9, y - 1e-9, x + 1e-9, y + 1e-9));
                }
            }
            if (sampled.cellCount > 400) {
                seenCount++;
                const gaps = [0, 1].flatMap((axis) => [
                    sampled.min[axis] - found.min[axis],
                    found.max[axis] - sampled.max[axis],
                ]);
                expect(Math.min(...gaps)).toBeGreaterThan(-1e-3);
                expect(Math.max(...gaps)).toBeLessThan(15);
            }
        }
        expect(seenCount).toBeGreaterThan(10);
    });
});

describe("a first view", () => {
    test("near the ground of a source 32,768 wide takes under three quarters of the tiles all round", async () => {
        const random = seeded(1);
        const counts = { view: 0, around: 0 };
        for (let view = 0; view < 8; view++) {
            const place = [random.between(-9e4, 9e4), 30, random.between(-9e4, 9e4)];
            const { scene } = sceneFrom(place, 0.2, random.between(0, 7));
            const { source: heights, requests } = countedTiles(huge);
            const terrain = new ClipmapTerrain("terrain", scene, { heights });
            for (const preload of ["view", "around"]) {
                terrain.preload = preload;
                await terrain.whenSettledAsync();
                counts[preload] += requests.length / 8;
            }
            [terrain, heights].forEach((each) => each.dispose());
        }
        expect(counts.view / counts.around).toBeLessThan(0.75);
        expect(counts.around).toBeGreaterThan(55);
    });

    test("of a tile service takes no more tiles than lie under what is seen", async () => {
        const tile = pngOf(256, 256, () => terrarium(0));
        const counts = [];
        for (const [x, z, bearing] of [
            [61e3, -23e3, 0.3],
            [-18e3, 44e3, 2.2],
            [35e3, 71e3, 4.1],
        ]) {
            let requests = 0;
            const fetch = async () => (requests++, new Response(tile));
            const service = await OpenHeightsAsync("{z}/{x}/{y}", {
                encoding: "terrarium",
                maxZoom: 7,
                spacing: 10,
                fetch,
            });
            const own = countedTiles(huge);
            for (const heights of [service, own.source]) {
                const { scene } = sceneFrom([x, 30, z], 0.2, bearing);
                await new ClipmapTerrain("terrain", scene, { heights }).whenSettledAsync();
                [scene, heights].forEach((each) => each.dispose());
            }
            counts.push(requests - own.requests.length);
        }
        expect(counts).toEqual([0, 0, 0]);
    });

    test.each([1.57, 0.9, 0.35])("from 100 km up, dipping by %d, takes at most 60 tiles of imagery", async (dip) => {
        const { scene } = sceneFrom([3e4, 1e5, -2e4], dip, 0.5);
        const heights = countedTiles(huge).source;
        const { source: imagery, requests } = countedTiles({
            width: 2 ** 19,
            height: 2 ** 19,
            tileSize: 256,
            spacing: 0.625,
            channels: 3,
        });
        await new ClipmapTerrain("terrain", scene, { heights, imagery }).whenSettledAsync();
        expect(requests.length).toBeLessThanOrEqual(60);
        expect(Math.min(...requests.map(({ spacing }) => spacing))).toBe(160);
    });

    test("loads the rest after what is seen, where it preloads around", async () => {
        const { scene } = sceneFrom([0, 2, 0], 0.1, 0);
        const isBehind = [];
        const heights = CreateHeightsFromFunction(
            (x, z, spacing) => (spacing < 16 && isBehind.push(z < -40 * spacing), 0),
        );
        await new ClipmapTerrain("terrain", scene, { heights, ...small }).whenSettledAsync();
        const share = isBehind.indexOf(true) / isBehind.length;
        expect([share > 0.5, share < 0.9]).toEqual([true, true]);
    });
});

describe("preload", () => {
    test("is by default each source's own, and refuses other values", () => {
        const sources = [
            CreateHeightsFromArray(new Float32Array(16), { width: 4, height: 4 }),
            CreateHeightsFromFunction(() => 0),
            CreateNoiseHeights(),
            countedTiles({}).source,
        ];
        const terrains = sources.map((heights) => new ClipmapTerrain("terrain", nullScene(), { heights, ...small }));
        expect(terrains.map(({ preload }) => preload)).toEqual(["around", "around", "around", "view"]);
        expect(() => (terrains[0].preload = "all")).toThrow(/preload must be "view", "around" or null/);
        const set = (preload) => Object.assign(terrains[0], { preload }).preload;
        expect([set("view"), set(null)]).toEqual(["view", "around"]);
        sources.forEach((source) => source.dispose());
    });

    async function lookingNorthAsync() {
        const { scene, camera } = sceneFrom([0.5, 2, 0.5], 0.1, 0);
        const { source: heights, requests } = countedTiles({ tileSize: 16 });
        const terrain = new ClipmapTerrain("terrain", scene, { heights, ...small });
        frame(terrain);
        await terrain.whenSettledAsync();
        return { terrain, camera, requests };
    }

    test('"view" keeps the ground exact at the focus and coarse behind, and a focus of the user\'s loads all round', async () => {
        const { terrain, camera } = await lookingNorthAsync();
        const levels = () => [50, 0, -15, -50, -500].map((z) => terrain.getLevelAtCoordinates(0, z));
        expect(levels()).toEqual([0, 0, 0, 1, 4]);
        terrain.focus = camera;
        await terrain.whenSettledAsync();
        expect(levels()).toEqual([0, 0, 0, 0, 3]);
    });

    test("the ground under a low camera stays exact while its long lens looks far away", async () => {
        const { terrain, camera } = await lookingNorthAsync();
        Object.assign(camera, { fov: 0.004 }).position.set(3000, 20, 0);
        camera.rotation.x = 0.03;
        await terrain.whenSettledAsync();
        expect(terrain.heightClipmap._demand.center[1]).toBeGreaterThan(600);
        expect([660, 300, 0].map((z) => terrain.getLevelAtCoordinates(3000, z) === 0)).toEqual([true, false, true]);
    });

    test("a turn to ground whose tiles are at hand is sharp at once, and a turn to new ground fades it in", async () => {
        const { terrain, camera, requests } = await lookingNorthAsync();
        const turnAsync = async (bearing) => {
            camera.rotation.y = bearing;
            let frames = 0;
            for (
                frame(terrain);
                levelShownAt(terrain, 50 * Math.sin(bearing), 50 * Math.cos(bearing)) > 0;
                frame(terrain)
            ) {
                frames++;
                await pauseAsync(0);
            }
            await terrain.whenSettledAsync();
            return frames;
        };
        expect(await turnAsync(Math.PI)).toBeGreaterThanOrEqual(10);
        const requested = requests.length;
        expect([await turnAsync(0), await turnAsync(Math.PI), requests.length]).toEqual([0, 0, requested]);
    });

    test("after a teleport, a level whose tiles are at hand fades in once, over ten frames", async () => {
        const { scene, camera } = sceneFrom([0.5, 2, 0.5], 0.1, 0);
        const heights = CreateHeightsFromFunction(() => 0);
        const terrain = Object.assign(new ClipmapTerrain("terrain", scene, { heights, ...small }), { preload: "view" });
        frame(terrain);
        await terrain.whenSettledAsync();
        frame(terrain);
        ClipmapManager.Get(scene).budget.bytes = 30_000;
        camera.position.x += 1e4;
        const shares = [];
        do {
            frame(terrain);
            shares.push(terrain.heightClipmap._stack.fades[0].progress);
        } while (!terrain.isSettled);
        expect(shares.filter(Boolean).slice(0, 9)).toEqual(
            [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => expect.closeTo(n / 10)),
        );
        expect(shares.filter(Boolean).length).toBeLessThanOrEqual(10);
    });

    test("a request under way is finished after a turn, and aborted after a teleport", async () => {
        const { scene, camera } = sceneFrom([0.5, 2, 0.5], 0.1, 0);
        const signals = [];
        const gates = [];
        const tile = ({ level, size, signal }) => {
            const samples = new Float32Array(size ** 2);
            return level > 0
                ? samples
                : (signals.push(signal), new Promise((resolve) => gates.push(() => resolve(samples))));
        };
        const heights = CreateSourceFromTiles(tile, { tileSize: 16, maxRequests: 64 });
        const terrain = new ClipmapTerrain("terrain", scene, { heights, ...small });
        const framesAsync = async () => {
            for (let count = 0; count < 5; count++) {
                frame(terrain);
                await pauseAsync(5);
            }
        };
        await framesAsync();
        const north = [...signals];
        camera.rotation.y = Math.PI;
        await framesAsync();
        expect([north.length > 30, north.filter(({ aborted }) => aborted).length]).toEqual([true, 0]);
        gates.splice(0, north.length).forEach((open) => open());
        await framesAsync();
        expect(terrain.getLevelAtCoordinates(0, 50)).toBe(0);
        const south = signals.slice(north.length);
        camera.position.x = 9000;
        await framesAsync();
        expect([south.length > 10, south.every(({ aborted }) => aborted)]).toEqual([true, true]);
        heights.dispose();
    });

    test("what leaves the view fades out, as shadows and mirrors may show it", async () => {
        const { terrain, camera } = await lookingNorthAsync();
        const { fades } = terrain.heightClipmap._stack;
        camera.rotation.y = Math.PI / 2;
        camera.position.x += 20;
        frame(terrain);
        const west = new Box().set(-35, 40, -34, 41);
        expect([fades[0].from.contains(west), fades[0].to.contains(west)]).toEqual([true, false]);
        await terrain.whenSettledAsync();
        expect(terrain.heightClipmap._stack.levels[0].window.valid.contains(west)).toBe(false);
    });
});
