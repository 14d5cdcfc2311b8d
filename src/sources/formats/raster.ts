/** The array that holds each type of value. */
export const arrayTypes = {
    uint8: Uint8Array,
    int8: Int8Array,
    uint16: Uint16Array,
    int16: Int16Array,
    uint32: Uint32Array,
    int32: Int32Array,
    float32: Float32Array,
    float64: Float64Array,
};

export type SampleType = keyof typeof arrayTypes;

/** A file's own values, in rows from the top, with the bands of a pixel side by side. */
export type Pixels = (typeof arrayTypes)[SampleType]["prototype"];

/** Where a raster lies on its map, as GDAL gives it. */
export interface IRasterGeoreference {
    /** The map position of the outer corner of the first pixel. */
    readonly origin: readonly [number, number];
    /** Map units from one column, and one row, to the next. The second is negative when row 0 is north. */
    readonly pixelSize: readonly [number, number];
    readonly epsg: number | null;
    /** Null for degrees. */
    readonly metresPerUnit: number | null;
}

/** A GeoTIFF's own account of its coordinate system, for a copy of the file to keep. */
export interface IGeoKeys {
    readonly directory: number[];
    readonly doubles?: number[];
    readonly text?: string;
    /** Whether the keys say that map positions are those of pixels' centres. */
    readonly isPoint: boolean;
    /** Metres in the unit of height that the keys name, which is part of `scale` and `offset`. */
    readonly heightUnit: number;
}

/** What a raster's values are. */
export interface IPixelFormat {
    readonly sampleType: SampleType;
    /** Bits of a value in the file, which can be fewer than `sampleType` has. */
    readonly bitDepth: number;
    readonly bands: number;
    /** Whether the last band is opacity. */
    readonly hasAlpha: boolean;
    /** The value that the file declares to mean no data, which can be NaN. */
    readonly noData: number | null;
    /** For a colour image, `noData` for each band, where they can differ. */
    readonly colorKey?: readonly number[];
    /** RGBA bytes for each index, where the values are indices. */
    readonly palette?: Uint8Array;
    /** Where the file says so, a value stands for value × scale + offset metres. */
    readonly scale?: number;
    readonly offset?: number;
}

/** A grid of pixels that is read a window at a time. */
export interface IImage {
    readonly width: number;
    readonly height: number;
    /** Reads a window that lies inside the image, into a new array. */
    readAsync(left: number, top: number, width: number, height: number, signal?: AbortSignal): Promise<Pixels>;
    /** One band of bytes, 0 where the image has no data. */
    readonly mask?: IImage;
}

/** A smaller copy of a raster. */
export interface IOverview extends IImage {
    /** Its left, top, right and bottom edges, in the raster's pixels. The default is the raster's own edges. */
    readonly extent?: readonly [number, number, number, number];
}

/** An opened file. It holds no handle or worker, so it needs no closing. */
export interface IRaster extends IImage, IPixelFormat {
    /** "GeoTIFF", "PNG", "JPEG", "WebP", "EXR", "ESRI ASCII", "SRTM" or "RAW". */
    readonly format: string;
    /** Windows are cheapest on multiples of these. */
    readonly blockWidth: number;
    readonly blockHeight: number;
    readonly georeference: IRasterGeoreference | null;
    readonly geoKeys?: IGeoKeys;
    /** Finest first. */
    readonly overviews: readonly IOverview[];
    /** Whether the colour channels differ anywhere, where that is known without more reading. */
    readonly isColored?: boolean;
}

/** An image that was decoded whole. */
export interface IDecoded extends IPixelFormat {
    readonly width: number;
    readonly height: number;
    readonly pixels: Pixels;
    readonly georeference?: IRasterGeoreference;
    readonly isColored?: boolean;
}
