import { MultiplyBlock } from "@babylonjs/core/Materials/Node/Blocks/multiplyBlock.js";
import { OneMinusBlock } from "@babylonjs/core/Materials/Node/Blocks/oneMinusBlock.js";
import { PowBlock } from "@babylonjs/core/Materials/Node/Blocks/powBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PBRMetallicRoughnessBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { TerrainLayerBlendBlock } from "../../blocks/layers/terrainLayerBlendBlock.js";
import { TerrainLayerWeightsBlock } from "../../blocks/layers/terrainLayerWeightsBlock.js";
import { constant, setting, systemValue, wire } from "../graph.js";
import { flood, imageryOf, type Shade } from "../terrainGraph.js";

const toLinear = (value: NodeMaterialConnectionPoint): NodeMaterialConnectionPoint =>
    wire(new PowBlock("linear"), { value, power: constant("gamma", new Vector3(2.2, 2.2, 2.2)) }).output;

const whereClear = (
    left: NodeMaterialConnectionPoint,
    input: NodeMaterialConnectionPoint,
): NodeMaterialConnectionPoint =>
    wire(new MultiplyBlock("bare sea"), { left, right: wire(new OneMinusBlock("clearness"), { input }).output }).output;

/** The layers, lit by Babylon's PBR block. */
export const shadeLayers =
    (hasImagery: boolean): Shade =>
    (terrain, view, wholeSea) => {
        const imagery = hasImagery ? imageryOf(terrain) : undefined;
        // Imagery has a sea of its own.
        const sea = wholeSea && imagery ? { ...wholeSea, cover: whereClear(wholeSea.cover, imagery.a) } : wholeSea;
        const ground = { worldPosition: terrain.worldPosition, worldNormal: terrain.normal };
        const { layers, weights } = wire(new TerrainLayerWeightsBlock("layer weights"), ground);
        const far: object = imagery ? { farColor: imagery.rgba } : {};
        const surface = wire(new TerrainLayerBlendBlock("layer blend"), { ...ground, ...far, layers, weights });
        return wire(new PBRMetallicRoughnessBlock("lights"), {
            ...ground,
            view,
            cameraPosition: systemValue("cameraPosition", NodeMaterialSystemValues.CameraPosition),
            perturbedNormal: flood("normal or level", surface.normal, sea, terrain.up),
            baseColor: flood("land or sea", surface.linearAlbedo, sea, sea && toLinear(sea.color)),
            metallic: setting("metallic", 0),
            roughness: flood("rough or smooth", surface.roughness, sea, sea && setting("sea roughness", 0.35)),
        }).lighting;
    };
