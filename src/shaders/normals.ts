import { slopeApron } from "../core/slopeStack.js";
import { powerOfTwo } from "./arithmetic.js";
import { blendLevels } from "./blendLevels.js";
import { toNormal } from "./mapping.js";
import { awayFromFocus, firstLevel, opacity } from "./opacity.js";
import { texture, type IShaderFunction } from "./shaderFunction.js";
import { anchorTurn, stackState, state, withinEdges } from "./stackState.js";

/** One filtered read of the `SlopeStack`. The sampler clamps a level to the last layer, where that level has its place. */
const levelSlope: IShaderFunction = {
    name: "$LevelSlope",
    needs: [texture("$Slopes", "2d_array", true), anchorTurn, withinEdges, powerOfTwo],
    glsl: `
vec4 $LevelSlope(vec2 q, int level, vec3 footprint) {
    float scale = clipmapPow2(-level) / ${state.size};
    return textureLod($Slopes, vec3($WithinEdges(q, level) * scale + $Turn(scale), level), 0.0);
}`,
    wgsl: `
fn $LevelSlope(q: vec2f, level: i32, footprint: vec3f) -> vec4f {
    let scale = clipmapPow2(-level) / ${state.size};
    return textureSampleLevel($Slopes, $SlopesSampler, $WithinEdges(q, level) * scale + $Turn(scale), level, 0.0);
}`,
};

/** The ground's normal in world space, at any point, from the levels that have arrived within `margin` of it. */
export const heightNormal: IShaderFunction = {
    name: "$Normal",
    needs: [blendLevels("$Slope", levelSlope, slopeApron), toNormal],
    glsl: `
vec4 $Normal(vec2 q, float lod, float margin) {
    return $ToNormal(q, $Slope(q, lod, vec3(margin)).xy);
}`,
    wgsl: `
fn $Normal(q: vec2f, lod: f32, margin: f32) -> vec4f {
    return $ToNormal(q, $Slope(q, lod, vec3f(margin)).xy);
}`,
};

/** How far, in q, the triangles around a vertex reach: two cells of its ring. `lod` is the level of its height. */
export const triangleReach: IShaderFunction = {
    name: "$TriangleReach",
    needs: [stackState],
    glsl: `float $TriangleReach(float lod) { return exp2(max(lod, ${state.finest}) + 1.0); }`,
    wgsl: `fn $TriangleReach(lod: f32) -> f32 { return exp2(max(lod, ${state.finest}) + 1.0); }`,
};

/**
 * For a vertex, the level from `wanted` up that the pixels around it take their normals from: the mean of the levels that
 * show. That level and every coarser one can be read within `margin`, so any mix of a triangle's three levels can be too.
 */
export const shadingLevel: IShaderFunction = {
    name: "$ShadingLevel",
    needs: [awayFromFocus, firstLevel, opacity],
    glsl: `
float $ShadingLevel(vec2 q, float wanted, float margin) {
    float away = $Away(q);
    float first = $FirstLevel(away + margin, 0.0);
    float level = max(first, ${state.coarsestLate});
    float mean = level + 1.0;
    float shown = 1.0;
    do {
        shown = min(shown, $Opacity(q, away, margin, ${slopeApron}, level));
        mean += shown * (level - mean);
    } while (--level >= first);
    return min(max(mean, wanted), ${state.coarsest});
}`,
    wgsl: `
fn $ShadingLevel(q: vec2f, wanted: f32, margin: f32) -> f32 {
    let away = $Away(q);
    let first = $FirstLevel(away + margin, 0.0);
    var level = max(first, ${state.coarsestLate});
    var mean = level + 1.0;
    var shown = 1.0;
    loop {
        shown = min(shown, $Opacity(q, away, margin, ${slopeApron}, level));
        mean += shown * (level - mean);
        level -= 1.0;
        if (!(level >= first)) { break; }
    }
    return min(max(mean, wanted), ${state.coarsest});
}`,
};

/** Interpolation does not keep a whole number whole. A share this small is not worth a read. */
const leastShare = 1 / 256;

/** The ground's normal in world space, from the `$ShadingLevel` that a pixel's vertices have chosen. */
export const chosenNormal: IShaderFunction = {
    name: "$ChosenNormal",
    needs: [levelSlope, toNormal],
    glsl: `
vec4 $ChosenNormal(vec2 q, float lod) {
    float level = floor(lod + ${leastShare});
    vec2 slope = $LevelSlope(q, int(level), vec3(0.0)).xy;
    if (lod - level > ${leastShare}) {
        slope += (lod - level) * ($LevelSlope(q, int(level) + 1, vec3(0.0)).xy - slope);
    }
    return $ToNormal(q, slope);
}`,
    wgsl: `
fn $ChosenNormal(q: vec2f, lod: f32) -> vec4f {
    let level = floor(lod + ${leastShare});
    var slope = $LevelSlope(q, i32(level), vec3f(0.0)).xy;
    if (lod - level > ${leastShare}) {
        slope += (lod - level) * ($LevelSlope(q, i32(level) + 1, vec3f(0.0)).xy - slope);
    }
    return $ToNormal(q, slope);
}`,
};
