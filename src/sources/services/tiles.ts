import type { HeightEncoding } from "../formats/samples.js";

/** Web Mercator tiles, with y from the north, and what their store says of them. */
export interface ITileSet {
    readonly minZoom?: number;
    readonly maxZoom?: number;
    readonly bounds?: readonly number[];
    readonly center?: readonly [number, number];
    readonly encoding?: HeightEncoding;
    /** The names of vector tiles' layers. */
    readonly layers?: readonly string[];
    /** Resolves to null where there is no tile. */
    getAsync(zoom: number, x: number, y: number, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer> | null>;
    /** What the store has answered in place of tiles, where that was not plainly that it has none. */
    whyNone?(): Error | undefined;
}

/** The layers that TileJSON, or the metadata of PMTiles, lists. */
export function layersOfMetadata(metadata: unknown): string[] | undefined {
    const listed = (metadata as { vector_layers?: { id?: unknown }[] } | null)?.vector_layers;
    return Array.isArray(listed) && listed.length > 0 ? listed.map((layer) => String(layer?.id)) : undefined;
}
