import { viewsPerSide } from "../../core/impostor/layout.js";
import { scope } from "../scope.js";
import { uniformArray } from "../shaderFunction.js";
import { impostorState, impostorStateLength, steepness, waist } from "./state.js";

const [center, hull] = [impostorState("center"), impostorState("hull")];

export const state = uniformArray("$State", impostorStateLength);
const glsl = scope(state);

/** The way from the model to the eye of a view. */
export const viewWay = glsl`
vec3 $Way(vec2 view) {
    vec2 square = view * ${2 / (viewsPerSide - 1)} - 1.0;
    vec2 level = 0.5 * vec2(square.x + square.y, square.x - square.y);
    return normalize(vec3(level.x, ${steepness} * (1.0 - abs(level.x) - abs(level.y)), level.y));
}`;

/** The right and the up of a picture that is taken from `way`, and that way. */
export const viewAxes = glsl`
mat3 $Axes(vec3 way) {
    float level = length(way.xz);
    vec2 heading = way.xz / level;
    vec3 up = vec3(-heading.x * way.y, level, -heading.y * way.y);
    return mat3(${center}.w * vec3(-heading.y, 0.0, heading.x), up, way);
}`;

/** Half the width and height of the hull in that picture. */
export const viewExtent = glsl`
vec2 $Extent(mat3 axes) {
    return vec2(${hull}.x, min(${hull}.y * axes[1].y + ${hull}.x * axes[2].y, ${hull}.z));
}`;

/**
 * How far a view's plane is from the centre towards the eye, at `y` up the picture. It passes through the waist and leans
 * to the long axis, where most of the model is, so that neighbouring views agree on the outline, the trunk and the tip.
 */
export const viewPlane = glsl`
float $Plane(mat3 axes, float y) {
    vec2 squares = ${hull}.xy * ${hull}.xy;
    vec2 angle = vec2(axes[2].y, axes[1].y);
    float lean = (squares.y - squares.x) * angle.x * angle.y / dot(squares, angle * angle);
    return ${waist} * angle.x + lean * (y - ${waist} * angle.y);
}`;
