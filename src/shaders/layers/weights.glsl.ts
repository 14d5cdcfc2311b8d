import { fray, maxLayers, ruleBins } from "../../core/layers/rules.js";
import { scope } from "../scope.js";
import { layerUniforms, tableEntry } from "./pattern.glsl.js";
import { layerState, tableRow } from "./state.js";

const glsl = scope(layerUniforms, tableEntry);

export const layersType = glsl`
struct ClipmapLayers {
    vec4 ids;
    vec4 weights;
    float uncovered;
};`;

/** Keeps the four strongest layers. A fifth takes the place of the weakest, if it is stronger. */
export const addLayer = glsl`
ClipmapLayers clipmapAddLayer(ClipmapLayers found, int layer, float weight) {
    found.uncovered -= weight;
    vec4 slot = vec4(equal(found.ids, vec4(layer)));
    float least = min(min(found.weights.x, found.weights.y), min(found.weights.z, found.weights.w));
    if (slot == vec4(0.0) && weight > least) {
        slot = step(found.weights, vec4(least));
        slot *= 1.0 - min(vec4(0.0, slot.x, slot.x + slot.y, slot.x + slot.y + slot.z), 1.0);
        found.ids += slot * (float(layer) - found.ids);
        found.weights *= 1.0 - slot;
    }
    found.weights += slot * weight;
    return found;
}`;

/** Shares what is still uncovered among the layers whose rules hold; the twin of `LayerRules.addShares`. `normal` has y up. */
export const ruledLayers = glsl`
ClipmapLayers $Ruled(ClipmapLayers found, float altitude, vec3 normal, vec3 noise) {
    vec4 toHeight = ${layerState("height")};
    float height = altitude * toHeight.x + toHeight.y;
    float slope = degrees(atan(length(normal.xz), abs(normal.y)));
    vec2 bins = vec2(height * toHeight.z + toHeight.w, slope * ${ruleBins}.0 / 90.0);
    ivec2 bin = ivec2(clamp(bins, 0.0, ${ruleBins - 1}.0));
    uvec2 halves = uvec2($Entry(bin.x, ${tableRow.masks}).xy) & uvec2($Entry(bin.y, ${tableRow.masks}).zw);
    for (uint mask = halves.x | (halves.y << 16); mask != 0u && found.uncovered > 0.001; mask &= mask - 1u) {
        // The exponent of the lowest bit that is set.
        int layer = ${maxLayers - 1 + 127} - (floatBitsToInt(float(mask & ~(mask - 1u))) >> 23);
        vec4 high = $Entry(layer, ${tableRow.heightRamp});
        vec4 steep = $Entry(layer, ${tableRow.slopeRamp});
        vec4 sides = clamp(vec4(high.xz * height + high.yw, steep.xz * slope + steep.yw), 0.0, 1.0);
        float share = min(sides.x, sides.y) * min(sides.z, sides.w);
        share = clamp(share + ${fray}.0 * noise[layer % 3] * share * (1.0 - share), 0.0, 1.0);
        found = clipmapAddLayer(found, layer, found.uncovered * share);
    }
    found = clipmapAddLayer(found, 0, max(found.uncovered, 0.0));
    return ClipmapLayers(max(found.ids, 0.0), found.weights / dot(found.weights, vec4(1.0)), 0.0);
}`;
