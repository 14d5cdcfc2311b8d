import fs from "node:fs";
import path from "node:path";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "@jest/globals";
import { decode, encode } from "fast-png";
import { Box } from "../../../src/core/box.js";
import { LayerRules } from "../../../src/core/layers/rules.js";
import {
    ClipmapManager,
    CreateHeightsFromArray,
    CreateHeightsFromFunction,
    CreateImageryFromFunction,
    CreateSourceFromTiles,
    OpenDataMapAsync,
    TerrainLayers,
} from "../../../src/index.js";
import { wire } from "../../../src/terrain/graph.js";
import { loadLayerPixelsAsync } from "../../../src/terrain/layers/layerImages.js";
import { gridOf, pngOf } from "../../support/fixtures.js";
import { terrainOf } from "../../support/ground.js";
import { whenBuiltAsync } from "../../support/nullScene.js";
import { seeded } from "../../support/random.js";
import { dataFolder, describeWithData } from "../../support/realData.js";

const albedo = Color3.Gray();
const named = (rules) => Object.entries(rules).map(([name, rule]) => ({ name, albedo, ...rule }));
const plain = named({ grass: {}, rock: {}, sand: {} });
const flat = () => CreateHeightsFromArray(new Float32Array(65 * 65), { width: 65, height: 65 });
const lay = (terrain, options) => TerrainLayers.CreateAsync(terrain, { layers: plain, stackSize: 16, ...options });
const png = (width, height, color) => {
    const data = Uint8Array.from(
        { length: 4 * width * height },
        (_, at) => color((at >> 2) % width, Math.floor(at / 4 / width))[at % 4],
    );
    return encode({ width, height, data });
};

describe("rules", () => {
    const rules = { grass: {}, snow: { height: [1000, Infinity] }, rock: { slope: [40, 90] }, road: {} };

    test.each([
        [0, 0, "grass"],
        [0, 35, "grass"],
        [0, 45, "rock"],
        [0, 89, "rock"],
        [979, 0, "grass"],
        [1021, 0, "snow"],
        [1e6, 35, "snow"],
        [2000, 45, "rock"],
    ])("pick, at a height of %d and a slope of %d°, %s", async (height, slope, name) => {
        const rise = Math.tan((slope * Math.PI) / 180);
        const terrain = terrainOf(CreateHeightsFromFunction((x) => height + rise * x));
        expect((await lay(terrain, { layers: named(rules) })).getLayerAtCoordinates(0, 3.3)).toBe(name);
    });

    test.each([
        [{ height: [0, 10] }, 5, 1],
        [{ slope: [2, 90] }, 100, 0],
    ])("with narrow ranges get narrow blends: %j at a height of %d covers %d", (rule, height, share) => {
        const shares = new Float64Array(2);
        new LayerRules([{}, rule]).addShares(height, 0, new Float64Array(3), 1, shares);
        expect(shares[1]).toBe(share);
    });

    test("are all listed in their bins, and a bin lists few of 31 bands", () => {
        const random = seeded(3);
        const range = (most) => [random.between(0, most), random.between(0, most)].sort((a, b) => a - b);
        const scattered = new LayerRules([
            {},
            ...Array.from({ length: 31 }, () => ({ height: range(3000), slope: range(90) })),
        ]);
        const binOf = (value) => Math.min(Math.max(Math.floor(value), 0), 63);
        let found = 0;
        for (let trial = 0; trial < 2000; trial++) {
            const [height, slope] = [random.between(-100, 3100), random.between(0, 90)];
            const shares = new Float64Array(32);
            scattered.addShares(height, slope, new Float64Array(3), 1, shares);
            const { scale, offset } = scattered.heightBin;
            const mask =
                scattered.masks(binOf(height * scale + offset))[0] & scattered.masks(binOf((slope * 64) / 90))[1];
            const wanted = shares.reduce(
                (bits, share, layer) => (layer && share ? bits | (1 << (31 - layer)) : bits),
                0,
            );
            expect(wanted & ~mask).toBe(0);
            found += +!!wanted;
        }
        expect(found).toBeGreaterThan(1000);

        const bands = new LayerRules([
            {},
            ...Array.from({ length: 31 }, (_, at) => ({ height: [100 * at, 100 * at + 100] })),
        ]);
        const listed = Array.from(
            { length: 64 },
            (_, bin) => (bands.masks(bin)[0] >>> 0).toString(2).replaceAll("0", "").length,
        );
        expect(Math.max(...listed)).toBeLessThanOrEqual(3);
    });
});

describe("splat maps", () => {
    test.each([false, true])("lie north up at their own resolution (right-handed: %s)", async (rightHanded) => {
        // Four texels to a cell. In the north, stripes of two texels.
        const color = (x, y) => (y < 128 ? (x & 2 ? [255, 0, 0, 255] : [0, 255, 0, 255]) : [0, 0, 0, 255]);
        const source = await OpenDataMapAsync(png(256, 256, color));
        const terrain = terrainOf(flat(), { rightHanded });
        const layers = await lay(terrain, { splatMaps: [{ source, layers: ["rock", "sand"] }] });
        await terrain.whenSettledAsync();
        const north = rightHanded ? -1 : 1;
        const found = [1, -1].map((z) => [0.25, 0.75].map((x) => layers.getLayerAtCoordinates(x, z * north)));
        expect(found).toEqual([
            ["sand", "rock"],
            ["grass", "grass"],
        ]);
        source.dispose();
    });

    test.each(["asked for", "retained"])("are exact far from the focus, where they are %s", async (way) => {
        const tile = async ({ level, size }) =>
            Array(size * size)
                .fill([+(level === 0), 0])
                .flat();
        const source = CreateSourceFromTiles(tile, { channels: 2, tileSize: 16, spacing: 0.5 });
        const terrain = terrainOf(
            CreateHeightsFromFunction(() => 0),
            { levels: 2 },
        );
        const retention = way === "retained" && terrain.retain(new Vector3(9000, 0, 0), 10);
        const layers = await lay(terrain, { splatMaps: [{ source, layers: ["rock"] }] });
        expect(layers.getLayerAtCoordinates(9005, 0)).toBeNull();
        if (retention) {
            expect(retention.isReady).toBe(false);
            await retention.whenReadyAsync();
        }
        expect(
            retention ? layers.getLayerAtCoordinates(9005, 0) : await layers.getLayerAtCoordinatesAsync(9005, 0),
        ).toBe("rock");
    });

    test("share a point in proportion, under the paint, and follow a change of their source", async () => {
        let shares = [1, 3];
        const tile = ({ size }) =>
            Array(size * size)
                .fill(shares)
                .flat();
        const source = CreateSourceFromTiles(tile, { channels: 2, tileSize: 16, spacing: 4 });
        const terrain = terrainOf(
            CreateHeightsFromFunction(() => 0),
            { levels: 2 },
        );
        await lay(terrain, { splatMaps: [{ source, layers: ["rock", "sand"] }] });
        const sharesAt = async () => {
            await terrain.whenSettledAsync();
            return [1, 2, 4].map((mask) => terrain._surface.cover.shareAt(0, 0.5, 0.5, 0, 0, mask));
        };
        const about = (values) => values.map((value) => expect.closeTo(value, 1.7));
        expect(await sharesAt()).toEqual(about([0, 0.25, 0.75]));
        terrain.edits.paint({ x: 0, z: 0, radius: 5, hardness: 1 }, "sand", 0.6);
        expect(await sharesAt()).toEqual(about([0, 0.1, 0.9]));
        terrain.edits.undo();
        await terrain.whenSettledAsync();
        shares = [0.2, 0];
        const uploaded = terrain.stats.totalUploadedBytes;
        source.invalidate();
        await new Promise((resolve) => setTimeout(resolve, 5));
        expect(await sharesAt()).toEqual(about([0.8, 0.2, 0]));
        expect(terrain.stats.totalUploadedBytes).toBeGreaterThan(uploaded);
        terrain.edits.paint({ x: 0, z: 0, radius: 5, hardness: 1 }, "sand", 0.5);
        expect(await sharesAt()).toEqual(about([0.4, 0.1, 0.5]));
    });
});

describe("paint", () => {
    const along = (layers) => [-20, 0, 20].map((x) => layers.getLayerAtCoordinates(x, 0));
    const scribble = ({ edits }) => {
        edits.paint({ x: -10, z: 0, radius: 15, hardness: 1 }, "rock");
        edits.paint({ x: 0, z: 0, radius: 5 }, "sand");
    };

    test("covers earlier paint, is one step of undo, can be erased, and leaves the heights alone", async () => {
        const terrain = terrainOf(flat());
        const layers = await lay(terrain);
        await terrain.whenSettledAsync();
        const uploaded = terrain.heightClipmap.stats.totalUploadedBytes;
        scribble(terrain);
        expect(along(layers)).toEqual(["rock", "sand", "grass"]);
        terrain.edits.undo();
        expect(along(layers)).toEqual(["rock", "rock", "grass"]);
        terrain.edits.erasePaint({ x: 0, z: 0, radius: 40, hardness: 1 });
        expect(along(layers)).toEqual(["grass", "grass", "grass"]);
        await terrain.whenSettledAsync();
        expect(terrain.heightClipmap.stats.totalUploadedBytes).toBe(uploaded);
        expect(() => terrain.edits.paint({ x: 0, z: 0, radius: 1 }, "mud")).toThrow('one of "grass", "rock", "sand"');
    });

    test("shows in coarse levels, whether they were read before or after it", async () => {
        const levels = [];
        for (const isReadFirst of [false, true]) {
            const terrain = terrainOf(flat());
            await lay(terrain);
            const samples = new Float32Array(81);
            const read = () => terrain.getMap("layer cover").source.read(3, new Box().set(0, 0, 9, 9), samples);
            terrain.edits.paint({ x: 9, z: 9, radius: 1 }, "rock");
            void (isReadFirst && read());
            scribble(terrain);
            read();
            levels.push(samples);
        }
        expect(levels[0]).toEqual(levels[1]);
        expect(levels[0][4 * 9 + 2] & 31).toBe(1);
    });

    test.each(["just saved", "of version 2"])("in edits %s is found by name among other layers", async (which) => {
        const first = terrainOf(flat());
        await lay(first);
        scribble(first);
        first.edits.raise({ x: 0, z: 0, radius: 4 }, 2);
        const saved =
            which === "just saved" ? await first.edits.saveAsync() : fs.readFileSync("tests/fixtures/edits-v2.bin");
        const second = terrainOf(flat());
        await second.edits.loadAsync(saved);
        const layers = await lay(second, { layers: named({ grass: {}, mud: {}, sand: {}, rock: {} }) });
        expect([...along(layers), second.getHeightAtCoordinates(0, 0)]).toEqual(["rock", "sand", "grass", 2]);
    });
});

describe("images", () => {
    test("of any size are packed bottom row first, from files and pixels alike, whatever their alpha", async () => {
        const color = (x, y) => [x < 8 ? 10 : 200, y < 4 ? 30 : 90, 77, x % 2 ? 0 : 3];
        const data = Uint8Array.from({ length: 4 * 128 }, (_, at) => color((at >> 2) % 16, at >> 6)[at % 4]);
        const [file, bitmap] = [png(16, 8, color), { width: 16, height: 8, data }];
        const layers = [file, bitmap].map((image) => ({
            name: "a",
            albedo: image,
            normal: image,
            roughness: image,
            invertNormalY: true,
        }));
        const pixels = await loadLayerPixelsAsync([...layers, { name: "b", albedo: Color3.Red() }], 8, {});
        const texel = (layer, x, y) =>
            [pixels.color, pixels.relief].flatMap((all) => [
                ...all.subarray(4 * (64 * layer + 8 * y + x)).subarray(0, 4),
            ]);
        expect([texel(0, 1, 1), texel(0, 6, 6)]).toEqual([
            [10, 90, 77, 90, 10, 166, 90, 0],
            [200, 30, 77, 30, 200, 226, 30, 0],
        ]);
        expect(pixels.color.subarray(0, 256)).toEqual(pixels.color.subarray(256, 512));
        expect(texel(2, 3, 3)).toEqual([255, 0, 0, 0, 128, 128, 230, 0]);
    });

    const bitmapOf = (...pixel) => ({ width: 1, height: 1, data: Uint8Array.from(pixel) });
    const [first, second] = [bitmapOf(10, 20, 30, 40), bitmapOf(50, 60, 70, 80)];
    const packAsync = (images, size = 4, network = {}) => loadLayerPixelsAsync(named({ a: images }), size, network);

    test.each([
        [undefined, [20, 60], [230, 60]],
        ["r", [10, 50], [10, 50]],
        ["g", [20, 60], [20, 60]],
        ["b", [30, 70], [30, 70]],
        ["a", [40, 80], [40, 80]],
    ])("give, in channel %s, heights of %j and roughness of %j", async (channel, heights, roughness) => {
        const packed = { albedo: first, normal: first, invertNormalY: true };
        const layers = [packed, { ...packed, heightMap: second, roughness: second }];
        for (const [at, images] of layers.entries()) {
            const options = { ...images, heightChannel: channel, roughnessChannel: channel };
            await lay(terrainOf(flat()), { layers: named({ a: options }) });
            const { color, relief } = await packAsync(options);
            expect([...color.subarray(-4)]).toEqual([10, 20, 30, heights[at]]);
            expect([...relief.subarray(-4)]).toEqual([10, 236, roughness[at], 0]);
        }
    });

    test("keep every alpha, and the colour under it", async () => {
        const file = png(16, 16, (x, y) => [255 - x, 100 + y, 7, 16 * y + x]);
        const images = { albedo: file, heightChannel: "a", normal: file, roughnessChannel: "a" };
        const { color, relief } = await packAsync(images, 16);
        const grid = (valueAt) => gridOf(Uint8Array, 16, 16, (x, row) => valueAt(x, 15 - row));
        expect(color).toEqual(grid((x, y) => [255 - x, 100 + y, 7, 16 * y + x]));
        expect(relief).toEqual(grid((x, y) => [255 - x, 100 + y, 16 * y + x, 0]));
    });

    test("shrink with no weight given to alpha", async () => {
        const file = png(8, 8, (x) => (x % 2 ? [200, 0, 40, 0] : [0, 100, 20, 240]));
        const { color } = await packAsync({ albedo: file, heightChannel: "a" });
        expect([...color.subarray(0, 4)]).toEqual([100, 50, 30, 120]);
    });

    test.each([
        ["RGB", [1, 2, 3], [1, 2, 3, 255]],
        ["grey and alpha", [9, 0], [9, 9, 9, 0]],
        ["RGBA", [1, 2, 3, 0], [1, 2, 3, 0]],
    ])("of %s with one alpha or none give a constant", async (_, pixel, texel) => {
        const { color } = await packAsync({ albedo: pngOf(4, 4, () => pixel), heightChannel: "a" });
        expect(color).toEqual(gridOf(Uint8Array, 4, 4, () => texel));
    });

    test("that a layer names several times are downloaded once", async () => {
        const [url, requests] = ["https://layers.invalid/packed.png", []];
        const fetch = async (input) => {
            requests.push(String(input.url ?? input));
            return new Response(png(4, 4, () => [10, 20, 30, 40]));
        };
        const images = { albedo: url, normal: url, roughness: new URL(url), heightMap: new URL(url) };
        const { color, relief } = await packAsync({ ...images, heightChannel: "b", roughnessChannel: "a" }, 4, {
            fetch,
        });
        expect([requests, color[3], relief[2]]).toEqual([[url], 30, 40]);
    });

    test("that a layer holds several times are resized once", async () => {
        const readsAsync = async (keys) => {
            let reads = 0;
            const counted = new Proxy(first, { get: (_, key) => ((reads += +(key === "width")), first[key]) });
            await packAsync(Object.fromEntries(keys.map((key) => [key, counted])));
            return reads;
        };
        expect([await readsAsync(["normal"]), await readsAsync(["albedo", "normal", "roughness"])]).toEqual([1, 1]);
    });

    test.each([
        [
            { heightChannel: "a" },
            'heightChannel must be left out unless heightMap or albedo is an image, but it is "a"',
        ],
        [{ heightChannel: "g", normal: first }, "heightChannel must be left out unless"],
        [
            { roughnessChannel: "a", albedo: first },
            "roughnessChannel must be left out unless roughness is an image, or",
        ],
        [{ roughnessChannel: "a", normal: first, roughness: 0 }, "roughnessChannel must be left out unless"],
        [{ heightChannel: "A", albedo: first }, 'heightChannel must be "r", "g", "b" or "a", but it is "A"'],
        [{ heightChannel: null, albedo: first }, 'heightChannel must be "r", "g", "b" or "a", but it is null'],
        [{ roughnessChannel: 3, roughness: first }, 'roughnessChannel must be "r", "g", "b" or "a", but it is 3'],
    ])("are refused with a channel that cannot be read (%#)", async (images, message) => {
        const layers = named({ a: {}, b: images });
        // Jest takes a minute to print layers that were wrongly accepted.
        const laying = lay(terrainOf(flat()), { layers }).then(() => "accepted");
        await expect(laying).rejects.toThrow(`layers[1].${message}`);
    });

    test("that cannot be read are named", async () => {
        const layers = [{ name: "rock", albedo, normal: new Blob(["<html>"]) }];
        await expect(loadLayerPixelsAsync(layers, 8, {})).rejects.toThrow(
            'The normal of the layer "rock" cannot be read',
        );
    });
});

describeWithData("packed photographs", () => {
    test.each(["ground037", "rock023"])("of %s keep every byte", async (name) => {
        const files = ["alb_ht", "nrm_rgh"].map((kind) =>
            fs.readFileSync(path.join(dataFolder, "materials", `${name}_${kind}.png`)),
        );
        const [colors, normals] = files.map((file) => decode(file));
        const size = colors.width;
        const layer = { name, albedo: files[0], heightChannel: "a", normal: files[1], roughnessChannel: "a" };
        const { color, relief } = await loadLayerPixelsAsync([layer], size, {});
        const pick = ({ data }, x, row, channels) => channels.map((at) => data[4 * ((size - 1 - row) * size + x) + at]);
        const wantedColor = gridOf(Uint8Array, size, size, (x, row) => pick(colors, x, row, [0, 1, 2, 3]));
        const wantedRelief = gridOf(Uint8Array, size, size, (x, row) => [...pick(normals, x, row, [0, 1, 3]), 0]);
        expect([Buffer.compare(color, wantedColor), Buffer.compare(relief, wantedRelief)]).toEqual([0, 0]);
    });
});

test.each([
    [{ layers: [] }, /1 to 32 layers/],
    [{ layers: Array(33).fill(plain[0]) }, /1 to 32 layers/],
    [{ layers: [plain[0], plain[0]] }, /layers\[1\].name/],
    [{ layers: [{ name: "bare" }] }, /layers\[0\].albedo must be a URL/],
    [{ layers: named({ a: { albedo: { width: 2, height: 2, data: new Uint8Array(12) } } }) }, /4 × 2 × 2 bytes/],
    [{ layers: named({ a: { slope: [0, 10] } }) }, /layers\[0\] must be free of height and slope/],
    [{ layers: named({ a: {}, b: { height: [5, 1] } }) }, /layers\[1\].height must be \[min, max\]/],
    [{ layers: named({ a: {}, b: { slope: [NaN, 1] } }) }, /layers\[1\].slope/],
    [{ layers: named({ a: { size: 0 } }) }, /layers\[0\].size/],
    [{ textureSize: 500 }, /power of two/],
    [{ stackSize: 500 }, /power of two/],
    [{ splatMaps: [{ source: CreateImageryFromFunction(() => [0, 0, 0]), layers: [] }] }, /OpenDataMapAsync/],
    [{ splatMaps: [{ source: CreateSourceFromTiles(() => null, { channels: 2 }), layers: ["mud"] }] }, /"mud"/],
])("bad options are refused, and leave the terrain as it was (%#)", async (options, message) => {
    const terrain = terrainOf(flat());
    const { material } = terrain;
    await expect(lay(terrain, options)).rejects.toThrow(message);
    expect([terrain.material === material, terrain.surface.paintListeners.size]).toEqual([true, 0]);
});

test("disposal gives the terrain its old look back, and comes with the terrain's own", async () => {
    const terrain = terrainOf(flat());
    const scene = terrain.getScene();
    const { material } = terrain;
    const layers = await lay(terrain);
    await expect(lay(terrain)).rejects.toThrow("already has layers");
    expect(terrain.meshes[0].material).toBe(layers.material);
    expect(layers.material).not.toBe(material);
    layers.dispose();
    expect(terrain.meshes[0].material).toBe(material);
    const again = await lay(terrain);
    terrain.dispose();
    const left = scene.materials.filter((each) => each instanceof NodeMaterial);
    expect([again.isDisposed, left, ClipmapManager.Get(scene)._objects]).toEqual([true, [], []]);
});

describe("the layers' material", () => {
    const materialAsync = async (count) => {
        const terrain = terrainOf(flat(), { imagery: CreateImageryFromFunction(() => [0, 0, 0]) });
        const layers = Array.from({ length: count }, (_, at) => ({
            name: `${at}`,
            albedo,
            height: at ? [at, 99] : undefined,
        }));
        return (await lay(terrain, { layers })).material;
    };

    test("has the same shaders for 32 layers as for 4, and after it is saved and loaded", async () => {
        const few = await materialAsync(4);
        const shaders = await whenBuiltAsync(few);
        expect(await whenBuiltAsync(await materialAsync(32))).toEqual(shaders);
        few.getBlockByName("layer blend").fadeEnd = 1234;
        const copy = NodeMaterial.Parse(JSON.parse(JSON.stringify(few.serialize())), few.getScene());
        expect((await whenBuiltAsync(copy)).fragment).toContain("smoothstep(100.0, 1234.0,");
    });

    test("takes six more textures, and with seven fails to build, listing each block's", async () => {
        const material = await materialAsync(4);
        await whenBuiltAsync(material);
        const { rgb } = material.getBlockByName("fragment output");
        const addTexture = (name) => {
            const block = wire(new TextureBlock(name), { uv: material.getBlockByName("terrain").uv });
            block.texture = Object.assign(RawTexture.CreateRGBATexture(null, 1, 1, material.getScene()), {
                name: `${name}.png?key=1`,
            });
            const left = rgb.connectedPoint;
            left.disconnectFrom(rgb);
            wire(new AddBlock("add"), { left, right: block.rgb }).output.connectTo(rgb);
        };
        [..."abcdef"].forEach(addTexture);
        await whenBuiltAsync(material);
        addTexture("g");
        const { message } = await whenBuiltAsync(material).catch((error) => error);
        expect(message).toContain("reads 17 textures in a pixel, but this device allows 16");
        for (const line of [
            '"layer blend": relief, color',
            '"imagery": stack, pyramid',
            '"lights": BRDF',
            '"g": g.png\n',
        ]) {
            expect(message).toContain(line);
        }
        const terrain = ClipmapManager.Get(material.getScene())._objects[0]._owner;
        terrain.edits.cutHole({ x: 0, z: 0, radius: 2 });
        material.getScene().render();
        await expect(whenBuiltAsync(material)).rejects.toThrow(/reads 18 textures[^]*The terrain: holes/);
    });
});
