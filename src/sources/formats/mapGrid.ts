import { guessSystem } from "../geo/mapSystem.js";
import type { IRasterGeoreference } from "./raster.js";

export type IMapGrid = Pick<IRasterGeoreference, "origin" | "pixelSize" | "rotation">;

/**
 * The grid that has a map point at a position in pixels. Null if its pixels have no area.
 * @param steps The map's x for a column and for a row, and then its y for each.
 */
export function gridThrough([x, y]: number[], [column, row]: number[], steps: readonly number[]): IMapGrid | null {
    const [stepX, rowX, columnY, stepY] = steps;
    if (!(stepX * stepY - rowX * columnY) && !(stepX && stepY && !rowX && !columnY)) {
        return null;
    }
    const isRotated = Math.hypot(rowX, columnY) > 1e-9 * Math.abs(stepX);
    return {
        origin: [x - column * stepX - row * rowX, y - column * columnY - row * stepY],
        pixelSize: [stepX, stepY],
        ...(isRotated && { rotation: [rowX, columnY] }),
    };
}

/** Places a grid that names no coordinate system. */
export function withGuessedSystem(grid: IMapGrid, width: number, height: number): IRasterGeoreference {
    const [[x, y], [stepX, stepY], [, columnY] = [0, 0]] = [grid.origin, grid.pixelSize, grid.rotation];
    const [xs, ys] = [
        [x, x + width * stepX],
        [y, y + height * stepY],
    ];
    const edges = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    return { ...grid, ...guessSystem(edges, Math.hypot(stepX, columnY)) };
}
