// What a worker is sent to draw.
import type { IBody } from "../../../core/planet/body.js";
import type { ISpacing } from "../../../core/source.js";
import type { Edges } from "../../geo/edges.js";
import type { IPatch } from "../../patch.js";
import type { IWarpMesh } from "./warpMesh.js";

/** Texels of a face of a planet, or of flat ground, which is face 0. For a pick, its level and corner are not whole. */
export interface IGridPatch extends IPatch {
    readonly face: number;
}

/** What tells the metres between texels. */
export interface IGridMetric {
    /** Of level 0. */
    readonly spacing: ISpacing;
    readonly cube?: { readonly cells: number; readonly body: IBody };
}

/** Metres across a pixel of a style at a level. */
export const texelSize = ({ spacing }: IGridMetric, level: number): number =>
    Math.sqrt(spacing.x * spacing.z) * 2 ** level;

/**
 * Where the numbers of a shape's header lie. A shape is a feature's points, its lines or its polygons, and `kind` is
 * one of the first three `partKinds`. Lengths are in texels. The parts follow, up to the index `end`: each is its kind,
 * its number of positions, and their x and y.
 */
export const header = {
    owner: 0,
    kind: 1,
    color: 2,
    outlineColor: 3,
    radius: 4,
    outline: 5,
    order: 6,
    mesh: 7,
    end: 8,
    size: 9,
};

/** What one set of features has in a patch. */
export interface ISheet {
    readonly shapes: Float64Array;
    /** The set's clip, on each turn of the globe that shows. */
    readonly clips?: Edges[];
}

export interface IDrawing {
    readonly patch: IGridPatch;
    readonly metric: IGridMetric;
    /** A shape's header says which is its own. Clips go through the first. */
    readonly meshes: IWarpMesh[];
    readonly sheets: ISheet[];
}

/** Where each shape starts, from the bottom up. */
export function shapesInOrder(shapes: Float64Array): number[] {
    const starts: number[] = [];
    for (let at = 0; at < shapes.length; at = shapes[at + header.end]) {
        starts.push(at);
    }
    return starts.sort((a, b) => shapes[a + header.order] - shapes[b + header.order]);
}
