import { defaultBlendEnd, defaultBlendStart } from "../core/arithmetic.js";
import { morphFactor, vertexMorph } from "./arithmetic.js";
import { ringCenter, ringPoint, ringRadius, ringVertex } from "./rings.js";
import type { IShaderFunction } from "./shaderFunction.js";

const blend = `${defaultBlendStart.toFixed(1)}, ${defaultBlendEnd.toFixed(1)}`;

/** This vertex once it has morphed: its q (xy), its ring's level (z) and its morph factor (w). */
export const morphedVertex: IShaderFunction = {
    name: "$MorphedVertex",
    needs: [ringVertex, ringCenter, ringPoint, morphFactor, vertexMorph],
    glsl: `
vec4 $MorphedVertex() {
    vec3 cell = $Vertex();
    float factor = clipmapMorphFactor(cell.xy, $Center(cell.z), ${ringRadius}, ${blend});
    return vec4($Point(clipmapVertexMorph(cell.xy, vec2(1.0), factor), cell.z), cell.z, factor);
}`,
    wgsl: `
fn $MorphedVertex() -> vec4f {
    let cell = $Vertex();
    let factor = clipmapMorphFactor(cell.xy, $Center(cell.z), ${ringRadius}, ${blend});
    return vec4f($Point(clipmapVertexMorph(cell.xy, vec2f(1.0), factor), cell.z), cell.z, factor);
}`,
};
