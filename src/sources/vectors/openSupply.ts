import { checkKeys } from "../../core/checkKeys.js";
import { check, checkPositive } from "../../core/checks.js";
import { importAsync } from "../async.js";
import { Fetcher } from "../io/fetcher.js";
import { isUrl, nameOf, openBytesAsync } from "../io/input.js";
import { templateOf } from "../io/urls.js";
import type { ServiceInput } from "../services/openService.js";
import { tryToOpenAsync } from "../tryToOpen.js";
import { openGeoJsonFileAsync, openGeoJsonObjectAsync } from "./geojson/openGeoJson.js";
import { vectorJobs } from "./runner.js";
import type { IFeatureSupply } from "./supply.js";
import { isTileFile, isTileJson } from "./tiles/isTiles.js";
import type { IOpenVectorsOptions } from "./vectorOptions.js";

type VectorFile = string | URL | Blob | ArrayBuffer | ArrayBufferView;

const ofTiles = ["layers", "idProperty", "bounds", "minZoom", "maxZoom"] as const;
const ofNetwork = ["fetch", "maxRequests", "timeout"] as const;
const optionNames = ["style", "coordinates", "spacing", "cacheBytes", "signal", ...ofTiles, ...ofNetwork] as const;

/** Text starts as JSON or XML does. A relative URL can start with a placeholder such as {z}. */
const textStart = /^\s*(?!\{-?\w+\})[[{<]/;

function forGeoJson(options: IOpenVectorsOptions): IOpenVectorsOptions {
    for (const name of ofTiles) {
        check(options[name] === undefined, name, "left out for GeoJSON, as it is for vector tiles", options[name]);
    }
    return options;
}

const isFile = (input: unknown): input is VectorFile =>
    isUrl(input) || input instanceof Blob || typeof (input as ArrayBuffer)?.byteLength === "number";

/** A drop and a file input give a list. */
function onlyFileOr(input: unknown): unknown {
    const files = input as ArrayLike<unknown> | undefined;
    if (!(files?.[0] instanceof Blob)) {
        return input;
    }
    check(files.length === 1, "The number of files", "1", files.length);
    return files[0];
}

/** Finds out what the input is, and opens it. */
export async function openSupplyAsync(asked: unknown, options: IOpenVectorsOptions): Promise<IFeatureSupply> {
    const { coordinates, spacing = 1, signal } = checkKeys("OpenVectorsAsync", options, optionNames);
    const isSystem = coordinates === undefined || /^(world|EPSG:[1-9]\d*)$/.test(coordinates);
    check(isSystem, "coordinates", `"world", or a system such as "EPSG:32612"`, coordinates);
    checkPositive("spacing", spacing);
    const given = onlyFileOr(asked);
    const isObject = typeof given === "object" && !!given && !(given instanceof Promise || given instanceof Response);
    check(isObject || (isUrl(given) && given !== ""), "The input", "GeoJSON, a URL, a Blob or a buffer", given);
    const text = isTileJson(given) ? JSON.stringify(given) : given;
    const input = typeof text === "string" && textStart.test(text) ? new Blob([text]) : text;
    const fetcher = new Fetcher(options);
    vectorJobs.preload();
    if (!isFile(input)) {
        return tryToOpenAsync("the GeoJSON", () => openGeoJsonObjectAsync(input, forGeoJson(options)), signal);
    }
    const openTilesAsync = async (service: ServiceInput): Promise<IFeatureSupply> => {
        const tiles = await importAsync(() => import(/* webpackChunkName: "vector-tiles" */ "./tiles/openTiles.js"));
        return tiles.openTilesAsync(service, options, fetcher);
    };
    const url = isUrl(input) ? String(input) : null;
    const template = url && !/^data:/i.test(url) && templateOf(url);
    if (template) {
        return tryToOpenAsync("the tile service", () => openTilesAsync(template), signal);
    }
    const openFileAsync = async (): Promise<IFeatureSupply> => {
        const bytes = await openBytesAsync(input, fetcher, signal);
        return isTileFile(bytes.head)
            ? openTilesAsync({ bytes, url })
            : openGeoJsonFileAsync(bytes, forGeoJson(options));
    };
    return tryToOpenAsync(nameOf(input) || "the file", openFileAsync, signal);
}
