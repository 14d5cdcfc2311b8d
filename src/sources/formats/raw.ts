import { check, checkInteger } from "../../core/checks.js";
import type { Cache } from "../cache.js";
import { bytesInMemory, type IBytes } from "../io/bytes.js";
import { extensionOf } from "../io/names.js";
import { blockImage, rowsPerBlock, swapBytes } from "./blocks.js";
import { limits } from "./limits.js";
import {
    arrayTypes,
    type IRaster,
    type IRasterGeoreference,
    type IRasterOptions,
    type Pixels,
    type SampleType,
} from "./raster.js";
import { areSaneFloats, livelyPageAsync, looksBigEndian } from "./rawGuess.js";
import { parseRawHeader, type IRawHeader, type IRawLayout } from "./rawHeader.js";
import { firstSideFileAsync, withSideFilesAsync } from "./sideFiles.js";
import { checkNotForeign } from "./sniff.js";

type Options = IRasterOptions & { signal?: AbortSignal };

const typeByExtension: Record<string, SampleType | undefined> = {
    r8: "uint8",
    r16: "uint16",
    r32: "float32",
    f32: "float32",
};
const srtmSides = [1201, 3601];

/** Opens a file of bare values: a RAW heightmap, an SRTM tile, or one with a `.hdr`. Rows are read when they are needed. */
export async function openRawAsync(given: IBytes, options: Options, cache: Cache): Promise<IRaster> {
    const { signal } = options;
    const extension = extensionOf(given.name).toLowerCase();
    const isDescribed = options.width !== undefined || options.height !== undefined || options.sampleType !== undefined;
    const isNamed = extension === "hgt" || extension in typeByExtension;
    if (!isDescribed && !isNamed) {
        checkNotForeign(given.head, given.name);
    }
    const endings = isNamed || isDescribed ? [] : [".hdr", `.${extension}.hdr`];
    const [text, bytes] = await Promise.all([
        firstSideFileAsync(given, endings, signal),
        given.size === null
            ? given.readAllAsync(signal).then((all) => ({ ...given, ...bytesInMemory(given.name, all) }))
            : given,
    ]);
    // Radiance pictures are called .hdr too.
    const isHeader = text !== null && /^\W*(ENVI|ncols|nrows)/im.test(text);
    const header = isHeader
        ? parseRawHeader(text, extension, bytes.size!)
        : await guessHeaderAsync(bytes, extension, isDescribed, options);
    const { width, height, bands, sampleType, noData, georeference, scale, offset } = header;
    const layout = {
        width,
        height,
        bands,
        sampleType,
        blockWidth: width,
        blockHeight: rowsPerBlock(header.strides.row),
    };
    const stored = { ...header, isBigEndian: header.isSrtm || (options.bigEndian ?? header.isBigEndian) };
    const raster: IRaster = {
        ...layout,
        ...blockImage(layout, cache, (_, row, signal) => {
            const top = row * layout.blockHeight;
            return readRowsAsync(bytes, stored, top, Math.min(layout.blockHeight, height - top), signal);
        }),
        ...{ noData, georeference, scale, offset },
        format: header.isSrtm ? "SRTM" : "RAW",
        bitDepth: 8 * arrayTypes[sampleType].BYTES_PER_ELEMENT,
        hasAlpha: false,
        overviews: [],
        isPlacedBeside: !header.isSrtm && georeference !== null,
    };
    return isHeader ? withSideFilesAsync(raster, bytes, signal, header.system) : raster;
}

async function readRowsAsync(
    bytes: IBytes,
    layout: IRawLayout,
    top: number,
    rows: number,
    signal: AbortSignal,
): Promise<Pixels> {
    const { width, bands, sampleType, start, strides } = layout;
    const valueBytes = arrayTypes[sampleType].BYTES_PER_ELEMENT;
    const isPlanar = strides.band > strides.row;
    const length =
        (rows - 1) * strides.row +
        (width - 1) * strides.column +
        (isPlanar ? 0 : (bands - 1) * strides.band) +
        valueBytes;
    const parts = await Promise.all(
        Array.from({ length: isPlanar ? bands : 1 }, (_, band) =>
            bytes.readAsync(start + top * strides.row + band * strides.band, length, signal),
        ),
    );
    if (parts.some((part) => part.length < length)) {
        throw new Error("The file has been truncated since it was opened.");
    }
    const isPacked = bands === 1 && length === rows * width * valueBytes;
    const packed = isPacked ? parts[0] : new Uint8Array(rows * width * bands * valueBytes);
    for (let at = 0, to = 0; !isPacked && at < rows * width; at++) {
        const pixel = Math.floor(at / width) * strides.row + (at % width) * strides.column;
        for (let band = 0; band < bands; band++) {
            const [part, from] = isPlanar ? [parts[band], pixel] : [parts[0], pixel + band * strides.band];
            for (let byte = 0; byte < valueBytes; byte++) {
                packed[to++] = part[from + byte];
            }
        }
    }
    if (layout.isBigEndian) {
        swapBytes(packed, valueBytes);
    }
    return new arrayTypes[sampleType](packed.buffer);
}

/** The layout of a file with no header, from its name, its size, its values and the options. */
async function guessHeaderAsync(
    bytes: IBytes,
    extension: string,
    isDescribed: boolean,
    options: Options,
): Promise<IRawHeader> {
    const size = bytes.size!;
    if (/^(bil|bip|bsq|flt)$/.test(extension) && !isDescribed) {
        throw new Error(
            `A .${extension} file needs its .hdr file beside it. Without that, set width, height and sampleType.`,
        );
    }
    const isNamedRaw = extension === "raw" || extension in typeByExtension;
    const isKnown =
        extension === "hgt" || (options.bigEndian !== undefined && (options.sampleType ?? typeByExtension[extension]));
    const page = isKnown ? bytes.head : await livelyPageAsync(bytes, size, options.signal);
    const hasSrtmSize = srtmSides.includes(Math.sqrt(size / 2));
    const isSrtm =
        extension === "hgt" ||
        (hasSrtmSize &&
            !isNamedRaw &&
            !isDescribed &&
            (srtmCorner(bytes.name) !== null || looksBigEndian(page, 2, false)));
    const sampleType = isSrtm
        ? "int16"
        : (options.sampleType ?? typeByExtension[extension] ?? guessType(page, size, options));
    check(
        Object.hasOwn(arrayTypes, sampleType),
        "sampleType",
        `one of ${Object.keys(arrayTypes).join(", ")}`,
        sampleType,
    );
    const valueBytes = arrayTypes[sampleType].BYTES_PER_ELEMENT;

    const [width, height] = sidesOf(size / valueBytes, isSrtm && size === 2 * 1801 * 3601 ? { width: 1801 } : options);
    const isOther = /^(tiff?|png|jpe?g|webp|exr|asc|xyz|csv|txt|json|zip|gz|pmtiles)$/.test(extension) && !isDescribed;
    if (!Number.isInteger(width) || !Number.isInteger(height) || width * height * valueBytes !== size || isOther) {
        throw new Error(
            isSrtm
                ? `${size} bytes are not a whole SRTM tile, so the file may be truncated.`
                : isNamedRaw || isDescribed
                  ? `${size} bytes of ${sampleType} are not ${isDescribed ? "a grid of that size" : "a square"}. Set width and height, and sampleType if that is wrong.`
                  : "It is not a GeoTIFF, PNG, JPEG, WebP, EXR, ESRI ASCII, XYZ, SRTM or PMTiles file. If it is RAW, set width, height and sampleType. Otherwise convert it with gdal_translate.",
        );
    }
    if (
        !isSrtm &&
        valueBytes > 1 &&
        options.bigEndian === undefined &&
        looksBigEndian(page, valueBytes, sampleType.startsWith("float"))
    ) {
        throw new Error("Its values are noise unless the high byte comes first. Set bigEndian to true, or to false.");
    }
    return {
        ...{ width, height, sampleType, isSrtm, bands: 1, start: 0, isBigEndian: isSrtm },
        strides: { column: valueBytes, row: width * valueBytes, band: 0 },
        noData: isSrtm ? -32768 : null,
        georeference: isSrtm ? srtmGeoreference(bytes.name, width, height) : null,
    };
}

function sidesOf(count: number, { width, height }: IRasterOptions): [number, number] {
    for (const [name, side] of Object.entries({ width, height })) {
        checkInteger(name, side ?? 1, 1, limits.side);
    }
    width ??= height ? count / height : Math.sqrt(count);
    return [width, height ?? count / width];
}

function guessType(page: Uint8Array, size: number, { width, height, bigEndian }: IRasterOptions): SampleType {
    if (width && height) {
        return size === width * height ? "uint8" : size === 4 * width * height ? "float32" : "uint16";
    }
    // A square of floats has the size of a 2:1 grid of 16-bit values, but those would make absurd floats.
    const isSane = areSaneFloats(page) || (bigEndian !== false && looksBigEndian(page, 4, true));
    return !width && !height && Number.isInteger(Math.sqrt(size / 4)) && isSane ? "float32" : "uint16";
}

/** The longitude and latitude of the south-west sample, which only the file's name gives. */
function srtmCorner(name: string): [number, number] | null {
    const [, north, latitude, east, longitude] = /([NS])(\d\d)_?([EW])(\d{3})/.exec(name.toUpperCase()) ?? [];
    return north ? [Number(longitude) * (east === "E" ? 1 : -1), Number(latitude) * (north === "N" ? 1 : -1)] : null;
}

function srtmGeoreference(name: string, width: number, height: number): IRasterGeoreference | null {
    const corner = srtmCorner(name);
    const [stepX, stepY] = [1 / (width - 1), 1 / (height - 1)];
    return (
        corner && {
            origin: [corner[0] - stepX / 2, corner[1] + 1 + stepY / 2],
            pixelSize: [stepX, -stepY],
            epsg: 4326,
            metresPerUnit: null,
        }
    );
}
