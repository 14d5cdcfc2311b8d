import { PMTiles, ResolvedValueCache, TileType, type Source } from "pmtiles";
import { orDamagedAsync } from "../errors.js";
import type { IBytes } from "../io/bytes.js";
import type { HeightEncoding } from "./samples.js";
import type { ITileSet } from "./tileSet.js";

const encodings: Record<string, HeightEncoding | undefined> = { terrarium: "terrarium", mapbox: "terrain-rgb" };

export async function openPmTilesAsync(bytes: IBytes): Promise<ITileSet> {
    const source: Source = {
        getKey: () => "",
        getBytes: async (offset, length, signal) => ({ data: (await bytes.readAsync(offset, length, signal)).buffer }),
    };
    // The default cache would keep a failed request for ever.
    const archive = new PMTiles(source, new ResolvedValueCache());
    const header = await orDamagedAsync("The PMTiles header", archive.getHeader());
    if (![TileType.Png, TileType.Jpeg, TileType.Webp, TileType.Unknown].includes(header.tileType)) {
        throw new Error(
            `Its tiles are ${TileType[header.tileType]?.toUpperCase() ?? "of an unknown type"}, and they must be PNG, JPEG or WebP.`,
        );
    }
    const metadata = header.jsonMetadataLength
        ? await orDamagedAsync("The PMTiles metadata", archive.getMetadata())
        : null;
    const { minZoom, maxZoom, minLon, minLat, maxLon, maxLat, centerLon, centerLat } = header;
    return {
        zooms: [minZoom, maxZoom],
        bounds: minLon < maxLon && minLat < maxLat ? [minLon, minLat, maxLon, maxLat] : undefined,
        center: [centerLon, centerLat],
        encoding: encodings[(metadata as { encoding?: string } | null)?.encoding ?? ""],
        async getAsync(zoom, x, y, signal) {
            const tile = await archive.getZxy(zoom, x, y, signal);
            return tile ? new Uint8Array(tile.data) : null;
        },
    };
}
