import type { Box } from "../core/box.js";

/** A rectangle of one level's samples, in a form that can be sent to a worker. */
export interface IPatch {
    readonly level: number;
    readonly left: number;
    readonly bottom: number;
    readonly columns: number;
    readonly rows: number;
}

export function patchOf(level: number, box: Box): IPatch {
    return { level, left: box.min[0], bottom: box.min[1], columns: box.size(0), rows: box.size(1) };
}
