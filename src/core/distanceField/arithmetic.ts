import { check } from "../checks.js";

/** max(value, 0) for a finite value, without the branch that makes `Math.max` slow in an inner loop. */
export function positive(value: number): number {
    return (value + Math.abs(value)) * 0.5;
}

export function mix(from: number, to: number, fraction: number): number {
    return from + (to - from) * fraction;
}

/** Interpolates among the four values at `at`, `at + stepX`, `at + stepY` and `at + stepX + stepY`. */
export function bilinear(
    data: Float32Array | Float64Array,
    at: number,
    stepX: number,
    stepY: number,
    x: number,
    y: number,
): number {
    return mix(mix(data[at], data[at + stepX], x), mix(data[at + stepY], data[at + stepY + stepX], x), y);
}

/** Refuses what is not an array of `length` finite numbers. */
export function checkVector(option: string, vector: ArrayLike<number>, length = 3): void {
    check(vector?.length === length, option, `an array of ${length} numbers`, vector);
    for (let index = 0; index < length; index++) {
        check(Number.isFinite(vector[index]), option, "made of finite numbers", vector[index]);
    }
}
