import { Box } from "../../core/box.js";
import { faceCount, type Cube } from "../../core/planet/cube.js";
import { lonLatToUp } from "../../core/planet/ellipsoid.js";
import { mapMesh, type Edges } from "../geo/edges.js";
import { lonLatAt } from "../geo/onMap.js";
import type { MapSource } from "../geo/warpedSource.js";

/** All that is within an angle of a place. The angle is NaN where a projection has failed. */
export interface IRegion {
    readonly middle: Float64Array;
    readonly angle: number;
}

const nodes = 9;
/** On a face, its own angles grow at most √2 times as fast as the way along the ground. */
const mostStretch = 2;

export function upOnMap(source: MapSource, u: number, v: number): Float64Array {
    const [longitude, latitude] = lonLatAt(source, u, v);
    return lonLatToUp(longitude, latitude, new Float64Array(3));
}

export const angleBetween = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
    2 * Math.asin(Math.min(1, Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) / 2));

/** A region around a rectangle of a source's positions. */
export function regionAround(source: MapSource, edges: Edges): IRegion {
    const middle = upOnMap(source, (edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2);
    const angles = mapMesh(edges, nodes, (u, v) => [angleBetween(middle, upOnMap(source, u, v))]).flat();
    return { middle, angle: 1.02 * Math.max(...angles) };
}

/** A box of level 0 around a region in each slot that it reaches. */
export function boxesAround({ middle, angle }: IRegion, cube: Cube): Box[] {
    const reach = (mostStretch * angle) / cube.cellAngle;
    const position = new Float64Array(2);
    return Array.from({ length: faceCount }, (_, face) => {
        const slot = cube.boxToRef(face, 0, Infinity, false, new Box());
        const [x, y] = cube.locate(middle, position, face);
        const [left, bottom, right, top] = [x - reach, y - reach, x + reach + 1, y + reach + 1].map(Math.floor);
        return angle < 0.2 ? slot.intersectInPlace(new Box().set(left, bottom, right + 1, top + 1)) : slot;
    }).filter((box) => !box.isEmpty);
}
