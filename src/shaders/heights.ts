import { blendLevels } from "./blendLevels.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { loadTexel, state, toLevelUV } from "./stackState.js";

// Heights are fetched texel by texel: that keeps every bit, and needs no filtering of float textures.

/**
 * The lowest texel of the cell that holds a point (xy), and the point's place in that cell (zw). `side` is that of the
 * level's layer or mip. A mip can be one sample short of the source's edge, where its last cell is continued.
 */
export const cellAt: IShaderFunction = {
    name: "$Cell",
    needs: [toLevelUV],
    glsl: `
vec4 $Cell(vec2 q, int level, int mip, float side) {
    vec4 toTexel = $ToLevelUV(level, mip) * side;
    vec2 texel = q * toTexel.xy + toTexel.zw;
    // The nudge keeps a rounding error from adding a cell.
    vec2 last = min(ceil(${state.highest} * toTexel.xy + toTexel.zw - 1.001), mip < 0 ? 1e30 : side - 2.0);
    vec2 cell = max(min(floor(texel), last), floor(${state.lowest} * toTexel.xy + toTexel.zw + 0.5));
    return vec4(cell, texel - cell);
}`,
    wgsl: `
fn $Cell(q: vec2f, level: i32, mip: i32, side: f32) -> vec4f {
    let toTexel = $ToLevelUV(level, mip) * side;
    let texel = q * toTexel.xy + toTexel.zw;
    // The nudge keeps a rounding error from adding a cell.
    let last = min(ceil(${state.highest} * toTexel.xy + toTexel.zw - 1.001), vec2f(select(side - 2.0, 1e30, mip < 0)));
    let cell = max(min(floor(texel), last), floor(${state.lowest} * toTexel.xy + toTexel.zw + 0.5));
    return vec4f(cell, texel - cell);
}`,
};

/**
 * Follows the two triangles of a cell, not a bilinear patch. A ring that reads a coarser level then lies exactly on that
 * level's own ring, so it can be switched off unseen. Most vertices lie on a sample, and need only that one.
 */
const levelHeight: IShaderFunction = {
    name: "$LevelHeight",
    needs: [loadTexel, cellAt],
    glsl: `
vec4 $LevelHeight(vec2 q, int level, vec3 footprint) {
    int mip = level - int(${state.depth});
    float side = ${state.size} * clipmapPow2(-max(mip, 0));
    vec4 cell = $Cell(q, level, mip, side);
    ivec2 corner = ivec2(cell.xy);
    int last = int(side) - 1;
    float height = $Load(corner, last, level, mip).r;
    if (cell.zw != vec2(0.0)) {
        float middle = $Load(corner + (cell.z >= cell.w ? ivec2(1, 0) : ivec2(0, 1)), last, level, mip).r;
        float high = $Load(corner + 1, last, level, mip).r;
        height += max(cell.z, cell.w) * (middle - height) + min(cell.z, cell.w) * (high - middle);
    }
    return vec4(vec3(height), 1.0);
}`,
    wgsl: `
fn $LevelHeight(q: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let mip = level - i32(${state.depth});
    let side = ${state.size} * clipmapPow2(-max(mip, 0));
    let cell = $Cell(q, level, mip, side);
    let corner = vec2i(cell.xy);
    let last = i32(side) - 1;
    var height = $Load(corner, last, level, mip).r;
    if (any(cell.zw != vec2f(0.0))) {
        let middle = $Load(corner + select(vec2i(0, 1), vec2i(1, 0), cell.z >= cell.w), last, level, mip).r;
        let high = $Load(corner + 1, last, level, mip).r;
        height += max(cell.z, cell.w) * (middle - height) + min(cell.z, cell.w) * (high - middle);
    }
    return vec4f(vec3f(height), 1.0);
}`,
};

export const sampleHeight = blendLevels("$Sample", levelHeight);
