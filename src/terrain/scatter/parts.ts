import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { check } from "../../core/checks.js";
import { takesPlugin } from "../../runtime/passes/materialPlugin.js";

/** A copy of the triangles that one material draws in the user's mesh or in one of its children. */
export interface IPart {
    readonly mesh: Mesh;
    readonly material: Material;
    readonly vertexData: VertexData;
    /** From the part's own space to an instance's. */
    readonly matrix: Matrix;
    /** How far the part reaches from an instance's foot. */
    readonly radius: number;
}

/** Takes a node apart as it is turned and scaled now, with its origin `lift` above the instance's foot. */
export function partsOf(root: TransformNode, scene: Scene, lift: number): IPart[] {
    check(!!root?.getAbsolutePosition, "mesh", "a mesh, or a transform node with meshes under it", root);
    check(root.getScene() === scene, "mesh", "in the terrain's scene", root.name);
    const origin = root.computeWorldMatrix(true).getTranslation();
    const toFoot = Matrix.Translation(-origin.x, lift - origin.y, -origin.z);
    const meshes = [root as AbstractMesh, ...root.getChildMeshes()].filter((node) => node.getTotalVertices?.() > 0);
    // A hidden part is a collider or the like, unless the user has hidden the whole.
    const isShown = (node: AbstractMesh): boolean => node.isVisible && (node === root || node.isEnabled(false));
    const parts = (meshes.some(isShown) ? meshes.filter(isShown) : meshes).flatMap((node) => {
        const mesh = (node as InstancedMesh).sourceMesh ?? (node as Mesh);
        const matrix = node.computeWorldMatrix(true).multiply(toFoot);
        return mesh.subMeshes.map((subMesh) => copyPart(mesh, subMesh, matrix));
    });
    check(parts.length > 0, "mesh", "one that has triangles, or children that do", root.name);
    return parts;
}

function copyPart(mesh: Mesh, subMesh: SubMesh, matrix: Matrix): IPart {
    const material = subMesh.getMaterial() ?? mesh.getScene().defaultMaterial;
    const type = material.getClassName();
    check(takesPlugin(type), `The material of "${mesh.name}"`, "a StandardMaterial or a PBRMaterial", type);

    const vertexData = VertexData.ExtractFromMesh(mesh, true, true);
    const positions = vertexData.positions!;
    const isIndexed = !!vertexData.indices?.length;
    const indices = Array.from({ length: isIndexed ? subMesh.indexCount : subMesh.verticesCount }, (_, at) =>
        isIndexed ? vertexData.indices![subMesh.indexStart + at] : subMesh.verticesStart + at,
    );
    if (!vertexData.normals) {
        VertexData.ComputeNormals(positions, indices, (vertexData.normals = []));
    }
    let radius = 0;
    const point = new Vector3();
    for (const index of indices) {
        radius = Math.max(
            radius,
            Vector3.TransformCoordinatesToRef(point.fromArray(positions, 3 * index), matrix, point).length(),
        );
    }
    // Babylon swaps the faces of a mesh whose matrix mirrors, but never sees this one.
    vertexData.indices = matrix.determinant() < 0 ? indices.reverse() : indices;
    return { mesh, material, vertexData, matrix, radius };
}
