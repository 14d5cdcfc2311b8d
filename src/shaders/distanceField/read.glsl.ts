import { hitDistance, refinements, shortestStep } from "../../core/distanceField/fieldReader.js";
import { scope } from "../scope.js";
import { clipRay, volumeScope } from "../volume.glsl.js";
import { volume } from "../volume.js";

// These follow the rules of the core's `FieldReader`, so that the GPU and the CPU agree.

const glsl = scope(...volumeScope, clipRay);

/** The distance in world units (x), and the level that answers (y), which is −1 outside them all. */
export const fieldDistance = glsl`
vec2 $DistanceAt(vec3 q) {
    vec2 best = vec2(0.0, -1.0);
    int last = int(${volume.levels}) - 1;
    for (int level = 0; level <= last; level++) {
        float cell = ${volume.cellSize} * float(1 << level);
        vec3 texel = q / float(1 << level) + ${volume.anchorTexel};
        vec3 beyond = max(max(${volume.low} - texel, texel - ${volume.high}), 0.0);
        bool isCovered = beyond == vec3(0.0);
        if (isCovered || (level == last && best.y < 0.0)) {
            float value = ${volume.low}.x <= ${volume.high}.x ? $Read(level, texel).x : 0.0;
            if (!isCovered) {
                float toContents = length(max(max(${volume.contentsLow} - q, q - ${volume.contentsHigh}), 0.0));
                float toEdge = length(beyond) * cell;
                float bound = min(toContents * ${volume.cellSize}, ${volume.band} * cell);
                return vec2(value + toEdge < 0.0 ? value + toEdge : max(value - toEdge, bound), -1.0);
            }
            best = vec2(abs(value) > abs(best.x) ? value : best.x, level);
            if (abs(value) < (${volume.band} - 0.5) * cell) {
                break;
            }
        }
    }
    return best;
}`;

/** Differences over one cell of the answering level, or over less at its edge. */
export const fieldGradient = glsl`
vec3 $GradientAt(vec3 q) {
    int level = int($DistanceAt(q).y);
    if (level < 0) {
        return vec3(0.0);
    }
    vec3 texel = q / float(1 << level) + ${volume.anchorTexel};
    vec3 rise = vec3(0.0);
    for (int side = 0; side < 6; side++) {
        vec3 way = vec3(equal(ivec3(side >> 1), ivec3(0, 1, 2))) * (float(side & 1) - 0.5);
        rise += 2.0 * way * $Read(level, texel + way).x;
    }
    vec3 run = min(texel + 0.5, ${volume.high}) - max(texel - 0.5, ${volume.low});
    return rise / (max(run, 1e-6) * ${volume.cellSize} * float(1 << level));
}`;

/** Steps by the distance, and halves a step that ends inside. Gives the world distance gone (x) and whether it hit (y). */
export const traceField = glsl`
vec2 $TraceFrom(vec3 q, vec3 direction, float maxDistance, int maxSteps) {
    vec2 range = $ClipRay(q, direction, maxDistance);
    float t = range.x;
    float outside = t;
    float inside = -1.0;
    int left = range.x <= range.y ? maxSteps : 0;
    while (left > 0) {
        left--;
        vec2 here = $DistanceAt(q + direction * t);
        float gap = here.x / ${volume.cellSize};
        float cell = exp2(here.y);
        if (gap < 0.0) {
            left = inside < 0.0 ? ${refinements} : left;
            inside = t;
        } else if (inside < 0.0 && here.y >= 0.0 && gap < ${hitDistance} * cell) {
            return vec2(t * ${volume.cellSize}, 1.0);
        } else {
            outside = t;
            left = inside >= 0.0 || t < range.y ? left : 0;
        }
        t = inside >= 0.0 ? 0.5 * (outside + inside) : min(t + max(gap, ${shortestStep} * cell), range.y);
    }
    return vec2(max(min(t, range.y), 0.0) * ${volume.cellSize}, step(0.0, inside));
}`;
