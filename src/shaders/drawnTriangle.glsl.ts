import { morphFactor, powerOfTwo, vertexMorph } from "./arithmetic.glsl.js";
import { ringCenter, ringLayoutState, ringPoint } from "./rings.glsl.js";
import { ringRadius, ringState } from "./rings.js";
import { given, scope } from "./scope.js";
import { blend } from "./terrain.glsl.js";

// The way back from a point to the triangle that the rings draw over it. `$` is the rings.

const glsl = scope(given(ringLayoutState), ringCenter, ringPoint, morphFactor, powerOfTwo, vertexMorph);

const focus = `${ringState("layout")}.xy`;

/** A ring's vertex once it has morphed, in cells from `even` (xy), and its morph factor (z). */
glsl`
vec3 $Corner(vec2 even, vec2 offset, float ring) {
    float factor = clipmapMorphFactor(even + offset, $Center(ring), ${ringRadius}, ${blend});
    return vec3(clipmapVertexMorph(offset, vec2(1.0), factor), factor);
}`;

/** Twice a triangle's area, which is positive where it runs counter-clockwise. */
glsl`
float clipmapDoubleArea(vec2 a, vec2 b, vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}`;

/** A point in the cells (xy) of the finest ring that covers it (z), given the finest that is switched on. */
glsl`
vec3 $RingAt(vec2 q, float finest) {
    vec2 away = q - ${focus};
    float ring = max(finest, ceil(log2(max(max(abs(away.x), abs(away.y)) / (${ringRadius} + 3.0), 1.0))));
    vec2 fromMiddle = abs($Center(ring) + away * clipmapPow2(-int(ring)) - ${ringRadius} - 1.0);
    ring += step(${ringRadius} + 1.0, max(fromMiddle.x, fromMiddle.y));
    return vec3($Center(ring) + away * clipmapPow2(-int(ring)), ring);
}`;

/**
 * The corners of the triangle that is drawn over a point: each one's q (xy), and the level that its height is read at (z).
 *
 * A square of 2 × 2 cells keeps its outline and its diagonal as it morphs. Each half of it is a triangle between the three
 * vertices that slide, with three more around that.
 */
export const drawnTriangle = glsl`
mat3 $Triangle(vec2 q, float finest) {
    vec3 cell = $RingAt(q, finest);
    vec2 even = 2.0 * floor(0.5 * cell.xy);
    vec2 point = cell.xy - even;
    float turn = point.x >= point.y ? 1.0 : -1.0;
    vec2 along = 0.5 + vec2(0.5, -0.5) * turn;
    vec3 a = $Corner(even, along, cell.z);
    vec3 b = $Corner(even, along + 1.0, cell.z);
    vec3 c = $Corner(even, vec2(1.0), cell.z);
    if (turn * clipmapDoubleArea(a.xy, b.xy, point) < 0.0) {
        c = $Corner(even, 2.0 * along, cell.z);
    } else if (turn * clipmapDoubleArea(b.xy, c.xy, point) <= 0.0) {
        a = $Corner(even, vec2(2.0), cell.z);
    } else if (turn * clipmapDoubleArea(c.xy, a.xy, point) < 0.0) {
        b = $Corner(even, vec2(0.0), cell.z);
    }
    return mat3(
        vec3($Point(even + a.xy, cell.z), cell.z + a.z),
        vec3($Point(even + b.xy, cell.z), cell.z + b.z),
        vec3($Point(even + c.xy, cell.z), cell.z + c.z));
}`;

/** Each corner's weight at a point. A triangle that has collapsed has its corners close together, and takes their mean. */
export const cornerWeights = glsl`
vec3 clipmapCornerWeights(mat3 corners, vec2 q) {
    vec3 areas = abs(vec3(
        clipmapDoubleArea(q, corners[1].xy, corners[2].xy),
        clipmapDoubleArea(q, corners[2].xy, corners[0].xy),
        clipmapDoubleArea(q, corners[0].xy, corners[1].xy))) + 1e-12;
    return areas / (areas.x + areas.y + areas.z);
}`;
