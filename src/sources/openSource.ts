import { check } from "../core/checks.js";
import type { SourceKind } from "../core/source.js";
import { abortable, backOff, importAsync, sleepAsync } from "./async.js";
import { Cache } from "./cache.js";
import { rephrase, TransientError } from "./errors.js";
import { readAs, withChannel } from "./formats/bands.js";
import { withColorCheck } from "./formats/colors.js";
import { checkFractions, checkValueOptions, conversionOf, stretchesFloats } from "./formats/conversion.js";
import { rasterInMemory, rasterOfAsync } from "./formats/openRaster.js";
import { middleOf, type IRaster } from "./formats/raster.js";
import { needsEncoding, toSamples, type IConversion } from "./formats/samples.js";
import { sniff } from "./formats/sniff.js";
import { checkMapOptions, isTopDown, place } from "./geo/place.js";
import { Fetcher } from "./io/fetcher.js";
import { isUrl, nameOf, openBytesAsync, type FileInput } from "./io/input.js";
import { Snapshot } from "./io/snapshot.js";
import { Pyramid } from "./levels/pyramid.js";
import { RasterSource } from "./levels/rasterSource.js";
import type { IOpenHeightsOptions, IOpenImageryOptions } from "./openOptions.js";
import { openTileJsonAsync } from "./services/tileJson.js";
import { templateOf, tileService } from "./services/tileService.js";
import type { ITileSet } from "./services/tiles.js";
import { openTileSetAsync } from "./services/tileSet.js";

type Options = IOpenHeightsOptions & IOpenImageryOptions;

/** Opening gives up after this many passing faults, so that a wrong address is soon reported. */
const mostTries = 4;

export async function openSourceAsync(
    kind: SourceKind,
    input: FileInput | Snapshot,
    options: Options,
): Promise<RasterSource> {
    checkValueOptions(options);
    checkMapOptions(options);
    check(kind !== "heights" || !options.wrap, "wrap", "left out for heights", options.wrap);
    const { signal } = options;
    const fetcher = new Fetcher(options);
    const cache = new Cache(options.cacheBytes);
    const template = isUrl(input) ? templateOf(String(input)) : null;
    const name = template ? "the tile service" : input instanceof Snapshot ? "the image" : nameOf(input) || "the file";

    const openAsync = async (): Promise<RasterSource> => {
        const opened = template ? tileService(template, fetcher) : await openFileAsync(input, options, fetcher, cache);
        const { raster, conversion } = await ("getAsync" in opened
            ? openTileSetAsync(kind, opened, options, cache)
            : withConversionAsync(kind, opened, options));
        const { width, height } = raster;
        if (kind === "heights" && Math.min(width, height) < 2) {
            throw new RangeError(`Heights need at least 2 × 2 samples, but it has ${width} × ${height}.`);
        }
        const where = place(raster, options);
        const flips = isTopDown(raster.georeference);
        const pyramid = new Pyramid([raster, ...raster.overviews], { ...conversion, flips });
        const shape = { kind, width, height, ...where, wraps: Boolean(options.wrap) };
        return new RasterSource(shape, pyramid, name, cache);
    };
    for (let tries = 1; ; tries++) {
        try {
            return await abortable(openAsync(), signal);
        } catch (error) {
            signal?.throwIfAborted();
            if (!(error instanceof TransientError) || tries === mostTries) {
                throw rephrase(error, (message) => `Cannot open ${name}. ${message}`);
            }
            await sleepAsync(backOff(tries, Infinity), signal);
        }
    }
}

async function openFileAsync(
    input: FileInput | Snapshot,
    options: Options,
    fetcher: Fetcher,
    cache: Cache,
): Promise<IRaster | ITileSet> {
    if (input instanceof Snapshot) {
        const format = { sampleType: "uint8", bitDepth: 8, bands: 4, hasAlpha: true, noData: null } as const;
        const raster = rasterInMemory("image", withColorCheck({ ...input, ...format, pixels: input.data }));
        return options.channel === undefined ? raster : withChannel(raster, options.channel);
    }
    const bytes = await openBytesAsync(input, fetcher, options.signal);
    switch (sniff(bytes.head)) {
        case "PMTiles":
            return (
                await importAsync(() => import(/* webpackChunkName: "pmtiles" */ "./services/pmtiles.js"))
            ).openPmTilesAsync(bytes);
        case "TileJSON":
            return openTileJsonAsync(bytes, isUrl(input) ? String(input) : null, fetcher, options.signal);
        default:
            return rasterOfAsync(bytes, options, cache);
    }
}

async function withConversionAsync(
    kind: SourceKind,
    file: IRaster,
    options: Options,
): Promise<{ raster: IRaster; conversion: IConversion }> {
    const raster = readAs(kind, file, options);
    const { isColored, bands, palette } = raster;
    const conversion = conversionOf(kind, raster, options);
    if (kind === "heights" && !options.encoding && isColored) {
        throw new Error(needsEncoding);
    }
    const mayBeColored = !options.encoding && isColored === undefined && (bands >= 3 || palette);
    const mayBeMetres = stretchesFloats(raster, conversion, options.maxHeight);
    if (kind === "heights" && (mayBeColored || mayBeMetres)) {
        // Converting a sample of the file refuses most such files now, rather than tile by tile or never.
        const { image, area } = middleOf(raster, 128);
        const [, , width] = area;
        const pixels = await image.readAsync(...area, options.signal);
        if (mayBeMetres) {
            checkFractions({ pixels, width, mask: await image.mask?.readAsync(...area, options.signal) }, conversion);
        } else {
            toSamples({ pixels, width, conversion });
        }
    }
    return { raster, conversion };
}
