// A projection is a function that cannot be sent to a worker, so its values at some of a patch's samples are.
import type { IPatch } from "../patch.js";

/** Positions on a source at every `step`th sample of a level. They are the same whichever patch asks. */
export interface IMesh {
    readonly step: number;
    /** The first node, in steps, and the nodes in a row. */
    readonly left: number;
    readonly bottom: number;
    readonly columns: number;
    /** Row by row: [u, v], or NaNs where the source is far away. */
    readonly points: number[][];
}

export function meshOver(patch: IPatch, step: number, positionOf: (column: number, row: number) => number[]): IMesh {
    const [left, bottom] = [patch.left, patch.bottom].map((first) => Math.floor(first / step));
    const columns = Math.ceil((patch.left + patch.columns - 1) / step) + 1 - left;
    const rows = Math.ceil((patch.bottom + patch.rows - 1) / step) + 1 - bottom;
    const points = Array.from({ length: columns * rows }, (_, at) =>
        positionOf((left + (at % columns)) * step, (bottom + Math.floor(at / columns)) * step),
    );
    return { step, left, bottom, columns, points };
}

/** Writes u and v for a sample. On a line of nodes they depend on that line alone, whichever way it runs. */
export function interpolateMesh(mesh: IMesh, column: number, row: number, position: Float64Array): void {
    const { step, columns, points } = mesh;
    const x = column / step - mesh.left;
    const y = row / step - mesh.bottom;
    const across = x - (x | 0);
    const up = y - (y | 0);
    const low = (y | 0) * columns + (x | 0);
    const high = up ? low + columns : low;
    const next = across ? 1 : 0;
    for (let axis = 0; axis < 2; axis++) {
        const below = points[low][axis] + across * (points[low + next][axis] - points[low][axis]);
        const above = points[high][axis] + across * (points[high + next][axis] - points[high][axis]);
        position[axis] = below + up * (above - below);
    }
}
