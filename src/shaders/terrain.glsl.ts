import { defaultBlendEnd, defaultBlendStart } from "../core/arithmetic.js";
import { rowPadding } from "../core/ringLayout.js";
import { morphFactor, vertexMorph } from "./arithmetic.glsl.js";
import { ringCenter, ringPoint } from "./rings.glsl.js";
import { ringIndex, ringRadius, ringState, ringStateLength } from "./rings.js";
import { scope } from "./scope.js";
import { uniformArray } from "./shaderFunction.js";

const glsl = scope(uniformArray("$State", ringStateLength), ringCenter, ringPoint, morphFactor, vertexMorph);

/** Where piece `index` starts; the twin of `RingLayout.cut`. */
glsl`
vec2 clipmapRingCut(vec2 index, vec2 holeShift, float size) {
    vec2 inner = index * size - 1.0 + holeShift - step(3.0, index);
    return mix(inner, vec2(4.0 * size - 2.0), step(4.0, index)) * step(1.0, index);
}`;

/** What brings each field of an entry down to its units. Floats do it, as many GPUs are slow at dividing integers. */
const toUnits = (bits: number[]): string => bits.map((bit) => (2 ** -bit).toFixed(8)).join(", ");
const fields = { low: toUnits([0, 2, 4, 5]), high: toUnits([6, 7, 8]) };

/** This vertex's cell, counted from its ring's corner (xy), and its ring's level (z). */
export const ringVertex = glsl`
vec3 $Vertex() {
    float instances = ${ringState("listing")}.x;
    float place = floor((float(gl_InstanceID) + 0.5) / instances);
    int entry = int(place);
    float piece = $State[${ringIndex.pieces} + (entry >> 2)][entry & 3] + 64.0 * (float(gl_InstanceID) - place * instances);
    vec4 low = floor(piece * vec4(${fields.low}));
    vec3 high = floor(piece * vec3(${fields.high}));
    vec2 index = low.xy - 4.0 * low.yz;
    vec2 holeShift = low.zw - 2.0 * vec2(low.w, high.x);
    float size = ${ringState("layout")}.z;
    float vertex = float(gl_VertexID);
    float row = floor((vertex + 0.5) / (size + ${rowPadding}.0));
    vec2 inPiece = (high.xy - 2.0 * high.yz) * size + vec2(vertex - row * (size + ${rowPadding}.0), row);
    vec2 cell = clipmapRingCut(index, holeShift, 2.0 * size) + inPiece;
    return vec3(min(cell, clipmapRingCut(index + 1.0, holeShift, 2.0 * size)), high.z);
}`;

export const blend = `${defaultBlendStart.toFixed(1)}, ${defaultBlendEnd.toFixed(1)}`;

/** This vertex once it has morphed: its q (xy), its ring's level (z) and its morph factor (w). */
export const morphedVertex = glsl`
vec4 $MorphedVertex() {
    vec3 cell = $Vertex();
    float factor = clipmapMorphFactor(cell.xy, $Center(cell.z), ${ringRadius}, ${blend});
    return vec4($Point(clipmapVertexMorph(cell.xy, vec2(1.0), factor), cell.z), cell.z, factor);
}`;
