import { powerOfTwo } from "./arithmetic.glsl.js";
import { blendLevels } from "./blendLevels.glsl.js";
import { mostTaps } from "./lookup.js";
import { awayFromFocus } from "./opacity.glsl.js";
import { scope } from "./scope.js";
import { fromUV, shortestWay, stackState, toLevelUV } from "./stack.glsl.js";
import { state } from "./stackState.js";

const glsl = scope(stackState, fromUV, shortestWay, toLevelUV, awayFromFocus, powerOfTwo);

/**
 * The q that a stack UV stands for. `point`, the virtual uv, tells which repeat of the layer is meant.
 * `shift` is ½ for heights, whose samples are points, and 0 for imagery.
 */
export const fromStackUV = glsl`
vec2 $FromStackUV(vec2 stackUV, vec2 point, int level, float shift) {
    vec2 q = $FromUV(point);
    if (level >= int(${state.depth})) {
        return q;
    }
    vec4 toTexel = $ToLevelUV(level, -1) * ${state.size};
    vec2 texel = stackUV * ${state.size} - shift * clipmapPow2(-level);
    texel -= ${state.size} * floor((texel - q * toTexel.xy - toTexel.zw) / ${state.size} + 0.5);
    // A uv that aims at a sample misses it by a rounding error.
    vec2 nearest = floor(2.0 * texel + 0.5) * 0.5;
    texel = mix(texel, nearest, lessThan(abs(texel - nearest), vec2(0.001)));
    return (texel - toTexel.zw) * clipmapPow2(level);
}`;

/** How far from q a pixel's taps may go. One at the horizon spans more than an endless source's last level holds. */
glsl`
float $TapRoom(vec2 q) {
    float texel = clipmapPow2(int(${state.coarsest}));
    float room = ${state.coarsest} < ${state.depth} ? (${state.reach} - 0.01) * texel - $Away(q) : 1e30;
    return clamp(room, 0.0, ${mostTaps}.0 * texel);
}`;

/** A pixel's footprint: the way in q from its middle to its last tap (xy), the number of taps (z), and the level that suits them (w). */
export const pixelFootprint = glsl`
vec4 $Footprint(vec2 q) {
    vec2 across = $ShortestWay(dFdx(q));
    vec2 down = $ShortestWay(dFdy(q));
    vec2 major = dot(across, across) > dot(down, down) ? across : down;
    float majorLength = max(length(major), 1e-9);
    float area = abs(across.x * down.y - across.y * down.x);
    float width = max(max(area / majorLength, majorLength / ${state.anisotropy}), 1.0);
    float stretch = max(majorLength / width, 1.0);
    float taps = ceil(stretch - 0.01);
    float span = min(0.5 - 0.5 / stretch, $TapRoom(q) / majorLength) * step(2.0, taps);
    return vec4(major * span, taps, log2(width));
}`;

const ownLevel = glsl`
vec4 clipmapOwnLevel(vec2 q, int level, vec3 footprint) {
    return vec4(level);
}`;

/** The level that a read shows (x), with a fraction where two are blended. */
export const shownLevel = blendLevels("$Shown", ownLevel);
