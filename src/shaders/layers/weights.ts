import { coverBits } from "../../core/layers/coverSource.js";
import { fray, maxLayers, ruleBins } from "../../core/layers/rules.js";
import { cellAt } from "../heights.js";
import { toMap } from "../mapping.js";
import { awayFromFocus, firstLevel, opacity } from "../opacity.js";
import type { IShaderFunction } from "../shaderFunction.js";
import { loadTexel, state } from "../stackState.js";
import { layerState, tableEntry, tableRow } from "./state.js";

const layersType: IShaderFunction = {
    name: "ClipmapLayers",
    glsl: `
struct ClipmapLayers {
    vec4 ids;
    vec4 weights;
    float uncovered;
};`,
    wgsl: `
struct ClipmapLayers {
    ids: vec4f,
    weights: vec4f,
    uncovered: f32,
};`,
};

/** Keeps the four strongest layers. A fifth takes the place of the weakest, if it is stronger. */
const addLayer: IShaderFunction = {
    name: "clipmapAddLayer",
    needs: [layersType],
    glsl: `
void clipmapAddLayer(inout ClipmapLayers found, int layer, float weight) {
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
}`,
    wgsl: `
fn clipmapAddLayer(found: ptr<function, ClipmapLayers>, layer: i32, weight: f32) {
    let ids = (*found).ids;
    var weights = (*found).weights;
    (*found).uncovered -= weight;
    var slot = vec4f(ids == vec4f(f32(layer)));
    let least = min(min(weights.x, weights.y), min(weights.z, weights.w));
    if (all(slot == vec4f(0.0)) && weight > least) {
        slot = step(weights, vec4f(least));
        slot *= 1.0 - min(vec4f(0.0, slot.x, slot.x + slot.y, slot.x + slot.y + slot.z), vec4f(1.0));
        (*found).ids += slot * (f32(layer) - ids);
        weights *= 1.0 - slot;
    }
    (*found).weights = weights + slot * weight;
}`,
};

const { entry, layer, wholeShare } = coverBits;

/** The layers that paint and splat maps lay at a point. Here `$` is the clipmap of the cover. */
export const coveringLayers: IShaderFunction = {
    name: "$Covering",
    needs: [addLayer, awayFromFocus, firstLevel, opacity, cellAt, loadTexel],
    glsl: `
ClipmapLayers $Covering(vec2 point, float wanted, float isInUse) {
    ClipmapLayers found = ClipmapLayers(vec4(-1.0), vec4(0.0), 1.0);
    vec2 q = clamp(point, ${state.lowest}, ${state.highest});
    float away = $Away(q);
    float lod = min(wanted, ${state.coarsest});
    float unread = isInUse;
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
            for (int entries = int(stored); entries > 0; entries >>= ${entry}) {
                clipmapAddLayer(found, entries & ${maxLayers - 1}, weight * float((entries >> ${layer}) & ${wholeShare}));
            }
        }
        unread -= share;
    }
    return found;
}`,
    wgsl: `
fn $Covering(point: vec2f, wanted: f32, isInUse: f32) -> ClipmapLayers {
    var found = ClipmapLayers(vec4f(-1.0), vec4f(0.0), 1.0);
    let q = clamp(point, ${state.lowest}, ${state.highest});
    let away = $Away(q);
    let lod = min(wanted, ${state.coarsest});
    var unread = isInUse;
    for (var level = $FirstLevel(away, lod); level <= ${state.coarsest} && unread > 0.0; level += 1.0) {
        let share = unread * $Opacity(q, away, 0.0, 0.0, level) * min(level + 1.0 - lod, 1.0);
        let mip = i32(level - ${state.depth});
        let side = ${state.size} * clipmapPow2(-max(mip, 0));
        let cell = $Cell(q, i32(level), mip, side);
        for (var corner = 0; corner < 4 && share > 0.0; corner++) {
            let offset = vec2i(corner & 1, corner >> 1u);
            let near = 1.0 - abs(clamp(cell.zw, vec2f(0.0), vec2f(1.0)) - vec2f(offset));
            let weight = share * near.x * near.y / ${wholeShare}.0;
            let stored = $Load(vec2i(cell.xy) + offset, i32(side) - 1, i32(level), mip).r;
            for (var entries = i32(stored); entries > 0; entries >>= ${entry}u) {
                clipmapAddLayer(&found, entries & ${maxLayers - 1}, weight * f32((entries >> ${layer}u) & ${wholeShare}));
            }
        }
        unread -= share;
    }
    return found;
}`,
};

/** Shares what is still uncovered among the layers whose rules hold; the twin of `LayerRules.addShares`. */
export const ruledLayers: IShaderFunction = {
    name: "$Ruled",
    needs: [addLayer, tableEntry, toMap],
    glsl: `
ClipmapLayers $Ruled(ClipmapLayers found, vec3 point, vec3 up, vec3 normal, vec3 noise) {
    vec4 toHeight = ${layerState("height")};
    float height = clipmapToMap(point).z * toHeight.x + toHeight.y;
    float slope = degrees(atan(length(cross(normal, up)), abs(dot(normal, up))));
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
        clipmapAddLayer(found, layer, found.uncovered * share);
    }
    clipmapAddLayer(found, 0, max(found.uncovered, 0.0));
    return ClipmapLayers(max(found.ids, 0.0), found.weights / dot(found.weights, vec4(1.0)), 0.0);
}`,
    wgsl: `
fn $Ruled(covering: ClipmapLayers, point: vec3f, up: vec3f, normal: vec3f, noise: vec3f) -> ClipmapLayers {
    var found = covering;
    let toHeight = ${layerState("height")};
    let height = clipmapToMap(point).z * toHeight.x + toHeight.y;
    let slope = degrees(atan2(length(cross(normal, up)), abs(dot(normal, up))));
    let bins = vec2f(height * toHeight.z + toHeight.w, slope * ${ruleBins}.0 / 90.0);
    let bin = vec2i(clamp(bins, vec2f(0.0), vec2f(${ruleBins - 1}.0)));
    let halves = vec2u($Entry(bin.x, ${tableRow.masks}).xy) & vec2u($Entry(bin.y, ${tableRow.masks}).zw);
    for (var mask = halves.x | (halves.y << 16u); mask != 0u && found.uncovered > 0.001; mask &= mask - 1u) {
        let layer = ${maxLayers - 1} - i32(firstTrailingBit(mask));
        let high = $Entry(layer, ${tableRow.heightRamp});
        let steep = $Entry(layer, ${tableRow.slopeRamp});
        let sides = clamp(vec4f(high.xz * height + high.yw, steep.xz * slope + steep.yw), vec4f(0.0), vec4f(1.0));
        var share = min(sides.x, sides.y) * min(sides.z, sides.w);
        share = clamp(share + ${fray}.0 * noise[layer % 3] * share * (1.0 - share), 0.0, 1.0);
        clipmapAddLayer(&found, layer, found.uncovered * share);
    }
    clipmapAddLayer(&found, 0, max(found.uncovered, 0.0));
    return ClipmapLayers(max(found.ids, vec4f(0.0)), found.weights / dot(found.weights, vec4f(1.0)), 0.0);
}`,
};
