// Value noise for generated tiles. An octave's lattice is `length` pixels wide, and its whole `amplitude` is also its seed.
import { hash } from "../../tests/support/page/grounds.js";
import { tileSize } from "./tileService.js";

function onLattice(pixel, length, amplitude) {
    const position = pixel / length;
    const part = position - Math.floor(position);
    return { cell: Math.floor(position) + amplitude, weight: part * part * (3 - 2 * part) };
}

const along = ({ cell, weight }, row) => hash(cell, row) * (1 - weight) + hash(cell + 1, row) * weight;

/** One octave at a point, in pixels from the north-west corner of the world. */
export function octaveAt(x, y, length, amplitude) {
    const [across, { cell, weight }] = [onLattice(x, length, amplitude), onLattice(y, length, amplitude)];
    return amplitude * (along(across, cell) * (1 - weight) + along(across, cell + 1) * weight - 0.5);
}

/** Adds the same to each pixel of a tile. */
export function addOctave(values, column, row, length, amplitude) {
    const [across, down] = [column, row].map((tile) =>
        Array.from({ length: tileSize }, (_, pixel) => onLattice(tile * tileSize + pixel + 0.5, length, amplitude)),
    );
    let above, below;
    down.forEach(({ cell, weight }, y) => {
        if (cell !== down[y - 1]?.cell) {
            [above, below] = [cell, cell + 1].map((line) => across.map((x) => along(x, line)));
        }
        for (let x = 0; x < tileSize; x++) {
            values[y * tileSize + x] += amplitude * (above[x] * (1 - weight) + below[x] * weight - 0.5);
        }
    });
}
