import type { IMapSystem } from "../geo/mapSystem.js";
import type { IBytes } from "../io/bytes.js";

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
export interface IRasterGeoreference extends IMapSystem {
    /** The map position of the outer corner of the first pixel. */
    readonly origin: readonly [number, number];
    /** Map units from one column, and one row, to the next. The second is negative when row 0 is north. */
    readonly pixelSize: readonly [number, number];
    /** For a rotated raster: how far a row moves along the map's x, and a column along its y. */
    readonly rotation?: readonly [number, number];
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
    /** The size of the blocks that it is stored in, and a pixel at which one starts. The default is (0, 0). */
    readonly blockWidth?: number;
    readonly blockHeight?: number;
    readonly blockCorner?: readonly [number, number];
}

/** An opened file. It holds no handle or worker, so it needs no closing. */
export interface IRaster extends IImage, IPixelFormat {
    /** "GeoTIFF", "PNG", "JPEG", "WebP", "EXR", "ESRI ASCII", "XYZ", "SRTM" or "RAW". */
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
    /** In a colour image of more than 8 bits, the only band that varies, where that is known without more reading. */
    readonly soleBand?: number;
    /** The system of a GeoTIFF that names one, whether or not it says where it lies. */
    readonly system?: IMapSystem;
    /** Metres in the unit of height that the file names, which is part of `scale` and `offset`. */
    readonly heightUnit?: number;
    /** Whether its vertical system is one of depths. */
    readonly isDepth?: boolean;
    /** How the pixels are to be turned or mirrored, from 1 to 8, as in EXIF. */
    readonly orientation?: number;
    /** Whether its place comes from a side file. */
    readonly isPlacedBeside?: boolean;
}

/** What a file cannot say of itself. */
export interface IRasterOptions {
    /** Samples in a row of a RAW file that is not square. */
    width?: number;
    /** Rows of a RAW file that is not square. One of `width` and `height` is enough. */
    height?: number;
    /** The values of a RAW file. The default is "float32" for `.r32`, and "uint16" for `.r16` and `.raw`. */
    sampleType?: SampleType;
    /** Whether a RAW file has its high bytes first. The default is false. */
    bigEndian?: boolean;
    /** The one channel to read: "R", "G", "B", "A", a band's index from 0, or the name of an EXR's channel or layer. */
    channel?: string | number;
    /** Whether to look for a header, a world file or a `.prj` beside a file that needs one. The default is true. */
    sideFiles?: boolean;
}

/** An image that was decoded whole. */
export interface IDecoded extends IPixelFormat {
    readonly width: number;
    readonly height: number;
    readonly pixels: Pixels;
    readonly georeference?: IRasterGeoreference;
    readonly isColored?: boolean;
    readonly soleBand?: number;
}

/** A cheap sample of a raster: its coarsest image, and the middle of that, at most `side` pixels each way. */
export function middleOf(
    raster: IRaster,
    side: number,
): { image: IImage; area: [x: number, y: number, width: number, height: number] } {
    const image = raster.overviews.at(-1) ?? raster;
    const [width, height] = [Math.min(image.width, side), Math.min(image.height, side)];
    return { image, area: [(image.width - width) >> 1, (image.height - height) >> 1, width, height] };
}

/** Whether a raster says all that side files could. With no keys, that is a GeoTIFF centred on 0, as `bake` writes. */
export function isComplete({ georeference: own, format, width }: IRaster): boolean {
    return !!own && (!own.isGuessed || (format === "GeoTIFF" && own.origin[0] === (-width * own.pixelSize[0]) / 2));
}

/** A server is spared the requests for side files that would add nothing. */
export function needsSideFiles(raster: IRaster, bytes: IBytes): boolean {
    return !!bytes.besideAsync && !(bytes.isRemote && isComplete(raster));
}
