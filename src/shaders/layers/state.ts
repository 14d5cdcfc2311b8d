import { noiseLayout } from "../../core/layers/layerNoise.js";
import { texture, uniformArray, type IShaderFunction } from "../shaderFunction.js";

// Layers are laid out in `pattern` space: the world, less the terrain's position, over a period in which every texture
// repeats a whole number of times. The CPU takes whole periods off in float64, so nothing swims far from the origin.

/** The index of each vector in the layers' `$State` array. */
export const layerIndex = {
    /** What to add to a world position before it is scaled to the pattern (xyz), and that scale (w). */
    pattern: 0,
    /** The camera's position (xyz), and the width of a pixel at a depth of 1 (w). */
    camera: 1,
    /** The scale and offset from world y to the source's height (xy), and from that to its bin (zw). */
    height: 2,
    /** Whether there is paint or a splat map (x). */
    cover: 3,
} as const;

export const layerStateLength = 4;

const layerUniforms = uniformArray("$State", layerStateLength);
export const noiseTexture = texture("$Noise", "2d", true);

/** The rows of the table. A column is a bin in the first row, and a layer in the others. */
export const tableRow = {
    /** The rules that reach into a bin of heights (xy) and of slopes (zw), 16 bits to a number. */
    masks: 0,
    heightRamp: 1,
    slopeRamp: 2,
    /** The mean of the layer's albedo and height. */
    meanColor: 3,
    /** Its tiles in a period (x), its variation (y), and its mean roughness (z). */
    look: 4,
} as const;

export const layerState = (name: keyof typeof layerIndex): string => `$State[${layerIndex[name]}]`;

export const tableEntry: IShaderFunction = {
    name: "$Entry",
    needs: [texture("$Table", "2d", false)],
    glsl: `
vec4 $Entry(int column, int row) {
    return texelFetch($Table, ivec2(column, row), 0);
}`,
    wgsl: `
fn $Entry(column: i32, row: i32) -> vec4f {
    return textureLoad($Table, vec2i(column, row), 0);
}`,
};

export const toPattern: IShaderFunction = {
    name: "$Pattern",
    needs: [layerUniforms],
    glsl: `
vec3 $Pattern(vec3 point) {
    return (point + ${layerState("pattern")}.xyz) * ${layerState("pattern")}.w;
}`,
    wgsl: `
fn $Pattern(point: vec3f) -> vec3f {
    return (point + ${layerState("pattern")}.xyz) * ${layerState("pattern")}.w;
}`,
};

/** A pixel's width in the pattern. From depth, because derivatives jump between triangles. */
export const patternPixel: IShaderFunction = {
    name: "$Pixel",
    needs: [layerUniforms],
    glsl: `
float $Pixel() {
    return ${layerState("pattern")}.w * ${layerState("camera")}.w / gl_FragCoord.w;
}`,
    wgsl: `
fn $Pixel() -> f32 {
    return ${layerState("pattern")}.w * ${layerState("camera")}.w / fragmentInputs.position.w;
}`,
};

/** The fine noise fades as its repeats shrink from 50 pixels to 20, at which the eye would find their rows. */
const fineFade = "0.02, 0.05";
const { broad, fine, shearX, shearZ, warp } = noiseLayout;

/** Three channels of noise, each from about −1 to 1, with features from a 2,000th of the period up to an eighth. */
export const groundNoise: IShaderFunction = {
    name: "$GroundNoise",
    needs: [toPattern, patternPixel, noiseTexture],
    glsl: `
vec3 $GroundNoise(vec3 point) {
    vec3 pattern = $Pattern(point);
    vec2 at = pattern.xz + vec2(${shearX}, ${shearZ}) * pattern.y;
    float kept = 1.0 - smoothstep(${fineFade}, ${fine}.0 * $Pixel());
    vec3 first = texture($Noise, ${broad}.0 * at).rgb;
    vec3 second = texture($Noise, ${fine}.0 * at.yx + ${warp} * first.rg).gbr;
    return 2.0 * (first - 0.5 + kept * (second - 0.5));
}`,
    wgsl: `
fn $GroundNoise(point: vec3f) -> vec3f {
    let pattern = $Pattern(point);
    let at = pattern.xz + vec2f(${shearX}, ${shearZ}) * pattern.y;
    let kept = 1.0 - smoothstep(${fineFade}, ${fine}.0 * $Pixel());
    let first = textureSample($Noise, $NoiseSampler, ${broad}.0 * at).rgb;
    let second = textureSample($Noise, $NoiseSampler, ${fine}.0 * at.yx + ${warp} * first.rg).gbr;
    return 2.0 * (first - 0.5 + kept * (second - 0.5));
}`,
};
