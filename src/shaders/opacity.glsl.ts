import { bandsPerWindow, maxDepth, widestEdgeBand } from "../core/stackLayout.js";
import { powerOfTwo } from "./arithmetic.glsl.js";
import { scope } from "./scope.js";
import { uniformArray, type IShaderFunction } from "./shaderFunction.js";
import { stackState } from "./stack.glsl.js";
import { fadeBits, state } from "./stackState.js";

// Which levels show at a point, and how much.

const glsl = scope(stackState, uniformArray("$Fades", maxDepth, "int"), powerOfTwo);

/** How far a point is from the focus, along the axis on which it is farther. */
export const awayFromFocus = glsl`
float $Away(vec2 q) {
    vec2 offset = abs(q - ${state.focus});
    return max(offset.x, offset.y);
}`;

/** The finest level, from `wanted` up, that is switched on and whose window reaches this far from the focus. */
export const firstLevel = glsl`
float $FirstLevel(float away, float wanted) {
    float reaching = min(float((floatBitsToInt(away / ${state.reach}) >> 23) - 126), ${state.depth});
    return floor(min(max(max(wanted, reaching), ${state.finest}), ${state.coarsest}));
}`;

const edges = 2 ** fadeBits.edge;
const steps = 2 ** fadeBits.progress;
/** Each part of a component of `$Fades`: its mask, and what brings it down to its own unit. */
const [afterMask, afterUnit] = [(edges - 1) * edges, 1 / edges];
const [progressMask, progressUnit] = [(steps - 1) * edges * edges, 1 / (edges * edges * steps)];

/**
 * Makes the function that gives a point's distance, in a level's samples, inside the rectangles that fade out (x) and in (y),
 * and the progress (z). `limit` may lower those two distances.
 */
export const fadeWithin = (limit: (room: string) => string): IShaderFunction => glsl`
vec3 $Fade(vec2 q, int level, float scale) {
    ivec4 fade = $Fades[min(level, ${maxDepth - 1})];
    vec2 texel = q * scale + fract(${state.anchor}.xy * scale);
    vec4 sides = vec4(texel, -texel) + ${edges / 2}.0;
    vec4 before = sides - vec4(fade & ${edges - 1});
    vec4 after = sides - vec4(fade & ${afterMask}) * ${afterUnit};
    vec4 least = min(vec4(before.xy, after.xy), vec4(before.zw, after.zw));
    return vec3(${limit("min(least.xz, least.yw)")}, dot(vec2(fade.xy & ${progressMask}), vec2(${progressUnit}, ${progressUnit / steps})));
}`;

/**
 * How much of a level shows at a point: 0 wherever its data has not arrived, rising smoothly from there. That edge is drawn
 * in by `margin`, in q, and by `apron`, in the level's samples. `level` is `$FirstLevel` or coarser. The last level of an
 * endless source has nothing to blend into, so it ends sharply.
 */
export const opacity = glsl`
float $Opacity(vec2 q, float away, float margin, float apron, float level) {
    float scale = clipmapPow2(-int(level));
    bool isInStack = level < ${state.depth};
    float inset = margin * scale + apron;
    vec3 fade = vec3(vec2(isInStack ? ${state.reach} - away * scale - inset : 1e9), 0.0);
    float shown = min(level + 1.0 - ${state.finest}, 1.0);
    if (level <= ${state.coarsestLate}) {
        vec3 late = ${fadeWithin((room) => room)}(q, int(level), scale);
        float steepness = max(${state.size} * ${1 / (bandsPerWindow * widestEdgeBand)}, 1.0);
        fade = isInStack ? vec3(min((late.xy - inset) * steepness, fade.xy), late.z) : fade;
        shown *= isInStack ? 1.0 : clamp(level + 1.0 - ${state.finestInPyramid}, 0.0, 1.0);
    }
    vec2 opacities = clamp(fade.xy * (level < ${state.coarsest} ? ${bandsPerWindow}.0 / ${state.size} : 1e6), 0.0, 1.0);
    return shown * (opacities.x + fade.z * (opacities.y - opacities.x));
}`;
