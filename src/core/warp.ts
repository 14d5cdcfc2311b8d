import { createBlend } from "./resampleBlend.js";
import { createSamples, type Samples, type SourceKind } from "./source.js";

const { floor, max, min } = Math;

/** A tile of areas, and where it lies in a window of others. */
export interface IWarp {
    readonly columns: number;
    readonly rows: number;
    /** Nodes along each side of a mesh whose corners are the centres of the tile's corner texels. */
    readonly nodes: number;
    /** For each node, row by row, x and y in the window's texels, counted from its corner. */
    readonly mesh: Float64Array;
    /** In the same units, what the source covers: left, bottom, right and top. Outside, the result is 0. */
    readonly coverage: readonly number[];
    readonly width: number;
    readonly height: number;
}

/** Makes a tile by bilinear interpolation, at positions that are themselves interpolated in a mesh. */
export function warp(
    kind: SourceKind,
    window: Samples,
    { columns, rows, nodes, mesh, coverage, width, height }: IWarp,
): Samples {
    const result = createSamples(kind, columns * rows);
    const blend = createBlend(kind, window, result);
    for (let row = 0; row < rows; row++) {
        const v = (row * (nodes - 1)) / max(1, rows - 1);
        const j = min(floor(v), nodes - 2);
        for (let column = 0; column < columns; column++) {
            const u = (column * (nodes - 1)) / max(1, columns - 1);
            const i = min(floor(u), nodes - 2);
            let x = 0;
            let y = 0;
            for (let corner = 0; corner < 4; corner++) {
                const weight = (corner & 1 ? u - i : i + 1 - u) * (corner & 2 ? v - j : j + 1 - v);
                const node = (j + (corner >> 1)) * nodes + i + (corner & 1);
                x += weight * mesh[2 * node];
                y += weight * mesh[2 * node + 1];
            }
            if (x >= coverage[0] && y >= coverage[1] && x <= coverage[2] && y <= coverage[3]) {
                const left = floor(x - 0.5);
                const bottom = floor(y - 0.5);
                for (let corner = 0; corner < 4; corner++) {
                    const weightX = corner & 1 ? x - 0.5 - left : left + 1.5 - x;
                    const weightY = corner & 2 ? y - 0.5 - bottom : bottom + 1.5 - y;
                    const tapX = max(0, min(left + (corner & 1), width - 1));
                    const tapY = max(0, min(bottom + (corner >> 1), height - 1));
                    blend.add(tapY * width + tapX, weightX * weightY);
                }
                blend.write(row * columns + column);
            }
        }
    }
    return result;
}
