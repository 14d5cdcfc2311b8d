import { awayFromFocus, firstLevel, opacity } from "./opacity.glsl.js";
import { scope } from "./scope.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { stackState } from "./stack.glsl.js";
import { state } from "./stackState.js";

const glsl = scope(stackState, awayFromFocus, firstLevel, opacity);

/**
 * Makes the function `name(q, lod, footprint)`, which lays the levels from `lod` up over each other, each with its
 * opacity. `read(q, level, footprint)` gives one level's value, and may reach as far from q as `footprint.xy` does,
 * and `apron` samples farther than a filter.
 *
 * The result depends on nothing but q and `lod`, so two rings that meet at a vertex get the same bits for it. The loop is
 * tested at its end, where it costs no turn with nothing to do.
 */
export function blendLevels(name: string, read: IShaderFunction, apron = 0): IShaderFunction {
    return glsl`
vec4 ${name}(vec2 point, float wanted, vec3 footprint) {
    vec2 q = clamp(point, ${state.lowest}, ${state.highest});
    float away = $Away(q);
    float lod = min(wanted, ${state.coarsest});
    float margin = max(abs(footprint.x), abs(footprint.y));
    float level = $FirstLevel(away + margin, lod);
    vec4 sum = vec4(0.0);
    float uncovered = 1.0;
    do {
        float share = uncovered * $Opacity(q, away, margin, ${apron.toFixed(1)}, level) * min(level + 1.0 - lod, 1.0);
        if (share > 0.0) {
            sum += share * ${read}(q, int(level), footprint);
        }
        uncovered -= share;
        level++;
    } while (uncovered > 0.0 && level <= ${state.coarsest});
    return sum;
}`;
}
