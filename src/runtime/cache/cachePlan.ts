import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IVector } from "../../core/mapping.js";
import type { IRingNames } from "../../shaders/rings.js";
import type { IStackNames } from "../../shaders/stackState.js";
import type { Chart } from "../chart.js";
import type { TextureClipmap } from "../textureClipmap.js";

/** What a cache's memory follows from. */
export interface ICacheSettings {
    /** The widest that a texel of level 0 may be, in the units of the heights' spacing. */
    readonly spacing: number;
    readonly stackSize: number;
    readonly format: "srgba8" | "rgba8" | "rgba16f";
    /** The values of four channels that a texel has. */
    readonly planes: number;
    /** For a reader that can do without it: how far from the focus it is of use, in world units, and its most levels. */
    readonly partial?: { readonly reach: number; readonly levels: number };
}

/** The view of a terrain that a cache serves. */
export interface ICacheView {
    readonly heights: TextureClipmap;
    /** Its clipmaps by name, caches included. */
    readonly maps: ReadonlyMap<string, unknown>;
    /** How far the rings reach from the focus, in the heights' samples. */
    readonly reach: number;
    /** What stands in this view for a clipmap that blocks find. */
    standIn(clipmap: TextureClipmap): TextureClipmap;
    addCache(name: string, cache: TextureClipmap): void;
}

/** A clipmap that a cache is drawn from, and what it is read by: the terrain's own position or uv, or neither. */
export interface ICacheReading {
    readonly by: "position" | "uv" | "other";
    readonly find: (mesh: Mesh) => TextureClipmap | undefined;
}

/** One draw into a cache, which takes the camera's place for the blocks that feed it. */
export interface ICacheDraw {
    /** What world positions are counted from. */
    readonly offset: Readonly<IVector>;
    /** That of the heights, and its sample from which shaders count. */
    readonly chart: Chart;
    readonly anchor: ArrayLike<number>;
    /** In world units. */
    readonly texelSize: number;
    readonly plane: number;
    bindRings(effect: Effect, names: IRingNames): void;
    bindStack(clipmap: TextureClipmap, effect: Effect, names: IStackNames): void;
}

/** What one build of a material asks to have cached. */
export interface ICachePlan {
    /** Its cache outlives the build. */
    readonly block: NodeMaterialBlock;
    readonly material: NodeMaterial;
    /** Under this, the material's shader ends with the value to store. */
    readonly fillDefine: string;
    /** The blocks whose values go into that. */
    readonly feed: readonly NodeMaterialBlock[];
    readonly readings: readonly ICacheReading[];
    /** Whether only the library's blocks see world positions, so that these can be counted from anywhere. */
    readonly isLocal: boolean;
    /** The same object for as long as nothing changes, or `null` for no cache. */
    settingsFor(mesh: Mesh): ICacheSettings | null;
    bindFill(effect: Effect, mesh: Mesh, draw: ICacheDraw): void;
}
