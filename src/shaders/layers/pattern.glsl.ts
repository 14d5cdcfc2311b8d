import { noiseLayout } from "../../core/layers/layerNoise.js";
import { scope } from "../scope.js";
import { texture, uniformArray } from "../shaderFunction.js";
import { layerState, layerStateLength } from "./state.js";

export const layerUniforms = uniformArray("$State", layerStateLength);
export const noiseTexture = texture("$Noise", "2d", true);

const glsl = scope(layerUniforms, noiseTexture, texture("$Table", "2d", false));

export const tableEntry = glsl`
vec4 $Entry(int column, int row) {
    return texelFetch($Table, ivec2(column, row), 0);
}`;

export const toPattern = glsl`
vec3 $Pattern(vec3 point) {
    return (point + ${layerState("pattern")}.xyz) * ${layerState("pattern")}.w;
}`;

/** A pixel's width in the pattern. From depth, because derivatives jump between triangles. */
export const patternPixel = glsl`
float $Pixel() {
    return ${layerState("pattern")}.w * ${layerState("camera")}.w / gl_FragCoord.w;
}`;

/** The fine noise fades as its repeats shrink from 50 pixels to 20, at which the eye would find their rows. */
const fineFade = "0.02, 0.05";
const { broad, fine, shearX, shearZ, warp } = noiseLayout;

/** Three channels of noise, each from about −1 to 1, with features from a 2,000th of the period up to an eighth. */
export const groundNoise = glsl`
vec3 $GroundNoise(vec3 point) {
    vec3 pattern = $Pattern(point);
    vec2 at = pattern.xz + vec2(${shearX}, ${shearZ}) * pattern.y;
    float kept = 1.0 - smoothstep(${fineFade}, ${fine}.0 * $Pixel());
    vec3 first = texture($Noise, ${broad}.0 * at).rgb;
    vec3 second = texture($Noise, ${fine}.0 * at.yx + ${warp} * first.rg).gbr;
    return 2.0 * (first - 0.5 + kept * (second - 0.5));
}`;
