/** Every cell of a box, in any number of dimensions. */
export function cellsOf(box) {
    let cells = [[]];
    for (let axis = 0; axis < box.dimensions; axis++) {
        const indices = Array.from({ length: Math.max(0, box.size(axis)) }, (_, step) => box.min[axis] + step);
        cells = cells.flatMap((cell) => indices.map((index) => [...cell, index]));
    }
    return cells;
}
