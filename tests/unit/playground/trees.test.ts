import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { expect, test } from "@jest/globals";
import { growTree } from "../../../playground/showcase/trees/growTree.js";
import { treeKinds } from "../../../playground/showcase/trees/kinds.js";

test.each(Object.keys(treeKinds))(
    "the %s has the triangles that are asked for, and one height at every count",
    (kind) => {
        const heights = [24, 200, 3000].map((count) => {
            const { wood, leaves } = growTree(kind, count);
            expect(wood.indices.length).toBeGreaterThan(0);
            expect(wood.indices.length + leaves.indices.length).toBe(3 * count);
            expect([...wood.positions, ...leaves.positions, ...leaves.normals].every(Number.isFinite)).toBe(true);
            return Math.max(...[wood, leaves].flatMap(({ positions }) => positions.filter((_, at) => at % 3 === 1)));
        });
        expect(Math.abs(heights[1] / heights[2] - 1)).toBeLessThan(0.15);
    },
);

test("wood faces outwards", () => {
    const { positions, indices, normals } = growTree("pine", 2000).wood;
    const fromFaces = [];
    VertexData.ComputeNormals(positions, indices, fromFaces);
    const agreement = (at) => [at, at + 1, at + 2].reduce((sum, part) => sum + normals[part] * fromFaces[part], 0);
    expect(indices.filter((index) => agreement(3 * index) <= 0)).toEqual([]);
});
