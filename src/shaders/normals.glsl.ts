import { slopeApron } from "../core/slopeStack.js";
import { powerOfTwo } from "./arithmetic.glsl.js";
import { blendLevels } from "./blendLevels.glsl.js";
import { toNormal } from "./mapping.glsl.js";
import { awayFromFocus, firstLevel, opacity } from "./opacity.glsl.js";
import { scope } from "./scope.js";
import { texture } from "./shaderFunction.js";
import { anchorTurn, packedLayer, stackState, withinEdges } from "./stack.glsl.js";
import { state } from "./stackState.js";

const slopes = texture("$Slopes", "2d_array", true);
const glsl = scope(
    stackState,
    slopes,
    anchorTurn,
    packedLayer,
    withinEdges,
    powerOfTwo,
    awayFromFocus,
    firstLevel,
    opacity,
    toNormal,
);

/** One filtered read of the `SlopeStack`. */
const levelSlope = glsl`
vec4 $LevelSlope(vec2 q, int level, vec3 footprint) {
    float scale = clipmapPow2(-level) / ${state.size};
    return textureLod($Slopes, vec3($WithinEdges(q, level) * scale + $Turn(scale), $Layer(level)), 0.0);
}`;

const blendedSlope = blendLevels("$Slope", levelSlope, slopeApron);

/** The ground's normal in world space, at any point, from the levels that have arrived within `margin` of it. */
export const heightNormal = glsl`
vec4 $Normal(vec2 q, float lod, float margin) {
    return $ToNormal(q, ${blendedSlope}(q, lod, vec3(margin)).xy);
}`;

/** How far, in q, the triangles around a vertex reach: two cells of its ring. `lod` is the level of its height. */
export const triangleReach = glsl`
float $TriangleReach(float lod) {
    return exp2(max(lod, ${state.finest}) + 1.0);
}`;

/**
 * For a vertex, the level from `wanted` up that the pixels around it take their normals from: the mean of the levels that
 * show. That level and every coarser one can be read within `margin`, so any mix of a triangle's three levels can be too.
 * Levels above `late` lack nothing that the pass sees.
 */
export const shadingLevel = glsl`
float $ShadingLevel(vec2 q, float wanted, float margin, float late) {
    float away = $Away(q);
    float first = $FirstLevel(away + margin, 0.0);
    float level = max(first, late);
    float mean = level + 1.0;
    float shown = 1.0;
    do {
        shown = min(shown, $Opacity(q, away, margin, ${slopeApron}, level));
        mean += shown * (level - mean);
        level--;
    } while (level >= first);
    return min(max(mean, wanted), ${state.coarsest});
}`;

/** Interpolation does not keep a whole number whole. A share this small is not worth a read. */
const leastShare = 1 / 256;

/** The ground's normal in world space, from the `$ShadingLevel` that a pixel's vertices have chosen. */
export const chosenNormal = glsl`
vec4 $ChosenNormal(vec2 q, float lod) {
    float level = floor(lod + ${leastShare});
    vec2 slope = $LevelSlope(q, int(level), vec3(0.0)).xy;
    if (lod - level > ${leastShare}) {
        slope += (lod - level) * ($LevelSlope(q, int(level) + 1, vec3(0.0)).xy - slope);
    }
    return $ToNormal(q, slope);
}`;
