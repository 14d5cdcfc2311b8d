import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { fieldFunctions } from "../shaders/distanceField/forBlocks.js";
import type { layerFunctions } from "../shaders/layers/forBlocks.js";
import type { volumeFunctions } from "../shaders/volumeLevels.js";
import type { voxelFunctions } from "../shaders/voxel/forBlocks.js";
import type { ICacheDraw, ICacheSettings } from "./cache/cachePlan.js";
import type { StreamedObject } from "./streamedObject.js";
import type { TextureClipmap } from "./textureClipmap.js";

/** A terrain's layers, as their blocks see them. */
interface ILayers {
    readonly cover: TextureClipmap;
    readonly cache: ICacheSettings | null;
    bind(effect: Effect, draw?: ICacheDraw): void;
}

type VolumeClass = abstract new (...parameters: never[]) => StreamedObject;

/**
 * What blocks need of the parts that a bundle can lack. Every bundle has every block, so that saved graphs load, and
 * would have all that blocks import. So each part puts itself here as its module loads, and is absent until then.
 */
export const parts = {} as {
    /** Comes with either kind of volume. */
    volumes: typeof volumeFunctions;
    voxels: typeof voxelFunctions & { type: VolumeClass };
    field: typeof fieldFunctions & { type: VolumeClass };
    layers: typeof layerFunctions & { find(mesh: AbstractMesh | undefined): ILayers | undefined };
};
