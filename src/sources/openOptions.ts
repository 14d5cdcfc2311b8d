import type { IGeoreference, IProjection } from "../core/georeference.js";
import type { IClipmapSource, ISpacing } from "../core/source.js";
import type { IRasterOptions } from "./formats/raster.js";
import type { HeightEncoding } from "./formats/samples.js";
import type { INetworkOptions } from "./io/fetcher.js";

/** A source that was opened from a file or a tile service. */
export interface IFileSource extends IClipmapSource {
    /** Null for a file that has no place on a map. */
    readonly georeference: IGeoreference | null;
}

/** Options for any file or tile service. */
export interface IOpenOptions extends INetworkOptions, IRasterOptions {
    /** Metres between two samples. The default comes from the georeference, or else is 1. */
    spacing?: number | ISpacing;
    /**
     * The map point that lies at x = z = 0. The default is the source's middle. A pair is in the file's own
     * coordinates, and for a tile service it is [longitude, latitude].
     */
    origin?: readonly [number, number] | { longitude: number; latitude: number };
    /** The file's coordinate system, where it is projected and the file names none, or one that is not built in. */
    projection?: IProjection;
    /**
     * [west, south, east, north] in degrees: the part of a tile service to use, or the edges of a plain image. Across
     * the date line, west is the larger number.
     */
    bounds?: readonly [number, number, number, number];
    /** The coarsest zoom that a tile service has. The default is 0. */
    minZoom?: number;
    /** The finest zoom of a tile service to use. The default is 15 for heights, and otherwise 18. */
    maxZoom?: number;
    /** One more value that means no data. Null takes every value for real, whatever the file says. */
    noData?: number | null;
    /** The most bytes of tiles and file blocks to keep, besides those in use. The default is 64 MiB. */
    cacheBytes?: number;
    /** Cancels the opening. It has no effect on a source that is open. */
    signal?: AbortSignal;
}

/** Options of `OpenHeightsAsync`. */
export interface IOpenHeightsOptions extends IOpenOptions {
    /** The height of the value 0, for a file with no units. The default is 0. */
    minHeight?: number;
    /** The height of the largest integer that the file can hold, or of the float 1. By default, values are metres. */
    maxHeight?: number;
    /** How the colours of an image stand for heights. */
    encoding?: HeightEncoding;
    /** The height of samples with no data, such as 0 for the sea. By default they are filled from their surroundings. */
    fill?: number;
}

/** Options of `OpenImageryAsync` and `OpenDataMapAsync`. */
export interface IOpenImageryOptions extends IOpenOptions {
    /** Whether the east edge continues at the west edge, as on a globe. The default is false. */
    wrap?: boolean;
}
