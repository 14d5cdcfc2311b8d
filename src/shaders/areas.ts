import { blendLevels } from "./blendLevels.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { levelTextures, loadTexel, state, toLevelUV, withinEdges } from "./stackState.js";

// Imagery and data, whose samples are areas.

const colorTap: IShaderFunction = {
    name: "$Tap",
    needs: levelTextures(true),
    glsl: `
vec4 $Tap(vec2 at, int level, int mip) {
    return mip < 0 ? textureLod($Stack, vec3(at, level), 0.0) : textureLod($Pyramid, at, float(mip));
}`,
    wgsl: `
fn $Tap(at: vec2f, level: i32, mip: i32) -> vec4f {
    var color: vec4f;
    if (mip < 0) {
        color = textureSampleLevel($Stack, $StackSampler, at, level, 0.0);
    } else {
        color = textureSampleLevel($Pyramid, $PyramidSampler, at, f32(mip));
    }
    return color;
}`,
};

/** Filters by hand, as many devices cannot filter floats. */
const dataTap: IShaderFunction = {
    name: "$Tap",
    needs: [loadTexel],
    glsl: `
vec4 $Tap(vec2 at, int level, int mip) {
    int last = (int(${state.size}) >> max(mip, 0)) - 1;
    vec2 texel = at * float(last + 1) - 0.5;
    ivec2 low = ivec2(floor(texel));
    vec2 part = fract(texel);
    vec4 below = mix($Load(low, last, level, mip), $Load(low + ivec2(1, 0), last, level, mip), part.x);
    vec4 above = mix($Load(low + ivec2(0, 1), last, level, mip), $Load(low + 1, last, level, mip), part.x);
    return mix(below, above, part.y);
}`,
    wgsl: `
fn $Tap(at: vec2f, level: i32, mip: i32) -> vec4f {
    let last = (i32(${state.size}) >> u32(max(mip, 0))) - 1;
    let texel = at * f32(last + 1) - 0.5;
    let low = vec2i(floor(texel));
    let part = fract(texel);
    let below = mix($Load(low, last, level, mip), $Load(low + vec2i(1, 0), last, level, mip), part.x);
    let above = mix($Load(low + vec2i(0, 1), last, level, mip), $Load(low + 1, last, level, mip), part.x);
    return mix(below, above, part.y);
}`,
};

/**
 * Averages filtered taps along the long axis of a pixel's footprint. The sampler's own anisotropy will not do: WebGL2 does
 * not promise it, and it would reach across a source's edge and into mips that have not arrived.
 */
const alongFootprint = (tap: IShaderFunction): IShaderFunction => ({
    name: "$LevelAverage",
    needs: [toLevelUV, withinEdges, tap],
    glsl: `
vec4 $LevelAverage(vec2 q, int level, vec3 footprint) {
    int mip = level - int(${state.depth});
    vec4 toUV = $ToLevelUV(level, mip);
    vec2 at = $WithinEdges(q - footprint.xy, level);
    vec2 stride = ($WithinEdges(q + footprint.xy, level) - at) * toUV.xy / max(footprint.z - 1.0, 1.0);
    at = at * toUV.xy + toUV.zw;
    vec4 sum = vec4(0.0);
    float left = footprint.z;
    do {
        sum += $Tap(at, level, mip);
        at += stride;
    } while (--left > 0.0);
    return sum / footprint.z;
}`,
    wgsl: `
fn $LevelAverage(q: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let mip = level - i32(${state.depth});
    let toUV = $ToLevelUV(level, mip);
    var at = $WithinEdges(q - footprint.xy, level);
    let stride = ($WithinEdges(q + footprint.xy, level) - at) * toUV.xy / max(footprint.z - 1.0, 1.0);
    at = at * toUV.xy + toUV.zw;
    var sum = vec4f(0.0);
    var left = footprint.z;
    loop {
        sum += $Tap(at, level, mip);
        at += stride;
        left -= 1.0;
        if (!(left > 0.0)) { break; }
    }
    return sum / footprint.z;
}`,
});

export const sampleData = blendLevels("$Sample", alongFootprint(dataTap));

const sampleLinear = blendLevels("$SampleLinear", alongFootprint(colorTap));

/** Filters in linear light, and gives sRGB as Babylon's texture block does. */
export const sampleColor: IShaderFunction = {
    name: "$Sample",
    needs: [sampleLinear],
    glsl: `
vec4 $Sample(vec2 q, float lod, vec3 footprint) {
    vec4 light = $SampleLinear(q, lod, footprint);
    vec3 curve = 1.055 * pow(max(light.rgb, 0.003), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(12.92 * light.rgb, curve, step(0.0031308, light.rgb)), light.a);
}`,
    wgsl: `
fn $Sample(q: vec2f, lod: f32, footprint: vec3f) -> vec4f {
    let light = $SampleLinear(q, lod, footprint);
    let curve = 1.055 * pow(max(light.rgb, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(12.92 * light.rgb, curve, light.rgb >= vec3f(0.0031308)), light.a);
}`,
};
