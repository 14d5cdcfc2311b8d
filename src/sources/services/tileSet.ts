import { Box } from "../../core/box.js";
import { checkInteger } from "../../core/checks.js";
import { channelCount, createSamples, type Samples, type SourceKind } from "../../core/source.js";
import type { Cache } from "../cache.js";
import { blockImage } from "../formats/blocks.js";
import { conversionOf } from "../formats/conversion.js";
import { checkSides } from "../formats/limits.js";
import type { IImage, IOverview, IRaster } from "../formats/raster.js";
import type { IConversion } from "../formats/samples.js";
import { mercatorSide } from "../geo/mercator.js";
import { asWindows, upsampleAsync } from "../levels/grid.js";
import type { IOpenHeightsOptions } from "../openOptions.js";
import { TileDecoder } from "./tileDecoder.js";
import { cellsUnder, extentOf } from "./tileExtent.js";
import type { ITileSet } from "./tiles.js";

/** Joins tiles into a raster of samples, with an overview for each coarser zoom. */
export async function openTileSetAsync(
    kind: SourceKind,
    tiles: ITileSet,
    options: IOpenHeightsOptions,
    cache: Cache,
): Promise<{ raster: IRaster; conversion: IConversion }> {
    const { minZoom: lowest = 0, maxZoom: highest = 22 } = tiles;
    const { minZoom = lowest, maxZoom: wanted = tiles.maxZoom ?? Math.max(minZoom, kind === "heights" ? 15 : 18) } =
        options;
    checkInteger("minZoom", minZoom, 0, highest);
    checkInteger("maxZoom", wanted, Math.max(minZoom, lowest), 30);
    const [coarsest, finest] = [Math.max(minZoom, lowest), Math.min(wanted, highest)];
    const { extent, middle } = extentOf(tiles, coarsest, options);
    const tileOptions = { ...options, encoding: options.encoding ?? tiles.encoding };
    const decoder = new TileDecoder(kind, tiles, tileOptions);
    const first = await findTileAsync(
        decoder,
        tiles,
        coarsest,
        cellsUnder(extent, 2 ** coarsest),
        middle,
        options.signal,
    );
    const { size, sharesEdges } = decoder.shape;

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
        // Twice as wide, for bounds that go on beyond the date line.
        const layout = { ...format, width: 2 * side, height: side, blockWidth: size, blockHeight: size };
        const world: IImage = blockImage(layout, cache, async (x, y, signal) => {
            const isFirst = zoom === coarsest && x === first.x && y === first.y;
            const samples = isFirst ? first.samples : await decoder.readAsync(zoom, x, y, signal);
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
        parent = { bounds: new Box().set(left, top, right, bottom), readAsync, hasAreas: !sharesEdges };
        const shift = sharesEdges ? (1 - scale) / 2 : 0;
        images.unshift({
            width: right - left,
            height: bottom - top,
            ...{ blockWidth: size, blockHeight: size, blockCorner: [-left, -top] },
            extent: [
                left * scale - full.min[0] + shift,
                top * scale - full.min[1] + shift,
                right * scale - full.min[0] + shift,
                bottom * scale - full.min[1] + shift,
            ],
            readAsync: (x, y, width, height, signal) => world.readAsync(left + x, top + y, width, height, signal),
        });
    }
    const step = mercatorSide / size / 2 ** finest;
    const [west, north] = full.min.map((edge) => (edge - (sharesEdges ? 0.5 : 0)) * step);
    const origin = [west - mercatorSide / 2, mercatorSide / 2 - north] as const;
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
        conversion: {
            ...conversionOf(kind, format, { fill: options.fill, noData: null }),
            onlyFlips: options.fill === undefined,
        },
    };
}

/** Finds one tile, from the middle outward. That gives the tiles' size, and shows a wrong address or encoding at once. */
async function findTileAsync(
    decoder: TileDecoder,
    tiles: ITileSet,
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
        const samples = await decoder.readAsync(zoom, x, y, signal);
        if (samples) {
            return { x, y, samples };
        }
    }
    throw (
        tiles.whyNone?.() ??
        new Error(
            `It has no tile at or near ${zoom}/${all[0].join("/")} (HTTP 404). Check the URL, minZoom and origin.`,
        )
    );
}
