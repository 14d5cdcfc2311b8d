import { Box } from "../../core/box.js";
import { check, checkInteger } from "../../core/checks.js";
import { channelCount, createSamples, type Samples, type SourceKind } from "../../core/source.js";
import type { Cache } from "../cache.js";
import { rephrase, TransientError } from "../errors.js";
import { mercatorSide } from "../geo/mercator.js";
import type { FileInput } from "../io/bytes.js";
import type { Fetcher } from "../io/fetcher.js";
import { resolveUrl } from "../io/urls.js";
import { asWindows, gridJobs, upsampleAsync } from "../levels/grid.js";
import type { IOpenHeightsOptions } from "../openOptions.js";
import { blockImage } from "./blocks.js";
import { conversionOf } from "./conversion.js";
import { decodeImageAsync } from "./decode.js";
import { imageSize, isImageFormat } from "./imageSize.js";
import { checkSides, limits } from "./limits.js";
import type { IImage, IOverview, IRaster } from "./raster.js";
import type { HeightEncoding, IConversion } from "./samples.js";
import { sniff } from "./sniff.js";
import { cellsUnder, extentOf } from "./tileExtent.js";

/** Web Mercator tiles, with y from the north, and what their store says of them. */
export interface ITileSet {
    readonly zooms?: readonly [number, number];
    readonly bounds?: readonly [number, number, number, number];
    readonly center?: readonly [number, number];
    readonly encoding?: HeightEncoding;
    /** Resolves to null where there is no tile. */
    getAsync(zoom: number, x: number, y: number, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer> | null>;
}

/** The service behind a URL with `{z}`, `{x}` and `{y}` in it, or null for any other input. */
export function tileService(input: FileInput, fetcher: Fetcher): ITileSet | null {
    const isUrl = typeof input === "string" || input instanceof URL;
    const template = isUrl
        ? String(input).replace(/(?:%7B|\{)(-?[xyz])(?:%7D|\})/gi, (_, name) => `{${name.toLowerCase()}}`)
        : "";
    const found = [/\{z\}/, /\{x\}/, /\{-?y\}/].filter((part) => part.test(template)).length;
    if (found === 0) {
        return null;
    }
    if (found < 3 || template.includes("{s}")) {
        throw new Error("The URL of a tile service needs {z}, {x} and {y} or {-y}, and a host's name in place of {s}.");
    }
    const checkSize = (size: number): void => check(size <= limits.tileBytes, "A tile", "at most 32 MiB", size);
    return {
        async getAsync(z, x, y, signal) {
            const values: Record<string, number> = { z, x, y, "-y": 2 ** z - 1 - y };
            const url = resolveUrl(
                template.replace(/\{(z|x|-?y)\}/g, (_, name) => String(values[name])),
                fetcher.isCustom,
            );
            return (await fetcher.getAsync({ url, checkSize }, signal))?.bytes ?? null;
        },
    };
}

/** Joins tiles into a raster of samples, with an overview for each coarser zoom. */
export async function openTileSetAsync(
    kind: SourceKind,
    tiles: ITileSet,
    options: IOpenHeightsOptions,
    cache: Cache,
): Promise<{ raster: IRaster; conversion: IConversion }> {
    const [lowest, highest] = tiles.zooms ?? [0, 22];
    const {
        minZoom = lowest,
        maxZoom: wanted = tiles.zooms ? highest : Math.max(minZoom, kind === "heights" ? 15 : 18),
    } = options;
    checkInteger("minZoom", minZoom, 0, highest);
    checkInteger("maxZoom", wanted, Math.max(minZoom, lowest), 30);
    const [coarsest, finest] = [Math.max(minZoom, lowest), Math.min(wanted, highest)];
    const { extent, middle } = extentOf(tiles, coarsest, options);
    const tileOptions = { ...options, encoding: options.encoding ?? tiles.encoding };
    const decodeAsync = tileDecoder(kind, tiles, tileOptions);
    const first = await findTileAsync(decodeAsync, coarsest, cellsUnder(extent, 2 ** coarsest), middle, options.signal);
    const size = Math.sqrt(first.samples.length / channelCount(kind));

    const sampleType = kind === "imagery" ? "uint8" : "float32";
    const format = {
        sampleType,
        bands: channelCount(kind),
        bitDepth: 8,
        hasAlpha: kind === "imagery",
        noData: null,
    } as const;
    const full = cellsUnder(extent, size * 2 ** finest);
    checkSides(full.size(0), full.size(1));
    const images: IOverview[] = [];
    let parent: Parameters<typeof upsampleAsync>[2] | null = null;
    for (let zoom = coarsest; zoom <= finest; zoom++) {
        const [side, scale, above] = [size * 2 ** zoom, 2 ** (finest - zoom), parent];
        const layout = { ...format, width: side, height: side, blockWidth: size, blockHeight: size };
        const world: IImage = blockImage(layout, cache, async (x, y, signal) => {
            const isFirst = zoom === coarsest && x === first.x && y === first.y;
            const samples = isFirst ? first.samples : await decodeAsync(zoom, x, y, signal);
            if (samples || !above) {
                return samples ?? createSamples(kind, size * size).fill(NaN);
            }
            return upsampleAsync(
                kind,
                new Box().set(x * size, y * size, (x + 1) * size, (y + 1) * size),
                above,
                signal,
            );
        });
        const [left, top] = full.min.map((edge) => Math.floor(edge / scale));
        const [right, bottom] = full.max.map((edge) => Math.ceil(edge / scale));
        const readAsync = asWindows(
            (box, signal) =>
                world.readAsync(box.min[0], box.min[1], box.size(0), box.size(1), signal) as Promise<Samples>,
        );
        parent = { bounds: new Box().set(left, top, right, bottom), readAsync, hasAreas: true };
        images.unshift({
            width: right - left,
            height: bottom - top,
            extent: [
                left * scale - full.min[0],
                top * scale - full.min[1],
                right * scale - full.min[0],
                bottom * scale - full.min[1],
            ],
            readAsync: (x, y, width, height, signal) => world.readAsync(left + x, top + y, width, height, signal),
        });
    }
    const step = mercatorSide / size / 2 ** finest;
    const origin = [full.min[0] * step - mercatorSide / 2, mercatorSide / 2 - full.min[1] * step] as const;
    const georeference = { origin, pixelSize: [step, -step], epsg: 3857, metresPerUnit: 1 } as const;
    return {
        raster: {
            ...images[0],
            ...format,
            format: "tiles",
            blockWidth: size,
            blockHeight: size,
            georeference,
            overviews: images.slice(1),
        },
        conversion: conversionOf(kind, format, { fill: options.fill, noData: null }),
    };
}

type TileDecoder = (zoom: number, x: number, y: number, signal?: AbortSignal) => Promise<Samples | null>;

/** Fetches tiles and turns them into samples, rows from the north. The first one sets the size that all must have. */
function tileDecoder(kind: SourceKind, tiles: ITileSet, options: IOpenHeightsOptions): TileDecoder {
    let side: number | undefined;
    const decodeAsync = async (bytes: Uint8Array<ArrayBuffer>, signal?: AbortSignal): Promise<Samples> => {
        const format = sniff(bytes);
        const size = isImageFormat(format) && imageSize(format, bytes);
        if (!size) {
            throw new Error("It is truncated, or is not a PNG, JPEG or WebP image.");
        }
        const expected = side ?? Math.min(size.width, limits.tileSide);
        if (size.width !== expected || size.height !== expected) {
            throw new Error(`It is ${size.width} × ${size.height}, where ${expected} × ${expected} is expected.`);
        }
        const { pixels, width, ...image } = await decodeImageAsync(format, bytes, signal);
        side = width;
        const conversion = { ...conversionOf(kind, image, options), flips: false };
        return gridJobs.runAsync("convert", { pixels, width, conversion }, { signal, transfer: [pixels.buffer] });
    };
    return async (zoom, x, y, signal) => {
        const bytes = await tiles.getAsync(zoom, x, y, signal);
        try {
            return bytes && (await decodeAsync(bytes, signal));
        } catch (error) {
            throw error instanceof TransientError
                ? error
                : rephrase(error, (message) => `Tile ${zoom}/${x}/${y}: ${message}`);
        }
    };
}

/** Finds one tile, from the middle outward. That gives the tiles' size, and shows a wrong address or encoding at once. */
async function findTileAsync(
    decodeAsync: TileDecoder,
    zoom: number,
    cells: Box,
    middle: number[],
    signal?: AbortSignal,
): Promise<{ x: number; y: number; samples: Samples }> {
    const distance = ([x, y]: number[]): number =>
        Math.hypot(x + 0.5 - middle[0] * 2 ** zoom, y + 0.5 - middle[1] * 2 ** zoom);
    const all = Array.from({ length: cells.cellCount }, (_, at) => [
        cells.min[0] + (at % cells.size(0)),
        cells.min[1] + Math.floor(at / cells.size(0)),
    ]);
    all.sort((a, b) => distance(a) - distance(b));
    for (const [x, y] of all) {
        const samples = await decodeAsync(zoom, x, y, signal);
        if (samples) {
            return { x, y, samples };
        }
    }
    throw new Error(
        `It has no tile at or near ${zoom}/${all[0].join("/")} (HTTP 404). Check the URL, minZoom and origin.`,
    );
}
