import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Box } from "../../core/box.js";
import { checkFinite } from "../../core/checks.js";
import type { Surface } from "../surface/surface.js";
import { meshOfPieceAsync } from "./meshOfPiece.js";
import type { ITerrainMeshOptions } from "./meshOptions.js";
import { checkCellCount, checkSize, readOptions } from "./piece.js";

const coarsestLevel = 24;
/** In cells. A side that lies on a line of the grid takes no row beyond it, however it was rounded. */
const slack = 1e-6;

/** The cells of flat ground that a rectangle reaches, as a mesh. */
export function createMeshAsync(surface: Surface, asked: ITerrainMeshOptions): Promise<Mesh> {
    const options = readOptions(asked, ["x", "z"]);
    const { x, z, width, depth } = options;
    checkFinite("x", x);
    checkFinite("z", z);
    const level = checkSize(options, coarsestLevel);
    const { first, last } = surface.query;
    const [from, to] = [surface.locate(x, z), surface.locate(x + width, z + depth)];
    const [cells, middle] = [new Box(), [0, 0]];
    let longest = 0;
    for (const axis of [0, 1]) {
        const low = Math.max(Math.min(from[axis], to[axis]), first);
        const high = Math.min(Math.max(from[axis], to[axis]), last[axis]);
        if (!(low < high)) {
            throw outsideError(surface);
        }
        longest = Math.max(longest, high - low);
        const inset = Math.min(slack, (high - low) / 4);
        cells.min[axis] = Math.floor((low + inset) / 2 ** level);
        cells.max[axis] = Math.ceil((high - inset) / 2 ** level);
        middle[axis] = (low + high) / 2;
    }
    checkCellCount(longest, level);
    const [unitX, unitZ] = surface.mapping.scale;
    const [centerX, centerY] = [0, 1].map((axis) => (from[axis] + to[axis]) / 2);
    return meshOfPieceAsync(surface, {
        level,
        boxes: [cells],
        middle,
        size: [width, depth],
        chart(column, row, target, at) {
            target[at] = (column - centerX) * unitX;
            target[at + 1] = (row - centerY) * unitZ;
        },
    });
}

function outsideError({ mapping, query: { first, last } }: Surface): Error {
    const corners = [[first, first], last].map(([x, y]) => mapping.toWorld([x, y, 0], { x: 0, y: 0, z: 0 }));
    const rangeOf = (axis: "x" | "z"): string =>
        corners
            .map((corner) => Number(corner[axis].toPrecision(9)))
            .sort((a, b) => a - b)
            .join(" to ");
    return new RangeError(`The rectangle is outside the terrain, which has x ${rangeOf("x")} and z ${rangeOf("z")}.`);
}
