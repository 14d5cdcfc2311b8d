import { shrinkingShare } from "../core/scatter/cell.js";
import { prefixes } from "./displacement.js";
import { cornerWeights, drawnTriangle } from "./drawnTriangle.glsl.js";
import { sampleHeight } from "./heights.glsl.js";
import { levelAxesAt, toWorld } from "./mapping.glsl.js";
import { ringLayoutState } from "./rings.glsl.js";
import { ringState } from "./rings.js";
import { scatterIndex, scatterStateLength } from "./scatter.js";
import { given, scope } from "./scope.js";
import { uniformArray } from "./shaderFunction.js";
import { stackState } from "./stack.glsl.js";
import { state } from "./stackState.js";

const { rings, heights } = prefixes;
const extent = ringState("extent");

let glsl = scope(stackState);
export const finestRing = glsl`float $FinestRing() { return floor(${state.finest}); }`;

glsl = scope(given(ringLayoutState));
export const isDrawn = glsl`bool $IsDrawn(vec2 q) { return q == clamp(q, ${extent}.xy, ${extent}.zw); }`;

glsl = scope(
    uniformArray("$State", scatterStateLength),
    cornerWeights,
    ...[sampleHeight, finestRing].map((each) => given(each, heights)),
    ...[drawnTriangle, toWorld, levelAxesAt, isDrawn].map((each) => given(each, rings)),
);

const [focus, scale] = [scatterIndex.focus, scatterIndex.scale].map((index) => `$State[${index}].xyz`);
const part = [0, 1, 2, 3].map((column) => `$State[${scatterIndex.part + column}]`).join(", ");

/** An instance's world matrix, from the one that `matrixIndex` describes. A focus below it counts as level with it. */
export const instanceMatrix = glsl`
mat4 $Matrix(vec4 x, vec4 y, vec4 z, vec4 place) {
    vec4 cell = $State[${scatterIndex.slots} + int(x.w)];
    vec2 q = cell.xy + place.xz;
    vec3 away = (${focus} - vec3(q.x, place.y, q.y)) * ${scale};
    float room = y.w - length(vec3(away.x, max(away.y, 0.0), away.z));
    float size = cell.z * smoothstep(0.0, ${shrinkingShare}, room);
    if (size < 0.001 || !${rings}IsDrawn(q)) {
        return mat4(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0, 0.0, 0.0, 1.0));
    }
    mat3 corners = ${rings}Triangle(q, ${heights}FinestRing());
    vec3 heights = vec3(0.0);
    for (int index = 0; index < 3; index++) {
        heights[index] = ${heights}Sample(corners[index].xy, corners[index].z, vec3(0.0)).r;
    }
    vec4 ground = ${rings}WorldPosition(q, dot(heights, clipmapCornerWeights(corners, q)));
    mat3 axes = ${rings}LevelAxes(q) * mat3(size * x.xyz, size * y.xyz, size * z.xyz);
    return mat4(vec4(axes[0], 0.0), vec4(axes[1], 0.0), vec4(axes[2], 0.0), ground) * mat4(${part});
}`;
