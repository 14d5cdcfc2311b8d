import type { Box } from "../box.js";
import { GridMap } from "../gridMap.js";
import type { IPiece } from "./span.js";

/** Finds the pieces near a box. Each is kept by its lowest corner, in a grid whose cells are at least as large as it. */
export class PieceIndex {
    /** What `collect` has found, followed by leftovers. */
    public readonly found: IPiece[] = [];

    private readonly grids: { side: number; cells: GridMap<IPiece[]>; all: Set<IPiece> }[] = [];

    public get isEmpty(): boolean {
        return this.grids.length === 0;
    }

    public toggle(piece: IPiece, isWanted: boolean): void {
        const { grids } = this;
        const { box } = piece;
        const side = 4 ** Math.ceil(Math.log2(Math.max(box.size(0), box.size(1))) / 2);
        const grid =
            grids.find((each) => each.side === side) ??
            grids[grids.push({ side, cells: new GridMap(), all: new Set() }) - 1];
        const [column, row] = [Math.floor(box.min[0] / side), Math.floor(box.min[1] / side)];
        const cell = grid.cells.get(column, row) ?? grid.cells.set(column, row, []);
        if (isWanted) {
            grid.all.add(piece);
            cell.push(piece);
            return;
        }
        grid.all.delete(piece);
        cell.splice(cell.indexOf(piece), 1);
        // Leftovers would keep the piece alive.
        this.found.length = 0;
        if (cell.length === 0) {
            grid.cells.delete(column, row);
        }
        if (grid.all.size === 0) {
            grids.splice(grids.indexOf(grid), 1);
        }
    }

    /** Puts in `found` all the pieces that reach into a box, and some that come near. Returns how many. */
    public collect({ min, max }: Box): number {
        const { grids, found } = this;
        let count = 0;
        for (let index = 0; index < grids.length; index++) {
            const { side, cells, all } = grids[index];
            const left = Math.floor(min[0] / side) - 1;
            const bottom = Math.floor(min[1] / side) - 1;
            if ((max[0] / side - left) * (max[1] / side - bottom) > all.size + 16) {
                for (const piece of all) {
                    found[count++] = piece;
                }
                continue;
            }
            for (let row = bottom; row * side <= max[1]; row++) {
                for (let column = left; column * side <= max[0]; column++) {
                    const pieces = cells.get(column, row);
                    for (let at = 0; pieces && at < pieces.length; at++) {
                        found[count++] = pieces[at];
                    }
                }
            }
        }
        return count;
    }
}
