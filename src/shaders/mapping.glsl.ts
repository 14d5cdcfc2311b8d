import { ringFrame } from "./rings.glsl.js";
import { frame } from "./rings.js";
import { scope } from "./scope.js";
import { shortestWay, stackState } from "./stack.glsl.js";
import { state } from "./stackState.js";

// All that shaders know of the ground's shape: it is a plane, with y up. planet/substitutes.glsl.ts has a planet's.
const glsl = scope(stackState, ringFrame, shortestWay);

/** A world position's place on the map (xy), and its height over it (z), in world units. */
export const toMap = glsl`
vec3 clipmapToMap(vec3 point) {
    return point.xzy;
}`;

/** The q of a place on the map. `$` is a clipmap. */
export const fromMap = glsl`
vec2 $FromMap(vec3 onMap) {
    return $ShortestWay((onMap.xy - ${state.worldAnchor}) * ${state.samplesPerUnit});
}`;

export const fromWorld = glsl`vec2 $FromWorld(vec3 point) { return $FromMap(clipmapToMap(point)); }`;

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

/** The level x, up and level z at q. `$` is the rings. */
export const levelAxesAt = glsl`
mat3 $LevelAxes(vec2 q) {
    return mat3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
}`;

/** The world normal of a stored slope at q. `$` is the heights. */
export const toNormal = glsl`
vec4 $ToNormal(vec2 q, vec2 stored) {
    vec2 slope = stored * ${state.slopeScale};
    return vec4(normalize(vec3(-slope.x, 1.0, -slope.y)), 0.0);
}`;
