import { powerOfTwo } from "./arithmetic.js";
import { blendLevels } from "./blendLevels.js";
import { awayFromFocus } from "./opacity.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { fromUV, shortestWay, state, toLevelUV } from "./stackState.js";

export const mostTaps = 16;

/**
 * The q that a stack UV stands for. `point`, the virtual uv, tells which repeat of the layer is meant.
 * `shift` is ½ for heights, whose samples are points, and 0 for imagery.
 */
export const fromStackUV: IShaderFunction = {
    name: "$FromStackUV",
    needs: [fromUV, toLevelUV],
    glsl: `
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
}`,
    wgsl: `
fn $FromStackUV(stackUV: vec2f, point: vec2f, level: i32, shift: f32) -> vec2f {
    let q = $FromUV(point);
    if (level >= i32(${state.depth})) {
        return q;
    }
    let toTexel = $ToLevelUV(level, -1) * ${state.size};
    var texel = stackUV * ${state.size} - shift * clipmapPow2(-level);
    texel -= ${state.size} * floor((texel - q * toTexel.xy - toTexel.zw) / ${state.size} + 0.5);
    // A uv that aims at a sample misses it by a rounding error.
    let nearest = floor(2.0 * texel + 0.5) * 0.5;
    texel = select(texel, nearest, abs(texel - nearest) < vec2f(0.001));
    return (texel - toTexel.zw) * clipmapPow2(level);
}`,
};

/** How far from q a pixel's taps may go. One at the horizon spans more than an endless source's last level holds. */
const tapRoom: IShaderFunction = {
    name: "$TapRoom",
    needs: [awayFromFocus, powerOfTwo],
    glsl: `
float $TapRoom(vec2 q) {
    float texel = clipmapPow2(int(${state.coarsest}));
    float room = ${state.coarsest} < ${state.depth} ? (${state.reach} - 0.01) * texel - $Away(q) : 1e30;
    return clamp(room, 0.0, ${mostTaps}.0 * texel);
}`,
    wgsl: `
fn $TapRoom(q: vec2f) -> f32 {
    let texel = clipmapPow2(i32(${state.coarsest}));
    let room = select(1e30, (${state.reach} - 0.01) * texel - $Away(q), ${state.coarsest} < ${state.depth});
    return clamp(room, 0.0, ${mostTaps}.0 * texel);
}`,
};

/** A pixel's footprint: the way in q from its middle to its last tap (xy), the number of taps (z), and the level that suits them (w). */
export const pixelFootprint: IShaderFunction = {
    name: "$Footprint",
    needs: [shortestWay, tapRoom],
    glsl: `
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
}`,
    wgsl: `
fn $Footprint(q: vec2f) -> vec4f {
    let across = $ShortestWay(dpdx(q));
    let down = $ShortestWay(dpdy(q));
    let major = select(down, across, dot(across, across) > dot(down, down));
    let majorLength = max(length(major), 1e-9);
    let area = abs(across.x * down.y - across.y * down.x);
    let width = max(max(area / majorLength, majorLength / ${state.anisotropy}), 1.0);
    let stretch = max(majorLength / width, 1.0);
    let taps = ceil(stretch - 0.01);
    let span = min(0.5 - 0.5 / stretch, $TapRoom(q) / majorLength) * step(2.0, taps);
    return vec4f(major * span, taps, log2(width));
}`,
};

/** The level that a read shows (x), with a fraction where two are blended. */
export const shownLevel = blendLevels("$Shown", {
    name: "clipmapOwnLevel",
    glsl: `vec4 clipmapOwnLevel(vec2 q, int level, vec3 footprint) { return vec4(level); }`,
    wgsl: `fn clipmapOwnLevel(q: vec2f, level: i32, footprint: vec3f) -> vec4f { return vec4f(f32(level)); }`,
});
