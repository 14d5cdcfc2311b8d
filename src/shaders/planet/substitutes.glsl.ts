// A planet's versions of the functions that know the ground's shape. Each takes the place of the one that has its name.
import { morphFactor, powerOfTwo, vertexMorph } from "../arithmetic.glsl.js";
import { fadeWithin } from "../opacity.glsl.js";
import { ringLayoutState, ringPoint } from "../rings.glsl.js";
import { ringIndex, ringRadius, ringState } from "../rings.js";
import { given, scope } from "../scope.js";
import { stackState } from "../stack.glsl.js";
import { fadeBits, state } from "../stackState.js";
import { blend, ringVertex } from "../terrain.glsl.js";
import { levelAxes, mapToWorld, ownUp, planetState, toWorldAxes } from "./ellipsoid.glsl.js";
import { mostRoom, planet } from "./state.js";

/** The distance from the focus to the face, along the cube's third axis. */
const toFace = `${planet("alongX")}.w`;

let glsl = scope(planetState, stackState);

export const planetAway = glsl`
float $Away(vec2 q) {
    vec2 offset = abs(q - ${state.focus});
    return max(max(offset.x, offset.y), ${state.period});
}`;

/** A face has no period, and that place in the state holds its distance from the focus. */
export const planetShortestWay = glsl`vec2 $ShortestWay(vec2 q) { return q; }`;

/** A level shows in a box of three dimensions. Its room along the third is where a plane's state repeats the progress. */
export const planetFade = fadeWithin((room) => {
    const third = `vec2(fade.zw >> uvec2(${2 * fadeBits.edge}))`;
    return `min(${room}, ${third} + 1e9 * step(${mostRoom}.0, ${third}))`;
});

/** Opposite faces share a stack's layers, and the second has its pyramid after the first's. */
export const planetLayer = glsl`
int $Layer(int level) {
    int depth = int(${state.depth});
    return level < depth ? level : min(level, depth + 1) + int(${planet("rest")}.z);
}`;

export const planetUp = glsl`
vec3 $Up(vec2 q) {
    return ${toWorldAxes} * ${ownUp}(q / ${state.samplesPerUnit} + ${state.worldAnchor});
}`;

/** The twin of `PlanetMapping.normalToRef`. The heights' q is the map. */
export const planetNormal = glsl`
vec4 $ToNormal(vec2 q, vec2 stored) {
    vec3 up = ${ownUp}(q);
    mat3 face = mat3(${planet("alongX")}.xyz, ${planet("alongY")}.xyz, ${planet("outward")}.xyz);
    vec3 own = up * face;
    vec2 rise = stored * abs(${state.slopeScale}) / (own.xy * own.xy + own.z * own.z);
    return vec4(${toWorldAxes} * normalize(up - face * vec3(rise * own.z, -dot(rise, own.xy))), 0.0);
}`;

glsl = scope(
    planetState,
    mapToWorld,
    levelAxes,
    given(ringLayoutState),
    ringPoint,
    morphFactor,
    vertexMorph,
    powerOfTwo,
);

export const planetPosition = glsl`
vec4 $WorldPosition(vec2 q, float height) {
    return vec4(clipmapMapToWorld(q, height), 1.0);
}`;

export const planetLevelAxes = glsl`mat3 $LevelAxes(vec2 q) { return clipmapLevelAxes(q); }`;

export const planetFinestRing = glsl`float $FinestRing() { return ${planet("alongY")}.w; }`;

/** From q, not from the ring's cells, so that the faces on both sides of an edge round alike. */
glsl`
float $MorphAt(vec2 q, float ring) {
    vec2 offset = abs(q - ${ringState("layout")}.xy);
    vec2 away = vec2(max(offset.x, offset.y), ${toFace}) * clipmapPow2(-int(ring));
    return clipmapMorphFactor(away, vec2(0.0), ${ringRadius}, ${blend});
}`;

export const planetCorner = glsl`
vec3 $Corner(vec2 even, vec2 offset, float ring) {
    float factor = $MorphAt($Point(even + offset, ring), ring);
    return vec3(clipmapVertexMorph(offset, vec2(1.0), factor), factor);
}`;

/** Vertices beyond an edge fold onto it before they morph, or they would stand up from it as fins. */
export const planetVertex = glsl`
vec4 $MorphedVertex() {
    vec3 cell = ${ringVertex}();
    vec4 corner = $State[${ringIndex.corners} + int(cell.z)];
    vec2 q = $Point(cell.xy, cell.z);
    float factor = $MorphAt(q, cell.z);
    vec2 folded = (q - corner.zw) * clipmapPow2(-int(cell.z)) - corner.xy;
    return vec4($Point(clipmapVertexMorph(folded, vec2(1.0), factor), cell.z), cell.z, factor);
}`;
