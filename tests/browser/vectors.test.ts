import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run) => {
    test("a road has sharp edges where it is, from a file that workers read, and a pick highlights it", async () => {
        const { before, after, picked, workers } = await run(async () => {
            const stage = await kit.stageAsync({ width: 64 });
            const { scene } = stage;
            const heights = CLIPMAPS.CreateHeightsFromFunction(() => 0, { spacing: 16 });
            const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 15, levels: 2 });
            new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).specular.set(0, 0, 0);
            kit.lookDown(stage, [0, 0], 32, 20);
            const road = {
                type: "Feature",
                id: "road",
                geometry: {
                    type: "LineString",
                    coordinates: [
                        [10, -99],
                        [10, 99],
                    ],
                },
            };
            const posts = [];
            const { postMessage } = Worker.prototype;
            Worker.prototype.postMessage = function (message, ...rest) {
                posts.push(message.name);
                postMessage.call(this, message, ...rest);
            };
            const options = { coordinates: "world", spacing: 1, style: { color: "red", width: 8 } };
            const vectors = await CLIPMAPS.OpenVectorsAsync(new Blob([JSON.stringify(road)]), options);
            terrain.addOverlay("roads", vectors);
            const rowAsync = async () => {
                await stage.settleAsync(terrain);
                const row = (await stage.settleAsync(terrain)).subarray(4 * 64 * 32);
                const letterAt = (at) => (row[at] > 230 && row[at + 1] < 40 ? "r" : row[at + 2] > 230 ? "b" : ".");
                return Array.from({ length: 20 }, (_, x) => letterAt(4 * (32 + x))).join("");
            };
            const before = await rowAsync();
            const picked = await vectors.pickAsync(terrain, scene.pick(32 + 12, 30));
            vectors.setFeatureStyle(picked[0], { color: BABYLON.Color3.Blue(), width: "12px" });
            const after = await rowAsync();
            Worker.prototype.postMessage = postMessage;
            return { before, after, picked: picked.map(({ id }) => id), workers: [...new Set(posts)] };
        });
        expect(before).toBe("......rrrrrrrr......");
        expect(picked).toEqual(["road"]);
        expect(after).toBe("....bbbbbbbbbbbb....");
        expect(workers).toEqual(["parseGeoJson", "draw", "hit"]);
    });

    test("on a planet a translucent shape has one colour across a cube's edge and the date line", async () => {
        const { spread, color } = await run(async () => {
            const stage = await kit.planetAsync(() => 0, { radius: 5e4, spacing: 2000 });
            const { scene, planet } = stage;
            new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).groundColor.set(1, 1, 1);
            const half = (from, to) => ({
                type: "Polygon",
                coordinates: [
                    [
                        [from, 20],
                        [to, 20],
                        [to, 70],
                        [from, 70],
                    ],
                ],
            });
            const options = { spacing: 400, style: { color: "#00f8", outlineColor: "red" } };
            planet.addOverlay("zone", await CLIPMAPS.OpenVectorsAsync([half(150, 180), half(-180, -150)], options));
            kit.hover(stage, [180, 45, 1e4]);
            stage.camera.maxZ = 1e5;
            await stage.settleAsync(planet);
            const picture = await stage.settleAsync(planet);
            const spread = picture.reduce((most, value, at) => Math.max(most, Math.abs(value - picture[at % 4])), 0);
            return { spread, color: [...picture.subarray(0, 3)] };
        });
        expect(color[2]).toBeGreaterThan(color[1] + 50);
        expect(spread).toBeLessThan(5);
    });
});
