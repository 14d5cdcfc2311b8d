import { Areas } from "./areas.js";
import { Distances } from "./distances.js";
import { header, shapesInOrder, type IDrawing } from "./drawing.js";
import { Tracer } from "./tracer.js";

export interface IHit {
    readonly sheet: number;
    /** The feature's index in that sheet's set. */
    readonly owner: number;
}

/**
 * The shapes at the one texel of a patch, topmost first, and then those that miss it, nearest first.
 * @param tolerance in texels
 */
export function hit({ patch, metric, meshes, sheets, tolerance }: IDrawing & { tolerance: number }): IHit[] {
    const tracers = meshes.map((mesh) => new Tracer(mesh));
    const [areas, distances] = [new Areas(1, 1), new Distances(patch, metric)];
    const hits: (IHit & { gap: number; order: number })[] = [];
    sheets.forEach(({ shapes }, sheet) => {
        for (const start of shapesInOrder(shapes)) {
            const radius = shapes[start + header.radius] + shapes[start + header.outline];
            distances.reach = radius + tolerance;
            tracers[shapes[start + header.mesh]].traceShape(shapes, start, areas, distances);
            let gap = distances.count ? Math.max(0, distances.take() - radius) : Infinity;
            areas.drain((_, cover) => (gap = cover >= 0.5 ? 0 : gap));
            if (gap < Infinity) {
                hits.push({ sheet, owner: shapes[start + header.owner], gap, order: shapes[start + header.order] });
            }
        }
    });
    return hits.reverse().sort((a, b) => a.gap - b.gap || b.order - a.order);
}
