import { defaultBlendEnd, defaultBlendStart } from "../core/arithmetic.js";
import { morphFactor, powerOfTwo, vertexMorph } from "./arithmetic.js";
import { ringCenter, ringIndex, ringPoint, ringRadius } from "./rings.js";
import type { IShaderFunction } from "./shaderFunction.js";

// The way back from a point to the triangle that the rings draw over it. `$` is the rings.

const blend = `${defaultBlendStart.toFixed(1)}, ${defaultBlendEnd.toFixed(1)}`;
const focus = `$State[${ringIndex.layout}].xy`;

/** A ring's vertex once it has morphed, in cells from `even` (xy), and its morph factor (z). */
const corner: IShaderFunction = {
    name: "$Corner",
    needs: [ringCenter, morphFactor, vertexMorph],
    glsl: `
vec3 $Corner(vec2 even, vec2 offset, float ring) {
    float factor = clipmapMorphFactor(even + offset, $Center(ring), ${ringRadius}, ${blend});
    return vec3(clipmapVertexMorph(offset, vec2(1.0), factor), factor);
}`,
    wgsl: `
fn $Corner(even: vec2f, offset: vec2f, ring: f32) -> vec3f {
    let factor = clipmapMorphFactor(even + offset, $Center(ring), ${ringRadius}, ${blend});
    return vec3f(clipmapVertexMorph(offset, vec2f(1.0), factor), factor);
}`,
};

/** Twice a triangle's area, which is positive where it runs counter-clockwise. */
const doubleArea: IShaderFunction = {
    name: "clipmapDoubleArea",
    glsl: `
float clipmapDoubleArea(vec2 a, vec2 b, vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}`,
    wgsl: `
fn clipmapDoubleArea(a: vec2f, b: vec2f, c: vec2f) -> f32 {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}`,
};

/** A point in the cells (xy) of the finest ring that covers it (z), given the finest that is switched on. */
const ringAt: IShaderFunction = {
    name: "$RingAt",
    needs: [ringCenter, powerOfTwo],
    glsl: `
vec3 $RingAt(vec2 q, float finest) {
    vec2 away = q - ${focus};
    float ring = max(finest, ceil(log2(max(max(abs(away.x), abs(away.y)) / (${ringRadius} + 3.0), 1.0))));
    vec2 fromMiddle = abs($Center(ring) + away * clipmapPow2(-int(ring)) - ${ringRadius} - 1.0);
    ring += step(${ringRadius} + 1.0, max(fromMiddle.x, fromMiddle.y));
    return vec3($Center(ring) + away * clipmapPow2(-int(ring)), ring);
}`,
    wgsl: `
fn $RingAt(q: vec2f, finest: f32) -> vec3f {
    let away = q - ${focus};
    var ring = max(finest, ceil(log2(max(max(abs(away.x), abs(away.y)) / (${ringRadius} + 3.0), 1.0))));
    let fromMiddle = abs($Center(ring) + away * clipmapPow2(-i32(ring)) - ${ringRadius} - 1.0);
    ring += step(${ringRadius} + 1.0, max(fromMiddle.x, fromMiddle.y));
    return vec3f($Center(ring) + away * clipmapPow2(-i32(ring)), ring);
}`,
};

/**
 * The corners of the triangle that is drawn over a point: each one's q (xy), and the level that its height is read at (z).
 *
 * A square of 2 × 2 cells keeps its outline and its diagonal as it morphs. Each half of it is a triangle between the three
 * vertices that slide, with three more around that.
 */
export const drawnTriangle: IShaderFunction = {
    name: "$Triangle",
    needs: [ringAt, corner, doubleArea, ringPoint],
    glsl: `
mat3 $Triangle(vec2 q, float finest) {
    vec3 cell = $RingAt(q, finest);
    vec2 even = 2.0 * floor(0.5 * cell.xy);
    vec2 point = cell.xy - even;
    float turn = point.x >= point.y ? 1.0 : -1.0;
    vec2 along = 0.5 + vec2(0.5, -0.5) * turn;
    vec3 a = $Corner(even, along, cell.z);
    vec3 b = $Corner(even, along + 1.0, cell.z);
    vec3 c = $Corner(even, vec2(1.0), cell.z);
    if (turn * clipmapDoubleArea(a.xy, b.xy, point) < 0.0) {
        c = $Corner(even, 2.0 * along, cell.z);
    } else if (turn * clipmapDoubleArea(b.xy, c.xy, point) <= 0.0) {
        a = $Corner(even, vec2(2.0), cell.z);
    } else if (turn * clipmapDoubleArea(c.xy, a.xy, point) < 0.0) {
        b = $Corner(even, vec2(0.0), cell.z);
    }
    return mat3(
        vec3($Point(even + a.xy, cell.z), cell.z + a.z),
        vec3($Point(even + b.xy, cell.z), cell.z + b.z),
        vec3($Point(even + c.xy, cell.z), cell.z + c.z));
}`,
    wgsl: `
fn $Triangle(q: vec2f, finest: f32) -> mat3x3f {
    let cell = $RingAt(q, finest);
    let even = 2.0 * floor(0.5 * cell.xy);
    let point = cell.xy - even;
    let turn = select(-1.0, 1.0, point.x >= point.y);
    let along = 0.5 + vec2f(0.5, -0.5) * turn;
    var a = $Corner(even, along, cell.z);
    var b = $Corner(even, along + 1.0, cell.z);
    var c = $Corner(even, vec2f(1.0), cell.z);
    if (turn * clipmapDoubleArea(a.xy, b.xy, point) < 0.0) {
        c = $Corner(even, 2.0 * along, cell.z);
    } else if (turn * clipmapDoubleArea(b.xy, c.xy, point) <= 0.0) {
        a = $Corner(even, vec2f(2.0), cell.z);
    } else if (turn * clipmapDoubleArea(c.xy, a.xy, point) < 0.0) {
        b = $Corner(even, vec2f(0.0), cell.z);
    }
    return mat3x3f(
        vec3f($Point(even + a.xy, cell.z), cell.z + a.z),
        vec3f($Point(even + b.xy, cell.z), cell.z + b.z),
        vec3f($Point(even + c.xy, cell.z), cell.z + c.z));
}`,
};

/** Each corner's weight at a point. A triangle that has collapsed has its corners close together, and takes their mean. */
export const cornerWeights: IShaderFunction = {
    name: "clipmapCornerWeights",
    needs: [doubleArea],
    glsl: `
vec3 clipmapCornerWeights(mat3 corners, vec2 q) {
    vec3 areas = abs(vec3(
        clipmapDoubleArea(q, corners[1].xy, corners[2].xy),
        clipmapDoubleArea(q, corners[2].xy, corners[0].xy),
        clipmapDoubleArea(q, corners[0].xy, corners[1].xy))) + 1e-12;
    return areas / (areas.x + areas.y + areas.z);
}`,
    wgsl: `
fn clipmapCornerWeights(corners: mat3x3f, q: vec2f) -> vec3f {
    let areas = abs(vec3f(
        clipmapDoubleArea(q, corners[1].xy, corners[2].xy),
        clipmapDoubleArea(q, corners[2].xy, corners[0].xy),
        clipmapDoubleArea(q, corners[0].xy, corners[1].xy))) + 1e-12;
    return areas / (areas.x + areas.y + areas.z);
}`,
};
