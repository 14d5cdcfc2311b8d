import { powerOfTwo } from "./arithmetic.glsl.js";
import { scope } from "./scope.js";
import { texture, uniformArray } from "./shaderFunction.js";
import { state, stateLength } from "./stackState.js";

export const stackState = uniformArray("$State", stateLength);

const glsl = scope(stackState, texture("$Stack", "2d_array", false), texture("$Pyramid", "2d", false), powerOfTwo);

/** Where x wraps, the shortest way to go a distance. */
export const shortestWay = glsl`
vec2 $ShortestWay(vec2 q) {
    float period = ${state.period};
    return vec2(q.x - period * floor(q.x / max(period, 1.0) + 0.5), q.y);
}`;

export const fromUV = glsl`
vec2 $FromUV(vec2 point) {
    return $ShortestWay(point * ${state.virtualSize} - ${state.uvAnchor});
}`;

/** How far round a texture the anchor lies, where one step of q is `scale` of a turn. */
export const anchorTurn = glsl`
vec2 $Turn(float scale) {
    vec4 turns = fract(${state.anchor} * scale);
    return turns.xy + turns.zw;
}`;

/** The scale (xy) and offset (zw) from q to a level's layer of the stack or its mip of the pyramid, which both repeat. */
export const toLevelUV = glsl`
vec4 $ToLevelUV(int level, int mip) {
    float scale = clipmapPow2(-level) / ${state.size};
    return mip < 0 ? vec4(scale, scale, $Turn(scale) - 0.5) : ${state.toPyramid};
}`;

/** A level's layer in a texture that has them all. The sampler clamps it to the last, where the smallest levels are. */
export const packedLayer = glsl`int $Layer(int level) { return level; }`;

/** Moves a point to where a filter of one level meets no texel beyond the source's edge. */
export const withinEdges = glsl`
vec2 $WithinEdges(vec2 q, int level) {
    float inset = clipmapPow2(level - 1);
    return max(min(q, ${state.highest} - inset), ${state.lowest} + inset);
}`;

/** One texel, unfiltered. `mip` is the level less the depth, and `last` the highest texel of its layer or mip. */
export const loadTexel = glsl`
vec4 $Load(ivec2 texel, int last, int level, int mip) {
    return mip < 0 ? texelFetch($Stack, ivec3(texel & last, level), 0) : texelFetch($Pyramid, texel & last, mip);
}`;
