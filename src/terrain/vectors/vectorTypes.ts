import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { IClipmapSource } from "../../core/source.js";
import type { IVectorFeature, IVectorStyle, VectorStyling } from "../../sources/vectors/vectorOptions.js";
import type { ClipmapGround } from "../clipmapGround.js";

/** Where to pick: at a hit, at a point of the world, or on the ground at a terrain's x and z or at a planet's place. */
export type VectorPickPoint =
    PickingInfo | { x: number; y?: number; z: number } | { longitude: number; latitude: number } | null;

/** Options of `pickAsync`. */
export interface IPickVectorsOptions {
    /** How far beside a feature the point may be, in pixels of the screen. 3 by default. */
    tolerance?: number;
    /** What those pixels, and widths in pixels, are seen through. By default, the scene's camera for pointers, or its active one. */
    camera?: Camera;
}

/** Lines, polygons and points, for `addOverlay` or as a ground's `imagery`. They are drawn on each ground's own grid. */
export interface IVectorSource extends IClipmapSource {
    /** All features of GeoJSON, in its order. Empty for vector tiles. */
    readonly features: readonly IVectorFeature[];
    /** The features at a point, topmost first, and then those beside it, nearest first. A miss finds none. */
    pickAsync(ground: ClipmapGround, point: VectorPickPoint, options?: IPickVectorsOptions): Promise<IVectorFeature[]>;
    /** Lays a style over one feature's own, or with `null` takes that off. Only the feature's tiles are drawn again. */
    setFeatureStyle(feature: IVectorFeature, style: IVectorStyle | null): void;
    /** Styles all features anew. The old style shows until the new one has been checked. */
    setStyleAsync(style: VectorStyling): Promise<void>;
}
