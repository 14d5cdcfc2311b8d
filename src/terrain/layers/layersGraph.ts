import { PBRMetallicRoughnessBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { TerrainLayerBlendBlock } from "../../blocks/layers/terrainLayerBlendBlock.js";
import { TerrainLayerWeightsBlock } from "../../blocks/layers/terrainLayerWeightsBlock.js";
import { setting, systemValue, wire } from "../graph.js";
import { paints, type Shade } from "../terrainGraph.js";

/** The layers, lit by Babylon's PBR block. */
export const shadeLayers =
    (hasImagery: boolean): Shade =>
    (terrain, view) => {
        const ground = { worldPosition: terrain.worldPosition, worldNormal: terrain.normal };
        const { layers, weights } = wire(new TerrainLayerWeightsBlock("layer weights"), ground);
        const far: object = hasImagery ? { farColor: paints.imagery(terrain) } : {};
        const surface = wire(new TerrainLayerBlendBlock("layer blend"), { ...ground, ...far, layers, weights });
        return wire(new PBRMetallicRoughnessBlock("lights"), {
            ...ground,
            view,
            cameraPosition: systemValue("cameraPosition", NodeMaterialSystemValues.CameraPosition),
            perturbedNormal: surface.normal,
            baseColor: surface.linearAlbedo,
            metallic: setting("metallic", 0),
            roughness: surface.roughness,
        }).lighting;
    };
