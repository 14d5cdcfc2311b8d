// From far away, all of a file's features fall on a few texels. Most of them then make no difference to the picture.
import { partKinds } from "./features/featurePacker.js";
import type { IPaint } from "./paint.js";

/** A part is a speck if it is smaller than this, in texels. Specks in a cell of this size count as in one place. */
export const speckSize = 0.5;
/** Lines that are thinner, in texels, round to nothing. */
export const leastRadius = 1 / 1024;
/** Bare polygons are enlarged to at most this, in texels, at which one alone still does not show. */
const sampleSize = 1 / 8;

interface IStack {
    readonly radius: number;
    readonly order: number;
    /** The share of what lies under the specks so far that shows. */
    through: number;
}

/** Finds the specks that others cover. It is shown them from the last to the first. */
export class SpeckCover {
    private readonly stacks = new Map<number, IStack>();

    /**
     * @param column of its cell, from a corner of the patch
     * @param radius how far it is drawn from its place, in texels
     */
    public hides(column: number, row: number, radius: number, opacity: number, order: number): boolean {
        // A patch at a pole spans any number of columns, but only as many rows as any other.
        const key = column * 2 ** 14 + row;
        let stack = this.stacks.get(key);
        if (!stack || radius > stack.radius || order > stack.order) {
            this.stacks.set(key, (stack = { radius, order, through: 1 }));
        } else if (stack.through < 1 / 512) {
            return true;
        }
        if (radius === stack.radius && order === stack.order) {
            stack.through *= 1 - opacity * Math.min(radius, 1);
        }
        return false;
    }
}

/** The least alpha within a speck. */
export function opacityOf({ color, outlineColor, outlineWidth }: IPaint, kind: number): number {
    const hasOutline = outlineWidth.metres + outlineWidth.pixels > 0;
    const inner = kind >= partKinds.ring ? outlineColor : color;
    return Math.min(inner & 255, (hasOutline ? outlineColor : inner) & 255) / 255;
}

/**
 * How much to enlarge a polygon that has no outline, or 0 to leave it out. One of every n² is kept at n times its size,
 * so together they cover as much as all would.
 */
export function sampleScale(part: number, size: number): number {
    const scale = Math.floor(sampleSize / size);
    return scale < 2 ? 1 : (Math.imul(part + 1, 0x9e3779b1) >>> 0) * scale * scale < 2 ** 32 ? scale : 0;
}
