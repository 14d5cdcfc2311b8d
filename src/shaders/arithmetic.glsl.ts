import { scope } from "./scope.js";

// These four use no uniforms and no textures. src/core/arithmetic.ts is their twin on the CPU.

const glsl = scope();

export const unwrapUV = glsl`
vec2 clipmapUnwrapUV(vec2 point, vec2 center, vec2 wrap) {
    return point - wrap * round(point - center);
}`;

/** Reads ⌊log₂⌋ from the float's exponent: `log2` rounds up just below a power of two, and is undefined at 0. */
export const level = glsl`
float clipmapLevel(vec2 point, vec2 center, vec2 ratio, float margin) {
    vec2 layers = abs(point - center) * ratio;
    int exponent = (floatBitsToInt(max(layers.x, layers.y) / (1.0 - 2.0 * margin)) >> 23) - 127;
    return float(max(0, exponent + 2));
}`;

export const stackUV = glsl`
vec2 clipmapStackUV(vec2 point, float level, vec2 ratio) {
    return point * ratio * exp2(-level) + 0.5;
}`;

/** The ends are decided by comparison, because a GPU's x / x need not be 1, and a border short of 1 is a crack. */
export const morphFactor = glsl`
float clipmapMorphFactor(vec2 point, vec2 center, float radius, float blendStart, float blendEnd) {
    vec2 offset = abs(point - center);
    float away = max(offset.x, offset.y);
    float start = blendStart * radius;
    float end = blendEnd * radius;
    return away >= end ? 1.0 : clamp((away - start) / max(end - start, 1e-30), 0.0, 1.0);
}`;

/** Written so that an even vertex stays, and an odd one lands, on exactly the coarse ring's vertex. */
export const vertexMorph = glsl`
vec2 clipmapVertexMorph(vec2 point, vec2 spacing, float factor) {
    vec2 even = floor((point + 0.5 * spacing) / (2.0 * spacing)) * 2.0 * spacing;
    return even + (point - even) * (1.0 - factor);
}`;

/** 2ⁿ, exactly. */
export const powerOfTwo = glsl`
float clipmapPow2(int n) {
    return intBitsToFloat((127 + n) << 23);
}`;
