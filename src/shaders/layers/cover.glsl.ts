import { coverBits, mostSharpening } from "../../core/layers/coverSource.js";
import { maxLayers } from "../../core/layers/rules.js";
import { powerOfTwo } from "../arithmetic.glsl.js";
import { cellAt } from "../heights.glsl.js";
import { awayFromFocus, firstLevel, opacity } from "../opacity.glsl.js";
import { scope } from "../scope.js";
import { loadTexel, stackState } from "../stack.glsl.js";
import { state } from "../stackState.js";
import { addLayer, layersType } from "./weights.glsl.js";

const glsl = scope(stackState, layersType, addLayer, awayFromFocus, firstLevel, opacity, cellAt, loadTexel, powerOfTwo);

const { entry, layer, wholeShare } = coverBits;

/** A pixel's mean side, in samples. Unlike the level that is read, it goes on shrinking as the ground comes near. */
export const coverPixel = glsl`
float clipmapCoverPixel(vec2 point) {
    return max(sqrt(length(dFdx(point)) * length(dFdy(point))), 1e-9);
}`;

/** Steepens one layer's share about a half. The others, and what is uncovered, divide the rest as before. */
glsl`
ClipmapLayers clipmapSharpenLayer(ClipmapLayers found, float layer, float gain) {
    vec4 slot = vec4(equal(found.ids, vec4(layer)));
    float soft = dot(slot, found.weights);
    float sharp = clamp(0.5 + (soft - 0.5) * gain, 0.0, 1.0);
    float rest = (1.0 - sharp) / max(1.0 - soft, 1e-4);
    return ClipmapLayers(found.ids, slot * sharp + (1.0 - slot) * rest * found.weights, found.uncovered * rest);
}`;

/** The layers that splines, paint and splat maps lay at a point. Here `$` is the clipmap of the cover. */
export const coveringLayers = glsl`
ClipmapLayers $Covering(vec2 point, float wanted, float pixel, float isInUse) {
    ClipmapLayers found = ClipmapLayers(vec4(-1.0), vec4(0.0), 1.0);
    vec2 q = clamp(point, ${state.lowest}, ${state.highest});
    float away = $Away(q);
    float lod = min(wanted, ${state.coarsest});
    float unread = isInUse;
    float crisp = -1.0;
    float meanLevel = 0.0;
    for (float level = $FirstLevel(away, lod); level <= ${state.coarsest} && unread > 0.0; level++) {
        float share = unread * $Opacity(q, away, 0.0, 0.0, level) * min(level + 1.0 - lod, 1.0);
        int mip = int(level - ${state.depth});
        float side = ${state.size} * clipmapPow2(-max(mip, 0));
        vec4 cell = $Cell(q, int(level), mip, side);
        for (int corner = 0; corner < 4 && share > 0.0; corner++) {
            ivec2 offset = ivec2(corner & 1, corner >> 1);
            vec2 near = 1.0 - abs(clamp(cell.zw, 0.0, 1.0) - vec2(offset));
            float weight = share * near.x * near.y / ${wholeShare}.0;
            float stored = $Load(ivec2(cell.xy) + offset, int(side) - 1, int(level), mip).r;
            crisp = stored < 0.0 && crisp < 0.0 ? float(int(-stored) & ${maxLayers - 1}) : crisp;
            for (int entries = int(abs(stored)); entries > 0; entries >>= ${entry}) {
                found = clipmapAddLayer(found, entries & ${maxLayers - 1}, weight * float((entries >> ${layer}) & ${wholeShare}));
            }
        }
        meanLevel += share * level;
        unread -= share;
    }
    if (crisp >= 0.0) {
        // A share falls over two cells, which this narrows to a few pixels.
        return clipmapSharpenLayer(found, crisp, clamp(0.5 * exp2(meanLevel) / pixel, 1.0, ${mostSharpening}.0));
    }
    return found;
}`;
