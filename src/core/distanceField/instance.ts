import type { Box } from "../box.js";
import { check } from "../checks.js";
import { checkVector } from "./arithmetic.js";
import type { FieldLevel } from "./fieldLevel.js";
import type { IDistanceShape } from "./shapes.js";

/** Where an instance lies. Its shape is scaled, then rotated, then moved. */
export interface IDistanceTransform {
    position?: ArrayLike<number>;
    /** A quaternion, `[x, y, z, w]`. */
    rotation?: ArrayLike<number>;
    /** One number, or one for each axis. Negative numbers mirror. */
    scale?: number | ArrayLike<number>;
}

/** A shape's place in a field. Change it with the field's `move`. */
export interface IDistanceInstance {
    readonly shape: IDistanceShape;
    readonly position: readonly number[];
    readonly rotation: readonly number[];
    readonly scale: readonly number[];
}

export abstract class Instance<Shape extends IDistanceShape = IDistanceShape> implements IDistanceInstance {
    public readonly position = [0, 0, 0];
    public readonly rotation = [0, 0, 0, 1];
    public readonly scale = [1, 1, 1];
    /** The bounds in the world. */
    public readonly min = new Float64Array(3);
    public readonly max = new Float64Array(3);
    /** The world directions of the shape's x, y and z axes, one after the other. */
    protected readonly axes = new Float64Array(9);

    public constructor(public readonly shape: Shape) {}

    /** No part of it is thinner than this. */
    public get thickness(): number {
        return Infinity;
    }

    /** Refuses a bad transform, and says whether a good one differs from the present one. */
    public wouldChange({
        position = this.position,
        rotation = this.rotation,
        scale = this.scale,
    }: IDistanceTransform): boolean {
        checkVector("position", position);
        checkVector("rotation", rotation, 4);
        check(
            Math.hypot(rotation[0], rotation[1], rotation[2], rotation[3]) > 0,
            "The length of rotation",
            "above 0",
            0,
        );
        if (typeof scale !== "number") {
            checkVector("scale", scale);
        }
        let isChanged = rotation[3] !== this.rotation[3];
        for (let axis = 0; axis < 3; axis++) {
            const factor = along(scale, axis);
            check(Number.isFinite(factor) && factor !== 0, "scale", "a finite number other than 0", factor);
            isChanged ||=
                position[axis] !== this.position[axis] ||
                rotation[axis] !== this.rotation[axis] ||
                factor !== this.scale[axis];
        }
        return isChanged;
    }

    public setTransform({
        position = this.position,
        rotation = this.rotation,
        scale = this.scale,
    }: IDistanceTransform): void {
        const q = this.rotation;
        for (let axis = 0; axis < 3; axis++) {
            this.position[axis] = position[axis];
            this.scale[axis] = along(scale, axis);
            q[axis] = rotation[axis];
        }
        q[3] = rotation[3];
        const twice = 2 / (q[0] ** 2 + q[1] ** 2 + q[2] ** 2 + q[3] ** 2);
        for (let a = 0; a < 3; a++) {
            const b = (a + 1) % 3;
            const c = (a + 2) % 3;
            this.axes[3 * a + a] = 1 - twice * (q[b] * q[b] + q[c] * q[c]);
            this.axes[3 * a + b] = twice * (q[a] * q[b] + q[c] * q[3]);
            this.axes[3 * a + c] = twice * (q[a] * q[c] - q[b] * q[3]);
        }
        this.fitBounds();
    }

    /** Lowers to this instance's distance the cells of `part`, which is contiguous in the level's storage. */
    public abstract composite(level: FieldLevel, part: Box): void;

    protected abstract fitBounds(): void;
}

export function along(scale: number | ArrayLike<number>, axis: number): number {
    return typeof scale === "number" ? scale : scale[axis];
}
