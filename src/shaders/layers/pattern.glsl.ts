import { noiseLayout, noiseSize } from "../../core/layers/layerNoise.js";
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

/** A point in the pattern, and the ways from there to the next pixels. With these, layers can be read in a branch. */
export const patternFrame = glsl`
mat3 $PatternFrame(vec3 point) {
    vec4 pattern = ${layerState("pattern")};
    return mat3((point + pattern.xyz) * pattern.w, pattern.w * dFdx(point), pattern.w * dFdy(point));
}`;

/** A pixel's width in the pattern. From depth, because derivatives jump between triangles. */
export const patternPixel = glsl`
float $Pixel() {
    return ${layerState("pattern")}.w * ${layerState("camera")}.w / gl_FragCoord.w;
}`;

/** Each noise fades as its repeats shrink from 50 pixels to 20, at which the eye would find their rows. */
const fade = "0.02, 0.05";
const { broad, fine, shearX, shearZ, warp } = noiseLayout;

/** On a planet the noise is laid on the cube as it would be on a cliff, so that it goes on from face to face. */
export const noiseFrame = glsl`
mat3 $NoiseFrame(mat3 frame, vec3 alongCube) {
    vec2 at = (alongCube.xz + vec2(${shearX}, ${shearZ}) * alongCube.y) * ${layerState("pattern")}.w + ${layerState("target")}.zw;
    return mat3(vec3(at.x, frame[0].y, at.y), frame[1], frame[2]);
}`;

/** Three channels of noise, each from about −1 to 1, with features from a 2,000th of the period up to an eighth. */
export const groundNoise = glsl`
vec3 $GroundNoise(mat3 frame) {
    vec2 at = frame[0].xz + vec2(${shearX}, ${shearZ}) * frame[0].y;
    vec2 kept = 1.0 - smoothstep(${fade}, vec2(${broad}.0, ${fine}.0) * $Pixel());
    float lod = 0.5 * log2(length(cross(${noiseSize}.0 * frame[1], ${noiseSize}.0 * frame[2])) + 1e-18);
    vec3 first = textureLod($Noise, ${broad}.0 * at, lod + ${Math.log2(broad).toFixed(2)}).rgb;
    vec3 second = textureLod($Noise, ${fine}.0 * at.yx + ${warp} * first.rg, lod + ${Math.log2(fine).toFixed(2)}).gbr;
    return 2.0 * (kept.x * (first - 0.5) + kept.y * (second - 0.5));
}`;
