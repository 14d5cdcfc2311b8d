import type { Box } from "../box.js";
import type { Source, SourceShape } from "../source.js";
import type { IBody } from "./body.js";

export const faceCount = 6;
/** How far beyond a face's edges each level has true samples, for filters. Further out they are only finite. */
export const apron = 12;
/** The fewest and the most cells along a face's side. Float32 counts no further. */
export const [fewestCells, mostCells] = [2 ** 6, 2 ** 24];
/** Imagery and data are no vertices, and can be finer than heights. */
export const mostTexels = 2 ** 28;

/** The body's axis that a face is square to, and the sign of the end that it is at. */
export const axisOf = (face: number): number => face >> 1;
export const signOf = (face: number): number => 1 - 2 * (face & 1);
/** The body's axis that a face's x (0) or y (1) grows along. Seen from outside, y is a left turn from x. */
export const axisAlong = (face: number, along: number): number => (axisOf(face) + 1 + (along ^ (face & 1))) % 3;
/** The face beyond the low or the high edge of another, along its x or y. */
export const faceBeyond = (face: number, along: number, isHigh: boolean): number =>
    2 * axisAlong(face, along) + +!isHigh;

/**
 * How a planet's samples lie in one flat source, its atlas: six faces of a cube, whose cells span equal angles of `up`.
 *
 * Each face has a slot twice its width, in which its grid goes on beyond its edges. Indices grow along the body's own
 * axes, so two faces count their shared edge the same way. Positions are in samples of level 0, as a `MapPoint`'s are.
 */
export class Cube {
    /** The angle across a cell. */
    public readonly cellAngle: number;

    /** @param cells along a face's side: a power of two */
    public constructor(public readonly cells: number) {
        this.cellAngle = Math.PI / 2 / cells;
    }

    public static Of(atlas: Source): Cube {
        return new Cube((atlas.width - +atlas.format.hasPoints) / 6);
    }

    /** The shape of an atlas. Its spacing is that in the middle of a face; cells are up to 30% narrower elsewhere. */
    public shapeOn(body: IBody, kind: Source["kind"]): Omit<SourceShape, "tileSize"> {
        const [last, step] = [+(kind === "heights"), body.radius * this.cellAngle];
        const [width, height] = [6 * this.cells + last, 4 * this.cells + last];
        return { kind, body, width, height, spacing: { x: step, z: step }, placement: { x: 0, z: 0, isMap: true } };
    }

    /** Of a face, along the atlas's x or y. Its edges are half of `cells` from there. */
    public middle(face: number, along: number): number {
        return (2 * (along ? face & 1 : axisOf(face)) + 1) * this.cells;
    }

    /** The face whose slot holds a position. */
    public faceAt(x: number, y: number): number {
        const slot = 2 * this.cells;
        return 2 * (+(x >= slot) + +(x >= 2 * slot)) + +(y >= slot);
    }

    /** The samples of a level that a face has, with `margin` more on each side as far as its slot goes. */
    public boxToRef(face: number, level: number, margin: number, hasPoints: boolean, result: Box): Box {
        const side = this.cells / 2 ** level;
        for (let along = 0; along < 2; along++) {
            const middle = this.middle(face, along) / 2 ** level;
            result.min[along] = Math.floor(Math.max(middle - side / 2 - margin, middle - side));
            result.max[along] = Math.ceil(Math.min(middle + side / 2 + margin + +hasPoints, middle + side));
        }
        return result;
    }

    /** The tangent of the angle of an offset from a face's middle. It is exactly ±1 on an edge. */
    public tangentOf(offset: number): number {
        return 2 * Math.abs(offset) === this.cells ? Math.sign(offset) : Math.tan(offset * this.cellAngle);
    }

    /** The place at a position. Two faces give the same bits on their shared edge. */
    public upToRef(x: number, y: number, up: Float64Array, face = this.faceAt(x, y)): Float64Array {
        up[axisOf(face)] = signOf(face);
        up[axisAlong(face, 0)] = this.tangentOf(x - this.middle(face, 0));
        up[axisAlong(face, 1)] = this.tangentOf(y - this.middle(face, 1));
        const length = Math.sqrt(up[0] * up[0] + up[1] * up[1] + up[2] * up[2]);
        up[0] /= length;
        up[1] /= length;
        up[2] /= length;
        return up;
    }

    /**
     * A position as a point of the cube: along each of the body's axes, as every face counts from its slot's corner.
     * It is rounded so that float32 holds it exactly, from an anchor near it.
     */
    public toCubePoint(point: ArrayLike<number>, result: Float64Array): Float64Array {
        const { cells } = this;
        const face = this.faceAt(point[0], point[1]);
        result[axisOf(face)] = cells * (1 + signOf(face) / 2);
        for (let along = 0; along < 2; along++) {
            result[axisAlong(face, along)] =
                Math.round(1024 * (point[along] - this.middle(face, along))) / 1024 + cells;
        }
        return result;
    }

    /** The position of a place in a face's grid. That leaves its slot for a place on the far half of the body. */
    public locate(up: ArrayLike<number>, result: Float64Array, face = faceUnder(up)): Float64Array {
        const outward = signOf(face) * up[axisOf(face)];
        const x = this.middle(face, 0) + Math.atan2(up[axisAlong(face, 0)], outward) / this.cellAngle;
        result[1] = this.middle(face, 1) + Math.atan2(up[axisAlong(face, 1)], outward) / this.cellAngle;
        result[0] = x;
        return result;
    }
}

/** The face that a place lies on. */
export function faceUnder(up: ArrayLike<number>): number {
    const other = Math.abs(up[1]) >= Math.abs(up[2]) ? 1 : 2;
    const axis = Math.abs(up[0]) >= Math.abs(up[other]) ? 0 : other;
    return 2 * axis + +(up[axis] < 0);
}
