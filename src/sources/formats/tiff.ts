import { GeoTIFF, type GeoTIFFImage } from "geotiff";
import { check, show } from "../../core/checks.js";
import type { Cache } from "../cache.js";
import { orDamagedAsync } from "../errors.js";
import { pagedReader, type IBytes } from "../io/bytes.js";
import type { IRange } from "../io/fetcher.js";
import type { IGeoKeys, IImage, IPixelFormat, IRaster, IRasterGeoreference } from "./raster.js";
import { openTiffImageAsync, type ITiffFile } from "./tiffImage.js";

/** More than any pyramid has, and an end to a damaged file whose directories form a loop. */
const mostImages = 100;
/** Metres in a unit of length, by its EPSG code: the metre, the foot, the US survey foot and the kilometre. */
const metresPer: Record<number, number | undefined> = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000 };
const userDefined = 32767;
const countTags = ["ImageWidth", "ImageLength", "SamplesPerPixel", "Compression", "Predictor"] as const;
const textTags = ["GDAL_NODATA", "GDAL_METADATA", "GeoAsciiParams"] as const;
const tableTags = ["ExtraSamples", "ColorMap", "JPEGTables", "LercParameters"] as const;
type TagName = (typeof countTags | typeof textTags)[number];

const isOverview = (image: GeoTIFFImage): boolean => Boolean((image.fileDirectory.getValue("NewSubfileType") ?? 0) & 1);
const isMask = (image: GeoTIFFImage): boolean => Boolean((image.fileDirectory.getValue("NewSubfileType") ?? 0) & 4);

/** Opens a TIFF by reading only its directories. Pixels are fetched and decoded a block at a time. */
export async function openTiffAsync(bytes: IBytes, cache: Cache, signal?: AbortSignal): Promise<IRaster> {
    const file: ITiffFile = { bytes, cache, readPagedAsync: pagedReader(bytes, cache) };
    const images = await orDamagedAsync("The TIFF header", readDirectoriesAsync(file, signal));
    const [main] = images;
    const noDataText = main.fileDirectory.getValue("GDAL_NODATA")?.replace(/\0/g, "").trim();
    const noData = noDataText ? Number(noDataText.replace(",", ".").replace(/inf$/i, "Infinity")) : null;

    const openAsync = async (image: GeoTIFFImage): Promise<Awaited<ReturnType<typeof openTiffImageAsync>>> => {
        const mask = images.find((each) => isMask(each) && each.getWidth() === image.getWidth());
        const opened = await openTiffImageAsync(file, image, noData ?? 0);
        return { ...opened, mask: mask && (await openTiffImageAsync(file, mask, 0)) };
    };
    const smaller = images.filter((image) => isOverview(image) && !isMask(image) && image.getWidth() < main.getWidth());
    const full = await openAsync(main);
    const overviews: IImage[] = (await Promise.all(smaller.map(openAsync)))
        // Photo editors add a thumbnail, which need not have the same kind of values.
        .filter(({ bands, sampleType }) => bands === full.bands && sampleType === full.sampleType)
        .sort((a, b) => b.width - a.width);
    return {
        ...full,
        ...(await meaningOfAsync(main)),
        format: "GeoTIFF",
        bitDepth: main.getBitsPerSample() || 1,
        noData,
        georeference: georeferenceOf(main),
        geoKeys: geoKeysOf(main),
        overviews,
    };
}

async function readDirectoriesAsync({ readPagedAsync }: ITiffFile, signal?: AbortSignal): Promise<GeoTIFFImage[]> {
    const readAsync = async ({ offset, length }: IRange): Promise<ArrayBuffer> => {
        const { buffer } = await readPagedAsync(offset, length, signal);
        // geotiff.js reads a little too far on purpose. It would also make room for a table that is not there.
        if (length - buffer.byteLength > 2 ** 16) {
            throw new Error("a table reaches beyond the end of the file");
        }
        return buffer;
    };
    const fetch = (ranges: IRange[]): Promise<ArrayBuffer[]> => Promise.all(ranges.map(readAsync));
    const tiff = await GeoTIFF.fromSource({ fetch } as never);
    // geotiff.js takes the tables that it reads late for little-endian, whatever the file says.
    tiff.parser.eager = !tiff.littleEndian;
    const images = [await tiff.getImage(0)];
    while (images.at(-1)!.fileDirectory.nextIFDByteOffset && images.length < mostImages) {
        images.push(await tiff.getImage(images.length));
    }
    await Promise.all(images.filter((image, at) => at === 0 || isOverview(image) || isMask(image)).map(checkTagsAsync));
    return images;
}

/** geotiff.js takes tags on trust, and reads some only when they are asked for. Damage is to show here instead. */
async function checkTagsAsync(image: GeoTIFFImage): Promise<void> {
    const tags = image.fileDirectory;
    const checkAsync = async (name: TagName, isValid: (value: unknown) => boolean): Promise<void> => {
        const value = await tags.loadValue(name);
        if (value !== undefined && !isValid(value)) {
            throw new Error(`${name} is ${show(value)}`);
        }
    };
    await Promise.all([
        ...countTags.map((name) => checkAsync(name, (value) => Number.isInteger(value) && Number(value) >= 1)),
        ...textTags.map((name) => checkAsync(name, (value) => typeof value === "string")),
        ...tableTags.map((name) => tags.loadValue(name)),
    ]);
    image.getGeoKeys();
}

async function meaningOfAsync(
    image: GeoTIFFImage,
): Promise<Pick<IPixelFormat, "hasAlpha" | "palette" | "scale" | "offset">> {
    const tags = image.fileDirectory;
    const photometric = tags.getValue("PhotometricInterpretation") ?? 1;
    if (photometric > 3 && !(photometric === 6 && tags.getValue("Compression") === 7)) {
        throw new Error(`TIFF colour model ${photometric} is not supported. Save the file as grey or RGB.`);
    }
    const extra = [...((await tags.loadValue("ExtraSamples")) ?? [])].at(-1);
    const colorMap = photometric === 3 ? await tags.loadValue("ColorMap") : undefined;
    const palette =
        colorMap &&
        Uint8Array.from({ length: (colorMap.length / 3) * 4 }, (_, at) =>
            at % 4 === 3 ? 255 : colorMap[((at % 4) * colorMap.length) / 3 + (at >> 2)] >> 8,
        );
    const metadata = await image.getGDALMetadata(0);
    const unit =
        metresPer[image.getGeoKeys()?.VerticalUnitsGeoKey] ??
        (/^(ft|foot|feet)$/i.test(`${metadata?.UNITTYPE}`) ? 0.3048 : 1);
    const [scale, offset] = Object.entries({ scale: metadata?.SCALE ?? 1, offset: metadata?.OFFSET ?? 0 }).map(
        ([name, text]) => {
            check(Math.abs(Number(text)) < 1e30, `The file's ${name}`, "a number", text);
            return Number(text) * unit;
        },
    );
    return { hasAlpha: extra === 1 || extra === 2, palette, scale, offset };
}

function geoKeysOf(image: GeoTIFFImage): IGeoKeys | undefined {
    const tags = image.fileDirectory;
    const [directory, doubles] = [tags.getValue("GeoKeyDirectory"), tags.getValue("GeoDoubleParams")];
    const keys = image.getGeoKeys() ?? {};
    return (
        directory && {
            directory: [...directory],
            doubles: typeof doubles === "number" ? [doubles] : doubles && [...doubles],
            text: tags.getValue("GeoAsciiParams")?.replace(/\0$/, ""),
            isPoint: keys.GTRasterTypeGeoKey === 2,
            heightUnit: metresPer[keys.VerticalUnitsGeoKey] ?? 1,
        }
    );
}

function georeferenceOf(image: GeoTIFFImage): IRasterGeoreference | null {
    const tags = image.fileDirectory;
    const [matrix, scale] = [tags.getValue("ModelTransformation"), tags.getValue("ModelPixelScale")];
    if (!matrix && !scale) {
        return null;
    }
    if (!scale && Math.hypot(matrix![1], matrix![4]) > 1e-9 * Math.abs(matrix![0])) {
        throw new Error("The raster is rotated on its map. Make it north-up with gdalwarp.");
    }
    const [column = 0, row = 0, , x = matrix?.[3] ?? 0, y = matrix?.[7] ?? 0] = tags.getValue("ModelTiepoint") ?? [];
    const [stepX, stepY] = scale ? [scale[0], -scale[1]] : [matrix![0], matrix![5]];
    if (!stepX || !stepY) {
        return null;
    }
    const keys = image.getGeoKeys() ?? {};
    const toCorner = keys.GTRasterTypeGeoKey === 2 ? 0.5 : 0;
    const isDegrees =
        keys.GTModelTypeGeoKey === 2 ||
        (keys.GTModelTypeGeoKey !== 1 && keys.GeographicTypeGeoKey && !keys.ProjectedCSTypeGeoKey);
    const code = isDegrees ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey;
    return {
        origin: [x - (column + toCorner) * stepX, y - (row + toCorner) * stepY],
        pixelSize: [stepX, stepY],
        epsg: code && code !== userDefined ? code : null,
        metresPerUnit: isDegrees ? null : (metresPer[keys.ProjLinearUnitsGeoKey] ?? keys.ProjLinearUnitSizeGeoKey ?? 1),
    };
}
