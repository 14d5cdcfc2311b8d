import type { Material } from "@babylonjs/core/Materials/material.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { check } from "../../core/checks.js";
import { takesPlugin } from "../../runtime/passes/materialPlugin.js";
import { hasBlock, isGraph } from "./looks/materialKind.js";

/** A copy of the triangles that one material draws in the user's mesh or in one of its children. */
export interface IPart {
    readonly mesh: Mesh;
    /** The index of its sub-mesh. */
    readonly index: number;
    /** Follows the mesh's. */
    material: Material;
    /** One that the mesh has been given since, and that no scatter can draw with. */
    refused?: Material;
    /** In an instance's space. */
    readonly vertexData: VertexData;
    /** How far the part reaches from an instance's foot, and from its upright axis. */
    readonly radius: number;
    readonly width: number;
}

const kinds = ["positions", "normals", "tangents", "colors", "uvs", "uvs2", "uvs3", "uvs4", "uvs5", "uvs6"] as const;

/** @param matrix from the mesh's own space to an instance's */
export function partsOf(mesh: Mesh, matrix: Matrix): IPart[] {
    const whole = VertexData.ExtractFromMesh(mesh, true, true);
    return mesh.subMeshes.map((subMesh, index) => {
        const material = checkMaterial(mesh, materialOf(subMesh));
        const vertexData = copyTriangles(whole, subMesh);
        transform(vertexData, matrix);
        const positions = vertexData.positions!;
        let [radius, width] = [0, 0];
        for (let at = 0; at < positions.length; at += 3) {
            width = Math.max(width, Math.hypot(positions[at], positions[at + 2]));
            radius = Math.max(radius, Math.hypot(positions[at], positions[at + 1], positions[at + 2]));
        }
        return { mesh, index, material, vertexData, radius, width };
    });
}

export const materialOf = (subMesh: SubMesh): Material =>
    subMesh.getMaterial() ?? subMesh.getMesh().getScene().defaultMaterial;

export function isFit(material: Material): boolean {
    // A graph has no blocks until it is built.
    return isGraph(material)
        ? material.attachedBlocks.length === 0 || hasBlock(material, "ScatterInstanceBlock")
        : takesPlugin(material.getClassName());
}

export function checkMaterial(mesh: Mesh, material: Material): Material {
    const expected = "a StandardMaterial or a PBRMaterial, or a NodeMaterial with a ScatterInstanceBlock";
    check(isFit(material), `The material of "${mesh.name}"`, expected, material.getClassName());
    return material;
}

/** The vertices that `order` lists, with `indices` into that list. */
export function pickVertices(source: VertexData, order: readonly number[], indices: number[]): VertexData {
    const result = Object.assign(new VertexData(), { indices });
    for (const kind of kinds.filter((each) => source[each])) {
        const values = source[kind]!;
        const size = (3 * values.length) / source.positions!.length;
        result[kind] = new Float32Array(size * order.length).map(
            (_, at) => values[size * order[Math.floor(at / size)] + (at % size)],
        );
    }
    return result;
}

function copyTriangles(whole: VertexData, subMesh: SubMesh): VertexData {
    const isIndexed = !!whole.indices?.length;
    const used = Array.from({ length: isIndexed ? subMesh.indexCount : subMesh.verticesCount }, (_, at) =>
        isIndexed ? whole.indices![subMesh.indexStart + at] : subMesh.verticesStart + at,
    );
    const order = [...new Set(used)];
    const places = new Map(order.map((vertex, at) => [vertex, at]));
    const result = pickVertices(
        whole,
        order,
        used.map((vertex) => places.get(vertex)!),
    );
    if (!result.normals) {
        VertexData.ComputeNormals(result.positions, result.indices, (result.normals = []));
    }
    return result;
}

/** Babylon's own leaves normals askew under an uneven scale, and tangents under a mirror. */
function transform({ positions, normals, tangents, indices }: VertexData, matrix: Matrix): void {
    const [vector, forNormals] = [new Vector3(), Matrix.Transpose(Matrix.Invert(matrix))];
    const handedness = matrix.determinant() < 0 ? -1 : 1;
    for (let vertex = 0, at = 0; at < positions!.length; vertex++, at += 3) {
        Vector3.TransformCoordinatesToRef(vector.fromArray(positions!, at), matrix, vector).toArray(positions!, at);
        Vector3.TransformNormalToRef(vector.fromArray(normals!, at), forNormals, vector)
            .normalize()
            .toArray(normals!, at);
        if (tangents) {
            Vector3.TransformNormalToRef(vector.fromArray(tangents, 4 * vertex), matrix, vector);
            vector.normalize().toArray(tangents, 4 * vertex);
            tangents[4 * vertex + 3] *= handedness;
        }
    }
    // Babylon swaps the faces of a mesh whose matrix mirrors, but never sees this one.
    if (handedness < 0) {
        indices!.reverse();
    }
}
