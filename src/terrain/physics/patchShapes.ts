import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import {
    PhysicsShapeContainer,
    PhysicsShapeHeightField,
    PhysicsShapeMesh,
    type PhysicsShape,
} from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Cells along a patch's side. */
export const patchSize = 16;

/** A patch in its body's space, centred on the origin. Columns run towards +x, and rows towards −z. */
export interface IPatchGrid {
    readonly cellX: number;
    readonly cellZ: number;
    heightAt(column: number, row: number): number;
    /** Where the ground is round, and so only a mesh can have its shape. */
    vertexAt?(column: number, row: number): Vector3;
    /** False for a cell that is a hole, or beyond the terrain's edge. */
    isSolid(column: number, row: number): boolean;
}

/** The columns and rows of a square, row by row. */
function square(left: number, top: number, side: number): [number, number][] {
    return Array.from({ length: side * side }, (_, at) => [left + (at % side), top + Math.floor(at / side)]);
}

function positionOf({ cellX, cellZ }: IPatchGrid, column: number, row: number, y: number): Vector3 {
    return new Vector3((column - patchSize / 2) * cellX, y, (patchSize / 2 - row) * cellZ);
}

/**
 * The body's shape and then its parts, or nothing if no cell is solid. Babylon's height fields cannot have holes and must
 * be square, so a patch is quartered until each part is solid.
 */
export function createHeightFields(grid: IPatchGrid, scene: Scene): PhysicsShape[] {
    const shapes: PhysicsShape[] = [];
    const add = (left: number, top: number, size: number): void => {
        if (square(left, top, size).every((cell) => grid.isSolid(...cell))) {
            const heights = new Float32Array(square(left, top, size + 1).map((point) => grid.heightAt(...point)));
            const field = new PhysicsShapeHeightField(
                size * grid.cellX,
                size * grid.cellZ,
                size + 1,
                size + 1,
                heights,
                scene,
            );
            if (size < patchSize) {
                (shapes[0] ??= new PhysicsShapeContainer(scene)).addChild(
                    field,
                    positionOf(grid, left + size / 2, top + size / 2, 0),
                );
            }
            shapes.push(field);
        } else if (size > 1) {
            square(0, 0, 2).forEach(([x, y]) => add(left + (x * size) / 2, top + (y * size) / 2, size / 2));
        }
    };
    add(0, 0, patchSize);
    return shapes;
}

/** One mesh of the same triangles, or nothing if no cell is solid. */
export function createMesh(grid: IPatchGrid, scene: Scene): PhysicsShape[] {
    const side = patchSize + 1;
    const indices = square(0, 0, patchSize).flatMap(([column, row]) =>
        grid.isSolid(column, row) ? [0, side + 1, 1, 0, side, side + 1].map((step) => row * side + column + step) : [],
    );
    if (indices.length === 0) {
        return [];
    }
    const positions = square(0, 0, side).flatMap((point) =>
        (grid.vertexAt?.(...point) ?? positionOf(grid, ...point, grid.heightAt(...point))).asArray(),
    );
    const mesh = new Mesh("terrain collider", scene);
    mesh.setVerticesData("position", positions);
    mesh.setIndices(scene.useRightHandedSystem ? indices.reverse() : indices);
    const shape = new PhysicsShapeMesh(mesh, scene);
    mesh.dispose();
    return [shape];
}
