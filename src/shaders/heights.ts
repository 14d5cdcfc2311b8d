import { blendLevels } from "./blendLevels.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { levelExtent, loadTexel, state } from "./stackState.js";

// Heights are fetched texel by texel: that keeps every bit, and needs no filtering of float textures.

/** The first and last sample of a level. A mip can be one sample short of the source's edge; its slope continues. */
export const sampleRange: IShaderFunction = {
    name: "$SampleRange",
    needs: [levelExtent],
    glsl: `
vec4 $SampleRange(int level) {
    vec4 extent = $Extent(level);
    int mip = level - int(${state.depth});
    return mip < 0 ? extent : min(extent, vec4(${state.size} * clipmapPow2(-mip) - 1.0));
}`,
    wgsl: `
fn $SampleRange(level: i32) -> vec4f {
    let extent = $Extent(level);
    let mip = level - i32(${state.depth});
    return select(min(extent, vec4f(${state.size} * clipmapPow2(-mip) - 1.0)), extent, mip < 0);
}`,
};

/**
 * Follows the two triangles of a cell, not a bilinear patch. A ring that reads a coarser level then lies exactly on that
 * level's own ring, so it can be switched off unseen. Most vertices lie on a sample, and need only that one.
 */
const levelHeight: IShaderFunction = {
    name: "$LevelHeight",
    needs: [loadTexel, sampleRange],
    glsl: `
vec4 $LevelHeight(vec2 texel, int level, vec3 footprint) {
    vec4 range = $SampleRange(level);
    vec2 cell = clamp(floor(texel), range.xy, range.zw - 1.0);
    vec2 part = texel - cell;
    float low = $Load(cell.x, cell.y, level).r;
    if (part == vec2(0.0)) {
        return vec4(vec3(low), 1.0);
    }
    float alongX = step(part.y, part.x);
    float side = $Load(cell.x + alongX, cell.y + 1.0 - alongX, level).r;
    float high = $Load(cell.x + 1.0, cell.y + 1.0, level).r;
    float height = low + max(part.x, part.y) * (side - low) + min(part.x, part.y) * (high - side);
    return vec4(vec3(height), 1.0);
}`,
    wgsl: `
fn $LevelHeight(texel: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let range = $SampleRange(level);
    let cell = clamp(floor(texel), range.xy, range.zw - 1.0);
    let part = texel - cell;
    let low = $Load(cell.x, cell.y, level).r;
    if (all(part == vec2f(0.0))) {
        return vec4f(vec3f(low), 1.0);
    }
    let alongX = step(part.y, part.x);
    let side = $Load(cell.x + alongX, cell.y + 1.0 - alongX, level).r;
    let high = $Load(cell.x + 1.0, cell.y + 1.0, level).r;
    let height = low + max(part.x, part.y) * (side - low) + min(part.x, part.y) * (high - side);
    return vec4f(vec3f(height), 1.0);
}`,
};

const loadRow: IShaderFunction = {
    name: "$LoadRow",
    needs: [loadTexel],
    glsl: `
vec3 $LoadRow(vec3 x, float y, int level) {
    return vec3($Load(x.x, y, level).r, $Load(x.y, y, level).r, $Load(x.z, y, level).r);
}`,
    wgsl: `
fn $LoadRow(x: vec3f, y: f32, level: i32) -> vec3f {
    return vec3f($Load(x.x, y, level).r, $Load(x.y, y, level).r, $Load(x.z, y, level).r);
}`,
};

/** The gradient of a quadratic B-spline, in height per sample of level 0: the fewest taps that leave no facets. */
const levelSlope: IShaderFunction = {
    name: "$LevelSlope",
    needs: [loadRow, sampleRange],
    glsl: `
vec4 $LevelSlope(vec2 texel, int level, vec3 footprint) {
    vec4 range = $SampleRange(level);
    vec2 point = clamp(texel, range.xy + 0.5, range.zw - 0.5) + 0.5;
    vec2 middle = floor(point);
    vec2 last = min(middle + 1.0, range.zw);
    vec2 f = point - middle;
    vec2 g = 1.0 - f;
    vec3 columns = vec3(middle.x - 1.0, middle.x, last.x);
    vec3 row = $LoadRow(columns, middle.y, level);
    vec3 below = row - $LoadRow(columns, middle.y - 1.0, level);
    vec3 above = $LoadRow(columns, last.y, level) - row;
    vec3 smoothed = row - row.y + 0.5 * (f.y * f.y * above - g.y * g.y * below);
    float alongX = dot(smoothed, vec3(-g.x, g.x - f.x, f.x));
    float alongY = dot(g.y * below + f.y * above, vec3(0.5 * g.x * g.x, 0.5 + f.x * g.x, 0.5 * f.x * f.x));
    return vec4(vec2(alongX, alongY) * clipmapPow2(-level), 0.0, 1.0);
}`,
    wgsl: `
fn $LevelSlope(texel: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let range = $SampleRange(level);
    let point = clamp(texel, range.xy + 0.5, range.zw - 0.5) + 0.5;
    let middle = floor(point);
    let last = min(middle + 1.0, range.zw);
    let f = point - middle;
    let g = 1.0 - f;
    let columns = vec3f(middle.x - 1.0, middle.x, last.x);
    let row = $LoadRow(columns, middle.y, level);
    let below = row - $LoadRow(columns, middle.y - 1.0, level);
    let above = $LoadRow(columns, last.y, level) - row;
    let smoothed = row - row.y + 0.5 * (f.y * f.y * above - g.y * g.y * below);
    let alongX = dot(smoothed, vec3f(-g.x, g.x - f.x, f.x));
    let alongY = dot(g.y * below + f.y * above, vec3f(0.5 * g.x * g.x, 0.5 + f.x * g.x, 0.5 * f.x * f.x));
    return vec4f(vec2f(alongX, alongY) * clipmapPow2(-level), 0.0, 1.0);
}`,
};

export const sampleHeight = blendLevels("$Sample", levelHeight);

const sampleSlope = blendLevels("$Slope", levelSlope);

/** The ground's normal in world space. */
export const heightNormal: IShaderFunction = {
    name: "$Normal",
    needs: [sampleSlope],
    glsl: `
vec4 $Normal(vec2 q, float lod) {
    vec2 slope = $Slope(q, lod, vec3(0.0)).value.xy * ${state.samplesPerUnit} * ${state.heightScale};
    return vec4(normalize(vec3(-slope.x, 1.0, -slope.y)), 0.0);
}`,
    wgsl: `
fn $Normal(q: vec2f, lod: f32) -> vec4f {
    let slope = $Slope(q, lod, vec3f(0.0)).value.xy * ${state.samplesPerUnit} * ${state.heightScale};
    return vec4f(normalize(vec3f(-slope.x, 1.0, -slope.y)), 0.0);
}`,
};
