import { describe, expect, test } from "@jest/globals";
import { MergedOverlays } from "../../../src/core/overlays/mergedOverlays.js";
import { gridFor } from "../../../src/core/overlays/overlayGrid.js";
import { Cube } from "../../../src/core/planet/cube.js";
import { lonLatToUp } from "../../../src/core/planet/ellipsoid.js";
import { srgbToLinear } from "../../../src/core/srgb.js";
import {
    ClipmapManager,
    ClipmapTerrain,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreatePlanetImageryFromFunction,
    CreateSourceFromTiles,
    OpenVectorsAsync,
} from "../../../src/index.js";
import { nullScene } from "../../support/nullScene.js";
import { planetOf } from "../../support/planetGround.js";
import { seeded } from "../../support/random.js";
import { box, largestDifference, read, untilAsync, watch } from "../../support/sources.js";

const plain = () => CreateHeightsFromFunction(() => 0);
const tint = (color, options) => CreateImageryFromFunction(() => color, options);

function merge(shown, heights = plain(), onThrow = (_, error) => expect(error).toBeUndefined()) {
    const sources = shown.map(({ source }) => source);
    const merged = new MergedOverlays(gridFor(heights, sources), false, onThrow);
    merged.show(shown);
    return merged;
}

/** Texels as sRGB from 0 to 255 times alpha, then alpha from 0 to 255. */
function premultiplied(texels) {
    const toSrgb = (light) => (light < 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
    return Array.from(texels, (value, at) => {
        const alpha = texels[at | 3];
        return at % 4 === 3 ? value : alpha && alpha * toSrgb((255 * srgbToLinear[value]) / alpha);
    });
}

function terrainOf(options) {
    const scene = nullScene();
    const errors = [];
    ClipmapManager.Get(scene).onErrorObservable.add(({ message }) => errors.push(message));
    const terrain = new ClipmapTerrain("terrain", scene, { heights: plain(), gridSize: 15, levels: 2, ...options });
    return { scene, terrain, errors };
}

describe("merged overlays", () => {
    test("are each laid over those below, at every level", () => {
        const random = seeded(3);
        const samples = Array.from({ length: 8 }, () => {
            const waves = [0, 1, 2, 3].map(() => [random(), random(), 6 * random()]);
            return (x, z) => waves.map(([a, b, turn]) => Math.round(128 + 127 * Math.sin(a * x + b * z + turn)));
        });
        const shown = samples.map((sample) => ({ source: CreateImageryFromFunction(sample), opacity: random() }));
        const merged = merge(shown);
        for (const level of [0, 3]) {
            const expected = [];
            for (let at = 0; at < 400; at++) {
                const [x, z] = [(at % 20) - 10, Math.floor(at / 20) - 5].map((index) => (index + 0.5) * 2 ** level);
                const over = (under, sample, index) => {
                    const color = sample(x, z);
                    const alpha = (color[3] / 255) * shown[index].opacity;
                    return under.map((value, band) => value * (1 - alpha) + alpha * (band < 3 ? color[band] : 255));
                };
                expected.push(...samples.reduce(over, [0, 0, 0, 0]));
            }
            expect(largestDifference(premultiplied(read(merged, level, box(-10, -5, 10, 15))), expected)).toBeLessThan(
                2,
            );
        }
    });

    test("take nothing from the colour of clear texels, where a coarser one is magnified", () => {
        const source = CreateImageryFromFunction((x) => (x < 0 ? [0, 0, 255, 0] : [255, 0, 0, 255]), { spacing: 8 });
        const merged = merge([source, tint([0, 0, 0, 0])].map((source) => ({ source, opacity: 1 })));
        const texels = premultiplied(read(merged, 0, box(-4, 0, 4, 1)));
        const alphas = [1, 3, 5, 7, 9, 11, 13, 15].map((sixteenths) => (255 * sixteenths) / 16);
        const expected = alphas.flatMap((alpha) => [alpha, 0, 0, alpha]);
        expect(largestDifference(texels, expected)).toBeLessThan(1.5);
    });

    test("give the same bits however a box is cut up", () => {
        const sample = (x, z) => [x * 9, z * 7, x * z, 5 * (x + z)].map((value) => value & 255);
        const shown = [1, 2.7].map((spacing) => ({
            source: CreateImageryFromFunction(sample, { spacing }),
            opacity: 0.8,
        }));
        const merged = merge(shown);
        const rows = [-3, -2, -1, 0, 1].flatMap((y) =>
            [box(-9, y, 2, y + 1), box(2, y, 9, y + 1)].flatMap((part) => [...read(merged, 1, part)]),
        );
        expect([...read(merged, 1, box(-9, -3, 9, 2))]).toEqual(rows);
    });

    test("go on without one whose function throws", () => {
        const thrown = [];
        const broken = CreateImageryFromFunction(() => JSON.parse("{"));
        const shown = [tint([255, 0, 0, 255]), broken].map((source) => ({ source, opacity: 1 }));
        const merged = merge(shown, plain(), (source) => thrown.push(source));
        expect([...read(merged, 0, box(0, 0, 1, 1))]).toEqual([255, 0, 0, 255]);
        expect(thrown).toEqual([broken]);
    });

    test("do not wait for one whose tiles fail, and are drawn again when it mends", async () => {
        let isDown = true;
        const tile = ({ size }) => {
            if (isDown) {
                throw new Error("The server is down.");
            }
            return new Uint8Array(4 * size ** 2).fill(255);
        };
        const flaky = CreateSourceFromTiles(tile, { kind: "imagery", width: 64, height: 64, tileSize: 64 });
        const merged = merge([tint([255, 0, 0, 255]), flaky].map((source) => ({ source, opacity: 1 })));
        const [area, watcher] = [box(0, 0, 1, 1), watch(merged, 0)];
        watcher.hold(area);
        expect(merged.has(0, area)).toBe(false);
        await untilAsync(() => merged.has(0, area));
        expect([...read(merged, 0, area)]).toEqual([255, 0, 0, 255]);
        expect(watcher.errors[0]).toEqual({ message: expect.stringContaining("down"), isFinal: false });

        isDown = false;
        await untilAsync(() => watcher.changes.length > 0);
        expect([...read(merged, 0, area)]).toEqual([255, 255, 255, 255]);
        watcher.lease.release();
    });
});

describe("a terrain's overlays", () => {
    test("are listed from the bottom up, and go with it", async () => {
        const { terrain, errors } = terrainOf();
        const [a, , c] = [..."abc"].map((name) => terrain.addOverlay(name, tint([0, 0, 0, 9])));
        a.order = 1;
        expect(terrain.overlays.map(({ name }) => name)).toEqual([..."bca"]);
        c.dispose();
        expect(terrain.overlays.map(({ name }) => name)).toEqual([..."ba"]);
        terrain.dispose();
        await expect(terrain.whenSettledAsync()).rejects.toThrow(/disposed/);
        expect([a.isDisposed, errors]).toEqual([true, []]);
    });

    test("take the memory of one however many there are, and none once they have gone", async () => {
        const { terrain, errors } = terrainOf();
        const bytesAsync = () => terrain.whenSettledAsync().then(() => terrain.stats.gpuBytes);
        const bare = await bytesAsync();
        terrain.addOverlay("first", tint([0, 0, 0, 9], { spacing: 16 }));
        const withOne = await bytesAsync();
        [..."abc"].forEach((name) => terrain.addOverlay(name, tint([0, 0, 0, 9], { spacing: 16 })));
        expect(withOne).toBeGreaterThan(bare);
        expect(await bytesAsync()).toBe(withOne);
        terrain.overlays.forEach((overlay) => overlay.dispose());
        expect([await bytesAsync(), errors]).toEqual([bare, []]);
    });

    test.each([
        [1280, undefined, 2048],
        [800, undefined, 1024],
        [1280, 256, 256],
    ])("of vectors on a canvas %i wide, asked for windows of %s, have %s", async (width, stackSize, expected) => {
        const { scene, terrain } = terrainOf();
        scene.getEngine().getRenderWidth = () => width;
        scene.getEngine().getCaps().maxTextureSize = 2048;
        const point = await OpenVectorsAsync({ type: "Point", coordinates: [0, 0] }, { coordinates: "world" });
        terrain.addOverlay("point", point, { stackSize, isVisible: false });
        await untilAsync(() => terrain._views.clipmaps.length > 1);
        expect(terrain._views.clipmaps[1]._stack.layout.size).toBe(expected);
        point.dispose();
    });

    test("upload nothing as a lone one fades", async () => {
        const { terrain } = terrainOf();
        const overlay = terrain.addOverlay("first", tint([0, 0, 0, 9], { spacing: 16 }));
        await terrain.whenSettledAsync();
        const before = terrain.stats.totalUploadedBytes;
        overlay.opacity = 0.3;
        await terrain.whenSettledAsync();
        expect(terrain.stats.totalUploadedBytes).toBe(before);
    });

    test("do not flash as a second comes and goes, and a lone one fades either way", async () => {
        const { terrain } = terrainOf();
        const first = terrain.addOverlay("first", tint([9, 9, 9], { spacing: 16 }), { opacity: 0.4, stackSize: 16 });
        /** What the texels hold, and what the shader multiplies that by. */
        const alphasAsync = async () => {
            await terrain.whenSettledAsync();
            const { clipmaps, opacity } = terrain.overlayList.map;
            return [read(clipmaps[0].source, 0, box(0, 0, 1, 1))[3], opacity[0]];
        };
        const alone = await alphasAsync();
        const second = terrain.addOverlay("second", tint([0, 0, 0, 0], { spacing: 16 }), { stackSize: 16 });
        expect(await alphasAsync()).toEqual(alone);
        second.dispose();
        expect(await alphasAsync()).toEqual(alone);
        for (const opacity of [0.4, 1, 0, 0.1]) {
            first.opacity = opacity;
            const [held, gain] = await alphasAsync();
            expect([held, held * gain]).toEqual([alone[0], expect.closeTo(255 * opacity, 0)]);
        }
    });

    test.each([
        [["taken", tint([0, 0, 0])], /name must be one that none of the terrain's overlays has yet/],
        [["a", plain()], /source must be a source of imagery/],
        [["a", Promise.resolve()], /await/],
        [["a", tint([0, 0, 0]), { opacity: 50 }], /opacity must be from 0 to 1, but it is 50/],
        [["a", tint([0, 0, 0]), { stackSize: 1000 }], /stackSize must be a power of two/],
        [["a", tint([0, 0, 0]), { alpha: 0.5 }], /An overlay has no option "alpha". It takes opacity, order/],
        [["a", tint([0, 0, 0]), { order: NaN }], /order must be a finite number/],
    ])("refuse bad input %#", (input, message) => {
        const { terrain } = terrainOf();
        terrain.addOverlay("taken", tint([0, 0, 0]));
        expect(() => terrain.addOverlay(...input)).toThrow(message);
        expect(terrain.overlays).toHaveLength(1);
    });
});

describe("a function over a planet", () => {
    const radius = 1000;
    const upAt = (longitude, latitude) => lonLatToUp(longitude, latitude, new Float64Array(3));

    test("gives each texel its colour at the middle, in the aprons too, and tells of all that it invalidates", () => {
        const spot = upAt(45, 35).map((part) => radius * part);
        const isNear = (point) => Math.hypot(...point.map((part, axis) => part - spot[axis])) < 60;
        let alpha = 0;
        const sample = (x, y, z) => [255, 0, 0, isNear([x, y, z]) ? alpha : 0];
        const source = CreatePlanetImageryFromFunction(sample, { radius, spacing: 16 });
        const merged = merge([{ source, opacity: 1 }], planetOf(() => 0, { radius })._surface.source);
        const [cube, told] = [Cube.Of(merged), []];
        merged.onChange((changed) => told.push(changed));
        alpha = 255;
        const [[minX, minY, minZ], [maxX, maxY, maxZ]] = [-60, 60].map((side) => spot.map((part) => part + side));
        source.invalidate({ minX, minY, minZ, maxX, maxY, maxZ });
        for (const level of [0, 2]) {
            const facesHit = new Set();
            for (let face = 0; face < 6; face++) {
                const [area, step] = [cube.boxToRef(face, level, 4, false, box(0, 0, 0, 0)), 2 ** level];
                const texels = read(merged, level, area);
                const wrong = Array.from({ length: area.cellCount }, (_, at) => at).filter((at) => {
                    const [x, y] = [area.min[0] + (at % area.size(0)), area.min[1] + Math.floor(at / area.size(0))];
                    const up = cube.upToRef((x + 0.5) * step, (y + 0.5) * step, new Float64Array(3));
                    if (!isNear(up.map((part) => radius * part))) {
                        return texels[4 * at + 3] !== 0;
                    }
                    facesHit.add(face);
                    const [u, v] = [x, y].map((index) => Math.floor((index + 0.5) * step));
                    return texels[4 * at + 3] !== 255 || !told.some((each) => each.contains(box(u, v, u + 1, v + 1)));
                });
                expect(wrong).toEqual([]);
            }
            expect(facesHit.size).toBe(3);
        }
        expect(told.reduce((sum, { cellCount }) => sum + cellCount, 0)).toBeLessThan(cube.cells ** 2);
    });

    test("is refused if it is for a plane or another radius, or gives no colour", () => {
        const planet = planetOf(() => 0, { radius });
        expect(() => planet.addOverlay("a", tint([0, 0, 0]))).toThrow("or CreatePlanetImageryFromFunction.");
        const earthly = CreatePlanetImageryFromFunction(() => [0, 0, 0], { spacing: 0.1 });
        expect(() => planet.addOverlay("a", earthly)).toThrow("Give both the same radius option.");
        expect(() => CreatePlanetImageryFromFunction(() => 0, { size: 1 })).toThrow('no option "size"');
        const bad = CreatePlanetImageryFromFunction(() => "red", { radius: planet.radius });
        planet.addOverlay("a", bad, { isVisible: false });
        expect(() => read(bad, 0, box(0, 0, 1, 1))).toThrow(/\[r, g, b, a\].* at x = .*, y = .*, z = .* gave "red"/);
    });
});
