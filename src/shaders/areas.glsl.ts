import { blendLevels } from "./blendLevels.glsl.js";
import { scope } from "./scope.js";
import { texture, type IShaderFunction } from "./shaderFunction.js";
import { loadTexel, stackState, toLevelUV, withinEdges } from "./stack.glsl.js";
import { state } from "./stackState.js";

// Imagery and data, whose samples are areas.

const textures = [texture("$Stack", "2d_array", true), texture("$Pyramid", "2d", true)];
const glsl = scope(...textures, stackState, loadTexel, toLevelUV, withinEdges);

const colorTap = glsl`
vec4 $Tap(vec2 at, int level, int mip) {
    return mip < 0 ? textureLod($Stack, vec3(at, level), 0.0) : textureLod($Pyramid, at, float(mip));
}`;

/** Filters by hand, as many devices cannot filter floats. */
const dataTap = glsl`
vec4 $Tap(vec2 at, int level, int mip) {
    int last = (int(${state.size}) >> max(mip, 0)) - 1;
    vec2 texel = at * float(last + 1) - 0.5;
    ivec2 low = ivec2(floor(texel));
    vec2 part = fract(texel);
    vec4 below = mix($Load(low, last, level, mip), $Load(low + ivec2(1, 0), last, level, mip), part.x);
    vec4 above = mix($Load(low + ivec2(0, 1), last, level, mip), $Load(low + 1, last, level, mip), part.x);
    return mix(below, above, part.y);
}`;

/**
 * Averages filtered taps along the long axis of a pixel's footprint. The sampler's own anisotropy will not do: WebGL2 does
 * not promise it, and it would reach across a source's edge and into mips that have not arrived.
 */
const alongFootprint = (tap: IShaderFunction): IShaderFunction => glsl`
vec4 $LevelAverage(vec2 q, int level, vec3 footprint) {
    int mip = level - int(${state.depth});
    vec4 toUV = $ToLevelUV(level, mip);
    vec2 at = $WithinEdges(q - footprint.xy, level);
    vec2 stride = ($WithinEdges(q + footprint.xy, level) - at) * toUV.xy / max(footprint.z - 1.0, 1.0);
    at = at * toUV.xy + toUV.zw;
    vec4 sum = vec4(0.0);
    float left = footprint.z;
    do {
        sum += ${tap}(at, level, mip);
        at += stride;
        left--;
    } while (left > 0.0);
    return sum / footprint.z;
}`;

export const sampleData = blendLevels("$Sample", alongFootprint(dataTap));

export const sampleLinear = blendLevels("$SampleLinear", alongFootprint(colorTap));

export const toSrgb = glsl`
vec3 clipmapToSrgb(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(max(light, 0.003), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}`;

/** Filters in linear light, and gives sRGB as Babylon's texture block does. Two texels beyond its edges, a picture turns clear. */
export const sampleColor = glsl`
vec4 $Sample(vec2 q, float lod, vec3 footprint) {
    vec4 light = ${sampleLinear}(q, lod, footprint);
    float beyond = distance(q, $WithinEdges(q, 0)) - 2.0;
    return vec4(clipmapToSrgb(light.rgb), light.a * clamp(1.0 - beyond * exp2(-max(lod, 0.0)), 0.0, 1.0));
}`;
