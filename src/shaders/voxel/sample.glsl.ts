import { shapeReach } from "../../core/voxel/voxelShape.js";
import { scope } from "../scope.js";
import { clipRay, volumeScope } from "../volume.glsl.js";
import { volume } from "../volume.js";

const glsl = scope(...volumeScope, clipRay);

/** 0 outside a box, rising to 1 at `band` inside it. */
glsl`
float clipmapBoxWeight(vec3 texel, vec3 low, vec3 high, float band) {
    vec3 room = min(texel - low, high - texel);
    return clamp(min(room.x, min(room.y, room.z)) / band, 0.0, 1.0);
}`;

/**
 * The value (column 0) and the level (1). Each level gives way to the next across its outer band. The coarsest takes what
 * is left, also beyond its edge. Not a structure, whose members some phones keep in 16 bits.
 */
export const sampleVoxels = glsl`
mat2x4 $Sample(vec3 q) {
    mat2x4 sum = mat2x4(vec4(0.0), vec4(0.0));
    float rest = 1.0;
    int last = int(${volume.levels}) - 1;
    for (int level = 0; level <= last && rest > 0.0; level++) {
        vec3 texel = q + ${volume.anchorTexel};
        float weight = clipmapBoxWeight(texel, ${volume.low}, ${volume.high}, ${volume.band});
        if (level == last) {
            weight = step(${volume.low}.x, ${volume.high}.x);
        } else if (${volume.progress} > 0.0) {
            weight = mix(clipmapBoxWeight(texel, ${volume.oldLow}, ${volume.oldHigh}, ${volume.band}), weight, ${volume.progress});
        }
        if (weight > 0.0) {
            sum[0] += rest * weight * $Read(level, texel);
            sum[1].x += rest * weight * float(level);
            rest *= 1.0 - weight;
        }
        q *= 0.5;
    }
    return sum;
}`;

/** The nearest voxel of the level that weighs most, unfiltered. */
export const nearestVoxel = glsl`
vec4 $Nearest(vec3 q, float lod) {
    int level = int(lod + 0.5);
    vec3 texel = floor(q / float(1 << level) + ${volume.anchorTexel} + 0.5);
    return $Read(level, clamp(texel, ceil(${volume.low}), floor(${volume.high})));
}`;

/** The slope of the channels that `mask` picks, for each world unit, from differences over a voxel. */
export const voxelGradient = glsl`
vec3 $Gradient(vec3 q, float lod, vec4 mask) {
    float span = exp2(lod);
    vec3 rise = vec3(0.0);
    for (int side = 0; side < 6; side++) {
        vec3 way = vec3(equal(ivec3(side >> 1), ivec3(0, 1, 2))) * (float(side & 1) - 0.5);
        rise += way * dot($Sample(q + way * span)[0], mask);
    }
    return 2.0 * rise / (span * ${volume.cellSize});
}`;

/** In voxels. A distance is not trusted further than a shape can announce itself. */
const [shortestStep, longestStep] = ["0.5", `${shapeReach - 1}.0`];
const refinements = 4;

/**
 * Marches a ray to where dot(value, mask) falls below `surface`, and closes in on the crossing by false position.
 * `pace` is 1 if that difference is a distance, else 0. Gives the world distance gone (x) and whether it hit (y).
 */
export const marchVoxels = glsl`
vec2 $March(vec3 q, vec3 direction, float maxDistance, vec4 mask, float surface, float pace, int maxSteps) {
    vec2 range = $ClipRay(q, direction, maxDistance);
    vec2 outside = vec2(-1.0);
    vec2 inside = vec2(-1.0);
    float t = range.x;
    int left = range.x <= range.y ? maxSteps : 0;
    while (left > 0) {
        left--;
        mat2x4 here = $Sample(q + direction * t);
        float gap = dot(here[0], mask) - surface;
        if (gap >= 0.0) {
            outside = vec2(t, gap);
        } else {
            left = outside.x < 0.0 ? 0 : inside.x < 0.0 ? ${refinements} : left;
            inside = vec2(t, gap);
        }
        if (inside.x < 0.0) {
            float voxel = exp2(floor(here[1].x));
            left = t < range.y ? left : 0;
            t = min(t + clamp(pace * gap / ${volume.cellSize}, ${shortestStep} * voxel, ${longestStep} * voxel), range.y);
        } else if (outside.x >= 0.0) {
            t = mix(outside.x, inside.x, outside.y / (outside.y - inside.y));
        }
    }
    return vec2(max(min(t, range.y), 0.0) * ${volume.cellSize}, step(0.0, inside.x));
}`;
