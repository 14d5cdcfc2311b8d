import { expect, test } from "@jest/globals";
import { describeOnBothBackEnds, savePicture, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

describeOnBothBackEnds(context, (run, backEnd) => {
    test("a function's disc moves onto the corner of three faces, and leaves nothing behind", async () => {
        const { wrong, inside, picture } = await run(async () => {
            const stage = await kit.planetAsync(() => 0, { radius: 1000, spacing: 20 });
            const { planet, scene, camera } = stage;
            planet.material = Object.assign(new BABYLON.StandardMaterial(""), { disableLighting: true });
            planet.material.emissiveColor.set(0, 0, 1);
            const pointAt = (longitude, latitude) => {
                const [east, north] = [longitude, latitude].map(BABYLON.Tools.ToRadians);
                const across = 1000 * Math.cos(north);
                return [across * Math.cos(east), across * Math.sin(east), 1000 * Math.sin(north)];
            };
            const spots = [pointAt(33, 30), pointAt(...kit.cubeCorner)];
            let [spot] = spots;
            const depthAt = (x, y, z) => 110 - Math.hypot(x - spot[0], y - spot[1], z - spot[2]);
            const paint = (x, y, z) => [255, 0, 0, depthAt(x, y, z) > 0 ? 255 : 0];
            const disc = CLIPMAPS.CreatePlanetImageryFromFunction(paint, { radius: planet.radius, spacing: 8 });
            planet.addOverlay("disc", disc, { stackSize: 128 });
            kit.hover(stage, [...kit.cubeCorner, 700]);
            await stage.settleAsync(planet);
            spot = spots[1];
            for (const [x, y, z] of spots) {
                const [minX, minY, minZ] = [x - 110, y - 110, z - 110];
                disc.invalidate({ minX, minY, minZ, maxX: x + 110, maxY: y + 110, maxZ: z + 110 });
            }
            await stage.settleAsync(planet);
            const pixels = await stage.settleAsync(planet);
            let [wrong, inside] = [0, 0];
            for (let at = 0; at < 64 * 64; at += 3) {
                const ray = scene.createPickingRay((at % 64) + 0.5, (at >> 6) + 0.5, null, camera);
                const depth = depthAt(...pointAt(...planet.worldToLonLat(planet.pickWithRay(ray).pickedPoint)));
                inside += depth > 25;
                wrong += Math.abs(depth) > 25 && Math.abs(pixels[4 * at] - 255 * (depth > 0)) > 8;
            }
            return { wrong, inside, picture: stage.dataUrl() };
        });
        savePicture(`overlay-planet-function-${backEnd}`, picture);
        expect(inside).toBeGreaterThan(40);
        expect(wrong).toBe(0);
    });
});
