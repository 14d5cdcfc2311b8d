import { maxDepth } from "../core/stackLayout.js";
import { powerOfTwo } from "./arithmetic.js";
import type { IShaderFunction } from "./shaderFunction.js";

// Shaders address a clipmap by `q`: samples of level 0, counted from an anchor near the focus, which keeps float32
// exact in a world of any size. A `texel` is the same point in one level's layer or mip, before it wraps around.

/** The index of each vector in a clipmap's `$State` array. */
export const stateIndex = {
    /** Samples in a unit of uv (xy), and the anchor in those samples (zw). */
    uv: 0,
    /** The source's lowest (xy) and highest (zw) q. */
    extent: 1,
    /** The scale (xy) and offset (zw) from q to a texel of the pyramid's finest level. */
    pyramid: 2,
    /** The stack's size, its depth, the coarsest level, and the margin. */
    layout: 3,
    /** The finest level that shows, the finest of the pyramid that does, and the most anisotropic taps. */
    detail: 4,
    /** The anchor's world x and z (xy), and samples in a world unit (zw). */
    world: 5,
    /** The focus in uv (xy), and whether each axis wraps (zw). */
    center: 6,
    /** World units in a unit of height (x). */
    height: 7,
    /**
     * Three vectors for each level of the stack: the anchor's texel (xy), the fade's progress (z) and one over the blend
     * band (w); the rectangle that fades out; the rectangle that fades in.
     */
    levels: 8,
} as const;

export const vectorsPerLevel = 3;
export const stateLength = stateIndex.levels + vectorsPerLevel * maxDepth;

const vector = (name: keyof typeof stateIndex): string => `$State[${stateIndex[name]}]`;

/** Expressions that read the state, in either language. */
export const state = {
    virtualSize: `${vector("uv")}.xy`,
    uvAnchor: `${vector("uv")}.zw`,
    lowest: `${vector("extent")}.xy`,
    highest: `${vector("extent")}.zw`,
    pyramidScale: `${vector("pyramid")}.xy`,
    pyramidOffset: `${vector("pyramid")}.zw`,
    size: `${vector("layout")}.x`,
    depth: `${vector("layout")}.y`,
    coarsest: `${vector("layout")}.z`,
    margin: `${vector("layout")}.w`,
    finest: `${vector("detail")}.x`,
    finestInPyramid: `${vector("detail")}.y`,
    anisotropy: `${vector("detail")}.z`,
    worldAnchor: `${vector("world")}.xy`,
    samplesPerUnit: `${vector("world")}.zw`,
    center: `${vector("center")}.xy`,
    wrap: `${vector("center")}.zw`,
    heightScale: `${vector("height")}.x`,
    // These three are of the level that the variable `level` holds.
    levelEntry: `$State[${stateIndex.levels} + ${vectorsPerLevel} * level]`,
    fadingOut: `$State[${stateIndex.levels + 1} + ${vectorsPerLevel} * level]`,
    fadingIn: `$State[${stateIndex.levels + 2} + ${vectorsPerLevel} * level]`,
};

/** On an axis that wraps, the shortest way to go a distance. */
export const shortestWay: IShaderFunction = {
    name: "$ShortestWay",
    glsl: `
vec2 $ShortestWay(vec2 q) {
    return q - ${state.wrap} * ${state.virtualSize} * floor(q / ${state.virtualSize} + 0.5);
}`,
    wgsl: `
fn $ShortestWay(q: vec2f) -> vec2f {
    return q - ${state.wrap} * ${state.virtualSize} * floor(q / ${state.virtualSize} + 0.5);
}`,
};

export const fromUV: IShaderFunction = {
    name: "$FromUV",
    needs: [shortestWay],
    glsl: `
vec2 $FromUV(vec2 point) {
    return $ShortestWay(point * ${state.virtualSize} - ${state.uvAnchor});
}`,
    wgsl: `
fn $FromUV(point: vec2f) -> vec2f {
    return $ShortestWay(point * ${state.virtualSize} - ${state.uvAnchor});
}`,
};

export const fromWorld: IShaderFunction = {
    name: "$FromWorld",
    needs: [shortestWay],
    glsl: `
vec2 $FromWorld(vec2 point) {
    return $ShortestWay((point - ${state.worldAnchor}) * ${state.samplesPerUnit});
}`,
    wgsl: `
fn $FromWorld(point: vec2f) -> vec2f {
    return $ShortestWay((point - ${state.worldAnchor}) * ${state.samplesPerUnit});
}`,
};

export const toTexel: IShaderFunction = {
    name: "$Texel",
    needs: [powerOfTwo],
    glsl: `
vec2 $Texel(vec2 q, int level) {
    int depth = int(${state.depth});
    if (level < depth) {
        return q * clipmapPow2(-level) + ${state.levelEntry}.xy;
    }
    return (q * ${state.pyramidScale} + ${state.pyramidOffset}) * clipmapPow2(depth - level);
}`,
    wgsl: `
fn $Texel(q: vec2f, level: i32) -> vec2f {
    let depth = i32(${state.depth});
    if (level < depth) {
        return q * clipmapPow2(-level) + ${state.levelEntry}.xy;
    }
    return (q * ${state.pyramidScale} + ${state.pyramidOffset}) * clipmapPow2(depth - level);
}`,
};

/** The source's edges in a level's texels, rounded outward. The nudge keeps a rounding error from adding a texel. */
export const levelExtent: IShaderFunction = {
    name: "$Extent",
    needs: [toTexel],
    glsl: `
vec4 $Extent(int level) {
    return vec4(floor($Texel(${state.lowest}, level) + 0.5), ceil($Texel(${state.highest}, level) - 0.001));
}`,
    wgsl: `
fn $Extent(level: i32) -> vec4f {
    return vec4f(floor($Texel(${state.lowest}, level) + 0.5), ceil($Texel(${state.highest}, level) - 0.001));
}`,
};

/** One texel, unfiltered. Layers and mips both wrap around. */
export const loadTexel: IShaderFunction = {
    name: "$Load",
    glsl: `
vec4 $Load(float x, float y, int level) {
    int mip = level - int(${state.depth});
    ivec2 cell = ivec2(x, y) & ((int(${state.size}) >> max(mip, 0)) - 1);
    if (mip < 0) {
        return texelFetch($Stack, ivec3(cell, level), 0);
    }
    return texelFetch($Pyramid, cell, mip);
}`,
    wgsl: `
fn $Load(x: f32, y: f32, level: i32) -> vec4f {
    let mip = level - i32(${state.depth});
    let cell = vec2i(vec2f(x, y)) & vec2i((i32(${state.size}) >> u32(max(mip, 0))) - 1);
    if (mip < 0) {
        return textureLoad($Stack, cell, level, 0);
    }
    return textureLoad($Pyramid, cell, mip);
}`,
};
