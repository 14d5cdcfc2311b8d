import { check } from "../core/checks.js";
import type { SourceKind } from "../core/source.js";
import { importAsync } from "./async.js";
import { Cache } from "./cache.js";
import { readAs, withChannel } from "./formats/bands.js";
import { withColorCheck } from "./formats/colors.js";
import { checkFractions, checkValueOptions, conversionOf, stretchesFloats } from "./formats/conversion.js";
import { rasterOfAsync } from "./formats/openRaster.js";
import { middleOf, type IRaster } from "./formats/raster.js";
import { rasterInMemory } from "./formats/rasterInMemory.js";
import { needsEncoding, toSamples, type IConversion } from "./formats/samples.js";
import { sniff } from "./formats/sniff.js";
import { checkMapOptions, isTopDown, place } from "./geo/place.js";
import { Fetcher } from "./io/fetcher.js";
import { isUrl, nameOf, openBytesAsync, type FileInput } from "./io/input.js";
import { Snapshot } from "./io/snapshot.js";
import { templateOf } from "./io/urls.js";
import { gridJobs } from "./levels/grid.js";
import { Pyramid } from "./levels/pyramid.js";
import { RasterSource } from "./levels/rasterSource.js";
import type { IOpenHeightsOptions, IOpenImageryOptions } from "./openOptions.js";
import type { ServiceInput } from "./services/openService.js";
import { tryToOpenAsync } from "./tryToOpen.js";

type Options = IOpenHeightsOptions & IOpenImageryOptions;

interface IOpened {
    readonly raster: IRaster;
    readonly conversion: IConversion;
}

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

    const openServiceAsync = async (service: ServiceInput): Promise<IOpened> => {
        const services = await importAsync(
            () => import(/* webpackChunkName: "services" */ "./services/openService.js"),
        );
        return services.openServiceAsync(kind, service, options, fetcher, cache);
    };
    const openFileAsync = async (): Promise<IOpened> => {
        if (input instanceof Snapshot) {
            return withConversionAsync(kind, rasterOfSnapshot(input, options), options);
        }
        gridJobs.preload();
        const bytes = await openBytesAsync(input, fetcher, signal);
        const format = sniff(bytes.head);
        return format === "PMTiles" || format === "TileJSON"
            ? openServiceAsync({ bytes, url: isUrl(input) ? String(input) : null })
            : withConversionAsync(kind, await rasterOfAsync(bytes, options, cache), options);
    };
    const openAsync = async (): Promise<RasterSource> => {
        const { raster, conversion } = await (template ? openServiceAsync(template) : openFileAsync());
        const { width, height } = raster;
        if (kind === "heights" && Math.min(width, height) < 2) {
            throw new RangeError(`Heights need at least 2 × 2 samples, but it has ${width} × ${height}.`);
        }
        const where = place(raster, options);
        const flips = isTopDown(raster.georeference);
        const pyramid = new Pyramid([raster, ...raster.overviews], { ...conversion, flips });
        const shape = { kind, width, height, ...where, wraps: Boolean(options.wrap) };
        const maps =
            kind !== "heights" && where.georeference
                ? await importAsync(() => import(/* webpackChunkName: "align" */ "./geo/alignMaps.js"))
                : null;
        return new RasterSource(shape, pyramid, name, cache, maps?.alignMaps);
    };
    return tryToOpenAsync(name, openAsync, signal);
}

function rasterOfSnapshot(snapshot: Snapshot, { channel }: Options): IRaster {
    const format = { sampleType: "uint8", bitDepth: 8, bands: 4, hasAlpha: true, noData: null } as const;
    const raster = rasterInMemory("image", withColorCheck({ ...snapshot, ...format, pixels: snapshot.data }));
    return channel === undefined ? raster : withChannel(raster, channel);
}

async function withConversionAsync(kind: SourceKind, file: IRaster, options: Options): Promise<IOpened> {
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
