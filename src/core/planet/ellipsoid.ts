// A place on a body is its `up`, the unit normal of the ellipsoid there, in the body's own axes.
import type { IBody } from "./body.js";

const radians = Math.PI / 180;

export function lonLatToUp(longitude: number, latitude: number, up: Float64Array): Float64Array {
    const across = Math.cos(latitude * radians);
    up[0] = across * Math.cos(longitude * radians);
    up[1] = across * Math.sin(longitude * radians);
    up[2] = Math.sin(latitude * radians);
    return up;
}

/** In degrees, from −180 to 180. */
export const longitudeOf = (up: ArrayLike<number>): number => Math.atan2(up[1], up[0]) / radians;

export const latitudeOf = (up: ArrayLike<number>): number =>
    Math.atan2(up[2], Math.sqrt(up[0] * up[0] + up[1] * up[1])) / radians;

/** The way along `up` from the polar axis to the surface. */
export const normalRadius = ({ radius, eccentricitySquared }: IBody, upZ: number): number =>
    radius / Math.sqrt(1 - eccentricitySquared * upZ * upZ);

/** The point at a height over a place. `point` may be `up`. */
export function upToPoint(body: IBody, up: ArrayLike<number>, height: number, point: Float64Array): Float64Array {
    const radius = normalRadius(body, up[2]);
    point[0] = (radius + height) * up[0];
    point[1] = (radius + height) * up[1];
    point[2] = (radius * (1 - body.eccentricitySquared) + height) * up[2];
    return point;
}

/** Finds the place under a point, and returns the point's height. `up` may be `point`. The centre counts as under x. */
export function pointToUp(body: IBody, point: ArrayLike<number>, up: Float64Array): number {
    const { eccentricitySquared } = body;
    const z = point[2];
    const y = point[1];
    const x = point[0] || (y || z ? point[0] : point[0] + 1e-9);
    const across = x * x + y * y;
    // The normal through the point meets the axis this far below it. Each turn gains a factor of the flattening.
    let rise = z / (1 - eccentricitySquared);
    let length = Math.sqrt(across + rise * rise);
    for (let turn = 0, last = NaN; turn < 24 && !(Math.abs(rise - last) < 1e-14 * length); turn++) {
        last = rise;
        rise = z + (eccentricitySquared * normalRadius(body, rise / length) * rise) / length;
        length = Math.sqrt(across + rise * rise);
    }
    up[0] = x / length;
    up[1] = y / length;
    up[2] = rise / length;
    return length - normalRadius(body, up[2]);
}
