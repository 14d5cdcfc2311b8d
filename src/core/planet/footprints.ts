import { Box } from "../box.js";
import { clamp } from "../clamp.js";
import type { IFootprint } from "../edits/brushes.js";
import type { IBody } from "./body.js";
import { angleOver, capToRef } from "./cap.js";
import { axisAlong, axisOf, faceCount, faceUnder, signOf, type Cube } from "./cube.js";
import { upToPoint } from "./ellipsoid.js";

interface IRoundBrush {
    readonly place: Float64Array;
    /** In metres over the ellipsoid. */
    readonly radius: number;
    readonly isSquare: boolean;
}

const up = new Float64Array(3);

/**
 * Where a brush lies on each face that it reaches. Faces give the same distances on their shared edges, bit for bit.
 * @param margin how many cells beyond a face's edges count as its own
 */
export function layFootprints(body: IBody, cube: Cube, brush: IRoundBrush, margin: number): IFootprint[] {
    const { place, radius, isSquare } = brush;
    // A little more, as the way over an ellipsoid is measured only nearly.
    const angle = angleOver(body, radius) * (isSquare ? Math.SQRT2 : 1) * (1 + body.eccentricitySquared);
    const boxes = Array.from({ length: faceCount }, (_, face) => capToRef(cube, place, angle, face, new Box(), margin));
    const faces = boxes.flatMap((box, face) => (box.isEmpty ? [] : face));
    const distanceTo = measureFrom(body, brush);
    return faces.map((face) => ({
        box: boxes[face],
        middle: face === faceUnder(place) ? cellUnder(cube, place, face) : new Box(),
        distanceAt: (x, y) => distanceTo(cube.upToRef(x, y, up, face)),
        twinOf: (x, y) => twinOf(cube, faces, face, x, y),
    }));
}

function cellUnder(cube: Cube, place: Float64Array, face: number): Box {
    const { min, max } = cube.boxToRef(face, 0, 0, false, new Box());
    const point = cube.locate(place, up, face);
    const [x, y] = [0, 1].map((axis) => clamp(Math.floor(point[axis]), min[axis], max[axis] - 1));
    return new Box().set(x, y, x + 2, y + 2);
}

/** Gives the way from a brush's centre to a place, which it overwrites. */
function measureFrom(body: IBody, { place, isSquare }: IRoundBrush): (other: Float64Array) => number {
    const offsetTo = offsetsFrom(body, place);
    return (other) => {
        offsetTo(other);
        return isSquare ? Math.max(Math.abs(other[0]), Math.abs(other[1])) : other[2];
    };
}

/** Gives what overwrites another place with the way to it from this one: its parts east and north, and its length. */
export function offsetsFrom(body: IBody, place: Float64Array): (other: Float64Array) => void {
    const center = upToPoint(body, place, 0, new Float64Array(3));
    const longitude = Math.atan2(place[1], place[0]);
    const [cos, sin, level] = [Math.cos(longitude), Math.sin(longitude), Math.hypot(place[0], place[1])];
    return (other) => {
        upToPoint(body, other, 0, other);
        const x = other[0] - center[0];
        const y = other[1] - center[1];
        const z = other[2] - center[2];
        const way = 2 * body.radius * Math.asin(Math.min(Math.sqrt(x * x + y * y + z * z) / (2 * body.radius), 1));
        const east = y * cos - x * sin;
        const north = z * level - (x * cos + y * sin) * place[2];
        const aside = Math.sqrt(east * east + north * north);
        other[0] = aside ? way * (east / aside) : way;
        other[1] = aside ? way * (north / aside) : 0;
        other[2] = way;
    };
}

function twinOf(
    cube: Cube,
    faces: number[],
    face: number,
    x: number,
    y: number,
): ReturnType<Required<IFootprint>["twinOf"]> {
    const half = cube.cells / 2;
    // The sample's place on the cube, in cells from the centre.
    up[axisOf(face)] = signOf(face) * half;
    up[axisAlong(face, 0)] = x - cube.middle(face, 0);
    up[axisAlong(face, 1)] = y - cube.middle(face, 1);
    const stamp = faces.findIndex((each) => up[axisOf(each)] === signOf(each) * half);
    const owner = faces[stamp];
    if (owner === face) {
        return null;
    }
    return {
        stamp,
        x: cube.middle(owner, 0) + up[axisAlong(owner, 0)],
        y: cube.middle(owner, 1) + up[axisAlong(owner, 1)],
    };
}
