import { NodeMaterialDefines, type NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

export interface IGraphSource {
    readonly vertex: string;
    readonly fragment: string;
    readonly defines: string;
    readonly attributes: string[];
    readonly uniforms: string[];
    readonly samplers: string[];
}

/**
 * A built node material's code, for a shader of our own. It has no lights, and so none of their shadow maps, which a pass
 * may be drawing.
 * @param unwanted matches the defines to leave out
 */
export function graphSource(
    material: NodeMaterial,
    mesh: Mesh,
    unwanted: RegExp,
    added: Record<string, boolean>,
    defines = new NodeMaterialDefines(),
): IGraphSource {
    defines._areLightsDirty = false;
    material["_prepareDefinesForAttributes"](mesh, defines);
    Object.entries(added).forEach(([name, value]) => defines.setValue(name, value));
    const { mergedUniforms, mergedSamplers } = material["_processDefines"](defines, mesh, false, mesh.subMeshes[0]);
    const { attributes, compilationString: vertex } = material["_vertexCompilationState"];
    return {
        vertex,
        fragment: material["_fragmentCompilationState"].compilationString,
        defines: String(defines).replace(/.*\n/g, (line) => (unwanted.test(line) ? "" : line)),
        attributes,
        uniforms: mergedUniforms,
        samplers: mergedSamplers,
    };
}
