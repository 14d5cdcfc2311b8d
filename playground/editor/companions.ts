import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import {
    CreateCaveGenerator,
    CreateHeightsShape,
    GlobalDistanceField,
    GlobalDistanceFieldTexture,
    TerrainLayers,
    VoxelClipmap,
    type ClipmapTerrain,
    type ITerrainLayer,
} from "babylon-clipmaps";

const layers: ITerrainLayer[] = [
    { name: "grass", albedo: Color3.FromHexString("#55693a") },
    { name: "rock", albedo: Color3.FromHexString("#7f705c"), slope: [28, 90] },
    { name: "snow", albedo: Color3.FromHexString("#c8ced6"), height: [1300, Infinity], slope: [0, 40] },
];

/** What blocks read besides the heights, by how their classes' names start. */
const companions: Record<string, (terrain: ClipmapTerrain) => unknown> = {
    TerrainLayer: (terrain) => TerrainLayers.CreateAsync(terrain, { layers, textureSize: 16 }),
    Voxel(terrain) {
        const generator = CreateCaveGenerator({
            groundHeight: 500,
            hillHeight: 400,
            caveSpacing: 1024,
            caveRadius: 90,
        });
        return new VoxelClipmap("caves", terrain.getScene(), { generator, levels: 5, resolution: 32, voxelSize: 64 });
    },
    DistanceField(terrain) {
        const field = new GlobalDistanceField({ levels: 5, resolution: 32, cellSize: 64 });
        field.add(CreateHeightsShape(terrain.surface));
        return new GlobalDistanceFieldTexture("field", terrain.getScene(), { field });
    },
};

/** Gives the scene layers, voxels or a distance field, once the terrain's graph has a block that reads them. */
export function addCompanionsOnDemand(terrain: ClipmapTerrain, onError: (error: unknown) => void): void {
    const material = terrain.material as NodeMaterial;
    // Assigned, it stays when the terrain gets layers.
    terrain.material = material;
    const missing = new Map(Object.entries(companions));
    terrain.getScene().onBeforeRenderObservable.add(() => {
        for (const [start, create] of missing) {
            if (material.attachedBlocks.some((block) => block.getClassName().startsWith(start))) {
                missing.delete(start);
                Promise.resolve(create(terrain)).catch(onError);
            }
        }
    });
}
