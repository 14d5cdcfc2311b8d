import { check, checkOptions } from "../checks.js";
import { Source, type IClipmapSource } from "../source.js";
import type { IDistanceShape } from "./shapes.js";

/** Options for `CreateHeightsShape`. */
export interface IHeightsShapeOptions {
    /**
     * Pass the scene's `useRightHandedSystem`, so that a map lies where its terrain does. The default is false, but a
     * terrain's `surface` knows its own.
     */
    rightHanded?: boolean;
}

export class HeightsShape implements IDistanceShape {
    public readonly kind = "heights";

    /** @param north the sign of z along the source's second axis */
    public constructor(
        public readonly source: Source,
        public readonly north: number,
    ) {}
}

/**
 * All that lies under a height source. Its instances can turn only about y. Those of a terrain's `surface` follow the
 * terrain's position and scaling, until they are given their own.
 */
export function CreateHeightsShape(heights: IClipmapSource, options: IHeightsShapeOptions = {}): IDistanceShape {
    check(heights instanceof Source, "heights", "a height source", heights);
    check(heights.kind === "heights", "The kind of the source", '"heights"', heights.kind);
    if (heights.body) {
        throw new Error("A planet's heights cannot be a shape. A distance field takes those of flat ground only.");
    }
    const { rightHanded = heights.getPose?.()?.isRightHanded ?? false } = checkOptions(options);
    return new HeightsShape(heights, rightHanded && heights.placement.isMap ? -1 : 1);
}
