export { indexFeatures } from "./features/indexFeatures.js";
export { parseGeoJson } from "./geojson/parseGeoJson.js";
export { draw } from "./raster/draw.js";
export { hit } from "./raster/hit.js";
