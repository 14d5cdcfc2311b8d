import { describe, expect, test } from "@jest/globals";
import { CreateMosaic, OpenVectorsAsync, TextureClipmap } from "../../../../src/index.js";
import { nullScene } from "../../../support/nullScene.js";
import { collection, feature, plain, rectangle } from "../../../support/vectors.js";

const point = { type: "Point", coordinates: [3, 4] };
const named = (geometry) => ({ type: "Feature", id: 7, properties: { name: "Rim Trail" }, geometry });
const boxesAsync = async (input, options) => (await OpenVectorsAsync(input, options)).features.map(({ bbox }) => bbox);
const forms = { "an object": (json) => json, "a file": (json) => new File([JSON.stringify(json)], "trails.geojson") };

describe.each(Object.entries(forms))("as %s", (_, toInput) => {
    test.each([
        ["a bare geometry", point, [[3, 4, 3, 4]]],
        ["a bare feature", named(point), [[3, 4, 3, 4]]],
        [
            "a bare list",
            [named(point), point],
            [
                [3, 4, 3, 4],
                [3, 4, 3, 4],
            ],
        ],
        ["no features", collection(), []],
        [
            "null and empty geometries",
            collection(named(null), feature("Polygon", []), feature("MultiPolygon", [[[]]]), named(point)),
            [undefined, undefined, undefined, [3, 4, 3, 4]],
        ],
        [
            "a third and a fourth coordinate",
            feature("LineString", [
                [1, 2, 900, 5],
                [3, 4, null],
            ]),
            [[1, 2, 3, 4]],
        ],
        [
            "collections in each other",
            {
                type: "GeometryCollection",
                geometries: [
                    point,
                    null,
                    { type: "GeometryCollection", geometries: [{ type: "MultiPoint", coordinates: [[-5, 9]] }] },
                ],
            },
            [[-5, 4, 3, 9]],
        ],
        [
            "a track over the date line",
            feature("LineString", [
                [179, 0],
                [180, 0],
                [-180, 0],
                [-179, 1],
            ]),
            [[179, 0, 181, 1]],
        ],
        [
            "the equator",
            feature("LineString", [
                [-180, 0],
                [180, 0],
            ]),
            [[-180, 0, 180, 0]],
        ],
        ["a wide rectangle", feature("Polygon", [rectangle(-120, 0, 140, 9)]), [[-120, 0, 140, 9]]],
    ])("it takes %s", async (_, json, boxes) => {
        expect(await boxesAsync(toInput(json))).toEqual(boxes);
    });

    test("features keep their order, ids and properties", async () => {
        const many = Array.from({ length: 3000 }, (_, id) => ({
            ...named(point),
            id,
            properties: { text: `é\n${id}` },
        }));
        const { features } = await OpenVectorsAsync(toInput(collection(...many, { ...named(null), properties: null })));
        const expected = many.map(({ id, properties }) => ({ id, index: id, properties, geometry: { type: "Point" } }));
        expect(JSON.parse(JSON.stringify(features))).toEqual([
            ...expected,
            { id: 7, index: 3000, properties: {}, geometry: null },
        ]);
    });

    test.each([
        [{ type: "Circle" }, /type must be one of Point.*"Circle"/],
        [{ type: "Point", coordinates: ["3", "4"] }, /two or three numbers, but one is \["3", "4"\]/],
        [{ type: "Point", coordinates: [3, null] }, /one is \[3, null\]/],
        [{ type: "Point" }, /coordinates must be an array/],
        [{ type: "Point", coordinates: [36, -112] }, /The longitude comes first/],
        [{ type: "Point", coordinates: [4e5, 4e6] }, /not a longitude.*option coordinates/],
        [{ type: "Polygon", coordinates: rectangle(0, 0, 1, 1) }, /brackets are those of a Polygon/],
        [{ type: "LineString", coordinates: [rectangle(0, 0, 1, 1)] }, /brackets are those of a LineString/],
        [{ type: "Polygon", coordinates: [rectangle(0, 0, 1, 1).slice(3)] }, /at least 3 positions, but one has 2/],
        [
            { ...point, crs: { type: "name", properties: { name: "EPSG:3857" } } },
            /EPSG:3857, but the rest is in EPSG:4326/,
        ],
    ])("it names the feature that has %j", async (geometry, cause) => {
        const opening = OpenVectorsAsync(toInput(collection(point, named(geometry))));
        await expect(opening).rejects.toThrow('In feature 1 (id 7, "Rim Trail"), ');
        await expect(opening).rejects.toThrow(cause);
    });

    test.each([
        [{ type: "Topology", objects: {} }, "TopoJSON"],
        [{ error: "Forbidden" }, "It is not GeoJSON"],
        [collection(point, null), "In feature 1, its type must be"],
        [{ features: [{ geometry: { x: 1, y: 2 } }] }, "In feature 0, the geometry's type"],
        [
            { ...point, crs: { type: "name", properties: { name: "Local grid" } } },
            '"Local grid", which names no EPSG code',
        ],
        [{ ...point, crs: { type: "name", properties: { name: "EPSG:99999" } } }, "EPSG:99999, which is not built in"],
    ])("it refuses %j", async (json, cause) => {
        await expect(OpenVectorsAsync(toInput(json))).rejects.toThrow(cause);
    });
});

test.each([
    [{ type: "name", properties: { name: "urn:ogc:def:crs:OGC:1.3:CRS84" } }, "EPSG:4326"],
    [{ type: "name", properties: { name: "urn:ogc:def:crs:EPSG::4269" } }, "EPSG:4326"],
    [{ type: "name", properties: { name: "urn:ogc:def:crs:EPSG:6.18:3:3857" } }, "EPSG:3857"],
    [{ type: "name", properties: { name: "http://www.opengis.net/def/crs/EPSG/0/27700" } }, "EPSG:27700"],
    [{ type: "name", properties: { name: "urn:ogc:def:crs,crs:EPSG::25832,crs:EPSG::5783" } }, "EPSG:25832"],
    [{ type: "name", properties: { name: "EPSG:25832+5783" } }, "EPSG:25832"],
    [{ type: "link", properties: { href: "http://spatialreference.org/ref/epsg/32612/proj4/" } }, "EPSG:32612"],
    [{ type: "EPSG", properties: { code: 7844 } }, "EPSG:7844"],
    [null, "EPSG:4326"],
])("the crs %j is %s", async (crs, system) => {
    const vectors = await OpenVectorsAsync({ ...collection(point), crs });
    expect(() => vectors.layOn(plain(8), false)).toThrow(`on a map, in ${system},`);
});

test("text, bytes with a byte-order mark and a URL give the same", async () => {
    const text = JSON.stringify(point, null, 2).replaceAll("\n", "\r\n");
    const fetch = async () => new Response(`\ufeff${text}`);
    for (const input of [
        text,
        `\ufeff${text}`,
        Buffer.from(`\ufeff${text}`),
        Buffer.from(`\ufeff${text}`, "utf16le"),
        "a.json",
    ]) {
        expect(await boxesAsync(input, { fetch })).toEqual([[3, 4, 3, 4]]);
    }
});

test.each([
    ["", "It is empty"],
    ["<!DOCTYPE html><p>Not found", "a web page"],
    ['<?xml version="1.0"?><gpx>', "such as KML or GPX"],
    ['{"type":"Point"}\n{"type":"Point"}\n', "a JSON text on each line"],
    ['{"type":"Point","coor', "damaged or cut short"],
    ["lon,lat\n3,4", "It is not GeoJSON"],
    ['{"features":[{"attributes":{},"geometry":{"x":3,"y":4}}]}', "Esri JSON.*f=geojson"],
])("a file of %j is refused by its name", async (text, cause) => {
    const opening = OpenVectorsAsync(new File([text], "trails.geojson"));
    await expect(opening).rejects.toThrow(new RegExp(`^Cannot open trails.geojson. .*${cause}`));
});

test("three coordinates in the world are refused, as either of the last two could be z", async () => {
    const opening = OpenVectorsAsync({ type: "Point", coordinates: [1, 2, 3] }, { coordinates: "world" });
    await expect(opening).rejects.toThrow("write [x, z]");
});

test("XML that is given as text is not taken for an address", async () => {
    await expect(OpenVectorsAsync('<?xml version="1.0"?><kml></kml>')).rejects.toThrow("such as KML or GPX");
});

test("a file in a code page is refused, and one that itself holds replacement characters is read", async () => {
    const textOf = (name) => JSON.stringify({ ...named(point), properties: { name } });
    await expect(OpenVectorsAsync(Buffer.from(textOf("Zürich"), "latin1"))).rejects.toThrow("not in UTF-8");
    const { features } = await OpenVectorsAsync(Buffer.from(textOf("Z\ufffdrich")));
    expect(features[0].properties.name).toBe("Z\ufffdrich");
});

test("a list of one file is that file, and what is no input or a misplaced geometry is named", async () => {
    const file = new File([JSON.stringify(point)], "a.geojson");
    expect((await OpenVectorsAsync([file])).features).toHaveLength(1);
    await expect(OpenVectorsAsync([file, file])).rejects.toThrow("The number of files must be 1, but it is 2");
    await expect(OpenVectorsAsync(new Response("{}"))).rejects.toThrow("but it is a value of type Response");
    for (const [member, value] of Object.entries({ Geometry: point, geom: point, coordinates: [1, 2] })) {
        const misplaced = OpenVectorsAsync({ type: "Feature", [member]: value });
        await expect(misplaced).rejects.toThrow(`In feature 0, there is no "geometry", but there is "${member}"`);
    }
    expect((await OpenVectorsAsync({ type: "Feature", geometry_name: "shape" })).features[0].geometry).toBeNull();
});

test("input past a limit is refused before it is read", async () => {
    await expect(OpenVectorsAsync({ features: new Array(1_000_001) })).rejects.toThrow("the limit is 1,000,000");
    await expect(OpenVectorsAsync(feature("LineString", new Array(10_000_001)))).rejects.toThrow(
        "limit of 10,000,000 positions",
    );
    const huge = Object.defineProperty(new Blob(["{"]), "size", { value: 300 * 2 ** 20 });
    await expect(OpenVectorsAsync(huge)).rejects.toThrow("It takes 300 MiB, and the limit for GeoJSON is 256 MiB");
});

test.each([
    [{ style: { colour: "red" } }, 'A style has no option "colour". It takes color, width'],
    [{ style: () => ({ fill: "red" }) }, 'A style has no option "fill"'],
    [{ color: "red" }, 'OpenVectorsAsync has no option "color". It takes style, coordinates'],
    [{ idProperty: "name" }, "idProperty must be left out for GeoJSON"],
    [{ bounds: [0, 0, 1, 1] }, "bounds must be left out for GeoJSON"],
    [{ style: { color: "reed" } }, 'color must be a CSS colour by its name, #hex, rgb() or hsl(), but it is "reed"'],
    [{ style: { outlineColor: { r: 255, g: 0, b: 0 } } }, "from 0 to 1, but it is [255, 0, 0, 1]"],
    [{ style: { color: 0xff0000 } }, "color must be"],
    [{ style: { width: "3" } }, "width must be a number of metres"],
    [{ style: { outlineWidth: -1 } }, "outlineWidth must be"],
    [{ style: { width: NaN } }, "width must be"],
    [{ style: { opacity: 50 } }, "opacity must be"],
    [{ style: "red" }, "The style must be an object"],
    [{ style: () => ({ width: "3em" }) }, 'Cannot style feature 0 (id 7, "Rim Trail"). width must be'],
    [{ style: () => {} }, "The function's result, if not null, must be an object"],
    [{ style: async () => ({}) }, "a value of type Promise"],
    [{ style: ({ properties }) => properties.a.b }, 'Cannot style feature 0 (id 7, "Rim Trail"). Cannot read'],
    [{ coordinates: "utm" }, "coordinates must be"],
    [{ spacing: 0 }, "spacing must be"],
    [{ cacheBytes: -1 }, "cacheBytes must be"],
])("the options %p are refused", async (options, cause) => {
    await expect(OpenVectorsAsync(named(point), options)).rejects.toThrow(cause);
});

test("a slow style function is called once for each feature, in slices that let other tasks run, and can be cancelled", async () => {
    const json = collection(...new Array(100).fill(point));
    const controller = new AbortController();
    let calls = 0;
    const style = () => {
        for (const end = performance.now() + 1; performance.now() < end;);
        return (calls++ === 0 && setTimeout(() => controller.abort()), {});
    };
    await expect(OpenVectorsAsync(json, { style, signal: controller.signal })).rejects.toMatchObject({
        name: "AbortError",
    });
    expect(calls).toBeLessThan(100);
    calls = 0;
    await OpenVectorsAsync(json, { style: () => (calls++, {}) });
    expect(calls).toBe(100);
});

test("vectors that are on no ground say where they belong", async () => {
    const source = await OpenVectorsAsync(point);
    expect(() => new TextureClipmap("map", nullScene(), { source })).toThrow("Give them to addOverlay");
    expect(() => CreateMosaic([source, source])).toThrow("cannot be placed");
});
