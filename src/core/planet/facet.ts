import type { HeightCell } from "../heightQuery.js";
import type { MapPoint } from "../mapping.js";
import type { IBody } from "./body.js";
import type { Cube } from "./cube.js";
import { upToPoint } from "./ellipsoid.js";

const vector = (): Float64Array => new Float64Array(3);
const [up, foot, first, diagonal, side, normal] = Array.from({ length: 6 }, vector);

/**
 * The flat triangle of a cell of level 0 that lies over a point, as it is drawn between its vertices. Gives the point that
 * triangle's height, and returns its normal in the body's axes: outward, of any length, and valid until the next call.
 */
export function dropOntoFacet(body: IBody, cube: Cube, cell: HeightCell, point: MapPoint): Float64Array {
    cube.upToRef(point[0], point[1], up);
    upToPoint(body, up, 0, foot);
    cornerToRef(body, cube, cell, 0, foot, first);
    cornerToRef(body, cube, cell, 3, foot, diagonal);
    // The diagonal is straight in space, and so not quite on the map.
    const isLeft = dot(cross(first, diagonal), up) > 0;
    cornerToRef(body, cube, cell, isLeft ? 2 : 1, foot, side);
    for (let axis = 0; axis < 3; axis++) {
        diagonal[axis] -= first[axis];
        side[axis] -= first[axis];
    }
    cross(isLeft ? diagonal : side, isLeft ? side : diagonal);
    point[2] = dot(normal, first) / dot(normal, up);
    return normal;
}

function cornerToRef(
    body: IBody,
    cube: Cube,
    { box: { min }, corners }: HeightCell,
    corner: number,
    origin: Float64Array,
    result: Float64Array,
): void {
    upToPoint(body, cube.upToRef(min[0] + (corner & 1), min[1] + (corner >> 1), result), corners[corner], result);
    for (let axis = 0; axis < 3; axis++) {
        result[axis] -= origin[axis];
    }
}

const dot = (a: Float64Array, b: Float64Array): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function cross(a: Float64Array, b: Float64Array): Float64Array {
    normal[0] = a[1] * b[2] - a[2] * b[1];
    normal[1] = a[2] * b[0] - a[0] * b[2];
    normal[2] = a[0] * b[1] - a[1] * b[0];
    return normal;
}
