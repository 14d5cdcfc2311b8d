import { latticeCell } from "../../core/cacheSource.js";
import { ringStateLength } from "../rings.js";
import { scope } from "../scope.js";
import { uniformArray } from "../shaderFunction.js";

// A cache is drawn as a lattice, with a strip of triangles for each row. It needs no rings, so `$` is the rings and their
// state holds the first texel (0.xy), a texel in clip space (0.z), the q of the texture's corner (1.xy) and of a texel (1.z).

const glsl = scope(uniformArray("$State", ringStateLength));

/** Its cells have the same diagonal as the ground's. */
glsl`
vec2 $LatticeTexel() {
    int vertex = gl_VertexID;
    return $State[0].xy + ${latticeCell}.0 * vec2(ivec2(vertex >> 1, gl_InstanceID + 1 - (vertex & 1)));
}`;

/** In place of a morphed vertex. */
export const latticeVertex = glsl`
vec4 $LatticeVertex() {
    return vec4($State[1].xy + $LatticeTexel() * $State[1].z, 0.0, 0.0);
}`;

export const latticePosition = glsl`
vec4 $LatticePosition() {
    return vec4($LatticeTexel() * $State[0].z - 1.0, 0.5, 1.0);
}`;
