import { check, checkPositive } from "../checks.js";
import { positive } from "./arithmetic.js";

/** Something that a `GlobalDistanceField` can hold. A shape never changes, and any number of instances can share it. */
export interface IDistanceShape {
    readonly kind: "sphere" | "box" | "capsule" | "mesh" | "heights";
}

/** A shape that fits in a box. Alone, it is that box. */
export class Solid implements IDistanceShape {
    /** The most that `measure` takes off a distance to close a sheet. */
    public readonly seal: number = 0;

    public constructor(
        public readonly kind: IDistanceShape["kind"],
        public readonly halfSize: number[],
        public readonly center = [0, 0, 0],
    ) {}

    /** No part of the shape is thinner than this. */
    public get thickness(): number {
        return 2 * Math.min(this.halfSize[0], this.halfSize[1], this.halfSize[2]);
    }

    /**
     * Writes to `probe[3]` the signed distance at the point in `probe[0..2]`, which is measured from `center`.
     * An array, because doubles that are passed between functions get boxed.
     * @param isSealed whether sheets that the shape's own samples miss are given an inside
     */
    public measure?(probe: Float64Array, isSealed?: boolean): void;
}

/** All within `radius` of a stretch of the y axis. */
class RoundSolid extends Solid {
    public constructor(
        kind: "sphere" | "capsule",
        private readonly radius: number,
        halfHeight: number,
    ) {
        super(kind, [radius, halfHeight, radius]);
    }

    public override measure(probe: Float64Array): void {
        const y = positive(Math.abs(probe[1]) - (this.halfSize[1] - this.radius));
        probe[3] = Math.sqrt(probe[0] * probe[0] + y * y + probe[2] * probe[2]) - this.radius;
    }
}

/** A sphere around the origin. */
export function CreateSphereShape(radius: number): IDistanceShape {
    checkPositive("radius", radius);
    return new RoundSolid("sphere", radius, radius);
}

/** A box around the origin, with these whole lengths along x, y and z. */
export function CreateBoxShape(width: number, height: number, depth: number): IDistanceShape {
    checkPositive("width", width);
    checkPositive("height", height);
    checkPositive("depth", depth);
    return new Solid("box", [width / 2, height / 2, depth / 2]);
}

/** A capsule around the origin, along y. As in Babylon's `CreateCapsule`, `height` includes both caps. */
export function CreateCapsuleShape(radius: number, height: number): IDistanceShape {
    checkPositive("radius", radius);
    check(
        Number.isFinite(height) && height >= 2 * radius,
        "height",
        `at least twice the radius, ${2 * radius}`,
        height,
    );
    return new RoundSolid("capsule", radius, height / 2);
}
