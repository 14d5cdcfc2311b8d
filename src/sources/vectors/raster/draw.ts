import { partKinds } from "../features/featurePacker.js";
import { Areas } from "./areas.js";
import { Distances } from "./distances.js";
import { header, shapesInOrder, type IDrawing } from "./drawing.js";
import { Picture, toBytes, unpackToRef } from "./picture.js";
import { Tracer } from "./tracer.js";

/** The share of a texel, at a distance from a line's middle, that lies within a radius of it. */
function coverOf(distance: number, radius: number): number {
    const cover = radius + 0.5 - distance;
    const most = radius < 0.5 ? 2 * radius : 1;
    return cover < 0 ? 0 : cover > most ? most : cover;
}

/** Lays shapes on a picture. */
class Painter {
    public readonly tracers: Tracer[];
    public readonly areas: Areas;
    private readonly distances: Distances;
    private readonly color = new Float32Array(4);
    private readonly outlineColor = new Float32Array(4);

    public constructor(private readonly drawing: IDrawing) {
        const { patch, metric, meshes } = drawing;
        this.tracers = meshes.map((mesh) => new Tracer(mesh));
        this.areas = new Areas(patch.columns, patch.rows);
        this.distances = new Distances(patch, metric);
    }

    public paint(shapes: Float64Array): Float32Array {
        const { tracers, areas, distances, color, outlineColor } = this;
        const picture = new Picture(this.drawing.patch.columns * this.drawing.patch.rows);
        const fill = (texel: number, cover: number): void => picture.fill(texel, color, cover);
        for (const start of shapesInOrder(shapes)) {
            const inner = shapes[start + header.radius];
            const outer = inner + shapes[start + header.outline];
            unpackToRef(shapes[start + header.color], color);
            unpackToRef(shapes[start + header.outlineColor], outlineColor);
            distances.reach = outer + 0.5;
            const tracer = tracers[shapes[start + header.mesh]];
            tracer.traceShape(shapes, start, color[3] > 0 ? areas : null, outer > 0 ? distances : null);
            areas.drain(fill);
            this.stroke(picture, inner, outer, shapes[start + header.kind] === partKinds.point);
        }
        return picture.finish();
    }

    private stroke(picture: Picture, inner: number, outer: number, isDot: boolean): void {
        const { distances, color, outlineColor } = this;
        // A dot that is smaller than a texel is so along both axes.
        const innerGain = isDot ? Math.min(2 * inner, 1) : 1;
        const outerGain = isDot ? Math.min(2 * outer, 1) : 1;
        while (distances.count > 0) {
            const texel = distances.nextTexel;
            const distance = distances.take();
            const share = innerGain * coverOf(distance, inner);
            picture.lay(texel, color, share, outlineColor, outerGain * coverOf(distance, outer) - share);
        }
    }
}

/** The texels of a patch but for its outermost, which only lend their colour to clear ones. */
export function draw(drawing: IDrawing): Uint8Array {
    const { columns, rows } = drawing.patch;
    const painter = new Painter(drawing);
    let total: Float32Array | undefined;
    for (const { shapes, clips } of drawing.sheets) {
        const colors = painter.paint(shapes);
        const sum = (total ??= clips ? new Float32Array(colors.length) : colors);
        for (const [left, bottom, right, top] of clips ?? []) {
            const ring = [left, bottom, right, bottom, right, top, left, top, left, bottom];
            painter.tracers[0].tracePath(ring, 0, 5, painter.areas, null);
        }
        painter.areas.drain((texel, cover) => {
            for (let at = 4 * texel; at < 4 * texel + 4; at++) {
                sum[at] += cover * colors[at];
            }
        });
    }
    return toBytes(total!, columns, rows);
}
