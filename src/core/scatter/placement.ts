import { createMapPoint, type IVector } from "../mapping.js";

/** The index of an instance that was added by hand, which comes before all that thin out. */
export const addedIndex = -1;

/** One instance on the map. Those that a placer hands out are reused. */
export class Placement {
    /** The candidate's cell, and its number there. */
    public column = 0;
    public row = 0;
    public index = 0;
    /** Only for an instance that was added by hand. */
    public id: string | undefined;
    public readonly point = createMapPoint();
    /** A quaternion, in the level axes at `point`. */
    public readonly rotation = Float64Array.of(0, 0, 0, 1);
    public size = 1;
    /** In [0, 1), for shaders. */
    public random = 0;

    /** Turns it about y, and then tilts it by the shortest arc towards a normal whose y is 1. */
    public orient(angle: number, normal: Readonly<IVector>, lean: number): void {
        const { rotation } = this;
        const x = lean * normal.z;
        const z = -lean * normal.x;
        const w = 1 + Math.sqrt(1 + x * x + z * z);
        const length = Math.sqrt(x * x + z * z + w * w);
        const sine = Math.sin(angle / 2) / length;
        const cosine = Math.cos(angle / 2) / length;
        rotation[0] = x * cosine - z * sine;
        rotation[1] = w * sine;
        rotation[2] = z * cosine + x * sine;
        rotation[3] = w * cosine;
    }
}

/** The numbers in `column,row,index`, or `null` for any other text. */
export function parseCandidate(text: string): number[] | null {
    const numbers = String(text).split(",").map(Number);
    return numbers.length === 3 && numbers.every(Number.isSafeInteger) && numbers.join() === text ? numbers : null;
}
