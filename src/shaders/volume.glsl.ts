import { given, scope } from "./scope.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { volume } from "./volume.js";

/** What every function of a volume counts on `readLevel` to have declared. */
export const volumeScope = [given("uniform vec4 $State[];"), given("vec4 $Read(int level, vec3 texel);")];

const glsl = scope(
    ...volumeScope,
    given("vec4 $Filter(int level, vec3 at);"),
    given("vec4 $Fetch(int level, ivec3 at);"),
);

// A texel is clamped first and wrapped after, so that a read never meets the far side of the window.
const clamped = `clamp(texel, ${volume.low}, ${volume.high})`;

export const readFiltered = glsl`
vec4 $Read(int level, vec3 texel) {
    return $Filter(level, (${clamped} + 0.5) / ${volume.resolution});
}`;

export const readByTexels = glsl`
vec4 $Read(int level, vec3 texel) {
    vec3 at = ${clamped};
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 8; index++) {
        ivec3 corner = (ivec3(index) >> uvec3(0, 1, 2)) & 1;
        vec3 w = abs(vec3(1 - corner) - fract(at));
        sum += w.x * w.y * w.z * $Fetch(level, (ivec3(at) + corner) % int(${volume.resolution}));
    }
    return sum;
}`;

/** The q of a world position. */
export const toVolume = glsl`
vec3 $FromWorld(vec3 position) {
    return (position - ${volume.anchor}) / ${volume.cellSize};
}`;

/** Where a ray from q enters and leaves the volume, in cells. It misses if x is above y. */
export const clipRay = glsl`
vec2 $ClipRay(vec3 q, vec3 direction, float maxDistance) {
    vec3 pace = 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
    vec3 low = (${volume.extentLow} - q) * pace;
    vec3 high = (${volume.extentHigh} - q) * pace;
    vec3 enter = min(low, high);
    vec3 leave = max(low, high);
    float end = ${volume.extentLow}.x < ${volume.extentHigh}.x ? maxDistance / ${volume.cellSize} : -1.0;
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), min(leave.z, end)));
}`;

/** The direction of a gradient, or `otherwise` where it has none. */
export const normalOr = glsl`
vec3 clipmapNormalOr(vec3 gradient, vec3 otherwise) {
    return dot(gradient, gradient) > 1e-24 ? normalize(gradient) : otherwise;
}`;

/** What the depth buffer holds for a point in clip space. WebGL's clip space reaches down to −1. */
export const toDepth: IShaderFunction = {
    name: "clipmapDepth",
    glsl: `
float clipmapDepth(vec4 clip) {
    return clamp(0.5 * clip.z / max(clip.w, 1e-12) + 0.5, 0.0, 1.0);
}`,
    wgsl: `
fn clipmapDepth(clip: vec4f) -> f32 {
    return clamp(clip.z / max(clip.w, 1e-12), 0.0, 1.0);
}`,
};
