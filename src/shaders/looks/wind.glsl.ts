import { scope } from "../scope.js";
import { uniformArray } from "../shaderFunction.js";
import { windIndex, windStateLength } from "./names.js";

const glsl = scope(uniformArray("$State", windStateLength));
const [way, gusts, phases] = [windIndex.way, windIndex.gusts, windIndex.phases].map((index) => `$State[${index}]`);

/** An instance's matrix for one of its vertices. The stem bends, and what is far from it flutters. */
export const sway = glsl`
mat4 $Sway(mat4 world, vec3 point, float random) {
    vec3 own = point / ${gusts}.w;
    vec3 up = world[1].xyz;
    float squared = max(dot(up, up), 1e-20);
    vec3 level = ${way}.xyz - up * (dot(${way}.xyz, up) / squared);
    vec3 along = level * sqrt(squared / (dot(level, level) + 0.001));
    vec3 across = cross(up, along) * inversesqrt(squared);
    vec4 offsets = vec4(-dot(world[3].xyz, ${gusts}.xyz) + 0.25 * random, random, 7.0 * random, dot(own, vec3(5.0, 3.0, 4.0)));
    vec4 waves = sin(6.2831853 * fract(${phases} + offsets));
    float gust = 0.65 + 0.35 * waves.x;
    float bend = max(own.y, 0.0) * own.y;
    float flutter = 0.5 * waves.w * min(length(own.xz), max(own.y, 0.0));
    vec3 moved = along * (bend * (0.75 + 0.25 * waves.y)) + across * (0.2 * bend * waves.z) + (up + across) * flutter;
    return mat4(world[0], world[1], world[2], world[3] + vec4(moved * (gust * ${way}.w * ${gusts}.w), 0.0));
}`;
