import type { IProjection } from "../../core/georeference.js";

export const earthRadius = 6378137;
export const radians = Math.PI / 180;
/** The side of Web Mercator's square, in its metres. */
export const mercatorSide = 2 * Math.PI * earthRadius;

/** Web Mercator. Latitudes beyond its square, which ends near 85°, are taken to the square's edge. */
export const mercator: IProjection = {
    forward([longitude, latitude]) {
        const north = Math.max(-Math.PI, Math.min(Math.PI, Math.atanh(Math.sin(latitude * radians))));
        return [earthRadius * longitude * radians, earthRadius * north];
    },
    inverse: ([x, y]) => [x / earthRadius / radians, Math.atan(Math.sinh(y / earthRadius)) / radians],
};
