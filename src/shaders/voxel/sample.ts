import { shapeReach } from "../../core/voxel/voxelShape.js";
import type { IShaderFunction } from "../shaderFunction.js";
import { clipRay, volume } from "../volume.js";

/** 0 outside a box, rising to 1 at `band` inside it. */
const boxWeight: IShaderFunction = {
    name: "clipmapBoxWeight",
    glsl: `
float clipmapBoxWeight(vec3 texel, vec3 low, vec3 high, float band) {
    vec3 room = min(texel - low, high - texel);
    return clamp(min(room.x, min(room.y, room.z)) / band, 0.0, 1.0);
}`,
    wgsl: `
fn clipmapBoxWeight(texel: vec3f, low: vec3f, high: vec3f, band: f32) -> f32 {
    let room = min(texel - low, high - texel);
    return clamp(min(room.x, min(room.y, room.z)) / band, 0.0, 1.0);
}`,
};

/**
 * The value (column 0) and the level (1). Each level gives way to the next across its outer band. The coarsest takes what
 * is left, also beyond its edge. Not a structure, whose members some phones keep in 16 bits.
 */
export const sampleVoxels: IShaderFunction = {
    name: "$Sample",
    needs: [boxWeight],
    glsl: `
mat2x4 $Sample(vec3 q) {
    mat2x4 sum = mat2x4(0.0);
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
}`,
    wgsl: `
fn $Sample(at: vec3f) -> mat2x4f {
    var q = at;
    var sum = mat2x4f();
    var rest = 1.0;
    let last = i32(${volume.levels}) - 1;
    for (var level = 0; level <= last && rest > 0.0; level++) {
        let texel = q + ${volume.anchorTexel};
        var weight = clipmapBoxWeight(texel, ${volume.low}, ${volume.high}, ${volume.band});
        if (level == last) {
            weight = step(${volume.low}.x, ${volume.high}.x);
        } else if (${volume.progress} > 0.0) {
            weight = mix(clipmapBoxWeight(texel, ${volume.oldLow}, ${volume.oldHigh}, ${volume.band}), weight, ${volume.progress});
        }
        if (weight > 0.0) {
            sum[0] += rest * weight * $Read(level, texel);
            sum[1].x += rest * weight * f32(level);
            rest *= 1.0 - weight;
        }
        q *= 0.5;
    }
    return sum;
}`,
};

/** The nearest voxel of the level that weighs most, unfiltered. */
export const nearestVoxel: IShaderFunction = {
    name: "$Nearest",
    glsl: `
vec4 $Nearest(vec3 q, float lod) {
    int level = int(lod + 0.5);
    vec3 texel = floor(q / float(1 << level) + ${volume.anchorTexel} + 0.5);
    return $Read(level, clamp(texel, ceil(${volume.low}), floor(${volume.high})));
}`,
    wgsl: `
fn $Nearest(q: vec3f, lod: f32) -> vec4f {
    let level = i32(lod + 0.5);
    let texel = floor(q / f32(1i << u32(level)) + ${volume.anchorTexel} + 0.5);
    return $Read(level, clamp(texel, ceil(${volume.low}), floor(${volume.high})));
}`,
};

/** The slope of the channels that `mask` picks, for each world unit, from differences over a voxel. */
export const voxelGradient: IShaderFunction = {
    name: "$Gradient",
    needs: [sampleVoxels],
    glsl: `
vec3 $Gradient(vec3 q, float lod, vec4 mask) {
    float span = exp2(lod);
    vec3 rise = vec3(0.0);
    for (int side = 0; side < 6; side++) {
        vec3 way = vec3(equal(ivec3(side >> 1), ivec3(0, 1, 2))) * (float(side & 1) - 0.5);
        rise += way * dot($Sample(q + way * span)[0], mask);
    }
    return 2.0 * rise / (span * ${volume.cellSize});
}`,
    wgsl: `
fn $Gradient(q: vec3f, lod: f32, mask: vec4f) -> vec3f {
    let span = exp2(lod);
    var rise = vec3f(0.0);
    for (var side = 0; side < 6; side++) {
        let way = vec3f(vec3i(side >> 1) == vec3i(0, 1, 2)) * (f32(side & 1) - 0.5);
        rise += way * dot($Sample(q + way * span)[0], mask);
    }
    return 2.0 * rise / (span * ${volume.cellSize});
}`,
};

/** In voxels. A distance is not trusted further than a shape can announce itself. */
const [shortestStep, longestStep] = ["0.5", `${shapeReach - 1}.0`];
const refinements = 4;

/**
 * Marches a ray to where dot(value, mask) falls below `surface`, and closes in on the crossing by false position.
 * `pace` is 1 if that difference is a distance, else 0. Gives the world distance gone (x) and whether it hit (y).
 */
export const marchVoxels: IShaderFunction = {
    name: "$March",
    needs: [sampleVoxels, clipRay],
    glsl: `
vec2 $March(vec3 q, vec3 direction, float maxDistance, vec4 mask, float surface, float pace, int maxSteps) {
    vec2 range = $ClipRay(q, direction, maxDistance);
    vec2 outside = vec2(-1.0);
    vec2 inside = vec2(-1.0);
    float t = range.x;
    int left = range.x <= range.y ? maxSteps : 0;
    while (left-- > 0) {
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
}`,
    wgsl: `
fn $March(q: vec3f, direction: vec3f, maxDistance: f32, mask: vec4f, surface: f32, pace: f32, maxSteps: i32) -> vec2f {
    let range = $ClipRay(q, direction, maxDistance);
    var outside = vec2f(-1.0);
    var inside = vec2f(-1.0);
    var t = range.x;
    var left = select(0, maxSteps, range.x <= range.y);
    while (left > 0) {
        left--;
        let here = $Sample(q + direction * t);
        let gap = dot(here[0], mask) - surface;
        if (gap >= 0.0) {
            outside = vec2f(t, gap);
        } else {
            left = select(select(left, ${refinements}, inside.x < 0.0), 0, outside.x < 0.0);
            inside = vec2f(t, gap);
        }
        if (inside.x < 0.0) {
            let voxel = exp2(floor(here[1].x));
            left = select(0, left, t < range.y);
            t = min(t + clamp(pace * gap / ${volume.cellSize}, ${shortestStep} * voxel, ${longestStep} * voxel), range.y);
        } else if (outside.x >= 0.0) {
            t = mix(outside.x, inside.x, outside.y / (outside.y - inside.y));
        }
    }
    return vec2f(max(min(t, range.y), 0.0) * ${volume.cellSize}, step(0.0, inside.x));
}`,
};
