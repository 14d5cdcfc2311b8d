import type { IShaderFunction } from "./shaderFunction.js";
import { state, toTexel } from "./stackState.js";

const sampleType: IShaderFunction = {
    name: "ClipmapSample",
    glsl: `
struct ClipmapSample {
    vec4 value;
    float level;
};`,
    wgsl: `
struct ClipmapSample {
    value: vec4f,
    level: f32,
};`,
};

const inside: IShaderFunction = {
    name: "clipmapInside",
    glsl: `
float clipmapInside(vec4 rectangle, vec2 texel, float perBand) {
    vec2 room = min(texel - rectangle.xy, rectangle.zw - texel);
    return clamp(min(room.x, room.y) * perBand, 0.0, 1.0);
}`,
    wgsl: `
fn clipmapInside(rectangle: vec4f, texel: vec2f, perBand: f32) -> f32 {
    let room = min(texel - rectangle.xy, rectangle.zw - texel);
    return clamp(min(room.x, room.y) * perBand, 0.0, 1.0);
}`,
};

/** How much of a level shows at a texel: 0 wherever its data has not arrived, rising smoothly from there. */
export const opacity: IShaderFunction = {
    name: "$Opacity",
    needs: [inside],
    glsl: `
float $Opacity(vec2 texel, int level) {
    float switchedOn = clamp(float(level + 1) - ${state.finest}, 0.0, 1.0);
    if (level >= int(${state.depth})) {
        return switchedOn * clamp(float(level + 1) - ${state.finestInPyramid}, 0.0, 1.0);
    }
    vec4 entry = ${state.levelEntry};
    float before = clipmapInside(${state.fadingOut}, texel, entry.w);
    return switchedOn * (before + entry.z * (clipmapInside(${state.fadingIn}, texel, entry.w) - before));
}`,
    wgsl: `
fn $Opacity(texel: vec2f, level: i32) -> f32 {
    let switchedOn = clamp(f32(level + 1) - ${state.finest}, 0.0, 1.0);
    if (level >= i32(${state.depth})) {
        return switchedOn * clamp(f32(level + 1) - ${state.finestInPyramid}, 0.0, 1.0);
    }
    let entry = ${state.levelEntry};
    let before = clipmapInside(${state.fadingOut}, texel, entry.w);
    return switchedOn * (before + entry.z * (clipmapInside(${state.fadingIn}, texel, entry.w) - before));
}`,
};

/**
 * Makes the function `name(q, lod, footprint)`, which lays the levels from `lod` up over each other, each with its
 * opacity. `read(texel, level, footprint)` gives one level's value.
 *
 * The result depends on nothing but q and `lod`, so two rings that meet at a vertex get the same bits for it.
 */
export function blendLevels(name: string, read: IShaderFunction): IShaderFunction {
    return {
        name,
        needs: [sampleType, toTexel, opacity, read],
        glsl: `
ClipmapSample ${name}(vec2 point, float wanted, vec3 footprint) {
    vec2 q = clamp(point, ${state.lowest}, ${state.highest});
    float lod = clamp(wanted, floor(${state.finest}), ${state.coarsest});
    ClipmapSample result = ClipmapSample(vec4(0.0), 0.0);
    float uncovered = 1.0;
    for (int level = int(lod); level <= int(${state.coarsest}) && uncovered > 0.0; level++) {
        vec2 texel = $Texel(q, level);
        float share = uncovered * $Opacity(texel, level) * min(float(level + 1) - lod, 1.0);
        if (share > 0.0) {
            result.value += share * ${read.name}(texel, level, footprint);
            result.level += share * float(level);
            uncovered -= share;
        }
    }
    return result;
}`,
        wgsl: `
fn ${name}(point: vec2f, wanted: f32, footprint: vec3f) -> ClipmapSample {
    let q = clamp(point, ${state.lowest}, ${state.highest});
    let lod = clamp(wanted, floor(${state.finest}), ${state.coarsest});
    var result = ClipmapSample(vec4f(0.0), 0.0);
    var uncovered = 1.0;
    for (var level = i32(lod); level <= i32(${state.coarsest}) && uncovered > 0.0; level++) {
        let texel = $Texel(q, level);
        let share = uncovered * $Opacity(texel, level) * min(f32(level + 1) - lod, 1.0);
        if (share > 0.0) {
            result.value += share * ${read.name}(texel, level, footprint);
            result.level += share * f32(level);
            uncovered -= share;
        }
    }
    return result;
}`,
    };
}
