import { check, checkInteger } from "../checks.js";
import { BakedShape, layOut, type IBakedGrid, type IBakedShape } from "./bakedShape.js";
import { countInsideVotes } from "./insideVotes.js";
import { triangleNormal, TriangleTree } from "./triangleTree.js";

/** Options for `BakeDistanceField`. */
export interface IBakeOptions {
    /** Grid points along each axis, from 4 to 256. The default is 32. */
    resolution?: number;
    /** Called as the bake goes on, with the fraction that is done. */
    onProgress?: (fraction: number) => void;
}

/** Of six rays. A sheet wins at most three, and a tube with both ends open wins four. */
const votesForInside = 4;

/**
 * Samples the signed distance to a triangle mesh, of either winding, on a grid around it.
 * @param positions x, y and z of each vertex
 * @param indices three vertices for each triangle, or `null` when the vertices come in threes
 */
export function BakeDistanceField(
    positions: ArrayLike<number>,
    indices: ArrayLike<number> | null,
    options: IBakeOptions = {},
): IBakedShape {
    return new BakedShape(bakeGrid(gatherCorners(positions, indices), options));
}

/** Checks a mesh, and lists the nine coordinates of each triangle that has any area. */
export function gatherCorners(positions: ArrayLike<number>, indices: ArrayLike<number> | null): Float64Array {
    check(positions?.length >= 0, "positions", "an array of numbers", positions);
    check(positions.length % 3 === 0, "The length of positions", "a multiple of 3", positions.length);
    for (let index = 0; index < positions.length; index++) {
        if (!Number.isFinite(positions[index])) {
            check(false, `positions[${index}]`, "a finite number", positions[index]);
        }
    }
    const vertexCount = positions.length / 3;
    const count = indices ? indices.length : vertexCount;
    check(count % 3 === 0, `The number of ${indices ? "indices" : "vertices"}`, "a multiple of 3", count);

    const corners = new Float64Array(3 * count);
    let length = 0;
    for (let index = 0; index < count; index++) {
        const vertex = indices ? indices[index] : index;
        if (positions[3 * vertex] === undefined || !Number.isInteger(vertex)) {
            checkInteger(`indices[${index}]`, vertex, 0, vertexCount - 1);
        }
        for (let axis = 0; axis < 3; axis++) {
            corners[length++] = positions[3 * vertex + axis];
        }
        if (index % 3 === 2 && !triangleNormal(corners, length - 9).some(Boolean)) {
            length -= 9;
        }
    }
    if (!length) {
        throw new RangeError("The mesh is empty: a distance field needs at least one triangle with some area.");
    }
    return corners.subarray(0, length);
}

export function bakeGrid(corners: Float64Array, { resolution = 32, onProgress }: IBakeOptions): IBakedGrid {
    checkInteger("resolution", resolution, 4, 256);
    const tree = new TriangleTree(corners);
    const center = [0, 1, 2].map((axis) => (tree.bounds[axis + 3] + tree.bounds[axis]) / 2);
    const halfSize = [0, 1, 2].map((axis) => (tree.bounds[axis + 3] - tree.bounds[axis]) / 2);
    let radius = 0;
    for (let at = 0; at < corners.length; at += 3) {
        radius = Math.max(
            radius,
            Math.hypot(corners[at] - center[0], corners[at + 1] - center[1], corners[at + 2] - center[2]),
        );
    }
    // One cell of the longest axis.
    const padding = (2 * Math.max(...halfSize)) / (resolution - 3);
    const distances = new Float32Array(resolution ** 3);
    const grid = { resolution, distances, center, halfSize, radius, padding };

    const { origin, spacing } = layOut(grid);
    const inCells = corners.map((value, index) => (value - origin[index % 3]) / spacing[index % 3]);
    const votes = countInsideVotes(inCells, resolution);
    for (let z = 0; z < resolution; z++) {
        for (let y = 0; y < resolution; y++) {
            for (let step = 0; step < resolution; step++) {
                // To and fro, so that each point is next to the last.
                const x = y & 1 ? resolution - 1 - step : step;
                const at = x + resolution * (y + resolution * z);
                const distance = tree.distance(
                    origin[0] + x * spacing[0],
                    origin[1] + y * spacing[1],
                    origin[2] + z * spacing[2],
                );
                distances[at] = votes[at] >= votesForInside ? -distance : distance;
            }
        }
        onProgress?.((z + 1) / resolution);
    }
    return grid;
}
