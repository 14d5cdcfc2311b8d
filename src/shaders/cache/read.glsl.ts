import { powerOfTwo } from "../arithmetic.glsl.js";
import { blendLevels } from "../blendLevels.glsl.js";
import { scope } from "../scope.js";
import { texture } from "../shaderFunction.js";
import { anchorTurn, packedLayer, stackState, withinEdges } from "../stack.glsl.js";
import { state } from "../stackState.js";

export const cacheTexture = texture("$Stack", "2d_array", true);

const glsl = scope(stackState, cacheTexture, anchorTurn, packedLayer, withinEdges, powerOfTwo);

/** As for imagery, but a level that is coarser than the footprint wants takes only the taps that its texels tell apart. */
const levelAverage = glsl`
vec4 $LevelAverage(vec2 q, int level, vec3 footprint) {
    float scale = clipmapPow2(-level) / ${state.size};
    float taps = min(footprint.z, floor(2.0 * length(footprint.xy) * clipmapPow2(-level) + 1.5));
    vec2 reach = footprint.xy * step(2.0, taps);
    vec2 at = $WithinEdges(q - reach, level);
    vec2 stride = ($WithinEdges(q + reach, level) - at) * scale / max(taps - 1.0, 1.0);
    at = at * scale + $Turn(scale);
    vec4 sum = vec4(0.0);
    float left = taps;
    do {
        sum += textureLod($Stack, vec3(at, $Layer(level)), 0.0);
        at += stride;
        left--;
    } while (left > 0.0);
    return sum / taps;
}`;

export const sampleCache = blendLevels("$Sample", levelAverage);
