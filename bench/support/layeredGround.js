// Runs in the page: grounds with photographed materials, drawn by layers or by a stock PBR material, and with noise.
import { contenderAsync, createGroundMesh, rings } from "./frames.js";

const images = (name) => ({
    albedo: `/data/materials/${name}_alb_ht.png`,
    normal: `/data/materials/${name}_nrm_rgh.png`,
    heightChannel: "a",
    roughnessChannel: "a",
});

/** Grass under all, another grass and a rock by height, and rock on slopes. */
const layers = (low, high) => [
    { name: "grass", ...images("ground037") },
    { name: "meadow", ...images("ground037"), size: 7, height: [-Infinity, low] },
    { name: "scree", ...images("rock023"), size: 5, height: [high, Infinity] },
    { name: "rock", ...images("rock023"), size: 9, slope: [32, 90] },
];

function addSun(scene) {
    scene.lights[0].dispose();
    new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.9, 0.2), scene).intensity = 3;
}

/** The frame benchmark's hills and view. */
export const layeredHillsAsync = (cacheSize) =>
    contenderAsync(async (scene) => {
        addSun(scene);
        const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, ...rings });
        await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers: layers(-6, 8), cacheSize });
        return terrain;
    });

/** Babylon's defaults: one albedo and one normal map, each with four taps along a slanted pixel. */
export const stockPbrAsync = (triangles) =>
    contenderAsync((scene) => {
        addSun(scene);
        const { ground, side } = createGroundMesh(scene, triangles);
        const { albedo, normal } = images("ground037");
        const [albedoTexture, bumpTexture] = [albedo, normal].map((url) =>
            Object.assign(new BABYLON.Texture(url, scene), { uScale: side / 4, vScale: side / 4 }),
        );
        ground.material = Object.assign(new BABYLON.PBRMaterial("stock", scene), {
            albedoTexture,
            bumpTexture,
            metallic: 0,
            roughness: 0.9,
        });
    });

/** Mountains from some height over the ground. */
export const layeredMountainsAsync = (cacheSize, { altitude, pitch }) =>
    contenderAsync(async (scene) => {
        addSun(scene);
        const heights = CLIPMAPS.CreateNoiseHeights({ seed: 3, spacing: 2 });
        const terrain = new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, gridSize: 127, levels: 10 });
        const ground = await terrain.getHeightAtCoordinatesAsync(0, 0);
        const camera = Object.assign(scene.activeCamera, { minZ: altitude / 4, maxZ: 200000 });
        camera.position.set(0, ground + altitude, 0);
        camera.rotation.set(pitch, 0.7, 0);
        await CLIPMAPS.TerrainLayers.CreateAsync(terrain, { layers: layers(ground - 20, ground + 150), cacheSize });
        return terrain;
    });

/** The hills in a colour of some octaves of noise, under a light. */
export const noisyHillsAsync = (octaves, isCached) =>
    contenderAsync((scene) => {
        const heights = CLIPMAPS.CreateHeightsFromFunction(kit.grounds.hills, { spacing: 1 });
        const material = kit.terrainMaterial(scene, "the terrain block", ({ worldPosition, normal }) => {
            const input = kit.noiseColor(worldPosition, octaves);
            const diffuseColor = isCached ? kit.wire(new CLIPMAPS.ClipmapCacheBlock("cache"), { input }).rgb : input;
            return kit.wire(new BABYLON.LightBlock("light"), { worldPosition, worldNormal: normal, diffuseColor })
                .diffuseOutput;
        });
        return new CLIPMAPS.ClipmapTerrain("terrain", scene, { heights, material, ...rings });
    });
