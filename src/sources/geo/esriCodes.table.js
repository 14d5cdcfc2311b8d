// A `.prj` from ArcGIS or GDAL names its system, but gives neither its code nor its datum's shift.
import { createRequire } from "node:module";

const load = createRequire(import.meta.url);
const inEpsg = (list) => list.filter(({ authority }) => authority === "EPSG");
const projected = inEpsg(load("@esri/proj-codes/pe_list_projcs.json").ProjectedCoordinateSystems);
const geographic = inEpsg(load("@esri/proj-codes/pe_list_geogcs.json").GeographicCoordinateSystems);

export const packages = ["@esri/proj-codes"];

export default {
    /** The EPSG code of each name. */
    codes: Object.fromEntries([...projected, ...geographic].map(({ name, latestWkid }) => [name, latestWkid])),
    /** For the code of a projected system, that of the geographic system under it. */
    bases: Object.fromEntries(projected.map(({ latestWkid, gcsWkid }) => [latestWkid, gcsWkid])),
};
