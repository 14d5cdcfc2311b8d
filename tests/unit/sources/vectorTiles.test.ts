import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { zxyToTileId } from "pmtiles";
import { Box } from "../../../src/core/box.js";
import { OpenHeightsAsync, OpenImageryAsync, OpenVectorsAsync } from "../../../src/index.js";
import { mercator } from "../../../src/sources/geo/mercator.js";
import { readBoxAsync } from "../../../src/sources/readBox.js";
import { tilesIn } from "../../../src/sources/vectors/tiles/tileAddress.js";
import { pngOf } from "../../support/fixtures.js";
import { pmtiles, tile as png } from "../../support/fuzz/files.js";
import { largestDifference, terrainOf } from "../../support/ground.js";
import { planetOf } from "../../support/planetGround.js";
import { mercatorSide, vectorTileOf } from "../../support/vectorTiles.js";

/** Places count in these from a corner of tiles, so that zooms 8 to 12 hold them exactly. It is 38 m. */
const unit = mercatorSide / 2 ** 20;
const inland = [mercatorSide / 16, mercatorSide / 8];
const template = "/tiles/{z}/{x}/{y}.mvt";

function featuresAround([east, north]) {
    const path = (...values) =>
        values.flatMap((x, at) => (at % 2 ? [] : [[east + x * unit, north + values[at + 1] * unit]]));
    const feature = (id, layer, name, type, coordinates) => {
        return { type: "Feature", id, layer, properties: { name }, geometry: { type, coordinates } };
    };
    const lake = [path(-20, 3, 2, 25, 24, 3, 2, -19, -20, 3), path(-4, -5, 6, -5, 6, 7, -4, 7, -4, -5)];
    return [
        feature(1, "water", "Lake", "Polygon", lake),
        feature(1, "roads", "Rim Trail", "LineString", path(-30, -20, 10, 20, 40, -10)),
        feature(2, "roads", "Far Road", "LineString", path(100, 100, 110, 110)),
        feature(undefined, "places", "Ü <b>", "Point", path(-27, 1)[0]),
    ];
}

const features = featuresAround(inland);
const styles = {
    Lake: { color: "#0000ff80", outlineColor: "#00ff00", outlineWidth: "3px" },
    "Ü <b>": { color: "white", width: "6px" },
};
const style = ({ properties }) => styles[properties.name] ?? { color: "#ff000080", width: "5px" };

/** The options for a service of some features, which lists what it is `asked`. */
function serviceOf({ from = features, buffer = 64, pack = (bytes) => bytes, has = () => true } = {}) {
    const asked = [];
    const fetch = async (url) => {
        const address = url.match(/\d+/g).slice(-3).map(Number);
        const bytes = has(address) && vectorTileOf(from, address, buffer);
        asked.push(address);
        return bytes ? new Response(pack(bytes)) : new Response(null, { status: 404 });
    };
    return Object.defineProperty({ style, spacing: 4, fetch }, "asked", { value: asked });
}

const degreesAt = (x, y, [east, north] = inland) => mercator.inverse([east + x * unit, north + y * unit]);
const heights = await OpenHeightsAsync(
    pngOf(65, 65, () => 0),
    { bounds: [...degreesAt(-128, -128), ...degreesAt(128, 128)] },
);
const terrain = terrainOf(heights);
const signal = new AbortController().signal;

/** Texels around the middle of the terrain, with their colours times their alpha. */
async function pictureAsync(drawn, level, [x, y] = [drawn.width / 2, drawn.height / 2]) {
    const [column, row] = [x, y].map((index) => Math.round(index / 2 ** level));
    const box = new Box().set(column - 120, row - 120, column + 120, row + 120).intersectInPlace(drawn.levelBox(level));
    const texels = await readBoxAsync(drawn, level, box, signal);
    return Array.from(texels, (value, at) => (at % 4 === 3 ? value : (value * texels[at | 3]) / 255));
}

const geoJsonOf = (features, options) =>
    OpenVectorsAsync(
        { type: "FeatureCollection", features },
        { coordinates: "EPSG:3857", style, spacing: 4, ...options },
    );

async function expectSameAsync(vectors, wanted, levels = [0, 2, 4], ground = heights, middle = undefined) {
    const [drawn, reference] = [vectors, await wanted].map((each) => each.layOn(ground, false));
    for (const level of levels) {
        const [got, expected] = await Promise.all([drawn, reference].map((each) => pictureAsync(each, level, middle)));
        expect(expected.filter(Boolean).length).toBeGreaterThan(50);
        expect([level, largestDifference(got, expected)]).toEqual([level, expect.closeTo(0, -1.2)]);
    }
}

const pickAsync = (vectors, x, y) => {
    const at = heights.georeference.lonLatToWorld(...degreesAt(x, y));
    return vectors.pickAsync(terrain, { x: at.x, y: 0, z: at.z });
};

const zooms = [8, 9, 10, 11, 12];
const addresses = zooms
    .flatMap((zoom) =>
        [0, 1, 2, 3].map((at) => [zoom, 9 * 2 ** (zoom - 4) - (at & 1), 6 * 2 ** (zoom - 4) - (at >> 1)]),
    )
    .sort((a, b) => zxyToTileId(...a) - zxyToTileId(...b));
const vector_layers = ["water", "roads", "places"].map((id) => ({ id }));
const archiveOf = (compression, pack) => {
    const images = addresses.map((address) => pack(vectorTileOf(features, address)));
    return pmtiles({ addresses, images, type: 1, compression, metadata: { vector_layers }, bounds: [22, 40, 23, 42] });
};
const tileJson = { tilejson: "3.0.0", tiles: [template], minzoom: 8, maxzoom: 12, vector_layers };

describe("vector tiles draw what their GeoJSON does, across a corner of four tiles", () => {
    test.each([
        ["a template", template, { maxZoom: 12 }],
        ["gzipped tiles", template, { maxZoom: 12, ...serviceOf({ pack: gzipSync }) }],
        ["TileJSON", tileJson, {}],
        ["TileJSON's text", JSON.stringify(tileJson), {}],
        ["PMTiles", new Blob([archiveOf(1, (bytes) => bytes)]), {}],
        ["gzipped PMTiles", archiveOf(2, gzipSync), {}],
        ["a service that ends before zoom 14", template, serviceOf({ has: ([zoom]) => zoom <= 10 })],
        ["one that ends sooner in the west", template, serviceOf({ has: ([z, x]) => z <= 9 || x >= 9 * 2 ** (z - 4) })],
    ])("from %s", async (_, input, options) => {
        await expectSameAsync(await OpenVectorsAsync(input, { ...serviceOf(), ...options }), geoJsonOf(features));
    });

    test("from PMTiles at a URL, by ranges", async () => {
        const archive = archiveOf(2, gzipSync);
        const fetch = async (_, { headers }) => {
            const [first, last] = new Headers(headers).get("Range").match(/\d+/g).map(Number);
            const part = archive.subarray(first, last + 1);
            const range = `bytes ${first}-${first + part.length - 1}/${archive.length}`;
            return new Response(part, { status: 206, headers: { "Content-Range": range } });
        };
        await expectSameAsync(
            await OpenVectorsAsync("/a.pmtiles", { ...serviceOf(), fetch }),
            geoJsonOf(features),
            [2],
        );
    });

    test("with no buffer, for lines and polygons", async () => {
        const from = features.slice(0, 2);
        await expectSameAsync(await OpenVectorsAsync(tileJson, serviceOf({ from, buffer: 0 })), geoJsonOf(from));
    });

    test.each([0, 4])("with no outline where a polygon was cut, %d units beyond the edge", async (buffer) => {
        const ring = [
            [-60, -60],
            [60, -60],
            [60, 60],
            [-60, 60],
            [-60, -60],
        ].map(([x, y]) => [inland[0] + x * unit, inland[1] + y * unit]);
        const from = [{ ...features[0], geometry: { type: "Polygon", coordinates: [ring] } }];
        const wide = { style: { color: "blue", outlineWidth: "12px" } };
        const vectors = await OpenVectorsAsync(tileJson, { ...serviceOf({ from, buffer }), ...wide });
        await expectSameAsync(vectors, geoJsonOf(from, wide), [2]);
    });

    test("on a planet, at the date line", async () => {
        const corner = [mercatorSide / 2, mercatorSide / 16];
        const from = featuresAround(corner);
        const planet = planetOf(() => 0, { spacing: 50 });
        const service = serviceOf({ from });
        const vectors = await OpenVectorsAsync(tileJson, service);
        const { source, mapping } = planet._surface;
        const scale = source.spacing.x / vectors.layOn(source, false).spacing.x;
        const [x, y] = mapping.toMap(planet.lonLatToWorld(...degreesAt(0, 0, corner)));
        await expectSameAsync(vectors, geoJsonOf(from), [1, 3], source, [x * scale, y * scale]);
        expect(service.asked.every(([zoom, column]) => column >= 0 && column < 2 ** zoom)).toBe(true);
        planet.getScene().activeCamera.position = planet.lonLatToWorld(...degreesAt(12, 0, corner), 1000);
        const found = await vectors.pickAsync(planet, planet.lonLatToWorld(...degreesAt(12, 0, corner)));
        expect(found.map(({ layer }) => layer)).toEqual(["water"]);
    });

    test("with the chosen layers, in the chosen order", async () => {
        const seen = new Set();
        const seeing = (feature) => seen.add(feature.layer) && style(feature);
        const vectors = await OpenVectorsAsync(tileJson, { ...serviceOf(), layers: ["roads", "water"], style: seeing });
        await expectSameAsync(vectors, geoJsonOf([features[1], features[2], features[0]]), [2]);
        expect([...seen].sort()).toEqual(["roads", "water"]);
    });
});

test("each tile is asked for once, and only within the zooms and bounds", async () => {
    const service = serviceOf();
    const bounds = [...degreesAt(1, -100), ...degreesAt(100, 100)];
    const drawn = (await OpenVectorsAsync(tileJson, { ...service, bounds, minZoom: 11 })).layOn(heights, false);
    await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map((level) => pictureAsync(drawn, level)));
    expect(service.asked.map((address) => address.join("/")).sort()).toEqual([
        ...["11/1152/767", "11/1152/768", "12/2304/1535", "12/2304/1536"],
    ]);
});

test("a missing tile of a store that states its zooms is empty, and so are levels far coarser than a large one's", async () => {
    const service = serviceOf({ has: ([zoom]) => zoom < 12 });
    const drawn = (await OpenVectorsAsync(tileJson, service)).layOn(heights, false);
    expect((await pictureAsync(drawn, 0)).some(Boolean)).toBe(false);
    const fine = serviceOf();
    const far = (await OpenVectorsAsync(template, { ...fine, minZoom: 14 })).layOn(heights, false);
    expect([(await pictureAsync(far, 6)).some(Boolean), fine.asked]).toEqual([false, []]);
});

test("a tile that stands in for some of its children is styled once", async () => {
    const styled = [];
    const service = serviceOf({ has: ([zoom, x]) => zoom < 14 || x % 2 === 0 });
    const from = { ...service, minZoom: 4, spacing: 1, style: (feature) => (styled.push(feature), {}) };
    const drawn = (await OpenVectorsAsync(template, from)).layOn(heights, false);
    await Promise.all([0, 1].map((level) => pictureAsync(drawn, level, [0.75 * drawn.width, drawn.height / 2])));
    expect([styled.length > 0, new Set(styled).size]).toEqual([true, styled.length]);
});

test("a URL that starts with a placeholder is not taken for JSON", async () => {
    const service = serviceOf();
    await OpenVectorsAsync("{z}/{x}/{y}.mvt", service);
    expect(service.asked).toEqual([[0, 0, 0]]);
});

test("the tiles in a rectangle are those that brute force finds, on any turn of the globe", () => {
    const metres = (column) => (column / 8 - 0.5) * mercatorSide;
    for (const [west, east] of [
        [0, 8],
        [6, 10],
        [2, 3],
    ]) {
        for (let left = -12; left < 12; left++) {
            for (const width of [0, 3, 7, 20]) {
                const edges = [metres(left + 0.3), 1, metres(left + width + 0.6), 2];
                const found = tilesIn(edges, 3, new Box().set(west / 8, 0, east / 8, 1), 64);
                const columns = (from, count) =>
                    new Set(Array.from({ length: count }, (_, at) => (from + at + 16) % 8));
                const wanted = [...columns(left, width + 1)].filter((column) => columns(west, east - west).has(column));
                expect(found.sort()).toEqual(wanted.sort().map((column) => [3, column, 3]));
            }
        }
    }
});

describe("a feature of vector tiles", () => {
    test("is picked once, with its layer and properties, also on a border of tiles", async () => {
        const vectors = await OpenVectorsAsync(tileJson, serviceOf());
        expect(JSON.parse(JSON.stringify(await pickAsync(vectors, 0, 10)))).toMatchObject([
            { id: 1, layer: "roads", properties: { name: "Rim Trail" }, geometry: { type: "LineString" } },
            { id: 1, layer: "water", properties: { name: "Lake" }, geometry: { type: "Polygon" } },
        ]);
        expect(await pickAsync(vectors, 0, 0)).toEqual([]);
    });

    test.each([undefined, 0])("is restyled in all tiles and zooms, with cacheBytes %s", async (cacheBytes) => {
        const vectors = await OpenVectorsAsync(tileJson, { ...serviceOf(), cacheBytes });
        const drawn = vectors.layOn(heights, false);
        await Promise.all([1, 4].map((level) => pictureAsync(drawn, level)));
        const changes = [];
        drawn.onChange((box, level) => level === 1 && changes.push(box));
        const [road] = await pickAsync(vectors, -25, -15);
        vectors.setFeatureStyle(road, { color: "yellow" });
        const reference = await geoJsonOf(features);
        reference.setFeatureStyle(reference.features[1], { color: "yellow" });
        await expectSameAsync({ layOn: () => drawn }, reference, [1, 4]);
        const changed = changes.reduce((all, box) => all.encloseInPlace(box));
        expect(changed.cellCount / (drawn.width * drawn.height)).toBeLessThan(0.06);
    });

    test("needs an id to be restyled, which a property can be", async () => {
        const vectors = await OpenVectorsAsync(tileJson, serviceOf());
        const [place] = await pickAsync(vectors, -27, 1);
        expect(() => vectors.setFeatureStyle(place, { isVisible: false })).toThrow(/"Ü <b>".*no id.*idProperty/);
        expect(await pickAsync(vectors, -27, 1)).toEqual([place]);

        const named = await OpenVectorsAsync(tileJson, { ...serviceOf(), idProperty: "name" });
        expect(() => named.setFeatureStyle(place, null)).toThrow(/one from this source/);
        named.setFeatureStyle((await pickAsync(named, -27, 1))[0], { isVisible: false });
        expect(await pickAsync(named, -27, 1)).toEqual([]);
    });
});

describe("OpenVectorsAsync", () => {
    const answering = (body, status = 200) => ({ fetch: async () => new Response(body, { status }) });
    const whole = vectorTileOf(features, [0, 0, 0]);

    test.each([
        [template, answering(null, 404), /tile service. It has no tile 0.0.0 .*Check the URL, or set minZoom/],
        [template, answering(null, 403), /HTTP 403. Check the key/],
        [template, answering("<html>"), /HTML, XML or JSON/],
        [template, answering(png), /Tile 0.0.0: It is not a Mapbox vector tile, but PNG. Use OpenImageryAsync/],
        [template, answering(whole.subarray(0, -9)), /Tile 0.0.0: It is truncated/],
        [template, answering(gzipSync(whole).subarray(0, -9)), /Tile 0.0.0: .*truncated/],
        [template, answering(gzipSync(Buffer.alloc(2 ** 25 + 1))), /at most 32 MiB/],
        [template, { layers: "roads" }, /layers must be a list/],
        [template, { minZoom: 5, maxZoom: 3 }, /maxZoom must be/],
        [template, { coordinates: "world" }, /coordinates must be left out/],
        ["/tiles/{z}/{x}.mvt", {}, /needs \{z\}, \{x\} and \{y\}/],
        [tileJson, { layers: ["road"] }, /no layer "road". Its layers are water, roads, places/],
        [pmtiles(), {}, /tiles are PNG, and they must be MVT. Use OpenImageryAsync/],
    ])("refuses bad tiles or options (%#)", async (input, options, message) => {
        await expect(OpenVectorsAsync(input, { ...serviceOf(), ...options })).rejects.toThrow(message);
    });

    test("is named to those who open vector tiles as imagery", async () => {
        await expect(OpenImageryAsync(archiveOf(2, gzipSync))).rejects.toThrow(/MVT.*Use OpenVectorsAsync/);
    });

    test("takes an empty tile, and GeoJSON that has a property called tiles", async () => {
        expect((await OpenVectorsAsync(template, answering(""))).features).toEqual([]);
        const point = {
            type: "Feature",
            properties: { tiles: ["a"] },
            geometry: { type: "Point", coordinates: [1, 2] },
        };
        expect((await OpenVectorsAsync(JSON.stringify(point))).features).toHaveLength(1);
    });
});
