import { check, checkInteger, show } from "../../../core/checks.js";
import { importAsync } from "../../async.js";
import { sniff } from "../../formats/sniff.js";
import { mercatorSide } from "../../geo/mercator.js";
import { checkMapOptions } from "../../geo/place.js";
import type { Fetcher } from "../../io/fetcher.js";
import type { ServiceInput } from "../../services/openService.js";
import { extentWithin } from "../../services/tileExtent.js";
import { openTileJsonAsync } from "../../services/tileJson.js";
import type { ITileSet } from "../../services/tiles.js";
import { tileService } from "../../services/tileService.js";
import type { IFeatureSupply } from "../supply.js";
import type { IOpenVectorsOptions } from "../vectorOptions.js";
import { tileJobs } from "./runner.js";
import { tilesIn } from "./tileAddress.js";
import { TileSupply, type ITileRange } from "./tileSupply.js";

/** Where most services of vector tiles end. */
const usualMaxZoom = 14;
const mostProbes = 8;

/** Opens vector tiles: a URL template, TileJSON or PMTiles. */
export async function openTilesAsync(
    input: ServiceInput,
    options: IOpenVectorsOptions,
    fetcher: Fetcher,
): Promise<IFeatureSupply> {
    const { layers, idProperty, coordinates, bounds, signal } = options;
    const isList = Array.isArray(layers) && layers.length > 0 && layers.every((name) => typeof name === "string");
    check(layers === undefined || isList, "layers", "a list of one or more names", layers);
    check(idProperty === undefined || typeof idProperty === "string", "idProperty", "a property's name", idProperty);
    check(coordinates === undefined, "coordinates", "left out for vector tiles, which are Web Mercator", coordinates);
    checkMapOptions({ bounds });
    tileJobs.warmUp();
    const tiles = await findTilesAsync(input, fetcher, signal);
    const unknown = tiles.layers && layers?.find((name) => !tiles.layers!.includes(name));
    if (unknown !== undefined) {
        throw new RangeError(`It has no layer ${show(unknown)}. Its layers are ${tiles.layers!.join(", ")}.`);
    }
    const range = rangeOf(tiles, options);
    const choice = { layers: layers && [...new Set(layers)], idProperty };
    const supply = new TileSupply(tiles, range, choice, options.cacheBytes);

    // One tile shows a wrong address, key or format at once.
    const half = mercatorSide / 2;
    const coarsest = tilesIn([-half, -half, half, half], range.minZoom, range.extent, mostProbes) ?? [];
    for (const address of coarsest) {
        if (await supply.hasAsync(address, signal)) {
            return supply;
        }
    }
    // A store that says where it starts may have nothing to show there.
    const isStated = (tiles.minZoom ?? options.minZoom) !== undefined;
    const refusal = tiles.whyNone?.();
    if (refusal || (coarsest.length > 0 && !isStated)) {
        throw (
            refusal ?? new Error(`It has no tile ${coarsest[0].join("/")} (HTTP 404). Check the URL, or set minZoom.`)
        );
    }
    return supply;
}

async function findTilesAsync(input: ServiceInput, fetcher: Fetcher, signal?: AbortSignal): Promise<ITileSet> {
    if (typeof input === "string") {
        return tileService(input, fetcher);
    }
    if (sniff(input.bytes.head) !== "PMTiles") {
        return openTileJsonAsync(input.bytes, input.url, fetcher, signal);
    }
    const { openPmTilesAsync } = await importAsync(
        () => import(/* webpackChunkName: "pmtiles" */ "../../services/pmtiles.js"),
    );
    return openPmTilesAsync(input.bytes, true);
}

function rangeOf(tiles: ITileSet, options: IOpenVectorsOptions): ITileRange {
    const { minZoom: lowest = 0, maxZoom: highest = 30 } = tiles;
    const { minZoom = lowest, maxZoom = tiles.maxZoom ?? Math.max(minZoom, lowest, usualMaxZoom) } = options;
    checkInteger("minZoom", minZoom, 0, highest);
    checkInteger("maxZoom", maxZoom, Math.max(minZoom, lowest), 30);
    return {
        minZoom: Math.max(minZoom, lowest),
        maxZoom: Math.min(maxZoom, highest),
        isGuess: (options.maxZoom ?? tiles.maxZoom) === undefined,
        extent: extentWithin(tiles, options.bounds),
    };
}
