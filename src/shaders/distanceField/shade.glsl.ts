import { scope } from "../scope.js";
import { clipRay, toVolume, volumeScope } from "../volume.glsl.js";
import { volume } from "../volume.js";
import { fieldDistance } from "./read.glsl.js";

const glsl = scope(...volumeScope, clipRay, toVolume, fieldDistance);

/**
 * The scale of the field around q, in cells of level 0: the size of a cell (x), which grows smoothly where levels step,
 * and the furthest that the coarsest level sees (y). z fades to 0 at that level's edge.
 */
glsl`
vec3 $Scale(vec3 q) {
    float coarsest = exp2(${volume.levels} - 1.0);
    float cell = 4.0 * max(abs(q.x), max(abs(q.y), abs(q.z))) / ${volume.resolution};
    return vec3(clamp(cell, 1.0, coarsest), (${volume.band} - 0.5) * coarsest, 1.0 - smoothstep(1.5, 1.85, cell / coarsest));
}`;

/**
 * The share of a round light that a point sees, from how deeply surfaces cut into the cone towards it. The cone starts
 * a cell off the field's own surface, which is not quite the one that is drawn.
 */
export const fieldShadow = glsl`
float $Shadow(vec3 position, vec3 normal, vec3 lightDirection, float softness, float maxDistance, int maxSteps) {
    vec3 q = $FromWorld(position);
    vec3 scale = $Scale(q);
    vec3 toLight = -normalize(lightDirection);
    q += normal * clamp(scale.x - $DistanceAt(q).x / ${volume.cellSize}, 0.0, 2.0 * scale.x);
    float end = scale.z > 0.0 ? $ClipRay(q, toLight, maxDistance).y : 0.0;
    float clearance = 1.0;
    float t = 0.5 * scale.x;
    for (int left = maxSteps; left > 0 && t < end && clearance > -1.0; left--) {
        vec2 here = $DistanceAt(q + toLight * t);
        float gap = here.x / ${volume.cellSize};
        float radius = clamp(softness * t, 1e-3, scale.y);
        clearance = here.y < 0.0 ? clearance : min(clearance, gap / radius);
        t += max(gap - radius, 0.25 * max(exp2(here.y), radius));
    }
    return mix(1.0, smoothstep(-1.0, 1.0, clearance), scale.z);
}`;

const taps = 5;

/** How open a point is, from balls of growing size that rest on it. One whose centre touches a surface is half blocked. */
export const fieldOcclusion = glsl`
float $Occlusion(vec3 position, vec3 normal, float radius) {
    vec3 q = $FromWorld(position);
    vec3 scale = $Scale(q);
    float reach = min(max(radius / ${volume.cellSize}, 2.0 * scale.x), scale.y);
    float surface = 0.0;
    float blocked = 0.0;
    for (int tap = 0; tap <= ${taps}; tap++) {
        float height = reach * float(tap) / ${taps}.0;
        vec2 here = $DistanceAt(q + normal * height);
        float gap = here.x / ${volume.cellSize};
        if (tap == 0) {
            surface = min(gap, 0.0);
        } else if (here.y >= 0.0) {
            blocked += clamp(0.5 - 0.5 * (gap - surface) / height, 0.0, 1.0);
        }
    }
    return 1.0 - scale.z * blocked / ${taps}.0;
}`;
