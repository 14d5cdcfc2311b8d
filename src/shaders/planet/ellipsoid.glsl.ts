// Between a planet's map and the world. Nothing large is ever taken from something large, so the ground near the anchor
// has all of float32's bits.
import { scope } from "../scope.js";
import { shapeUniform, uniformArray } from "../shaderFunction.js";
import { angles, tangentGain } from "./angles.glsl.js";
import { planet, planetStateLength } from "./state.js";

export const planetState = uniformArray(shapeUniform, planetStateLength);

const glsl = scope(planetState, tangentGain, angles);

const [cube, up, alongX, alongY, outward] = (["cube", "up", "alongX", "alongY", "outward"] as const).map(
    (name) => `${planet(name)}.xyz`,
);
const [radius, eccentricitySquared, anchorRoot] = [0, 1, 2].map((axis) => `${planet("axes", axis)}.w`);
export const toWorldAxes = `mat3(${[0, 1, 2].map((axis) => `${planet("axes", axis)}.xyz`).join(", ")})`;

/** What the anchor's up gains (xyz) when a vector is added to it and the sum is normalised, and what its length had gained (w). */
glsl`
vec4 clipmapUnitGain(vec3 added) {
    float squared = dot(added, 2.0 * ${up} + added);
    float size = sqrt(1.0 + squared);
    float longer = squared / (1.0 + size);
    return vec4((added - longer * ${up}) / size, longer);
}`;

/** The same for the way along up to the polar axis, when up's z gains this much. */
glsl`
float clipmapRadiusGain(float gain) {
    float z = ${planet("up")}.z + gain;
    float root = sqrt(1.0 - ${eccentricitySquared} * z * z);
    return ${radius} * ${eccentricitySquared} * gain * (z + ${planet("up")}.z) / (root * ${anchorRoot} * (root + ${anchorRoot}));
}`;

/** From the anchor's up to that of a place on the map. It treats the three axes alike, so faces agree on their edges. */
glsl`
vec3 clipmapUpGain(vec2 at) {
    vec3 way = at.x * ${alongX} + at.y * ${alongY} + ${planet("outward")}.w * ${outward};
    return clipmapUnitGain(${planet("up")}.w * clipmapTangentGain(${cube}, ${planet("cube")}.w * way)).xyz;
}`;

/** In the body's axes. */
export const ownUp = glsl`vec3 clipmapOwnUp(vec2 at) { return ${up} + clipmapUpGain(at); }`;

/** The world position of a height over a place on the map, or of the sea if that is higher. */
export const mapToWorld = glsl`
vec3 clipmapMapToWorld(vec2 at, float height) {
    vec3 gain = clipmapUpGain(at);
    float longer = clipmapRadiusGain(gain.z);
    vec3 onEllipsoid = (${planet("radii")}.x + longer) * gain + longer * ${up};
    vec3 raised = (max(height, ${planet("rest")}.x) - ${planet("anchor")}.w) * (${up} + gain) + ${planet("anchor")}.w * gain;
    return ${planet("anchor")}.xyz + ${toWorldAxes} * (onEllipsoid * vec3(1.0, 1.0, 1.0 - ${eccentricitySquared}) + raised);
}`;

/**
 * What to add to the anchor's up to point along that of a point (xyz), and the point's height over the anchor's (w).
 * The normal through a point depends a little on its height, of which `guess` is a guess.
 */
glsl`
vec4 clipmapPlaceOf(vec3 way, float guess) {
    vec2 radii = ${planet("radii")}.xy;
    float share = guess / radii.x;
    float change = -${eccentricitySquared} * share / (radii.y * (radii.y + share));
    float z = way.z * (1.0 + ${eccentricitySquared} / radii.y + change) + change * radii.x * radii.y * ${planet("up")}.z;
    float size = radii.x + ${planet("anchor")}.w;
    vec3 added = vec3(way.xy, z) / size;
    vec4 gain = clipmapUnitGain(added);
    return vec4(added, size * gain.w - clipmapRadiusGain(gain.z));
}`;

/** A world position's place on the map (xy), and its height (z). */
export const worldToMap = glsl`
vec3 clipmapToMap(vec3 point) {
    vec3 way = (point - ${planet("anchor")}.xyz) * ${toWorldAxes};
    vec4 place = clipmapPlaceOf(way, clipmapPlaceOf(way, 0.0).w);
    mat3 face = mat3(${alongX}, ${alongY}, ${outward});
    vec3 start = ${cube} * face;
    vec3 added = place.xyz * face / ${planet("up")}.w;
    vec2 opposite = start.xy * (${planet("rest")}.y - added.z) + added.xy;
    vec2 adjacent = start.z + added.z + start.xy * (start.xy + added.xy);
    return vec3(clipmapAngles(opposite, adjacent) / ${planet("cube")}.w, ${planet("anchor")}.w + place.w);
}`;

/** The level x, up and level z at a place on the map, in the world; the twin of `PlanetMapping.tiltInPlace`. */
export const levelAxes = glsl`
mat3 clipmapLevelAxes(vec2 at) {
    vec3 y = clipmapOwnUp(at);
    vec3 x = normalize(${alongX} - y * dot(y, ${alongX}));
    return ${toWorldAxes} * mat3(x, y, sign(${planet("radii")}.w) * cross(y, x));
}`;
