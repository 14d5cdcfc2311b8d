import { check } from "./checks.js";

/** Shaders keep room for this many rings. */
export const maxRings = 24;

/** A ring is cut into this many pieces each way. All but the finest leave the middle four to the ring inside. */
export const piecesPerSide = 4;
export const maxPieces = 4 + 12 * maxRings;

/** The patch is drawn in columns this many cells wide, so that a GPU's vertex cache still holds the row before. */
const columnWidth = 8;
/** The indices in a row of the patch, beyond its cells. Those that no vertex has keep two rows apart in such a cache. */
export const rowPadding = columnWidth + 1;

/**
 * Where the nested rings of a terrain lie, in each ring's own cells.
 *
 * Every piece is twice `patchSize` cells or one fewer along each axis, so one patch of vertices, with its last row and
 * column folded onto their neighbours where needed, draws each quarter of them all.
 */
export class RingLayout {
    public readonly patchSize: number;
    /** Cells along a ring's side. */
    public readonly cells: number;
    /** One cell short of the half-width, so that the border is fully morphed wherever the ring has snapped to. */
    public readonly radius: number;

    /** @param gridSize vertices along a ring's side */
    public constructor(public readonly gridSize: number) {
        const isValid = Number.isInteger(gridSize) && Number.isInteger(Math.log2(gridSize + 1));
        const expected = "one less than a power of two, from 15 to 2047 (such as 63, 127 or 255)";
        check(isValid && gridSize >= 15 && gridSize <= 2047, "gridSize", expected, gridSize);
        this.patchSize = (gridSize + 1) / piecesPerSide / 2;
        this.cells = gridSize - 1;
        this.radius = this.cells / 2 - 1;
    }

    /** The ring's lowest vertex along an axis, given the cell of that ring that holds the focus. Always even. */
    public corner(focusCell: number): number {
        return 2 * Math.floor((focusCell - this.radius) / 2);
    }

    /** 1 when the ring inside lies one cell further along the axis than its lowest possible place, else 0. */
    public holeShift(focusCell: number): number {
        return focusCell - this.radius - this.corner(focusCell);
    }

    /** The cells from the corner to the start of piece `index` along an axis; for the index after the last, to the end. */
    public cut(index: number, holeShift: number): number {
        const inner = 2 * index * this.patchSize - 1 + holeShift - (index >= 3 ? 1 : 0);
        return index === 0 ? 0 : index === piecesPerSide ? this.cells : inner;
    }

    /** The rings that reach from anywhere on a source this many samples wide to all the rest of it. */
    public ringsToCover(samples: number): number {
        return Math.min(maxRings, Math.max(1, Math.ceil(Math.log2((samples - 1) / this.radius)) + 1));
    }

    /** The patch's triangles. Each cell is split from its lowest corner to its highest, the way odd vertices slide. */
    public patchIndices(): number[] {
        const size = this.patchSize;
        const stride = size + rowPadding;
        const indices: number[] = [];
        for (let column = 0; column < size; column += columnWidth) {
            for (let y = 0; y < size; y++) {
                const lows = Array.from({ length: Math.min(columnWidth, size) }, (_, x) => y * stride + column + x);
                // New vertices come in runs, which a software renderer shades four at a time.
                for (const parity of [1, 0]) {
                    lows.forEach((low, x) => x % 2 === parity && indices.push(low + stride + 1, low + stride, low));
                }
                lows.forEach((low) => indices.push(low, low + 1, low + stride + 1));
            }
        }
        return indices;
    }
}

/** Whether a piece is one of the four in the middle. */
export function isInHole(column: number, row: number): boolean {
    return column > 0 && column < 3 && row > 0 && row < 3;
}
