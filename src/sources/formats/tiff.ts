import { GeoTIFF, type GeoTIFFImage } from "geotiff";
import { show } from "../../core/checks.js";
import type { Cache } from "../cache.js";
import { orDamagedAsync } from "../errors.js";
import { pagedReader, type IBytes } from "../io/bytes.js";
import type { IRange } from "../io/request.js";
import type { IImage, IRaster } from "./raster.js";
import { tiffJobs } from "./runners.js";
import { colorBandsOfAsync, colorMender, colorsOfAsync, fullValueOf, isInverted } from "./tiffColors.js";
import { geographyOfAsync } from "./tiffGeography.js";
import { openTiffImageAsync, type ITiffFile } from "./tiffImage.js";

/** More than any pyramid has, and an end to a damaged file whose directories form a loop. */
const mostImages = 100;
const countTags = ["ImageWidth", "ImageLength", "SamplesPerPixel", "Compression", "Predictor"] as const;
const textTags = ["GDAL_NODATA", "GDAL_METADATA", "GeoAsciiParams"] as const;
const tableTags = ["ExtraSamples", "ColorMap", "JPEGTables", "LercParameters"] as const;
type TagName = (typeof countTags | typeof textTags)[number];

const isOverview = (image: GeoTIFFImage): boolean => Boolean((image.fileDirectory.getValue("NewSubfileType") ?? 0) & 1);
const isMask = (image: GeoTIFFImage): boolean => Boolean((image.fileDirectory.getValue("NewSubfileType") ?? 0) & 4);

/** Opens a TIFF by reading only its directories. Pixels are fetched and decoded a block at a time. */
export async function openTiffAsync(bytes: IBytes, cache: Cache, signal?: AbortSignal): Promise<IRaster> {
    tiffJobs.preload();
    const file: ITiffFile = { bytes, cache, readPagedAsync: pagedReader(bytes, cache) };
    const images = await orDamagedAsync("The TIFF header", readDirectoriesAsync(file, signal));
    const [main] = images;
    const noDataText = main.fileDirectory.getValue("GDAL_NODATA")?.replace(/\0/g, "").trim();
    const noData = noDataText ? Number(noDataText.replace(",", ".").replace(/inf$/i, "Infinity")) : null;
    const geography = await geographyOfAsync(main);
    const colorBands = await colorBandsOfAsync(main);

    const openAsync = async (image: GeoTIFFImage): Promise<Awaited<ReturnType<typeof openTiffImageAsync>>> => {
        const mask = images.find((each) => isMask(each) && each.getWidth() === image.getWidth());
        const opened = await openTiffImageAsync(file, image, noData ?? 0);
        const mend = colorMender(main, opened, Boolean(geography.georeference), colorBands);
        const readAsync: IImage["readAsync"] = mend
            ? (...window) => opened.readAsync(...window).then(mend)
            : opened.readAsync;
        return { ...opened, readAsync, mask: mask && (await openTiffImageAsync(file, mask, 0)) };
    };
    const smaller = images.filter((image) => isOverview(image) && !isMask(image) && image.getWidth() < main.getWidth());
    const full = await openAsync(main);
    const overviews: IImage[] = (await Promise.all(smaller.map(openAsync)))
        // Photo editors add a thumbnail, which need not have the same kind of values.
        .filter(({ bands, sampleType }) => bands === full.bands && sampleType === full.sampleType)
        .sort((a, b) => b.width - a.width);
    return {
        ...full,
        ...(await colorsOfAsync(main)),
        ...geography,
        format: "GeoTIFF",
        bitDepth: main.getBitsPerSample() || 1,
        noData:
            noData !== null && isInverted(main, Boolean(geography.georeference)) ? fullValueOf(main) - noData : noData,
        orientation: main.fileDirectory.getValue("Orientation" as never) as number | undefined,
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
