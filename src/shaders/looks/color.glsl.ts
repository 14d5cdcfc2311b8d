import { scope } from "../scope.js";
import { uniformArray } from "../shaderFunction.js";

const glsl = scope(uniformArray("$State", 1));

/** An instance's tint, in sRGB: lighter or darker, and warmer or cooler. Its mean is white. */
export const instanceTint = glsl`
vec3 $Of(float random) {
    float warmth = 4.0 * abs(fract(13.0 * random) - 0.5) - 1.0;
    return 1.0 + $State[0].x * (2.0 * random - 1.0 + warmth * vec3(0.5, 0.1, -0.3));
}`;

/** The share of a colour that fog leaves, where the material itself applies it: all, if `$State` puts that off. */
export const fogBefore = glsl`float $Before(float clear) { return mix(clear, 1.0, $State[0].x); }`;

/** A finished colour, with the fog that was put off. */
export const fogAfter = glsl`
vec4 $After(vec4 color, vec3 fog, float clear) {
    return vec4(mix(color.rgb, fog, (1.0 - clear) * $State[0].x), color.a);
}`;

/**
 * A mip's alpha is the share of a texel that is leaf, and a fixed cut-off loses all that is sparser, or fills all that is
 * denser. So where a texture is shrunk, that share of its cells is made opaque. A cell is about a pixel along each axis,
 * and stays on the leaf as the eye moves.
 */
export const keepCover = glsl`
vec4 clipmapKeepCover(vec4 color, vec2 uv, vec2 size) {
    vec2 texel = uv * size;
    vec2 dx = dFdx(texel);
    vec2 dy = dFdy(texel);
    float level = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1.0));
    vec2 side = exp2(floor(0.5 * log2(max(dx * dx + dy * dy, 1.0)) + 0.5));
    vec2 cell = floor(texel / min(side, size / 8.0));
    float threshold = 0.004 + 0.992 * fract(dot(cell, vec2(0.7548777, 0.5698403)));
    return vec4(color.rgb, mix(color.a, step(threshold, color.a), clamp(level - 0.5, 0.0, 1.0)));
}`;
