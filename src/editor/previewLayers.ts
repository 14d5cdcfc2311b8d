import type { ClipmapTerrain } from "../terrain/clipmapTerrain.js";
import type { ILayerBitmap } from "../terrain/layers/layerImages.js";
import { TerrainLayers } from "../terrain/layers/terrainLayers.js";

const side = 16;
const added = new WeakMap<ClipmapTerrain, Promise<unknown>>();

function mottled(color: number[]): ILayerBitmap {
    const shade = (pixel: number): number => 1 + 0.2 * Math.sin(pixel * pixel);
    const data = Uint8ClampedArray.from({ length: 4 * side * side }, (_, at) => color[at % 4] * shade(at >> 2));
    return { width: side, height: side, data };
}

/** Gives the preview's island sand, grass, rock and snow, once. */
export function addPreviewLayersAsync(terrain: ClipmapTerrain): Promise<unknown> {
    const look = { size: 0.3, heightBlend: 300 };
    const layers = [
        { ...look, name: "sand", albedo: mottled([200, 180, 130]) },
        { ...look, name: "grass", albedo: mottled([80, 130, 55]), height: [400, Infinity] as const },
        { ...look, name: "rock", albedo: mottled([125, 115, 105]), slope: [50, 90] as const },
        { ...look, name: "snow", albedo: mottled([225, 230, 240]), height: [2400, Infinity] as const },
    ];
    if (!added.has(terrain)) {
        added.set(
            terrain,
            TerrainLayers.CreateAsync(terrain, { layers, textureSize: side, stackSize: 16, cacheSize: 0 }),
        );
    }
    return added.get(terrain)!;
}
