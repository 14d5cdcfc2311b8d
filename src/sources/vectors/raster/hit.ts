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
export function hit({ patch, metric, mesh, sheets, tolerance }: IDrawing & { tolerance: number }): IHit[] {
    const [tracer, areas, distances] = [new Tracer(mesh), new Areas(1, 1), new Distances(patch, metric)];
    const hits: (IHit & { gap: number; order: number })[] = [];
    sheets.forEach(({ shapes }, sheet) => {
        for (const start of shapesInOrder(shapes)) {
            const radius = shapes[start + header.radius] + shapes[start + header.outline];
            let gap = Infinity;
            distances.reach = radius + tolerance;
            tracer.traceShape(shapes, start, areas, distances);
            distances.drain((_, distance) => (gap = Math.max(0, distance - radius)));
            areas.drain((_, cover) => (gap = cover >= 0.5 ? 0 : gap));
            if (gap < Infinity) {
                hits.push({ sheet, owner: shapes[start + header.owner], gap, order: shapes[start + header.order] });
            }
        }
    });
    return hits.reverse().sort((a, b) => a.gap - b.gap || b.order - a.order);
}
