import { checkKeys } from "../../core/checkKeys.js";
import { check } from "../../core/checks.js";
import { latitudeOf, longitudeOf } from "../../core/planet/ellipsoid.js";
import type { PlanetMapping } from "../../core/planet/planetMapping.js";
import type { IControlPoint, IReadPoint } from "../../core/splines/splineRecord.js";
import { placeOfBrush } from "./planetBrush.js";

/**
 * A point of a spline on a planet: at a place, or under a point of the world. `height` is over the ellipsoid, and
 * without it the height is fitted to the ground.
 */
export type PlanetSplinePoint = { height?: number } & (
    { longitude: number; latitude: number } | { x: number; y: number; z: number }
);

export function readSplinePoint(point: object, name: string, mapping: PlanetMapping): IReadPoint {
    const names = ["longitude", "latitude", "height", "x", "y", "z"];
    const { x, y, height } = checkKeys(name, point as Record<string, number | undefined>, names);
    const isMisnamed = "longitude" in point && y !== undefined && x === undefined && height === undefined;
    check(!isMisnamed, `${name}.height`, "given in place of y, on a planet", height);
    try {
        const place = placeOfBrush(point, mapping);
        const { longitude = longitudeOf(place), latitude = latitudeOf(place) } = point as Record<string, number>;
        return { at: [longitude, latitude], height, heightName: `${name}.height` };
    } catch (cause) {
        throw new RangeError(`${name} is placed as a brush is. ${(cause as Error).message}`, { cause });
    }
}

export function writeSplinePoint({ at: [longitude, latitude], height, isGiven }: IControlPoint): PlanetSplinePoint {
    return { longitude, latitude, ...(isGiven && { height }) };
}
