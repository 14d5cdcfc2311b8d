import { PMTiles, ResolvedValueCache, tileIdToZxy, TileType, zxyToTileId, type Header, type Source } from "pmtiles";
import { Cache, cached } from "../cache.js";
import { orDamagedAsync } from "../errors.js";
import { encodingOfMetadata } from "../formats/samples.js";
import { mercator, mercatorSide } from "../geo/mercator.js";
import type { IBytes } from "../io/bytes.js";
import { layersOfMetadata, type ITileSet } from "./tiles.js";

/** Up to this zoom, the whole world has few enough tiles to look through. */
const lastSmallZoom = 4;
/** The format's own limit. */
const deepestDirectory = 3;

export async function openPmTilesAsync(bytes: IBytes, wantsVectors = false): Promise<ITileSet> {
    // Tiles that are wanted together would each fetch the directory that lists them.
    const readOnceAsync = cached(new Cache(0), (range: string, signal) => {
        const [offset, length] = range.split(" ").map(Number);
        return bytes.readAsync(offset, length, signal);
    });
    const source: Source = {
        getKey: () => "",
        getBytes: async (offset, length, signal) => ({
            data: (await readOnceAsync(`${offset} ${length}`, signal)).buffer,
        }),
    };
    // The default cache would keep a failed request for ever.
    const archive = new PMTiles(source, new ResolvedValueCache());
    const header = await orDamagedAsync("The PMTiles header", archive.getHeader());
    checkType(header.tileType, wantsVectors);
    const metadata = header.jsonMetadataLength
        ? await orDamagedAsync("The PMTiles metadata", archive.getMetadata())
        : null;
    const { minZoom, maxZoom, minLon, minLat, maxLon, maxLat, centerLon, centerLat } = header;
    // Some writers leave the bounds empty, or at the whole world.
    const isStated = minLon !== maxLon && minLat < maxLat && (maxLon - minLon < 360 || minZoom <= lastSmallZoom);
    const bounds = isStated
        ? [minLon, minLat, maxLon, maxLat]
        : await orDamagedAsync("The PMTiles directory", boundsOfTilesAsync(archive, header));
    return {
        ...{ minZoom, maxZoom, bounds },
        center: isStated || centerLon || centerLat ? [centerLon, centerLat] : undefined,
        encoding: encodingOfMetadata(metadata),
        layers: layersOfMetadata(metadata),
        async getAsync(zoom, x, y, signal) {
            const tile = await archive.getZxy(zoom, x, y, signal);
            return tile ? new Uint8Array(tile.data) : null;
        },
    };
}

function checkType(type: TileType, wantsVectors: boolean): void {
    const [isImage, isVector] = [[TileType.Png, TileType.Jpeg, TileType.Webp].includes(type), type === TileType.Mvt];
    if (type !== TileType.Unknown && !(wantsVectors ? isVector : isImage)) {
        const name = TileType[type]?.toUpperCase() ?? "of an unknown type";
        const cure = isImage ? " Use OpenImageryAsync." : isVector ? " Use OpenVectorsAsync." : "";
        throw new Error(
            `Its tiles are ${name}, and they must be ${wantsVectors ? "MVT" : "PNG, JPEG or WebP"}.${cure}`,
        );
    }
}

/** The bounds of the tiles of the coarsest zoom, which come first in the directories. */
async function boundsOfTilesAsync({ cache, source }: PMTiles, header: Header): Promise<number[] | undefined> {
    const { minZoom, rootDirectoryOffset, rootDirectoryLength, leafDirectoryOffset } = header;
    const end = zxyToTileId(minZoom + 1, 0, 0);
    const [least, most] = [
        [Infinity, Infinity],
        [-Infinity, -Infinity],
    ];
    let budget = 2 ** 16;
    const visitAsync = async (offset: number, length: number, depth: number): Promise<void> => {
        for (const entry of await cache.getDirectory(source, offset, length, header)) {
            if (entry.tileId < end && !entry.runLength && depth < deepestDirectory && budget-- > 0) {
                await visitAsync(leafDirectoryOffset + entry.offset, entry.length, depth + 1);
            }
            for (let id = entry.tileId; id < Math.min(end, entry.tileId + entry.runLength) && budget-- > 0; id++) {
                const [zoom, ...place] = tileIdToZxy(id);
                place.forEach((index, axis) => {
                    least[axis] = Math.min(least[axis], index / 2 ** zoom);
                    most[axis] = Math.max(most[axis], (index + 1) / 2 ** zoom);
                });
            }
        }
    };
    await visitAsync(rootDirectoryOffset, rootDirectoryLength, 0);
    const degreesAt = (x: number, y: number): number[] =>
        mercator.inverse([(x - 0.5) * mercatorSide, (0.5 - y) * mercatorSide]);
    return budget >= 0 && least[0] < most[0]
        ? [...degreesAt(least[0], most[1]), ...degreesAt(most[0], least[1])]
        : undefined;
}
