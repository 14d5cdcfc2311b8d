import { blendLevels } from "./blendLevels.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { levelExtent, state } from "./stackState.js";

/**
 * Averages taps along the long axis of a pixel's footprint. The sampler's own anisotropy will not do: it would reach
 * across the window's seam, and into mips that have not arrived.
 */
const levelColor: IShaderFunction = {
    name: "$LevelColor",
    needs: [levelExtent],
    glsl: `
vec4 $LevelColor(vec2 texel, int level, vec3 footprint) {
    int mip = level - int(${state.depth});
    vec4 safe = $Extent(level) + vec4(0.5, 0.5, -0.5, -0.5);
    if (mip < 0) {
        safe = vec4(max(safe.xy, ${state.fadingIn}.xy), min(safe.zw, ${state.fadingIn}.zw));
    }
    float perTexel = clipmapPow2(max(mip, 0)) / ${state.size};
    vec2 stride = footprint.xy * clipmapPow2(-level) / footprint.z;
    vec4 sum = vec4(0.0);
    for (float tap = 0.5 - 0.5 * footprint.z; tap < 0.5 * footprint.z; tap += 1.0) {
        vec2 at = min(max(texel + tap * stride, safe.xy), safe.zw) * perTexel;
        sum += mip < 0 ? textureLod($Stack, vec3(at, level), 0.0) : textureLod($Pyramid, at, float(mip));
    }
    return sum / footprint.z;
}`,
    wgsl: `
fn $LevelColor(texel: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let mip = level - i32(${state.depth});
    var safe = $Extent(level) + vec4f(0.5, 0.5, -0.5, -0.5);
    if (mip < 0) {
        safe = vec4f(max(safe.xy, ${state.fadingIn}.xy), min(safe.zw, ${state.fadingIn}.zw));
    }
    let perTexel = clipmapPow2(max(mip, 0)) / ${state.size};
    let stride = footprint.xy * clipmapPow2(-level) / footprint.z;
    var sum = vec4f(0.0);
    for (var tap = 0.5 - 0.5 * footprint.z; tap < 0.5 * footprint.z; tap += 1.0) {
        let at = min(max(texel + tap * stride, safe.xy), safe.zw) * perTexel;
        if (mip < 0) {
            sum += textureSampleLevel($Stack, $StackSampler, at, level, 0.0);
        } else {
            sum += textureSampleLevel($Pyramid, $PyramidSampler, at, f32(mip));
        }
    }
    return sum / footprint.z;
}`,
};

const sampleLinear = blendLevels("$SampleLinear", levelColor);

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
