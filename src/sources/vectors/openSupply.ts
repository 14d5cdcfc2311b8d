import { check, checkPositive } from "../../core/checks.js";
import { Fetcher } from "../io/fetcher.js";
import { isUrl, nameOf, openBytesAsync } from "../io/input.js";
import { tryToOpenAsync } from "../tryToOpen.js";
import { openGeoJsonFileAsync, openGeoJsonObjectAsync } from "./geojson/openGeoJson.js";
import { vectorJobs } from "./runner.js";
import type { IFeatureSupply } from "./supply.js";
import type { IOpenVectorsOptions } from "./vectorOptions.js";

type VectorFile = string | URL | Blob | ArrayBuffer | ArrayBufferView;

const isFile = (input: unknown): input is VectorFile =>
    isUrl(input) || input instanceof Blob || typeof (input as ArrayBuffer)?.byteLength === "number";

/** Finds out what the input is, and opens it. */
export async function openSupplyAsync(given: unknown, options: IOpenVectorsOptions): Promise<IFeatureSupply> {
    const { coordinates, spacing = 1, signal } = options;
    const isSystem = coordinates === undefined || /^(world|EPSG:[1-9]\d*)$/.test(coordinates);
    check(isSystem, "coordinates", `"world", or a system such as "EPSG:32612"`, coordinates);
    checkPositive("spacing", spacing);
    const isObject = typeof given === "object" && given !== null && !(given instanceof Promise);
    check(isObject || (isUrl(given) && given !== ""), "The input", "GeoJSON, a URL, a Blob or a buffer", given);
    const input = typeof given === "string" && /^\s*[[{]/.test(given) ? new Blob([given]) : given;
    const fetcher = new Fetcher(options);
    vectorJobs.preload();
    if (!isFile(input)) {
        return tryToOpenAsync("the GeoJSON", () => openGeoJsonObjectAsync(input, options), signal);
    }
    const openFileAsync = async (): Promise<IFeatureSupply> =>
        openGeoJsonFileAsync(await openBytesAsync(input, fetcher, signal), options);
    return tryToOpenAsync(nameOf(input) || "the file", openFileAsync, signal);
}
