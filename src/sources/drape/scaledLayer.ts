import { Box } from "../../core/box.js";
import type { Source } from "../../core/source.js";
import type { Edges } from "../geo/edges.js";
import { chartOf, withoutEdges } from "./chart.js";
import { planOfMesh, type ILayer } from "./drapeAsync.js";
import { meshOver } from "./mesh.js";

/** The map is linear, so any mesh is exact. */
const step = 64;

/** A source on its own grid with `levels` more: those are interpolated, and its own keep their samples. */
export function scaledLayer(source: Source, levels: number): ILayer {
    const chart = withoutEdges(chartOf(source, source.wraps ? source.width : 0));
    const middle = source.format.hasPoints ? 0 : 0.5;
    const scale = 2 ** levels;
    return {
        source,
        plan(patch) {
            const toSource = (index: number): number => ((index + middle) * 2 ** patch.level) / scale - middle;
            const mesh = meshOver(patch, step, (column, row) => [toSource(column), toSource(row)]);
            const { left, bottom, columns, rows } = patch;
            const edges = [left, bottom, left + columns - 1, bottom + rows - 1].map(toSource);
            return planOfMesh(chart, Math.max(0, patch.level - levels), mesh, edges as Edges);
        },
        reachOf: ({ min, max }) => [
            new Box().set((min[0] - 2) * scale, (min[1] - 2) * scale, (max[0] + 2) * scale, (max[1] + 2) * scale),
        ],
    };
}
