import { ringFrame } from "./rings.glsl.js";
import { frame } from "./rings.js";
import { scope } from "./scope.js";
import { shortestWay, stackState } from "./stack.glsl.js";
import { state } from "./stackState.js";

// All that shaders know of the ground's shape: it is a plane, with y up. A stage keeps the first function of each name,
// so another shape declares its own set ahead of these.

const glsl = scope(stackState, ringFrame, shortestWay);

/** A world position's place on the map (xy), and its height over it (z), in world units. */
export const toMap = glsl`
vec3 clipmapToMap(vec3 point) {
    return point.xzy;
}`;

/** The q under a world position. `$` is a clipmap. */
export const fromWorld = glsl`
vec2 $FromWorld(vec3 point) {
    return $ShortestWay((clipmapToMap(point).xy - ${state.worldAnchor}) * ${state.samplesPerUnit});
}`;

/** The world position of a source's height at q. `$` is the rings. */
export const toWorld = glsl`
vec4 $WorldPosition(vec2 q, float height) {
    return vec4(vec3(q.x, height, q.y) * ${frame("scale")}.xyz + ${frame("anchor")}.xyz, 1.0);
}`;

/** The world's up at q. `$` is a clipmap. */
export const upAt = glsl`
vec3 $Up(vec2 q) {
    return vec3(0.0, 1.0, 0.0);
}`;

/** The world normal of a stored slope at q. `$` is the heights. */
export const toNormal = glsl`
vec4 $ToNormal(vec2 q, vec2 stored) {
    vec2 slope = stored * ${state.slopeScale};
    return vec4(normalize(vec3(-slope.x, 1.0, -slope.y)), 0.0);
}`;
