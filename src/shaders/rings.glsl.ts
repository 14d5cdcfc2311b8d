import { powerOfTwo } from "./arithmetic.glsl.js";
import { frame, ringFrameLength, ringIndex, ringState } from "./rings.js";
import { given, scope } from "./scope.js";
import { uniformArray } from "./shaderFunction.js";

export const ringFrame = uniformArray("$Frame", ringFrameLength);
/** What stands on the rings needs no pieces. `ringVertex` declares the whole, and `ringCenter` and `ringPoint` count on either. */
export const ringLayoutState = uniformArray("$State", ringIndex.pieces);

const glsl = scope(ringFrame, given(ringLayoutState), powerOfTwo);

const cornerOfLevel = `$State[${ringIndex.corners} + level]`;

/** The focus in a ring's cells. It is not snapped, so the morph never jumps. */
export const ringCenter = glsl`
vec2 $Center(float ring) {
    int level = int(ring);
    return (${ringState("layout")}.xy - ${cornerOfLevel}.zw) * clipmapPow2(-level) - ${cornerOfLevel}.xy;
}`;

/** From a ring's cells to q. Vertices beyond the ground's edge fold onto it. */
export const ringPoint = glsl`
vec2 $Point(vec2 cell, float ring) {
    int level = int(ring);
    vec2 q = (cell + ${cornerOfLevel}.xy) * clipmapPow2(level) + ${cornerOfLevel}.zw;
    return clamp(q, ${ringState("extent")}.xy, ${ringState("extent")}.zw);
}`;

export const ringUV = glsl`
vec2 $UV(vec2 q) {
    return (q + ${frame("uv")}.zw) / ${frame("uv")}.xy;
}`;

/** The finest level that does not shimmer at a clip-space w. From depth, because derivatives jump between triangles. */
export const ringLevelAt = glsl`
float $LevelAt(float depth) {
    return ${frame("anchor")}.w + log2(max(depth, 1e-9));
}`;

/** The same for this pixel. */
export const ringPixelLevel = glsl`
float $PixelLevel() {
    return $LevelAt(1.0 / gl_FragCoord.w);
}`;

/** The coarsest level of the heights that lacks something which this pass may see, or −1. */
export const ringLateLevel = glsl`
float $LateLevel() {
    return ${frame("scale")}.w;
}`;
