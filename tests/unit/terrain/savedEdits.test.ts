import fs from "node:fs";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { describe, expect, jest, test } from "@jest/globals";
import { blockAt } from "../../../src/core/edits/blocks.js";
import { readSections } from "../../../src/core/edits/saved/readSections.js";
import { writeSections } from "../../../src/core/edits/saved/sections.js";
import { CreateDetailedHeights, CreateHeightsFromArray, OpenHeightsAsync, TerrainLayers } from "../../../src/index.js";
import { along, fingerprint, flat, scribbleAsync } from "../../support/edits.js";
import { pngOf } from "../../support/fixtures.js";
import { largestDifference, readLevel, roughHeights, terrainOf } from "../../support/ground.js";
import { whenBuiltAsync } from "../../support/nullScene.js";
import { box, loadAsync } from "../../support/sources.js";

const fixture = (name) => new Uint8Array(fs.readFileSync(`tests/fixtures/edits-${name}.bin`));

async function collectAsync(items) {
    const all = [];
    for await (const item of items) {
        all.push(item);
    }
    return all;
}

/** A file of version 3 with other sections. */
async function resectionAsync(bytes, change) {
    const sections = await collectAsync(readSections(new Blob([bytes.subarray(12)])));
    return new Blob([bytes.subarray(0, 12), ...(await collectAsync(writeSections(change(sections))))]);
}

async function withLayersAsync(terrain) {
    await whenBuiltAsync(terrain.material);
    const layers = ["grass", "rock", "sand"].map((name) => ({ name, albedo: Color3.Gray() }));
    return TerrainLayers.CreateAsync(terrain, { layers, stackSize: 16 });
}

test("saved edits load to the same surface, in place of other edits, and take a few bytes a number", async () => {
    const [first, second] = [0, 1].map(() => terrainOf(roughHeights(70, 44)));
    await scribbleAsync(first, 1, 20);
    await scribbleAsync(second, 2, 8);
    const saved = await first.edits.saveAsync();
    await second.edits.loadAsync(saved.buffer);
    expect(fingerprint(second.surface)).toBe(fingerprint(first.surface));
    // A flattened sample has two numbers.
    const numbers = ["offsets", "replaced"].flatMap((layer) => [
        ...first.surface.layers.grid(layer).read(first.surface.extent(0)).filter(Boolean),
    ]);
    expect(saved.length).toBeLessThan(6 * numbers.length);
    expect(await second.edits.saveAsync()).toEqual(saved);
});

describe("edits of a file", () => {
    const png = new File([pngOf(40, 40, () => 0)], "a.png");
    const bounds = [0, 0, 40, 40];
    const openAsync = async (input, options) => terrainOf(await OpenHeightsAsync(input, options));
    const middleOf = async ({ surface }) => (await loadAsync(surface, 0, box(20, 20, 21, 21)))[0];
    async function savedAsync(terrain) {
        const { placement, spacing } = terrain.surface;
        const [x, z] = [placement.x + 20 * spacing.x, placement.z + 20 * spacing.z];
        terrain.edits.raise({ x, z, radius: 2 * spacing.z, hardness: 1 }, 7);
        return terrain.edits.saveAsync();
    }

    test.each([
        ["an origin at another latitude", { bounds }, [png], { bounds, origin: [0, 39] }],
        ["no origin, where they had one", { bounds, origin: [0, 39] }, [png], { bounds }],
        ["a world file that was not read then", {}, [png, new File(["30 0 0 -30 9000 9000"], "a.pgw")], {}],
    ])("stay on their samples when it is opened with %s", async (_, before, files, after) => {
        const [first, second] = [await openAsync(png, before), await openAsync(files, after)];
        expect(second.surface.spacing.x).not.toBe(first.surface.spacing.x);
        await second.edits.loadAsync(await savedAsync(first));
        expect(await middleOf(second)).toBe(7);
    });

    test("are refused by a file of the same size from another latitude", async () => {
        const other = await openAsync(png, { bounds: [0, 10, 40, 50] });
        const saved = await savedAsync(await openAsync(png, { bounds }));
        await expect(other.edits.loadAsync(saved)).rejects.toThrow("These edits are for heights of");
    });
});

test("more than 65,536 blocks are saved, and load", async () => {
    const [first, second] = [0, 1].map(() => terrainOf(flat()));
    // One array stands for all, which spares the test the time and the memory of painting them.
    const values = new Float32Array(1024).fill(2, 0, 1);
    const boxes = Array.from({ length: 257 * 256 }, (_, at) => blockAt(at % 257, Math.floor(at / 257)));
    first.surface.apply(boxes.map((box) => ({ layer: "offsets", level: 0, box, values })));
    await second.edits.loadAsync(await first.edits.saveAsync());
    expect(second.surface.layers.listBlocks()).toHaveLength(257 * 256);
    expect(along(second, [256 * 32, 256 * 32 + 1], 255 * 32)).toEqual([2, 0]);
});

test("a stream packs only what is read, and holds no edit that came after its call", async () => {
    const { edits } = terrainOf(flat());
    const brush = { x: 0, z: 0, radius: 500 };
    edits.raise(brush, 9);
    const whole = await edits.saveAsync();
    const packings = jest.spyOn(Blob.prototype, "stream");
    const stream = edits.saveAsStream();
    const reader = stream.getReader();
    const start = [(await reader.read()).value, (await reader.read()).value];
    edits.raise(brush, 1);
    await new Promise((resolve) => setTimeout(resolve, 100));
    expect(packings.mock.calls.length).toBe(1);
    reader.releaseLock();
    expect(Buffer.concat([...start, ...(await collectAsync(stream))]).equals(whole)).toBe(true);
    expect(packings.mock.calls.length).toBeGreaterThan(10);
    packings.mockRestore();
});

describe("stored files", () => {
    test("of version 1 load", async () => {
        const terrain = terrainOf(flat());
        await terrain.edits.loadAsync(new Blob([fixture("v1")]));
        expect(along(terrain, [-41.5, -40.5, -4, -2, 0, 2])).toEqual([0, null, 0, 4, 8, 4]);
    });

    test("of version 2 give the very heights that were written, also once they are saved again", async () => {
        const [first, second] = [0, 1].map(() => terrainOf(roughHeights(9)));
        await first.edits.loadAsync(fixture("v2-written"));
        await second.edits.loadAsync(await first.edits.saveAsync());
        for (const terrain of [first, second]) {
            expect(along(terrain, [-1, 0, 1])).toEqual([1e-5, 0.001, 4000.5].map(Math.fround));
        }
    });

    test("of version 3 load", async () => {
        const terrain = terrainOf(flat());
        await terrain.edits.loadAsync(fixture("v3"));
        const layers = await withLayersAsync(terrain);
        expect(along(terrain, [-41.5, -40.5, -4, -2, 0, 2, 100])).toEqual([0, null, 0, 4, 8, 4, -3]);
        expect([0, 50].map((x) => layers.getLayerAtCoordinates(x, 0))).toEqual(["grass", "rock"]);
    });
});

describe.each(["v1", "v3"])("a file like the stored %s", (name) => {
    const refusals = [
        ["another signature", (bytes) => bytes.fill(65, 0, 4), /not a file of terrain edits/],
        ["no bytes", (bytes) => bytes.slice(0, 0), /not a file of terrain edits/],
        ["a newer version", (bytes) => bytes.fill(5, 8, 9), /version 5, but the newest known is 4/],
        ["a wrong count", (bytes) => bytes.fill(1, 12, 13), /damaged/],
        ["a huge count", (bytes) => bytes.fill(255, 12, 20), /damaged/],
        ["a changed byte", (bytes) => ((bytes[bytes.length - 30] ^= 4), bytes), /damaged/],
        ["a missing end", (bytes) => bytes.slice(0, -3), /damaged/],
        ["other heights", () => terrainOf(roughHeights(9)).edits.saveAsync(), /for heights of 9 × 9 samples/],
    ];
    const ofSections = [
        ["its end cut off between two sections", (bytes) => bytes.slice(0, -12), /damaged/],
        ["no grid", (bytes) => resectionAsync(bytes, (sections) => sections.slice(1)), /damaged/],
        [
            "a section of a later release",
            (bytes) => resectionAsync(bytes, (sections) => [...sections, { head: { type: "rivers" } }]),
            /unknown type "rivers". Update/,
        ],
    ];

    test.each(name === "v3" ? [...refusals, ...ofSections] : refusals)(
        "but with %s is refused, and changes nothing",
        async (_, damage, message) => {
            const terrain = terrainOf(flat());
            terrain.edits.raise({ x: 0, z: 0, radius: 4 }, 1);
            await expect(terrain.edits.loadAsync(await damage(fixture(name)))).rejects.toThrow(message);
            expect([along(terrain, [0]), terrain.edits.undo(), terrain.edits.undo()]).toEqual([[1], true, false]);
        },
    );
});

describe("edits saved without detail", () => {
    /** A terrain with edits, one with two levels of detail that has loaded them, and that one's source. */
    async function detailedAsync() {
        const heights = roughHeights(70, 44);
        const plain = terrainOf(heights);
        await withLayersAsync(plain);
        plain.edits.raise({ x: -20, z: 0, radius: 30 }, 6);
        await plain.edits.flattenAsync({ x: 20, z: 0, radius: 8, hardness: 1, shape: "square" }, 9);
        plain.edits.cutHole({ x: -3, z: 10, radius: 0 });
        plain.edits.paint({ x: 0, z: -10, radius: 6, hardness: 1 }, "rock");
        const source = CreateDetailedHeights(heights, { levels: 2 });
        const detailed = terrainOf(source);
        detailed.getScene().onDisposeObservable.add(() => source.dispose());
        await detailed.edits.loadAsync(await plain.edits.saveAsync());
        await Promise.all([0, 1].map((level) => loadAsync(source, level)));
        return { plain, detailed, source };
    }

    test("keep each of their samples and levels, and take no more memory", async () => {
        const { plain, detailed } = await detailedAsync();
        for (const level of [0, 1, 2, 3]) {
            expect(readLevel(detailed.surface, level + 2)).toEqual(readLevel(plain.surface, level));
        }
        const xs = Array.from({ length: 70 }, (_, column) => column - 34.5);
        expect(along(detailed, xs, 0.5)).toEqual(along(plain, xs, 0.5));
        const [ours, theirs] = [detailed, plain].map(({ surface }) => surface.layers.grid("offsets").blocks.size);
        expect([ours, theirs > 0]).toEqual([0, true]);
    });

    test("are smooth between their samples, flat where they were flattened, and have the same holes", async () => {
        const { plain, detailed, source } = await detailedAsync();
        const between = (from, to) => Array.from({ length: 4 * (to - from) }, (_, at) => from + at / 4);
        const xs = between(-33, 8);
        const [edited, bare] = [detailed, terrainOf(source)].map((terrain) => along(terrain, xs, 0.25));
        const fades = xs.map((x) => 1 - Math.hypot(x + 20, 0.25) / 30);
        const raised = fades.map((fade, at) => bare[at] + 6 * fade * fade * (3 - 2 * fade));
        expect(largestDifference(edited, raised)).toBeLessThan(0.01);
        expect(new Set(along(detailed, between(13, 27), 3.25))).toEqual(new Set([9]));
        const holesOf = (terrain) => along(terrain, between(-4.9, -0.9), 10.4).map((y) => y === null);
        expect(holesOf(detailed)).toEqual(holesOf(plain));
        expect(holesOf(detailed).filter(Boolean)).toHaveLength(4);
    });

    test("can be edited, painted over and saved again", async () => {
        const { detailed, source } = await detailedAsync();
        const layers = await withLayersAsync(detailed);
        const paintsOf = (of) => [-3, 0, 3, 10].map((x) => of.getLayerAtCoordinates(x, -10));
        expect(paintsOf(layers)).toEqual(["rock", "rock", "rock", "grass"]);
        const brush = { z: -10, radius: 1.5, hardness: 1 };
        detailed.edits.paint({ ...brush, x: -3 }, "sand");
        detailed.edits.erasePaint({ ...brush, x: 3 });
        detailed.edits.raise({ ...brush, x: 20, z: 0 }, 1);
        await detailed.edits.flattenAsync({ ...brush, x: -20 }, -4);
        const again = terrainOf(source);
        await again.edits.loadAsync(await detailed.edits.saveAsync());
        for (const [terrain, cover] of [
            [detailed, layers],
            [again, await withLayersAsync(again)],
        ]) {
            expect(paintsOf(cover)).toEqual(["sand", "rock", "grass", "grass"]);
            expect([...along(terrain, [20.25]), ...along(terrain, [-20.25], -10)]).toEqual([10, -4]);
        }
    });

    test("load with more detail again, but not with less than they were last saved with", async () => {
        const { plain, detailed } = await detailedAsync();
        detailed.edits.raise({ x: 20.25, z: 0, radius: 1, hardness: 1 }, 1);
        const saved = await detailed.edits.saveAsync();
        const source = CreateDetailedHeights(plain.surface.base, { levels: 3 });
        const finer = terrainOf(source);
        await finer.edits.loadAsync(saved);
        expect(await finer.getHeightAtCoordinatesAsync(20.125, 0)).toBe(10);
        await expect(plain.edits.loadAsync(saved)).rejects.toThrow("These edits are for heights of 277 × 173 samples");
        source.dispose();
    });

    test.each([
        ["v1", flat, [-40.5, -2, 0], [null, 4, 8]],
        ["v2", () => CreateHeightsFromArray(new Float32Array(65 * 65), { width: 65, height: 65 }), [0, 2], [2, 1]],
    ])("in a stored %s load too", async (name, create, xs, heights) => {
        const source = CreateDetailedHeights(create(), { levels: 3 });
        const terrain = terrainOf(source);
        await terrain.edits.loadAsync(fixture(name));
        expect(await Promise.all(xs.map((x) => terrain.getHeightAtCoordinatesAsync(x, 0)))).toEqual(heights);
        source.dispose();
    });
});
