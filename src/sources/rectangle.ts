import { Box } from "../core/box.js";
import { check } from "../core/checks.js";
import type { Source } from "../core/source.js";

/** A part of a source, in the metres that its function is given. Its sides can be infinite. */
export interface ISourceRectangle {
    minX: number;
    minZ: number;
    maxX: number;
    maxZ: number;
}

const everywhere = { minX: -Infinity, minZ: -Infinity, maxX: Infinity, maxZ: Infinity };

/** The samples of level 0 that touch a rectangle. */
export function samplesTouching({ placement, spacing }: Source, rectangle: ISourceRectangle = everywhere): Box {
    const { minX, minZ, maxX, maxZ } = rectangle ?? {};
    check(minX <= maxX && minZ <= maxZ, "The rectangle", "{ minX, minZ, maxX, maxZ }, lowest first", rectangle);
    const [left, right] = [minX, maxX].map((x) => (x - placement.x) / spacing.x);
    const [bottom, top] = [minZ, maxZ].map((z) => (z - placement.z) / spacing.z);
    return new Box().set(Math.floor(left), Math.floor(bottom), Math.ceil(right) + 1, Math.ceil(top) + 1);
}
