import { beforeAll, expect, test } from "@jest/globals";
import { bundleAddonsAsync } from "../support/addons.js";
import { describeOnBothBackEnds, useLibraryPage } from "../support/browser.js";

const context = useLibraryPage();

beforeAll(async () => void (await context.page.addScriptTag({ content: await bundleAddonsAsync() })));

/** Runs in the page: looks north at the horizon of a black, bare Earth, from three heights over 45° N. */
async function viewHorizonAsync() {
    const [width, height] = [8, 64];
    const stage = await kit.stageAsync({ width, height, useLargeWorldRendering: true });
    const { scene, camera } = stage;
    scene.clearColor.set(0, 0, 0, 1);
    const heights = CLIPMAPS.CreatePlanetHeightsFromFunction(() => 0, { spacing: 2000 });
    const planet = new CLIPMAPS.ClipmapPlanet("planet", scene, { heights, gridSize: 31 });
    planet.position.set(3e6, 0, -2e6);
    const sun = new BABYLON.DirectionalLight("sun", planet.getUp(planet.lonLatToWorld(0, 45)).negate(), scene);
    sun.excludedMeshes.push(...planet.meshes);
    const own = { exposure: 4, isLinearSpaceComposition: true };
    const create = (options) => new ADDONS.Atmosphere("air", scene, [sun], { ...options, ...own });
    const air = new CLIPMAPS.PlanetAtmosphere(planet, create);
    const { intensity } = air.skylight;
    air.skylight.intensity = 0;
    const column = (pixels) => Array.from({ length: height }, (_, row) => pixels[4 * (row * width + width / 2) + 2]);
    const lookAsync = async (altitude, fov) => {
        const eye = planet.lonLatToWorld(0, 45, altitude);
        const horizon = planet.lonLatToWorld(0, 45 + (180 / Math.PI) * Math.acos(6.37e6 / (6.37e6 + altitude)));
        const maxZ = 1.1 * BABYLON.Vector3.Distance(eye, horizon);
        Object.assign(camera, { fov, minZ: altitude / 4, maxZ, upVector: planet.getUp(eye) });
        stage.look(eye.asArray(), horizon.asArray());
        await stage.settleAsync(planet);
        return column(await stage.settleAsync(planet));
    };
    const views = { orbit: await lookAsync(4e5, 0.1), air: await lookAsync(5e3, 0.2), low: await lookAsync(30, 0.05) };
    const depths = await air.atmosphere.depthTexture.readPixels();
    const hazedRows = depths.filter((depth) => depth > 0.5 && depth < 1).length / width;
    air.skylight.intensity = intensity;
    const skylit = column(stage.capture());
    planet.dispose();
    const left = [scene.lights.length, camera.customRenderTargets.length, scene.environmentTexture];
    return { ...views, hazedRows, skylit, left, after: Math.max(...column(stage.capture())) };
}

describeOnBothBackEnds(context, (run) => {
    test("an atmosphere shares a moved ellipsoid's horizon, and hazes and lights a node material", async () => {
        const { orbit, air, low, hazedRows, skylit, left, after } = await run(viewHorizonAsync);
        // The horizon lies between rows 31 and 32. From orbit a row is 4 km high, and the glow is thickest there.
        expect([orbit[8], orbit[16] < 15, Math.abs(orbit.indexOf(Math.max(...orbit)) - 31) < 2]).toEqual([
            0,
            true,
            true,
        ]);
        // No dark band lies between the sky and the ground, of which only the haze shows.
        expect(Math.min(...air.slice(16, 40), ...low.slice(16, 32))).toBeGreaterThan(180);
        expect(low[33]).toBeGreaterThan(3 * low[63]);
        expect(low[33]).toBeLessThan(70);
        expect(low[63]).toBeGreaterThan(4);
        expect(hazedRows).toBe(33);
        expect(skylit[63]).toBeGreaterThan(low[63] + 10);
        expect([left, after]).toEqual([[1, 0, null], 0]);
    });
});
