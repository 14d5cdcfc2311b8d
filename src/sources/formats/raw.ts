import { check, checkInteger } from "../../core/checks.js";
import type { Cache } from "../cache.js";
import type { IBytes } from "../io/bytes.js";
import { blockImage, rowsPerBlock, swapBytes } from "./blocks.js";
import { limits } from "./limits.js";
import { arrayTypes, type IRaster, type IRasterGeoreference, type SampleType } from "./raster.js";

/** What a RAW file, which has no header, cannot say. */
export interface IRawOptions {
    /** Samples in a row of a RAW file that is not square. */
    width?: number;
    /** Rows of a RAW file that is not square. One of `width` and `height` is enough. */
    height?: number;
    /** The values of a RAW file. The default is "float32" for `.r32`, and "uint16" for `.r16` and `.raw`. */
    sampleType?: SampleType;
    /** Whether a RAW file has its high bytes first. The default is false. */
    bigEndian?: boolean;
}

const typeByExtension: Record<string, SampleType | undefined> = {
    r8: "uint8",
    r16: "uint16",
    r32: "float32",
    f32: "float32",
};
const srtmSides = [1201, 3601];

/** Opens a file that has no header: an SRTM tile, or a RAW heightmap. Rows are read when they are needed. */
export function openRaw(bytes: IBytes, size: number, options: IRawOptions, cache: Cache): IRaster {
    const extension = /\.(\w+)$/.exec(bytes.name)?.[1].toLowerCase() ?? "";
    const isDescribed = options.width !== undefined || options.height !== undefined || options.sampleType !== undefined;
    const isNamedRaw = extension === "raw" || extension in typeByExtension;
    const hasSrtmSize = srtmSides.includes(Math.sqrt(size / 2));
    const isSrtm =
        extension === "hgt" ||
        (hasSrtmSize && !isNamedRaw && !isDescribed && (srtmCorner(bytes.name) !== null || looksBigEndian(bytes.head)));
    const sampleType = isSrtm
        ? "int16"
        : (options.sampleType ?? typeByExtension[extension] ?? guessType(bytes, size, options));
    check(
        Object.hasOwn(arrayTypes, sampleType),
        "sampleType",
        `one of ${Object.keys(arrayTypes).join(", ")}`,
        sampleType,
    );
    const valueBytes = arrayTypes[sampleType].BYTES_PER_ELEMENT;

    const [width, height] = sidesOf(size / valueBytes, isSrtm && size === 2 * 1801 * 3601 ? { width: 1801 } : options);
    const isImage = /^(tiff?|png|jpe?g|webp|exr|asc|zip|gz|pmtiles)$/.test(extension) && !isDescribed;
    if (!Number.isInteger(width) || !Number.isInteger(height) || width * height * valueBytes !== size || isImage) {
        throw new Error(
            isSrtm
                ? `${size} bytes are not a whole SRTM tile, so the file may be truncated.`
                : isNamedRaw || isDescribed
                  ? `${size} bytes of ${sampleType} are not ${isDescribed ? "a grid of that size" : "a square"}. Set width and height, and sampleType if that is wrong.`
                  : "It is not a GeoTIFF, PNG, JPEG, WebP, EXR, ESRI ASCII, SRTM or PMTiles file. If it is RAW, set width, height and sampleType.",
        );
    }
    if (!isSrtm && valueBytes === 2 && options.bigEndian === undefined && looksBigEndian(bytes.head)) {
        throw new Error("Its values are noise unless the high byte comes first. Set bigEndian to true, or to false.");
    }

    const rowBytes = width * valueBytes;
    const layout = { width, height, bands: 1, sampleType, blockWidth: width, blockHeight: rowsPerBlock(rowBytes) };
    const image = blockImage(layout, cache, async (_, row, signal) => {
        const offset = row * layout.blockHeight * rowBytes;
        const length = Math.min(layout.blockHeight * rowBytes, size - offset);
        const block = await bytes.readAsync(offset, length, signal);
        if (block.length < length) {
            throw new Error("The file has been truncated since it was opened.");
        }
        if (isSrtm || options.bigEndian) {
            swapBytes(block, valueBytes);
        }
        return new arrayTypes[sampleType](block.buffer);
    });
    return {
        ...layout,
        ...image,
        format: isSrtm ? "SRTM" : "RAW",
        bitDepth: 8 * valueBytes,
        hasAlpha: false,
        noData: isSrtm ? -32768 : null,
        georeference: isSrtm ? srtmGeoreference(bytes.name, width, height) : null,
        overviews: [],
    };
}

function sidesOf(count: number, { width, height }: IRawOptions): [number, number] {
    for (const [name, side] of Object.entries({ width, height })) {
        checkInteger(name, side ?? 1, 1, limits.side);
    }
    width ??= height ? count / height : Math.sqrt(count);
    return [width, height ?? count / width];
}

function guessType({ head }: IBytes, size: number, { width, height }: IRawOptions): SampleType {
    if (width && height) {
        return size === width * height ? "uint8" : size === 4 * width * height ? "float32" : "uint16";
    }
    // A square of floats has the size of a 2:1 grid of 16-bit values, but those would make absurd floats.
    const floats = new Float32Array(head.slice(0, head.length & ~3).buffer);
    const isPlausible = (value: number): boolean =>
        !value || Math.abs(value) > 3e38 || Math.abs(Math.log10(Math.abs(value)) + 2) < 8;
    return !width && !height && Number.isInteger(Math.sqrt(size / 4)) && floats.every(isPlausible)
        ? "float32"
        : "uint16";
}

/** Whether 16-bit values jump about as they are, and are smooth with their bytes swapped. */
function looksBigEndian(head: Uint8Array): boolean {
    const roughness = [0, 0];
    for (let at = 2; at < head.length; at++) {
        const step = Math.abs(head[at] - head[at - 2]);
        roughness[at % 2] += Math.min(step, 256 - step);
    }
    return roughness[1] > head.length && roughness[1] > 8 * roughness[0];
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
