import { frame, ringFrame } from "./rings.js";
import type { IShaderFunction } from "./shaderFunction.js";
import { shortestWay, stackState, state } from "./stackState.js";

// All that shaders know of the ground's shape: it is a plane, with y up. A stage keeps the first function of each name,
// so another shape declares its own set ahead of these.

/** A world position's place on the map (xy), and its height over it (z), in world units. */
export const toMap: IShaderFunction = {
    name: "clipmapToMap",
    glsl: `vec3 clipmapToMap(vec3 point) { return point.xzy; }`,
    wgsl: `fn clipmapToMap(point: vec3f) -> vec3f { return point.xzy; }`,
};

/** The q under a world position. `$` is a clipmap. */
export const fromWorld: IShaderFunction = {
    name: "$FromWorld",
    needs: [shortestWay, toMap],
    glsl: `
vec2 $FromWorld(vec3 point) {
    return $ShortestWay((clipmapToMap(point).xy - ${state.worldAnchor}) * ${state.samplesPerUnit});
}`,
    wgsl: `
fn $FromWorld(point: vec3f) -> vec2f {
    return $ShortestWay((clipmapToMap(point).xy - ${state.worldAnchor}) * ${state.samplesPerUnit});
}`,
};

/** The world position of a source's height at q. `$` is the rings. */
export const toWorld: IShaderFunction = {
    name: "$WorldPosition",
    needs: [ringFrame],
    glsl: `
vec4 $WorldPosition(vec2 q, float height) {
    return vec4(vec3(q.x, height, q.y) * ${frame("scale")}.xyz + ${frame("anchor")}.xyz, 1.0);
}`,
    wgsl: `
fn $WorldPosition(q: vec2f, height: f32) -> vec4f {
    return vec4f(vec3f(q.x, height, q.y) * ${frame("scale")}.xyz + ${frame("anchor")}.xyz, 1.0);
}`,
};

/** The world's up at q. `$` is a clipmap. */
export const upAt: IShaderFunction = {
    name: "$Up",
    glsl: `vec3 $Up(vec2 q) { return vec3(0.0, 1.0, 0.0); }`,
    wgsl: `fn $Up(q: vec2f) -> vec3f { return vec3f(0.0, 1.0, 0.0); }`,
};

/** The world normal of a stored slope at q. `$` is the heights. */
export const toNormal: IShaderFunction = {
    name: "$ToNormal",
    needs: [stackState],
    glsl: `
vec4 $ToNormal(vec2 q, vec2 stored) {
    vec2 slope = stored * ${state.slopeScale};
    return vec4(normalize(vec3(-slope.x, 1.0, -slope.y)), 0.0);
}`,
    wgsl: `
fn $ToNormal(q: vec2f, stored: vec2f) -> vec4f {
    let slope = stored * ${state.slopeScale};
    return vec4f(normalize(vec3f(-slope.x, 1.0, -slope.y)), 0.0);
}`,
};
