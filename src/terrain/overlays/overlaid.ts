import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IClipmapSource, Source } from "../../core/source.js";
import type { Surface } from "../surface/surface.js";
import type { TerrainViews } from "../terrainViews.js";

/** What overlays need of the terrain or the planet that they lie on. */
export interface IOverlaid {
    readonly meshes: readonly Mesh[];
    /** @internal */
    readonly _surface: Surface;
    /** @internal */
    readonly _views: TerrainViews;
    /** @internal */
    _align(option: string, source: IClipmapSource, wanted: "imagery"): Source;
}
