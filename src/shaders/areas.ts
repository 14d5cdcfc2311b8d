import { blendLevels } from "./blendLevels.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { levelExtent, loadTexel, state } from "./stackState.js";

// Imagery and data, whose samples are areas.

const colorTap: IShaderFunction = {
    name: "$Tap",
    glsl: `
vec4 $Tap(vec2 texel, int level, int mip) {
    vec2 at = texel * clipmapPow2(max(mip, 0)) / ${state.size};
    return mip < 0 ? textureLod($Stack, vec3(at, level), 0.0) : textureLod($Pyramid, at, float(mip));
}`,
    wgsl: `
fn $Tap(texel: vec2f, level: i32, mip: i32) -> vec4f {
    let at = texel * clipmapPow2(max(mip, 0)) / ${state.size};
    if (mip < 0) {
        return textureSampleLevel($Stack, $StackSampler, at, level, 0.0);
    }
    return textureSampleLevel($Pyramid, $PyramidSampler, at, f32(mip));
}`,
};

/** Filters by hand, as many devices cannot filter floats. */
const dataTap: IShaderFunction = {
    name: "$Tap",
    needs: [loadTexel],
    glsl: `
vec4 $Tap(vec2 texel, int level, int mip) {
    vec2 low = floor(texel - 0.5);
    vec2 part = texel - 0.5 - low;
    vec4 below = mix($Load(low.x, low.y, level), $Load(low.x + 1.0, low.y, level), part.x);
    vec4 above = mix($Load(low.x, low.y + 1.0, level), $Load(low.x + 1.0, low.y + 1.0, level), part.x);
    return mix(below, above, part.y);
}`,
    wgsl: `
fn $Tap(texel: vec2f, level: i32, mip: i32) -> vec4f {
    let low = floor(texel - 0.5);
    let part = texel - 0.5 - low;
    let below = mix($Load(low.x, low.y, level), $Load(low.x + 1.0, low.y, level), part.x);
    let above = mix($Load(low.x, low.y + 1.0, level), $Load(low.x + 1.0, low.y + 1.0, level), part.x);
    return mix(below, above, part.y);
}`,
};

/**
 * Averages taps along the long axis of a pixel's footprint. The sampler's own anisotropy will not do: it would reach
 * across the window's seam, and into mips that have not arrived.
 */
const alongFootprint = (tap: IShaderFunction): IShaderFunction => ({
    name: "$LevelAverage",
    needs: [levelExtent, tap],
    glsl: `
vec4 $LevelAverage(vec2 texel, int level, vec3 footprint) {
    int mip = level - int(${state.depth});
    vec4 safe = $Extent(level) + vec4(0.5, 0.5, -0.5, -0.5);
    if (mip < 0) {
        safe = vec4(max(safe.xy, ${state.fadingIn}.xy), min(safe.zw, ${state.fadingIn}.zw));
    }
    vec2 stride = footprint.xy * clipmapPow2(-level) / footprint.z;
    vec4 sum = vec4(0.0);
    for (float tap = 0.5 - 0.5 * footprint.z; tap < 0.5 * footprint.z; tap += 1.0) {
        sum += $Tap(min(max(texel + tap * stride, safe.xy), safe.zw), level, mip);
    }
    return sum / footprint.z;
}`,
    wgsl: `
fn $LevelAverage(texel: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let mip = level - i32(${state.depth});
    var safe = $Extent(level) + vec4f(0.5, 0.5, -0.5, -0.5);
    if (mip < 0) {
        safe = vec4f(max(safe.xy, ${state.fadingIn}.xy), min(safe.zw, ${state.fadingIn}.zw));
    }
    let stride = footprint.xy * clipmapPow2(-level) / footprint.z;
    var sum = vec4f(0.0);
    for (var tap = 0.5 - 0.5 * footprint.z; tap < 0.5 * footprint.z; tap += 1.0) {
        sum += $Tap(min(max(texel + tap * stride, safe.xy), safe.zw), level, mip);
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
ClipmapSample $Sample(vec2 q, float lod, vec3 footprint) {
    ClipmapSample result = $SampleLinear(q, lod, footprint);
    vec3 light = result.value.rgb;
    vec3 curve = 1.055 * pow(max(light, 0.003), vec3(1.0 / 2.4)) - 0.055;
    result.value.rgb = mix(12.92 * light, curve, step(0.0031308, light));
    return result;
}`,
    wgsl: `
fn $Sample(q: vec2f, lod: f32, footprint: vec3f) -> ClipmapSample {
    let result = $SampleLinear(q, lod, footprint);
    let light = result.value.rgb;
    let curve = 1.055 * pow(max(light, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return ClipmapSample(vec4f(select(12.92 * light, curve, light >= vec3f(0.0031308)), result.value.a), result.level);
}`,
};
