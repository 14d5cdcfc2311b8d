import type { Samples, SourceKind } from "../../core/source.js";
import { Cache } from "../cache.js";
import { rephrase, TransientError } from "../errors.js";
import { readAs, withChannel } from "../formats/bands.js";
import { conversionOf } from "../formats/conversion.js";
import { openWholeAsync } from "../formats/decode.js";
import { imageSize, isImageFormat } from "../formats/imageSize.js";
import { limits } from "../formats/limits.js";
import { openStoredAsync } from "../formats/openRaster.js";
import type { IRaster } from "../formats/raster.js";
import { binaryText, sniff } from "../formats/sniff.js";
import { bytesInMemory } from "../io/bytes.js";
import { gridJobs } from "../levels/grid.js";
import type { IOpenHeightsOptions } from "../openOptions.js";
import type { ITileSet } from "./tiles.js";

/** The part of a tile's pixels that covers its square of the map. */
export interface ITileShape {
    readonly size: number;
    /** Pixels of its neighbours along each side. */
    readonly border: number;
    /** Whether its first and last pixels lie on its edges, and not half a pixel inside them. */
    readonly sharesEdges: boolean;
}

/** A tile that is a little wider than a power of two has pixels of its neighbours. */
function shapeOf(side: number): ITileShape {
    const size = 2 ** Math.floor(Math.log2(side));
    const extra = side - size;
    return extra <= size / 16 && size >= 32
        ? { size, border: extra >> 1, sharesEdges: extra % 2 === 1 }
        : { size: side, border: 0, sharesEdges: false };
}

/** Fetches tiles and turns them into samples, rows from the north. The first one sets the size that all must have. */
export class TileDecoder {
    private side: number | undefined;

    public constructor(
        private readonly kind: SourceKind,
        private readonly tiles: ITileSet,
        private readonly options: IOpenHeightsOptions,
    ) {}

    /** Known once a tile has been read. */
    public get shape(): ITileShape {
        return shapeOf(this.side!);
    }

    /** Resolves to null where there is no tile. */
    public async readAsync(zoom: number, x: number, y: number, signal?: AbortSignal): Promise<Samples | null> {
        const count = 2 ** zoom;
        const bytes = await this.tiles.getAsync(zoom, x % count, y, signal);
        try {
            const raster = bytes && (await this.openAsync(bytes, signal));
            return raster && (await this.convertAsync(raster, signal));
        } catch (error) {
            throw error instanceof TransientError
                ? error
                : rephrase(error, (message) => `Tile ${zoom}/${x % count}/${y}: ${message}`);
        }
    }

    private async openAsync(bytes: Uint8Array, signal?: AbortSignal): Promise<IRaster | null> {
        const format = sniff(bytes);
        const size = isImageFormat(format) && imageSize(format, bytes);
        // Nothing, or an image of one pixel, is how some services say that they have no tile.
        if (
            !bytes.length ||
            (size && size.width * size.height === 1) ||
            /^GIF8.a\cA\0\cA\0/.test(binaryText(bytes, 10))
        ) {
            return null;
        }
        if (size) {
            this.checkSize(size);
        } else if (format !== "GeoTIFF") {
            throw new Error("It is truncated, or is not a PNG, JPEG, WebP or GeoTIFF image.");
        }
        const file = bytesInMemory("", bytes);
        const raster = await (isImageFormat(format)
            ? openWholeAsync(format, file, { signal })
            : openStoredAsync(format, file, { signal }, new Cache(0)));
        if (raster.width * raster.height === 1) {
            return null;
        }
        if (raster.georeference?.metresPerUnit === null) {
            throw new Error("It is in degrees, and a service's tiles must be Web Mercator.");
        }
        this.checkSize(raster);
        return raster;
    }

    private checkSize({ width, height }: { width: number; height: number }): void {
        const expected = this.side ?? Math.min(width, limits.tileSide);
        if (width !== expected || height !== expected) {
            throw new Error(`It is ${width} × ${height}, where ${expected} × ${expected} is expected.`);
        }
    }

    private async convertAsync(whole: IRaster, signal?: AbortSignal): Promise<Samples> {
        const { kind, options } = this;
        const chosen = options.channel === undefined ? whole : withChannel(whole, options.channel);
        const raster = readAs(kind, chosen, options);
        const { size, border } = shapeOf(raster.width);
        const [pixels, mask] = await Promise.all(
            [raster, raster.mask].map((each) => each?.readAsync(border, border, size, size, signal)),
        );
        const conversion = { ...conversionOf(kind, raster, options), flips: false };
        const window = { pixels: pixels!, mask, width: size, conversion };
        const samples = await gridJobs.runAsync("convert", window, { signal, transfer: [pixels!.buffer] });
        this.side = raster.width;
        return samples;
    }
}
