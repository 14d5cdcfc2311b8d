import type { SourceKind } from "../../core/source.js";
import { importAsync } from "../async.js";
import type { Cache } from "../cache.js";
import { imageJobs, photoJobs } from "../formats/runners.js";
import { sniff } from "../formats/sniff.js";
import type { IBytes } from "../io/bytes.js";
import type { Fetcher } from "../io/fetcher.js";
import { gridJobs } from "../levels/grid.js";
import type { IOpenHeightsOptions } from "../openOptions.js";
import { openTileJsonAsync } from "./tileJson.js";
import type { ITileSet } from "./tiles.js";
import { tileService } from "./tileService.js";
import { openTileSetAsync } from "./tileSet.js";

/** The template of a tile service, or a TileJSON or PMTiles file and the URL that it came from. */
export type ServiceInput = string | { readonly bytes: IBytes; readonly url: string | null };

export async function openServiceAsync(
    kind: SourceKind,
    input: ServiceInput,
    options: IOpenHeightsOptions,
    fetcher: Fetcher,
    cache: Cache,
): ReturnType<typeof openTileSetAsync> {
    return openTileSetAsync(kind, await findTilesAsync(input, fetcher, options.signal), options, cache);
}

async function findTilesAsync(input: ServiceInput, fetcher: Fetcher, signal?: AbortSignal): Promise<ITileSet> {
    if (typeof input === "string") {
        // While the first tile is on its way. A wrong guess costs only a script.
        const isPhoto = /\.(jpe?g|webp)\b/i.test(input);
        (isPhoto ? photoJobs : imageJobs).warmUp();
        gridJobs.warmUp();
        return tileService(input, fetcher);
    }
    if (sniff(input.bytes.head) === "TileJSON") {
        return openTileJsonAsync(input.bytes, input.url, fetcher, signal);
    }
    const { openPmTilesAsync } = await importAsync(() => import(/* webpackChunkName: "pmtiles" */ "./pmtiles.js"));
    return openPmTilesAsync(input.bytes);
}
