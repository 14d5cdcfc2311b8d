import { beforeAll, expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

/** Runs in the page. */
function addHelpers() {
    /** Level ground under an even light, seen from above: 64 units in 64 pixels. */
    kit.plainAsync = async (options, stageOptions) => {
        const stage = await kit.stageAsync({ width: 64, ...stageOptions });
        const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0);
        const all = { heights, gridSize: 15, levels: 4, ...options };
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", stage.scene, all);
        new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), stage.scene).specular.set(0, 0, 0);
        stage.scene.clearColor.set(0, 0, 0, 1);
        kit.lookDown(stage, [0, 0], 32, 20);
        /** The colours in the middle row, at each x. */
        const colorsAsync = async (...xs) => {
            await stage.settleAsync(terrain);
            const picture = await stage.settleAsync(terrain);
            return xs.map((x) => [...picture.subarray(4 * (32 * 64 + 32 + x)).subarray(0, 3)]);
        };
        return Object.assign(stage, { terrain, colorsAsync });
    };
    /** A colour between two values of x. It has the same colour where it is clear. */
    kit.band = (color, from, to, spacing = 2) =>
        CLIPMAPS.CreateImageryFromFunction((x) => [...color, x > from && x < to ? 255 : 0], { spacing });
}
beforeAll(() => context.page.evaluate(addHelpers));

function expectNear(actual, expected, most = 3) {
    const error = Math.max(...actual.flat().map((value, at) => Math.abs(value - expected.flat()[at])));
    expect(error > most ? actual : expected).toEqual(expected);
}

const [yellow, red, blue] = [
    [240, 200, 0],
    [200, 0, 0],
    [0, 0, 200],
];
const halfway = (a, b) => a.map((value, at) => (value + b[at]) / 2);

describeOnBothBackEnds(context, (run, backEnd) => {
    test.each(["default", "layers", "Standard", "PBR", "graph"])(
        "an overlay covers the %s material as far as it is opaque, until it is disposed",
        async (kind) => {
            const { bare, whole, half, after } = await run(
                async ([kind, yellow]) => {
                    const { scene, terrain, colorsAsync } = await kit.plainAsync();
                    const green = new BABYLON.Color3(0.1, 0.5, 0.3);
                    const matte = { metallic: 0, roughness: 1, specularIntensity: 0 };
                    if (kind === "layers") {
                        const layers = [{ name: "grass", albedo: green, roughness: 1 }];
                        await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers, textureSize: 16 });
                    } else if (kind === "Standard") {
                        terrain.material = Object.assign(new BABYLON.StandardMaterial(""), { diffuseColor: green });
                    } else if (kind === "PBR") {
                        terrain.material = Object.assign(new BABYLON.PBRMaterial(""), matte, { albedoColor: green });
                    } else if (kind === "graph") {
                        const { worldPosition, normal } = new CLIPMAPS.ClipmapTerrainBlock("terrain");
                        terrain.material = kit.material(scene, worldPosition, kit.split({ xyzw: normal }).xyzOut);
                    }
                    const bare = await colorsAsync(-16, 16);
                    const overlay = terrain.addOverlay("trail", kit.band(yellow, 0, 99));
                    const whole = await colorsAsync(-16, 16);
                    overlay.opacity = 0.5;
                    const half = await colorsAsync(-16, 16);
                    overlay.dispose();
                    return { bare, whole, half, after: await colorsAsync(-16, 16) };
                },
                [kind, yellow],
            );
            // The layers' PBR block adds a little shine.
            expectNear(whole, [bare[0], yellow], kind === "layers" ? 40 : 8);
            expectNear(half, [bare[0], halfway(bare[1], whole[1])], kind === "layers" ? 8 : 3);
            expect([whole[0], after]).toEqual([bare[0], bare]);
        },
    );

    test("overlays of any resolution lie in order, and can be reordered and hidden", async () => {
        const { bare, added, swapped, hidden } = await run(
            async ([red, blue]) => {
                const { terrain, colorsAsync } = await kit.plainAsync();
                const xs = [-24, -12, 0, 12];
                const bare = await colorsAsync(...xs);
                const lower = terrain.addOverlay("red", kit.band(red, -16, 8, 4));
                await colorsAsync();
                terrain.addOverlay("blue", kit.band(blue, -8, 16, 1), { opacity: 0.5 });
                const added = await colorsAsync(...xs);
                lower.order = 1;
                const swapped = await colorsAsync(...xs);
                lower.isVisible = false;
                return { bare: bare[0], added, swapped, hidden: await colorsAsync(...xs) };
            },
            [red, blue],
        );
        expectNear(added, [bare, red, halfway(red, blue), halfway(bare, blue)]);
        expectNear(swapped, [bare, red, red, halfway(bare, blue)]);
        expectNear(hidden, [bare, bare, halfway(bare, blue), halfway(bare, blue)]);
    });

    test("imagery can be added and removed, and shows the ground where it is clear", async () => {
        const { bare, draped, after } = await run(async (yellow) => {
            const { terrain, colorsAsync } = await kit.plainAsync();
            const bare = await colorsAsync(-16, 16);
            const map = terrain.addMap("imagery", kit.band(yellow, 0, 99), { stackSize: 64 });
            const draped = await colorsAsync(-16, 16);
            map.dispose();
            return { bare, draped, after: await colorsAsync(-16, 16) };
        }, yellow);
        expectNear(draped, [bare[0], yellow]);
        expect(after).toEqual(bare);
    });

    test.each(["addMap", "addOverlay"])("a picture of part of the ground ends at its edge, by %s", async (add) => {
        const { bare, draped } = await run(
            async ([add, red]) => {
                const openAsync = async (open, side, color) => {
                    const place = [1, 0, 0, -1, 500000.5 - side / 2, 3999999.5 + side / 2].join("\n");
                    const png = await kit.pngAsync(side, side, () => color);
                    return open([new File([png], "a.png"), new File([place], "a.pgw")]);
                };
                const heights = await openAsync(CLIPMAPS.OpenHeightsAsync, 80, [0, 0, 0]);
                const { terrain, colorsAsync } = await kit.plainAsync({ heights, levels: undefined });
                const bare = await colorsAsync(-24, 24);
                terrain[add]("imagery", await openAsync(CLIPMAPS.OpenImageryAsync, 24, red));
                return { bare, draped: await colorsAsync(-24, -10, 10, 24) };
            },
            [add, red],
        );
        expectNear(draped, [bare[0], red, red, bare[1]]);
    });

    test("an overlay is where it belongs on a planet, across the corner of three faces", async () => {
        const { wrong, inside, picture } = await run(async () => {
            const stage = await kit.planetAsync(() => 0, { radius: 1000, spacing: 20 });
            const { planet, scene, camera } = stage;
            planet.material = Object.assign(new BABYLON.StandardMaterial(""), { disableLighting: true });
            planet.material.emissiveColor.set(0, 0, 1);
            // Red to the east of 40° E and north of 30° N, and clear elsewhere.
            const canvas = new OffscreenCanvas(720, 360);
            Object.assign(canvas.getContext("2d"), { fillStyle: "red" }).fillRect(440, 0, 280, 120);
            planet.addOverlay("quarter", await CLIPMAPS.OpenImageryAsync(await canvas.convertToBlob()));
            kit.hover(stage, [...kit.cubeCorner, 700]);
            await stage.settleAsync(planet);
            const pixels = await stage.settleAsync(planet);
            let [wrong, inside] = [0, 0];
            for (let at = 0; at < 64 * 64; at += 3) {
                const ray = scene.createPickingRay((at % 64) + 0.5, (at >> 6) + 0.5, null, camera);
                const [longitude, latitude] = planet.worldToLonLat(planet.pickWithRay(ray).pickedPoint);
                const depth = Math.min(longitude - 40, latitude - 30);
                inside += depth > 1.5;
                wrong += Math.abs(depth) > 1.5 && Math.abs(pixels[4 * at] - 255 * (depth > 0)) > 8;
            }
            return { wrong, inside, picture: stage.dataUrl() };
        });
        savePicture(`overlay-planet-${backEnd}`, picture);
        expect(inside).toBeGreaterThan(300);
        expect(wrong).toBe(0);
    });
});
