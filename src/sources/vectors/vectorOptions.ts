import type { INetworkOptions } from "../io/fetcher.js";

/** A CSS colour, or a `Color3` or `Color4`. */
export type VectorColor = string | { readonly r: number; readonly g: number; readonly b: number; readonly a?: number };

/** Metres, or pixels as in `"3px"`. Pixels are those of the level that shows, so such a width holds at any distance. */
export type VectorWidth = number | `${number}px` | `${number}m`;

/** How a feature looks. */
export interface IVectorStyle {
    /** Of a line, a point, or the inside of a polygon. Orange by default; a polygon with an outline is then clear. */
    color?: VectorColor;
    /** Across a line, `"2px"` by default, or across a point, `"8px"` by default. */
    width?: VectorWidth;
    /** An outline lies around a line or a point, and astride a polygon's edge. Black where only its width is given. */
    outlineColor?: VectorColor;
    /** `"1px"` where only its colour is given. */
    outlineWidth?: VectorWidth;
    /** From 0 to 1. It multiplies the alpha of both colours. */
    opacity?: number;
    /** Features with a higher order lie on top, and among equals the later. 0 by default. */
    order?: number;
    /** A hidden feature is neither drawn nor picked. */
    isVisible?: boolean;
}

/** A feature, as style functions and picks get it. */
export interface IVectorFeature {
    readonly id?: string | number;
    /** Empty where the file has none. */
    // eslint-disable-next-line @typescript-eslint/no-explicit-any
    readonly properties: Record<string, any>;
    /** GeoJSON's name for its shape, such as "LineString". */
    readonly geometry: { readonly type: string } | null;
    /** Its place among the features that it came with. */
    readonly index: number;
    /** The layer of a vector tile that it is in. */
    readonly layer?: string;
    /** The rectangle around a feature of GeoJSON, in its own coordinates: least x and y, and greatest x and y. */
    readonly bbox?: readonly [number, number, number, number];
}

/** One style for all features, or a function that gives each its own, and `null` to hide it. */
export type VectorStyling = IVectorStyle | ((feature: IVectorFeature) => IVectorStyle | null);

/** Options of `OpenVectorsAsync`. */
export interface IOpenVectorsOptions extends INetworkOptions {
    style?: VectorStyling;
    /**
     * What GeoJSON's positions are: `"world"` for a flat terrain's own [x, z], or a system such as `"EPSG:32612"`.
     * By default they are what its `crs` member says, or else [longitude, latitude].
     */
    coordinates?: "world" | `EPSG:${number}`;
    /** The most metres across one of the finest texels. The default is an eighth of the heights' spacing, and at most 1. */
    spacing?: number;
    /** The layers of vector tiles to use, from the bottom up. By default all, in the tiles' own order. */
    layers?: readonly string[];
    /** The property that is a feature's `id`, for vector tiles that have none. Restyling a feature of tiles needs one. */
    idProperty?: string;
    /** [west, south, east, north] in degrees. No vector tile outside them is asked for. */
    bounds?: readonly [number, number, number, number];
    /** The coarsest zoom of vector tiles to use. The default is what TileJSON or PMTiles says, or else 0. */
    minZoom?: number;
    /** The finest zoom of vector tiles to use, which finer levels are drawn from. The default is theirs, or else 14. */
    maxZoom?: number;
    /** The most bytes of tiles to keep, besides those in use. The default is 64 MiB. */
    cacheBytes?: number;
    /** Cancels the opening. It has no effect on a source that is open. */
    signal?: AbortSignal;
}
