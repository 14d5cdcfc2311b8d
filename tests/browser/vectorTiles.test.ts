import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";
import { mercatorSide, vectorTileOf } from "../support/vectorTiles.js";

const context = useLibraryPage();

/** Metres from where the equator meets the date line, which is a corner of tiles at every zoom. */
const path = (...points) => points.map(([x, y]) => [mercatorSide / 2 + x, y]);
const ring = path([-900, 100], [100, 1100], [1100, 100], [100, -900], [-900, 100]);
const features = [
    { id: 1, layer: "water", geometry: { type: "Polygon", coordinates: [ring] } },
    { id: 1, layer: "roads", geometry: { type: "LineString", coordinates: path([-1500, -1300], [1500, -700]) } },
];

beforeAll(() =>
    context.page.route(/\.mvt$/, (route) => {
        const address = route.request().url().match(/\d+/g).slice(-3).map(Number);
        const tile = vectorTileOf(features, address);
        return route.fulfill(tile ? { body: gzipSync(tile) } : { status: 204 });
    }),
);

describeOnBothBackEnds(context, (run, backEnd) => {
    test("a lake of four vector tiles is of one colour on a planet, and is highlighted whole", async () => {
        const { before, after, picked, picture } = await run(async () => {
            const stage = await kit.planetAsync(() => 0, { spacing: 50, stageOptions: { width: 160 } });
            const { scene, planet } = stage;
            planet.material = new BABYLON.StandardMaterial("plain", scene);
            const light = new BABYLON.HemisphericLight("sky", planet.getUp(planet.lonLatToWorld(180, 0)), scene);
            light.specular.set(0, 0, 0);
            kit.hover(stage, [180, 0, 4000]);
            const style = ({ layer }) => ({ color: layer === "water" ? "#0000ff80" : "red", outlineWidth: "3px" });
            const vectors = await CLIPMAPS.OpenVectorsAsync("/tiles/{z}/{x}/{y}.mvt", { style, maxZoom: 12 });
            planet.addOverlay("map", vectors);
            const colorsAsync = async () => {
                await stage.settleAsync(planet);
                const pixels = await stage.settleAsync(planet);
                const around = Array.from(
                    { length: 400 },
                    (_, at) => 160 * (70 + Math.floor(at / 20)) + 70 + (at % 20),
                );
                return [...new Set(around.map((at) => String(pixels.subarray(4 * at, 4 * at + 3))))];
            };
            const before = await colorsAsync();
            const picture = stage.dataUrl();
            const found = await vectors.pickAsync(planet, planet.lonLatToWorld(179.999, 0.001));
            vectors.setFeatureStyle(found[0], { color: "lime" });
            return { before, after: await colorsAsync(), picked: found.map(({ layer }) => layer), picture };
        });
        savePicture(`vector-tiles-${backEnd}`, picture);
        expect({ before, after, picked }).toEqual({
            before: [expect.stringMatching(/^(1\d\d),\1,255$/)],
            after: ["0,255,0"],
            picked: ["water"],
        });
    });
});
