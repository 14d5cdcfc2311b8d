import { GeoTIFF, type GeoTIFFImage } from "geotiff";
import { show } from "../../core/checks.js";
import type { Cache } from "../cache.js";
import { orDamagedAsync } from "../errors.js";
import { pagedReader, type IBytes } from "../io/bytes.js";
import type { IRange } from "../io/fetcher.js";
import type { IImage, IPixelFormat, IRaster, Pixels } from "./raster.js";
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
    const file: ITiffFile = { bytes, cache, readPagedAsync: pagedReader(bytes, cache) };
    const images = await orDamagedAsync("The TIFF header", readDirectoriesAsync(file, signal));
    const [main] = images;
    const noDataText = main.fileDirectory.getValue("GDAL_NODATA")?.replace(/\0/g, "").trim();
    const noData = noDataText ? Number(noDataText.replace(",", ".").replace(/inf$/i, "Infinity")) : null;
    const geography = await geographyOfAsync(main);

    const openAsync = async (image: GeoTIFFImage): Promise<Awaited<ReturnType<typeof openTiffImageAsync>>> => {
        const mask = images.find((each) => isMask(each) && each.getWidth() === image.getWidth());
        const opened = await openTiffImageAsync(file, image, noData ?? 0);
        const mend = colorMender(main, opened, Boolean(geography.georeference));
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

async function colorsOfAsync(image: GeoTIFFImage): Promise<Pick<IPixelFormat, "hasAlpha" | "palette">> {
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
    return { hasAlpha: extra === 1 || extra === 2, palette };
}

const fullValueOf = (image: GeoTIFFImage): number =>
    image.getSampleFormat() === 3 ? 1 : 2 ** (image.getBitsPerSample() || 1) - 1;

/** Whether 0 is white. On a map, values of over 8 bits are measurements, and the tag says only how to show them. */
function isInverted(image: GeoTIFFImage, isOnMap: boolean): boolean {
    const isPicture = image.getSampleFormat() === 1 && !(isOnMap && image.getBitsPerSample() > 8);
    return image.fileDirectory.getValue("PhotometricInterpretation") === 0 && isPicture;
}

/** Turns pixels, in place, into those that the rest of the library expects: 0 is black, and alpha is straight. */
function colorMender(
    image: GeoTIFFImage,
    { bands, sampleType }: Pick<IPixelFormat, "bands" | "sampleType">,
    isOnMap: boolean,
): ((pixels: Pixels) => Pixels) | null {
    const extras = [...(image.fileDirectory.getValue("ExtraSamples") ?? [])];
    const [inverts, divides, full] = [isInverted(image, isOnMap), extras.at(-1) === 1 && bands > 1, fullValueOf(image)];
    const colors = Math.max(1, bands - extras.length);
    const round = (value: number): number =>
        sampleType.startsWith("float") ? value : Math.min(full, Math.round(value));
    const mend = (pixels: Pixels): Pixels => {
        for (let start = 0; start < pixels.length; start += bands) {
            const alpha = divides ? pixels[start + bands - 1] : 0;
            for (let at = start; at < start + colors; at++) {
                const straight = alpha > 0 ? round((pixels[at] * full) / alpha) : pixels[at];
                pixels[at] = inverts ? full - straight : straight;
            }
        }
        return pixels;
    };
    return inverts || divides ? mend : null;
}
