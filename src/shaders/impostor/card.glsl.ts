import { smallestView, viewsPerSide } from "../../core/impostor/layout.js";
import { scope } from "../scope.js";
import { texture } from "../shaderFunction.js";
import { depth, impostorState, lead, steepness } from "./state.js";
import { state, viewAxes, viewExtent, viewPlane, viewWay } from "./views.glsl.js";

const glsl = scope(state, texture("$Atlas", "2d", true), viewWay, viewAxes, viewExtent, viewPlane);
const [center, hull, eye] = [impostorState("center"), impostorState("hull"), impostorState("pass")];

/** A spot is a view's number in the grid times this, plus a place in that view, which may be well outside it. */
const stride = "32.0";

glsl`
vec2 $Spot(vec3 offset, vec2 view) {
    mat3 axes = $Axes($Way(view));
    return ${stride} * (view + 0.5) + 0.5 * (offset * axes).xy / $Extent(axes);
}`;

/**
 * A corner of the card, in the instance's space; its spots in the three nearest views, with their two thresholds in one
 * number and the length of a depth of 1; and the way to the eye. An eye below the horizon gets the card of a level one.
 * Weights are squared, as a view that is far off only blurs the outline.
 */
export const cardCorner = glsl`
mat4 $Corner(mat4 world, vec2 corner) {
    vec3 toEye = ${eye}.xyz - ${eye}.w * (world * vec4(${center}.xyz, 1.0)).xyz;
    vec3 own = toEye * mat3(world[0].xyz, world[1].xyz, world[2].xyz);
    vec3 way = normalize(vec3(own.x + 1e-5 * abs(own.y) + 1e-12, max(own.y, 0.0), own.z));
    mat3 axes = $Axes(way);
    vec2 seen = corner * $Extent(axes);
    vec3 offset = axes * vec3(seen, $Plane(axes, seen.y));

    vec2 square = vec2(way.x + way.z, way.x - way.z) / (abs(way.x) + way.y / ${steepness} + abs(way.z));
    vec2 grid = (square + 1.0) * ${(viewsPerSide - 1) / 2};
    vec2 first = clamp(floor(grid), 0.0, ${viewsPerSide - 2}.0);
    vec2 share = clamp(grid - first, 0.0, 1.0);
    float isAlongX = step(share.y, share.x);
    vec3 near = vec3(1.0 - max(share.x, share.y), abs(share.x - share.y), min(share.x, share.y));
    vec3 weights = near * near / dot(near, near);
    float thresholds = floor(63.0 * weights.x + 0.5) + 0.999 - 0.998 * weights.z;
    float reach = ${depth} * length(world[1].xyz);
    return mat4(
        vec4(${center}.xyz + offset, 1.0),
        vec4($Spot(offset, first), $Spot(offset, first + vec2(isAlongX, 1.0 - isAlongX))),
        vec4($Spot(offset, first + 1.0), thresholds, reach),
        vec4(toEye * (reach * inversesqrt(dot(toEye, toEye) + 1e-20)), 0.0)
    );
}`;

/** An instance's matrix, shrunk towards the eye: its card is nearer by the lead, and covers the same pixels. */
export const cardLead = glsl`
mat4 $Lead(mat4 world) {
    vec3 toEye = ${eye}.xyz - ${eye}.w * (world * vec4(${center}.xyz, 1.0)).xyz;
    float share = ${lead} * length(world[1].xyz) * inversesqrt(dot(toEye, toEye) + 1e-20);
    float kept = max(1.0 - share * ${eye}.w, 0.0);
    vec3 foot = world[3].xyz + share * (${eye}.xyz - ${eye}.w * world[3].xyz);
    return mat4(kept * world[0], kept * world[1], kept * world[2], vec4(foot, 1.0));
}`;

/** A matrix's rotation as a quaternion whose w, which is left out, is not negative. */
export const cardTurn = glsl`
vec3 $Turn(mat4 m) {
    float size = length(m[1].xyz) + 1e-12;
    vec3 apart = vec3(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    vec3 sums = vec3(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
    float trace = m[0].x + m[1].y + m[2].z;
    vec4 squares = vec4(size - trace + 2.0 * vec3(m[0].x, m[1].y, m[2].z), size + trace);
    vec4 first = squares.x > squares.y ? vec4(squares.x, sums.zy, apart.x) : vec4(sums.z, squares.y, sums.x, apart.y);
    vec4 second = squares.z > squares.w ? vec4(sums.yx, squares.z, apart.z) : vec4(apart, squares.w);
    vec4 turn = normalize(max(squares.x, squares.y) > max(squares.z, squares.w) ? first : second);
    return turn.w < 0.0 ? -turn.xyz : turn.xyz;
}`;

/**
 * Where a pixel reads the atlas (xy), at which mip, and whether that is inside its view. It takes one view and one mip, by
 * dither: a blend would cost six times the reads, and wear thin parts away.
 */
export const cardTexel = glsl`
vec4 $Texel(vec4 spots, vec4 rest, vec2 pixel) {
    vec2 dx = dFdx(spots.xy);
    vec2 dy = dFdy(spots.xy);
    float wanted = 0.5 * log2(abs(dx.x * dy.y - dx.y * dy.x) * 0.5 * ${hull}.w * ${hull}.w + 1e-6);
    float dither = fract(dot(pixel, vec2(0.7548777, 0.5698403)));
    float mip = clamp(floor(wanted + fract(8.0 * dither)), 0.0, round(log2(${hull}.w / ${smallestView}.0)));
    vec2 spot = 63.0 * dither < floor(rest.z) ? spots.xy : dither < fract(rest.z) ? spots.zw : rest.xy;
    vec2 view = floor(spot / ${stride});
    vec2 place = spot - ${stride} * (view + 0.5);
    vec2 most = 0.5 - vec2(1.0, 0.5) * (exp2(mip) / ${hull}.w);
    vec2 uv = (view + 0.5 + clamp(place, -most, most)) / vec2(${2 * viewsPerSide}.0, ${viewsPerSide}.0);
    return vec4(uv, mip, step(max(abs(place.x), abs(place.y)), 0.5));
}`;

export const cardAlbedo = glsl`
vec4 $Albedo(vec4 texel) {
    return textureLod($Atlas, texel.xy, texel.z) * texel.w;
}`;

/** The normal in the instance's space, and the depth towards the eye. */
export const cardRelief = glsl`
vec4 $Relief(vec4 texel) {
    vec2 at = (texel.xy + vec2(0.5, 0.0)) * (${viewsPerSide}.0 * ${hull}.w * exp2(-texel.z));
    return 2.0 * texelFetch($Atlas, ivec2(at), int(texel.z)) - 1.0;
}`;

export const cardNormal = glsl`
vec3 $Normal(vec3 normal, vec3 turn) {
    float w = sqrt(max(1.0 - dot(turn, turn), 0.0));
    return normalize(normal + 2.0 * cross(turn, cross(turn, normal) + w * normal));
}`;
