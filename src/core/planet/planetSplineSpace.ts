import { Box } from "../box.js";
import { distanceBetween, SplineSpace, type Position } from "../splines/space.js";
import type { IBody } from "./body.js";
import { angleOver, capToRef } from "./cap.js";
import { axisOf, faceCount, faceUnder, type Cube } from "./cube.js";
import { lonLatToUp, pointToUp, upToPoint } from "./ellipsoid.js";

const up = new Float64Array(3);
const cap = new Box();

/** Splines lie on the ellipsoid, in the body's axes, so they know nothing of faces, and an edge has the same bits on both. */
export class PlanetSplineSpace extends SplineSpace {
    public override readonly radius: number;

    public constructor(
        private readonly body: IBody,
        private readonly cube: Cube,
    ) {
        super();
        this.radius = body.radius;
    }

    public override place([longitude, latitude]: readonly number[]): number[] {
        return [...upToPoint(this.body, lonLatToUp(longitude, latitude, up), 0, up)];
    }

    public override locate(point: Float64Array, result: Float64Array): number {
        const face = this.cube.faceAt(point[0], point[1]);
        upToPoint(this.body, this.cube.upToRef(point[0], point[1], result, face), 0, result);
        return face;
    }

    public override cellSize(): number {
        return this.radius * this.cube.cellAngle;
    }

    /** A face's boxes go on beyond its edges, where coarse levels have their aprons. */
    public override boxesAround(line: Position[], reach: number): Box[] {
        const { body, cube } = this;
        const boxes = Array.from({ length: faceCount }, () => new Box());
        const longest = line.reduce((most, each, at) => Math.max(most, distanceBetween(each, line[at - 1] ?? each)), 0);
        // An arc is a little longer than its chord.
        const angle = 1.1 * angleOver(body, reach + longest / 2);
        for (const position of line) {
            pointToUp(body, position, up);
            boxes.forEach((box, face) => box.encloseInPlace(capToRef(cube, up, angle, face, cap, cube.cells / 2 - 1)));
        }
        return boxes;
    }

    public override dropInPlace(position: number[]): void {
        pointToUp(this.body, position, up);
        upToPoint(this.body, up, 0, up).forEach((part, axis) => (position[axis] = part));
    }

    public override toMap(position: Position): Float64Array {
        pointToUp(this.body, position, up);
        return this.cube.locate(up, new Float64Array(3));
    }

    public override upAxisAt(position: Position): number {
        return axisOf(faceUnder(position));
    }
}
