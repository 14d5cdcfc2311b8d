import { check, checkFinite } from "../../core/checks.js";
import { lonLatToUp } from "../../core/planet/ellipsoid.js";

/** The place that a caller names in degrees. */
export function toPlace(longitude: number, latitude: number, result: Float64Array): Float64Array {
    checkFinite("longitude", longitude);
    check(typeof latitude === "number" && Math.abs(latitude) <= 90, "latitude", "from -90 to 90", latitude);
    return lonLatToUp(longitude, latitude, result);
}
