import { checkOptions } from "../../core/checks.js";
import type { IOpenVectorsOptions } from "../../sources/vectors/vectorOptions.js";
import type { IVectorSource } from "./vectorTypes.js";

/**
 * Opens GeoJSON, or Mapbox vector tiles by their TileJSON or PMTiles archive: an object, its text, a URL, a file or its
 * bytes. A URL with `{z}/{x}/{y}` in it is a service of vector tiles.
 */
export async function OpenVectorsAsync(
    input: object | string,
    options: IOpenVectorsOptions = {},
): Promise<IVectorSource> {
    checkOptions(options);
    const { openVectorsAsync } = await import(/* webpackChunkName: "vectors" */ "./groundVectors.js");
    return openVectorsAsync(input, options);
}
