import { powerOfTwo } from "./arithmetic.glsl.js";
import { blendLevels } from "./blendLevels.glsl.js";
import { scope } from "./scope.js";
import { loadTexel, stackState, toLevelUV } from "./stack.glsl.js";
import { state } from "./stackState.js";

// Heights are fetched texel by texel: that keeps every bit, and needs no filtering of float textures.

const glsl = scope(stackState, loadTexel, toLevelUV, powerOfTwo);

/**
 * The lowest texel of the cell that holds a point (xy), and the point's place in that cell (zw). `side` is that of the
 * level's layer or mip. A mip can be one sample short of the source's edge, where its last cell is continued.
 */
export const cellAt = glsl`
vec4 $Cell(vec2 q, int level, int mip, float side) {
    vec4 toTexel = $ToLevelUV(level, mip) * side;
    vec2 texel = q * toTexel.xy + toTexel.zw;
    // The nudge keeps a rounding error from adding a cell.
    vec2 last = min(ceil(${state.highest} * toTexel.xy + toTexel.zw - 1.001), mip < 0 ? 1e30 : side - 2.0);
    vec2 cell = max(min(floor(texel), last), floor(${state.lowest} * toTexel.xy + toTexel.zw + 0.5));
    return vec4(cell, texel - cell);
}`;

/**
 * Follows the two triangles of a cell, not a bilinear patch. A ring that reads a coarser level then lies exactly on that
 * level's own ring, so it can be switched off unseen. Most vertices lie on a sample, and need only that one.
 */
const levelHeight = glsl`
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
}`;

export const sampleHeight = blendLevels("$Sample", levelHeight);
