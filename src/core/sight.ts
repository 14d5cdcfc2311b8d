import type { Box } from "./box.js";
import { createMapPoint, Mapping, type IVector } from "./mapping.js";

/** Stands in for a far plane at infinity. */
const farthestDepth = 1e10;

const flat = new Mapping();
const spot = { x: 0, y: 0, z: 0 };
const point = createMapPoint();
const inView = new Float64Array(3);
/** For each corner of a box or a frustum: its place on the map, and how far inside each of the other's six sides it is. */
const places = new Float64Array(8 * 2);
const rooms = new Float64Array(8 * 6);
const span = new Float64Array(2);

/** The space that one camera sees. A place in its picture is u and v, from −1 to 1, and a depth. */
export class Sight {
    public readonly eye: IVector = { x: 0, y: 0, z: 0 };
    public near = 0;
    public far = 0;
    /** The picture's height in pixels. */
    public rows = 1;
    /** What says where up is. */
    public ground = flat;

    /** The world's steps to the right, up and ahead, and the rows of their inverse. */
    private readonly axes = new Float64Array(9);
    private readonly inverse = new Float64Array(9);
    /** Across and then up: the picture's middle and its half size at depth 0, and what each gains with depth. */
    private readonly middles = new Float64Array(4);
    private readonly halves = new Float64Array(4);

    /** The tangent of half the vertical field of view, which is 0 for an orthographic camera. */
    public get spread(): number {
        return this.halves[3];
    }

    /** The sine of the angle by which the camera looks down. */
    public get dip(): number {
        const { axes } = this;
        const { x, y, z } = this.ground.upToRef(this.eye, spot);
        return -(x * axes[6] + y * axes[7] + z * axes[8]) / Math.sqrt(axes[6] ** 2 + axes[7] ** 2 + axes[8] ** 2);
    }

    public get altitude(): number {
        return this.ground.altitudeOf(this.eye);
    }

    /** Takes a camera's matrices, whose translations may lack the bits that `eye` has. */
    public place(eye: IVector, world: ArrayLike<number>, view: ArrayLike<number>, ahead: number): void {
        this.eye.x = eye.x;
        this.eye.y = eye.y;
        this.eye.z = eye.z;
        for (let axis = 0; axis < 3; axis++) {
            for (let part = 0; part < 3; part++) {
                const sign = axis === 2 ? ahead : 1;
                this.axes[3 * axis + part] = sign * world[4 * axis + part];
                this.inverse[3 * axis + part] = sign * view[4 * part + axis];
            }
        }
    }

    /** @param ahead the sign of z in front of the camera. The other two widen the picture. */
    public setLens(projection: ArrayLike<number>, ahead: number, across: number, up: number): void {
        for (let axis = 0; axis < 2; axis++) {
            const scale = projection[5 * axis] / (axis ? up : across);
            this.middles[axis] = -projection[12 + axis] / scale;
            this.middles[2 + axis] = (-ahead * projection[8 + axis]) / scale;
            this.halves[axis] = Math.abs(projection[15] / scale);
            this.halves[2 + axis] = Math.abs(projection[11] / scale);
        }
    }

    public halfHeightAt(depth: number): number {
        return this.halves[1] + depth * this.halves[3];
    }

    public pixelSizeAt(depth: number): number {
        return (2 * this.halfHeightAt(depth)) / this.rows;
    }

    /** The depth beyond which a pixel is wider than `size`. */
    public depthOfPixel(size: number): number {
        return (0.5 * size * this.rows - this.halves[1]) / this.halves[3];
    }

    /** How much farther from the eye the picture's corner is than its middle, at one depth. */
    public get cornerSlant(): number {
        return Math.sqrt(1 + this.halves[2] ** 2 + this.halves[3] ** 2);
    }

    public pointToRef<T extends IVector>(u: number, v: number, depth: number, result: T): T {
        const { axes, eye, middles, halves } = this;
        const right = middles[0] + depth * middles[2] + u * (halves[0] + depth * halves[2]);
        const up = middles[1] + depth * middles[3] + v * (halves[1] + depth * halves[3]);
        result.x = eye.x + right * axes[0] + up * axes[3] + depth * axes[6];
        result.y = eye.y + right * axes[1] + up * axes[4] + depth * axes[7];
        result.z = eye.z + right * axes[2] + up * axes[5] + depth * axes[8];
        return result;
    }

    /**
     * Widens a rectangle of the map to all that is seen of a box of map points, up to a depth. What two convex solids share
     * has its corners where the edges of each lie in the other.
     */
    public encloseSeen(mapping: Mapping, { min, max }: Box, depth: number, result: Box): void {
        const { near } = this;
        const far = Math.min(depth, this.far, farthestDepth);
        if (!(far > near)) {
            return;
        }
        for (let corner = 0; corner < 8; corner++) {
            mapping.toMap(
                this.pointToRef(2 * (corner & 1) - 1, (corner & 2) - 1, corner & 4 ? far : near, spot),
                point,
            );
            for (let axis = 0; axis < 3; axis++) {
                rooms[6 * corner + axis] = point[axis] - min[axis];
                rooms[6 * corner + 3 + axis] = max[axis] - point[axis];
            }
            keepPlace(corner);
        }
        encloseEdges(result);
        for (let corner = 0; corner < 8; corner++) {
            for (let axis = 0; axis < 3; axis++) {
                point[axis] = (corner >> axis) & 1 ? max[axis] : min[axis];
            }
            this.findRooms(mapping.toWorld(point, spot), far, corner);
            keepPlace(corner);
        }
        encloseEdges(result);
    }

    /** Whether anything within `radius` of a line between two points may be seen, up to a depth. */
    public seesNear(from: IVector, to: IVector, radius: number, depth: number): boolean {
        const { middles, halves } = this;
        const far = Math.min(depth, this.far, farthestDepth);
        this.findRooms(from, far, 0);
        this.findRooms(to, far, 1);
        for (let side = 0; side < 6; side++) {
            // A side's room is measured across the picture, and so is longer than the way to it.
            const slant = side % 3 === 2 ? 0 : Math.abs(middles[2 + (side % 3)]) + halves[2 + (side % 3)];
            rooms[side] += radius * Math.sqrt(1 + slant * slant);
            rooms[6 + side] += radius * Math.sqrt(1 + slant * slant);
        }
        return cutEdge(0, 1);
    }

    private findRooms(place: IVector, far: number, corner: number): void {
        const { near, middles, halves } = this;
        this.toView(place);
        for (let axis = 0; axis < 2; axis++) {
            const offset = inView[axis] - middles[axis] - inView[2] * middles[2 + axis];
            const half = halves[axis] + inView[2] * halves[2 + axis];
            rooms[6 * corner + axis] = half + offset;
            rooms[6 * corner + 3 + axis] = half - offset;
        }
        rooms[6 * corner + 2] = inView[2] - near;
        rooms[6 * corner + 5] = far - inView[2];
    }

    private toView({ x, y, z }: IVector): void {
        const { inverse, eye } = this;
        for (let axis = 0, at = 0; axis < 3; axis++, at += 3) {
            inView[axis] = (x - eye.x) * inverse[at] + (y - eye.y) * inverse[at + 1] + (z - eye.z) * inverse[at + 2];
        }
    }
}

function keepPlace(corner: number): void {
    places[2 * corner] = point[0];
    places[2 * corner + 1] = point[1];
}

/** Finds the `span` of the edge between two corners in which no room is negative, and says whether there is any. */
function cutEdge(from: number, to: number): boolean {
    let start = 0;
    let end = 1;
    for (let side = 0; side < 6 && start <= end; side++) {
        const before = rooms[6 * from + side];
        const after = rooms[6 * to + side];
        if (before < 0) {
            start = after < 0 ? 2 : Math.max(start, before / (before - after));
        } else if (after < 0) {
            end = Math.min(end, before / (before - after));
        }
    }
    span[0] = start;
    span[1] = end;
    return start <= end;
}

/** Cuts the twelve edges between `places`, and widens `result` to what is left. */
function encloseEdges({ min, max }: Box): void {
    for (let from = 0; from < 8; from++) {
        for (let bit = 1; bit < 8; bit *= 2) {
            const to = from | bit;
            const isLeft = to !== from && cutEdge(from, to);
            for (let axis = 0; axis < 2 && isLeft; axis++) {
                const first = places[2 * from + axis];
                const step = places[2 * to + axis] - first;
                min[axis] = Math.min(min[axis], first + span[0] * step, first + span[1] * step);
                max[axis] = Math.max(max[axis], first + span[0] * step, first + span[1] * step);
            }
        }
    }
}
