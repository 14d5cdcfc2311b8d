import { check, checkInteger, checkOptions } from "../checks.js";
import { BakedShape, type IBakedShape, type IGridPlan } from "./bakedShape.js";
import { GridBaker } from "./gridBaker.js";
import { encloseTriangle, triangleNormal } from "./triangleTree.js";

/** Options for `BakeDistanceField`. */
export interface IBakeOptions {
    /** Grid points along each axis, from 4 to 256. The default is 32. */
    resolution?: number;
    /** Called as the bake goes on, with the fraction that is done. */
    onProgress?: (fraction: number) => void;
}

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
    const corners = gatherCorners(positions, indices);
    const plan = planGrid(corners, checkOptions(options).resolution);
    const baker = new GridBaker(corners, plan);
    const shape = new BakedShape(plan);
    for (let z = 0; z < plan.resolution; z++) {
        baker.bakeLayer(z, shape.distances.subarray(z * plan.resolution ** 2));
        options.onProgress?.((z + 1) / plan.resolution);
    }
    return shape;
}

/** With any less, the square of an edge can round to 0. */
const isArea = (area: number): boolean => Math.abs(area) > 1e-100;

/** Checks a mesh, and lists the nine coordinates of each triangle that has any area. */
export function gatherCorners(positions: ArrayLike<number>, indices: ArrayLike<number> | null): Float64Array {
    check(positions?.length >= 0, "positions", "an array of numbers", positions);
    check(positions.length % 3 === 0, "The length of positions", "a multiple of 3", positions.length);
    for (let index = 0; index < positions.length; index++) {
        const value = positions[index];
        // The squares of distances must fit a 32-bit float.
        if (!(Number.isFinite(value) && Math.abs(value) < 1e18)) {
            check(
                false,
                `positions[${index}]`,
                Number.isFinite(value) ? "within 10^18 of 0" : "a finite number",
                value,
            );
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
        if (index % 3 === 2 && !triangleNormal(corners, length - 9).some(isArea)) {
            length -= 9;
        }
    }
    if (!length) {
        throw new RangeError("The mesh is empty: a distance field needs at least one triangle with some area.");
    }
    return corners.subarray(0, length);
}

/** Fits a grid around triangles. */
export function planGrid(corners: Float64Array, resolution = 32): IGridPlan {
    checkInteger("resolution", resolution, 4, 256);
    const bounds = new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (let at = 0; at < corners.length; at += 9) {
        encloseTriangle(bounds, corners, at);
    }
    const center = [0, 1, 2].map((axis) => (bounds[axis + 3] + bounds[axis]) / 2);
    const halfSize = [0, 1, 2].map((axis) => (bounds[axis + 3] - bounds[axis]) / 2);
    let squared = 0;
    for (let at = 0; at < corners.length; at += 3) {
        squared = Math.max(
            squared,
            (corners[at] - center[0]) ** 2 + (corners[at + 1] - center[1]) ** 2 + (corners[at + 2] - center[2]) ** 2,
        );
    }
    // One cell of the longest axis.
    const padding = (2 * Math.max(...halfSize)) / (resolution - 3);
    const origin = center.map((value, axis) => value - halfSize[axis] - padding);
    const spacing = halfSize.map((half) => (2 * (half + padding)) / (resolution - 1));
    return { resolution, origin, spacing, center, halfSize, radius: Math.sqrt(squared), padding };
}
