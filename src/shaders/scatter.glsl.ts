import { windowSteps } from "../core/scatter/patch.js";
import { pageLength, pageSide, placePeriod, widestPool } from "../core/scatter/pool.js";
import { earlyShrinkingShare, shrinkingShare, thinningShare } from "../core/scatter/reach.js";
import { prefixes } from "./displacement.js";
import { cornerWeights, drawnTriangle } from "./drawnTriangle.glsl.js";
import { sampleHeight } from "./heights.glsl.js";
import { levelAxesAt, toWorld } from "./mapping.glsl.js";
import { ringLayoutState } from "./rings.glsl.js";
import { ringState } from "./rings.js";
import { scatterIndex, scatterStateLength, staggerShare } from "./scatter.js";
import { given, scope } from "./scope.js";
import { texture, uniformArray, type IShaderFunction } from "./shaderFunction.js";
import { stackState } from "./stack.glsl.js";
import { state } from "./stackState.js";

const { rings, heights } = prefixes;
const extent = ringState("extent");
const vector = (name: keyof typeof scatterIndex): string => `$State[${scatterIndex[name]}]`;
const stateIn = (isWgsl: boolean): IShaderFunction => uniformArray("$State", scatterStateLength(isWgsl));

let glsl = scope(stackState);
export const finestRing = glsl`float $FinestRing() { return floor(${state.finest}); }`;

glsl = scope(given(ringLayoutState));
export const isDrawn = glsl`bool $IsDrawn(vec2 q) { return q == clamp(q, ${extent}.xy, ${extent}.zw); }`;

glsl = scope(
    { ...stateIn(false), wgsl: stateIn(true).wgsl },
    ...["$Places", "$Turns", "$Feet"].map((name) => texture(name, "2d_array", false)),
    cornerWeights,
    ...[sampleHeight, finestRing].map((each) => given(each, heights)),
    ...[drawnTriangle, toWorld, levelAxesAt, isDrawn].map((each) => given(each, rings)),
);

glsl`float $Listed(int entry) { return $State[${scatterIndex.list} + (entry >> 2)][entry & 3]; }`;

/** From the focus to an instance's place, in steps. */
glsl`
vec2 $StepsTo(vec4 place) {
    vec2 steps = place.xy - ${vector("focus")}.xz;
    return steps - ${placePeriod}.0 * round(steps / ${placePeriod}.0);
}`;

/** This vertex of the quads over the listed pages: its place among the texels (xy), and its patch's window (z). */
export const pageCorner = glsl`
vec3 $PageCorner() {
    float quad = floor((float(gl_VertexID) + 0.5) / 6.0);
    int corner = gl_VertexID - 6 * int(quad);
    int entry = int($Listed(int(quad)));
    ivec2 page = ivec2(entry & 255, (entry >> 8) & 255) + ivec2((22 >> corner) & 1, (52 >> corner) & 1);
    return vec3(vec2(page) * ${pageSide}.0, float(entry >> 16));
}`;

/** How far the drawn ground is above an instance's own height, as the first 24 bits of a float (rgb), and its window (a). */
export const findFoot = glsl`
vec4 $Foot(vec3 corner) {
    vec4 place = texelFetch($Places, ivec3(ivec2(corner.xy), 0), 0);
    vec2 q = ${vector("steps")}.xy + $StepsTo(place) * ${vector("steps")}.zw;
    if (!${rings}IsDrawn(q)) {
        return vec4(0.0);
    }
    mat3 corners = ${rings}Triangle(q, ${heights}FinestRing());
    vec3 heights = vec3(0.0);
    for (int index = 0; index < 3; index++) {
        heights[index] = ${heights}Sample(corners[index].xy, corners[index].z, vec3(0.0)).r;
    }
    int bits = floatBitsToInt(dot(heights - place.z, clipmapCornerWeights(corners, q))) + 128;
    return vec4(vec3(ivec3(bits >> 24, bits >> 16, bits >> 8) & 255), round(corner.z)) / 255.0;
}`;

/** The texel of this draw's instance number `index`. */
glsl`
ivec2 $Texel(float index) {
    float paged = ${vector("batch")}.x;
    float page = floor(min(index, paged) / ${pageLength}.0);
    float rest = index - page * ${pageLength}.0;
    float single = step(paged, index) * rest;
    float row = floor((rest - single) / ${pageSide}.0);
    int address = int($Listed(int(page + single)) + rest - single + row * ${widestPool - pageSide}.0);
    return ivec2(address & ${widestPool - 1}, address >> ${Math.log2(widestPool)});
}`;

/** The share of its size that an instance of some grade has at a distance. reach.ts tells why. */
glsl`
float $Growth(float grade, float away) {
    vec4 reach = ${vector("reach")};
    float rank = grade * grade * grade * grade;
    return smoothstep(0.0, ${shrinkingShare}, 1.0 - ${thinningShare} * rank - away / reach.y)
        * smoothstep(0.0, ${earlyShrinkingShare}, 1.0 - grade * away / reach.z);
}`;

/** A quaternion's matrix, scaled by its square length. */
glsl`
mat3 clipmapTurn(vec4 turn) {
    vec3 twice = 2.0 * turn.xyz;
    vec3 side = twice * turn.w;
    float diagonal = turn.w * turn.w - dot(turn.xyz, turn.xyz);
    return mat3(
        twice * turn.x + vec3(diagonal, side.z, -side.y),
        twice * turn.y + vec3(-side.z, diagonal, side.x),
        twice * turn.z + vec3(side.y, -side.x, diagonal));
}`;

/** This vertex's instance: its world matrix, with its window and its random value in the last row. */
export const readInstance = glsl`
mat4 $Instance() {
    vec4 batch = ${vector("batch")};
    float index = float(gl_InstanceID) * batch.z + floor((float(gl_VertexID) + 0.5) / batch.w);
    ivec2 texel = $Texel(min(index, batch.y - 1.0));
    vec4 place = texelFetch($Places, ivec3(texel, 0), 0);
    ivec4 foot = ivec4(round(255.0 * texelFetch($Feet, ivec3(texel, 0), 0)));
    float grade = floor(place.w / 256.0);
    float random = place.w / 256.0 - grade;

    vec2 steps = $StepsTo(place);
    // A focus below the instance counts as level with it.
    float above = max((${vector("focus")}.y - place.z) * ${vector("focus")}.w, 0.0);
    float away = length(vec3(steps * ${vector("reach")}.x, above));
    vec4 band = ${vector("band")};
    float staggered = away / (${1 - staggerShare} + ${2 * staggerShare} * random);
    vec2 shares = clamp((staggered - band.zx) * band.wy, 0.0, 1.0);
    vec2 window = mix(vec2(float(foot.w & ${windowSteps})), vec2(float(foot.w >> 4)), shares) / ${windowSteps}.0;

    float growth = index < batch.y && window.x < window.y ? $Growth(grade / 65535.0, away) : 0.0;
    vec2 q = ${vector("steps")}.xy + steps * ${vector("steps")}.zw;
    float height = place.z + intBitsToFloat((foot.x << 24) | (foot.y << 16) | (foot.z << 8));
    mat3 axes = ${rings}LevelAxes(q) * clipmapTurn(sqrt(growth) * texelFetch($Turns, ivec3(texel, 0), 0));
    return mat4(vec4(axes[0], window.x), vec4(axes[1], window.y), vec4(axes[2], random), ${rings}WorldPosition(q, height));
}`;

export const instanceMatrix = glsl`
mat4 clipmapInstanceMatrix(mat4 instance) {
    return mat4(vec4(instance[0].xyz, 0.0), vec4(instance[1].xyz, 0.0), vec4(instance[2].xyz, 0.0), instance[3]);
}`;

/** In [0, 1). */
export const instanceRandom = glsl`float clipmapInstanceRandom(mat4 instance) { return instance[2].w; }`;

/** A pixel shows if its dither is from x up to y. What cross-fades with the instance has the rest. */
export const instanceWindow = glsl`
vec2 clipmapInstanceWindow(mat4 instance) {
    return vec2(instance[0].w, instance[1].w);
}`;

const pixelPlace: IShaderFunction = {
    name: "clipmapPixelPlace",
    glsl: "vec2 clipmapPixelPlace() { return gl_FragCoord.xy; }",
    wgsl: "fn clipmapPixelPlace() -> vec2f { return fragmentInputs.position.xy; }",
};

/** The dither is interleaved gradient noise. It stays clear of 0 and 1, which a varying may miss by a little. */
export const isFadedOut = scope(pixelPlace)`
bool clipmapIsFadedOut(vec2 window) {
    float dither = 0.002 + 0.996 * fract(52.9829189 * fract(dot(clipmapPixelPlace(), vec2(0.06711056, 0.00583715))));
    return dither < window.x || dither >= window.y;
}`;
