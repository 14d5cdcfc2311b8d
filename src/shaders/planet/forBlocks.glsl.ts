// What blocks call on a planet alone. On a plane each is a constant, or gives what it is given.
import { scope } from "../scope.js";
import { angles } from "./angles.glsl.js";
import { ownUp, planetState } from "./ellipsoid.glsl.js";
import { planet } from "./state.js";

const glsl = scope(planetState, angles, ownUp);

/** In degrees, of a place on the map. */
export const lonLat = glsl`
vec2 clipmapLonLat(vec2 at) {
    vec3 up = clipmapOwnUp(at);
    vec2 angle = degrees(clipmapAngles(up.yz, vec2(abs(up.x), length(up.xy))));
    return vec2(up.x < 0.0 ? (up.y < 0.0 ? -180.0 : 180.0) - angle.x : angle.x, angle.y);
}`;

export const seaDepth = glsl`float clipmapSeaDepth(float height) { return max(${planet("rest")}.x - height, 0.0); }`;

/** The sea is level, whatever its bed is. */
export const overSea = glsl`
vec4 clipmapOverSea(vec4 normal, vec4 up, float depth) {
    return depth > 0.0 ? up : normal;
}`;

/** A point of the map as it would lie on a flat terrain, with y up, from the anchor. */
export const flatten = glsl`
vec3 clipmapFlatten(vec3 onMap) {
    return vec3(onMap.x * ${planet("radii")}.z, onMap.z, onMap.y * ${planet("radii")}.w);
}`;

/** The way from the anchor to a point of the map, along the cube's face and in metres. Faces agree on it at their edges. */
export const alongCube = glsl`
vec3 clipmapAlongCube(vec3 onMap) {
    return (onMap.x * ${planet("alongX")}.xyz + onMap.y * ${planet("alongY")}.xyz) * ${planet("radii")}.z;
}`;
